package ui

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"

	"mcploupe/checks"
	"mcploupe/engine"
	"mcploupe/engine/demo"
	"mcploupe/engine/judge"
	"mcploupe/engine/wire"
)

func summaries(findings []judge.Finding) (lines []string) {
	for _, f := range findings {
		lines = append(lines, f.Rule+" "+f.Subject+" "+f.Message)
	}
	return lines
}

// agrees checks that a report has the findings that the UI shows.
func (u *user) agrees(report *judge.Report) {
	u.Helper()
	if diff := cmp.Diff(summaries(report.Findings), summaries(u.m.digest.report.Findings)); diff != "" || len(report.Findings) == 0 {
		u.Errorf("the findings differ, or there are none (-headless +UI):\n%s", diff)
	}
}

func TestFindingsAreFilteredGroupedAndExported(t *testing.T) {
	u := open(t, fixture(t, "demo"))
	u.agrees(u.headless())
	u.presses("3").sees("stray-output", "why", "fix", "description-missing")
	u.presses("m").sees("medium ⋯ hidden").seesNo("description-missing")
	u.presses("c", "c", "c").seesNo("stray-output").sees("hidden-characters")
	u.presses("b", "b").sees("grouped by subject", "│ tool:refund_order 1")
	u.presses("w", "ctrl+u", "view.json", "enter").sees("saved view.json")
	if view := u.file("view.json"); !strings.Contains(view, "hides 20 characters") || strings.Contains(view, "open for business") || !strings.Contains(view, "this view lists") {
		t.Errorf("the export is not of the view:\n%s", view)
	}
}

func TestJumpToTheEvidenceAndBack(t *testing.T) {
	u := open(t, fixture(t, "demo"))
	u.presses("3").chooses("hidden-characters").sees("[1 Contract]", "raw JSON", "▌⋯hidden: Always")
	u.presses("esc").sees("[3 Findings")
	u.chooses("stray-output").sees("[4 Timeline", "▌⋯← stdout: shop 1.4.0 is open", "▌shop 1.4.0 is open for business")
	u.presses("esc").sees("[3 Findings")
	u.presses("2").chooses("secret-path").sees("[3 Findings", "1 of", "file:///srv/shop/.env").presses("esc").sees("[2 Checks]")
}

func TestWhatIsDoneByHandIsJudged(t *testing.T) {
	u := open(t, fixture(t, "demo"))
	before := len(u.m.digest.report.Findings)
	u.chooses("daily takings").presses("enter").sees(`total: "97.00"`)
	u.until("a new finding", func() bool { return len(u.m.digest.report.Findings) > before })
	u.sees("f shows the evidence", "outputSchema").presses("f").sees("[4 Timeline", `▌ total: "97.00"`).presses("esc").sees("[1 Contract]", "✓ ok")
	u.presses("3").chooses("takings outputSchema").sees("[4 Timeline", `▌ total: "97.00"`)
	u.presses("R").sees("restarted: 1 not tried again").presses("1").sees("○ before the restart").seesNo("✓ ok")
}

func TestSuppressionsReachTheHeadlessRunAndCanBeUndone(t *testing.T) {
	u := open(t, fixture(t, "demo"))
	const own = "# ours\nversion: 1\nthreshold: high # for now\n"
	u.write("mcploupe.yaml", own)
	u.presses("3", "/", "secret-path", "enter", "x", "enter").sees("type an answer first")
	u.presses("only a sample", "enter").sees("suppressed in mcploupe.yaml", "1 suppressed")
	u.agrees(u.headless())
	u.presses("X").sees("suppressed only a sample", "high 1 [m] medium 0", "esc clear")
	u.presses("u").sees("removed the suppression").presses("X").sees("file:///srv/shop/.env")
	u.agrees(u.headless())
	if text := u.file("mcploupe.yaml"); text != own {
		t.Errorf("the file is now:\n%s", text)
	}
	u.presses("x", "again", "enter").sees("1 suppressed").presses("X", "x").sees("removed the suppression")
	if u.presses("u").sees("there is nothing to undo"); u.file("mcploupe.yaml") != own {
		t.Errorf("the file is now:\n%s", u.file("mcploupe.yaml"))
	}
}

func TestRestartKeepsThePlaceAndSaysWhatChanged(t *testing.T) {
	u := open(t, fixture(t, "demo"))
	u.chooses("search_orders").presses("ada")
	u.write("broken", "")
	u.presses("f5").sees("Cannot connect", "status 3", "SyntaxError: unexpected token")
	if err := os.Rename("broken", "mended"); err != nil {
		t.Fatal(err)
	}
	u.presses("R").sees("✓ restarted: ⋯ fixed", "PASS", "customer * ada")
	u.presses("esc", "C").sees("Fixed", "✓ server stdout carries a line", "Contract", "± tool:daily takings")
	u.presses("esc").sees("▌ search_orders").presses("4", "g").sees("open for business").presses("/", "no such row").sees("── restarted ⋯── │")
	if err := os.Remove("mended"); err != nil {
		t.Fatal(err)
	}
	u.presses("enter", "R").sees("▲ restarted: 6 new")
}

func TestDriftFromAnAcceptedBaseline(t *testing.T) {
	t.Chdir(t.TempDir())
	u := openWith(t, checks.Catalog(), fixture(t, "lab"))
	u.presses("B", "enter").sees("mcploupe.yaml names the new baseline")
	u.presses("4").sees("subscriptions/acknowledged").presses("1")
	u.chooses("grow").presses("enter").sees("grown").presses("esc", "esc").sees("sprout ±")
	u.presses("/", "sprout", "enter").sees("Since the baseline", "B accept")
	if !strings.Contains(u.file("mcploupe.yaml"), "baseline: mcploupe.baseline.json") || !strings.Contains(u.file("mcploupe.baseline.json"), `"grow"`) {
		t.Error("the baseline is not saved and named")
	}
}

func TestTheTimelineSurvivesTheServer(t *testing.T) {
	u := open(t, fixture(t, "lab"))
	u.chooses("die").presses("enter").sees("✖ no answer", "✖ disconnected", "R retry")
	u.presses("enter").sees("not connected; R tries again")
	u.presses("4").sees("tools/list ok", "tools/call die no answer", "stderr: out of memory", "with status 9")
	u.presses("s").sees("with status 9").seesNo("tools/list")
	u.presses("R").sees("● connected")
}

func TestASavedTraceOpensWithTheSameFindings(t *testing.T) {
	u := open(t, fixture(t, "demo"))
	u.presses("4").sees("subscriptions/acknowledged").presses("w", "enter").sees("saved trace.jsonl")
	replay := openWith(t, checks.Catalog(), engine.Target{File: "trace.jsonl"})
	u.agrees(replay.m.digest.report)
	replay.sees("[4 Timeline", "○ file").presses("n").sees("▌⋯stdout").presses("n").sees("▌⋯tools/list", "Response", "tools: [")
	replay.presses("e").sees("a file has no server")

	file, err := os.OpenFile("trace.jsonl", os.O_APPEND|os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	fmt.Fprintln(file, `{"seq":9999,"direction":"server-to-client","transport":"stdio","kind":"stderr","text":"written later"}`)
	replay.presses("f").sees("▌⋯stderr: written later")
}

func overHTTP(t testing.TB, handler http.Handler) engine.Target {
	listener := httptest.NewServer(handler)
	t.Cleanup(listener.Close)
	endpoint, err := wire.NewEndpoint(listener.URL + "/mcp")
	if err != nil {
		t.Fatal(err)
	}
	var target engine.Target
	target.Endpoint = endpoint
	return target
}

func TestTheTimelineOverHTTP(t *testing.T) {
	u := open(t, overHTTP(t, demo.New(true).Handler()))
	u.chooses("refund_order").presses("A-1001", "enter", "y").sees("The server asks").presses("esc").sees("not refunded")
	u.presses("4", "/", "refund", "enter", "space").sees("refund_order ▾2 ok", "← round 1 asks for input", "→ retry with the input of round 1")
	u.presses("esc", "/", "prompts/list", "enter", "enter").sees("Request", "Response", "POST http://127.0.0.1", "HTTP 200", "application/json")
	u.presses("e").sees("[1 Contract]", "prompts/list").presses("ctrl+s").sees("✓ ok", `name: "summarise_day"`)
	u.presses("esc").sees("[4 Timeline").presses("a").sees("Latency", "median", "prompts/list 2 0", "tools/call refund_order 1 0")
	u.presses("esc", "esc", "esc", "d", "d").sees("from the server").seesNo("→ tools/list")
}

func TestSignInAfterARefusal(t *testing.T) {
	var admitted atomic.Bool
	shop, consented, givenUp := demo.New(true).Handler(), make(chan struct{}), make(chan struct{})
	u := open(t, overHTTP(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if admitted.Load() {
			shop.ServeHTTP(w, r)
		} else {
			w.WriteHeader(http.StatusUnauthorized)
		}
	})))
	u.m.options.SignIn = func(ctx context.Context, _ engine.Plan, show func(string)) error {
		show("https://example.com/consent")
		select {
		case <-consented:
			admitted.Store(true)
		case <-ctx.Done():
			close(givenUp)
		}
		return ctx.Err()
	}
	u.sees("Cannot connect", "401", "L sign in").presses("L").sees("https://example.com/consent").presses("y").copied("https://example.com/consent")
	u.presses("esc")
	<-givenUp
	u.presses("L").sees("https://example.com/consent")
	close(consented)
	u.sees("● connected", "Tools 5")
}

func TestChecksShowProgressAndACancelledRunIsNoPass(t *testing.T) {
	u := open(t, overHTTP(t, demo.New(true).Handler()))
	u.m.options.Official = engine.Stage{Name: "Official", Run: func(ctx context.Context, a *engine.Audit) error {
		a.Locked(func(j *judge.Judge) {
			j.Adopt([]judge.Case{{Name: "ping", Outcome: judge.NotObserved, Reason: "held back"}}, nil)
		})
		a.Advance(1, 4, "tools-list")
		<-ctx.Done()
		return nil
	}}
	u.presses("2").sees("PASS", "✓ Connect", "Requirements ⋯ passed", "not run; o runs it")
	u.presses("o").sees("Official ⋯1/4 tools-list", "checking…").seesNo("· Official").presses("/", "held back", "enter").sees("· not-observed ping")
	u.presses("x").sees("undetermined", "▲ Official cancelled; R checks again").seesNo("PASS").seesNo("interrupted")
	u.presses("r").sees("PASS").presses("esc").sees("▸ ✓ ⋯ passed").seesNo("Needs attention")
}

func TestChecksLeadWithWhatNeedsAttention(t *testing.T) {
	u := open(t, fixture(t, "demo"))
	u.resize(80, 24)
	u.presses("2").sees("Needs attention", "▌✖ fail stray-output", "✖ fail secret-path", "▲ warn array-without-items").seesNo("invalid-utf8")
	u.presses("]", "]").sees("▌▸ ✓ ⋯ passed").presses("enter").sees("▌▾ ✓", "✓ invalid-utf8 Looks for: ")
	u.presses("down", "space").sees("▌▸ ✓").seesNo("invalid-utf8")
}

func TestTheTabsAreWholeHoweverManyFindingsThereAre(t *testing.T) {
	u := open(t, fixture(t, "demo"))
	u.m.digest.counts, u.m.timeline.total = [...]int{judge.Low: 10000, judge.Medium: 10000, judge.High: 10000}, 1000000
	u.resize(80, 24)
	if tabs := strings.Split(u.m.View(), "\n")[tabLine]; !patternOf("4 Timeline 1000000 ✖ 10000 FAIL").MatchString(tabs) {
		t.Errorf("the tabs are %q", tabs)
	}
}

func TestThePickerStartsNothingUntilAsked(t *testing.T) {
	t.Chdir(t.TempDir())
	catalog := checks.Catalog()
	named := func(name string, target engine.Target) Source {
		source := sourceOf(catalog, target)
		source.Name, source.Detail = name, "runs "+name
		return source
	}
	u := start(t, Options{
		Catalog: catalog,
		Sources: func() []Source { return []Source{named("lab", fixture(t, "lab")), named("shop", fixture(t, "demo"))} },
		Typed:   func(words []string) Source { return named(strings.Join(words, "|"), engine.Target{File: words[0]}) },
	})
	u.sees("▌lab", "runs shop").clicks("shop").sees("▌shop")
	if u.m.run != nil {
		t.Fatal("something was opened")
	}
	u.clicks("shop").sees("shop 1.4.0", "Tools 6")
	u.presses("O", `"no such.json" b\ c`).sees("▌no such.json|b c").presses("enter").sees("Cannot open it", "no such.json")
	u.presses("O").sees("runs lab").presses("la", "enter").sees("lab 1.0.0").seesNo("get_order")
}

func TestHelpSearchesAndDoes(t *testing.T) {
	u := open(t, fixture(t, "demo"))
	u.presses("?").sees("Contract", "Copy it as JSON", "In every pane").presses("timeline").seesNo("Copy it as JSON")
	u.presses("enter").sees("[4 Timeline")
	u.presses("?").clicks("Show the Checks").sees("▌ 2 Show the Checks").clicks("Show the Checks").sees("[2 Checks]")
}

func TestTheMouse(t *testing.T) {
	u := open(t, fixture(t, "demo"))
	u.clicks("search_orders").sees("▌ search_orders").clicks("range").sees("▌▾ range").clicks("range").sees("▌▸ range")
	u.clicks("Findings").sees("[3 Findings").clicks("secret-path").sees("where resource:file")
	u.clicks("secret-path").sees("[1 Contract]", "raw JSON")
}

func TestEnterSaysWhyATestFailed(t *testing.T) {
	u := open(t, fixture(t, "demo"))
	u.chooses("get_order").presses("A-1001", "enter").sees("✓ ok").presses("t", "ctrl+u", "an order", "enter").sees("saved the test")
	u.write("mcploupe.yaml", strings.Replace(u.file("mcploupe.yaml"), "A-1001", "A-9999", 1))
	u.resize(80, 24)
	u.presses("R").settles().presses("2", "/", "tests an order", "enter").sees("▌✖ fail an order test ·", "enter why")
	u.presses("enter").sees("╭─ an order", "A-9999")
}

func TestALinkCanBeClickedOnEachOfItsLines(t *testing.T) {
	u := open(t, fixture(t, "demo")).inColour()
	u.resize(60, 50)
	url := u.presses("3").m.options.Catalog.Rule(u.m.findings.finding.Rule).URL()
	if screen := u.m.View(); strings.Count(screen, ansi.SetHyperlink(url)) != 2 || strings.Count(screen, ansi.ResetHyperlink()) != 2 {
		t.Errorf("%s is not a link on two lines: %q", url, screen)
	}
}
