package ui

import (
	tea "github.com/charmbracelet/bubbletea"

	"mcploupe/ui/widget"
)

// searchBar takes a search in the footer, while the pane behind it shows the matches.
type searchBar struct {
	textLine
	m             *model
	changed, done func(string)
	// under, if set, is the list that the arrows move meanwhile.
	under *browser
}

func newSearchBar(m *model, changed, done func(string)) *searchBar {
	return &searchBar{textLine: m.textLine("/ ", ""), m: m, changed: changed, done: done}
}

func (b *searchBar) typed(key tea.KeyMsg) {
	b.textLine.typed(key)
	b.changed(b.text())
}

func (b *searchBar) finish(text string) {
	b.m.dismiss(b)
	b.done(text)
}

func (b *searchBar) move(rows int) {
	if b.under != nil {
		b.under.Move(rows)
	}
}

func (b *searchBar) view(area widget.Rect) []string { return []string{b.line(area.Width/2 - 4)} }

func (*searchBar) mouse(tea.MouseMsg) {}
