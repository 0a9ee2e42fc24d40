package widget

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"mcploupe/engine/jsondoc"
	"mcploupe/themes"
	"mcploupe/ui/inert"
)

// View returns exactly height lines of that width: the fields, and below them more on the one that has the focus.
func (f *Form) View(width, height int, focused bool) string {
	if width < 1 || height < 1 {
		return ""
	}
	footer := f.footer(width - 1)
	footer = footer[:min(len(footer), height/3)]
	var lines []string
	if f.raw != nil {
		f.raw.SetWidth(width)
		f.raw.SetHeight(height - len(footer))
		shown := *f.raw
		if !focused {
			shown.Cursor.Blur()
		}
		lines = strings.Split(shown.View(), "\n")
	} else {
		lines = f.fields(width, height-len(footer), focused)
	}
	for _, line := range footer {
		lines = append(lines, " "+line)
	}
	lines = append(lines, make([]string, max(0, height-len(lines)))...)[:height]
	for i := range lines {
		lines[i] = Fit(lines[i], width)
	}
	return strings.Join(lines, "\n")
}

// aboutColumn is where, after its name, the description of a field that is still unset begins.
const aboutColumn = 24

func (f *Form) fields(width, height int, focused bool) (lines []string) {
	if len(f.rows) == 0 {
		return []string{" " + f.theme.Muted.Render("Nothing to fill in.")}
	}
	f.top = scrolled(f.top, f.focus, len(f.rows), height)
	column := 0
	for _, row := range f.rows {
		column = max(column, min(ansi.StringWidth(f.name(row))+2, width/2))
	}
	for i := f.top; i < min(len(f.rows), f.top+height); i++ {
		row, room := f.rows[i], width-2-column
		value := f.value(row, focused && i == f.focus, room)
		switch {
		case row.problem == missing:
			value += "  " + f.theme.Medium.Render(missing)
		case row.problem != "" && i == f.focus: // the footer tells of it
			value += "  " + f.theme.High.Render(themes.GlyphHigh)
		case row.problem != "":
			value += "  " + f.theme.High.Render(themes.GlyphHigh+" "+inert.Line(row.problem))
		}
		if about := min(room/2, aboutColumn); row.json() == "" && (row.problem == "" || row.problem == missing) && i != f.focus && ansi.StringWidth(value) < about {
			first, _, _ := strings.Cut(row.shape.about(), "\n")
			value = Pad(value, about) + " " + f.theme.Muted.Render(inert.Line(jsondoc.Clip(first, 200)))
		}
		lines = append(lines, Fit(Fit(f.name(row), column-1)+" "+value, width-2))
	}
	markMore(lines, width-1, f.top > 0, f.top+height < len(f.rows))
	for i, line := range lines {
		lines[i] = Row(f.theme, line, width, focused && f.top+i == f.focus)
	}
	return lines
}

func (f *Form) name(row *field) string {
	depth := row.depth()
	if f.rows[0] != f.root {
		depth--
	}
	name := strings.Repeat("  ", depth) + f.theme.Key.Render(inert.Line(jsondoc.Clip(row.name, 80)))
	if row.required {
		name += f.theme.Accent.Render(" *")
	}
	return name
}

func (f *Form) value(row *field, focused bool, room int) string {
	t := f.theme
	hint := func(text string) string { return t.Muted.Render(inert.Line(jsondoc.Clip(text, 200))) }
	picked := func(label string) string {
		return hint("‹ ") + t.String.Render(inert.Line(jsondoc.Clip(label, 200))) + hint(" ›")
	}
	switch {
	case row.state == null:
		return t.Literal.Render("null")
	case row.state == filled && row.chooses():
		return picked(row.shape.options[row.choice].label)
	case row.state == filled && row.is(kindUnion):
		return picked(row.variantLabel())
	case row.is("boolean"):
		return hint("‹ true | false ›")
	case row.chooses(), row.is(kindUnion):
		return hint("‹ " + jsondoc.Clip(row.shape.label(), max(8, room-16)) + " ›")
	case row.json() == "[]", row.json() == "{}":
		return t.Literal.Render(row.json()) + hint(strings.TrimRight("  "+row.invitation(), " "))
	case !row.takesText():
		return hint(strings.TrimSpace(jsondoc.Clip(row.shape.label(), max(8, room-20)) + "  " + row.invitation()))
	case focused:
		shown := f.editor(row, room)
		if row.state == unset {
			shown += hint(row.shape.label())
		}
		return shown
	case row.state == unset:
		return hint(row.shape.label())
	case len(row.text) == 0:
		return t.Literal.Render(`""`)
	}
	return t.String.Render(inert.Line(string(row.text[:min(len(row.text), max(room, 0))])))
}

// invitation says what choosing does to a container.
func (f *field) invitation() string {
	switch {
	case f.is(kindArray), f.shape.isMap():
		return "+ add"
	case len(f.children) == 0 && f.shape.get("properties").Len() > 0:
		return themes.GlyphFolded + " open"
	}
	return ""
}

// editor draws the text around the caret.
func (f *Form) editor(row *field, room int) string {
	room = max(room-1, 1)
	before := inert.Line(string(row.text[max(0, row.caret-room):row.caret]))
	if over := ansi.StringWidth(before) - room; over >= 0 {
		before = ansi.TruncateLeft(before, over+2, "…")
	}
	after := inert.Line(string(row.text[row.caret:min(len(row.text), row.caret+room)]))
	if row.state == filled && len(row.text) == 0 {
		after = `""`
	}
	return paint(&f.theme.String, before) + f.theme.Accent.Render("▏") + paint(&f.theme.String, after)
}

// footer returns a blank line and then, wrapped, what is to know about the field that has the focus.
func (f *Form) footer(width int) []string {
	lines := []string{""}
	say := func(p *passage, most int) {
		p.resize(width)
		for at := 0; at < len(p.text) && most > 0; at, most = p.lineEnd(at), most-1 {
			lines = append(lines, paint(p.style, p.line(at)))
		}
	}
	var row field
	if f.raw == nil && len(f.rows) > 0 {
		row = *f.rows[f.focus]
	}
	if len(f.suggestions) > 0 {
		say(&passage{text: "suggested: " + strings.Join(f.suggestions, "  "), style: &f.theme.Accent}, 1)
	}
	unplaced := f.raw != nil || f.root.problem != ""
	if row.problem != "" && row.problem != missing {
		say(&passage{text: themes.GlyphHigh + " " + row.problem, style: &f.theme.High}, 2)
	} else if unplaced && len(f.problems) > 0 {
		say(&passage{text: themes.GlyphHigh + " " + strings.Join(f.problems, "; "), style: &f.theme.High}, 2)
	}
	if row.shape != nil {
		say(&passage{text: row.shape.about(), style: &f.theme.Muted}, 4)
	}
	return append(lines, make([]string, max(0, 3-len(lines)))...)
}
