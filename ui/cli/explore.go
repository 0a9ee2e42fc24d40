package cli

import (
	"cmp"
	"context"
	"os"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"mcploupe/engine/judge"
	"mcploupe/engine/textfile"
	"mcploupe/themes"
	"mcploupe/ui"
)

func (a *app) exploreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "mcploupe [TARGET]", Short: "Explore an MCP server and judge it",
		Long: "mcploupe shows what an MCP server offers and says on the wire, and judges it.\n" +
			"With no command it opens the terminal UI; with --output, or with no terminal, it is check.",
		Example: "  mcploupe --demo\n  mcploupe -- node server.js\n  mcploupe check https://example.com/mcp",
		Args:    cobra.ArbitraryArgs,
	}
	f, check := a.addCheck(cmd, judge.Classes...), cmd.RunE
	theme := themes.NameAuto
	addChoice(cmd, &theme, "theme", "", "colours of the UI", themes.Names...)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if a.output.format != "" || a.output.reports != nil || !interactive() {
			return check(cmd, args)
		}
		return f.explore(theme, args)
	}
	return cmd
}

func interactive() bool {
	return term.IsTerminal(os.Stdin.Fd()) && term.IsTerminal(os.Stdout.Fd()) && os.Getenv("TERM") != "dumb"
}

func (f *checkFlags) explore(theme themes.Name, args []string) error {
	options := ui.Options{Theme: theme, Catalog: f.catalog, Sources: f.sources, Typed: f.typedSource, Official: f.official.stage(), SignIn: f.signIn}
	given := pick{targetFlags: f.target}
	given.named, given.command = operands(f.cmd, args)
	target, err := f.target.choose(given.named, given.command)
	if err != nil {
		return err
	}
	if _, err := os.Stat(target.File); target.File != "" && err != nil { // the UI would open on nothing but this error
		return textfile.Unreadable(target.File, err)
	}
	if !target.IsZero() {
		options.Start = new(f.source(cmp.Or(f.target.server, nameOf(target)), "", summaryOf(target), given))
	}
	ctx := f.cmd.Context()
	planning, stopPlanning := context.WithCancel(ctx)
	defer stopPlanning()
	context.AfterFunc(planning, textfile.Interrupt) // leaving by a key ends the wait for a pipe, as a signal does
	f.cmd.SetContext(planning)
	options.Left = stopPlanning
	return ui.Run(ctx, options)
}
