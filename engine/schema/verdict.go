package schema

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"mcploupe/engine/disguise"
	"mcploupe/engine/jsondoc"
)

// verdict is what a plain schema can say of a value. That of all of several is their least, and of any their greatest.
type verdict int8

const (
	invalid verdict = iota - 1
	open
	valid
)

// provedIf is the verdict of a check that refutes nothing.
func provedIf(holds bool) verdict {
	if holds {
		return valid
	}
	return open
}

// judge spends steps, and gives up in a ring of references. It refutes only by what tells the branches of a union apart:
// a type, a required or forbidden member, or a constant.
func (p *plain) judge(value jsondoc.Value, steps *int, depth int) verdict {
	if p == nil {
		return valid
	}
	if *steps--; p.opaque || *steps < 0 || depth > 64 {
		return open
	}
	v := invalid
	if p.kinds&(1<<value.Kind()) != 0 {
		v = p.judgeOwn(value, steps, depth+1)
	}
	if v != invalid && p.values != nil && !p.values[value.Raw()] {
		if v = open; !p.respelt && hasOneSpelling(value) {
			v = invalid
		}
	}
	if v != invalid && p.combined {
		v = min(v, p.judgeCombined(value, steps, depth+1))
	}
	if p.strict {
		return max(v, open)
	}
	return v
}

// hasOneSpelling reports whether no other text without escapes stands for the same value.
func hasOneSpelling(value jsondoc.Value) bool {
	return value.Kind() <= jsondoc.Bool || value.Kind() == jsondoc.String && !strings.Contains(value.Raw(), `\`) && disguise.IsASCII(value.Raw())
}

func (p *plain) judgeCombined(value jsondoc.Value, steps *int, depth int) verdict {
	v := valid
	for _, part := range p.all {
		v = min(v, part.judge(value, steps, depth))
	}
	if p.any != nil {
		best := invalid
		for i := 0; i < len(p.any) && best != valid; i++ {
			best = max(best, p.any[i].judge(value, steps, depth))
		}
		v = min(v, best)
	}
	if p.one != nil {
		best, second := invalid, invalid
		for _, branch := range p.one {
			this := branch.judge(value, steps, depth)
			best, second = max(best, this), max(second, min(best, this))
		}
		v = min(v, best, -second)
	}
	if p.not != nil {
		v = min(v, -p.not.judge(value, steps, depth))
	}
	if p.condition != nil {
		switch p.condition.judge(value, steps, depth) {
		case valid:
			return min(v, p.then.judge(value, steps, depth))
		case invalid:
			return min(v, p.otherwise.judge(value, steps, depth))
		case open:
			return min(v, open)
		}
	}
	return v
}

// judgeOwn checks the keywords of the value's own type.
func (p *plain) judgeOwn(value jsondoc.Value, steps *int, depth int) verdict {
	switch value.Kind() {
	case jsondoc.Number:
		return provedIf((!p.integer || isDigits(value.Raw())) && (p.number == span{} || isShort(value) && p.number.holds(number(value))))
	case jsondoc.String:
		return provedIf((p.length == span{} || p.length.holds(float64(utf8.RuneCountInString(value.Str())))) &&
			(p.pattern == nil || p.pattern.MatchString(value.Str())))
	case jsondoc.Array:
		v, count := provedIf(!p.unique || isPlainlyUnique(value)), 0
		for _, item := range value.Items() {
			if v, count = min(v, p.items.judge(item, steps, depth)), count+1; v == invalid {
				return invalid
			}
		}
		return min(v, provedIf(p.count.holds(float64(count))))
	case jsondoc.Object:
		return p.judgeObject(value, steps, depth)
	}
	return valid
}

func (p *plain) judgeObject(object jsondoc.Value, steps *int, depth int) verdict {
	v, missing := provedIf(p.members == span{} || p.members.holds(float64(len(object.Fields())))), p.required
	for name, member := range object.Members() {
		schema := p.additional
		if i := p.index(name); i >= 0 {
			missing, schema = missing&^(1<<i), cmp.Or(p.properties[i].schema, schema)
		}
		switch v = min(v, schema.judge(member, steps, depth)); {
		case v == invalid && object.Get(name) != member: // of two with one name, the last counts
			return open
		case v == invalid:
			return invalid
		case p.names != nil:
			v = min(v, max(p.names.judge(member.Name(), steps, depth), open))
		}
	}
	if missing != 0 {
		return invalid
	}
	return v
}

// isPlainlyUnique reports whether an array holds a few different strings.
func isPlainlyUnique(array jsondoc.Value) bool {
	seen := make([]string, 0, 32)
	for _, item := range array.Items() {
		if item.Kind() != jsondoc.String || !hasOneSpelling(item) || len(seen) == cap(seen) || slices.Contains(seen, item.Raw()) {
			return false
		}
		seen = append(seen, item.Raw())
	}
	return true
}
