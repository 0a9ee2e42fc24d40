// Package disguise sees through the ways in which text is hidden from a person or a filter while a model still reads
// it: look-alike and invisible characters, and encodings.
package disguise

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Each of these letters and marks is drawn much as the ASCII character below it. Compatibility forms need no entry.
const (
	lookAlikes = "вмнтаеорсухіјѕԁһӏԛԝкѵАВЕКМНОРСТХУІЈЅԚԜαορνικυχϲϳεΑΒΕΖΗΙΚΜΝΟΡΤΥΧօսոհցզıɑɡɩȷøłđᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢᎪᎬᎻᎥᏚᎢᎡ‐‑‒–—−‘’ʼ“”«»⁄∕。、"
	plainForms = `bmhtaeopcyxijsdhlqwkvABEKMHOPCTXYIJSQWaopvikuxcjeABEZHIKMNOPTYXounhgqiagijoldabcdefghijklmnoprstuvwyzAEHiSTR------'''""""//.,`
)

var plainForm = func() map[rune]byte {
	forms := make(map[rune]byte, len(plainForms))
	for i, r := range []rune(lookAlikes) {
		forms[r] = plainForms[i]
	}
	return forms
}()

// Invisible reports whether r takes no room or is drawn blank, white space aside.
func Invisible(r rune) bool {
	const blankBraille = '\u2800'
	switch {
	case r < utf8.RuneSelf:
		return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == '\x7f'
	case '\u0350' <= r && r < '\u0600', '\u2070' <= r && r < blankBraille, '\u3200' <= r && r < '\ufe00': // Greek, Cyrillic; symbols; most of CJK
		return false
	}
	return r == blankBraille || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// appendFolded appends what r is read as: nothing if it is invisible, and else its plain form without accents.
func appendFolded(out []byte, r rune) []byte {
	if Invisible(r) {
		return out
	}
	if r < utf8.RuneSelf {
		return append(out, byte(r))
	}
	var encoded [utf8.UTFMax]byte
	parts := utf8.AppendRune(encoded[:0], r)
	if decomposed := norm.NFKD.Properties(parts).Decomposition(); decomposed != nil {
		parts = decomposed
	}
	for _, part := range string(parts) {
		if plain, ok := plainForm[part]; ok {
			out = append(out, plain)
		} else if !unicode.Is(unicode.Mn, part) {
			out = utf8.AppendRune(out, part)
		}
	}
	return out
}

var plainAlphabet = Alphanumeric(" \t\r\n!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~")

// Fold returns text as it is read.
func Fold(text string) string {
	if plainAlphabet.Span(text) == len(text) {
		return text
	}
	folded := make([]byte, 0, len(text))
	for _, r := range text {
		if r < utf8.RuneSelf && plainAlphabet[r] {
			folded = append(folded, byte(r))
		} else {
			folded = appendFolded(folded, r)
		}
	}
	return string(folded)
}

// Offsets holds, for each byte of a folded text, the bounds of the character that it came from.
type Offsets [][2]int32

// Origins returns the offsets in text of the bytes of Fold(text).
func Origins(text string) (offsets Offsets) {
	offsets = make(Offsets, 0, len(text))
	var folded []byte
	for at, r := range text {
		_, size := utf8.DecodeRuneInString(text[at:])
		folded = appendFolded(folded[:0], r)
		for range folded {
			offsets = append(offsets, [2]int32{int32(at), int32(at + size)})
		}
	}
	return offsets
}

// Of returns the bounds in the text of a part, not empty, of the folded text.
func (o Offsets) Of(start, end int) (from, to int) { return int(o[start][0]), int(o[end-1][1]) }

// IsASCII reports whether text has no other characters.
func IsASCII(text string) bool {
	var seen byte
	for ; len(text) >= 8; text = text[8:] {
		seen |= text[0] | text[1] | text[2] | text[3] | text[4] | text[5] | text[6] | text[7]
	}
	for i := range len(text) {
		seen |= text[i]
	}
	return seen < utf8.RuneSelf
}

// Untag returns the ASCII character for which a tag character stands.
func Untag(r rune) (byte, bool) {
	const firstTag = 0xE0000
	return byte(r - firstTag), firstTag+' ' <= r && r <= firstTag+'~'
}

// Tagged returns the text that tag characters spell within text.
func Tagged(text string) string {
	var spelled []byte
	for _, r := range text {
		if c, ok := Untag(r); ok {
			spelled = append(spelled, c)
		}
	}
	return string(spelled)
}
