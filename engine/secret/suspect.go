package secret

import (
	"slices"
	"strings"
	"unicode/utf8"

	"mcploupe/engine/disguise"
)

// The signs, without one of which a text holds no secret.
const (
	longWord     = iota
	passwordName // the "swo" of password, or the "wd=" of pwd= and passwd=
	slashOrCode  // the ":/" of a URL, or an escape of JSON that may stand for any sign
	armour       // of a private key
	beyondASCII
)

var signs = func() *sieve {
	ascii := make([]byte, utf8.RuneSelf)
	for c := range ascii {
		ascii[c] = byte(c)
	}
	return newSieve(blockSize,
		append(pattern{allBut(keyCharacters)}, slices.Repeat(pattern{keyCharacters}, shortestKey)...),
		pattern{"sSwW", "wWdD", "oO="},
		pattern{`:\`, "/u"},
		pattern{"-", "B", "E"},
		pattern{string(ascii), allBut(string(ascii))},
	)
}()

// mayHold is false only for a text in which there is no secret to find, also if it is first unquoted as a string of JSON.
// It spares nearly every text both its unquoting and the search.
func mayHold(text string) bool {
	urlEnd := 0
	for sign, end := range signs.matches(text) {
		var suspect bool
		switch sign {
		case longWord:
			suspect = mayBeKey(text, end-shortestKey)
		case passwordName:
			suspect = strings.EqualFold(text[max(0, end-len("passwo")):end], "passwo") || text[end-1] == '='
		case slashOrCode:
			if text[end-2] == '\\' {
				suspect = (end-1-len(strings.TrimRight(text[:end-1], `\`)))%2 == 1
			} else if end > urlEnd {
				urlEnd = end + urlAlphabet.Span(text[end:])
				url := text[end-2 : urlEnd]
				suspect = (strings.Contains(url, "@") || strings.Contains(url, "=")) && appendInURLs(nil, url) != nil
			}
		case armour:
			suspect = strings.HasPrefix(text[end:], "GIN ")
		case beyondASCII:
			suspect = opensDisguise(text[end-1:])
		}
		if suspect {
			return true
		}
	}
	return false
}

// encodedText is how text in ASCII looks in base64 and in hexadecimal. A secret is such text, and longer than these.
var encodedText = []pattern{
	slices.Repeat(pattern{"CDIJKLMNOPQRSTUVWXYZabcdef", "ABCDEFGHQRSTUVWXghijklmnwxyz0123", "ABEFIJMNQRUVYZcdghklopstwx014589", keyCharacters}, 3)[:11],
	slices.Repeat(pattern{"0234567", "0123456789abcdefABCDEF"}, 8)[:15],
}

// keyParts finds those, and then the heads of the shapes, of which several share a pattern.
var keyParts, encodedParts = func() (*sieve, uint64) {
	const buckets, length = 9, 4
	var prefixes []string
	for _, shapes := range shapesByInitial {
		for _, s := range shapes {
			prefixes = append(prefixes, s.prefix)
		}
	}
	patterns := slices.Clone(encodedText)
	slices.SortStableFunc(prefixes, func(a, b string) int { return min(len(a), length) - min(len(b), length) })
	for bucket := range slices.Chunk(prefixes, len(prefixes)/buckets+1) {
		heads := make(pattern, min(len(bucket[0]), length))
		for i := range heads {
			for _, prefix := range bucket {
				heads[i] += prefix[i : i+1]
			}
		}
		patterns = append(patterns, heads)
	}
	return newSieve(1, patterns...), newSieve(1, encodedText...).ends
}()

// mayBeKey is mayHold for the long word at an offset. After a backslash, its first letter may belong to that.
func mayBeKey(text string, start int) bool {
	length, found := keyParts.word(text[start:min(len(text), start+headOfBulk)], keyAlphabet)
	if length == headOfBulk {
		if length = bulkAt(text[start:]); length == 0 {
			length, found = keyParts.word(text[start:], keyAlphabet)
		} else if encodesText(text, start, start+headOfBulk) { // in any script, as the key may come after the head
			found |= encodedParts
		}
	}
	end := start + length
	word := text[start:end]
	return mayBeLabelled(text[:start], word) ||
		found&^encodedParts != 0 && appendShaped(nil, text, start, end) != nil ||
		found&encodedParts != 0 && encodesText(text, start, end)
}

func encodesText(text string, start, end int) bool {
	return disguise.Decode(text[start:end]) != nil || strings.HasSuffix(text[:start], `\`) && disguise.Decode(text[start+1:end]) != nil
}
