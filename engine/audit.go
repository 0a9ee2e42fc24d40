package engine

import (
	"cmp"
	"context"
	"os"
	"sync"
	"time"

	"mcploupe/engine/contract"
	"mcploupe/engine/failure"
	"mcploupe/engine/judge"
	"mcploupe/engine/secret"
	"mcploupe/engine/session"
	"mcploupe/engine/trace"
	"mcploupe/engine/wire"
)

// Run carries out a plan from start to end.
func Run(ctx context.Context, plan Plan) *judge.Report {
	a := NewAudit(plan)
	a.unattended = true
	if a.Open(ctx) == nil {
		_ = a.RunStages(ctx, plan.Stages...) // the report has the error
	}
	a.Close()
	return a.Report()
}

// Audit is a run that stays open, so that a user can go on working with the server. All that happens is judged.
// It is safe for concurrent use.
type Audit struct {
	plan     Plan
	recorder *wire.Recorder
	// unattended is set if no user goes on after the plan's stages.
	unattended bool

	mu       sync.Mutex
	judge    *judge.Judge
	session  *session.Session
	stage    string
	halted   bool
	failure  *failure.Error // that is not part of the trace
	document string         // the text of a manifest, to find lines in
	followed *os.File       // a trace that may grow
	unread   *failure.Error // set while that ends within a line
	saving   *savedTrace
	unsaved  bool // there was no trace to save
}

// NewAudit prepares a run. Nothing is started before Open, and Close must follow that.
func NewAudit(plan Plan) *Audit {
	plan.Timeout, plan.MaxMessage = cmp.Or(plan.Timeout, session.DefaultTimeout), cmp.Or(plan.MaxMessage, trace.DefaultMaxMessage)
	plan.Masker = cmp.Or(plan.Masker, new(secret.Masker))
	plan.Target.Teach(plan.Masker)
	if !plan.Target.Live() {
		plan.Options.Revision = cmp.Or(plan.Options.Revision, plan.Protocol)
	}
	a := &Audit{plan: plan, judge: judge.New(plan.Rules, plan.Options)}
	a.recorder = &wire.Recorder{Masker: plan.Masker, MaxMessage: plan.MaxMessage, Sink: a.feed, Arriving: plan.Observer.Arriving}
	return a
}

// Plan returns the plan, with its defaults filled in.
func (a *Audit) Plan() Plan { return a.plan }

// Open reads the file, or connects to the server and lists what it offers.
func (a *Audit) Open(ctx context.Context) error {
	if err := a.startSaving(); err != nil {
		a.fail(err)
		return err
	}
	if !a.plan.Target.Live() {
		return a.runStage(ctx, Stage{"Read", readFile})
	}
	list := List
	if a.plan.ListingOptional {
		list.Run = listIfPossible
	}
	return a.RunStages(ctx, Stage{"Connect", connect}, list)
}

func listIfPossible(ctx context.Context, a *Audit) error {
	if err := List.Run(ctx, a); !failure.Is(err, failure.Incomplete) {
		return err
	}
	return nil
}

// RunStages runs stages in order, up to the first that fails. A file has no server to run them against.
func (a *Audit) RunStages(ctx context.Context, stages ...Stage) error {
	for _, stage := range stages {
		if !a.plan.Target.Live() {
			break
		}
		if err := a.runStage(ctx, stage); err != nil {
			return err
		}
	}
	return nil
}

func (a *Audit) runStage(ctx context.Context, stage Stage) error {
	a.Locked(func(*judge.Judge) { a.stage = stage.Name })
	started := time.Now()
	a.tell(Progress{Stage: stage.Name})
	if err := cmp.Or(stage.Run(ctx, a), ctx.Err()); err != nil {
		cause := a.Explain(cmp.Or(ctx.Err(), err))
		a.halt(cause)
		a.tell(Progress{Stage: stage.Name, State: Failed, Detail: cause.Message, Elapsed: time.Since(started)})
		return cause
	}
	a.tell(Progress{Stage: stage.Name, State: Finished, Elapsed: time.Since(started)})
	return nil
}

// Advance tells how far the running stage has come.
func (a *Audit) Advance(done, total int, detail string) {
	progress := Progress{Done: done, Total: total, Detail: detail}
	a.Locked(func(*judge.Judge) { progress.Stage = a.stage })
	a.tell(progress)
}

func (a *Audit) tell(p Progress) {
	if a.plan.Observer.Progress != nil {
		a.plan.Observer.Progress(p)
	}
}

// Explain returns an error as it may be shown and stored.
func (a *Audit) Explain(err error) *failure.Error {
	cause := failure.From(err, failure.Unreachable)
	cause.Message = a.plan.Masker.Text(cause.Message)
	return cause
}

// halt cuts the run short. For a live run that is an event, so that its saved trace is no pass either.
func (a *Audit) halt(cause *failure.Error) {
	if !a.plan.Target.Live() {
		a.fail(cause)
		return
	}
	over := trace.StreamableHTTP
	if a.plan.Target.Command != nil {
		over = trace.Stdio
	}
	a.recorder.Record(trace.Event{Direction: trace.ToServer, Transport: over, Kind: trace.KindHalt, Cause: cause})
	a.Locked(func(*judge.Judge) { a.halted = true })
}

func (a *Audit) fail(err error) {
	a.Locked(func(*judge.Judge) { a.failure = cmp.Or(a.failure, a.Explain(err)) })
}

// Locked runs f with the judge to itself.
func (a *Audit) Locked(f func(*judge.Judge)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	f(a.judge)
}

func (a *Audit) feed(e *trace.Event) {
	a.mu.Lock()
	a.judge.Feed(e)
	if a.saving != nil {
		a.saving.write(e)
	}
	a.mu.Unlock()
	if a.plan.Observer.Event != nil {
		a.plan.Observer.Event(e)
	}
}

// Contract returns what the server offers, as far as is known, or nil.
func (a *Audit) Contract() (c *contract.Contract) {
	a.Locked(func(j *judge.Judge) { c = j.Contract() })
	return c
}

// Report judges all that has happened so far.
func (a *Audit) Report() *judge.Report {
	a.mu.Lock()
	defer a.mu.Unlock()
	report := a.judge.Report()
	report.Command = a.plan.Command
	if cause := cmp.Or(a.failure, a.unread); cause != nil {
		if report.Error != nil && report.Error.Kind == failure.NothingJudged {
			report.Error = nil
		}
		if a.failure != nil && !a.plan.Target.Live() {
			report.Verdict = judge.Undetermined // a file that cannot be read proves nothing
		}
		report.Fail(cause)
	}
	if a.unsaved {
		report.Notes = append(report.Notes, a.plan.SaveTrace+" was not written, as there is no whole trace to save")
	}
	locate(report, a.document)
	return report
}

// Release ends the main connection ahead of a last stage that makes its own, unless a user is working with it.
func (a *Audit) Release() {
	if a.unattended {
		a.disconnect()
	}
}

// disconnect waits to see the server exit only in a run that judges.
func (a *Audit) disconnect() {
	var s *session.Session
	var hurried bool
	a.Locked(func(*judge.Judge) { s, hurried = a.session, a.halted || len(a.plan.Rules) == 0 })
	if s != nil && hurried {
		s.Abort()
	} else if s != nil {
		s.Close()
	}
}

// Close ends the connection and completes the saved trace.
func (a *Audit) Close() {
	a.disconnect()
	if a.followed != nil {
		_ = a.followed.Close()
	}
	if err := a.finishSaving(); err != nil {
		a.fail(err)
	}
}
