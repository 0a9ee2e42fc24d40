package secret

import (
	"encoding/base64"
	"slices"
	"strings"

	"mcploupe/engine/disguise"
)

// label is what a name says of its value.
type label uint8

const (
	unlabelled label = iota
	harmless         // an id, a path or the like, even that of a secret
	doubtful         // may as well be a sort key or a page token
	certain
)

type ending struct {
	letters string
	label   label
}

// endingsByLast holds the endings of names by their last two letters. The first that fits decides.
var endingsByLast = func() (table ['z' - 'a' + 1]['z' - 'a' + 1][]ending) {
	for _, family := range []struct {
		label   label
		endings string
	}{
		{harmless, "id name file path dir type mode region version host sha commit publickey pagetoken nexttoken bypass oldpwd"},
		{certain, `secret password passwd passphrase cookie authorization apikey accesskey privatekey secretkey authkey accountkey
			apitoken accesstoken authtoken refreshtoken bearertoken privatetoken secrettoken bottoken admintoken servicetoken`},
		{doubtful, "token tokens key keys secrets credential credentials auth pat pass pwd sig signature"},
	} {
		for letters := range strings.FieldsSeq(family.endings) {
			alike := &table[letters[len(letters)-2]-'a'][letters[len(letters)-1]-'a']
			*alike = append(*alike, ending{letters, family.label})
		}
	}
	return table
}()

// labelOf reads a name by its end, whatever its case and separators.
func labelOf(name string) label {
	rest, last := cutLastLetter(name)
	_, before := cutLastLetter(rest)
	if before == 0 {
		return unlabelled
	}
	for _, e := range endingsByLast[before-'a'][last-'a'] {
		if !endsInLetters(name, e.letters) {
			continue
		}
		if e.label == doubtful && slices.ContainsFunc([]string{"TOKEN", "-Token", "_PASS", "_PWD"}, func(s string) bool { return strings.HasSuffix(name, s) }) {
			return certain // as variables and headers are spelled
		}
		return e.label
	}
	return unlabelled
}

// cutLastLetter returns the last letter of a name in lower case, or 0, and what comes before that.
func cutLastLetter(name string) (rest string, letter byte) {
	for i := len(name) - 1; i >= 0; i-- {
		if c := name[i] | 0x20; isLower(c) {
			return name[:i], c
		}
	}
	return "", 0
}

func endsInLetters(name, letters string) bool {
	for i := len(letters) - 1; i >= 0; i-- {
		var last byte
		if name, last = cutLastLetter(name); last != letters[i] {
			return false
		}
	}
	return true
}

const (
	longestName = 48
	// punctuation is what may stand between a name and its value.
	punctuation = " \t\"'`\\*:=("
)

var punctuationAlphabet = disguise.AlphabetOf(punctuation)

// mayBeLabelled is false only if appendLabelled would find nothing in a word that follows a text, quoted or not.
func mayBeLabelled(text, word string) bool {
	text = text[max(0, len(text)-2*longestName):]
	end := len(text)
	for end > 0 && (punctuationAlphabet[text[end-1]] || strings.HasSuffix(text[:end], `\t`)) {
		end--
	}
	name := strings.TrimSuffix(text[:end], " is")
	if end == len(text) || name == "" || !alphanumerics[text[end-1]] {
		return false
	}
	return labelOf(name) >= doubtful || endsInLetters(name, "bearer") || endsInLetters(name, "basic") || strings.Contains(word[:len("tAA")], "AA")
}

// nameBefore returns the words that introduce a value at the end of text, as in `"name": "`, `name=` and `the name is `.
func nameBefore(text string) (name string, assigned bool) {
	text = text[max(0, len(text)-longestName):]
	name = strings.TrimRight(text, punctuation)
	if len(name) == len(text) || name != "" && !alphanumerics[name[len(name)-1]] {
		return "", false
	}
	return strings.TrimSuffix(name[strings.LastIndexAny(name, "\t\r\n")+1:], " is"), strings.Contains(text[len(name):], "=")
}

// appendLabelled adds the run text[start:end] if it looks like a key and the words before it call it one.
func appendLabelled(matches []Match, text string, start, end int) []Match {
	const telegramLength = 35
	name, assigned := nameBefore(text[:start])
	if name == "" {
		return matches
	}
	value := strings.TrimRight(text[start:end], ".")
	word := name[strings.LastIndexAny(name, " \n\"'`?&;,")+1:]
	match := Match{Assigned, start, start + len(value)}
	switch {
	case strings.EqualFold(word, "basic") && isLogin(value):
		return append(matches, match)
	case strings.EqualFold(word, "bearer"):
		match.Kind = Bearer
	case strings.HasPrefix(value, "AA") && strings.IndexByte(value+"/", '/') == telegramLength && isDigit(name[len(name)-1]):
		value, match = value[:telegramLength], Match{"telegram-token", start, start + telegramLength} // a path may follow
	case strings.HasSuffix(text[:start], ":secret:"): // in a resource's name, such as an ARN
		return matches
	case labelOf(name) == certain:
		if assigned && !strings.ContainsAny(value, "_.") && looksChosen(value) {
			return append(matches, match)
		}
	case strings.EqualFold(word, "token") && (assigned || strings.Trim(value, "0123456789abcdef") == ""):
	case !assigned || !strings.HasSuffix(word, "_KEY") || labelOf(word) == harmless:
		return matches
	}
	if isJWTHeader := strings.HasPrefix(value, "eyJhbGci") && !strings.Contains(value, "."); isJWTHeader || !looksRandom(value) {
		return matches
	}
	return append(matches, match)
}

// isLogin reports whether text is a user and a password as HTTP's Basic scheme sends them.
func isLogin(text string) bool {
	login, err := base64.RawStdEncoding.DecodeString(text)
	_, password, ok := strings.Cut(string(login), ":")
	return err == nil && ok && !isPlaceholder(password) && !strings.ContainsFunc(string(login), func(r rune) bool { return r < ' ' || r > '~' })
}

const longestPassword = 128

// appendPasswords adds what is given as a password, which may be too short and too odd to be a key.
func appendPasswords(matches []Match, text string) []Match {
	for _, word := range []string{"word", "WORD", "wd=", "WD="} {
		for at := range occurrences(text, word) {
			name := strings.ToLower(text[max(0, at-len("password")):at])
			if strings.HasSuffix(name, "pwd=") || strings.HasSuffix(name, "passwd=") {
				at--
			} else if name != "password" {
				continue
			}
			rest := text[at:min(len(text), at+longestPassword)]
			value := strings.TrimLeft(strings.TrimPrefix(rest, " is "), " \t\"'`\\*:=")
			start := at + len(rest) - len(value)
			if end := strings.IndexAny(value, " \t\r\n\"'`\\,;&<)"); end >= 0 {
				value = value[:end]
			}
			if value = strings.TrimRight(value, "."); start > at && looksChosen(value) {
				matches = append(matches, Match{Assigned, start, start + len(value)})
			}
		}
	}
	return matches
}

// looksChosen reports whether text is like a password that a person chose, and unlike the words that describe one.
func looksChosen(text string) bool {
	const shortest = 7
	lower := strings.ToLower(text)
	describes := strings.HasSuffix(lower, "ed") || strings.Contains(lower, "char") || strings.ContainsAny(text, "([/") ||
		slices.ContainsFunc([]string{"base64", "sha", "aes", "argon", "pbkdf", "oauth", "pass"}, func(p string) bool {
			return strings.HasPrefix(lower, p) && len(lower) > len(p) && (isDigit(p[len(p)-1]) || !isLower(lower[len(p)]))
		})
	return len(text) >= shortest && strings.ContainsAny(text, "0123456789") && lower != strings.ToUpper(text) && !describes && !isPlaceholder(text)
}

const urlDelimiters = " \t\r\n\"'`<>\\"

var urlAlphabet = disguise.AlphabetOf(allBut(urlDelimiters))

// appendInURLs adds the passwords of URLs, and their parameters with a secret's name.
func appendInURLs(matches []Match, text string) []Match {
	read := 0 // a URL within another's query is part of that
	for start := range occurrences(text, "://") {
		authority := text[start:]
		if end := strings.IndexAny(authority, urlDelimiters+"/"); end >= 0 {
			authority = authority[:end]
		}
		if login := strings.LastIndexByte(authority, '@'); login >= 0 {
			if user, password, _ := strings.Cut(authority[:login], ":"); !isPlaceholder(password) && !strings.ContainsAny(user, "?[") && !isPort(password) {
				matches = append(matches, Match{URLPassword, start + len(user) + 1, start + login})
			}
		}
		if start > read {
			read = start + urlAlphabet.Span(text[start:])
			matches = appendParameters(matches, text[:read], start)
		}
	}
	return matches
}

// isPort reports whether a would-be password is a port and a query, as in host:80?mail=a@b.
func isPort(password string) bool {
	rest := strings.TrimLeft(password, "0123456789")
	return rest != password && strings.HasPrefix(rest, "?")
}

func appendParameters(matches []Match, text string, from int) []Match {
	const shortest = 8
	for {
		opening := strings.IndexAny(text[from:], "?&#")
		if opening < 0 {
			return matches
		}
		from += opening + 1
		parameter := text[from:]
		if end := strings.IndexAny(parameter, "?&#)"); end >= 0 {
			parameter = parameter[:end]
		}
		name, value, _ := strings.Cut(parameter, "=")
		if len(value) >= shortest && isSecretParameter(name) && !isPlaceholder(value) {
			matches = append(matches, Match{Field, from + len(name) + 1, from + len(parameter)})
		}
	}
}

func isSecretParameter(name string) bool {
	lower := strings.ToLower(name)
	return labelOf(lower) == certain || strings.HasSuffix(lower, "signature") ||
		slices.Contains([]string{"key", "sig", "token", "id_token", "auth", "pwd", "x-amz-security-token"}, lower)
}
