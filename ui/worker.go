package ui

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"

	"mcploupe/engine"
	"mcploupe/engine/config"
	"mcploupe/engine/contract"
	"mcploupe/engine/jsondoc"
	"mcploupe/engine/session"
	"mcploupe/engine/trace"
	"mcploupe/ui/heap"
)

// worker is the side of a run that is off the UI's goroutine. It reaches the run only through post.
type worker struct {
	m       *model
	run     *run
	journal *journal
	plan    engine.Plan
	audit   *engine.Audit
	// config is edited only under editing.
	config  *config.Config
	editing sync.Mutex

	// The bells say that the journal has grown, that the report is stale, and that a listing has changed.
	grown, stale, changed bell
	// reporting keeps reports in their order, and from being made of half a listing. It guards baseline.
	reporting sync.Mutex
	baseline  *contract.Contract
	// spawned is what must end before the connection is closed. It is not joined once closing is set.
	spawned  sync.WaitGroup
	spawning sync.Mutex
	closing  bool
}

// post has f run on the UI's goroutine, unless another run has begun by then.
func (w *worker) post(f func()) {
	w.m.post(func() {
		if w.m.run == w.run {
			f()
		}
	})
}

// spawn does something in the background that ends with the run's context.
func (w *worker) spawn(f func()) {
	w.spawning.Lock()
	defer w.spawning.Unlock()
	if !w.closing {
		w.spawned.Go(func() { w.m.guard(f) })
	}
}

func (w *worker) prepare() error {
	plan, project, err := w.run.source.Plan(func(note string) {
		w.post(func() { w.run.notes = append(w.run.notes, note) })
	})
	if err != nil {
		return err
	}
	plan.Listen, plan.Follow = true, true
	plan.Observer = engine.Observer{Progress: w.progress, Arriving: heap.MakeRoom, Event: w.record, Notified: w.notified}
	w.audit, w.config, w.baseline = engine.NewAudit(plan), project, plan.Options.Baseline
	w.plan = w.audit.Plan()
	w.journal.begin(w.audit.EventAt)
	w.post(func() { w.run.worker = w })
	return nil
}

func (w *worker) progress(p engine.Progress) {
	w.post(func() { w.run.progress(p) })
	w.stale.ring()
}

func (w *worker) record(e *trace.Event) {
	w.journal.add(e)
	w.grown.ring()
	w.stale.ring()
}

func (w *worker) notified(method string, params jsondoc.Value) {
	switch {
	case strings.HasSuffix(method, "/list_changed"):
		w.changed.ring()
	case method == "notifications/progress", method == "notifications/message":
		w.post(func() { w.m.calls.hear(method, params) })
	}
}

func (w *worker) work(checking context.Context) {
	defer w.audit.Close()
	w.pace(w.grown, func() { w.post(func() { w.m.timeline.catchUp() }) })
	w.pace(w.stale, func() { w.report(func() {}) })
	if w.open() {
		w.check(checking, w.plan.Stages...)
	} else {
		w.check(checking)
	}
	<-w.run.ctx.Done()
	w.spawning.Lock()
	w.closing = true
	w.spawning.Unlock()
	w.spawned.Wait()
}

// open reports whether the target could be opened whole. A server that lists only in part can still be used.
func (w *worker) open() bool {
	live, r := w.plan.Target.Live(), w.run
	if live {
		w.reporting.Lock()
		defer w.reporting.Unlock()
	}
	err := w.audit.Open(r.ctx)
	offered, s, state := w.audit.Contract(), w.audit.Session(), read
	switch {
	case err != nil && (offered == nil || live && s == nil):
		state = unopened
	case live:
		state = connected
		defer w.watch(s)
	}
	w.post(func() {
		if r.state = state; err != nil {
			r.cause = w.audit.Explain(err)
		}
		if state != unopened {
			w.m.contract.offer(offered)
		}
	})
	return err == nil
}

// watch keeps the contract current, and tells when the server has gone.
func (w *worker) watch(s *session.Session) {
	r := w.run
	w.spawn(func() { s.Subscribe(r.ctx) })
	w.pace(w.changed, func() {
		w.reporting.Lock()
		err := engine.List.Run(r.ctx, w.audit) // not as a stage, as one may be running
		w.reporting.Unlock()
		if err != nil && r.ctx.Err() == nil {
			failed := engine.Stage{Name: engine.List.Name, Run: func(context.Context, *engine.Audit) error { return err }}
			_ = w.audit.RunStages(r.ctx, failed) // so that it is shown, and the run is no pass
		}
		w.await(time.After(relistRest))
	})
	w.spawn(func() {
		select {
		case <-r.ctx.Done():
		case <-s.Lost():
			cause := w.audit.Explain(cmp.Or(s.Err(), context.Canceled))
			w.post(func() { r.state, r.cause = lost, cause })
		}
	})
}

// check runs stages, and then gives the verdict.
func (w *worker) check(ctx context.Context, stages ...engine.Stage) {
	_ = w.audit.RunStages(ctx, stages...) // the stages and the report show how they ended
	if w.run.ctx.Err() == nil {
		w.report(w.m.settle)
	}
}

// report judges what has happened so far, shows that, and then calls shown.
func (w *worker) report(shown func()) {
	w.reporting.Lock()
	defer w.reporting.Unlock()
	d := newDigest(w.audit.Report(), w.journal, w.baseline)
	w.post(func() {
		w.m.present(d)
		shown()
	})
}

const (
	// restTime is the least time between two doings of paced work.
	restTime = 40 * time.Millisecond
	// relistRest is longer, as a server may announce a change with every listing.
	relistRest = 500 * time.Millisecond
)

// pace does work after each ring of the bell, and rests in between, so that a flood leaves most of the time to others.
func (w *worker) pace(b bell, work func()) {
	w.spawn(func() {
		for rest := time.Duration(0); w.await(time.After(rest)); {
			select {
			case <-w.run.ctx.Done():
				return
			case <-b:
			}
			began := time.Now()
			work()
			rest = min(max(restTime, 4*time.Since(began)), time.Second)
		}
	})
}

func (w *worker) await(timer <-chan time.Time) bool {
	select {
	case <-w.run.ctx.Done():
		return false
	case <-timer:
		return true
	}
}
