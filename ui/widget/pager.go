package widget

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Pager is a Viewer of a short styled text that is laid out anew for each frame, and so is always current.
type Pager struct {
	layout func(width int) []string
	lines  []string
	top    int
}

// NewPager returns a pager on the lines that layout gives for a width.
func NewPager(layout func(width int) []string) *Pager { return &Pager{layout: layout} }

// Height returns the number of lines that the text takes.
func (p *Pager) Height(width int) int { return len(p.layout(max(width-2, 1))) }

// Move scrolls down, or up.
func (p *Pager) Move(lines int) { p.top = max(p.top+lines, 0) }

// Top scrolls to the start.
func (p *Pager) Top() { p.top = 0 }

// Bottom scrolls to the end.
func (p *Pager) Bottom() { p.top = 1 << 30 }

// Folds is false.
func (*Pager) Folds() bool { return false }

// Fold does nothing.
func (*Pager) Fold(bool) {}

// Toggle does nothing.
func (*Pager) Toggle() {}

// Click does nothing, as there is no cursor.
func (*Pager) Click(int) {}

// Find scrolls to the next line that holds the query.
func (p *Pager) Find(query string, backward bool) bool {
	for i := range p.lines {
		step := i + 1
		if backward {
			step = len(p.lines) - step
		}
		if at := (p.top + step) % len(p.lines); NewWord(query).In(ansi.Strip(p.lines[at])) {
			p.top = at
			return true
		}
	}
	return false
}

// Copy returns the text without its styles.
func (p *Pager) Copy() string {
	var text strings.Builder
	for _, line := range p.layout(200) {
		text.WriteString(strings.TrimRight(ansi.Strip(line), " ") + "\n")
	}
	return text.String()
}

// View draws the lines in view.
func (p *Pager) View(width, height int, _ bool) string {
	p.lines = p.layout(max(width-2, 1))
	p.top = max(min(p.top, len(p.lines)-height), 0)
	shown := make([]string, height)
	for i, line := range p.lines[p.top:min(p.top+height, len(p.lines))] {
		shown[i] = " " + Fit(line, width-2)
	}
	markMore(shown, width, p.top > 0, p.top+height < len(p.lines))
	return strings.Join(shown, "\n")
}
