package widget

import (
	"strings"

	"github.com/charmbracelet/lipgloss"

	"mcploupe/ui/inert"
)

// window returns the rows on the screen, which is full if it can be.
func (o *outline) window() []position {
	below := []position{o.cursor}
	for p, more := o.next(o.cursor); more && len(below) < o.height; p, more = o.next(p) {
		below = append(below, p)
	}
	var above []position
	wanted := max(min(o.row, o.height-1), o.height-len(below))
	for p, more := o.previous(o.cursor); more && len(above) < wanted; p, more = o.previous(p) {
		above = append([]position{p}, above...)
	}
	o.row = len(above)
	return append(above, below[:min(len(below), o.height-len(above))]...)
}

// tallest is more rows than a screen has.
const tallest = 150

// Height counts the rows at a width, up to tallest.
func (o *outline) Height(width int) int {
	o.width = width
	rows := 1
	for at, more := o.next(o.first()); more && rows < tallest; at, more = o.next(at) {
		rows++
	}
	return rows
}

// View draws the rows around the cursor.
func (o *outline) View(width, height int, focused bool) string {
	if width < 1 || height < 1 {
		return ""
	}
	if o.width, o.height = width, height; o.layout(o.cursor.node) == nil {
		o.cursor.line = headRow // as what had spilled may fit now
	}
	lines := make([]string, height)
	window := o.window()
	for i, p := range window {
		lines[i] = o.draw(p)
	}
	_, above := o.previous(window[0])
	_, below := o.next(window[len(window)-1])
	markMore(lines, width-1, above, below)
	for i, line := range lines {
		lines[i] = Row(o.theme, line, width, focused && i == o.row)
	}
	return strings.Join(lines, "\n")
}

func (o *outline) draw(p position) string {
	n, body := p.node, o.layout(p.node)
	var row string
	if p.line == headRow && !n.headless {
		row = strings.Repeat(" ", o.indent(n)) + o.theme.Muted.Render(foldGlyph(n)) + " "
		head := n.head
		if body != nil && body == n.spill {
			head = head[:len(head)-1]
		}
		for _, s := range head {
			row += o.highlight(n, s)
		}
	}
	if body != nil && (p.line != headRow || n.inlineAt > 0) {
		row = Fit(row, o.bodyIndent(n)) + o.highlight(n, span{body.line(max(p.line, 0)), body.style})
	}
	return row
}

func foldGlyph(n *node) string {
	if !n.foldable() {
		return " "
	}
	return FoldGlyph(n.open)
}

// highlight styles a span, with the marked evidence or the first match of the search standing out.
func (o *outline) highlight(n *node, s span) string {
	wanted, style := o.query, &o.theme.Match
	if n == o.marked {
		if wanted, style = o.mark, &o.theme.Marked; wanted == "" {
			wanted = strings.TrimSpace(s.text)
		}
	}
	wanted = inert.Text(wanted)
	at := NewWord(wanted).within(s.text, 0, len(s.text), false)
	if n == o.marked && at < 0 && strings.TrimSpace(s.text) != "" && s.style == bodyStyle(n) && strings.Contains(wanted, s.text) {
		at, wanted = 0, s.text // a line within a long mark
	}
	if wanted == "" || at < 0 {
		return paint(s.style, s.text)
	}
	return paint(s.style, s.text[:at]) + paint(style, s.text[at:at+len(wanted)]) + paint(s.style, s.text[at+len(wanted):])
}

func bodyStyle(n *node) *lipgloss.Style {
	if n.body == nil {
		return nil
	}
	return n.body.style
}

// paint leaves text as it is if it has no style, as it then has its own.
func paint(style *lipgloss.Style, text string) string {
	if style == nil || text == "" {
		return text
	}
	return style.Render(text)
}
