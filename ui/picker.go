package ui

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"mcploupe/ui/widget"
)

// picker offers the targets that are known, and takes any other as it would stand on a command line.
type picker struct {
	textLine
	m        *model
	sources  []Source
	rows     []Source
	list     widget.List
	listArea widget.Rect
}

func (m *model) pick() {
	p := &picker{textLine: m.textLine("› ", ""), m: m}
	m.picker = p
	m.background(func() func() {
		sources := m.options.Sources()
		return func() {
			p.sources = sources
			p.refresh()
		}
	})
}

// refresh lists the sources whose names match what is typed, and then that text as a target of its own.
func (p *picker) refresh() {
	words := newMatcher(p.text())
	p.rows = slices.DeleteFunc(slices.Clone(p.sources), func(s Source) bool { return !words.matches(s.Name) })
	if typed := shellWords(p.text()); len(typed) > 0 {
		p.rows = append(p.rows, p.m.options.Typed(typed))
	}
	p.list.Reset(len(p.rows), 0)
}

func (p *picker) typed(key tea.KeyMsg) {
	p.textLine.typed(key)
	p.refresh()
}

func (p *picker) choose() {
	i, _ := p.list.Cursor()
	p.m.forget()
	p.m.open(p.rows[i])
}

// leave goes back to the target that is open, or else ends the program.
func (p *picker) leave() {
	if p.m.run == nil {
		p.m.command(tea.Quit)
	} else {
		p.m.picker = nil
	}
}

func (p *picker) view(area widget.Rect) []string {
	m, inside := p.m, area.Inside()
	line := " " + p.line(inside.Width-2)
	if p.text() == "" {
		line = " " + p.line(4) + m.Muted.Render("type a URL, a command or a file, or search the list")
	}
	chosen := m.pager(p.describe)
	_, rest := inside.CutTop(2)
	heights := widget.Share(rest.Height-1, []int{len(p.sources) + 1, chosen.Height(inside.Width)}, []int{1, 2})
	p.listArea, _ = rest.CutTop(heights[0])
	return widget.Frame(m.Theme, area.Width, "",
		widget.Section{Title: "Open", Body: line, Height: 1, Focused: true},
		widget.Section{Title: "Targets", Note: paint(&m.Muted, p.list.Beyond(heights[0])), Body: p.list.View(m.Theme, inside.Width, heights[0], true, p.row), Height: heights[0]},
		widget.Section{Title: "Enter opens", Body: chosen.View(inside.Width, heights[1], false), Height: heights[1]})
}

func (p *picker) row(index, width int) string {
	m, s := p.m, &p.rows[index]
	client, _, _ := strings.Cut(s.Origin, " · ") // its file is told below
	return widget.Fit(paint(&m.Strong, s.Name), min(width/3, 32)) + "  " + widget.Fit(paint(&m.Accent, client), 14) + "  " + paint(&m.Muted, s.Detail)
}

func (p *picker) describe(s *sheet) {
	if i, ok := p.list.Cursor(); ok {
		s.text(&s.Plain, p.rows[i].Detail)
		s.text(&s.Muted, p.rows[i].Origin)
	}
}

func (p *picker) mouse(msg tea.MouseMsg) { p.m.pointAt(&p.list, msg, p.listArea) }
