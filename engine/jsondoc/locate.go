package jsondoc

import (
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Pointer is a JSON Pointer (RFC 6901).
type Pointer = jsontext.Pointer

// At returns the value that the pointer names.
func (v Value) At(pointer Pointer) Value {
	for token := range pointer.Tokens() {
		if v.Kind() != Array {
			v = v.Get(token)
		} else if index, err := strconv.Atoi(token); err == nil {
			v = v.Index(index)
		} else {
			return Value{}
		}
	}
	return v
}

// Document returns the text of the whole document that v was taken from.
func (v Value) Document() string {
	if !v.Exists() {
		return ""
	}
	return v.doc.text
}

// Offset returns where v starts in the text of its document.
func (v Value) Offset() int {
	if !v.Exists() {
		return 0
	}
	return int(v.node().start)
}

// IsName reports whether v, as All yields it, is the name of a member.
func (v Value) IsName() bool {
	return v.Kind() == String && strings.HasPrefix(strings.TrimLeft(v.doc.text[v.node().end:], " \t\r\n"), ":")
}

// Name returns the name of a member, as a value. It must be asked only of what Members or Get gave.
func (v Value) Name() Value { return v.doc.value(v.at - 1) }

// Contains reports whether inner was taken from v, or is v.
func (v Value) Contains(inner Value) bool {
	return v.Exists() && inner.Exists() &&
		v.node().start <= inner.node().start && inner.node().end <= v.node().end && v.doc.text == inner.doc.text
}

// PointerTo returns the way from v to a value taken from it. A member's name leads to that member.
// It is empty for any other value.
func (v Value) PointerTo(inner Value) Pointer {
	var pointer Pointer
	if !v.Contains(inner) {
		return pointer
	}
	for target := inner.node().start; v.node().start < target; {
		var token string
		token, v = v.childAround(target)
		pointer = pointer.AppendToken(token)
	}
	return pointer
}

func (v Value) childAround(offset uint32) (token string, child Value) {
	for name, member := range v.Members() {
		if offset < member.node().end {
			return name, member
		}
	}
	for i, item := range v.Items() {
		if offset < item.node().end {
			return strconv.Itoa(i), item
		}
	}
	panic("jsondoc: offset outside the value")
}
