package secret

import (
	"iter"
	"math/bits"
	"strings"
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

// matches yields which pattern ends where, taking a block a step. The text counts as following a space.
// The matches of one pattern come in order.
func (s *sieve) matches(text string) iter.Seq2[int, int] {
	return func(yield func(pattern, end int) bool) {
		m, all := &s.misfits, s.ends*(1<<blockSize-1)
		state := s.partial<<1 | m[' ']
		for at := 0; at < len(text); {
			if block := text[at:]; len(block) >= blockSize {
				state = state&s.partial<<blockSize | m[block[0]]<<7 | m[block[1]]<<6 | m[block[2]]<<5 | m[block[3]]<<4 | m[block[4]]<<3 | m[block[5]]<<2 | m[block[6]]<<1 | m[block[7]]
				at += blockSize
			} else {
				state &= s.partial
				for _, c := range []byte(block) {
					state = state<<1 | m[c]
				}
				all, at = s.ends*(1<<len(block)-1), len(text)
			}
			for found := ^state & all; found != 0; {
				bit := bits.Len64(found) - 1
				ends := s.ends & (2<<bit - 1)
				if !yield(bits.OnesCount64(ends)-1, at-(bit+1-bits.Len64(ends))) {
					return
				}
				found &^= 1 << bit
			}
		}
	}
}

// within returns the ends of the patterns that a short text holds, taking a byte a step.
func (s *sieve) within(text string) uint64 {
	state, lacking, partial := ^uint64(0), ^uint64(0), s.partial
	for _, c := range []byte(text) {
		state = state&partial<<1 | s.misfits[c]
		lacking &= state
	}
	return ^lacking & s.ends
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
