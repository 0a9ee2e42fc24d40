package ui

import (
	"fmt"

	"mcploupe/engine/contract"
	"mcploupe/engine/judge"
	"mcploupe/ui/render"
)

// priorRun is what a run had found when its checks ended, and when it ended itself.
type priorRun struct{ settled, last *digest }

// changes is what a restart has changed.
type changes struct {
	contract     []contract.Change
	fixed, added []*judge.Finding
	// untried came of what the user had done by hand, so their absence proves nothing.
	untried []*judge.Finding
	isNew   map[findingKey]bool
}

// settle notes that the checks have ended, and says what a restart has changed.
func (m *model) settle() {
	r, now := m.run, m.digest
	r.cancel()
	if r.cancel = nil; r.settled != nil {
		return
	}
	if r.settled = now; r.before == nil || r.failed() {
		return
	}
	before := r.before
	m.background(func() func() {
		c := compare(before, now)
		return func() {
			if m.run == r {
				m.changes = c
				either(c.added == nil, m.tell, m.warn)("restarted: " + c.summary())
			}
		}
	})
}

func compare(before *priorRun, now *digest) *changes {
	c := &changes{contract: differences(before.last.report.Contract, now.report.Contract), isNew: map[findingKey]bool{}}
	checked, had, has := keysIn(before.settled.report), keysIn(before.last.report), keysIn(now.report)
	for i := range before.last.report.Findings {
		switch f := &before.last.report.Findings[i]; {
		case has[keyOf(f)]:
		case checked[keyOf(f)] && now.report.Error == nil:
			c.fixed = append(c.fixed, f)
		default:
			c.untried = append(c.untried, f)
		}
	}
	for i := range now.report.Findings {
		if f := &now.report.Findings[i]; !had[keyOf(f)] {
			c.added, c.isNew[keyOf(f)] = append(c.added, f), true
		}
	}
	return c
}

func keysIn(report *judge.Report) map[findingKey]bool {
	keys := map[findingKey]bool{}
	for _, findings := range [][]judge.Finding{report.Findings, report.Suppressed} {
		for i := range findings {
			keys[keyOf(&findings[i])] = true
		}
	}
	return keys
}

func (c *changes) summary() string {
	count := func(findings []*judge.Finding, word string) string {
		return when(len(findings) > 0, fmt.Sprintf("%d %s", len(findings), word))
	}
	summary := dotted(count(c.fixed, "fixed"), count(c.added, "new"), count(c.untried, "not tried again"),
		when(len(c.contract) > 0, render.Count(len(c.contract), "contract change")))
	if summary == "" {
		return "nothing has changed"
	}
	return summary + " · C lists them"
}

func (m *model) showChanges() {
	c := m.changes
	m.inform("Since the restart", func(s *sheet) {
		for _, group := range []struct {
			title    string
			findings []*judge.Finding
		}{{"Fixed", c.fixed}, {"New", c.added}, {"Not tried again", c.untried}} {
			if len(group.findings) > 0 {
				s.heading(group.title)
				listed(s, group.findings, func(f *judge.Finding) {
					glyph := either(group.title == "Fixed", s.outcome(judge.OutcomePass, ""), s.severity(f.Severity, ""))
					s.hang(glyph+" ", paint(&s.Accent, f.Subject)+" "+paint(&s.Plain, f.Message))
				})
			}
		}
		if len(c.contract) > 0 {
			s.heading("Contract")
			s.changes(c.contract)
		}
		if len(s.lines) == 0 {
			s.text(&s.Muted, "Nothing has changed.")
		}
	})
}

func (s *sheet) changes(changes []contract.Change) {
	listed(s, changes, func(c contract.Change) {
		s.hang(s.Medium.Render(glyphChanged)+" ", paint(&s.Accent, c.Item().Subject())+" "+paint(&s.Plain, c.Message)+" "+s.Muted.Render("("+c.Impact.String()+")"))
	})
}

const glyphChanged = "±"
