package ui

import (
	"strings"
	"testing"

	"mcploupe/engine/failure"
)

func TestASearchBeginsEmpty(t *testing.T) {
	u := open(t, fixture(t, "demo"))
	u.presses("/", "refund", "enter", "/").sees("Contract /refund ").presses("quote").sees("Contract /quote ", "▌ quote_order")
}

func TestEscClearsTheSearchAndThenTheFilters(t *testing.T) {
	u := open(t, fixture(t, "demo"))
	u.resize(80, 24)
	u.presses("3", "b", "h", "m").sees("The filters hide them all", "esc clear")
	u.presses("/", "stdout", "enter", "esc").sees("0 of 6 shown").presses("esc").sees("stdout carries", "grouped by rule").seesNo("esc clear")
	u.presses("X").sees("Nothing is suppressed").presses("esc").sees("stdout carries")
	u.presses("4", "s", "d", "d").sees("The filters hide every row").presses("esc").sees("tools/list")
}

func TestTheTimelineFollowsAgainAfterAJump(t *testing.T) {
	u := open(t, fixture(t, "demo"))
	u.presses("3", "enter").sees("[4 Timeline", "paused").presses("esc", "4").sees("following")
}

func TestTheFooterSaysWhatAToggleWillDo(t *testing.T) {
	u := open(t, fixture(t, "demo"))
	u.sees("r raw").presses("r").sees("r summary")
	u.presses("2", "]", "]").sees("enter unfold").presses("enter").sees("enter fold")
	u.presses("1", "enter", "50", "enter").sees("✓ ok", "r raw").presses("r").sees("r result")
	u.presses("4", "/", "call count_stock", "enter").sees("space unfold").presses("space").sees("space fold")
}

func TestALongFailureScrolls(t *testing.T) {
	u := open(t, fixture(t, "demo"))
	u.resize(80, 24)
	u.m.run.state, u.m.run.cause = unopened, &failure.Error{Message: "it ended\n" + strings.Repeat("a frame\n", 30) + "the cause"}
	u.sees("Cannot connect", "↓").seesNo("the cause").presses("G").sees("the cause", "R try again")
}

func TestTheHelpIsWholeOnASmallScreen(t *testing.T) {
	u := open(t, fixture(t, "demo"))
	u.resize(80, 24)
	for _, way := range []string{"2", "3", "4", "1", "enter", "0 enter"} {
		u.presses(strings.Fields(way)...).presses("f1").sees("↓ ⋯ more")
		for range u.m.front().(*help).rows {
			if screen := u.hurries("down").m.View(); strings.Contains(screen, "…") {
				t.Fatalf("the help is cut:\n%s", screen)
			}
		}
		u.presses("esc")
	}
}

func TestANarrowScreenKeepsItsTabAndTheVerdict(t *testing.T) {
	u := open(t, fixture(t, "demo")).presses("4")
	for width := minWidth; width < 80; width++ {
		u.resize(width, minHeight)
		if tabs := strings.Split(u.m.View(), "\n")[tabLine]; !patternOf("[4 Timeline⋯]⋯FAIL").MatchString(tabs) {
			t.Errorf("at %d columns the tabs are %q", width, tabs)
		}
	}
}

func TestDescriptionsLineUpAndLongNamesKeepTheirEnds(t *testing.T) {
	u := open(t, fixture(t, "demo"))
	u.resize(80, 40)
	if screen := u.m.View(); !strings.Contains(screen, "shop://catalog           Every") || !strings.Contains(screen, "shop://policies/returns  When") {
		t.Errorf("the descriptions are ragged:\n%s", screen)
	}
	u.presses("3").sees("resourc…srv/shop/.env")
}
