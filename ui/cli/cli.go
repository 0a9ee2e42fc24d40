// Package cli is the command line: flags in, the engine, a renderer, and an exit code out.
package cli

import (
	"cmp"
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"mcploupe/engine/failure"
	"mcploupe/engine/judge"
	"mcploupe/engine/secret"
	"mcploupe/engine/textfile"
	"mcploupe/ui/heap"
	"mcploupe/ui/hush"
	"mcploupe/ui/render"
)

// version is set by the release build.
var version = "0.1.0"

// windDown is how long after a signal further ones are ignored, which is time enough to end a child.
const windDown = 3 * time.Second

// app is one run of the program.
type app struct {
	catalog judge.Catalog
	masker  *secret.Masker
	output  output
	// status is the exit code, once a command has finished.
	status int
}

// Main runs the command line, and returns the exit code.
func Main(catalog judge.Catalog) int {
	hush.Restore()
	heap.Pace()

	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, func() { time.AfterFunc(windDown, stop) }) // not on return, or a second signal could yet take the exit code
	context.AfterFunc(ctx, textfile.Interrupt)

	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a closed pipe must not end us before our children

	a := &app{catalog: catalog, masker: new(secret.Masker)}
	if cmd, err := a.root().ExecuteContextC(ctx); err != nil {
		a.abort(cmd, err)
	}
	return a.status
}

func (a *app) root() *cobra.Command {
	root := a.exploreCommand()
	root.Version, root.SilenceErrors, root.SilenceUsage = version, true, true
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		a.output.salvageFormat(os.Args[1:])
		return explainFlagError(cmd, err)
	})
	root.Args, root.SuggestionsMinimumDistance = mistypedCommand, 2
	root.PersistentPreRunE = func(cmd *cobra.Command, args []string) error {
		return cmp.Or(a.output.spareNamedFiles(cmd, args), emptyTarget(cmd, args))
	}
	cobra.EnableCommandSorting = false
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Explore:", []*cobra.Command{a.inspectCommand(), a.callCommand(), a.readCommand(), a.promptCommand()}},
		{"Judge:", []*cobra.Command{
			a.checkCommand(), a.testCommand(), a.securityCommand(), a.scanCommand(), a.riskReportCommand(),
			a.diffCommand(), a.validateCommand(), a.initCommand(),
		}},
		{"Reach:", []*cobra.Command{a.conformanceCommand(), a.recordCommand(), a.loginCommand(), a.logoutCommand(), a.cardCommand()}},
		{"Learn:", []*cobra.Command{a.rulesCommand(), a.requirementsCommand(), a.vectorsCommand(), a.demoCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, cmd := range group.commands {
			cmd.GroupID = group.title
			root.AddCommand(cmd)
		}
	}
	return root
}

// abort ends a command that has no report of its own to give.
func (a *app) abort(cmd *cobra.Command, err error) {
	report := judge.NewReport(reportName(cmd))
	if cmd.Annotations[judges] != "" {
		report.Findings = []judge.Finding{}
	}
	commandTarget(os.Args).Teach(a.masker) // the error may quote any of it
	cause := failure.From(err, failure.Usage)
	cause.Message = a.masker.Text(cause.Message)
	report.Fail(cause)
	a.finish(&render.Document{Report: report})
}

// reportName returns the command member of a command's report. With no command, the program is check.
func reportName(cmd *cobra.Command) string {
	switch {
	case !cmd.HasParent():
		return "check"
	case cmd.Parent().HasParent():
		return cmd.Parent().Name() + " " + cmd.Name()
	}
	return cmd.Name()
}
