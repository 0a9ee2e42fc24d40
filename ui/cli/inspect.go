package cli

import (
	"github.com/spf13/cobra"

	"mcploupe/engine"
	"mcploupe/ui/render"
)

func (a *app) inspectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "inspect [TARGET]", Short: "Show what a server offers, and its fingerprint",
		Long:    "Show what a server offers, and its fingerprint. The JSON output is the snapshot that --baseline and diff read.",
		Example: "  mcploupe inspect --demo\n  mcploupe inspect --save-snapshot baseline.json -- node server.js",
	}
	f := a.addTarget(cmd)
	cmd.Flags().StringVar(&a.output.snapshot, "save-snapshot", "", "write the JSON output to `FILE`, which a run that fails leaves as it was")
	a.addOutput(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		plan, err := f.plan(operands(cmd, args))
		if err != nil {
			return err
		}
		report := f.run(plan).Report
		if path := a.output.snapshot; path != "" {
			if engine.RequireWhole(report); report.Error == nil {
				a.output.reports = reportFiles{{"json", path}}
			}
		}
		snapshot := render.Snapshot(report)
		if a.finish(snapshot); a.output.snapshot != "" && snapshot.Error == nil {
			note("wrote the snapshot " + a.output.snapshot)
		}
		return nil
	}
	return cmd
}
