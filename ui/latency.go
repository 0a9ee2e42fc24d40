package ui

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"mcploupe/ui/widget"
)

// latency is how the answers to one kind of request came out.
type latency struct {
	label  string
	took   []time.Duration
	failed int
}

// latencies sums up the client's answered requests by their labels, the slowest first.
func (j *journal) latencies() []*latency {
	byLabel := map[string]*latency{}
	for id, more := int32(0), true; more; {
		j.mu.Lock()
		for end := min(id+scanSlice, j.rows.count); id < end; id++ {
			if r := j.rows.at(id); r.flags == isRequest && !r.listens() && (r.status == answered || r.status.failed()) {
				l := cmp.Or(byLabel[r.label], &latency{label: r.label})
				if byLabel[r.label], l.took = l, append(l.took, time.Duration(r.end-r.start)); r.status.failed() {
					l.failed++
				}
			}
		}
		more = id < j.rows.count
		j.mu.Unlock()
	}
	for _, l := range byLabel {
		slices.Sort(l.took)
	}
	return slices.SortedFunc(maps.Values(byLabel), func(a, b *latency) int {
		return cmp.Or(cmp.Compare(b.percentile(50), a.percentile(50)), strings.Compare(a.label, b.label))
	})
}

func (l *latency) percentile(p int) time.Duration { return l.took[(len(l.took)*p+99)/100-1] }

func (p *timelinePane) showLatency() {
	write := func(s *sheet) { s.text(&s.Muted, "Summing up…") }
	p.m.inform("Latency", func(s *sheet) { write(s) })
	new(task).do(&p.m.inbox, p.total <= quickWork, func() func() {
		latencies := p.journal.latencies()
		return func() { write = func(s *sheet) { s.latencies(latencies) } }
	})
}

func (s *sheet) latencies(all []*latency) {
	const numbers = "%7v %7v %8s %8s %8s"
	s.lines = append(s.lines, widget.Spread("", s.Muted.Render(fmt.Sprintf(numbers, "count", "failed", "median", "95%", "slowest")), s.width))
	listed(s, all, func(l *latency) {
		figures := fmt.Sprintf(numbers, len(l.took), l.failed, elapsed(l.percentile(50)), elapsed(l.percentile(95)), elapsed(l.percentile(100)))
		s.lines = append(s.lines, widget.Spread(paint(&s.Accent, l.label), figures, s.width))
	})
}

func (p *timelinePane) untimed() string {
	p.journal.mu.Lock()
	defer p.journal.mu.Unlock()
	return when(!p.journal.timed(), "this trace has no times")
}
