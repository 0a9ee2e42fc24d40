package schema

import (
	"math"
	"regexp"
	"strings"

	"mcploupe/engine/jsondoc"
)

// plain is a schema compiled for the common keywords alone. It can prove a value valid at a small part of the
// library's cost. What it cannot prove valid, the library decides and explains.
type plain struct {
	// opaque is set if a keyword is not plain, or is there twice.
	opaque bool
	// strict is set if the library may ignore a keyword that is heeded here, which then refutes nothing.
	strict bool
	// kinds has a bit for each jsondoc.Kind that is allowed.
	kinds           uint8
	integer, unique bool
	// values, if not nil, holds the text of each value that is allowed, and respelt is set if one has an escape.
	values                   map[string]bool
	respelt                  bool
	properties               []property
	required                 uint64 // has a bit for each of the properties that is
	additional, names, items *plain
	// combined is set if any of these is.
	combined                        bool
	all, any, one                   []*plain
	not, condition, then, otherwise *plain
	pattern                         *regexp.Regexp
	number, length, count, members  span
}

type property struct {
	name   string
	schema *plain // nil if it is only required
}

// span is an open range. The zero span is not checked.
type span struct{ above, below float64 }

func (s *span) narrow(above, below float64) {
	if *s == (span{}) {
		*s = span{math.Inf(-1), math.Inf(1)}
	}
	if *s = (span{max(s.above, above), min(s.below, below)}); s.above >= s.below {
		*s = span{1, 1} // empty, and not the zero span
	}
}

func (s span) holds(n float64) bool { return s == span{} || s.above < n && n < s.below }

// plainCompiler compiles each part of a schema once, so that references may form rings.
type plainCompiler struct {
	refs     *Refs
	dialect  Dialect
	compiled map[int]*plain
}

func (c *plainCompiler) compile(schema jsondoc.Value) *plain {
	if !IsSchema(schema) || schema.IsFalse() {
		return &plain{opaque: !schema.IsFalse()}
	}
	p := c.compiled[schema.Offset()]
	if p == nil {
		p = &plain{kinds: math.MaxUint8, opaque: len(schema.Fields()) < schema.Len()}
		c.compiled[schema.Offset()] = p
		for keyword, operand := range schema.Members() {
			if !c.applicator(p, keyword, operand) && !p.assertion(keyword, operand) {
				p.opaque = true
			}
		}
		p.combined = p.all != nil || p.any != nil || p.one != nil || p.not != nil || p.condition != nil
		p.strict = c.dialect < Draft7 || c.dialect == Draft7 && schema.Has("$ref") && schema.Len() > 1
	}
	return p
}

// applicator adds a keyword that holds schemas, and reports whether it is one that is plain.
func (c *plainCompiler) applicator(p *plain, keyword string, operand jsondoc.Value) bool {
	switch keyword {
	case "properties":
		for name, schema := range operand.Members() {
			i := p.declare(name)
			p.properties[i].schema = c.compile(schema)
		}
		return len(p.properties) <= 64
	case "additionalProperties":
		p.additional = c.compile(operand)
	case "propertyNames":
		p.names = c.compile(operand)
	case "items":
		p.items = c.compile(operand)
	case "$ref":
		p.all = append(p.all, c.compile(c.refs.Target(operand)))
	case "allOf":
		p.all = c.appendEach(p.all, operand)
	case "anyOf":
		p.any = c.appendEach(nil, operand)
	case "oneOf":
		p.one = c.appendEach(nil, operand)
	case "not":
		p.not = c.compile(operand)
	case "if":
		p.condition = c.compile(operand)
	case "then":
		p.then = c.compile(operand)
	case "else":
		p.otherwise = c.compile(operand)
	case "$id", "$schema":
		return c.refs.root.Get(keyword) == operand
	default:
		return false
	}
	return true
}

func (c *plainCompiler) appendEach(compiled []*plain, schemas jsondoc.Value) []*plain {
	for _, schema := range schemas.Items() {
		compiled = append(compiled, c.compile(schema))
	}
	return compiled
}

// assertion is applicator for a keyword that holds data.
func (p *plain) assertion(keyword string, operand jsondoc.Value) bool {
	switch n, inf := number(operand), math.Inf(1); keyword {
	case "$defs", "definitions":
	case "$id", "id", "$schema", "$dynamicRef", "$recursiveRef", "multipleOf", "dependentRequired":
		return false
	case "type":
		p.setType(operand)
	case "const", "enum":
		if p.values != nil {
			return false
		}
		if p.values = map[string]bool{}; keyword == "const" {
			p.values[operand.Raw()] = true
		} else {
			for _, member := range operand.Items() {
				p.values[member.Raw()] = true
			}
		}
		p.respelt = strings.Contains(operand.Raw(), `\`)
	case "required":
		for _, name := range operand.Items() {
			p.required |= 1 << p.declare(name.Str())
		}
		return len(p.properties) <= 64
	case "pattern":
		p.pattern = Matcher(operand.Str())
		return p.pattern != nil
	case "minimum":
		p.number.narrow(math.Nextafter(n, -inf), inf)
		return isShort(operand)
	case "maximum":
		p.number.narrow(-inf, math.Nextafter(n, inf))
		return isShort(operand)
	case "exclusiveMinimum":
		p.number.narrow(n, inf)
		return operand.Kind() == jsondoc.Number
	case "exclusiveMaximum":
		p.number.narrow(-inf, n)
		return operand.Kind() == jsondoc.Number
	case "minLength":
		p.length.narrow(n-1, inf)
	case "maxLength":
		p.length.narrow(-inf, n+1)
	case "minItems":
		p.count.narrow(n-1, inf)
	case "maxItems":
		p.count.narrow(-inf, n+1)
	case "minProperties":
		p.members.narrow(n-1, inf)
	case "maxProperties":
		p.members.narrow(-inf, n+1)
	case "uniqueItems":
		p.unique = operand.IsTrue()
	default:
		return Keyword(keyword) == Data // an annotation
	}
	return true
}

// isShort reports whether a number has so few digits that floats tell it from every other such number.
// JavaScript's largest safe integer, the bound that zod gives every integer, is one too.
func isShort(n jsondoc.Value) bool {
	return (len(n.Raw()) <= 15 || strings.TrimPrefix(n.Raw(), "-") == "9007199254740991") && !strings.ContainsFunc(n.Raw(), func(r rune) bool { return r > '9' })
}

// isDigits reports whether a number has neither a fraction nor an exponent.
func isDigits(number string) bool {
	return !strings.ContainsFunc(number, func(r rune) bool { return r == '.' || r > '9' })
}

func (p *plain) setType(declared jsondoc.Value) {
	var kinds uint8
	for kind, name := range typeNames {
		if NamesType(declared, name) {
			kinds |= 1 << kind
		}
	}
	if NamesType(declared, "integer") && !NamesType(declared, "number") {
		kinds, p.integer = kinds|1<<jsondoc.Number, true
	}
	p.kinds = kinds
}

// declare returns the index of a property, which it adds if need be.
func (p *plain) declare(name string) int {
	if i := p.index(name); i >= 0 {
		return i
	}
	p.properties = append(p.properties, property{name: name})
	return len(p.properties) - 1
}

func (p *plain) index(name string) int {
	for i := range p.properties {
		if p.properties[i].name == name {
			return i
		}
	}
	return -1
}
