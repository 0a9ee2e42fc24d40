package ui

import (
	"io"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"mcploupe/ui/heap"
)

// painter draws each frame of a model as soon as it is made. Bubble Tea draws only on a clock, which cannot be both
// quick and quiet: at its usual rate it holds a key's frame back for up to 16 ms, and wakes an idle program sixty times
// a second. Doing without its renderer would also lose its handling of the terminal's modes, so the clock is set to
// its slowest, and has nothing left to draw.
type painter struct {
	*model
	terminal io.Writer
	shown    []string // nil if the screen may hold anything
	// due is the time until which a frame may be left out, if the inbox is sure to bring another.
	due time.Time
}

// busyFrameTime is the least time between the frames of work that comes in slices.
const busyFrameTime = 40 * time.Millisecond

func (p *painter) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if _, resized := msg.(tea.WindowSizeMsg); resized { // which also comes when we get the terminal back
		p.shown = nil
	}
	if _, delivered := msg.(delivery); !delivered {
		p.due = time.Time{}
		heap.AwaitLull()
	}
	_, cmd := p.model.Update(msg)
	return p, cmd
}

// View writes the lines that have changed. Bubble Tea draws at least one line, and so is given the first.
func (p *painter) View() string {
	if time.Now().Before(p.due) && p.hasMore() {
		return p.shown[0]
	}
	p.due = time.Now().Add(busyFrameTime)
	lines := strings.Split(p.model.View(), "\n")
	var out strings.Builder
	if len(lines) != len(p.shown) {
		out.WriteString(ansi.EraseEntireScreen)
		p.shown = make([]string, len(lines))
	}
	for i, line := range lines {
		if line != p.shown[i] {
			out.WriteString(ansi.CursorPosition(1, i+1) + ansi.EraseEntireLine + line)
		}
	}
	if p.shown = lines; out.Len() > 0 {
		frame := ansi.SetModeSynchronizedOutput + ansi.ResetModeAutoWrap + out.String() + ansi.SetModeAutoWrap + ansi.ResetModeSynchronizedOutput
		_, _ = io.WriteString(p.terminal, frame) // a terminal that has gone sends a signal, which ends the program
	}
	return lines[0]
}
