package widget

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// Word is what is searched for, in any letter case.
type Word []byte

// NewWord returns the word that finds a text.
func NewWord(text string) Word { return lower(nil, text) }

// In reports whether the text holds the word.
func (w Word) In(text string) bool {
	return len(w) == 0 || len(w) <= len(text) && w.within(text, 0, len(text), false) >= 0
}

// within returns the offset of the first or last match that begins in text[start:end], or -1. It works chunk by chunk,
// so that a long text is never copied whole, and a match nearby is found at once.
func (w Word) within(text string, start, end int, backward bool) int {
	const chunkSize = 32 << 10
	chunk := make([]byte, 0, 128)
	for start < end {
		from, to := start, min(end, start+chunkSize)
		if backward {
			from, to = max(start, end-chunkSize), end
			end = from
		} else {
			start = to
		}
		chunk = lower(chunk[:0], text[from:min(len(text), to+len(w)-1)])
		if at := bytes.Index(chunk, w); at >= 0 && backward {
			return from + bytes.LastIndex(chunk, w)
		} else if at >= 0 {
			return from + at
		}
	}
	return -1
}

// lower fills out with the text in lower case. To keep every offset, it leaves the few letters whose length would change.
func lower(out []byte, text string) []byte {
	out = append(out, text...)
	var bits byte
	for i, c := range out {
		out[i], bits = lowerCase[c], bits|c
	}
	if bits >= utf8.RuneSelf {
		for i, r := range text {
			if small := unicode.ToLower(r); small != r && utf8.RuneLen(small) == utf8.RuneLen(r) {
				utf8.EncodeRune(out[i:], small)
			}
		}
	}
	return out
}

var lowerCase = func() (table [256]byte) {
	for c := range table {
		if table[c] = byte(c); 'A' <= c && c <= 'Z' {
			table[c] += 'a' - 'A'
		}
	}
	return table
}()
