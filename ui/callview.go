package ui

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"mcploupe/ui/widget"
)

func (c *callScreen) view(area widget.Rect) []string {
	c.formArea = widget.Rect{}
	switch {
	case !c.hasForm():
		return c.below(area, firstLine(c.item.Value.Get("description").Or(c.item.Value.Get("name")).Str()))
	case area.Width >= wide:
		form, result := area.CutLeft(area.Width / 2)
		if len(c.cards) == 0 {
			return widget.Beside(c.form(form), c.preview(result))
		}
		return widget.Beside(c.form(form), c.deck.view(result))
	case len(c.cards) == 0:
		return c.form(area)
	case c.inForm():
		form, result := area.CutTop(area.Height * 2 / 3)
		return append(c.form(form), c.deck.view(result)...)
	}
	arguments, _ := c.editor.Value() // shown as nothing
	c.formArea, _ = area.CutTop(captionHeight)
	return c.below(area, either(arguments.Len() > 0, arguments.Brief(), "No "+strings.ToLower(c.inputs())+"."))
}

const captionHeight = 3

// inputs is the word for what the form holds.
func (c *callScreen) inputs() string { return either(c.item.Kind == "", "Params", "Arguments") }

func (c *callScreen) about() string {
	return either(c.item.Kind == "", "The params of this request, to change and send again. Its id and _meta are made anew.", c.item.Value.Get("description").Str())
}

// below draws the result under the item's name and one line about it.
func (c *callScreen) below(area widget.Rect, line string) []string {
	_, result := area.CutTop(captionHeight)
	caption := widget.Section{Title: paint(&c.m.Plain, c.item.Name), Body: " " + paint(&c.m.Muted, line), Height: 1}
	return append(widget.Frame(c.m.Theme, area.Width, "", caption), c.deck.view(result)...)
}

// preview holds the place of the first result with what would be sent.
func (c *callScreen) preview(area widget.Rect) []string {
	return c.m.panel(area, c.inputs()+", as they will be sent", c.m.pager(func(s *sheet) {
		if arguments, err := c.editor.Value(); err == nil {
			s.text(&s.Muted, arguments.Indent())
		} else {
			s.text(&s.Muted, "Nothing, until this is JSON.")
		}
	}))
}

func (c *callScreen) form(area widget.Rect) []string {
	m, inside := c.m, area.Inside()
	about := m.pager(func(s *sheet) { s.text(&s.Muted, c.about()) })
	height := min(about.Height(inside.Width), inside.Height/5)
	_, c.formArea = inside.CutTop(height + min(height, 1))
	body := when(height > 0, about.View(inside.Width, height, false)+"\n\n") + c.editor.View(inside.Width, c.formArea.Height, c.inForm())
	section := widget.Section{Title: paint(&m.Plain, c.item.Name), Note: c.editor.note(), Body: body, Height: inside.Height, Focused: c.inForm()}
	return widget.Frame(m.Theme, area.Width, paint(&m.Muted, hintsOf(c.item)), section)
}

func (c *callScreen) mouse(msg tea.MouseMsg) {
	if !c.formArea.Contains(msg.X, msg.Y) {
		c.deck.mouse(msg)
	} else if steer(c.editor, msg, c.formArea) {
		c.focus = nil
	}
}
