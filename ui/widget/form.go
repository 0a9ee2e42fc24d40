package widget

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/textarea"

	"mcploupe/engine/jsondoc"
	"mcploupe/engine/schema"
	"mcploupe/engine/textfile"
	"mcploupe/themes"
)

// Form edits a value by its schema, and checks it as it changes. It yields exactly what was entered: what is unset
// stays absent, and defaults are only shown.
type Form struct {
	theme     *themes.Theme
	validator *schema.Validator // nil if the schema can judge nothing
	root      *field
	rows      []*field
	focus     int
	top       int
	raw       *textarea.Model // nil unless the value is edited as JSON

	// problems are all that is wrong with the value, in words.
	problems    []string
	checked     bool
	suggestions []string
}

// NewForm returns a form for an object of this schema, holding the initial value if there is one.
func NewForm(theme *themes.Theme, declared, initial jsondoc.Value) *Form {
	s := shapeOf(declared, declared)
	if s.kind != kindUnion {
		s.kind, s.options = kindObject, nil
	}
	f := &Form{theme: theme, root: newField(nil, property{name: "arguments"}, s)}
	if declared.Exists() {
		f.validator, _ = schema.Compile(declared) // a broken schema is a finding, and its tool can still be called
	}
	f.SetValue(initial)
	return f
}

// SetValue replaces all that the form holds.
func (f *Form) SetValue(v jsondoc.Value) {
	f.root.fill(v)
	if f.raw != nil {
		f.showRaw()
	}
	f.changed()
}

// Value returns what was entered, valid or not. It fails only for raw text that is not JSON.
func (f *Form) Value() (jsondoc.Value, error) {
	if f.raw != nil {
		return textfile.ParseJSON([]byte(cmp.Or(strings.TrimSpace(f.raw.Value()), "{}")))
	}
	return jsondoc.Parse([]byte(cmp.Or(f.root.json(), "{}")))
}

// Problems lists the ways in which the value breaks the schema.
func (f *Form) Problems() []string { return f.problems }

// Checked reports whether the value was held to a schema, which may be absent or broken.
func (f *Form) Checked() bool { return f.checked }

// Empty reports whether there is nothing to fill in.
func (f *Form) Empty() bool { return f.raw == nil && len(f.rows) == 0 }

// missing is the problem of a field that must be set, and is not.
const missing = "required"

// changed lays the fields out anew, and checks the value.
func (f *Form) changed() {
	f.rows = f.root.rows(nil)
	f.root.problem = ""
	if !f.root.is(kindObject) || f.root.shape.isMap() || f.root.state == null {
		f.rows = slices.Insert(f.rows, 0, f.root)
	}
	f.focus, f.problems, f.checked = max(0, min(f.focus, len(f.rows)-1)), nil, false
	for _, row := range f.rows {
		if row.problem = ""; row.required && row.json() == "" && (row.parent == f.root || row.parent.json() != "") {
			row.problem = missing
		}
	}
	value, err := f.Value()
	if err != nil {
		f.problems = []string{err.Error()}
	}
	if err != nil || f.validator == nil {
		return
	}
	violations, decided := f.validator.Decide(value)
	f.checked = decided
	for _, violation := range violations {
		f.place(&violation)
	}
}

// place lists a violation, once for each member that it is about, and marks the field at fault.
func (f *Form) place(v *schema.Violation) {
	list := func(pointer jsondoc.Pointer, problem string) {
		if problem = strings.TrimSpace(string(pointer) + " " + problem); !slices.Contains(f.problems, problem) {
			f.problems = append(f.problems, problem)
		}
	}
	for _, name := range v.Missing {
		list(v.Pointer.AppendToken(name), "is "+missing)
	}
	for _, name := range v.Unwanted {
		list(v.Pointer.AppendToken(name), "is not allowed")
	}
	if len(v.Missing)+len(v.Unwanted) == 0 {
		list(v.Pointer, v.Message)
	}
	if at := f.root.at(v.Pointer); !slices.ContainsFunc(at.children, func(child *field) bool { return child.problem == missing }) {
		at.problem = cmp.Or(at.problem, v.Message)
	}
}

// edit changes the field that has the focus, if there is one.
func (f *Form) edit(change func(*field)) {
	if f.raw == nil && len(f.rows) > 0 {
		change(f.rows[f.focus])
		f.changed()
	}
}

// Move moves the focus down, or up for a negative number.
func (f *Form) Move(fields int) {
	f.focus, f.suggestions = max(0, min(f.focus+fields, len(f.rows)-1)), nil
}

// Click puts the focus on a row of the screen.
func (f *Form) Click(row int) {
	if row >= 0 && f.top+row < len(f.rows) {
		f.Move(f.top + row - f.focus)
	}
}

// Choose steps through the options of a choice or the variants of a union. It opens an object, and adds to an array
// or a map.
func (f *Form) Choose(delta int) {
	var added *field
	f.edit(func(at *field) {
		switch {
		case at.chooses():
			if next := at.step(delta, len(at.shape.options)); next >= 0 {
				at.state, at.choice = filled, next
			}
		case at.is(kindUnion):
			if next := at.step(delta, len(at.shape.variants())); next >= 0 {
				at.pick(next)
			}
		case delta < 0 || at.takesText():
		case at.state == null:
			at.clear()
		case !at.open() && (at.is(kindArray) || at.shape.isMap()):
			added = at.add()
		}
	})
	if added != nil {
		f.focus = slices.Index(f.rows, cmp.Or(added.key, added))
	}
}

// Unset clears the field. An item or an extra member that is clear already is removed.
func (f *Form) Unset() {
	f.edit(func(at *field) {
		if at.parent != nil && (at.json() == "" || !at.takesText()) {
			at.parent.children = slices.DeleteFunc(at.parent.children, func(child *field) bool { return child.extra && (child == at || child.key == at) })
		}
		at.clear()
	})
}

// SetNull makes the field null, whether or not its schema allows that.
func (f *Form) SetNull() {
	f.edit(func(at *field) { at.fill(jsondoc.MustParse("null")) })
}

// SetEmpty makes the field an empty string, array or object.
func (f *Form) SetEmpty() {
	f.edit(func(at *field) {
		if at.clear(); !at.chooses() && !at.is(kindUnion) {
			at.state = filled
		}
	})
}
