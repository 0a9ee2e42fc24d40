// Package official runs the official conformance runner against a server, through a gated proxy. The verdicts are the
// runner's: all that is decided here is which of them are about the server.
package official

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"mcploupe/engine"
	"mcploupe/engine/failure"
	"mcploupe/engine/judge"
)

const (
	// StageName names the stage in a run's progress.
	StageName = "Official"
	// Source marks the runner's findings.
	Source = "official runner"
	// Prefix begins the rule of those findings, and the probe of the runner's connections.
	Prefix = "official/"
)

// Options say how to run the runner. The zero Options fetch it with npx and run every scenario.
type Options struct {
	// Runner is the path of its program.
	Runner    string
	Scenarios []string
	// AllowTools are those, beside its own fixtures, that the runner may call.
	AllowTools []string
	// AllowResources begin the URIs that it may read.
	AllowResources []string
}

// Stage returns the stage that runs the runner, and has the judge adopt each verdict as it comes.
// It is the last of its plan.
func Stage(options Options) engine.Stage {
	return engine.Stage{Name: StageName, Run: func(ctx context.Context, a *engine.Audit) error {
		if slices.Contains(options.AllowResources, "") { // as from an unset variable
			return failure.New(failure.Usage, "an empty --allow-resource would allow every read; give a prefix such as skill://")
		}
		offered := a.Contract()
		if offered == nil {
			return failure.New(failure.Usage, "the official runner needs a connection to a live server")
		}
		dir, err := os.MkdirTemp("", "mcploupe-")
		if err != nil {
			return failure.New(failure.Output, "cannot make a folder for the runner's results: %v", err)
		}
		defer func() { _ = os.RemoveAll(dir) }()

		r := &run{audit: a, runner: &runner{dir: dir, cache: openCache(dir), timeout: a.Plan().Timeout}, server: &server{offered, a.Plan().Target.Endpoint, options}}
		a.Advance(0, 0, "starting the runner")
		if err := r.runner.locate(ctx, options.Runner); err != nil {
			return err
		}
		if err := r.choose(options.Scenarios); err != nil {
			return err
		}
		a.Release() // a server that holds a lock or a port cannot run twice
		if len(options.Scenarios) == 0 && len(r.due()) > 1 {
			if err := r.together(ctx); err != nil {
				return err
			}
		}
		return r.oneByOne(ctx)
	}}
}

// run is one run of the stage.
type run struct {
	audit   *engine.Audit
	runner  *runner
	server  *server
	entries []*entry
	// settled counts the entries that have been run.
	settled int
}

// entry is a chosen scenario, and how it stands.
type entry struct {
	scenario
	verdict
	due bool
}

// choose enters the scenarios that were named, or else those of the server's revision.
func (r *run) choose(names []string) error {
	var fitting []string
	for _, s := range r.runner.offers {
		if r.server.speaks(s) {
			fitting = append(fitting, s.name)
		}
		if slices.Contains(names, s.name) || len(names) == 0 && r.server.speaks(s) {
			r.enter(s)
		}
	}
	if len(fitting) == 0 {
		return failure.New(failure.Unsupported, "this runner has no scenario for %s, the revision that the server speaks; "+
			"ask for another with --protocol, or use another runner", r.server.Revision)
	}
	for _, name := range names {
		if !slices.ContainsFunc(r.entries, func(e *entry) bool { return e.name == name }) {
			return failure.New(failure.Usage, "the runner has no scenario %q; for %s it has %s", name, r.server.Revision, strings.Join(fitting, ", "))
		}
	}
	r.publish()
	return nil
}

func (r *run) enter(s scenario) {
	e := &entry{s, verdict{outcome: judge.NotObserved, reason: "it has not been run"}, true}
	if reason := r.server.exempts(s); reason != "" {
		e.verdict, e.due = verdict{outcome: judge.NotApplicable, reason: reason}, false
	}
	r.entries = append(r.entries, e)
}

func (r *run) due() []*entry {
	return slices.DeleteFunc(slices.Clone(r.entries), func(e *entry) bool { return !e.due })
}

// settle gives an entry its verdict, or else the reason that it has none.
func (r *run) settle(e *entry, v verdict, err error) {
	if err != nil {
		v.outcome = judge.NotObserved
		v.reason, _, _ = strings.Cut(r.audit.Explain(err).Message, "\n")
	}
	e.verdict, e.due = v, false
	r.settled++
	r.publish()
}

func (r *run) publish() {
	var cases []judge.Case
	var findings []judge.Finding
	for _, e := range r.entries {
		cases = append(cases, judge.Case{Name: e.name, Outcome: e.outcome, Reason: e.reason, Findings: e.findings})
		for _, f := range e.findings {
			findings = merge(findings, f)
		}
	}
	r.audit.Locked(func(j *judge.Judge) { j.Adopt(cases, findings) })
}

// oneByOne gives each scenario that is still due a process of its own. It goes on after the runner fails in one, but
// not after a timeout or the loss of the server.
func (r *run) oneByOne(ctx context.Context) (failed error) {
	for _, e := range r.due() {
		v, err := r.alone(ctx, e)
		if r.settle(e, v, err); err != nil && !failure.Is(err, failure.Runner) {
			return err
		}
		failed = cmp.Or(failed, err)
	}
	return failed
}

func (r *run) alone(ctx context.Context, e *entry) (verdict, error) {
	l := r.newLaunch(ctx)
	defer l.close()
	gated := l.begin(e)
	args := []string{"--scenario", e.name}
	if e.isFor(r.server.Revision) {
		args = append(args, "--spec-version", string(r.server.Revision))
	}
	output, ended := l.execute(gated, args...)
	v, err := l.conclude(ctx, e, gated, "", ended)
	if failure.Is(err, failure.Runner) {
		err = explain(ended, output, "in the scenario "+e.name+", "+err.Error(), "leave it out with --scenario, or "+remedy)
	}
	return v, err
}
