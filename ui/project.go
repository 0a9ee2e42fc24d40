package ui

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"mcploupe/engine/config"
	"mcploupe/engine/contract"
	"mcploupe/engine/judge"
	"mcploupe/ui/render"
)

// edit changes the project's configuration in the background, and has the judge follow, so that the screen agrees with
// the next headless run.
func (m *model) edit(change func(*config.Config) error, done string) {
	w := m.run.worker
	m.background(func() func() {
		w.editing.Lock()
		err := change(w.config)
		if err == nil {
			w.audit.Locked(func(j *judge.Judge) { j.Suppress(w.config.Suppressions) })
		}
		w.editing.Unlock()
		w.report(func() {})
		return func() { m.conclude(err, fmt.Sprintf(done, w.config.Path)) }
	})
}

// suppress asks why the finding under the cursor should not count, or lets a suppressed one count again.
func (p *findingsPane) suppress() {
	m, f := p.m, p.finding
	if p.choice.suppressed {
		p.undoable = slices.DeleteFunc(p.undoable, func(s suppression) bool { return s.Rule == f.Rule && s.Subject == f.Subject })
		m.edit(func(c *config.Config) error { return c.Unsuppress(f.Rule, f.Subject) }, unsuppressed)
		return
	}
	about := fmt.Sprintf("Why is this fine for %s? The reason goes into %s, and the finding no longer counts, here or in CI.",
		either(f.Subject == string(contract.Server), "this server", f.Subject), m.run.worker.config.Path)
	m.ask("Suppress "+f.Rule, about, "", func(reason string) {
		s := judge.Suppression{Rule: f.Rule, Subject: f.Subject, Reason: reason}
		m.edit(func(c *config.Config) error {
			undo, err := c.Suppress(s)
			if err == nil {
				m.post(func() { p.undoable = append(p.undoable, suppression{s, undo}) })
			}
			return err
		}, "suppressed in %s; u undoes that")
	})
}

// suppression is one that was made in this UI.
type suppression struct {
	judge.Suppression
	undo config.Undo
}

const unsuppressed = "removed the suppression from %s"

func (p *findingsPane) undo() {
	last := len(p.undoable) - 1
	p.m.edit(p.undoable[last].undo, unsuppressed)
	p.undoable = p.undoable[:last]
}

// acceptBaseline saves the contract, and from then on measures drift from it.
func (m *model) acceptBaseline() {
	w, report := m.run.worker, m.digest.report
	w.editing.Lock()
	path, _ := w.config.Baseline() // one that cannot be named is no suggestion
	w.editing.Unlock()
	m.askFile("Accept as the baseline", "Save the contract as it is now, and report each later change to it.", cmp.Or(path, "mcploupe.baseline.json"),
		func(path string) error { return render.Snapshot(report).Save("json", path) },
		func(path string) {
			m.edit(func(c *config.Config) error {
				w.reporting.Lock()
				defer w.reporting.Unlock()
				w.baseline = report.Contract
				w.audit.Locked(func(j *judge.Judge) { j.SetBaseline(report.Contract, filepath.ToSlash(path)) })
				return c.SetBaseline(path)
			}, "%s names the new baseline")
		})
}

// saveTest adds the last call to the project's tests, expecting it to end as it did.
func (c *callScreen) saveTest() {
	m, a := c.m, c.last
	o, failed := a.operation, a.result.response.Failed()
	about := "Name the test. Every check and every restart will send the same again, and expect " + either(failed, "an error", "success") + "."
	m.ask("Save as a test", about, verbs[o.Kind]+" "+o.Name, func(name string) {
		test := config.Test{Name: name, Kind: o.Kind, Item: o.Name, Arguments: o.Arguments, Answers: a.answers, Expect: config.Expectation{Error: failed}}
		target := m.run.worker.plan.Target
		m.edit(func(c *config.Config) error { return c.AddTest(target, test) }, "saved the test in %s")
	})
}
