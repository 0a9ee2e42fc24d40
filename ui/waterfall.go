package ui

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"mcploupe/engine/judge"
	"mcploupe/ui/render"
	"mcploupe/ui/widget"
)

// The widths of the waterfall's columns.
const (
	startColumn  = 8
	statusColumn = 10
	tookColumn   = 7
	badgeColumn  = 4
	// narrowLabel is the width below which the labels of calls are shortened.
	narrowLabel = 32
)

// finestTime is the least that elapsed tells apart.
const finestTime = 100 * time.Microsecond

// waterfall draws the rows of one frame.
type waterfall struct {
	*timelinePane
	label, bars int
	axis        axis
}

func (p *timelinePane) view(area widget.Rect) []string {
	m, f := p.m, &p.filter
	t := table{title: "Timeline", empty: "Nothing has been said yet.", searching: p.scanning || p.stopSearch != nil || p.search.putOff}
	switch {
	case p.total > 0:
		t.empty = "The filters hide every row. Esc clears them."
	case m.run.state == read:
		t.empty = "This file holds no trace."
	}
	only := dotted(f.method, string(f.status), when(f.sender != "", "from the "+string(f.sender)))
	t.note = paint(&m.Accent, dotted(when(only != "", "only "+only), when(p.zoomed, "zoomed")))
	pace := either(p.following(), "following", "paused (f)")
	if p.journal.isFull() {
		t.note, pace = dotted(m.severity(judge.Medium, "full; R begins anew"), t.note), ""
	}
	probes := p.hiddenProbes()
	t.footnote = dotted(when(p.query != "" || *f != timelineFilter{}, render.Count(len(p.shown), "row")), when(probes > 0, render.Count(probes, "probe row")+" (p)"), either(t.searching, "searching…", pace))

	rest := area.Width - 4 - startColumn - statusColumn - tookColumn - badgeColumn - 7
	w := &waterfall{timelinePane: p, label: min(rest*2/3, max(rest*2/5, 44))}
	if w.bars = rest - w.label; p.list.Len() > 0 {
		t.head, t.row = w.head, w.row
	}
	return p.stacked(area, area.Height*11/20, t)
}

// span makes the axis reach over some rows or, zoomed, over the exchange under the cursor.
func (w *waterfall) span(ids []int32) {
	rows := &w.journal.rows
	if w.zoomed && len(ids) > 0 {
		ids = []int32{rows.at(w.at).parent}
	}
	var spans []stretch
	for _, id := range ids {
		r := rows.at(id)
		span := stretch{r.start, r.end}
		if nested := w.journal.nested[id]; r.listens() && !w.zoomed {
			span.to = span.from
		} else if nested != nil {
			span.to = max(span.to, rows.at(nested[len(nested)-1]).start) // as far as one that is open has come
		}
		spans = append(spans, span)
	}
	w.axis = newAxis(spans)
}

func (w *waterfall) cell(at int64) int { return w.axis.cell(at, w.bars) }

// head sets the axis for the rows in view, and draws it.
func (w *waterfall) head(from, to int) string {
	w.journal.mu.Lock()
	defer w.journal.mu.Unlock()
	w.span(w.shown[from:to])
	var head strings.Builder
	fmt.Fprintf(&head, "%*s   %-*s %-*s %*s %*s ", startColumn, either(w.journal.timed(), "seconds", "seq"),
		w.label, "exchange", statusColumn, "status", tookColumn, when(w.journal.timed(), "took"), badgeColumn, "")
	step := either(w.journal.timed(), int64(finestTime), 1) // or two ticks would read alike
	ticks := min(w.bars/14, int(min(w.axis.reach(w.axis.to)/step, 4)))
	for i := 1; i <= ticks; i++ {
		reach := w.axis.length() * int64(i) / int64(ticks)
		label := either(w.journal.timed(), elapsed(time.Duration(reach)), strconv.FormatInt(reach, 10))
		fmt.Fprintf(&head, "%*s", w.bars*i/ticks-w.bars*(i-1)/ticks, either(w.axis.pauses != nil, "busy ", "+")+label+"╷")
	}
	return w.m.Muted.Render(head.String())
}

func (w *waterfall) row(index, width int) string {
	m, j, id := w.m, w.journal, w.shown[index]
	j.mu.Lock()
	defer j.mu.Unlock()
	r := j.rows.at(id)
	start := strconv.FormatInt(r.start, 10)
	if j.timed() {
		start = strconv.FormatFloat(time.Duration(r.start).Seconds(), 'f', max(min(startColumn-1-len(strconv.FormatInt(r.start/1e9, 10)), 3), 0), 64)
	}
	start = m.Muted.Render(fmt.Sprintf("%*s ", startColumn, start))
	if r.status == ruled {
		line := start + m.Border.Render("── ") + m.Muted.Render(r.label) + " "
		return line + m.Border.Render(strings.Repeat("─", max(width-ansi.StringWidth(line), 0)))
	}
	arrow := m.Accent.Render("→ ")
	if r.is(fromServer) {
		arrow = m.Low.Render("← ")
	}
	status, took := w.status(r), ""
	if r.end > r.start && j.timed() {
		took = elapsed(time.Duration(r.end - r.start))
	}
	left := when(r.parent != id, "  ") + arrow + w.name(id, r)
	if status != "" || took != "" {
		left = widget.Fit(left, w.label+2) + " " + widget.Fit(status, statusColumn) + m.Muted.Render(fmt.Sprintf(" %*s", tookColumn, took))
	}
	left = widget.Fit(left, w.label+statusColumn+tookColumn+4)
	return start + left + " " + widget.Fit(m.badge(m.digest.byRow[id]), badgeColumn) + w.bar(id, r)
}

func (w *waterfall) name(id int32, r *row) string {
	m := w.m
	method := methodOf(r.label)
	about := r.label[len(method):]
	name := paint(&m.Plain, method) + paint(&m.Muted, about)
	switch {
	case r.is(isProbe):
		name = paint(&m.Muted, "probe "+r.label)
	case r.is(isAside), r.parent != id:
		name = paint(&m.Muted, r.label)
	case r.is(isRequest):
		if operationKinds[method] != "" && w.label < narrowLabel {
			method = path.Base(method) // which leaves the room to what is called
		}
		name = paint(&m.Plain, method) + paint(&m.Strong, about)
	}
	if nested := len(w.journal.nested[id]); nested > 0 {
		name += m.Muted.Render(" " + widget.FoldGlyph(w.unfolded[id]) + strconv.Itoa(nested))
	}
	return name
}

func (w *waterfall) status(r *row) string {
	word, style := statusWords[r.status], &w.m.Muted
	switch {
	case r.status.failed():
		style = &w.m.High
	case r.status == answered:
		style = &w.m.Good
	}
	if r.httpStatus != 0 && r.httpStatus != 200 && len(word) <= len("error") {
		word = strings.TrimSpace(word + " " + strconv.Itoa(int(r.httpStatus)))
	}
	return paint(style, word)
}

// bar draws an exchange from its start to its end, with a mark for each row in it, and any other row as a point.
func (w *waterfall) bar(id int32, r *row) string {
	if w.bars < 1 || r.start > w.axis.to || r.end < w.axis.from && r.status != awaited {
		return ""
	}
	first, last, glyph, style := w.cell(r.start), w.cell(r.end), '━', &w.m.Accent
	switch {
	case r.status == awaited:
		last, glyph, style = w.bars-1, '┄', &w.m.Muted
	case !r.is(isRequest) && r.end == r.start:
		glyph, style = '◆', &w.m.Muted
	}
	if r.status.failed() {
		style = &w.m.High
	}
	cells := slices.Repeat([]rune{glyph}, max(last-first, 0)+1)
	nested := w.journal.nested[id]
	for i := 0; i < len(nested) && len(cells) > 2; i += len(nested)/w.bars + 1 {
		if at := max(min(w.cell(w.journal.rows.at(nested[i]).start)-first, len(cells)-1), 0); at == 0 || cells[at-1] != '◦' {
			cells[at] = '◦'
		}
	}
	return strings.Repeat(" ", first) + either(w.axis.resumesAt(r.start), w.m.Muted.Render("┊"), " ") + style.Render(string(cells))
}
