// Package shape knows what each message of each revision looks like, as the specification's schema defines it.
//
// It leaves to more specific rules the JSON-RPC envelope, resultType, caching hints, the presence of a request's _meta
// and its progressToken, the formats of strings, and a listed tool's schemas.
package shape

import (
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"mcploupe/engine/jsondoc"
)

// Shape returns the first way in which a value departs from it, or nil. A value that fits costs no allocation.
type Shape func(jsondoc.Value) *Problem

// Problem is a value that is not what it must be, or an object that lacks a member.
type Problem struct {
	At      jsondoc.Value
	missing string
	want    string
}

// Describe says what is wrong, naming the place from a root that holds it.
func (p *Problem) Describe(root jsondoc.Value) string {
	place := strings.TrimPrefix(string(root.PointerTo(p.At)), "/")
	if place == "" {
		place = "it"
	}
	if p.missing != "" {
		return place + ` lacks the required "` + p.missing + `"`
	}
	found := p.At.Kind().String()
	if p.At.Kind() < jsondoc.Array {
		found = p.At.Brief()
	}
	return place + " is " + found + ", and must be " + p.want
}

func where(want string, fits func(jsondoc.Value) bool) Shape {
	return func(v jsondoc.Value) *Problem {
		if fits(v) {
			return nil
		}
		return &Problem{At: v, want: want}
	}
}

func ofKind(kind jsondoc.Kind) Shape {
	return where(kind.String(), func(v jsondoc.Value) bool { return v.Kind() == kind })
}

// IsInteger reports whether v is a whole number, of any size or spelling.
func IsInteger(v jsondoc.Value) bool {
	if _, ok := v.Int(); ok {
		return true
	}
	f, ok := v.Float()
	return ok && f == math.Trunc(f)
}

// IsID reports whether v can be a request id or a progress token.
func IsID(v jsondoc.Value) bool { return v.Kind() == jsondoc.String || IsInteger(v) }

var (
	anything  Shape = func(jsondoc.Value) *Problem { return nil }
	text            = ofKind(jsondoc.String)
	boolean         = ofKind(jsondoc.Bool)
	number          = ofKind(jsondoc.Number)
	anyObject       = ofKind(jsondoc.Object)
	anyArray        = ofKind(jsondoc.Array)
	texts           = arrayOf(text)
	integer         = where("an integer", IsInteger)
	id              = where("a string or an integer", IsID)
	fraction        = where("a number from 0 to 1", func(v jsondoc.Value) bool {
		f, ok := v.Float()
		return ok && 0 <= f && f <= 1
	})
)

func oneOf(words ...string) Shape {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = strconv.Quote(word)
	}
	return where(strings.Join(quoted, " or "), func(v jsondoc.Value) bool { return slices.Contains(words, v.Str()) })
}

// arrayOf and mapOf are not inlined, as the copies of their loops would allocate.
//
//go:noinline
func arrayOf(item Shape) Shape {
	return func(v jsondoc.Value) *Problem {
		for _, value := range v.Items() {
			if p := item(value); p != nil {
				return p
			}
		}
		return anyArray(v)
	}
}

//go:noinline
func mapOf(entry Shape) Shape {
	return func(v jsondoc.Value) *Problem {
		for _, value := range v.Members() {
			if p := entry(value); p != nil {
				return p
			}
		}
		return anyObject(v)
	}
}

// member is one member of an object. The zero member stands for one that a revision does not have.
type member struct {
	name     string
	shape    Shape
	required bool
}

func must(name string, shape Shape) member { return member{name, shape, true} }
func may(name string, shape Shape) member  { return member{name, shape, false} }

// when keeps a member only if the condition holds.
func when(condition bool, m member) member {
	if !condition {
		return member{}
	}
	return m
}

// object has these members, and may have any others.
func object(members ...member) Shape {
	members = slices.DeleteFunc(slices.Clone(members), func(m member) bool { return m.shape == nil })
	var required uint
	for i, m := range members {
		if m.required {
			required |= 1 << i
		}
	}
	return func(v jsondoc.Value) *Problem {
		if v.Kind() != jsondoc.Object {
			return anyObject(v)
		}
		missing := required
		for name, value := range v.Members() {
			for i := range members {
				if members[i].name != name {
					continue
				}
				if p := members[i].shape(value); p != nil {
					return p
				}
				missing &^= 1 << i
				break
			}
		}
		if missing != 0 {
			return &Problem{At: v, missing: members[bits.TrailingZeros(missing)].name}
		}
		return nil
	}
}

// tagged is an object whose tag member names which of the variants it is.
func tagged(tag string, variants ...member) Shape {
	variants = slices.DeleteFunc(variants, func(m member) bool { return m.shape == nil })
	names := make([]string, len(variants))
	for i, variant := range variants {
		names[i] = variant.name
	}
	unknown := object(must(tag, oneOf(names...)))
	return func(v jsondoc.Value) *Problem {
		if i := slices.Index(names, v.Get(tag).Str()); i >= 0 {
			return variants[i].shape(v)
		}
		return unknown(v)
	}
}

// anyOf fits what any of the shapes fits. If none does, it gives the problem that lies furthest in.
func anyOf(shapes ...Shape) Shape {
	return func(v jsondoc.Value) (furthest *Problem) {
		for _, shape := range shapes {
			p := shape(v)
			if p == nil {
				return nil
			}
			if furthest == nil || p.At.Offset() > furthest.At.Offset() {
				furthest = p
			}
		}
		return furthest
	}
}

// allOf fits what all of the shapes fit.
func allOf(shapes ...Shape) Shape {
	return func(v jsondoc.Value) *Problem {
		for _, shape := range shapes {
			if p := shape(v); p != nil {
				return p
			}
		}
		return nil
	}
}
