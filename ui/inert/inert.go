// Package inert keeps a server's text from acting on a terminal or hiding from its reader. Control, escape, bidi
// and invisible characters become visible marks.
package inert

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Line returns text that is safe to show on one line.
func Line(text string) string { return joinTags(rewrite(text, mark)) }

// Text is Line for text that keeps its line breaks. A tab becomes spaces.
func Text(text string) string {
	return joinTags(rewrite(strings.ReplaceAll(text, "\r\n", "\n"), func(r rune) string {
		switch r {
		case '\n':
			return "\n"
		case '\t':
			return "    "
		}
		return mark(r)
	}))
}

// JSON returns a JSON text of the same value, with what would not be seen written as escapes.
func JSON(text string) string {
	return rewrite(text, func(r rune) string {
		if r < ' ' { // white space between tokens, as strings hold these only as escapes
			return string(r)
		}
		var escaped strings.Builder
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&escaped, `\u%04x`, unit)
		}
		return escaped.String()
	})
}

func mark(r rune) string {
	switch {
	case r < ' ':
		return string('␀' + r)
	case r == utf8.RuneError:
		return string(r)
	case tagBase+' ' <= r && r <= tagBase+'~':
		return tagOpen + string(r-tagBase) + tagClose
	}
	return fmt.Sprintf("‹U+%04X›", r)
}

// Tag characters are invisible copies of ASCII, so a run of them is shown as what it spells.
const (
	tagBase           = 0xE0000
	tagOpen, tagClose = "‹hidden: ", "›"
)

func joinTags(marked string) string {
	before, after, found := strings.Cut(marked, tagOpen)
	if !found {
		return marked
	}
	return before + tagOpen + tagRun.Replace(after)
}

var tagRun = strings.NewReplacer(tagClose+tagOpen, "")

func rewrite(text string, replace func(rune) string) string {
	var out strings.Builder
	from, previous := 0, rune(0)
	for i := 0; i < len(text); {
		if c := text[i]; ' ' <= c && c <= '~' {
			i, previous = i+1, rune(c)
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if r == utf8.RuneError && size == 1 || unseen(r) && !shapes(previous, r) {
			if visible := replace(r); visible != text[i:i+size] {
				out.WriteString(text[from:i])
				out.WriteString(visible)
				from = i + size
			}
		}
		i, previous = i+size, r
	}
	if from == 0 {
		return text
	}
	out.WriteString(text[from:])
	return out.String()
}

func unseen(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// shapes reports whether r only changes how the emoji or letter before it is drawn.
func shapes(previous, r rune) bool {
	const nonJoiner, joiner, asText, asEmoji = '\u200c', '\u200d', '\ufe0e', '\ufe0f'
	visible := previous > unicode.MaxASCII && !unseen(previous)
	switch r {
	case asText, asEmoji:
		return visible
	case nonJoiner, joiner:
		return visible || previous == asEmoji
	}
	return false
}
