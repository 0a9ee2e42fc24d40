package ui

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"mcploupe/ui/widget"
)

// help lists what can be done on the screen behind it, and does the one that is chosen.
type help struct {
	textLine
	m      *model
	scopes []scope
	// wasTyping is set if that screen takes letters as text.
	wasTyping bool
	// rows are the bindings that match, under headings that have no keys.
	rows     []binding
	list     widget.List
	listArea widget.Rect
	// longest keeps the dialog from moving as a search shortens it.
	longest int
}

func (m *model) showHelp() {
	if h, shown := m.front().(*help); shown {
		m.dismiss(h)
		return
	}
	h := &help{textLine: m.textLine("/ ", ""), m: m, scopes: m.scopes(), wasTyping: m.typist() != nil}
	h.list.Heading = func(i int) bool { return h.rows[i].keys == "" }
	h.refresh()
	m.raise(h)
}

func (h *help) refresh() {
	words, heading := newMatcher(h.text()), -1
	h.rows = nil
	for i, b := range usable(h.scopes, h.wasTyping) {
		if !words.matches(b.help, b.label, b.keys) {
			continue
		}
		if i != heading {
			h.rows, heading = append(h.rows, binding{help: h.scopes[i].title}), i
		}
		h.rows = append(h.rows, b)
	}
	h.list.Reset(len(h.rows), 0)
	h.longest = max(h.longest, len(h.rows))
}

func (h *help) typed(key tea.KeyMsg) {
	if key.String() == "?" && h.text() == "" {
		h.m.dismiss(h)
		return
	}
	h.textLine.typed(key)
	h.refresh()
}

func (h *help) choose() {
	h.m.dismiss(h)
	if i, ok := h.list.Cursor(); ok {
		h.m.perform(h.rows[i])
	}
}

func (h *help) view(area widget.Rect) []string {
	m, inside := h.m, area.Inside()
	_, h.listArea = inside.CutTop(2)
	height := min(h.listArea.Height, h.longest)
	rows := h.list.View(m.Theme, inside.Width, height, true, func(i, width int) string {
		b := &h.rows[i]
		keys := " " + widget.Fit(strings.Join(b.keyNames(), " "), 14)
		switch {
		case b.keys == "":
			return m.Strong.Render(b.help)
		case b.off != "":
			why := " (" + b.off + ")" // which enter tells too
			return paint(&m.Muted, keys+b.help+when(ansi.StringWidth(keys+b.help+why) <= width, why))
		}
		return m.Accent.Render(keys) + b.help
	})
	return widget.Frame(m.Theme, area.Width, m.hints(inside.Width-4),
		widget.Section{Title: "Keys", Note: m.Muted.Render("type to search"), Body: " " + h.line(inside.Width-2), Height: 1, Focused: true},
		widget.Section{Note: paint(&m.Muted, h.list.Beyond(height)), Body: rows, Height: height})
}

func (h *help) mouse(msg tea.MouseMsg) { h.m.pointAt(&h.list, msg, h.listArea) }
