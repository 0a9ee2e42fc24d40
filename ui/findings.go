package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mcploupe/engine/judge"
	"mcploupe/ui/render"
	"mcploupe/ui/widget"
)

// findingsPane is the table of findings.
type findingsPane struct {
	browser
	choice  findingChoice
	rows    []findingRow
	listed  int
	sorting task
	// finding is the one whose card is dealt.
	finding *judge.Finding
	// undoable are those that undo takes back, the last first.
	undoable []suppression
}

// findingRow is a finding or, if it has a count, the heading of the group that the finding begins.
type findingRow struct {
	*judge.Finding
	count int
}

func newFindingsPane(m *model) *findingsPane {
	p := new(findingsPane)
	p.m, p.moved, p.refresh, p.unfilter = m, p.follow, p.arrange, p.clearing
	p.list.Heading = func(i int) bool { return p.rows[i].count > 0 }
	return p
}

// choose returns a function that changes what is listed.
func (p *findingsPane) choose(change func(*findingChoice)) func() {
	return func() {
		change(&p.choice)
		p.arrange()
	}
}

// clearing leaves the order and the grouping, which hide nothing.
func (p *findingsPane) clearing() func() {
	whole := findingChoice{order: p.choice.order, group: p.choice.group}
	if p.choice == whole {
		return nil
	}
	return p.choose(func(c *findingChoice) { *c = whole })
}

func (p *findingsPane) toggle(s judge.Severity) func() {
	return p.choose(func(c *findingChoice) { c.hidden[s] = !c.hidden[s] })
}

// reveal jumps to the findings about a subject, a rule or a requirement.
func (p *findingsPane) reveal(about string) {
	choice, searched := p.choice, p.query
	p.m.jump(findingsTab, func() {
		p.choice, p.query = choice, searched
		p.arrange()
	})
	p.choice, p.query, p.focus = findingChoice{about: about}, "", nil
	p.arrange()
}

func (p *findingsPane) arrange() {
	report, choice, query, was := p.m.digest.report, p.choice, p.query, p.finding
	if i, _ := p.list.Cursor(); i == 0 && p.m.run.busy() {
		was = nil // the top stays the top while the findings come in
	}
	p.sorting.do(&p.m.inbox, len(report.Findings)+len(report.Suppressed) <= quickWork, func() func() {
		findings := choice.of(report, newMatcher(query))
		rows := choice.grouped(findings)
		at := slices.IndexFunc(rows, func(r findingRow) bool { return was != nil && r.count == 0 && keyOf(r.Finding) == keyOf(was) })
		return func() {
			gone, movedMeanwhile := at < 0 && query == "", was != nil && p.finding != was
			if gone || movedMeanwhile {
				at, _ = p.list.Cursor()
			}
			p.rows, p.listed = rows, len(findings)
			p.list.Reset(len(rows), at)
			p.follow()
		}
	})
}

func (p *findingsPane) follow() {
	i, ok := p.list.Cursor()
	if !ok {
		p.finding = nil
		p.deal()
		return
	}
	was, f := p.finding, p.rows[i].Finding
	if p.finding = f; was == nil || keyOf(was) != keyOf(f) {
		p.deal(&card{title: f.Rule, badge: p.m.severity(f.Severity, f.Severity.String()), note: string(f.Class), viewer: p.m.pager(p.explain)})
	}
}

func (p *findingsPane) explain(s *sheet) {
	f := p.finding
	s.text(&s.Strong, f.Message)
	s.gap()
	s.styledFact("where", paint(&s.Accent, f.Subject)+" "+paint(&s.Muted, render.Place(f)))
	if before, after, marked := strings.Cut(f.Evidence, f.Mark); marked && f.Mark != "" {
		s.styledFact("evidence", paint(&s.Plain, before)+paint(&s.Marked, f.Mark)+paint(&s.Plain, after))
	} else if f.Evidence != f.After.Or(f.Before).Compact() {
		s.fact("evidence", f.Evidence)
	}
	s.fact("before", f.Before.Compact())
	s.fact("after", f.After.Compact())
	s.styledFact("suppressed", paint(&s.Medium, f.Reason))
	rule := cmp.Or(p.m.options.Catalog.Rule(f.Rule), new(judge.Rule))
	s.styledFact("fix", paint(&s.Good, f.Fix))
	s.fact("why", rule.Why)
	s.fact("breaks", strings.Join(slices.Concat(f.Requirements, f.Clients), ", "))
	s.fact("OWASP", strings.Join(f.OWASP, ", "))
	s.fact("found by", f.Source)
	s.styledFact("read more", s.link(rule.URL()))
}

// showEvidence jumps to the event or the member that a finding is about.
func (m *model) showEvidence(f *judge.Finding) {
	item := m.contract.lookUp(f.Subject)
	listed := item != nil && !f.InMessage && item.Value.At(f.Pointer).Exists()
	switch {
	case listed && (f.Seq == nil || item.Seq != nil && *item.Seq == *f.Seq):
		m.contract.reveal(f)
	case f.Seq == nil || !m.timeline.reveal(f):
		m.warn("this finding points at nothing that is still there")
	}
}

func (p *findingsPane) view(area widget.Rect) []string {
	m, c, report := p.m, &p.choice, p.m.digest.report
	t := table{title: "Findings", head: p.toggles, row: p.row, empty: "No findings."}
	total := len(report.Findings)
	if c.suppressed {
		t.title, t.empty, total = "Suppressed", "Nothing is suppressed. x suppresses a finding.", len(report.Suppressed)
	}
	switch {
	case total > 0:
		t.empty = "The filters hide them all. Esc clears them."
	case c.suppressed:
	case m.run.busy():
		t.empty = "None so far."
	case report.Verdict != judge.Passed:
		t.empty = "No findings, but no verdict either. The Checks (2) say why."
	}
	t.note = paint(&m.Accent, dotted(c.about, string(c.class), when(c.order != "", "by "+string(c.order)), when(c.group != "", "grouped by "+string(c.group))))
	omitted := 0
	for _, capped := range report.Capped {
		omitted += capped.Omitted
	}
	t.footnote = dotted(when(p.listed < total, fmt.Sprintf("%d of %d shown", p.listed, total)), when(omitted > 0, fmt.Sprintf("%d more past the cap", omitted)),
		when(len(report.Suppressed) > 0 && !c.suppressed, fmt.Sprintf("%d suppressed (X)", len(report.Suppressed))))
	return p.stacked(area, min(area.Height/2, max(p.list.Len()+3, area.Height/3)), t)
}

func (p *findingsPane) toggles(_, _ int) string {
	m, counts := p.m, p.m.digest.counts
	if p.choice.suppressed {
		clear(counts[:])
		for i := range m.digest.report.Suppressed {
			counts[m.digest.report.Suppressed[i].Severity]++
		}
	}
	var toggles []string
	for s := judge.High; s >= judge.Info; s-- {
		label := s.String() + " " + strconv.Itoa(counts[s])
		if hidden := p.choice.hidden[s]; hidden || counts[s] == 0 {
			toggles = append(toggles, m.Muted.Render("["+label[:1]+"] "+label+when(hidden, " hidden")))
		} else {
			toggles = append(toggles, m.Muted.Render("["+label[:1]+"] ")+m.severity(s, label))
		}
	}
	return strings.Join(toggles, "  ")
}

func (p *findingsPane) row(index, width int) string {
	m, r, group := p.m, p.rows[index], p.choice.group
	if r.count > 0 {
		return paint(&m.Strong, group.of(r.Finding)) + " " + m.Muted.Render(strconv.Itoa(r.count))
	}
	column := func(shown bool, styled string, cells int) string {
		return when(shown, widget.Fit(widget.Elide(styled, cells), cells)+either(width >= wide, "  ", " "))
	}
	return when(group != "", "  ") + column(true, m.severity(r.Severity, r.Severity.String()), 8) +
		column(width >= wide+20, paint(&m.Muted, string(r.Class)), 10) +
		column(group != byRule && (width >= wide-4 || group == bySubject), paint(&m.Plain, r.Rule), min(width*3/10, 28)) +
		column(group != bySubject, paint(&m.Accent, r.Subject), min(width/4+2, 30)) +
		when(m.changes != nil && m.changes.isNew[keyOf(r.Finding)], m.Medium.Render("(new) ")) + paint(&m.Plain, r.Message)
}
