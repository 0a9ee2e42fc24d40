package judge

import (
	"cmp"
	"fmt"

	"mcploupe/engine/contract"
	"mcploupe/engine/jsondoc"
	"mcploupe/engine/trace"
)

// Watcher is one rule's view of a trace.
type Watcher struct {
	judge *Judge
	rule  *Rule
	index int // of the rule
}

// On shows the rule each step of a topic, under the revisions to which the rule applies.
func (w *Watcher) On(topic Topic, run func(*trace.Step)) {
	w.judge.subscriptions.add(subscription{topic, w.rule.Revisions, run})
}

// OnEnd lets the rule judge what never came. It runs for each report of a trace that was not cut short, so it must
// change no state, must report in a fixed order, and must name the Event of each fault.
func (w *Watcher) OnEnd(run func()) { w.judge.atEnd = append(w.judge.atEnd, run) }

// Contract returns what the server has listed so far, or nil.
func (w *Watcher) Contract() *contract.Contract { return w.judge.collector.Contract() }

// Rule returns the rule that watches.
func (w *Watcher) Rule() *Rule { return w.rule }

// Options returns the options of the run.
func (w *Watcher) Options() *Options { return &w.judge.options }

// Examine notes that the step could have shown its sender at fault. A rule that examines nothing does not pass.
func (w *Watcher) Examine() {
	if j := w.judge; j.senderHeld {
		j.ledger.tallies[w.index][j.senderSide].examined = true
	}
}

// ExamineActor is Examine for a rule that judges someone other than the step's sender.
func (w *Watcher) ExamineActor(actor trace.Actor) {
	if w.judge.holds(actor, w.judge.step.Event) {
		w.judge.ledger.tallies[w.index].of(actor).examined = true
	}
}

// Faultf reports that the step's sender is at fault, at a value taken from the message.
func (w *Watcher) Faultf(at jsondoc.Value, format string, args ...any) {
	w.Report(Fault{At: at, Message: fmt.Sprintf(format, args...)})
}

// Report reports a fault. What the client does as a probe is none.
func (w *Watcher) Report(f Fault) {
	j := w.judge
	event := cmp.Or(f.Event, j.step.Event)
	actor := cmp.Or(f.Actor, event.Sender())
	if !j.holds(actor, event) {
		return
	}
	subject := f.Subject
	if subject == "" {
		subject = string(contract.Server)
		if event == j.step.Event {
			subject = subjectOf(j.step)
		}
	}
	severity := cmp.Or(f.Severity, w.rule.Severity)
	j.ledger.tallies[w.index].of(actor).add(tally{true, severity})
	group := j.ledger.groupOf(w.index, standing{actor, severity, j.options.suppression(w.rule.ID, subject)})
	j.ledger.record(group, occurrence{subject, f.Message}, event.Seq, func() Finding {
		f.Evidence = cmp.Or(f.Evidence, event.Text)
		finding := w.rule.finding(&f)
		finding.Pointer, finding.InMessage = event.Payload.PointerTo(f.At), event.Payload.Contains(f.At)
		finding.Actor, finding.Line = actor, event.Line
		return finding
	})
}

// Charge notes which rule's finding tells of the failed test that the step is about.
func (w *Watcher) Charge(rule *Rule, subject string) {
	test := &w.judge.tests[len(w.judge.tests)-1]
	test.Findings = append(test.Findings, Finding{Rule: rule.ID, Severity: rule.Severity, Subject: subject})
}

// subjectOf names the item that a request, or the response to it, is about.
func subjectOf(s *trace.Step) string {
	params := cmp.Or(s.Request, s).Params
	switch name, uri := params.Get("name").Str(), params.Get("uri").Str(); {
	case s.Method == "tools/call" && name != "":
		return contract.Subject(contract.Tool, name)
	case s.Method == "prompts/get" && name != "":
		return contract.Subject(contract.Prompt, name)
	case s.Method == "resources/read" && uri != "":
		return contract.Subject(contract.Resource, uri)
	}
	return string(contract.Server)
}

// Shared returns the one T that all the rules of a judge have, for work on a step that should be done once.
// If it has a Watch method, that subscribes it under every revision, ahead of the rules. It must report nothing.
func Shared[T any](w *Watcher) *T {
	key := (*T)(nil)
	shared, made := w.judge.shared[key].(*T)
	if !made {
		shared = new(T)
		w.judge.shared[key] = shared
		if watching, ok := any(shared).(interface{ Watch(*Watcher) }); ok {
			watching.Watch(&Watcher{judge: w.judge, rule: new(Rule)})
		}
	}
	return shared
}

// PerConn returns a function that gives each connection a T of its own, for a rule's state.
func PerConn[T any]() func(*trace.Step) *T {
	type entry struct {
		conn  *trace.Conn
		state *T
	}
	var last entry
	bySlot := map[int]entry{} // so that a connection that takes the slot of another frees its state
	return func(s *trace.Step) *T {
		if last.conn != s.Conn {
			if last = bySlot[s.Conn.Slot]; last.conn != s.Conn {
				last = entry{s.Conn, new(T)}
				bySlot[s.Conn.Slot] = last
			}
		}
		return last.state
	}
}
