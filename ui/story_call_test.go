package ui

import (
	"strings"
	"testing"

	"mcploupe/engine"
	"mcploupe/engine/judge"
	"mcploupe/engine/trace"
)

// inBothEras tells a story under the last revision with a handshake, and under the first without.
func inBothEras(t *testing.T, server string, story func(*user)) {
	for _, revision := range []trace.Revision{"2025-11-25", "2026-07-28"} {
		t.Run(string(revision), func(t *testing.T) {
			story(open(t, fixture(t, server), func(p *engine.Plan) { p.Protocol = revision }))
		})
	}
}

func TestExploreTheContract(t *testing.T) {
	u := open(t, fixture(t, "demo"))
	u.sees("shop 1.4.0 · stdio", "● connected", "Tools 6", "refund_order ✖ 1", "shop://orders/{id}", "summarise_day")
	u.presses("/", "srchord", "enter").sees("Tools 1", "customer * string", "from * string", "read-only").seesNo("refund_order")
	u.presses("r").sees("raw JSON", "minLength: 1")
	u.presses("r", "esc").sees("Tools 6", "▌ search_orders").presses("g").sees("Instructions", "small coffee shop", "Capabilities", "fingerprint sha256:")
	u.presses("/", "shelf by", "enter").sees("Tools 1", "▌ count_stock")
	u.presses("/", "zzz").sees("Nothing matches")
}

func TestCallWithNestedArguments(t *testing.T) {
	u := open(t, fixture(t, "demo"))
	u.chooses("quote_order").sees("items * ⋯required", "1 problem")
	u.presses("space", "down", "space", "down", "99").sees("‹ BEAN-ETH ›", "1 problem")
	u.presses("backspace").sees("✓ valid").presses("enter").sees("✓ ok", "total:")
	u.presses("Y").copied(`mcploupe call quote_order --args '{"items":[{"sku":"BEAN-ETH","quantity":9}]}' --demo`)
	u.presses("r").sees("Raw response", "structuredContent")

	u.presses("esc").chooses("get_order").presses("esc").chooses("quote_order").sees("quantity * 9")
	u.presses("ctrl+r").sees(`"quantity": 9`)
}

func TestInvalidInputIsSentOnlyOnPurpose(t *testing.T) {
	u := open(t, fixture(t, "demo"))
	u.chooses("get_order").presses("it's", "enter").sees("breaks the schema", "▲ /id ⋯pattern").presses("esc")
	if len(u.m.calls.sent) > 0 {
		t.Fatal("it was sent although the user said no")
	}
	u.presses("enter", "y").sees("✖ tool error")
	u.presses("Y").copied(`mcploupe call get_order --args '{"id":"it'\''s"}' --demo`)
}

func TestDestructiveToolAsksAndTheServerDoesToo(t *testing.T) {
	inBothEras(t, "demo", func(u *user) {
		u.chooses("refund_order").presses("A-1001", "enter").sees("Call refund_order?", "marks this tool as destructive")
		u.presses("a").sees("The server asks", "Refund €").clicks("reason").sees("▌reason").presses("up")
		u.presses("space", "enter").sees("Refunded €")
		u.presses("enter").sees("The server asks").presses("ctrl+d").sees("was not refunded")
	})
}

func TestProgressShowsAndNestsAndACallCanBeCancelled(t *testing.T) {
	inBothEras(t, "demo", func(u *user) {
		u.chooses("count_stock").presses("10000", "enter").sees("Running", "Counting Ethiopia", "0/4")
		u.presses("x").sees("The call was cancelled")
		u.presses("4", "/", "count_stock", "enter").sees("count_stock ▸2 cancelled").presses("space").sees("← progress 0/4", "→ notifications/cancelled")
	})
}

func TestACallThatIsLeftRunningStaysInSight(t *testing.T) {
	u := open(t, fixture(t, "lab"))
	u.chooses("mutter").presses("enter").sees("Running").presses("esc").sees("mcploupe ⋯ mutter ⋯ s")
	u.chooses("draw").presses("enter").sees("mutter is still running")
	u.presses("esc").chooses("mutter").sees("Running").hurries("x", "3").sees("cancelled mutter", "● connected")
}

func TestAFormShowsWhatItWillSendAndAnEmptyOneTakesNoText(t *testing.T) {
	u := open(t, fixture(t, "demo"))
	u.chooses("quote_order").sees("express ‹ true | false ›").presses("space").sees("sku * ⋯required", "quantity * ⋯required")
	u.presses("down", "space").sees("as they will be sent", `"sku": "BEAN-ETH"`)
	u.presses("esc").chooses("daily takings").sees("Nothing to fill in").presses("3").sees("[3 Findings")
}

func TestLogsShowWithTheirCall(t *testing.T) {
	u := open(t, fixture(t, "lab"))
	u.chooses("mutter").presses("enter").sees("warning the disk is slow").presses("x").sees("Logs", "the disk is slow")
}

func TestResourcesTemplatesAndPromptsWithCompletions(t *testing.T) {
	u := open(t, fixture(t, "demo"))
	u.chooses("catalog").sees("╭─ shop://catalog", "✓ ok", `sku: "BEAN-ETH"`)
	u.presses("/", "grinder", "enter", "y").copied("Hand grinder")
	u.presses("esc").chooses("orders/{id}").presses("A-100").sees("suggested: A-1001", "tab complete").presses("tab", "enter").sees(`id: "A-1001"`)
	u.presses("Y").copied("mcploupe read shop://orders/A-1001 --demo")
	u.presses("esc").chooses("summarise_day").sees("suggested: 2026-").presses("tab", "enter").sees("user:", "Summarise these orders")
}

func TestAnImageIsSummedUpAndSaved(t *testing.T) {
	u := open(t, fixture(t, "lab"))
	u.chooses("draw").presses("enter").sees("[image/png, 2.0 kB]").presses("w", "enter").sees("saved result.png")
	if u.file("result.png") != picture {
		t.Error("the file does not hold the image")
	}
	u.presses("w", "enter").sees("result.png exists").presses("n").seesNo("exists")
}

func TestASecretIsResentWholeAndStoredNowhere(t *testing.T) {
	const password = "correct-horse-battery"
	u := open(t, fixture(t, "lab"))
	u.chooses("echo").presses(password, "enter").sees("you said " + password)
	u.presses("t", "enter").sees("saved the test")
	u.presses("e", "ctrl+x", "esc", "4", "/", "tools/call", "enter").sees("Request", "password:").seesNo(password)
	u.presses("w", "enter").sees("saved trace.jsonl")
	u.presses("e").sees("password " + password)
	if stored := u.file("mcploupe.yaml") + u.file("trace.jsonl"); strings.Contains(stored, password) {
		t.Errorf("the password is stored:\n%s", stored)
	}
}

func TestServerTextStaysText(t *testing.T) {
	u := open(t, fixture(t, "lab"))
	for _, keys := range [][]string{{"/", "echo", "enter"}, {"r"}, {"enter"}, {"enter"}, {"r"}, {"2"}, {"3"}, {"4", "enter"}} {
		u.presses(keys...).until("the answer", func() bool { return u.m.calls.running == nil })
		if screen := u.m.View(); strings.ContainsAny(screen, "\x1b\a\u202e") {
			t.Fatalf("after %q the screen is not inert: %q", keys, screen)
		}
	}
	u.presses("1", "r", "y").copied("you said ␛[2J")
}

func TestASavedTestPassesHeadless(t *testing.T) {
	u := open(t, fixture(t, "demo"))
	u.chooses("refund_order").presses("A-1001", "enter", "y").sees("The server asks").presses("space", "enter").sees("Refunded")
	u.presses("t", "ctrl+u", "a refund", "enter").sees("saved the test in mcploupe.yaml")
	if tests := u.headless().Tests; len(tests) != 1 || tests[0].Name != "a refund" || tests[0].Outcome != judge.OutcomePass {
		t.Errorf("the headless run has the tests %v", tests)
	}
	u.presses("R").settles().presses("2", "/", "a refund", "enter").sees("Tests ⋯ 1 passed", "✓ pass a refund")
}

func TestAChangedListingRefreshesTheContract(t *testing.T) {
	inBothEras(t, "lab", func(u *user) {
		if u.m.digest.report.Server.ProtocolVersion.Stateless() {
			u.presses("4").sees("subscriptions/acknowledged").presses("1")
		}
		u.chooses("grow").presses("enter").sees("grown").presses("esc", "esc").sees("sprout", "Tools 7")
	})
}

func TestWhatTheEditorLeavesIsNeverLost(t *testing.T) {
	u := open(t, fixture(t, "demo"))
	e := u.chooses("get_order").m.calls.shown.editor
	edit := func(script string) {
		t.Setenv("VISUAL", script)
		u.write("draft.json", string(e.draft))
		err := editorCommand("draft.json").Run()
		e.takeBack([]byte(u.file("draft.json")), err)
	}
	edit(`printf '{"id":"A-1002"' >`)
	u.sees("ctrl+o opens your text again")
	edit(`printf '}' >>`)
	u.sees("id * A-1002")
}

func TestTextThatIsJSONFoldsBesideOtherData(t *testing.T) {
	u := open(t, fixture(t, "lab"))
	u.chooses("wrap").presses("enter").sees("▌▾ files: [1]", "Data", "content:")
	if !patternOf("0 \"a.txt\"⋯\n⋯├─ Data").MatchString(u.m.View()) {
		t.Errorf("a short result takes more lines than it needs:\n%s", u.m.View())
	}
	u.presses("space").sees("▌▸ files: [1]")
}

func TestANarrowScreenNamesOnlyWhatItLeavesOut(t *testing.T) {
	u := open(t, fixture(t, "demo"))
	u.resize(80, 24)
	u.presses("/", "quote", "enter").sees("Parameters", "Output", "total * number").seesNo("more:")
	u.presses("/", "search_", "enter").sees("Parameters", "more: Output")
	u.presses("4", "/", "prompts/list", "enter", "enter").sees("Request", "more: Response").presses("tab").sees("more: Request", " ↓│")
}
