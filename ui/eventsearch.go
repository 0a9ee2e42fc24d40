package ui

import (
	"context"
	"time"
)

// searchSlice is how long the events are searched before what has been found is shown.
const searchSlice = 200 * time.Millisecond

// eventSearch looks for the Timeline's query in the messages and headers themselves, in the background.
type eventSearch struct {
	query string
	// found holds the exchanges that match, by the events before next.
	found map[int32]bool
	next  int32
	// putOff is set while a file, unlike a pipe, is first read: that takes all the cores, and will end.
	putOff bool
}

// searchEvents searches the events that have come since it last did, or all of them if the query is another.
// One search runs at a time, so that typing does not fill the cores. The journal is locked.
func (p *timelinePane) searchEvents(events int32) {
	if p.search.query != p.query {
		if p.stopSearch != nil {
			p.stopSearch()
		}
		p.search = &eventSearch{query: p.query, found: map[int32]bool{}}
	}
	s, j := p.search, p.journal
	s.putOff = s.query != "" && p.m.run.state == opening && j.weaving.end > 0
	if s.query == "" || s.putOff || p.stopSearch != nil || s.next >= events {
		return
	}
	ctx, cancel := context.WithCancel(p.m.run.ctx)
	p.stopSearch = cancel
	words, from := newMatcher(s.query), s.next
	p.m.background(func() func() {
		defer cancel()
		rows, next := j.search(ctx, words, from)
		return func() {
			p.stopSearch, s.next = nil, next
			for _, id := range rows {
				s.found[id], p.scanned = true, min(p.scanned, id)
			}
			if p.m.timeline == p && (p.search != s || next > from) { // a restart may have dropped the pane
				p.catchUp()
			}
		}
	})
}

// search returns the exchanges that have all the words in their label and one event, from an event on, and where to go on.
func (j *journal) search(ctx context.Context, words matcher, from int32) (rows []int32, next int32) {
	next = from
	began := time.Now()
	for i, ref := range j.since(from) {
		if ctx.Err() != nil || next > from && time.Since(began) > searchSlice {
			break
		}
		j.mu.Lock()
		id := j.rows.at(ref.row).parent
		label := j.rows.at(id).label
		j.mu.Unlock()
		// An event that cannot be read matches nothing, and its row says why.
		if e, err := j.archive.fetch(ref.shelved); err == nil && words.matches(label, e.Payload.Raw(), e.Text, e.Headers.Raw()) {
			rows = append(rows, id)
		}
		next = i + 1
	}
	return rows, next
}
