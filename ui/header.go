package ui

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"mcploupe/engine/jsondoc"
	"mcploupe/engine/judge"
	"mcploupe/ui/render"
	"mcploupe/ui/widget"
)

func (m *model) header() []string {
	brand := " " + m.Title.Render("mcploupe") + "  "
	if m.picker != nil {
		return []string{widget.Fit(brand+m.Muted.Render("Explore an MCP server and judge it"), m.width), ""}
	}
	r := m.digest.report
	name := cmp.Or(strings.TrimSpace(r.Server.Name+" "+r.Server.Version), m.run.source.Name)
	left, connection := brand+paint(&m.Strong, name), " "+m.connection()+" "
	for _, fact := range []string{string(r.Server.Transport), string(r.Server.ProtocolVersion), render.ShortFingerprint(r.Fingerprint)} {
		if more := paint(&m.Muted, when(fact != "", " · "+fact)); ansi.StringWidth(left+more+connection) < m.width {
			left += more
		}
	}
	lines := []string{widget.Spread(left, connection, m.width), m.tabsAndScore()}
	if m.run.cause != nil && (m.tab != contractTab || !m.run.failed()) {
		lines = append(lines, widget.Spread(" "+m.severity(judge.High, firstLine(m.run.cause.Message)), m.hint(either(m.typist() == nil, "R", "f5"), "retry")+" ", m.width))
	}
	return lines
}

func (m *model) connection() string {
	switch r := m.run; r.state {
	case opening:
		return m.Accent.Render(spinner() + " " + either(r.isFile(), "reading", "connecting"))
	case connected:
		if a := m.calls.running; a != nil && (m.tab != contractTab || m.calls.shown == nil || m.calls.shown.last != a) {
			return paint(&m.Accent, spinner()+" "+jsondoc.Clip(a.operation.Name, 24)+" "+a.elapsed())
		}
		return m.Good.Render("● connected")
	case read:
		return m.Muted.Render("○ file")
	}
	return m.severity(judge.High, either(m.run.state == lost, "disconnected", "failed"))
}

// tabsAndScore ends the tabs with the verdict, and with the counts of findings that fit, the worst first.
func (m *model) tabsAndScore() string {
	tabs, counts, verdict := strings.Join(m.tabs(), ""), "", m.verdict()+" "
	fits := func(more string) bool { return ansi.StringWidth(tabs+counts+more+verdict) < m.width }
	if !fits("") {
		return widget.Fit(tabs, m.width)
	}
	for s := judge.High; s >= judge.Low; s-- {
		count := when(m.digest.counts[s] > 0, m.severity(s, strconv.Itoa(m.digest.counts[s]))+"  ")
		if !fits(count) {
			break
		}
		counts += count
	}
	return widget.Spread(tabs, counts+verdict, m.width)
}

func (m *model) verdict() string {
	switch verdict := m.digest.report.Verdict; {
	case m.run.busy():
		return m.Muted.Render("checking…")
	case verdict == judge.Failed:
		return m.High.Bold(true).Render("FAIL")
	case verdict == judge.Passed && m.run.cause == nil:
		return m.Good.Bold(true).Render("PASS")
	}
	return m.Medium.Render("undetermined")
}

func (m *model) tabs() []string {
	counts := [tabCount]int{findingsTab: len(m.digest.report.Findings), timelineTab: m.timeline.total}
	var tabs []string
	for i, name := range [tabCount]string{"Contract", "Checks", "Findings", "Timeline"} {
		number, count := strconv.Itoa(i+1)+" ", when(counts[i] > 0 && m.width >= 72, " "+strconv.Itoa(counts[i]))
		if tab(i) == m.tab {
			tabs = append(tabs, " "+m.Title.Render("["+number+name)+m.Accent.Render(count)+m.Title.Render("]"))
		} else {
			tabs = append(tabs, "  "+m.Muted.Render(number)+when(m.width >= 60, name+m.Muted.Render(count)+" "))
		}
	}
	return tabs
}
