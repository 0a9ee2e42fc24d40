package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"mcploupe/engine"
	"mcploupe/engine/config"
	"mcploupe/engine/contract"
	"mcploupe/engine/judge"
	"mcploupe/engine/session"
	"mcploupe/engine/trace"
)

// planFlags are those of every command that works on a target.
type planFlags struct {
	*app
	cmd    *cobra.Command
	target targetFlags

	protocol   trace.Revision
	timeout    duration
	maxMessage size
	threshold  string
	configPath string
	baseline   string
	clients    []string
	// old is the target that diff compares with, which the flags reach too.
	old engine.Target
	// config is the file that plan has read, or the one that an edit would create.
	config *config.Config
	// notify tells the user what is no error.
	notify func(string)
	// classes are those that the command judges.
	classes []judge.Class
}

// addTarget gives a command the flags that name a target and say how to reach it.
func (a *app) addTarget(cmd *cobra.Command) *planFlags {
	f := &planFlags{app: a, cmd: cmd, timeout: duration(session.DefaultTimeout), notify: note}
	cmd.Long = cmp.Or(cmd.Long, cmd.Short+".") + "\n\n" + targetHelp + defaultTargetHelp
	cmd.Flags().SortFlags = false
	f.target.add(cmd)
	addChoice(cmd, &f.protocol, "protocol", "", "speak, or judge a file by, this revision", trace.Revisions...)
	cmd.Flags().Var(&f.timeout, "timeout", "deadline of each wait")
	addMaxMessage(cmd, &f.maxMessage)
	cmd.Flags().StringVar(&f.output.trace, "save-trace", "", "write all that was said to `FILE`, with secrets masked")
	cmd.Flags().StringVar(&f.configPath, "config", "", "read this `FILE` in place of "+config.DefaultPath+", and run its tests against any target")
	return f
}

// addJudging makes the command judge these classes, and gives it the flags for that.
func (f *planFlags) addJudging(classes ...judge.Class) {
	f.classes = classes
	addThreshold(f.cmd, &f.threshold)
	if f.judges(judge.Security) {
		f.cmd.Flags().StringVar(&f.baseline, "baseline", "", "report how the contract has changed since this snapshot `FILE`")
	}
	if f.judges(judge.Functional) {
		f.cmd.Flags().StringSliceVar(&f.clients, "client", nil, "make what breaks this client high; repeatable. `NAME` is one of: "+strings.Join(judge.Clients, ", "))
		completeWith(f.cmd, "client", judge.Clients)
	}
	f.addReports(f.cmd)
}

func (f *planFlags) judges(class judge.Class) bool { return slices.Contains(f.classes, class) }

func addThreshold(cmd *cobra.Command, threshold *string) {
	addChoice(cmd, threshold, "threshold", "", "least severity that fails (default high)", "high", "medium", "low")
}

// severity returns the severity that a choice flag names, or 0.
func severity(name string) (s judge.Severity) {
	_ = s.UnmarshalText([]byte(name)) // only "", for a flag that was not given, fails
	return s
}

var errNoTarget = errors.New("no target: give a URL, a file, -- COMMAND, --server NAME or --demo, or write a mcploupe.yaml with mcploupe init")

// plan returns what the command line asks for, given the operands that the command itself has not used. The
// configuration fills in what no flag says. Without a target, the plan is still good for one that is picked later,
// and the error is errNoTarget.
func (f *planFlags) plan(named, command []string) (plan engine.Plan, err error) {
	if f.config, err = config.Load(f.configPath, f.catalog, f.masker); err != nil {
		return plan, err
	}
	plan = f.flagged()
	plan.Protocol = cmp.Or(plan.Protocol, f.config.Protocol)
	if !f.cmd.Flags().Changed("timeout") {
		plan.Timeout = cmp.Or(f.config.Timeout, plan.Timeout)
	}
	if err := f.setJudging(&plan); err != nil {
		return plan, err
	}
	target, err := f.target.choose(named, command)
	if err == nil && (target.IsZero() || f.target.server == "" && f.config.Owns(target)) {
		target, err = f.config.Target()
	}
	switch {
	case err != nil:
		return plan, err
	case target.IsZero():
		return plan, errNoTarget
	}
	f.noteIdleFlags(command, target, f.old)
	if err := f.output.spare(f.config.Path, target.File); err != nil {
		return plan, err
	}
	err = f.aim(&plan, target)
	return plan, err
}

// flagged returns the part of a plan that takes only the flags.
func (f *planFlags) flagged() engine.Plan {
	return engine.Plan{
		Command: reportName(f.cmd), Version: version, Masker: f.masker, Protocol: f.protocol,
		Timeout: time.Duration(f.timeout), MaxMessage: int(f.maxMessage), SaveTrace: f.output.trace,
	}
}

func (f *planFlags) setJudging(plan *engine.Plan) error {
	if f.cmd.Annotations[judges] == "" {
		return nil
	}
	plan.Rules = f.catalog.Of(f.classes...)
	plan.Options = judge.Options{Threshold: cmp.Or(severity(f.threshold), f.config.Threshold), Suppressions: f.config.Suppressions}
	if slices.Equal(f.classes, judge.Classes) {
		plan.Options.Registry = f.catalog.Registry()
	}
	for _, name := range f.clients {
		if name = strings.ToLower(name); !slices.Contains(judge.Clients, name) {
			return fmt.Errorf("--client: unknown client %q; use one of %s", name, strings.Join(judge.Clients, ", "))
		}
		plan.Options.Clients = append(plan.Options.Clients, name)
	}
	if f.clients == nil {
		plan.Options.Clients = f.config.Clients
	}
	return nil
}

// aim gives a plan its target, and what depends on that: credentials, the baseline, and the tests as one more stage.
func (f *planFlags) aim(plan *engine.Plan, target engine.Target) (err error) {
	if f.judges(judge.Functional) {
		tests, withheld, err := f.config.Tests(target)
		switch {
		case err != nil:
			return err
		case withheld > 0 && !target.Live():
			f.notify(fmt.Sprintf("the tests of %s are not run, as they need a live server", f.config.Path))
		case withheld > 0:
			f.notify(fmt.Sprintf("the tests of %s are not run, as this is not its target; --config %[1]s runs them", f.config.Path))
		case len(tests) > 0:
			plan.Stages, plan.Listen = append(slices.Clip(plan.Stages), config.Stage(tests)), true
		}
	}
	plan.Target = target
	if err = f.equip(&plan.Target); err == nil && f.judges(judge.Security) {
		plan.Target.Teach(f.masker) // so that both sides of a change are masked alike
		plan.Options.Baseline, plan.Options.BaselinePath, err = f.readBaseline(target)
	}
	return err
}

func (f *planFlags) readBaseline(target engine.Target) (baseline *contract.Contract, path string, err error) {
	if path = f.baseline; !f.cmd.Flags().Changed("baseline") {
		path, err = f.config.Baseline()
		if path != "" && f.config.IsForAnother(target) {
			f.notify(fmt.Sprintf("drift is measured from %s, as %s says, although this is not its target; --baseline '' turns that off", path, f.config.Path))
		}
	}
	if err = cmp.Or(err, f.output.spare(path)); path == "" || err != nil {
		return nil, "", err
	}
	plan := f.flagged()
	plan.Target.File = path
	if baseline, err = engine.ReadContract(f.cmd.Context(), plan); err != nil {
		return nil, "", fmt.Errorf("baseline: %w\nTo write one: mcploupe inspect --save-snapshot %s", err, path)
	}
	return baseline, f.masker.Text(filepath.ToSlash(path)), nil
}
