package ui

import (
	tea "github.com/charmbracelet/bubbletea"

	"mcploupe/ui/widget"
)

// browser is what the four panes share: a list that can be searched, and the detail of the row under its cursor.
type browser struct {
	deck
	list     widget.List
	listArea widget.Rect
	query    string
	// moved deals the cards of the row under the cursor, and refresh chooses the rows anew.
	moved, refresh func()
	// unfilter, if set, returns what drops the pane's filters, or nil if it has none.
	unfilter func() func()
}

func (b *browser) Move(rows int) { b.list.Move(rows); b.moved() }
func (b *browser) Top()          { b.list.Top(); b.moved() }
func (b *browser) Bottom()       { b.list.Bottom(); b.moved() }
func (b *browser) Click(row int) { b.list.Click(row); b.moved() }

func (b *browser) nextSection() { b.list.NextSection(); b.moved() }

func (b *browser) askQuery() {
	bar := newSearchBar(b.m, b.setQuery, b.setQuery)
	bar.under = b
	b.m.raise(bar)
}

func (b *browser) setQuery(query string) {
	if query != b.query {
		b.query = query
		b.refresh()
	}
}

// escape returns what esc does now and the word for that, or nil.
func (b *browser) escape() (label string, run func()) {
	switch {
	case len(b.m.trail) > 0:
		return "back", b.m.back
	case b.focus != nil:
		return "back", func() { b.focus = nil }
	case b.query != "":
		return "clear", func() { b.setQuery("") }
	case b.unfilter != nil:
		return "clear", b.unfilter()
	}
	return "", nil
}

func (b *browser) mouse(msg tea.MouseMsg) {
	switch {
	case !b.listArea.Contains(msg.X, msg.Y):
		b.deck.mouse(msg)
	case b.focus == nil && clickedAgain(&b.list, msg, b.listArea):
		b.m.press(tea.KeyMsg{Type: tea.KeyEnter})
	case steer(b, msg, b.listArea):
		b.focus = nil
	}
}
