package secret

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"mcploupe/engine/jsondoc"
)

const (
	maskOpen  = "[masked:"
	usualMask = len("[masked:url-password]")
	// shortestGiven keeps a short value, which may well occur by chance, from being masked wherever it stands.
	shortestGiven = 6
	// shortestDoubtful is the same for a value whose name only hints at a secret.
	shortestDoubtful = 16
)

var maskPattern = lazily(`\[masked:([a-z0-9-]+)(?::[0-9a-f]{8})?\]`)

// Masker hides the secrets that it is told of and those that Find knows. The zero Masker is ready, and is safe for
// concurrent use.
type Masker struct {
	learning sync.Mutex
	// learnt is replaced as it grows, so that the cores that read it share no lock.
	learnt atomic.Pointer[[]given]
}

// given is one spelling of a value that the user gave.
type given struct {
	text string
	kind Kind
}

// Learn takes a value that the user gave under a name, and from now on hides it wherever it appears, unless it is
// short or plainly harmless.
func (m *Masker) Learn(name, value string) {
	if m.LearnNamed(name, value); looksRandom(value) && labelOf(name) != harmless {
		m.hide(value, Opaque)
	}
}

// LearnNamed is Learn for places where ids are common, so that only its name makes a value a secret.
func (m *Masker) LearnNamed(name, value string) {
	if link, err := url.Parse(value); err == nil && link.Host != "" {
		for _, match := range Find(value) {
			m.Hide(value[match.Start:match.End])
		}
		if password, ok := link.User.Password(); ok {
			m.Hide(password)
		} else if user := link.User.Username(); len(user) >= shortestDoubtful {
			m.Hide(user)
		}
		return
	}
	value = strings.TrimPrefix(value, schemeOf(name, value))
	isPath := strings.HasPrefix(value, "/") && strings.Count(value, "/") > 1 && !looksRandom(value[1:])
	if label := labelOf(name); !isPath && (label == certain || label == doubtful && len(value) >= shortestDoubtful) {
		m.Hide(value)
	}
	if strings.EqualFold(name, "cookie") {
		for cookie := range strings.SplitSeq(value, ";") {
			if _, content, _ := strings.Cut(cookie, "="); len(content) >= shortestDoubtful {
				m.Hide(content)
			}
		}
	}
}

// schemeOf returns the start of an authorization, such as "Bearer ", or "".
func schemeOf(name, value string) string {
	if !strings.HasSuffix(strings.ToLower(name), "authorization") {
		return ""
	}
	return value[:strings.IndexByte(value, ' ')+1]
}

// Hide takes a value that is known to be a secret.
func (m *Masker) Hide(value string) { m.hide(value, Given) }

func (m *Masker) hide(value string, kind Kind) {
	if len(value) < shortestGiven || isCommonWord(value) {
		return
	}
	m.learning.Lock()
	defer m.learning.Unlock()
	givens := slices.Clone(m.givens())
	for _, spelling := range []string{value, url.QueryEscape(value), url.PathEscape(value), strings.Trim(jsondoc.Of(value).Raw(), `"`)} {
		if i := slices.IndexFunc(givens, func(g given) bool { return g.text == spelling }); i < 0 {
			givens = append(givens, given{spelling, kind})
		} else if kind == Given {
			givens[i].kind = Given
		}
	}
	m.learnt.Store(&givens)
}

func (m *Masker) givens() []given {
	if givens := m.learnt.Load(); givens != nil {
		return *givens
	}
	return nil
}

// Text returns text with its secrets masked. It goes on until nothing changes, as a mask may lay bare the start of
// another secret, so masking twice changes nothing more.
func (m *Masker) Text(text string) string {
	matches := Find(text)
	for _, g := range m.givens() {
		for end := range occurrences(text, g.text) {
			matches = append(matches, Match{g.kind, end - len(g.text), end})
		}
	}
	if matches = outside(matches, text); len(matches) == 0 {
		return text
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })

	var masked strings.Builder
	masked.Grow(len(text) + usualMask*len(matches))
	from := 0
	for _, match := range matches {
		if match.Start >= from {
			masked.WriteString(text[from:match.Start])
			masked.WriteString(mask(match.Kind, text[match.Start:match.End]))
		}
		from = max(from, match.End)
	}
	masked.WriteString(text[from:])
	return m.Text(masked.String())
}

// outside returns the matches that touch none of the masks that text already has.
func outside(matches []Match, text string) []Match {
	if len(matches) == 0 {
		return nil
	}
	masks := Masks(text)
	return slices.DeleteFunc(matches, func(match Match) bool {
		i, _ := slices.BinarySearchFunc(masks, match.Start+1, func(mask Match, offset int) int { return mask.End - offset })
		return i < len(masks) && masks[i].Start < match.End
	})
}

// mask gives a random token a short digest, so that two cursors that are JWTs stay different. What a person may have
// chosen gets none, as a digest would confirm a guess.
func mask(kind Kind, value string) string {
	if kind == Given || kind == Opaque || kind == Field || kind == URLPassword || kind == Assigned {
		return maskOpen + string(kind) + "]"
	}
	digest := sha256.Sum256([]byte(value))
	return fmt.Sprintf("%s%s:%x]", maskOpen, kind, digest[:4])
}

// Header returns a header's value as it may be stored. An authorization keeps its scheme, for rules to judge.
func (m *Masker) Header(name, value string) string {
	if value == "" || !isSecretHeader(name) {
		return m.Text(value)
	}
	return schemeOf(name, value) + mask(Field, value)
}

func isSecretHeader(name string) bool {
	if labelOf(name) < doubtful {
		return false
	}
	name = strings.ToLower(name)
	return !strings.HasPrefix(name, "mcp-") && !strings.HasPrefix(name, "access-control-")
}

// Masks returns the masks that text holds.
func Masks(text string) (masks []Match) {
	if !IsMasked(text) {
		return nil
	}
	for _, at := range maskPattern().FindAllStringSubmatchIndex(text, -1) {
		masks = append(masks, Match{Kind(text[at[2]:at[3]]), at[0], at[1]})
	}
	return masks
}

// IsMasked reports whether some of text was masked, so that its length and form say nothing of what was sent.
func IsMasked(text string) bool { return strings.Contains(text, maskOpen) }

// WithoutDigests returns text with every mask reduced to its kind, so that a rotated secret is no change.
func WithoutDigests(text string) string {
	if !IsMasked(text) {
		return text
	}
	return maskPattern().ReplaceAllString(text, maskOpen+"$1]")
}
