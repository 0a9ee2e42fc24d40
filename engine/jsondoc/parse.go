// Package jsondoc is a read-only view of JSON that keeps the bytes as they were sent.
//
// A document is tokenised once, into an index over its text. Reading from it allocates nothing, a wrong type or a
// missing member is an ordinary value, and every value knows its own place, so a finding needs no path bookkeeping.
package jsondoc

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// MaxDepth is the deepest nesting that a document may have.
const MaxDepth = 256

// ErrTooDeep is the error for a document nested deeper than MaxDepth.
var ErrTooDeep = fmt.Errorf("JSON is nested deeper than the limit of %d levels", MaxDepth)

// node is one value or member name, in document order.
type node struct {
	start, end uint32
	size       uint32 // nodes in this value, itself included
	traits
}

// traits are apart because the compiler keeps a struct in registers only if it has at most four fields.
type traits struct {
	kind    Kind
	escaped bool // a string that holds a backslash
	// lengths has the lengthBit of each name in an object, and so answers at once for most names that it lacks.
	lengths uint16
}

func lengthBit(length int) uint16 { return 1 << (length & 15) }

// Parse indexes one JSON value. Duplicate names and invalid UTF-8 are kept, for rules to judge.
func Parse(data []byte) (Value, error) { return unshared.parse(data, MaxDepth) }

var unshared *Batch

// MustParse is Parse for literals in the source.
func MustParse(text string) Value {
	v, err := Parse([]byte(text))
	if err != nil {
		panic(err)
	}
	return v
}

// lenient accepts what real peers accept.
var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// onlyUTF8 takes no longer, and spares a second pass over the text.
var onlyUTF8 = lenient[:1]

type indexer struct {
	input   bytes.Buffer
	decoder jsontext.Decoder
	nodes   []node
	open    []int
}

var indexers = sync.Pool{New: func() any { return new(indexer) }}

func (b *Batch) parse(data []byte, maxDepth int) (Value, error) {
	if uint64(len(data)) > math.MaxUint32 {
		return Value{}, errors.New("JSON is larger than the limit of 4 GiB")
	}
	x := indexers.Get().(*indexer)
	defer indexers.Put(x)
	large := len(data) > 1<<20
	if large { // sized by a guess and handed over, as growing and copying it would take as long as filling it
		x.nodes = make([]node, 0, 2*bytes.Count(data, []byte(":"))+bytes.Count(data, []byte(","))/2)
	}
	knownUTF8 := x.index(data, maxDepth, onlyUTF8) == nil
	if !knownUTF8 {
		if err := x.index(data, maxDepth, lenient); err != nil {
			return Value{}, err
		}
	}
	if large {
		defer func() { x.nodes = nil }()
		return (&document{string(data), x.nodes, knownUTF8}).value(0), nil
	}
	return b.keep(data, x.nodes, knownUTF8).value(0), nil
}

func (x *indexer) index(data []byte, maxDepth int, options []jsontext.Options) error {
	x.input = *bytes.NewBuffer(data)
	x.decoder.Reset(&x.input, options...)
	nodes, open := x.nodes[:0], x.open[:0]
	backslash := nextBackslash(data, 0)

	for end := 0; ; {
		if _, err := x.decoder.ReadToken(); err != nil {
			if errors.Is(err, io.EOF) {
				return io.ErrUnexpectedEOF
			}
			return err
		}
		start := end
		for isFiller(data[start]) {
			start++
		}
		end = int(x.decoder.InputOffset())

		switch kind := kindByInitial[data[start]]; kind {
		case Object, Array:
			if len(open) == maxDepth {
				return ErrTooDeep
			}
			open, nodes = append(open, len(nodes)), append(nodes, node{start: uint32(start), traits: traits{kind: kind}})
		case Absent: // the end of one of those
			first := open[len(open)-1]
			open, nodes[first].end, nodes[first].size = open[:len(open)-1], uint32(end), uint32(len(nodes)-first)
			if nodes[first].kind == Object {
				nodes[first].lengths = nameLengths(nodes[first+1:])
			}
		default:
			nodes = append(nodes, node{uint32(start), uint32(end), 1, traits{kind: kind, escaped: backslash < end}})
			if backslash < end {
				backslash = nextBackslash(data, end)
			}
		}
		if len(open) == 0 {
			x.nodes, x.open = nodes, open
			return requireEnd(data, end)
		}
	}
}

func nameLengths(members []node) (lengths uint16) {
	for i := 0; i < len(members); i += 1 + int(members[i+1].size) {
		if members[i].escaped {
			return math.MaxUint16
		}
		lengths |= lengthBit(int(members[i].end-members[i].start) - len(`""`))
	}
	return lengths
}

func nextBackslash(data []byte, from int) int {
	if at := bytes.IndexByte(data[from:], '\\'); at >= 0 {
		return from + at
	}
	return len(data)
}

var kindByInitial = func() (kinds [256]Kind) {
	for initials, kind := range map[string]Kind{"n": Null, "tf": Bool, "-0123456789": Number, `"`: String, "[": Array, "{": Object} {
		for _, c := range []byte(initials) {
			kinds[c] = kind
		}
	}
	return kinds
}()

// isFiller reports whether c, met between two valid tokens, is white space or a separator.
func isFiller(c byte) bool { return c <= ' ' || c == ',' || c == ':' }

func requireEnd(data []byte, end int) error {
	rest := bytes.TrimLeft(data[end:], " \t\r\n")
	if len(rest) == 0 {
		return nil
	}
	return &jsontext.SyntacticError{ByteOffset: int64(len(data) - len(rest)), Err: errors.New("more text follows the value")}
}
