package render

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"mcploupe/engine/judge"
	"mcploupe/themes"
	"mcploupe/ui/inert"
)

// Page is text output: coloured and wrapped on a terminal, plain in a pipe. All text reaches it as a Span.
type Page struct {
	*themes.Theme
	out   *bufio.Writer
	width int // 0 in a pipe
}

// Span is text that has been made inert and given its style.
type Span string

// NewPage returns a page on w. Flush must follow the last line.
func NewPage(w io.Writer) *Page {
	p := &Page{Theme: themes.New(lipgloss.NewRenderer(w), themes.Terminal), out: bufio.NewWriterSize(w, 64<<10)}
	if file, ok := w.(*os.File); ok {
		p.width, _, _ = term.GetSize(file.Fd())
	}
	return p
}

// Flush writes what is left, and returns the first error of any write.
func (p *Page) Flush() error { return p.out.Flush() }

// Span returns one line's worth of text in a style.
func (p *Page) Span(style *lipgloss.Style, text string) Span {
	if text = inert.Line(text); p.width == 0 || text == "" {
		return Span(text)
	}
	return Span(style.Render(text))
}

// Spanf is Span with a format.
func (p *Page) Spanf(style *lipgloss.Style, format string, args ...any) Span {
	return p.Span(style, fmt.Sprintf(format, args...))
}

// Line writes spans side by side, indented. On a terminal, a long line wraps under its start.
func (p *Page) Line(indent int, spans ...Span) {
	var line strings.Builder
	for _, span := range spans {
		line.WriteString(string(span))
	}
	text := line.String()
	if p.width > indent+20 {
		text = wrap(text, p.width-indent)
	}
	for part := range strings.SplitSeq(text, "\n") {
		if part != "" {
			part = strings.Repeat(" ", indent) + part
		}
		p.write(part)
	}
}

// write ends a line. GitHub Actions and Azure Pipelines would obey one that starts with :: or holds ##[ or ##vso[.
func (p *Page) write(line string) {
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		line = strings.Replace(line, "::", ": :", 1)
	}
	if strings.Contains(line, "##") {
		line = logCommands.Replace(line)
	}
	_, _ = p.out.WriteString(line + "\n") // Flush has the error
}

var logCommands = strings.NewReplacer("##[", "## [", "##vso[", "## vso[")

// Block writes text that keeps its line breaks.
func (p *Page) Block(indent int, style *lipgloss.Style, text string) {
	for line := range strings.Lines(inert.Text(text)) {
		p.Line(indent, p.Span(style, strings.TrimSuffix(line, "\n")))
	}
}

// Verbatim writes text as it is, tabs too, but for what would act on a terminal. It ends with a line break.
func (p *Page) Verbatim(text string) {
	for line := range strings.Lines(text) {
		tab := ""
		for cell := range strings.SplitSeq(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"), "\t") {
			_, _ = p.out.WriteString(tab)
			_, _ = p.out.WriteString(inert.Line(cell))
			tab = "\t"
		}
		_, _ = p.out.WriteString("\n")
	}
}

// Table writes rows with their columns aligned. On a terminal, the last column wraps.
func (p *Page) Table(indent int, rows [][]Span) {
	const (
		widestColumn    = 48 // a longer cell pushes its own row along, and not all the others
		narrowestColumn = 32 // with less room, the last cell goes under its row
	)
	var widths []int
	for _, row := range rows {
		widths = append(widths, make([]int, max(0, len(row)-len(widths)))...)
		for i, cell := range row {
			widths[i] = max(widths[i], min(ansi.StringWidth(string(cell)), widestColumn))
		}
	}
	for _, row := range rows {
		var lead strings.Builder
		lead.WriteString(strings.Repeat(" ", indent))
		for i, cell := range row[:len(row)-1] {
			lead.WriteString(string(cell) + strings.Repeat(" ", 2+max(0, widths[i]-ansi.StringWidth(string(cell)))))
		}
		last := string(row[len(row)-1])
		if used := ansi.StringWidth(lead.String()); p.width > 0 && used+ansi.StringWidth(last) > p.width {
			below := ""
			if p.width-used < narrowestColumn {
				used, below = indent+4, "\n"
			}
			last = strings.ReplaceAll(below+wrap(last, p.width-used), "\n", "\n"+strings.Repeat(" ", used))
		}
		p.write(strings.TrimRight(lead.String()+last, " "))
	}
}

// fact is a value with its label.
type fact struct{ label, value string }

// facts writes labels and their values, and leaves out those that are empty.
func (p *Page) facts(indent int, facts []fact) {
	var rows [][]Span
	for _, f := range facts {
		if f.value != "" {
			rows = append(rows, []Span{p.Span(&p.Muted, f.label), p.Span(&p.Plain, f.value)})
		}
	}
	p.Table(indent, rows)
}

// Severity returns a severity as glyph and word, in its colour.
func (p *Page) Severity(s judge.Severity) Span {
	glyph, style := SeverityLook(p.Theme, s)
	return p.Span(style, glyph+" "+s.String())
}

// Outcome returns an outcome as glyph and word, in its colour.
func (p *Page) Outcome(o judge.Outcome) Span {
	glyph, style := OutcomeLook(p.Theme, o)
	return p.Span(style, glyph+" "+string(o))
}

// SeverityLook returns the glyph and the style of a severity.
func SeverityLook(t *themes.Theme, s judge.Severity) (string, *lipgloss.Style) {
	switch s {
	case judge.High:
		return themes.GlyphHigh, &t.High
	case judge.Medium:
		return themes.GlyphMedium, &t.Medium
	case judge.Low:
		return themes.GlyphLow, &t.Low
	default:
		return themes.GlyphInfo, &t.Muted
	}
}

// OutcomeLook returns the glyph and the style of an outcome.
func OutcomeLook(t *themes.Theme, o judge.Outcome) (string, *lipgloss.Style) {
	switch o {
	case judge.OutcomePass:
		return themes.GlyphPass, &t.Good
	case judge.OutcomeFail:
		return themes.GlyphHigh, &t.High
	case judge.OutcomeWarn:
		return themes.GlyphMedium, &t.Medium
	default:
		return themes.GlyphUnjudged, &t.Muted
	}
}

// Count returns a number with its noun, in the plural unless it is one.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}
