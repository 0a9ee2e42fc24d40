//go:build bench && linux

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
)

// terminal is the real binary's UI, in colour at 160×45.
type terminal struct {
	cmd    *exec.Cmd
	tty    *os.File
	began  time.Time
	frames chan frame
	lines  [45]string
}

// frame is one synchronised update of the screen, with the time at which its first bytes came.
type frame struct {
	began  time.Time
	output string
}

// startUI opens a terminal, which the caller must quit.
func startUI(b *testing.B, args ...string) *terminal {
	b.Helper()
	t := &terminal{cmd: exec.CommandContext(b.Context(), binary, args...), frames: make(chan frame, 1<<12)}
	t.cmd.Dir = b.TempDir()
	t.cmd.Env = []string{"TERM=xterm-256color", "HOME=" + t.cmd.Dir}
	t.began = time.Now()
	t.tty = must(pty.StartWithSize(t.cmd, &pty.Winsize{Cols: 160, Rows: uint16(len(t.lines))}))
	go t.read()
	return t
}

// read never lets the UI wait for its terminal.
func (t *terminal) read() {
	defer close(t.frames)
	var pending []byte
	var began time.Time
	for chunk := make([]byte, 1<<16); ; {
		n, err := t.tty.Read(chunk)
		now := time.Now()
		if err != nil {
			return
		}
		for pending = append(pending, chunk[:n]...); ; {
			_, rest, begun := bytes.Cut(pending, []byte(ansi.SetModeSynchronizedOutput))
			if begun && began.IsZero() {
				began = now
			}
			output, rest, ended := bytes.Cut(rest, []byte(ansi.ResetModeSynchronizedOutput))
			if !ended {
				break
			}
			t.frames <- frame{began, string(output)}
			pending, began = rest, time.Time{}
		}
	}
}

// lineStart is how the UI begins each line that it draws.
var lineStart = regexp.MustCompile(`\x1b\[(\d*);?\d*H`)

// draw puts the next frame on the screen, and returns when it began. It gives up after a while.
func (t *terminal) draw(b *testing.B, patience time.Duration) (began time.Time, drawn bool) {
	b.Helper()
	select {
	case f, open := <-t.frames:
		if !open {
			b.Fatalf("the UI has ended:\n%s", t.screen())
		}
		texts := lineStart.Split(f.output, -1)[1:]
		for i, start := range lineStart.FindAllStringSubmatch(f.output, -1) {
			row, _ := strconv.Atoi(start[1]) // which is left out for the first
			t.lines[max(row, 1)-1] = ansi.Strip(texts[i])
		}
		return f.began, true
	case <-time.After(patience):
		return time.Time{}, false
	}
}

func (t *terminal) screen() string { return strings.Join(t.lines[:], "\n") }

func (t *terminal) has(texts ...string) bool {
	screen := t.screen()
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(screen, text) })
}

const longestWait = 5 * time.Minute

// shows waits for any of some texts, and returns the time since the start.
func (t *terminal) shows(b *testing.B, texts ...string) time.Duration {
	b.Helper()
	for deadline := time.Now().Add(longestWait); !t.has(texts...); {
		if _, drawn := t.draw(b, time.Until(deadline)); !drawn {
			b.Fatalf("the UI does not show %q:\n%s", texts, t.screen())
		}
	}
	return time.Since(t.began)
}

var verdicts = []string{"PASS", "FAIL"}

func (t *terminal) quit(b *testing.B) {
	_, _ = t.tty.WriteString("\x03")
	if err := t.cmd.Wait(); err != nil {
		b.Error(err)
	}
	t.tty.Close()
}

// counter sums the number that follows a label in some of the program's files under /proc.
func (t *terminal) counter(b *testing.B, pattern, label string) (sum float64) {
	paths, _ := filepath.Glob(fmt.Sprintf("/proc/%d/%s", t.cmd.Process.Pid, pattern))
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		_, rest, _ := strings.Cut(string(text), label)
		var n float64
		_, _ = fmt.Sscan(rest, &n) // a thread may have ended
		sum += n
	}
	if sum == 0 {
		b.Fatalf("/proc has no %s %s", pattern, label)
	}
	return sum
}
