package ui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"mcploupe/ui/widget"
)

// wide is the width from which a list and its detail stand side by side.
const wide = 100

// card is one titled viewer in a detail.
type card struct {
	// title and note are anyone's text. The note follows the badge, which is styled.
	title, badge, note string
	viewer             widget.Viewer
	// right puts the card in a second column, and minor makes it give way to the others.
	right, minor bool
	area         widget.Rect
}

// deck is the detail of a screen: some cards, of which one may have the focus.
type deck struct {
	m       *model
	cards   []*card
	focus   *card
	sought  string
	seeking task
}

// deal replaces the cards. The focus stays at its place, if there still is one.
func (d *deck) deal(cards ...*card) {
	if i := slices.Index(d.cards, d.focus); i >= 0 && len(cards) > 0 {
		d.focus = cards[min(i, len(cards)-1)]
	} else {
		d.focus = nil
	}
	d.cards = cards
}

// cycle moves the focus to the next card, or to the one before.
func (d *deck) cycle(step int) {
	if n := len(d.cards); n > 0 {
		d.focus = d.cards[(slices.Index(d.cards, d.focus)+step+n)%n]
	}
}

// scroll moves all the cards, for when the focus is elsewhere.
func (d *deck) scroll(lines int) {
	for _, c := range d.cards {
		c.viewer.Move(lines)
	}
}

func (d *deck) askSought() {
	d.m.raise(newSearchBar(d.m, func(string) {}, func(text string) {
		d.sought = text
		d.find(false)
	}))
}

func (d *deck) find(backward bool) {
	if d.sought == "" || d.focus == nil {
		return
	}
	viewer, sought, size := d.focus.viewer, d.sought, 0
	search := func() func() bool { return func() bool { return viewer.Find(sought, backward) } }
	if seeker, ok := viewer.(widget.Seeker); ok {
		search, size = seeker.Seek(sought, backward), seeker.Size()
	}
	d.seeking.do(&d.m.inbox, size < quickText, func() func() {
		show := search()
		return func() {
			if !show() {
				d.m.warn("no match for " + sought)
			}
		}
	})
}

func (d *deck) copyValue() { d.m.copy("it", d.focus.viewer.Copy()) }

func (d *deck) view(area widget.Rect) []string {
	var left, right []*card
	for _, c := range d.cards {
		if c.area = (widget.Rect{}); c.right {
			right = append(right, c)
		} else {
			left = append(left, c)
		}
	}
	alone := area.Width < wide && d.focus != nil
	switch {
	case len(left) == 0 && len(right) > 0, alone && d.focus.right:
		return d.column(area, right, left)
	case len(right) == 0, alone:
		return d.column(area, left, right)
	}
	first, second := area.CutLeft(area.Width / 2)
	return widget.Beside(d.column(first, left, nil), d.column(second, right, nil))
}

// wants returns the lines that each card would take, and those that are then left, with a rule between each two.
func wants(cards []*card, inside widget.Rect) (heights []int, spare int) {
	spare = inside.Height - len(cards) + 1
	for _, c := range cards {
		height := max(c.viewer.Height(inside.Width), 1)
		heights, spare = append(heights, height), spare-height
	}
	return heights, spare
}

// leastUseful is the fewest lines in which a part of a card is worth showing.
const leastUseful = 3

// column draws cards in one frame, and names those that are left out. Where lines are short, so are the last cards,
// until they have the focus.
func (d *deck) column(area widget.Rect, cards, leftOut []*card) []string {
	inside := area.Inside()
	heights, spare := wants(cards, inside)
	for i := len(cards) - 1; i > 0; i-- {
		c, squeezed := cards[i], spare < 0 && spare+heights[i] < leastUseful
		if squeezed && c != d.focus && (inside.Height < 4*len(cards)-2 || c.minor && inside.Height < 6*len(cards)) {
			spare += heights[i] + 1
			cards, heights, leftOut = slices.Delete(cards, i, i+1), slices.Delete(heights, i, i+1), slices.Insert(leftOut, 0, c)
		}
	}
	if len(cards) == 0 {
		return widget.Frame(d.m.Theme, area.Width, "", widget.Section{Height: inside.Height})
	}
	weights := make([]int, len(cards))
	for i, c := range cards {
		weights[i] = d.weight(c)
	}
	sections := make([]widget.Section, len(cards))
	for i, height := range widget.Share(inside.Height-len(cards)+1, heights, weights) {
		c, focused := cards[i], cards[i] == d.focus
		c.area, inside = inside.CutTop(height)
		_, inside = inside.CutTop(1)
		sections[i] = widget.Section{Title: paint(&d.m.Plain, c.title), Note: dotted(c.badge, paint(&d.m.Muted, c.note)), Height: height, Focused: focused}
		if height > 0 {
			sections[i].Body = c.viewer.View(c.area.Width, height, focused)
		}
	}
	var more []string
	for _, c := range leftOut {
		more = append(more, c.title)
	}
	return widget.Frame(d.m.Theme, area.Width, paint(&d.m.Muted, when(more != nil, "more: "+dotted(more...))), sections...)
}

// weight is a card's claim on lines that are short.
func (d *deck) weight(c *card) int {
	switch {
	case c == d.focus:
		return 12
	case c.minor:
		return 1
	}
	return 3
}

// panel fills an area with one titled text.
func (m *model) panel(area widget.Rect, title string, text *widget.Pager) []string {
	return (&deck{m: m, cards: []*card{{title: title, viewer: text}}}).view(area)
}

// mouse scrolls the card under the pointer, or gives it the focus.
func (d *deck) mouse(msg tea.MouseMsg) {
	for _, c := range d.cards {
		if c.area.Contains(msg.X, msg.Y) && steer(c.viewer, msg, c.area) {
			d.focus = c
		}
	}
}
