package ui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"mcploupe/engine/jsondoc"
	"mcploupe/engine/judge"
	"mcploupe/ui/inert"
	"mcploupe/ui/render"
)

// What is laid out for each frame is cut to these many characters. The raw JSON has it whole.
const (
	maxLine = 1000
	maxText = 12_000
)

// paint makes a line of anyone's text inert, and gives it a style.
func paint(style *lipgloss.Style, text string) string {
	if text == "" {
		return ""
	}
	return style.Render(inert.Line(jsondoc.Clip(text, maxLine)))
}

// dotted joins the parts that are not empty.
func dotted(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

// when returns the text if the condition holds, and else "".
func when(condition bool, text string) string { return either(condition, text, "") }

func either[T any](condition bool, value, otherwise T) T {
	if condition {
		return value
	}
	return otherwise
}

func firstLine(text string) string {
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return first
}

func (l *look) severity(s judge.Severity, text string) string {
	glyph, style := render.SeverityLook(l.Theme, s)
	return paint(style, strings.TrimSpace(glyph+" "+text))
}

func (l *look) outcome(o judge.Outcome, text string) string {
	glyph, style := render.OutcomeLook(l.Theme, o)
	return paint(style, strings.TrimSpace(glyph+" "+text))
}

func spinner() string {
	glyphs := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	return string(glyphs[time.Now().UnixNano()/int64(frameTime)%int64(len(glyphs))])
}

// bar draws a share of a whole.
func (l *look) bar(done, total float64, width int) string {
	filled := max(min(int(done/total*float64(width)), width), 0)
	return l.Accent.Render(strings.Repeat("━", filled)) + l.Border.Render(strings.Repeat("─", width-filled))
}

func elapsed(d time.Duration) string {
	switch {
	case d < 10*time.Millisecond:
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < 100*time.Second:
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
	return d.Round(time.Second).String()
}

// badge sums up some findings by the worst of them.
func (l *look) badge(findings []*judge.Finding) string {
	if len(findings) == 0 {
		return ""
	}
	return l.severity(findings[0].Severity, strconv.Itoa(len(findings)))
}

// link shows an address that can be clicked, however many lines it is wrapped over.
func (l *look) link(url string) string {
	if url = inert.Line(url); url == "" || l.renderer.ColorProfile() == termenv.Ascii {
		return url
	}
	return ansi.SetHyperlink(url) + l.Accent.Render(url) + ansi.ResetHyperlink()
}

// capitalised is for our own words, which begin with an ASCII letter.
func capitalised(words string) string { return strings.ToUpper(words[:1]) + words[1:] }
