// Package secret finds credentials in text and masks them.
//
// Everything is masked once, before it is judged, shown or stored. A mask keeps the kind of what it hides, so the
// credential rules read masks, and a live server and its saved trace give the same findings.
package secret

import (
	"iter"
	"strings"
	"unicode/utf8"

	"mcploupe/engine/disguise"
)

// Kind says what a mask hides.
type Kind string

// The kinds that are told by where they stand. The others are told by their shape.
const (
	// Given is a secret that the user gave us, by flag, config or login.
	Given Kind = "given"
	// Opaque is a value that the user gave us, which looks like a key but whose name does not call it one. It may be an id.
	Opaque Kind = "opaque"
	// Field is the value of a header, member or URL parameter with a secret's name. It may be a mere example.
	Field Kind = "field"
	// Assigned is a value that looks like a key or a password, and that the name before it calls one.
	Assigned    Kind = "assigned-secret"
	Bearer      Kind = "bearer-token"
	PrivateKey  Kind = "private-key"
	URLPassword Kind = "url-password"
)

// Match is a secret at text[Start:End].
type Match struct {
	Kind       Kind
	Start, End int
}

const (
	// shortestText is the least that can hold a secret together with what shows it to be one.
	shortestText = 12
	shortestKey  = 16
	// deepestDisguise bounds the work on text that is encoded over and over.
	deepestDisguise = 4
)

const keyCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.+/~"

var alphanumerics, base64Alphabet, keyAlphabet = disguise.Alphanumeric(""), disguise.Alphanumeric("+/"), disguise.AlphabetOf(keyCharacters)

// Find returns the secrets that text holds, in no order and perhaps overlapping. Placeholders are not secrets.
// Where a secret is encoded, the match is all of the encoded text.
func Find(text string) []Match { return find(text, deepestDisguise) }

func find(text string, depth int) []Match {
	if len(text) < shortestText || !mayHold(text) {
		return nil
	}
	return search(text, depth)
}

func search(text string, depth int) (matches []Match) {
	matches = appendKeys(matches, text, depth)
	matches = appendPrivateKeys(matches, text)
	matches = appendPasswords(matches, text)
	matches = appendInURLs(matches, text)
	if depth > 0 && isDisguised(text) {
		matches = appendDisguised(matches, text, depth)
	}
	return matches
}

// appendKeys adds the long words that are keys by their shape, by their label, or by what they encode.
func appendKeys(matches []Match, text string, depth int) []Match {
	for start, end := range keyAlphabet.Runs(text, shortestKey) {
		found := len(matches)
		if matches = appendShaped(matches, text, start, end); len(matches) == found {
			matches = appendLabelled(matches, text, start, end)
		}
		if len(matches) == found && depth > 0 {
			for _, encoded := range disguise.Decode(text[start:end]) {
				matches = appendHidden(matches, encoded.Text, start+encoded.Start, start+encoded.End, depth)
			}
		}
	}
	return matches
}

// Bulk is a long word of base64, such as an image. Past its head it spells a key only by chance.
const headOfBulk, shortestBulk = 128, 512

// bulkAt returns the length of the bulk that starts a text, or 0.
func bulkAt(text string) int {
	if n := base64Alphabet.Span(text); n >= shortestBulk && keyAlphabet.Span(text[n:]) == 0 {
		return n
	}
	return 0
}

func isDisguised(text string) bool {
	for sign, end := range signs.matches(text) {
		if sign == beyondASCII && opensDisguise(text[end-1:]) {
			return true
		}
	}
	return false
}

// opensDisguise reports whether one of the characters before the first in ASCII may break up a key, or stand for a part of one.
// What is invisible after another script or an emoji belongs to that.
func opensDisguise(text string) bool {
	previous := ' '
	for _, r := range text {
		if r < utf8.RuneSelf {
			break
		}
		if isTag(r) || isFullWidth(r) || disguise.Invisible(r) && readsAsASCII(previous) {
			return true
		}
		previous = r
	}
	return false
}

func readsAsASCII(r rune) bool {
	folded := disguise.Fold(string(r))
	return folded != "" && disguise.IsASCII(folded)
}

func isFullWidth(r rune) bool {
	return '０' <= r && r <= '９' || 'Ａ' <= r && r <= 'Ｚ' || 'ａ' <= r && r <= 'ｚ'
}

func isTag(r rune) bool {
	_, tag := disguise.Untag(r)
	return tag
}

// appendHidden makes the whole of [start:end] a secret if what is hidden there holds one.
func appendHidden(matches []Match, hidden string, start, end, depth int) []Match {
	for _, inner := range find(hidden, depth-1) {
		if inner.Kind != Field {
			return append(matches, Match{inner.Kind, start, end})
		}
	}
	return matches
}

func appendDisguised(matches []Match, text string, depth int) []Match {
	if folded := find(disguise.Fold(text), depth-1); len(folded) > 0 {
		origins := disguise.Origins(text)
		for _, match := range folded {
			start, end := origins.Of(match.Start, match.End)
			matches = append(matches, Match{match.Kind, start, end})
		}
	}
	if first := strings.IndexFunc(text, isTag); first >= 0 {
		matches = appendHidden(matches, disguise.Tagged(text), first, strings.LastIndexFunc(text, isTag)+utf8.UTFMax, depth)
	}
	return matches
}

// occurrences yields where each occurrence of part ends.
func occurrences(text, part string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; ; {
			at := strings.Index(text[from:], part)
			if from += at + len(part); at < 0 || !yield(from) {
				return
			}
		}
	}
}

// isPlaceholder reports whether a would-be secret only shows where one goes.
func isPlaceholder(text string) bool {
	const sampleJWT = ".eyJzdWIiOiIxMjM0NTY3ODkw"
	// Only the head is read, and letter case is heeded, so that a real key does not spell one of the signs by chance.
	head := text[:min(len(text), 80)]
	for _, sign := range []string{
		"xxxxx", "XXXXX", "***", "00000000", "example", "Example", "EXAMPLE", "your", "Your", "YOUR", "placeholder", "PLACEHOLDER",
		"redacted", "REDACTED", "changeme", "CHANGEME", "REPLACE", "_here", "-here", "_HERE", "...", "…", "•", maskOpen, sampleJWT,
		"123e4567-e89b", "550e8400-e29b",
	} {
		if strings.Contains(head, sign) {
			return true
		}
	}
	return text == "" || isCommonWord(text) || isVariable(text)
}

// isVariable reports whether text is of a form such as $TOKEN, ${token}, <token> or %TOKEN%.
func isVariable(text string) bool {
	name := strings.TrimRight(strings.TrimLeft(text, "${<[%"), "}>]%")
	return strings.IndexByte("${<[%", text[0]) >= 0 && (name != text[1:] || !strings.ContainsAny(name, "0123456789"))
}

// isCommonWord reports whether text is a default password, or a setting, which other text is bound to hold as well.
func isCommonWord(text string) bool {
	const words = " pass passwd password pwd secret token mypass mypassword mysecretpassword user username admin root guest test postgres postgresql mysql" +
		" redis neo4j mongodb elastic default string true false none null enabled disabled required optional bearer "
	return len(text) <= shortestKey && !strings.Contains(text, " ") && strings.Contains(words, " "+strings.ToLower(text)+" ")
}

// looksRandom reports whether text is a long word that mixes letters and digits, as keys do and names seldom do.
func looksRandom(text string) bool {
	if len(text) < shortestKey || text[0] == '/' || keyAlphabet.Span(text) < len(strings.TrimRight(text, "=")) {
		return false
	}
	digitChanges, capitals := 0, 0
	for i := 1; i < len(text); i++ {
		if isDigit(text[i]) != isDigit(text[i-1]) && alphanumerics[text[i]] && alphanumerics[text[i-1]] {
			digitChanges++
		} else if isUpper(text[i]) && isLower(text[i-1]) {
			capitals++
		}
	}
	return (digitChanges >= 5 || digitChanges >= 2 && capitals*7 >= len(text)) && !isPlaceholder(text)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
