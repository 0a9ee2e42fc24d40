package ui

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/sahilm/fuzzy"

	"mcploupe/engine/contract"
	"mcploupe/engine/failure"
	"mcploupe/engine/judge"
	"mcploupe/ui/widget"
)

// contractPane lists what the server offers.
type contractPane struct {
	browser
	offered *contract.Contract
	rows    []contractRow
	search  task
	// widestName is where the descriptions of each kind begin.
	widestName map[contract.Kind]int
	// item is the one whose cards are dealt, with so many findings noted in them.
	item  *contract.Item
	noted int
	raw   bool
	// failed stands in the place of it all if the target could not be opened.
	failed *widget.Pager
}

// contractRow is an item, or else the heading of so many.
type contractRow struct {
	item    *contract.Item
	heading contract.Kind
	count   int
}

var kindTitles = map[contract.Kind]string{
	contract.Tool: "Tools", contract.Resource: "Resources", contract.Template: "Templates", contract.Prompt: "Prompts",
}

func newContractPane(m *model) *contractPane {
	p := new(contractPane)
	p.failed = m.pager(p.failure)
	p.m, p.moved, p.refresh = m, p.follow, func() { p.arrange(when(p.query == "", p.subject())) } // a search goes to its best match, and its end keeps that
	p.list.Heading = func(i int) bool { return p.rows[i].item == nil }
	return p
}

// offer shows a contract, and keeps the place in it.
func (p *contractPane) offer(c *contract.Contract) {
	switch {
	case c == nil:
	case c != p.offered:
		p.offered = c
		p.arrange(p.subject())
		if call := p.m.calls.shown; call != nil {
			call.adopt(cmp.Or(p.lookUp(call.item.Subject()), call.item))
		}
	default:
		p.follow()
	}
}

func (p *contractPane) subject() string {
	if p.item == nil {
		return ""
	}
	return p.item.Subject()
}

// arrange lists the items that match, with the cursor on a subject, or else on the first that can be called.
func (p *contractPane) arrange(subject string) {
	c, query := p.offered, p.query
	if c == nil {
		return
	}
	p.search.do(&p.m.inbox, query == "" || itemCount(c) <= quickWork, func() func() {
		rows := contractRows(c, query)
		at := slices.IndexFunc(rows, func(r contractRow) bool { return r.item != nil && isSubject(r.item, subject) })
		if at < 0 && query == "" {
			at = 1
		}
		widest := widestName(rows)
		return func() {
			p.rows, p.widestName = rows, widest
			p.list.Reset(len(rows), at)
			p.follow()
		}
	})
}

func itemCount(c *contract.Contract) (items int) {
	for _, list := range c.Lists {
		items += len(list)
	}
	return items
}

func widestName(rows []contractRow) map[contract.Kind]int {
	widest := map[contract.Kind]int{}
	for _, r := range rows {
		if r.item != nil && len(r.item.Name) > widest[r.item.Kind] { // no name is wider than it is long
			widest[r.item.Kind] = max(widest[r.item.Kind], ansi.StringWidth(r.item.Name))
		}
	}
	return widest
}

func isSubject(item *contract.Item, subject string) bool {
	kind, name, _ := strings.Cut(subject, ":")
	return string(item.Kind) == kind && item.Name == name
}

func contractRows(c *contract.Contract, query string) (rows []contractRow) {
	if query == "" {
		rows = append(make([]contractRow, 0, itemCount(c)+len(contract.Listings)+1), contractRow{item: &c.Server})
	}
	for _, listing := range contract.Listings {
		if items := matchingItems(c.Lists[listing.Kind], query); len(items) > 0 {
			rows = append(rows, contractRow{heading: listing.Kind, count: len(items)})
			for _, item := range items {
				rows = append(rows, contractRow{item: item})
			}
		}
	}
	return rows
}

// itemNames is a listing as a source of fuzzy matches.
type itemNames []contract.Item

func (n itemNames) String(i int) string { return n[i].Name }
func (n itemNames) Len() int            { return len(n) }

// matchingItems returns those whose name fits the query loosely, the best first, and then those that describe it.
func matchingItems(items []contract.Item, query string) (matching []*contract.Item) {
	named, words := make([]bool, len(items)), newMatcher(query)
	for _, match := range fuzzy.FindFrom(query, itemNames(items)) {
		matching, named[match.Index] = append(matching, &items[match.Index]), true
	}
	for i := range items {
		if item := &items[i]; query == "" || !named[i] && words.matches(item.Name, item.Value.Get("title").Str(), item.Value.Get("description").Str()) {
			matching = append(matching, item)
		}
	}
	return matching
}

// follow deals the cards of the item under the cursor, unless they are dealt already.
func (p *contractPane) follow() {
	i, ok := p.list.Cursor()
	if !ok {
		p.item = nil
		p.deal()
		return
	}
	item := p.rows[i].item
	same := p.item != nil && p.item.Value.Raw() == item.Value.Raw() && p.noted == len(p.m.digest.bySubject[item.Subject()])
	if p.item = item; !same {
		p.describe()
	}
}

func (p *contractPane) toggleRaw() {
	p.raw = !p.raw
	p.describe()
}

// lookUp returns the item of a subject, if the server still offers it.
func (p *contractPane) lookUp(subject string) *contract.Item {
	if p.offered == nil {
		return nil
	}
	kind, name, _ := strings.Cut(subject, ":")
	return p.offered.Find(contract.Kind(kind), name)
}

// reveal jumps to the member of an item that a finding is about.
func (p *contractPane) reveal(f *judge.Finding) {
	m, raw, call := p.m, p.raw, p.m.calls.shown
	m.jump(contractTab, func() {
		p.raw, p.focus, m.calls.shown = raw, nil, call
		p.describe()
	})
	p.query, p.raw, m.calls.shown = "", true, nil
	p.arrange(f.Subject)
	p.describe()
	p.focus = p.cards[len(p.cards)-1]
	if tree, ok := p.focus.viewer.(*widget.Tree); ok {
		tree.Reveal(f.Pointer, f.Mark)
	}
}

func (p *contractPane) view(area widget.Rect) []string {
	m := p.m
	if m.run.failed() {
		return m.panel(area, either(m.run.live(), "Cannot connect", "Cannot open it"), p.failed)
	}
	t := table{title: "Contract", row: p.row, empty: "Nothing is listed here. The Timeline (4) has all that was said."}
	if m.run.state == opening {
		t.empty = spinner() + " Waiting for " + m.run.mask(m.run.source.Detail)
	}
	if p.list.Len() == 0 {
		return p.table(area, t)
	}
	if p.offered.Incomplete != nil {
		t.note = m.severity(judge.Medium, "incomplete")
	}
	return p.sideBySide(area, min(area.Width*3/10+4, 52), t)
}

func (p *contractPane) mouse(msg tea.MouseMsg) {
	if p.m.run.failed() {
		steer(p.failed, msg, widget.Rect{})
	} else {
		p.browser.mouse(msg)
	}
}

func (p *contractPane) row(index, width int) string {
	m, r := p.m, p.rows[index]
	if r.item == nil {
		return m.Strong.Render(kindTitles[r.heading]) + " " + m.Muted.Render(strconv.Itoa(r.count))
	}
	subject := r.item.Subject()
	marks := when(m.digest.drift[subject] != nil, m.Medium.Render(glyphChanged)+" ") + m.badge(m.digest.bySubject[subject])
	if r.item.Kind == contract.Server {
		return widget.Spread(m.Strong.Render("Server")+" "+paint(&m.Muted, p.offered.Name()), marks, width)
	}
	name := "  " + widget.Elide(paint(&m.Plain, r.item.Name), width-3-ansi.StringWidth(marks))
	if width > 60 {
		name = widget.Pad(name, min(p.widestName[r.item.Kind], width*2/3)+2) + "  " + paint(&m.Muted, firstLine(r.item.Value.Get("description").Str()))
	}
	return widget.Spread(name, marks, width)
}

// failure says why the target could not be opened.
func (p *contractPane) failure(s *sheet) {
	m, cause := p.m, p.m.run.cause
	first, rest, _ := strings.Cut(cause.Message, "\n")
	s.lines = append(s.lines, "")
	s.hang(s.severity(judge.High, "")+" ", paint(&s.Strong, first))
	s.gap()
	s.text(&s.Plain, rest)
	s.gap()
	s.fact("target", m.run.mask(m.run.source.Detail))
	s.gap()
	s.lines = append(s.lines, s.hint("R", "try again"))
	if cause.Kind == failure.Unauthorized {
		s.flow(s.hint("L", "sign in"))
	}
	if m.timeline.total > 0 {
		s.flow(s.hint("4", "see all that was said"))
	}
	s.flow(s.hint("O", "open another target"))
}
