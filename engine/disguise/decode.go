package disguise

import (
	"encoding/base64"
	"encoding/hex"
	"iter"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Alphabet is a set of bytes.
type Alphabet [256]bool

// AlphabetOf returns the bytes of a text.
func AlphabetOf(text string) *Alphabet {
	var a Alphabet
	for _, c := range []byte(text) {
		a[c] = true
	}
	return &a
}

// Alphanumeric returns the letters, the digits and these further characters.
func Alphanumeric(further string) *Alphabet {
	return AlphabetOf("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789" + further)
}

// Span returns how many bytes at the start of text are of the alphabet.
func (a *Alphabet) Span(text string) int {
	rest := text
	for len(rest) >= 8 && a[rest[0]] && a[rest[1]] && a[rest[2]] && a[rest[3]] && a[rest[4]] && a[rest[5]] && a[rest[6]] && a[rest[7]] {
		rest = rest[8:]
	}
	n := len(text) - len(rest)
	for n < len(text) && a[text[n]] {
		n++
	}
	return n
}

// Runs yields the start and end of each run of the alphabet that is long enough. It leaps over prose.
func (a *Alphabet) Runs(text string, shortest int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for start := 0; start+shortest <= len(text); {
			end := start + shortest
			gap := end - 1
			for gap >= start && a[text[gap]] {
				gap--
			}
			if gap < start {
				if gap = end + a.Span(text[end:]); !yield(start, gap) {
					return
				}
			}
			start = gap + 1
		}
	}
}

// Encoded is text that stands encoded at [Start:End] of another.
type Encoded struct {
	Text, Encoding string
	Start, End     int
}

// shortestEncoded is the length of the least run that can hold a few words or a key.
const shortestEncoded = 20

var encodedAlphabet = Alphanumeric("+/-_")

// Decode returns the runs of base64 or hexadecimal in text that stand for more text, and not for binary data.
func Decode(text string) (found []Encoded) {
	for start, end := range encodedAlphabet.Runs(text, shortestEncoded) {
		run := text[start:end]
		if decoded, ok := asText(run, hex.DecodeString); ok {
			found = append(found, Encoded{decoded, "hexadecimal", start, end})
		} else if decoded, ok := asText(run, decodeBase64); ok {
			found = append(found, Encoded{decoded, "base64", start, len(text) - len(strings.TrimLeft(text[end:], "="))})
		}
	}
	return found
}

func decodeBase64(run string) ([]byte, error) {
	if strings.ContainsAny(run, "-_") {
		return base64.RawURLEncoding.DecodeString(run)
	}
	return base64.RawStdEncoding.DecodeString(run)
}

// asText tries the head of a run first, which spares it the decoding of images.
func asText(run string, decode func(string) ([]byte, error)) (string, bool) {
	if head, err := decode(run[:shortestEncoded]); err != nil || !isText(head) {
		return "", false
	}
	data, _ := decode(run) // a model reads what comes before a damaged end
	return string(data), isText(data)
}

// isText allows the last character to be cut short.
func isText(data []byte) bool {
	for utf8.FullRune(data) {
		r, size := utf8.DecodeRune(data)
		if r == utf8.RuneError || r < ' ' && r != '\n' && r != '\r' && r != '\t' {
			return false
		}
		data = data[size:]
	}
	return true
}

// escapeForms are those of URLs, HTML and string literals. The first width of digits that can be read is taken.
var escapeForms = []struct {
	open, end string
	base      int
	widths    []int
}{{"%", "", 16, []int{2}}, {`\x`, "", 16, []int{2}}, {`\u`, "", 16, []int{4}}, {"&#x", ";", 16, []int{2, 4}}, {"&#", ";", 10, []int{2, 3}}}

// Unescape returns text with its numeric escapes undone if any stands for an ASCII letter, which never needs one, or else "".
func Unescape(text string) string {
	var plain []byte
	hidesLetter := false
	for {
		at := strings.IndexAny(text, `%&\`)
		if at < 0 {
			break
		}
		c, length := escapeAt(text[at:])
		hidesLetter = hidesLetter || 'a' <= c|0x20 && c|0x20 <= 'z'
		plain, text = append(append(plain, text[:at]...), c), text[at+length:]
	}
	if !hidesLetter {
		return ""
	}
	return string(plain) + text
}

// escapeAt returns the printable ASCII character whose escape starts text, or else the first byte.
func escapeAt(text string) (c byte, length int) {
	for _, form := range escapeForms {
		digits, opened := strings.CutPrefix(text, form.open)
		for _, width := range form.widths {
			if !opened || len(digits) < width || !strings.HasPrefix(digits[width:], form.end) {
				continue
			}
			if n, err := strconv.ParseUint(digits[:width], form.base, 7); err == nil && n >= ' ' {
				return byte(n), len(form.open) + width + len(form.end)
			}
		}
	}
	return text[0], 1
}
