package jsondoc

import (
	"iter"
	"math"
	"strconv"
	"unicode/utf8"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"
)

// Kind is the JSON type of a value.
type Kind uint8

// The kinds of value. Absent is that of the zero Value.
const (
	Absent Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

func (k Kind) String() string {
	return [...]string{"nothing", "null", "a boolean", "a number", "a string", "an array", "an object"}[k]
}

// Value is a JSON value within its document. The zero Value is absent, and every method accepts it.
//
// A Value, and any string taken from it, keeps the whole document in memory: clone what is kept for long.
type Value struct {
	// These fit in registers, which a string and a slice of its own would not.
	doc  *document
	at   uint32
	kind Kind
}

// document is a text with its index.
type document struct {
	text      string
	nodes     []node
	knownUTF8 bool
}

func (d *document) value(at uint32) Value { return Value{d, at, d.nodes[at].kind} }

// content returns what the string at a node holds.
func (d *document) content(n *node) string {
	if n.escaped {
		return unquote(d.text[n.start:n.end])
	}
	return d.text[n.start+1 : n.end-1]
}

// node must not be asked of an absent value.
func (v Value) node() *node { return &v.doc.nodes[v.at] }

// end returns the position of the first node that is not within v.
func (v Value) end() uint32 {
	if !v.Exists() {
		return 0
	}
	return v.at + v.node().size
}

// Kind returns the JSON type of v.
func (v Value) Kind() Kind { return v.kind }

// Exists reports whether v is present; null is.
func (v Value) Exists() bool { return v.kind != Absent }

// IsZero reports whether v is absent, for the omitzero option of encoders.
func (v Value) IsZero() bool { return !v.Exists() }

// Raw returns the text of v as it was sent.
func (v Value) Raw() string {
	if !v.Exists() {
		return ""
	}
	n := v.node()
	return v.doc.text[n.start:n.end]
}

// Str returns the content of a string, and "" for any other kind.
func (v Value) Str() string {
	if v.Kind() != String {
		return ""
	}
	return v.doc.content(v.node())
}

func unquote(quoted string) string {
	// The only error left after indexing is invalid UTF-8, which is replaced.
	text, _ := jsontext.AppendUnquote(make([]byte, 0, len(quoted)), quoted)
	return unsafe.String(unsafe.SliceData(text), len(text)) // nothing else refers to it
}

// IsUTF8 reports whether the text of v is valid UTF-8.
func (v Value) IsUTF8() bool { return !v.Exists() || v.doc.knownUTF8 || utf8.ValidString(v.Raw()) }

// IsTrue reports whether v is the boolean true.
func (v Value) IsTrue() bool { return v.Raw() == "true" }

// IsFalse reports whether v is the boolean false.
func (v Value) IsFalse() bool { return v.Raw() == "false" }

// Float returns a number's value.
func (v Value) Float() (float64, bool) {
	if v.Kind() != Number {
		return 0, false
	}
	f, err := strconv.ParseFloat(v.Raw(), 64)
	return f, err == nil
}

// Int returns a whole number's value, however it is spelled.
func (v Value) Int() (int64, bool) {
	if v.Kind() != Number {
		return 0, false
	}
	if n, err := strconv.Atoi(v.Raw()); err == nil { // as wide as ParseInt on all our platforms, and twice as fast
		return int64(n), true
	}
	f, ok := v.Float()
	if !ok || f != math.Trunc(f) || math.Abs(f) >= math.MaxInt64 {
		return 0, false
	}
	return int64(f), true
}

// Get returns an object's member. Of two with one name it is the last, as in JavaScript.
func (v Value) Get(name string) (found Value) {
	if v.kind != Object || v.node().lengths&lengthBit(len(name)) == 0 {
		return found
	}
	for i, end, nodes := v.at+1, v.end(), v.doc.nodes; i < end; i += 1 + nodes[i+1].size {
		if n := &nodes[i]; (n.escaped || int(n.end-n.start) == len(name)+len(`""`)) && v.doc.content(n) == name {
			found = v.doc.value(i + 1)
		}
	}
	return found
}

// Has reports whether an object has this member.
func (v Value) Has(name string) bool { return v.Get(name).Exists() }

// Or returns v, or the fallback if v is absent.
func (v Value) Or(fallback Value) Value {
	if v.Exists() {
		return v
	}
	return fallback
}

// Index returns an array's item.
func (v Value) Index(index int) Value {
	for i, item := range v.Items() {
		if i == index {
			return item
		}
	}
	return Value{}
}

// Members yields an object's members in order.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if v.Kind() != Object {
			return
		}
		for i, end, nodes := v.at+1, v.end(), v.doc.nodes; i < end; i += 1 + nodes[i+1].size {
			n := &nodes[i]
			name := v.doc.text[n.start+1 : n.end-1] // as content, which is too large to be inlined
			if n.escaped {
				name = v.doc.content(n)
			}
			if !yield(name, v.doc.value(i+1)) {
				return
			}
		}
	}
}

// Items yields an array's items in order.
func (v Value) Items() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		if v.Kind() != Array {
			return
		}
		for n, i, end := 0, v.at+1, v.end(); i < end; n, i = n+1, i+v.doc.nodes[i].size {
			if !yield(n, v.doc.value(i)) {
				return
			}
		}
	}
}

// Len counts an array's items or an object's members.
func (v Value) Len() int {
	children := 0
	for i, end := v.at+1, v.end(); i < end; i += v.doc.nodes[i].size {
		children++
	}
	if v.Kind() == Object {
		return children / 2
	}
	return children
}

// All yields v and every value and member name within it, in document order.
func (v Value) All() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for i, end := v.at, v.end(); i < end; i++ {
			if !yield(v.doc.value(i)) {
				return
			}
		}
	}
}
