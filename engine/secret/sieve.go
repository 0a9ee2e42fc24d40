package secret

import (
	"iter"
	"math/bits"
	"strings"

	"mcploupe/engine/disguise"
)

// pattern holds, for each of its positions, the bytes that may stand there.
type pattern []string

// sieve looks for a few short patterns at once, in one pass and with hardly a branch on the text (Shift-Or).
// Each pattern has a bit for each of its positions, and spare bits into which a block of text shifts them.
type sieve struct {
	// misfits has, for each byte, the bits of the positions where it cannot stand.
	misfits [256]uint64
	// partial has the bits of all positions but the last of each pattern, and ends those of the last.
	partial, ends uint64
}

const blockSize = 8

// newSieve makes a sieve that takes so many bytes a step.
func newSieve(step int, patterns ...pattern) *sieve {
	var s sieve
	bit, positions := 0, uint64(0)
	for _, pattern := range patterns {
		for _, allowed := range pattern {
			for _, c := range []byte(allowed) {
				s.misfits[c] |= 1 << bit
			}
			positions |= 1 << bit
			bit++
		}
		s.ends |= 1 << (bit - 1)
		bit += step - 1
	}
	if bit > 64 {
		panic("secret: the patterns do not fit in a word")
	}
	for c := range s.misfits {
		s.misfits[c] ^= positions
	}
	s.partial = positions &^ s.ends
	return &s
}

// matches yields which pattern ends where. The text counts as following a space. The matches of one pattern come in order.
func (s *sieve) matches(text string) iter.Seq2[int, int] {
	return func(yield func(pattern, end int) bool) {
		state := s.partial<<1 | s.misfits[' ']
		for rest := text; rest != ""; {
			var found uint64
			for rest, state, found = s.advance(rest, state); found != 0; {
				bit := bits.Len64(found) - 1
				ends := s.ends & (2<<bit - 1)
				if !yield(bits.OnesCount64(ends)-1, len(text)-len(rest)-(bit+1-bits.Len64(ends))) {
					return
				}
				found &^= 1 << bit
			}
		}
	}
}

// advance reads to the end of the first block that has a match. Each match is a pattern's end, shifted by the bytes that follow it there.
func (s *sieve) advance(text string, state uint64) (rest string, next, found uint64) {
	m, partial, ends := &s.misfits, s.partial, s.ends*(1<<blockSize-1)
	for len(text) > blockSize {
		block := m[text[0]]<<7 | m[text[1]]<<6 | m[text[2]]<<5 | m[text[3]]<<4 | m[text[4]]<<3 | m[text[5]]<<2 | m[text[6]]<<1 | m[text[7]]
		if text, state = text[blockSize:], state&partial<<blockSize|block; ^state&ends != 0 {
			return text, state, ^state & ends
		}
	}
	state &= partial
	for _, c := range []byte(text) {
		state = state<<1 | m[c]
	}
	return "", state, ^state & (s.ends * (1<<len(text) - 1))
}

// word reads the word at the start of a text, a byte a step, and returns its length and the ends of the patterns in it.
func (s *sieve) word(text string, alphabet *disguise.Alphabet) (length int, found uint64) {
	state, lacking, partial := ^uint64(0), ^uint64(0), s.partial
	for ; length < len(text) && alphabet[text[length]]; length++ {
		state = state&partial<<1 | s.misfits[text[length]]
		lacking &= state
	}
	return length, ^lacking & s.ends
}

// allBut returns every byte that is not one of these.
func allBut(excluded string) string {
	var others []byte
	for c := range 256 {
		if strings.IndexByte(excluded, byte(c)) < 0 {
			others = append(others, byte(c))
		}
	}
	return string(others)
}
