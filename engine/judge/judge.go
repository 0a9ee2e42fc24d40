package judge

import (
	"cmp"
	"fmt"

	"mcploupe/engine/contract"
	"mcploupe/engine/failure"
	"mcploupe/engine/jsondoc"
	"mcploupe/engine/trace"
)

// Judge reads a trace event by event, and can report at any time. It is not safe for concurrent use.
type Judge struct {
	rules   []*Rule
	options Options

	subscriptions subscriptions
	atEnd         []func()
	shared        map[any]any // see Shared

	pairer     trace.Pairer
	collector  contract.Collector
	step       *trace.Step // being watched
	senderHeld bool        // to account for it
	senderSide int
	ledger     *ledger
	seen       setting
	hindered   hindrances
	halt       *failure.Error
	crash      *failure.Error

	given  *contract.Contract
	review *review

	tests, scenarios []Case
	adopted          []Finding
}

// New returns a judge that applies these rules.
func New(rules []*Rule, options Options) *Judge {
	options.Threshold = cmp.Or(options.Threshold, High)
	j := &Judge{
		rules: rules, options: options, ledger: newLedger(len(rules)),
		shared: map[any]any{},
	}
	for i, rule := range rules {
		if rule.Watch != nil {
			rule.Watch(&Watcher{j, rule, i})
		}
	}
	return j
}

// Feed takes the next event, which must already be masked.
func (j *Judge) Feed(e *trace.Event) {
	switch e.Kind {
	case trace.KindHalt:
		j.halt = cmp.Or(j.halt, e.Cause)
	case trace.KindHTTP, trace.KindSkip:
		if e.Probe != "" {
			j.hindered.note(e)
		}
	case trace.KindTest:
		e = e.Own()
		j.tests = append(j.tests, Case{Name: e.Text, Outcome: Outcome(e.Payload.Get("outcome").Str()), Reason: e.Payload.Get("reason").Str()})
	}
	j.senderHeld, j.senderSide = j.holds(e.Sender(), e), sideOf(e.Sender())
	for _, j.step = range j.pairer.Feed(e) {
		j.step.Revision = cmp.Or(j.options.Revision, j.step.Revision)
		j.seen.note(j.step)
		j.collector.Feed(j.step)
		for _, run := range j.subscriptions.to(j.step) {
			run(j.step)
		}
	}
	if e.Lifecycle == trace.Exited && j.crash == nil {
		if request := j.step.Conn.Stranded(); request != nil {
			message := fmt.Sprintf("the server exited at seq %d, and left %s at seq %d unanswered", e.Seq, jsondoc.Clip(request.Method, 80), request.Seq)
			j.crash = &failure.Error{Kind: failure.Incomplete, Message: message}
		}
	}
}

// cutShort returns why the run did not come to its end, or nil. A live run has more to say of a crash than its trace.
func (j *Judge) cutShort() *failure.Error { return cmp.Or(j.halt, j.crash) }

// holds reports whether the actor is held to account for the event.
func (j *Judge) holds(actor trace.Actor, e *trace.Event) bool {
	return (actor != trace.Client || e.Probe == "") && cmp.Or(j.options.Actor, actor) == actor
}

// Offer gives the judge a contract that came without a trace.
func (j *Judge) Offer(c *contract.Contract) { j.given = c }

// Adopt adds the official runner's verdicts, which are its own, in place of any earlier ones.
func (j *Judge) Adopt(scenarios []Case, findings []Finding) {
	j.scenarios, j.adopted = scenarios, findings
}

// Suppress sets the suppressions of later reports.
func (j *Judge) Suppress(suppressions []Suppression) { j.options.Suppressions = suppressions }

// SetBaseline sets the baseline of later reports.
func (j *Judge) SetBaseline(baseline *contract.Contract, path string) {
	j.options.Baseline, j.options.BaselinePath, j.review = baseline, path, nil
}

// Contract returns what the server offers, as far as is known, or nil.
func (j *Judge) Contract() *contract.Contract { return cmp.Or(j.given, j.collector.Contract()) }

// setting is what a trace shows of the circumstances in which requirements apply.
type setting struct {
	// conn is the latest connection that was no probe and carried a message.
	conn      *trace.Conn
	transport trace.Transport
	// spoke is set once the server has sent anything that is JSON-RPC, or that declares what it can do.
	spoke bool
}

func (s *setting) note(step *trace.Step) {
	s.spoke = s.spoke || step.Sender() == trace.Server && (step.Body.Has("jsonrpc") || step.Result.Has("capabilities"))
	if step.Kind == trace.KindMessage && (s.conn == nil || step.Probe == "" && step.Sender() == trace.Client) {
		s.conn, s.transport = step.Conn, step.Transport
	}
}

// DeclaredRevision returns the revision that the input declares, or "".
func (j *Judge) DeclaredRevision() trace.Revision {
	if c := j.Contract(); c != nil {
		return c.Revision
	}
	if j.seen.conn != nil {
		return j.seen.conn.Revision
	}
	return ""
}

func (j *Judge) revision() trace.Revision {
	return cmp.Or(j.options.Revision, j.DeclaredRevision(), trace.DefaultRevision)
}
