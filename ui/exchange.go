package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mcploupe/engine/jsondoc"
	"mcploupe/engine/judge"
	"mcploupe/engine/trace"
	"mcploupe/ui/render"
	"mcploupe/ui/widget"
)

// exchange is the detail of the Timeline's row.
type exchange struct {
	loading task
	loaded  exchangeKey
	events  []*trace.Event
	// evidence is the finding that was jumped from, to be given the focus.
	evidence *judge.Finding
}

// exchangeKey changes whenever the cards must.
type exchangeKey struct {
	valid     bool
	row, last int32
	findings  int
	query     string
}

func (p *timelinePane) unload() {
	p.loaded, p.events = exchangeKey{}, nil
	p.loading.drop()
	p.deal()
}

// load deals the cards of the row under the cursor, unless they are dealt already.
func (p *timelinePane) load() {
	id, r, findings := p.at, p.rowAt(p.at), p.m.digest.byRow[p.at]
	key := exchangeKey{true, id, r.last, len(findings), p.query}
	if key == p.loaded {
		return
	}
	if p.loaded = key; r.status == ruled { // which has no event, and may have more to say than its row holds
		p.loading.drop()
		p.events = nil
		p.deal(&card{title: "Note", viewer: p.m.pager(func(s *sheet) { s.text(&s.Plain, r.label) })})
		return
	}
	evidence, words := p.evidence, newMatcher(p.query)
	places, quick := p.journal.eventsOf(id)
	p.loading.do(&p.m.inbox, quick, func() func() {
		events, err := p.journal.fetch(places)
		cards, focus := p.m.eventCards(events, findings, evidence)
		if evidence == nil && len(words) > 0 {
			seekIn(cards, string(words[len(words)-1]))
		}
		if err != nil {
			cards = []*card{{title: "Unreadable", viewer: widget.NewText(p.m.Theme, err.Error())}}
		}
		return func() {
			p.events = events
			p.deal(cards...)
			p.focus = cmp.Or(focus, p.focus)
		}
	})
}

// seekIn moves each card that holds a message or a text to the first match of a word.
func seekIn(cards []*card, word string) {
	for _, c := range cards {
		if _, whole := c.viewer.(widget.Seeker); whole {
			c.viewer.Find(word, false)
		}
	}
}

// eventCards puts what began a row on the left, and what came back on the right. It marks the evidence of the worst
// finding in each event, or else that of the one given, whose card it also returns.
func (m *model) eventCards(events []*trace.Event, findings []*judge.Finding, evidence *judge.Finding) (cards []*card, focus *card) {
	var heads []*card
	if evidence != nil {
		findings = slices.Insert(slices.DeleteFunc(slices.Clone(findings), func(f *judge.Finding) bool { return keyOf(f) == keyOf(evidence) }), 0, evidence)
	}
	for _, e := range events {
		c := m.eventCard(e)
		if c.right = e.Direction != events[0].Direction; c.minor {
			heads = append(heads, c)
		} else {
			cards = append(cards, c)
		}
		i := slices.IndexFunc(findings, func(f *judge.Finding) bool { return *f.Seq == e.Seq && (f.InMessage || f == evidence) })
		if tree, isJSON := c.viewer.(*widget.Tree); isJSON && i >= 0 && findings[i].InMessage {
			tree.Reveal(findings[i].Pointer, findings[i].Mark)
		}
		if i >= 0 && findings[i] == evidence {
			focus = c
		}
	}
	if len(findings) > 0 {
		cards = append(cards, &card{title: "Findings", viewer: m.pager(func(s *sheet) { s.findings(findings) })})
	}
	return append(cards, heads...), focus
}

func (m *model) eventCard(e *trace.Event) *card {
	c := &card{title: kindOf(e), note: fmt.Sprint("seq ", e.Seq)}
	switch {
	case e.Kind == trace.KindHTTP:
		c.title, c.minor = strings.TrimSpace(e.Verb+" "+e.URL), true
		if e.Direction == trace.ToClient {
			c.title = fmt.Sprint("HTTP ", e.Status)
		}
		c.viewer = m.pager(func(s *sheet) {
			for name, value := range e.Headers.Members() {
				s.hang("", paint(&s.Key, name)+s.Muted.Render(": ")+paint(&s.Plain, value.Str()))
			}
		})
	case e.SSE != nil && e.Kind == trace.KindSSE && e.Text == "":
		c.title, c.minor, c.viewer = "Event without data", true, m.tree(jsondoc.Of(e.SSE))
	case e.Kind == trace.KindMessage:
		c.title, c.viewer = "Response", m.tree(e.Payload)
		if e.Payload.Has("method") {
			c.title = either(e.Payload.Has("id"), "Request", "Notification")
		} else if e.Payload.Kind() != jsondoc.Object {
			c.title = "Message"
		}
		c.note = dotted(c.note, render.Size(len(e.Payload.Raw())))
	case e.Payload.Exists():
		c.title, c.viewer = strings.TrimSpace(c.title+" "+e.Text), m.tree(e.Payload)
	case e.Cause != nil:
		c.viewer = widget.NewText(m.Theme, e.Cause.Message)
	case e.Kind == trace.KindLifecycle:
		c.title, c.viewer = "Connection", widget.NewText(m.Theme, dotted(lifecycleOf(e), string(e.Transport), e.Text))
	default:
		c.viewer = widget.NewText(m.Theme, e.Text)
	}
	c.note = dotted(c.note, when(e.Probe != "", "probe "+e.Probe))
	return c
}
