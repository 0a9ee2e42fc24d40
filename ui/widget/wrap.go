package widget

import (
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"mcploupe/ui/inert"
)

// Wrap breaks a styled, inert line after spaces and before ideographs, and within a word only if that is wider than a line.
func Wrap(styled string, width int) (lines []string) {
	styled = steady(styled)
	plain := ansi.Strip(styled)
	for rest, from := plain, 0; rest != "" || lines == nil; {
		n := fitting(rest, max(width, 1))
		line := strings.TrimRight(rest[:n], " ")
		if plain != styled {
			line = ansi.Cut(styled, from, from+ansi.StringWidth(line))
		}
		lines, from, rest = append(lines, line), from+ansi.StringWidth(rest[:n]), rest[n:]
	}
	return lines
}

// fitting returns how many bytes of a paragraph go on its first line. It breaks between words if it can.
func fitting(paragraph string, width int) int {
	lastBreak, previous := 0, 0
	for i, r := range paragraph {
		before := paragraph[previous:i]
		if previous = i; i > 0 && ideograph(r) {
			lastBreak = i
		}
		switch {
		case r == '\n' || r == '\r' && strings.HasPrefix(paragraph[i:], "\r\n"):
			continue
		case ' ' <= r && r <= '~':
			width--
		default:
			// What a character adds depends on the one before it, in a flag and in a run of hidden ones.
			width -= ansi.StringWidth(steady(inert.Text(before+string(r)))) - ansi.StringWidth(steady(inert.Text(before)))
		}
		switch {
		case r == ' ' && width >= -1:
			lastBreak = i + 1
		case width < 0 && lastBreak > 0:
			return lastBreak
		case width < 0 && i > 0:
			return i
		}
	}
	return len(paragraph)
}

// ideograph reports whether a character is of a script that has no spaces between its words.
func ideograph(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}
