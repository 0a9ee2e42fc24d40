package widget_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"mcploupe/ui/widget"
)

func TestTheCursorPassesOverHeadingsAndStaysInView(t *testing.T) {
	list := widget.List{Heading: func(i int) bool { return i%10 == 0 }}
	list.Reset(101, 0)
	for _, step := range []struct {
		move func()
		want int
	}{
		{func() {}, 1}, {func() { list.Move(9) }, 11}, {func() { list.Move(-1) }, 9}, {list.NextSection, 11},
		{list.Bottom, 99}, {func() { list.Reset(5, 99) }, 4}, {func() { list.Move(-100) }, 1},
	} {
		step.move()
		cursor, _ := list.Cursor()
		if from, to := list.Window(7); cursor != step.want || cursor < from || cursor >= to {
			t.Errorf("the cursor is at %d in %d to %d, want %d", cursor, from, to, step.want)
		}
	}
}

func TestShareGivesWayByWeight(t *testing.T) {
	if got := widget.Share(14, []int{2, 99, 99}, []int{3, 3, 1}); !slices.Equal(got, []int{2, 9, 3}) {
		t.Errorf("short of lines: %v", got)
	}
	if got := widget.Share(14, []int{2, 3}, []int{3, 1}); !slices.Equal(got, []int{2, 12}) {
		t.Errorf("with lines to spare: %v", got)
	}
}

func TestWrapKeepsStylesAndHyphenatedWords(t *testing.T) {
	lines := widget.Wrap("see \x1b[1mtool-name-characters 本本本本\x1b[0m end", 21)
	if plain := ansi.Strip(strings.Join(lines, "|")); plain != "see|tool-name-characters|本本本本 end" || !strings.HasPrefix(lines[2], "\x1b[1m") || !strings.HasSuffix(lines[1], "\x1b[0m") {
		t.Errorf("%q", lines)
	}
}

func TestTextWithoutSpacesFillsItsLines(t *testing.T) {
	if got := strings.Join(widget.Wrap("a 東京の天気。晴れ", 12), "|"); got != "a 東京の天|気。晴れ" {
		t.Errorf("got %s", got)
	}
}

func TestEmojiAreShownAsEveryTerminalMeasuresThem(t *testing.T) {
	const text, want = "👩\u200d👧 👍🏽 ☂\ufe0f", "👩👧 👍 ☂"
	if got := widget.Fit(text, 10); got != want+" " {
		t.Errorf("fitted, it is %q", got)
	}
	if got := widget.Wrap(text, 5); !slices.Equal(got, []string{"👩👧", "👍 ☂"}) {
		t.Errorf("wrapped, it is %q", got)
	}
}

func TestElideKeepsBothEnds(t *testing.T) {
	for name, want := range map[string]string{"demo://static/readme.md": "demo…adme.md", "short": "short", "東京の天気を調べます": "東…調べます"} {
		if got := widget.Elide(name, 12); got != want {
			t.Errorf("%s became %s, want %s", name, got, want)
		}
	}
}

func TestAListSaysWhatLiesBeyondIt(t *testing.T) {
	var list widget.List
	for cursor, want := range map[int]string{0: "↓ 15 more", 10: "↑ 8 ↓ 7 more", 19: "↑ 15 more"} {
		if list.Reset(20, cursor); list.Beyond(5) != want {
			t.Errorf("at %d: %q, want %q", cursor, list.Beyond(5), want)
		}
	}
}
