package ui

import (
	"bytes"
	"context"
	"encoding/base64"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"mcploupe/checks"
	"mcploupe/engine"
	"mcploupe/engine/config"
	"mcploupe/engine/judge"
	"mcploupe/engine/secret"
	"mcploupe/engine/session"
	"mcploupe/engine/wire"
	"mcploupe/themes"
)

// user works the real model as Bubble Tea would, and waits for what the screen shows.
type user struct {
	testing.TB
	m        *model
	terminal bytes.Buffer
	// judged is how many events there were when rests last had them judged.
	judged int32
}

// sourceOf plans as the command line does, with the configuration of the working directory.
func sourceOf(catalog judge.Catalog, target engine.Target, changes ...func(*engine.Plan)) Source {
	return Source{Name: "fixture", Detail: "the fixture", Words: []string{"--demo"}, Plan: func(func(string)) (engine.Plan, *config.Config, error) {
		plan := engine.Plan{Command: "check", Version: "0.0.0", Target: target, Rules: catalog.Rules, Masker: new(secret.Masker)}
		project, err := config.Load("", catalog, plan.Masker)
		if err != nil {
			return plan, nil, err
		}
		if plan.Options.Suppressions = project.Suppressions; catalog.Registry != nil {
			plan.Options.Registry = catalog.Registry()
		}
		tests, _, err := project.Tests(target)
		if len(tests) > 0 {
			plan.Stages = []engine.Stage{config.Stage(tests)}
		}
		for _, change := range changes {
			change(&plan)
		}
		return plan, project, err
	}}
}

// fixture is the test binary as one of the servers of TestMain.
func fixture(t testing.TB, args ...string) engine.Target {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	command := &wire.Command{Args: append([]string{self}, args...)}
	return engine.Target{Server: session.Server{Command: command}}
}

func start(t testing.TB, options Options) *user {
	t.Setenv("NO_COLOR", "")
	t.Setenv("COLORFGBG", "")
	u := &user{TB: t}
	if options.Theme = themes.NameAuto; options.Sources == nil {
		options.Sources = func() []Source { return nil }
	}
	u.m = newModel(context.Background(), options, &u.terminal, lipgloss.NewRenderer(io.Discard))
	t.Cleanup(func() {
		if err := u.m.close(); err != nil {
			t.Error(err)
		}
	})
	u.m.Init()
	u.resize(140, 44)
	return u
}

// open starts the UI on a target in an empty project, and waits for its verdict.
func open(t testing.TB, target engine.Target, changes ...func(*engine.Plan)) *user {
	t.Chdir(t.TempDir())
	return openWith(t, checks.Catalog(), target, changes...)
}

func openWith(t testing.TB, catalog judge.Catalog, target engine.Target, changes ...func(*engine.Plan)) *user {
	return start(t, Options{Catalog: catalog, Start: new(sourceOf(catalog, target, changes...))}).settles()
}

func (u *user) resize(width, height int) { u.m.Update(tea.WindowSizeMsg{Width: width, Height: height}) }

func (u *user) inColour() *user {
	u.m.renderer.SetColorProfile(termenv.TrueColor)
	*u.m.Theme = *themes.New(u.m.renderer, themes.Dark)
	return u
}

var keysByName = func() map[string]tea.KeyType {
	keys := map[string]tea.KeyType{"space": tea.KeySpace}
	for key := tea.KeyF20; key <= tea.KeyBackspace; key++ {
		keys[key.String()] = key
	}
	return keys
}()

// keyNamed takes the name of a key. Any other word is typed.
func keyNamed(name string) tea.KeyMsg {
	if named, known := keysByName[name]; known {
		return tea.KeyMsg{Type: named}
	}
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(name)}
}

// presses each key once the UI is at rest, so that what a key does never depends on how fast the machine is.
func (u *user) presses(keys ...string) *user {
	u.Helper()
	for _, name := range keys {
		u.rests().hurries(name)
	}
	return u
}

// hurries presses keys before anything that is done in the background can show.
func (u *user) hurries(keys ...string) *user {
	for _, name := range keys {
		u.m.Update(keyNamed(name))
		u.m.View()
	}
	return u
}

// clicks on the first place that shows a text.
func (u *user) clicks(text string) *user {
	u.Helper()
	u.sees(text).rests()
	for y, line := range strings.Split(u.m.View(), "\n") {
		if before, _, found := strings.Cut(line, text); found {
			u.m.Update(tea.MouseMsg{X: lipgloss.Width(before), Y: y, Button: tea.MouseButtonLeft})
			break
		}
	}
	return u
}

// chooses searches the list for something, and opens it.
func (u *user) chooses(name string) *user { return u.presses("/", name, "enter", "enter") }

const patience = time.Minute

func (u *user) until(what string, done func() bool) *user {
	u.Helper()
	for deadline := time.After(patience); !done(); {
		select {
		case <-u.m.rung:
			u.m.Update(delivery{})
		case <-deadline:
			u.Fatalf("waited in vain for %s:\n%s", what, u.m.View())
		}
	}
	return u
}

// rests waits until all that has been said so far is judged, listed and searched. A call or a check may still be running.
func (u *user) rests() *user {
	u.Helper()
	m := u.m
	m.journal.mu.Lock()
	events := m.journal.events.count
	m.journal.mu.Unlock()
	if m.run != nil && m.run.worker != nil && m.run.state != opening && events != u.judged {
		u.judged = events
		m.run.worker.report(func() {})
		m.Update(delivery{})
	}
	return u.until("the UI to rest", func() bool {
		p := m.timeline
		p.catchUp()
		return !p.scanning && p.stopSearch == nil && !p.loading.running && !p.seeking.running && !m.contract.search.running && !m.findings.sorting.running
	})
}

func (u *user) settles() *user {
	u.Helper()
	return u.until("the checks to end", func() bool { return !u.m.run.busy() }).rests()
}

// sees waits until the screen shows each text. A space stands for any gap, and ⋯ for anything on one line.
func (u *user) sees(texts ...string) *user {
	u.Helper()
	for _, text := range texts {
		pattern := patternOf(text)
		u.until(text, func() bool { return pattern.MatchString(u.m.View()) })
	}
	return u
}

func (u *user) seesNo(text string) *user {
	u.Helper()
	pattern := patternOf(text)
	return u.until("the end of "+text, func() bool { return !pattern.MatchString(u.m.View()) })
}

func patternOf(text string) *regexp.Regexp {
	return regexp.MustCompile(strings.NewReplacer(" ", " +", "⋯", ".*").Replace(regexp.QuoteMeta(text)))
}

// copied checks what was last put on the clipboard.
func (u *user) copied(want string) {
	u.Helper()
	written := u.terminal.String()
	got, _ := base64.StdEncoding.DecodeString(strings.TrimSuffix(written[strings.LastIndex(written, ";")+1:], "\a"))
	if string(got) != want {
		u.Errorf("copied %q, want %q", got, want)
	}
}

func (u *user) file(path string) string {
	u.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		u.Fatal(err)
	}
	return string(text)
}

func (u *user) write(path, text string) {
	u.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		u.Fatal(err)
	}
}

// headless returns the report of a run without the UI, on the same target and in the same project.
func (u *user) headless() *judge.Report {
	u.Helper()
	plan, _, err := u.m.run.source.Plan(nil)
	if err != nil {
		u.Fatal(err)
	}
	return engine.Run(u.Context(), plan)
}
