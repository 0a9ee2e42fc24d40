package widget

import (
	"strconv"
	"strings"

	"mcploupe/themes"
)

// List is a cursor and a window on any number of rows. Only the rows in the window are ever drawn.
type List struct {
	// Heading, if set, tells the rows that the cursor passes over.
	Heading func(index int) bool

	length, cursor, top int
}

// Len returns the number of rows.
func (l *List) Len() int { return l.length }

// Cursor returns the row under the cursor, and false if there is none.
func (l *List) Cursor() (int, bool) { return l.cursor, l.cursor < l.length && !l.isHeading(l.cursor) }

// Reset says how many rows there now are, and which is under the cursor.
func (l *List) Reset(length, cursor int) {
	l.length = length
	l.land(cursor, 1)
}

// Move moves the cursor down, or up.
func (l *List) Move(rows int) {
	if rows < 0 {
		l.land(l.cursor+rows, -1)
	} else {
		l.land(l.cursor+rows, 1)
	}
}

// Top moves the cursor to the first row.
func (l *List) Top() { l.land(0, 1) }

// Bottom moves the cursor to the last row.
func (l *List) Bottom() { l.land(l.length, -1) }

// Click moves the cursor to a row of the window.
func (l *List) Click(row int) {
	if row >= 0 && l.top+row < l.length {
		l.land(l.top+row, 1)
	}
}

// UnderCursor reports whether the cursor is on a row of the window.
func (l *List) UnderCursor(row int) bool { return l.top+row == l.cursor && l.cursor < l.length }

// NextSection moves the cursor past the next heading, or round to the top.
func (l *List) NextSection() {
	for i := l.cursor + 1; i < l.length; i++ {
		if l.isHeading(i) {
			l.land(i, 1)
			l.top = i
			return
		}
	}
	l.Top()
}

func (l *List) isHeading(index int) bool { return l.Heading != nil && l.Heading(index) }

// land puts the cursor on the nearest row that takes it, looking first in the direction of the step.
func (l *List) land(index, step int) {
	l.cursor = max(min(index, l.length-1), 0)
	for _, step := range []int{step, -step} {
		for i := l.cursor; 0 <= i && i < l.length; i += step {
			if !l.isHeading(i) {
				l.cursor = i
				return
			}
		}
	}
}

// Window scrolls so that the cursor and its neighbours are in view, and returns the rows that then are.
func (l *List) Window(height int) (from, to int) {
	l.top = scrolled(l.top, l.cursor, l.length, height)
	return l.top, max(min(l.top+height, l.length), l.top)
}

// scrolled returns the nearest top from which a window shows the cursor and its neighbours.
func scrolled(top, cursor, length, height int) int {
	margin := min(2, (height-1)/2)
	top = max(min(top, cursor-margin), cursor+margin+1-height)
	return max(min(top, length-height), 0)
}

// Beyond says how many rows lie above and below the window, if any do.
func (l *List) Beyond(height int) (words string) {
	from, to := l.Window(height)
	if from > 0 {
		words = "↑ " + strconv.Itoa(from) + " "
	}
	if to < l.length {
		words += "↓ " + strconv.Itoa(l.length-to) + " "
	}
	if words == "" {
		return ""
	}
	return words + "more"
}

// View draws the window. Each row is asked for with the width that it may take.
func (l *List) View(t *themes.Theme, width, height int, focused bool, row func(index, width int) string) string {
	var lines []string
	for i, to := l.Window(height); i < to; i++ {
		line := Fit(row(i, width-2), width-2)
		if underCursor := i == l.cursor && !l.isHeading(i); underCursor && !focused {
			lines = append(lines, t.Muted.Render(themes.GlyphCursor)+line)
		} else {
			lines = append(lines, Row(t, line, width, underCursor))
		}
	}
	return strings.Join(lines, "\n")
}
