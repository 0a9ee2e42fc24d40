package ui

import (
	"cmp"
	"slices"
	"strings"

	"mcploupe/engine/judge"
	"mcploupe/ui/render"
	"mcploupe/ui/widget"
)

// checksPane shows how far the checks have come, and what became of each.
type checksPane struct {
	browser
	groups   []checkGroup
	rows     []checkRow
	unfolded map[checkFold]bool
}

// checkRow is a check, a fold of so many checks, or a heading, which has only a name.
type checkRow struct {
	check
	fold  checkFold
	count int
}

// checkFold holds the checks of one group that came out alike, and need no attention.
type checkFold struct {
	group   string
	outcome judge.Outcome
}

func newChecksPane(m *model) *checksPane {
	p := &checksPane{unfolded: map[checkFold]bool{}}
	p.m, p.moved, p.refresh = m, p.follow, p.arrange
	p.list.Heading = func(i int) bool { return p.rows[i].outcome == "" }
	return p
}

func (p *checksPane) selected() checkRow {
	if i, ok := p.list.Cursor(); ok {
		return p.rows[i]
	}
	return checkRow{}
}

// open folds or unfolds, or else shows the findings of the check under the cursor, or else its detail.
func (p *checksPane) open() {
	switch row := p.selected(); {
	case row.fold.group != "":
		p.toggleFold()
	case p.findings() != nil:
		p.m.findings.reveal(row.name)
	default:
		p.focus = p.cards[0]
	}
}

func (p *checksPane) toggleFold() {
	fold := p.selected().fold
	p.unfolded[fold] = !p.unfolded[fold]
	p.arrangeAt(func(r checkRow) bool { return r.fold == fold })
}

func (p *checksPane) arrange() {
	was := p.selected()
	if i, _ := p.list.Cursor(); i <= 1 {
		was = checkRow{} // the top stays the top, whatever comes to stand there
	}
	p.groups = groupChecks(p.m.digest.report, p.m.options.Catalog)
	p.arrangeAt(func(r checkRow) bool { return r.name == was.name && r.about == was.about && r.fold == was.fold })
}

// arrangeAt lists all that needs attention, and then each group's other checks, with the cursor on the first row that fits.
func (p *checksPane) arrangeAt(fits func(checkRow) bool) {
	var faults, broken, rest []checkRow
	words := newMatcher(p.query)
	for _, group := range p.groups {
		var calm []check
		for _, c := range group.checks {
			switch {
			case !words.matches(c.name, c.about, string(c.outcome), group.title):
			case !c.needsAttention():
				calm = append(calm, c)
			case c.requirement != nil:
				broken = append(broken, checkRow{check: c})
			default:
				faults = append(faults, checkRow{check: c})
			}
		}
		rest = append(rest, headed(group.title, p.folded(group.title, calm))...)
	}
	slices.SortStableFunc(faults, func(a, b checkRow) int { return byUrgency(a.check, b.check) })
	p.rows = slices.Concat(headed("Needs attention", faults), headed("Requirements not met", broken), rest)
	p.list.Reset(len(p.rows), slices.IndexFunc(p.rows, fits))
	p.follow()
}

func headed(title string, rows []checkRow) []checkRow {
	if len(rows) == 0 {
		return nil
	}
	return slices.Insert(rows, 0, checkRow{check: check{name: title}})
}

// folded counts the checks of each outcome in one row, and lists them if that is unfolded. A search folds nothing.
func (p *checksPane) folded(group string, checks []check) (rows []checkRow) {
	counting := -1
	for _, c := range checks {
		if p.query != "" {
			rows = append(rows, checkRow{check: c})
			continue
		}
		fold := checkFold{group, c.outcome}
		if counting < 0 || rows[counting].fold != fold {
			counting, rows = len(rows), append(rows, checkRow{check: check{outcome: c.outcome, reason: outcomeMeanings[c.outcome]}, fold: fold})
		}
		if rows[counting].count++; p.unfolded[fold] {
			rows = append(rows, checkRow{check: c, fold: fold})
		}
	}
	return rows
}

func (p *checksPane) follow() {
	row := p.selected()
	switch title := cmp.Or(row.name, row.fold.group); {
	case title == "":
		p.deal()
	case len(p.cards) == 0 || p.cards[0].title != title:
		p.deal(&card{title: title, viewer: p.m.pager(p.explain)})
	}
}

// findings returns those that made the check under the cursor fail.
func (p *checksPane) findings() (findings []*judge.Finding) {
	switch c, byRule := p.selected(), p.m.digest.byRule; {
	case c.rule != nil:
		return byRule[c.name]
	case c.requirement != nil:
		for _, rule := range c.requirement.Requirement.Checks {
			if found := byRule[rule]; len(found) > 0 && slices.Contains(found[0].Requirements, c.name) {
				findings = append(findings, found[:min(len(found), maxListed)]...)
			}
		}
	}
	return findings
}

func (p *checksPane) explain(s *sheet) {
	c := p.selected()
	s.hang(s.outcome(c.outcome, string(c.outcome))+"  ", paint(&s.Muted, c.reason))
	s.findings(p.findings())
	switch {
	case c.rule != nil:
		s.heading(c.subtitle())
		s.text(&s.Plain, c.rule.Why)
		s.gap()
		s.fact("fix", c.rule.Fix)
		s.fact("severity", c.rule.Severity.String())
		s.styledFact("read more", s.link(c.rule.URL()))
	case c.requirement != nil:
		r := c.requirement
		s.heading(c.about)
		s.gap()
		s.fact("level", string(r.Level)+", for the "+strings.Replace(string(r.Actor), string(judge.Both), "server and the client", 1))
		s.fact("judged by", strings.Join(r.Requirement.Checks, ", "))
		s.styledFact("read more", s.link(judge.SpecURL(r.Revision, r.Requirement.Source.Section)))
	}
}

func (p *checksPane) view(area widget.Rect) []string {
	m, t := p.m, table{title: "Checks", row: p.row, empty: "Nothing has been judged yet."}
	if p.focus != nil && area.Width < wide {
		return p.sideBySide(area, area.Width, t)
	}
	summary := m.pager(p.summarise)
	height := min(summary.Height(area.Width-2), area.Height/3)
	top, rest := area.CutTop(height + 2)
	lines := widget.Frame(m.Theme, area.Width, "", widget.Section{Title: "Progress", Note: p.threshold(), Body: summary.View(top.Width-2, height, false), Height: height})
	if area.Width < wide && rest.Height < 20 {
		return append(lines, p.table(rest, t)...)
	}
	return append(lines, p.sideBySide(rest, area.Width*3/5, t)...)
}

func (p *checksPane) threshold() string {
	if threshold := p.m.digest.report.Threshold; threshold > 0 {
		return p.m.Muted.Render("threshold " + threshold.String())
	}
	return ""
}

func (p *checksPane) row(index, width int) string {
	m, c := p.m, &p.rows[index]
	switch {
	case c.outcome == "":
		return m.Strong.Render(c.name)
	case c.count > 0:
		tally := render.Tally(slices.Repeat([]judge.Outcome{c.outcome}, c.count))
		return m.Muted.Render(widget.FoldGlyph(p.unfolded[c.fold])) + " " + m.outcome(c.outcome, tally)
	}
	style := &m.Muted
	if c.outcome.Judged() {
		style = &m.Plain
	}
	outcome := m.outcome(c.outcome, string(c.outcome)) + " "
	if c.fold.group != "" {
		outcome = "    " + m.outcome(c.outcome, "")
	}
	return widget.Pad(outcome+" "+paint(style, c.name), min(width*9/20, 38)) + "  " + paint(&m.Muted, c.subtitle())
}
