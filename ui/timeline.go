package ui

import (
	"context"
	"slices"
	"sort"
	"strings"

	"mcploupe/engine/judge"
	"mcploupe/engine/trace"
)

// timelinePane is the waterfall of all that was said.
type timelinePane struct {
	browser
	journal *journal
	filter  timelineFilter
	// shown holds the rows that pass the filter, of those before scanned. Each exchange is followed by its nested
	// rows if it is unfolded.
	shown    []int32
	scanned  int32
	scanning bool
	unfolded map[int32]bool
	search   *eventSearch
	// stopSearch is nil unless a search is running.
	stopSearch context.CancelFunc
	// total counts the exchanges and events, and judgedRows those that had findings at the last scan.
	total, judgedRows int

	// at is the row that the cursor is on, or is to be on once the scan has come to it.
	at     int32
	paused bool
	zoomed bool
	// fromFile is set once the first rows of a trace file have come.
	fromFile bool
	exchange
}

// timelineFilter says which rows are shown, beside the search.
type timelineFilter struct {
	method     string
	status     statusFilter
	sender     trace.Actor
	withProbes bool
}

type statusFilter string

const (
	anyStatus    statusFilter = ""
	failedOnly   statusFilter = "failed"
	findingsOnly statusFilter = "with findings"
	openOnly     statusFilter = "open"
	answeredOnly statusFilter = "ok"
)

func newTimelinePane(m *model) *timelinePane {
	p := &timelinePane{journal: m.journal, unfolded: map[int32]bool{}, search: new(eventSearch)}
	p.m, p.moved, p.refresh, p.unfilter = m, p.follow, p.rescan, p.clearing
	return p
}

// choose returns a function that changes the filter.
func (p *timelinePane) choose(change func(*timelineFilter)) func() {
	return func() {
		change(&p.filter)
		p.rescan()
	}
}

// clearing leaves the probes folded or not, as they are.
func (p *timelinePane) clearing() func() {
	whole := timelineFilter{withProbes: p.filter.withProbes}
	if p.filter == whole {
		return nil
	}
	return p.choose(func(f *timelineFilter) { *f = whole })
}

func (p *timelinePane) toggleMethod(f *timelineFilter) {
	if f.method == "" {
		f.method = methodOf(p.rowAt(p.at).label)
	} else {
		f.method = ""
	}
}

func methodOf(label string) string {
	method, _, _ := strings.Cut(label, " ")
	return method
}

func (p *timelinePane) rowAt(id int32) row {
	p.journal.mu.Lock()
	defer p.journal.mu.Unlock()
	return *p.journal.rows.at(id)
}

// following reports whether the cursor keeps to the newest row.
func (p *timelinePane) following() bool { return !p.paused && p.focus == nil }

func (p *timelinePane) toggleFollowing() {
	p.paused = !p.paused
	p.catchUp()
}

func (p *timelinePane) rescan() {
	p.shown, p.scanned = p.shown[:0], 0
	p.catchUp()
}

// judged takes note of a new digest, which may bring rows into view.
func (p *timelinePane) judged() {
	if n := len(p.m.digest.byRow); n != p.judgedRows && (p.filter.status == findingsOnly || p.hiddenProbes() > 0) {
		p.judgedRows = n
		p.rescan()
	} else {
		p.catchUp()
	}
}

func (p *timelinePane) hiddenProbes() int {
	p.journal.mu.Lock()
	defer p.journal.mu.Unlock()
	if p.filter.withProbes {
		return 0
	}
	return p.journal.probes
}

// scanSlice is how many rows are looked at between two keys.
const scanSlice = 5000

// catchUp filters the rows that are new or have changed, a slice at a time.
func (p *timelinePane) catchUp() {
	j, words := p.journal, newMatcher(p.query)
	j.mu.Lock()
	if !p.fromFile && j.rows.count > 0 && p.m.run.isFile() {
		if p.fromFile, p.paused, p.at = true, true, 0; p.m.run.before == nil && p.m.tab == contractTab {
			p.m.tab = timelineTab // a trace file opens here, at its top
		}
	}
	p.searchEvents(j.events.count)
	p.scanned, j.revised, p.total = min(p.scanned, j.revised), j.rows.count, int(j.rows.count)
	p.shown = p.shown[:p.placeOf(p.scanned)]
	for end := min(p.scanned+scanSlice, j.rows.count); p.scanned < end; p.scanned++ {
		if id := p.scanned; j.rows.at(id).parent == id && p.admits(id, words) {
			if p.shown = append(p.shown, id); p.unfolded[id] {
				p.shown = append(p.shown, j.nested[id]...)
			}
		}
	}
	behind, place := p.scanned < j.rows.count, len(p.shown)
	if !p.following() && p.at < j.rows.count {
		place = p.placeOf(j.rows.at(p.at).parent)
		place += max(slices.Index(p.shown[place:min(len(p.shown), place+1+len(j.nested[j.rows.at(p.at).parent]))], p.at), 0)
	}
	j.mu.Unlock()

	p.list.Reset(len(p.shown), place)
	if !behind || place < len(p.shown) {
		p.land()
	}
	if behind && !p.scanning {
		p.scanning = true
		p.m.post(func() {
			p.scanning = false
			p.catchUp()
		})
	}
}

// placeOf returns where an exchange, or the next one after it, stands among the rows shown. The journal is locked.
func (p *timelinePane) placeOf(id int32) int {
	return sort.Search(len(p.shown), func(i int) bool { return p.journal.rows.at(p.shown[i]).parent >= id })
}

// admits reports whether a row is shown. A probe that has found something does not fold away. The journal is locked.
func (p *timelinePane) admits(id int32, words matcher) bool {
	r, f := p.journal.rows.at(id), &p.filter
	switch {
	case r.status == ruled:
		return true
	case f.method != "" && methodOf(r.label) != f.method,
		f.sender != "" && r.is(fromServer) != (f.sender == trace.Server),
		f.status == failedOnly && !r.status.failed(),
		f.status == openOnly && r.status != awaited && r.status != needsInput,
		f.status == answeredOnly && r.status != answered,
		(f.status == findingsOnly || r.is(isProbe) && !f.withProbes) && p.m.digest.byRow[id] == nil:
		return false
	}
	return p.search.found[id] || words.matches(r.label, statusWords[r.status])
}

// follow takes the user's move. Leaving the last row pauses the following, and coming back to it goes on.
func (p *timelinePane) follow() {
	i, _ := p.list.Cursor()
	p.paused, p.evidence = i < len(p.shown)-1, nil
	p.land()
}

// land shows the row under the cursor.
func (p *timelinePane) land() {
	if i, ok := p.list.Cursor(); ok {
		p.at = p.shown[i]
		p.load()
	} else {
		p.unload()
	}
}

// goTo puts the cursor on a row, and drops whatever would hide it.
func (p *timelinePane) goTo(id int32) {
	p.at, p.paused = id, true
	j := p.journal
	j.mu.Lock()
	parent := j.rows.at(id).parent
	hidden, probe := !p.admits(parent, newMatcher(p.query)), j.rows.at(id).is(isProbe)
	if parent != id {
		p.unfolded[parent], j.revised = true, min(j.revised, parent)
	}
	j.mu.Unlock()
	if hidden {
		p.filter, p.query, p.scanned = timelineFilter{withProbes: probe}, "", 0
	}
	p.catchUp()
}

// reveal jumps to a finding's event, and reports whether that is there.
func (p *timelinePane) reveal(f *judge.Finding) bool {
	rows := p.journal.rowsOf(*f.Seq)
	if rows != nil {
		paused := p.paused
		p.m.jump(timelineTab, func() {
			p.focus, p.evidence, p.paused = nil, nil, paused
			p.catchUp()
		})
		p.unload()
		p.evidence = f
		p.goTo(rows[0])
	}
	return rows != nil
}

// nextFinding moves to the next row that has findings, or to the one before, going round.
func (p *timelinePane) nextFinding(step int32) {
	distance := func(id int32) int32 { return ((id-p.at)*step - 1 + int32(p.total)) % int32(p.total) }
	nearest := int32(-1)
	for id := range p.m.digest.byRow {
		if int(id) < p.total && (nearest < 0 || distance(id) < distance(nearest)) {
			nearest = id
		}
	}
	if nearest >= 0 {
		p.goTo(nearest)
	}
}

// foldLabel is "" unless the row under the cursor has others in it.
func (p *timelinePane) foldLabel() string {
	p.journal.mu.Lock()
	defer p.journal.mu.Unlock()
	return when(p.journal.nested[p.at] != nil, foldLabel(p.unfolded[p.at]))
}

func (p *timelinePane) toggleFold() {
	j := p.journal
	j.mu.Lock()
	p.at = j.rows.at(p.at).parent
	p.unfolded[p.at], j.revised = !p.unfolded[p.at], min(j.revised, p.at)
	j.mu.Unlock()
	p.paused = true
	p.catchUp()
}
