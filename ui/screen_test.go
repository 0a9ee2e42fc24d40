package ui

import (
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"mcploupe/engine"
	"mcploupe/engine/contract"
	"mcploupe/engine/jsondoc"
	_ "mcploupe/engine/jsondoc/jsontest" // for its fixed seed
	"mcploupe/engine/judge"
	"mcploupe/engine/trace"
	"mcploupe/themes"
)

var update = flag.Bool("update", false, "write the golden screens and the manual's keys anew")

func golden(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, _ := os.ReadFile(path)
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("%s is out of date; go test ./ui -update writes it anew (-want +got):\n%s", path, diff)
	}
}

// smallCatalog keeps the golden screens from changing with the real rules.
var smallCatalog = judge.Catalog{Rules: []*judge.Rule{
	{
		ID: "stray-text", Class: judge.Protocol, Severity: judge.High, Title: "Text on stdout", Why: "Clients parse each line.", Fix: "Log to stderr.",
		Watch: func(w *judge.Watcher) {
			w.On(judge.Events(trace.KindText), func(*trace.Step) { w.Faultf(jsondoc.Value{}, "stdout has a line that is not JSON") })
		},
	},
	{
		ID: "bare-array", Class: judge.Functional, Severity: judge.Medium, Title: "An array has no items", Why: "Some clients refuse the tool.", Fix: "Add items.",
		Item: func(p *judge.Pass, item *contract.Item) {
			for name, property := range item.Value.Get("inputSchema").Get("properties").Members() {
				if property.Get("type").Str() == "array" {
					p.Faultf(property, "%s has no items", name)
				}
			}
		},
	},
	{ID: "never-seen", Class: judge.Security, Severity: judge.Low, Title: "Nothing shows it", Item: func(*judge.Pass, *contract.Item) {}},
}}

func openSession(t *testing.T) *user {
	path, err := filepath.Abs("../testdata/ui/session.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	return openWith(t, smallCatalog, engine.Target{File: path})
}

func TestWholeScreens(t *testing.T) {
	for _, size := range [][2]int{{80, 24}, {132, 30}} {
		u := openSession(t)
		u.resize(size[0], size[1])
		var screens strings.Builder
		for _, step := range [][]string{{"1", "Parameters"}, {"2", "Progress"}, {"3j", "Add items"}, {"4Gk ", "こころ"}} {
			for _, key := range step[0] {
				u.presses(string(key))
			}
			screens.WriteString(u.sees(step[1]).m.View() + "\n\n")
		}
		text := regexp.MustCompile(`Read [\d.]+ m?s *`).ReplaceAllStringFunc(screens.String(), func(took string) string { return fmt.Sprintf("%-*s", len(took), "Read") })
		golden(t, fmt.Sprintf("../testdata/ui/%dx%d.txt", size[0], size[1]), regexp.MustCompile(` +\n`).ReplaceAllString(text, "\n"))
	}
}

// TestAnyKeysKeepToTheScreen mashes the keyboard and the mouse, in colour, at any size.
func TestAnyKeysKeepToTheScreen(t *testing.T) {
	keys := strings.Fields("1 2 3 4 tab enter enter enter esc esc up down pgup pgdown left right space g G J K ] / ? r f n N s m d p z a b c h X e x y u C 本 ctrl+r ctrl+x ctrl+n ctrl+l")
	u := open(t, fixture(t, "demo")).inColour()
	rapid.Check(t, func(t *rapid.T) {
		width, height := rapid.IntRange(minWidth-2, 170).Draw(t, "width"), rapid.IntRange(minHeight-2, 50).Draw(t, "height")
		u.resize(width, height)
		for _, key := range rapid.SliceOfN(rapid.SampledFrom(keys), 6, 12).Draw(t, "keys") {
			u.m.Update(tea.MouseMsg{X: len(key) * width / 8, Y: int(key[0]) % height, Button: tea.MouseButton(len(key) % 6)})
			u.m.Update(delivery{})
			lines := strings.Split(u.presses(key).m.View(), "\n")
			if len(lines) > height || slices.ContainsFunc(lines, func(line string) bool { return ansi.StringWidth(line) > width }) {
				t.Fatalf("the screen does not keep to %d×%d:\n%s", width, height, ansi.Strip(u.m.View()))
			}
		}
	})
}

func TestTheThemeFollowsTheTerminalsAnswer(t *testing.T) {
	for answer, want := range map[string]themes.Palette{"11;rgb:fafa/fafa/fafa": themes.Light, "11;rgb:16/16/1e": themes.Dark, "11;rgb:?": themes.Neutral} {
		u := openSession(t)
		u.m.Update(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("]"), Alt: true})
		u.presses(answer[:4], answer[4:], "ctrl+g")
		if u.m.Accent.GetForeground() != want.Accent || u.m.tab != timelineTab {
			t.Errorf("%s gave the accent %v and the tab %d", answer, u.m.Accent.GetForeground(), u.m.tab)
		}
	}
}

func TestNoColorLeavesNoColour(t *testing.T) {
	u := openSession(t)
	t.Setenv("NO_COLOR", "1")
	renderer := lipgloss.NewRenderer(io.Discard)
	*u.m.Theme = *newLook(themes.NameDark, io.Discard, renderer).Theme
	screen := u.presses("3").m.View()
	if regexp.MustCompile(`\x1b\[([\d;]*;)?(3|4|9|10)\d[;m]`).MatchString(screen) || !strings.Contains(screen, "\x1b[7m") {
		t.Errorf("there is colour, or no highlight: %q", screen)
	}
}

// TestTheManualHasTheKeys visits each screen, and writes its bindings into the manual.
func TestTheManualHasTheKeys(t *testing.T) {
	path, err := filepath.Abs("../docs/ui.md")
	if err != nil {
		t.Fatal(err)
	}
	u := open(t, fixture(t, "demo"))
	var titles []string
	scopes := map[string][]binding{}
	for _, step := range [][]string{
		{"O", "Open"}, {"esc", "Tools"}, {"2", "Progress"}, {"3", "[h]"}, {"4", "exchange"}, {"1 / quote enter enter", "items *"},
		{"esc esc / refund enter enter A-1001 enter y", "The server asks"}, {"esc", "not refunded"},
	} {
		for _, s := range u.presses(strings.Fields(step[0])...).sees(step[1]).m.scopes() {
			if scopes[s.title] == nil {
				titles, scopes[s.title] = append(titles, s.title), s.bindings
			}
		}
	}
	shared := []string{"Anywhere", "In every pane", "In a list", "In a detail or a result"}
	var table strings.Builder
	for _, title := range append(shared, slices.DeleteFunc(titles, func(title string) bool { return slices.Contains(shared, title) })...) {
		fmt.Fprintf(&table, "\n### %s\n\n| Keys | Do |\n|---|---|\n", title)
		taken := map[string]bool{}
		for _, b := range scopes[title] {
			for _, key := range b.keyNames() {
				if taken[key] {
					t.Errorf("%s binds %s twice", title, key)
				}
				taken[key] = true
			}
			if title == "A server's question" && slices.ContainsFunc(scopes["Form"], func(other binding) bool { return other.help == b.help }) {
				continue
			}
			fmt.Fprintf(&table, "| `%s` | %s |\n", strings.Join(b.keyNames(), "` `"), b.help)
		}
	}
	const marker = "<!-- The rest is written from the binding table: go test ./ui -update -->\n"
	prose, _, _ := strings.Cut(u.file(path), marker)
	golden(t, path, prose+marker+table.String())
}

func TestSlicedWorkLeavesOutFramesButNotTheLast(t *testing.T) {
	u := openSession(t)
	u.rests()
	var terminal strings.Builder
	p := &painter{model: u.m, terminal: &terminal}
	p.View()
	shows := func(msg tea.Msg, text string) bool {
		terminal.Reset()
		p.due = time.Now().Add(time.Hour)
		p.Update(msg)
		p.View()
		return strings.Contains(terminal.String(), text)
	}
	u.m.post(func() {
		u.m.notice = "halfway"
		u.m.post(func() { u.m.notice = "all done" })
	})
	if shows(delivery{}, "halfway") {
		t.Error("a slice that more will follow is drawn")
	}
	if !shows(keyNamed("3"), "[3 Findings") {
		t.Error("a key is not drawn while work is waiting")
	}
	if !shows(delivery{}, "all done") {
		t.Error("the last slice is not drawn")
	}
}

func TestOnlyWhatHasChangedIsDrawn(t *testing.T) {
	u := openSession(t).presses("3")
	var terminal strings.Builder
	p := &painter{model: u.m, terminal: &terminal}
	drawn := func(msg tea.Msg) int {
		terminal.Reset()
		p.Update(msg)
		p.View()
		return strings.Count(terminal.String(), ansi.EraseEntireLine)
	}
	size := tea.WindowSizeMsg{Width: 80, Height: 24}
	if got := []int{drawn(size), drawn(keyNamed("f9")), drawn(keyNamed("u")), drawn(size)}; !slices.Equal(got, []int{24, 0, 1, 24}) {
		t.Errorf("a start, a key that does nothing, a notice and a resize drew %v lines", got)
	}
}
