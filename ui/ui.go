// Package ui is the terminal UI: a root model that only routes, and a screen for each job.
//
// It judges nothing. All that may be slow happens in the background, and reaches the screens through the inbox.
package ui

import (
	"context"
	"errors"
	"os"
	"runtime"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"mcploupe/engine"
	"mcploupe/engine/config"
	"mcploupe/engine/judge"
	"mcploupe/themes"
)

// Options is what the command line hands to the UI.
type Options struct {
	Theme   themes.Name
	Catalog judge.Catalog
	// Start is opened at once. Without it, the picker offers Sources, and what Typed makes of a command line.
	Start   *Source
	Sources func() []Source
	Typed   func(words []string) Source
	// Official runs the official conformance runner.
	Official engine.Stage
	// SignIn gets a token for the plan's next connection. It shows the address at which the user consents.
	SignIn func(ctx context.Context, plan engine.Plan, show func(url string)) error
	// Left, if set, is called once the user has left. It ends whatever a Plan still waits for.
	Left func()
}

// Source is a target that can be opened.
type Source struct {
	// Name, Origin and Detail say in the picker what it is called, where it was found, and what opening it runs or reaches.
	Name, Origin, Detail string
	// Words name the target on a command line.
	Words []string
	// Plan is asked again at each restart, so that it sees the project's files as they then are. It may note what it leaves out.
	Plan func(note func(string)) (engine.Plan, *config.Config, error)
}

// Run shows the UI until the user leaves it or ctx ends. No server that it started outlives it.
func Run(ctx context.Context, options Options) error {
	defer spareThreads()()
	m := newModel(ctx, options, os.Stdout, lipgloss.NewRenderer(os.Stdout))
	program := tea.NewProgram(&painter{model: m, terminal: os.Stdout}, tea.WithFPS(1), tea.WithoutSignalHandler(), tea.WithAltScreen(), tea.WithMouseCellMotion())
	defer context.AfterFunc(ctx, program.Quit)() // tea.WithContext would close the input under its reader
	_, err := program.Run()
	if options.Left != nil {
		options.Left()
	}
	return errors.Join(err, m.close())
}

// spareThreads lets Go run more threads than there are cores, until restore is called. Go takes a thread from a busy
// goroutine only after 10 ms, and never during a long copy, so with few cores a key would wait for the background
// and the garbage collector. The system runs a thread that has slept at once.
func spareThreads() (restore func()) {
	before := runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 2)
	return func() { runtime.GOMAXPROCS(before) }
}
