package jsondoc

import (
	stdjson "encoding/json"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Verbatim are the encoder options under which a Value is written as it was sent, white space aside.
var Verbatim = json.JoinOptions(json.JoinOptions(lenient...), jsontext.PreserveRawStrings(true), json.Deterministic(true))

// Fields builds an object. Absent values are left out.
type Fields map[string]Value

// Value returns the object, with its members in the order of their names.
func (f Fields) Value() Value {
	present := make(map[string]Value, len(f))
	for name, v := range f {
		if v.Exists() {
			present[name] = v
		}
	}
	return Of(present)
}

// Of returns a Go value as JSON. It panics on a type that JSON cannot hold.
func Of[T any](v T) Value {
	data, err := json.Marshal(v, Verbatim)
	if err != nil {
		panic(err)
	}
	return reindex(data)
}

// reindex parses what this package wrote. Its parts were within the limit, and wrapping them must not fail.
func reindex(data []byte) Value {
	v, err := unshared.parse(data, -1)
	if err != nil {
		panic(err)
	}
	return v
}

// Fields returns an object's members, to build a changed copy from.
func (v Value) Fields() Fields {
	return maps.Collect(v.Members())
}

// Edit puts other JSON in the place of a value.
type Edit struct{ Old, New Value }

// Replace returns a copy of v with the edits made. They must be in document order and not overlap.
func (v Value) Replace(edits []Edit) Value {
	if len(edits) == 0 {
		return v
	}
	size := len(v.Raw())
	for _, edit := range edits {
		size += len(edit.New.Raw()) - len(edit.Old.Raw())
	}
	out, from := make([]byte, 0, size), v.node().start
	if strings.TrimSpace(v.doc.text[:from]) == "" {
		from = 0 // a whole document keeps its lines
	}
	for _, edit := range edits {
		out = append(append(out, v.doc.text[from:edit.Old.node().start]...), edit.New.Raw()...)
		from = edit.Old.node().end
	}
	return reindex(append(out, v.doc.text[from:v.node().end]...))
}

// Clone returns a copy of v that does not keep the rest of its document in memory.
func (v Value) Clone() Value {
	if !v.Exists() {
		return v
	}
	base := v.node().start
	nodes := slices.Clone(v.doc.nodes[v.at:v.end()])
	for i := range nodes {
		nodes[i].start, nodes[i].end = nodes[i].start-base, nodes[i].end-base
	}
	return (&document{strings.Clone(v.Raw()), nodes, v.doc.knownUTF8}).value(0)
}

// MarshalJSON writes v as it was sent, and null if it is absent.
func (v Value) MarshalJSON() ([]byte, error) {
	if !v.Exists() {
		return []byte("null"), nil
	}
	return []byte(v.Raw()), nil
}

// UnmarshalJSON is Parse.
func (v *Value) UnmarshalJSON(data []byte) (err error) {
	*v, err = Parse(data)
	return err
}

// Compact returns v on one line.
func (v Value) Compact() string { return v.format() }

// Indent returns v laid out for reading.
func (v Value) Indent() string { return v.format(jsontext.WithIndent("  ")) }

func (v Value) format(options ...jsontext.Options) string {
	if v.Kind() < Array {
		return v.Raw()
	}
	text, _ := jsontext.AppendFormat(make([]byte, 0, len(v.Raw())), v.Raw(), append(options, Verbatim)...) // v is valid
	return string(text)
}

// Brief returns v on one line for a message, cut if it is long.
func (v Value) Brief() string {
	if !v.Exists() {
		return Absent.String()
	}
	return Clip(v.Compact(), 80)
}

// Clip cuts text to at most limit characters, marking the cut, and makes it valid UTF-8.
func Clip(text string, limit int) string {
	end := 0
	for n := 0; n < limit && end < len(text); n++ {
		_, size := utf8.DecodeRuneInString(text[end:])
		end += size
	}
	clipped := strings.ToValidUTF8(strings.Clone(text[:end]), "\uFFFD")
	if end < len(text) {
		return clipped + "…"
	}
	return clipped
}

// Any returns v as maps, slices and json.Number, for libraries that want those.
func (v Value) Any() any {
	switch v.Kind() {
	case Object:
		object := map[string]any{}
		for name, member := range v.Members() {
			object[name] = member.Any()
		}
		return object
	case Array:
		array := []any{}
		for _, item := range v.Items() {
			array = append(array, item.Any())
		}
		return array
	case String:
		return v.Str()
	case Number:
		return stdjson.Number(v.Raw())
	case Bool:
		return v.IsTrue()
	default:
		return nil
	}
}
