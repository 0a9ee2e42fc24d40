package ui

import (
	"cmp"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"mcploupe/engine/contract"
	"mcploupe/engine/failure"
	"mcploupe/engine/jsondoc"
	"mcploupe/engine/judge"
	"mcploupe/engine/trace"
	"mcploupe/ui/inert"
)

// This file is the table of all bindings. Each row is: keys, label in the footer, help, action, and why it is off.

const restartKeys, inList = "R f5", "In a list"

func (m *model) programKeys() scope {
	quit := func() { m.command(tea.Quit) }
	inPane := len(m.dialogs) == 0
	return scope{"Anywhere", []binding{
		{"? f1", when(inPane, "help"), "List what can be done here, and search that", m.showHelp, ""},
		{"q ctrl+c", when(inPane, "quit"), "Quit, and stop the server", quit, ""},
		{"ctrl+z", "", "Suspend", func() { m.command(tea.Suspend) }, ""},
	}}
}

func (m *model) paneKeys() scope {
	show := func(t tab) func() { return func() { m.show(t) } }
	refused := m.run.cause != nil && m.run.cause.Kind == failure.Unauthorized && m.run.live()
	return scope{"In every pane", []binding{
		{"1", "", "Show the Contract", show(contractTab), ""},
		{"2", "", "Show the Checks", show(checksTab), ""},
		{"3", "", "Show the Findings", show(findingsTab), ""},
		{"4", "", "Show the Timeline", show(timelineTab), ""},
		{"tab", "", "Show the next pane", show(m.tab + 1), ""},
		{"shift+tab", "", "Show the pane before", show(m.tab - 1), ""},
		{"L", "sign in", "Sign in with OAuth", m.signIn, when(!refused, "the server has not asked for that")},
		{restartKeys, cmp.Or(when(m.run.isFile(), "reload"), when(m.tab == checksTab, "run again"), "restart"), "Restart, check again, and say what has changed", m.restart, ""},
		{"C", "changes", "List what the last restart changed", m.showChanges, when(m.changes == nil, "there has been no restart")},
		{"B", when(len(m.digest.drift) > 0, "accept"), "Accept the contract as the baseline", m.acceptBaseline, when(m.digest.report.Fingerprint == "" || m.run.worker == nil, "there is no whole contract")},
		{"O", when(m.run.failed(), "open another"), "Open another target", m.pick, ""},
	}}
}

// moves are the keys of whatever has a cursor or scrolls.
func (m *model) moves(target mover) []binding {
	by := func(lines int) func() { return func() { target.Move(lines) } }
	return []binding{
		{"down j", "", "Move down", by(1), ""},
		{"up k", "", "Move up", by(-1), ""},
		{"pgdown ctrl+d", "", "Move a page down", by(m.height / 3), ""},
		{"pgup ctrl+u", "", "Move a page up", by(-m.height / 3), ""},
		{"home g", "", "Move to the top", target.Top, ""},
		{"end G", "", "Move to the end", target.Bottom, ""},
	}
}

// scopes returns a pane's own bindings with those of its list or, before them, those of its detail.
func (b *browser) scopes(own scope) []scope {
	label, back := b.escape()
	escape := binding{"esc", label, "Go back, or clear the search and then the filters", back, when(back == nil, "nothing to go back to")}
	if b.focus != nil {
		return []scope{b.keys(escape), own}
	}
	noDetail := when(len(b.cards) == 0, "nothing is selected")
	return []scope{own, {inList, append([]binding{
		{"/", "search", "Search", b.askQuery, ""},
		escape,
		{"right l", "detail", "Go into the detail", func() { b.focus = b.cards[0] }, noDetail},
		{"J", "", "Scroll the detail down", func() { b.scroll(wheelLines) }, noDetail},
		{"K", "", "Scroll the detail up", func() { b.scroll(-wheelLines) }, noDetail},
		{"]", "", "Move to the next section", b.nextSection, ""},
	}, b.m.moves(b)...)}}
}

func (d *deck) keys(first ...binding) scope {
	v, alone, unsought := d.focus.viewer, when(len(d.cards) < 2, "there is only this part"), when(d.sought == "", "nothing has been searched for")
	flat := when(!v.Folds(), "nothing here folds")
	return scope{"In a detail or a result", append(append(first, []binding{
		{"tab", "next part", "Go to the next part", func() { d.cycle(1) }, alone},
		{"shift+tab", "", "Go to the part before", func() { d.cycle(-1) }, alone},
		{"space", "fold", "Fold or unfold", v.Toggle, flat},
		{"right l", "", "Unfold", func() { v.Fold(true) }, flat},
		{"left h", "", "Fold, or go to the parent", func() { v.Fold(false) }, flat},
		{"/", "find", "Find text", d.askSought, ""},
		{"n", "next", "Find the next match", func() { d.find(false) }, unsought},
		{"N", "", "Find the match before", func() { d.find(true) }, unsought},
		{"y", "copy", "Copy what is under the cursor", d.copyValue, ""},
	}...), d.m.moves(v)...)}
}

func (p *contractPane) keys() []scope {
	m, item := p.m, cmp.Or(p.item, &contract.Item{Kind: contract.Server})
	if m.run.failed() {
		return []scope{{"Failure", m.moves(p.failed)}}
	}
	none := when(p.item == nil, "nothing is selected")
	return p.scopes(scope{"Contract", []binding{
		{"enter", either(item.Kind == contract.Prompt, "get", verbs[item.Kind]), "Call the tool, read the resource or get the prompt", func() { m.openCall(item, jsondoc.Value{}) },
			cmp.Or(m.run.offline(), when(item.Kind == contract.Server, "choose a tool, a resource or a prompt"))},
		{"r", either(p.raw, "summary", "raw"), "Switch between the parameters and raw JSON", p.toggleRaw, none},
		{"f", "findings", "Show its findings", func() { m.findings.reveal(item.Subject()) }, cmp.Or(none, when(m.digest.bySubject[item.Subject()] == nil, "it has no findings"))},
		{"y", "copy", "Copy it as JSON", func() { m.copy("its JSON", inert.JSON(item.Value.Indent())) }, none},
	}})
}

func (c *callScreen) keys() []scope {
	m, a := c.m, cmp.Or(c.last, new(attempt))
	noOperation := when(c.item.Kind == "", "only a call, a read or a get has that")
	cancel := binding{"x", "cancel", "Cancel the call", func() { a.cancel() }, when(m.calls.running != a, "it is not running")}
	if c.focus == nil {
		return []scope{{"Form", append([]binding{
			{c.editor.sendKeys(), "send", "Send it; if it is invalid or may destroy, ask first", c.submit, m.unsendable()},
			{"esc", "back", "Go back; what was typed is kept", c.leave, ""},
			{"ctrl+y", "", "Copy the mcploupe command that sends this", c.copyCommand, noOperation},
			{"ctrl+l", "result", "Go to the last result", func() { c.focus = c.cards[0] }, when(c.last == nil, "nothing has been sent")},
		}, c.editor.keys()...)}}
	}
	unfinished := when(a.result == nil, "it is still running")
	unanswered := cmp.Or(unfinished, when(a.result != nil && a.result.err != nil, "there was no answer"))
	return []scope{{"Result", []binding{
		cancel,
		{"esc", "back", "Go back; a call goes on running", c.leave, ""},
		{"f", "evidence", "Jump to the evidence of what was found in this call", func() { m.showEvidence(c.findings[0]) }, when(c.findings == nil, "nothing was found in it")},
		{"e", "edit", "Change the arguments", func() { c.focus = nil }, when(!c.hasForm(), "a resource has no arguments")},
		{"enter", "again", "Send it again", c.submit, m.unsendable()},
		{"t", "test", "Save it as a test in mcploupe.yaml", c.saveTest, cmp.Or(noOperation, unanswered, when(m.run.worker == nil, "not connected yet"))},
		{"r", either(c.raw, "result", "raw"), "Switch between the result and the raw response", c.toggleRaw, unanswered},
		{"Y ctrl+y", "command", "Copy the mcploupe command that sends this", c.copyCommand, noOperation},
		{"w", "save", "Save the result, or its image or blob, to a file", c.saveResult, unanswered},
	}}, c.deck.keys()}
}

// sendKeys leaves enter to raw JSON, which has lines.
func (e *editor) sendKeys() string { return when(!e.Raw(), "enter ") + "ctrl+s" }

func (e *editor) keys() []binding {
	always := []binding{
		{"ctrl+r", either(e.Raw(), "fields", "raw"), "Switch between the fields and raw JSON", e.toggleRaw, ""},
		{"ctrl+o", "$EDITOR", "Edit the JSON in $EDITOR", e.external, ""},
	}
	if e.Raw() || e.Empty() {
		return always
	}
	var choosing []binding
	if !e.Typing() {
		choosing = []binding{
			{"space right", "choose", "Choose the next option, add an item, or open an object", func() { e.Choose(1) }, ""},
			{"left", "", "Choose the option before", func() { e.Choose(-1) }, ""},
		}
	}
	return slices.Concat(choosing, []binding{
		{"tab", either(e.Completes(), "complete", "next"), "Take the server's suggestion, or go to the next field", e.completeOrStep, ""},
		{"down", "", "Go to the next field", func() { e.step(1) }, ""},
		{"up shift+tab", "", "Go to the field before", func() { e.step(-1) }, ""},
		{"ctrl+x ctrl+u", "unset", "Leave the field out, or remove the item", e.Unset, ""},
		{"ctrl+n", "", "Make it null", e.SetNull, ""},
		{"ctrl+e", "", `Make it empty: "", [] or {}`, e.SetEmpty, ""},
		{"ctrl+j", "", "Type a line break", e.Newline, ""},
	}, always)
}

func (e *elicitation) keys() []scope {
	answer := func(action string) func() { return func() { e.answer(action, jsondoc.Value{}) } }
	accept, more := "enter", []binding{copyAddress(e.m, e.url())}
	if e.editor != nil {
		accept, more = e.editor.sendKeys(), e.editor.keys()
	}
	return []scope{{"A server's question", append([]binding{
		{accept, "accept", "Accept, with what is filled in", e.accept, ""},
		{"ctrl+d", "decline", "Decline", answer("decline"), ""},
		{"esc", "dismiss", "Dismiss the question", answer("cancel"), ""},
	}, more...)}}
}

func (p *checksPane) keys() []scope {
	m, r, inFold := p.m, p.m.run, p.selected().fold.group != ""
	return p.scopes(scope{"Checks", []binding{
		{"enter", cmp.Or(when(inFold, foldLabel(p.unfolded[p.selected().fold])), when(p.findings() != nil, "findings"), "why"), "Show its findings or its reason; or fold or unfold", p.open,
			when(len(p.cards) == 0, "nothing is selected")},
		{"space", "", "Fold or unfold the checks that came out alike", p.toggleFold, when(!inFold, "this is in no fold")},
		{"x", "cancel", "Cancel the checks", func() { r.cancel() }, when(r.cancel == nil || r.state != connected, "no check is running")},
		{"r", "", "Restart, and run the checks again", m.restart, ""},
		{"o", "official", "Run the official conformance runner", func() { m.runStage(m.options.Official) }, cmp.Or(r.offline(), when(r.busy(), "checks are running"))},
	}})
}

func (p *findingsPane) keys() []scope {
	none, unopened := when(p.finding == nil, "nothing is selected"), when(p.m.run.worker == nil, "nothing is open")
	return p.scopes(scope{"Findings", []binding{
		{"enter", "evidence", "Jump to the event or the member at fault", func() { p.m.showEvidence(p.finding) }, none},
		{"x", either(p.choice.suppressed, "restore", "suppress"), "Suppress it with a reason, or remove its suppression", p.suppress, cmp.Or(none, unopened)},
		{"u", "undo", "Undo the last suppression", p.undo, cmp.Or(when(len(p.undoable) == 0, "there is nothing to undo"), unopened)},
		{"h", "", "Hide or show high findings", p.toggle(judge.High), ""},
		{"m", "", "Hide or show medium findings", p.toggle(judge.Medium), ""},
		{"l", "", "Hide or show low findings", p.toggle(judge.Low), ""},
		{"i", "", "Hide or show info findings", p.toggle(judge.Info), ""},
		{"c", "class", "Show one class, or all", p.choose(func(c *findingChoice) {
			c.class = cycled(c.class, "", judge.Protocol, judge.Functional, judge.Security)
		}), ""},
		{"s", "sort", "Sort by severity, rule, subject or time", p.choose(func(c *findingChoice) { c.order = cycled(c.order, bySeverity, byRule, bySubject, byTime) }), ""},
		{"b", "group", "Group by rule, by subject, or not at all", p.choose(func(c *findingChoice) { c.group = cycled(c.group, "", byRule, bySubject) }), ""},
		{"X", "", "Switch to the suppressed findings, or back", p.choose(func(c *findingChoice) { c.suppressed = !c.suppressed }), ""},
		{"w", "export", "Export as Markdown, JSON, SARIF, JUnit or text", p.export, unopened},
		{"y", "", "Copy the finding", func() { p.m.copy("the finding", p.cards[0].viewer.Copy()) }, none},
	}})
}

func (p *timelinePane) keys() []scope {
	m, none := p.m, when(p.list.Len() == 0, "nothing is selected")
	noFindings := when(len(m.digest.byRow) == 0 || p.total == 0, "no event has a finding")
	return p.scopes(scope{"Timeline", []binding{
		{"enter", when(p.focus == nil, "open"), "Go into the messages", func() { p.focus = p.cards[0] }, when(len(p.cards) == 0, "nothing is selected")},
		{"e", "resend", "Edit the request and send it again", p.resend, cmp.Or(when(!p.request().Exists(), "this is no request of the client's"), m.run.offline())},
		{"n", "finding", "Move to the next finding", func() { p.nextFinding(1) }, noFindings},
		{"N", "", "Move to the finding before", func() { p.nextFinding(-1) }, noFindings},
		{"space", p.foldLabel(), "Unfold or fold its progress and rounds", p.toggleFold, none},
		{"s", "status", "Filter by status: failed, with findings, open or ok", p.choose(func(f *timelineFilter) {
			f.status = cycled(f.status, anyStatus, failedOnly, findingsOnly, openOnly, answeredOnly)
		}), ""},
		{"m", "method", "Show only this method, or all", p.choose(p.toggleMethod), when(p.filter.method == "", none)},
		{"d", "direction", "Show one direction, or both", p.choose(func(f *timelineFilter) { f.sender = cycled(f.sender, "", trace.Client, trace.Server) }), ""},
		{"p", "", "Unfold or fold our own probes", p.choose(func(f *timelineFilter) { f.withProbes = !f.withProbes }), ""},
		{"f", "", "Follow new rows, or pause", p.toggleFollowing, ""},
		{"z", "zoom", "Fit the axis to this exchange, or to the screen", func() { p.zoomed = !p.zoomed }, ""},
		{"a", "latency", "Show the latency of each tool and method", p.showLatency, p.untimed()},
		{"w", "save", "Save the trace", p.saveTrace, when(!m.run.live(), "it is a file already")},
	}})
}

func (p *picker) keys() []scope {
	return []scope{{"Picker", []binding{
		{"enter", "open", "Open the target", p.choose, when(p.list.Len() == 0, "type a URL, a command or a file")},
		{"down", "next", "Move down", func() { p.list.Move(1) }, ""},
		{"up", "", "Move up", func() { p.list.Move(-1) }, ""},
		{"esc", when(p.m.run != nil, "back"), "Go back to the open target, or quit", p.leave, ""},
	}}}
}

func (b *searchBar) keys() []scope {
	return []scope{{"Search", []binding{
		{"enter", "done", "Keep the search", func() { b.finish(b.text()) }, ""},
		{"esc", "clear", "Clear the search", func() { b.finish("") }, ""},
		{"down", "", "Move down", func() { b.move(1) }, ""},
		{"up", "", "Move up", func() { b.move(-1) }, ""},
	}}}
}

func (h *help) keys() []scope {
	return []scope{{"Help", append([]binding{
		{"enter", "do it", "Do it", h.choose, ""},
		{"esc", "close", "Close the help", func() { h.m.dismiss(h) }, ""},
	}, h.m.moves(&h.list)...)}}
}

func (q *question) keys() []scope {
	return []scope{{"Question", []binding{
		{"enter", "ok", "Go on", q.submit, when(q.text() == "", "type an answer first")},
		{"esc", "cancel", "Cancel", func() { q.m.dismiss(q) }, ""},
	}}}
}

func (d *message) keys() []scope {
	leave := binding{"esc enter q", "close", "Close", d.close, ""}
	if d.answers != nil || d.cancel != nil {
		leave.keys, leave.label = "esc n q", "cancel"
	}
	return []scope{{"Message", slices.Concat(d.answers, []binding{leave}, d.m.moves(d.text))}}
}

func foldLabel(unfolded bool) string { return either(unfolded, "fold", "unfold") }

func yes(label string, run func()) binding { return binding{"y", label, "Yes, " + label, run, ""} }

func forGood(run func()) binding {
	return binding{"a", "always for this tool", "Yes, and do not ask about this tool again", run, ""}
}

func copyAddress(m *model, url string) binding {
	return binding{"y", "copy", "Copy the address", func() { m.copy("the address", url) }, ""}
}

// cycled returns the choice after the current one.
func cycled[T comparable](current T, choices ...T) T {
	for i, choice := range choices {
		if choice == current {
			return choices[(i+1)%len(choices)]
		}
	}
	return choices[0]
}

// mover is what has a cursor or scrolls.
type mover interface {
	Move(lines int)
	Top()
	Bottom()
}
