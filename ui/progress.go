package ui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"mcploupe/engine"
	"mcploupe/engine/failure"
	"mcploupe/engine/judge"
	"mcploupe/ui/render"
	"mcploupe/ui/widget"
)

var interrupted = failure.From(context.Canceled, failure.Interrupted).Message

// summarise writes how far the stages have come, and how each group of checks stands.
func (p *checksPane) summarise(s *sheet) {
	r, report := p.m.run, p.m.digest.report
	for _, stage := range r.stages {
		// A stage that has a group of checks is told of by those, as its tick would read as their pass.
		if stage.State == engine.Finished && !slices.ContainsFunc(p.groups, func(g checkGroup) bool { return g.title == stage.Stage }) {
			s.flow(s.outcome(judge.OutcomePass, "") + " " + stage.Stage + " " + s.Muted.Render(elapsed(stage.Elapsed)))
		}
	}
	for _, stage := range r.stages {
		switch stage.State {
		case engine.Running:
			line := s.Accent.Render(spinner()) + " " + widget.Fit(stage.Stage, groupColumn)
			if stage.Total > 0 {
				line += s.bar(float64(stage.Done), float64(stage.Total), tallyBar) + fmt.Sprintf("  %d/%d ", stage.Done, stage.Total)
			}
			s.lines = append(s.lines, line+paint(&s.Muted, stage.Detail))
		case engine.Failed:
			mark, why := s.outcome(judge.OutcomeFail, ""), paint(&s.High, firstLine(stage.Detail))
			if stage.Detail == interrupted { // by the user, which is no fault of the server
				mark, why = s.severity(judge.Medium, ""), s.Medium.Render("cancelled; R checks again")
			}
			s.hang(mark+" "+widget.Fit(stage.Stage, groupColumn), why)
		}
	}
	for _, group := range p.groups {
		if slices.ContainsFunc(r.stages, func(s engine.Progress) bool { return s.Stage == group.title && s.State == engine.Running }) {
			continue // its stage has a line
		}
		worst := group.checks[0].outcome
		if worst == judge.OutcomePass && (r.busy() || report.Error != nil) {
			worst = judge.NotObserved // the rest of the run may yet fail it
		}
		s.lines = append(s.lines, s.outcome(worst, "")+" "+widget.Fit(group.title, groupColumn)+
			when(s.width >= 120, group.bar(s.look)+"  ")+s.Muted.Render(group.tally(s.width >= wide)))
	}
	if report.Scenarios == nil && r.state == connected && !r.busy() {
		s.lines = append(s.lines, s.outcome(judge.NotObserved, "")+" "+widget.Fit("Official", groupColumn)+s.Muted.Render("not run; o runs it"))
	}
	if report.Error != nil && r.cause == nil && !r.busy() &&
		!slices.ContainsFunc(r.stages, func(s engine.Progress) bool { return s.Detail == report.Error.Message }) {
		s.hang(s.severity(judge.Medium, "")+" ", paint(&s.Medium, report.Error.Message))
	}
	listed(s, slices.Concat(r.notes, report.Notes), func(note string) { s.hang(s.severity(judge.Info, "")+" ", paint(&s.Muted, note)) })
}

// tally counts the outcomes, and unless it is to be whole, all that were not judged together.
func (g *checkGroup) tally(whole bool) string {
	var outcomes []judge.Outcome
	for _, c := range g.checks {
		if whole || c.outcome.Judged() {
			outcomes = append(outcomes, c.outcome)
		}
	}
	rest := len(g.checks) - len(outcomes)
	return dotted(render.Tally(outcomes), when(rest > 0, fmt.Sprintf("%d not judged", rest)))
}

const groupColumn, tallyBar = 14, 20

// bar draws the share of each outcome. What was not judged is a thin line.
func (g *checkGroup) bar(l *look) string {
	var bar strings.Builder
	for cell := range tallyBar {
		outcome := g.checks[cell*len(g.checks)/tallyBar].outcome
		if _, style := render.OutcomeLook(l.Theme, outcome); outcome.Judged() {
			bar.WriteString(style.Render("━"))
		} else {
			bar.WriteString(l.Border.Render("─"))
		}
	}
	return bar.String()
}
