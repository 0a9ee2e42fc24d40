package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"mcploupe/engine"
	"mcploupe/engine/judge"
	"mcploupe/engine/textfile"
)

var errOneSide = errors.New("name the two contracts: mcploupe diff OLD NEW")

func (a *app) diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "diff OLD NEW", Short: "Show how a contract has changed, and what that breaks",
		Long: "Show how a contract has changed, and what that breaks. OLD is a file or a URL, and NEW any TARGET.\n" +
			"What breaks a caller is high, changed text and what cannot be decided are medium, and the rest is info.",
		Example: "  mcploupe diff baseline.json https://example.com/mcp\n  mcploupe diff baseline.json -- node server.js",
	}
	f := a.addTarget(cmd)
	f.addJudging()
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		named, command := operands(cmd, args)
		if len(named) == 0 {
			return errOneSide
		}
		var err error
		if f.old, err = urlOrFile(named[0]); err != nil {
			return err
		}
		plan, err := f.plan(named[1:], command)
		if errors.Is(err, errNoTarget) {
			return errOneSide
		} else if err != nil {
			return err
		}
		if named[0] == textfile.Stdin && plan.Target.File == textfile.Stdin {
			return errors.New("only one side can be standard input")
		}
		old := f.flagged()
		old.Target = f.old
		if err := f.equip(&old.Target); err != nil {
			return err
		}
		plan.Rules = slices.DeleteFunc(a.catalog.Of(judge.Security), func(r *judge.Rule) bool { return !strings.HasPrefix(r.ID, "drift-") })
		report, err := compare(cmd.Context(), old, plan)
		if err == nil {
			a.finish(f.document(report, plan.Target))
		}
		return err
	}
	return cmd
}

// compare reads both sides at once, and judges the current one with the old as its baseline.
func compare(ctx context.Context, old, current engine.Plan) (*judge.Report, error) {
	progress := startProgress()
	defer progress.stop()
	current.Observer.Progress = progress.update
	old.Target.Teach(current.Masker) // before either is read, so that both are masked alike
	audit := engine.NewAudit(current)

	reading, ctx := errgroup.WithContext(ctx)
	reading.Go(func() error {
		baseline, err := engine.ReadContract(ctx, old)
		audit.Locked(func(j *judge.Judge) { j.SetBaseline(baseline, "") })
		return err
	})
	_ = audit.Open(ctx) // the report has the error
	audit.Close()
	if err := reading.Wait(); err != nil {
		return nil, err
	}
	report := audit.Report()
	engine.RequireWhole(report)
	return report, nil
}
