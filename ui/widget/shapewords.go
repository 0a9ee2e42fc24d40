package widget

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mcploupe/engine/jsondoc"
)

// label names the type in a few words.
func (s *shape) label() string {
	label := s.plainLabel()
	if items := s.get("items"); s.kind == kindArray && items.Kind() == jsondoc.Object {
		label = "array of " + s.within(items).plainLabel()
	}
	if s.kind == kindUnion {
		var labels []string
		for _, variant := range s.variants() {
			label := variant.plainLabel()
			if label == kindObject { // which would not tell one from the next
				label = cmp.Or(variant.get("title").Str(), label)
			}
			labels = append(labels, label)
		}
		if label = strings.Join(slices.Compact(labels), " | "); label == kindObject {
			label = "one of " + strconv.Itoa(len(labels)) + " objects"
		}
	}
	if s.nullable {
		return label + " | null"
	}
	return label
}

func (s *shape) plainLabel() string {
	if s.kind == kindChoice {
		var labels []string
		for _, o := range s.options {
			labels = append(labels, o.label)
		}
		return strings.Join(labels, " | ")
	}
	if format := s.get("format").Str(); format != "" {
		return s.kind + " (" + format + ")"
	}
	return s.kind
}

// about returns the description, the default and the limits.
func (s *shape) about() string {
	var parts []string
	if description := strings.TrimSpace(cmp.Or(s.get("description").Str(), s.get("title").Str())); description != "" {
		parts = append(parts, description)
	}
	parts = append(parts, s.limits()...)
	if s.get("deprecated").IsTrue() {
		parts = append(parts, "deprecated")
	}
	return strings.Join(parts, " · ")
}

// bounds are the pairs of keywords that limit something from below and from above.
var bounds = []struct{ least, most, unit string }{
	{"minimum", "maximum", ""}, {"minLength", "maxLength", "length "}, {"minItems", "maxItems", "items "},
}

// limits returns the default and the limits in a few words each.
func (s *shape) limits() (limits []string) {
	word := func(keyword string) string { return cmp.Or(s.get(keyword).Str(), s.get(keyword).Brief()) }
	add := func(lead, keyword string) {
		if s.get(keyword).Exists() {
			limits = append(limits, lead+word(keyword))
		}
	}
	add("default ", "default")
	for _, b := range bounds {
		if s.get(b.least).Exists() && s.get(b.most).Exists() {
			add(b.unit+word(b.least)+" to ", b.most)
		} else {
			add(b.unit+"≥ ", b.least)
			add(b.unit+"≤ ", b.most)
		}
	}
	add("> ", "exclusiveMinimum")
	add("< ", "exclusiveMaximum")
	add("steps of ", "multipleOf")
	add("matches ", "pattern")
	return limits
}
