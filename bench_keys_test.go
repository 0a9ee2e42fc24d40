//go:build bench && linux

package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

const (
	// keyRepeat is how fast a key that is held down repeats.
	keyRepeat = 30 * time.Millisecond
	// stillness is longer than a spinner waits between its frames.
	stillness = 150 * time.Millisecond
)

// key is one that changes the screen. A busy UI draws frames of its own, so a key is pressed at once only if its frame
// is known by a text that it brings. Any other waits for a still screen, and takes the next frame for its own.
type key struct{ name, brings string }

var keyCodes = map[string]string{
	"enter": "\r", "esc": "\x1b", "tab": "\t", "space": " ",
	"up": "\x1b[A", "down": "\x1b[B", "right": "\x1b[C", "pgup": "\x1b[5~", "pgdn": "\x1b[6~",
}

func keys(names string) (all []key) {
	for name := range strings.FieldsSeq(names) {
		all = append(all, key{name: name})
	}
	return all
}

// search types a word, each letter while the search for those before may go on.
func search(word string) []key {
	all := []key{{"/", "enter done"}}
	for i := range word {
		all = append(all, key{word[i : i+1], " / " + word[:i+1]})
	}
	return all
}

// press returns the time from writing a key until the first output of its frame.
func (t *terminal) press(b *testing.B, k key) time.Duration {
	b.Helper()
	if k.brings == "" {
		for drawn := true; drawn; {
			_, drawn = t.draw(b, stillness)
		}
	} else {
		for due := time.Now().Add(keyRepeat); time.Now().Before(due); {
			t.draw(b, time.Until(due))
		}
		if t.has(k.brings) {
			b.Fatalf("%q is there before the key %s:\n%s", k.brings, k.name, t.screen())
		}
	}
	written := time.Now()
	must(t.tty.WriteString(cmp.Or(keyCodes[k.name], k.name)))
	for deadline := written.Add(5 * time.Second); ; {
		began, drawn := t.draw(b, time.Until(deadline))
		if !drawn {
			b.Fatalf("the key %q draws nothing:\n%s", k, t.screen())
		}
		if began.After(written) && t.has(k.brings) {
			return began.Sub(written)
		}
	}
}

// do presses keys that only lead to those that are timed.
func (t *terminal) do(b *testing.B, script []key) {
	b.Helper()
	for _, k := range script {
		t.press(b, k)
	}
}

// stopwatch gathers the times of keys.
type stopwatch struct {
	*testing.B
	names []string
	times []time.Duration
}

func (s *stopwatch) press(t *terminal, script ...key) {
	s.Helper()
	for _, k := range script {
		s.names, s.times = append(s.names, k.name), append(s.times, t.press(s.B, k))
	}
}

func timeKeys(b *testing.B, name string, round func(*stopwatch)) {
	b.Run(name, func(b *testing.B) {
		s := &stopwatch{B: b}
		for b.Loop() {
			round(s)
		}
		reportTimes(b, s.times)
		b.ReportMetric(float64(len(s.times)), "keys")
		worst := slices.Index(s.times, slices.Max(s.times))
		b.Logf("the worst is the last of: %s", strings.Join(s.names[max(worst-4, 0):worst+1], " "))
	})
}

// tour is for a UI that is busy: it goes through the panes, and opens the help and a search.
var tour = slices.Concat(
	[]key{{"2", "[2 Checks"}, {"3", "[3 Findings"}, {"4", "[4 Timeline"}, {"?", "esc close"}, {"esc", "q quit"}},
	search("get"), []key{{"esc", "q quit"}, {"1", "[1 Contract"}},
)

// tourUntil makes whole tours, until one ends with a text on the screen.
func (s *stopwatch) tourUntil(t *terminal, text string) {
	for s.press(t, tour...); !t.has(text); s.press(t, tour...) {
		if time.Since(t.began) > longestWait {
			s.Fatalf("the UI does not show %q:\n%s", text, t.screen())
		}
	}
}

// panes has the main keys of each pane, and none that writes a file, restarts or quits. Each script leaves its pane as it found it.
var panes = []struct {
	name, number string
	script       []key
}{
	{"contract", "1", slices.Concat(
		keys("G g pgdn pgup G g ] down up r r y right esc enter esc f esc ? esc"), search("get"), keys("enter esc"))},
	{"checks", "2", slices.Concat(
		keys("G space down up space g down up pgdn pgup right esc enter esc"), search("tool"), keys("enter esc"))},
	{"findings", "3", slices.Concat(
		keys("G g down up pgdn pgup m m l l h h i i c c c c s s s s b b b X X y enter esc x esc w esc right esc"), search("tool"), keys("enter esc"))},
	{"timeline", "4", slices.Concat(
		keys("g G up pgup pgdn g n N s s s s s m m d d d p p f f z z a esc"), search("tools"), keys("enter g G enter tab down G esc esc"))},
}

func timePanes(b *testing.B, t *terminal) {
	for _, pane := range panes {
		timeKeys(b, pane.name, func(s *stopwatch) {
			if !t.has("[" + pane.number + " ") {
				s.press(t, key{name: pane.number})
			}
			s.press(t, pane.script...)
		})
	}
}

// BenchmarkKeysContract has a server with 10,000 tools, and about ten findings for each.
func BenchmarkKeysContract(b *testing.B) {
	t := startUI(b, replayed(b, map[string]string{"tools/list": readCorpus(b).toolList(contractShape{tools: 10_000, flawed: true})})...)
	defer t.quit(b)
	t.shows(b, "FAIL")
	b.Log(t.lines[1])
	timePanes(b, t)
}

// BenchmarkKeysTrace has the trace with faults, as that leaves no pane empty.
func BenchmarkKeysTrace(b *testing.B) {
	for _, events := range traceSizes {
		b.Run(fmt.Sprint(events), func(b *testing.B) {
			path := writeTrace(b, traceShape{inFlight: 1, faulty: true}, events)
			timeKeys(b, "loading", func(s *stopwatch) {
				t := startUI(s.B, path)
				defer t.quit(s.B)
				t.shows(s.B, "tools/call")
				s.tourUntil(t, "FAIL")
			})
			t := startUI(b, path)
			defer t.quit(b)
			t.shows(b, "FAIL")
			timePanes(b, t)
		})
	}
}

// BenchmarkKeysResult has a result of 50 MB.
func BenchmarkKeysResult(b *testing.B) {
	for _, o := range largeResults {
		b.Run(o.name, func(b *testing.B) {
			target := serverOf(b, o, 50e6)
			call := func(s *stopwatch) *terminal {
				t := startUI(s.B, target...)
				t.shows(s.B, verdicts...)
				t.do(s.B, slices.Concat(search(o.name), keys("enter enter"), keys(either(o == &takeScreenshot, "space", "a"))))
				s.press(t, key{name: "enter"})
				return t
			}
			timeKeys(b, "arriving", func(s *stopwatch) {
				t := call(s)
				defer t.quit(s.B)
				s.tourUntil(t, " MB")
			})
			t := call(&stopwatch{B: b})
			defer t.quit(b)
			t.shows(b, " MB")
			timeKeys(b, "result", func(s *stopwatch) {
				if o != &takeScreenshot { // which takes one line
					s.press(t, keys("down pgdn G pgup g / i d enter n N g")...)
				}
				s.press(t, keys("r down G g space space / t e x t enter g r")...)
			})
			t.do(b, keys("esc esc g"))
			timePanes(b, t)
		})
	}
}
