// Package widget holds the parts that the screens are made of. It knows nothing of MCP.
package widget

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"mcploupe/themes"
)

// Fit cuts or pads a styled line to exactly this width.
func Fit(line string, width int) string {
	line = steady(line)
	used := ansi.StringWidth(line)
	if used > width {
		line = ansi.Truncate(line, max(width, 0), "…")
		used = ansi.StringWidth(line)
	}
	return line + strings.Repeat(" ", max(width-used, 0))
}

// unsteady reports whether a character only varies an emoji or joins it to the next, or is a skin tone. Terminals
// disagree on how wide the result is, so it is not shown.
func unsteady(r rune) bool { return r == '\ufe0f' || r == '\u200d' || 0x1f3fb <= r && r <= 0x1f3ff }

func steady(line string) string {
	if !strings.ContainsFunc(line, unsteady) {
		return line
	}
	return string(slices.DeleteFunc([]rune(line), unsteady))
}

// Elide cuts the middle out of a styled name that is too wide, as addresses differ at their ends.
func Elide(name string, width int) string {
	name = steady(name)
	whole, head := ansi.StringWidth(name), width/3
	if whole <= width || head < 1 {
		return name
	}
	tail := ansi.TruncateLeft(name, whole-(width-head-1), "")
	return ansi.Truncate(name, width-1-ansi.StringWidth(tail), "") + "…" + tail
}

// Pad fills a styled line up to a width, and leaves a wider one whole.
func Pad(line string, width int) string { return Fit(line, max(width, ansi.StringWidth(line))) }

// FoldGlyph shows whether something is open.
func FoldGlyph(open bool) string {
	if open {
		return themes.GlyphUnfolded
	}
	return themes.GlyphFolded
}

// Spread puts one styled text at each end of a line. The left one gives way.
func Spread(left, right string, width int) string {
	if right == "" {
		return Fit(left, width)
	}
	return Fit(Fit(left, width-ansi.StringWidth(right)-1)+" "+right, width)
}

// Row fits a styled line to the width, behind a gutter of one cell. Under the cursor, the gutter holds the cursor's
// glyph and the row is highlighted.
func Row(t *themes.Theme, line string, width int, underCursor bool) string {
	line = Fit(line, width-1)
	if !underCursor {
		return " " + line
	}
	if t.Selected.GetReverse() {
		return t.Accent.Render(themes.GlyphCursor) + t.Selected.Render(ansi.Strip(line))
	}
	// Each style in the line ends with a reset, after which the highlight must begin again.
	const reset = "\x1b[0m"
	begin, end, _ := strings.Cut(t.Selected.Render("x"), "x")
	return begin + strings.ReplaceAll(t.Accent.Render(themes.GlyphCursor)+line, reset, reset+begin) + end
}

// markMore ends the first and the last line with an arrow, if there is more that way.
func markMore(lines []string, width int, above, below bool) {
	if above && len(lines) > 1 {
		lines[0] = Fit(lines[0], width-1) + "↑"
	}
	if last := len(lines) - 1; below && last >= 0 {
		lines[last] = Fit(lines[last], width-1) + "↓"
	}
}
