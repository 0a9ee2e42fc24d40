//go:build unix

package cli_test

import (
	"encoding/base64"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
)

// silentTerminal runs the program on a terminal that answers no query.
type silentTerminal struct {
	*testing.T
	cmd     *exec.Cmd
	tty     *os.File
	chunks  chan string
	written string
}

func onSilentTerminal(t *testing.T, dir string, args ...string) *silentTerminal {
	s := &silentTerminal{T: t, cmd: exec.Command("mcploupe", args...), chunks: make(chan string, 1024)}
	s.cmd.Dir, s.cmd.Env = dir, []string{"TERM=xterm-256color", "HOME=" + dir, "PATH=" + os.Getenv("PATH"), "GORACE=atexit_sleep_ms=0", `EDITOR=echo '{"id":"A-1002"}' >`}
	var err error
	if s.tty, err = pty.StartWithSize(s.cmd, &pty.Winsize{Cols: 120, Rows: 32}); err != nil {
		t.Skipf("no terminal can be made here: %v", err)
	}
	t.Cleanup(func() {
		_ = s.cmd.Process.Kill()
		_ = s.tty.Close()
	})
	go func() {
		defer close(s.chunks)
		for buffer := make([]byte, 1<<16); ; {
			n, err := s.tty.Read(buffer)
			if s.chunks <- string(buffer[:n]); err != nil {
				return
			}
		}
	}()
	return s
}

func (s *silentTerminal) shows(text string) *silentTerminal {
	s.Helper()
	for deadline := time.After(time.Minute); !strings.Contains(s.written, text) && !strings.Contains(ansi.Strip(s.written), text); {
		select {
		case chunk, open := <-s.chunks:
			if s.written += chunk; !open {
				s.Fatalf("the program ended without %q:\n%s", text, ansi.Strip(s.written))
			}
		case <-deadline:
			s.Fatalf("waited in vain for %q:\n%s", text, ansi.Strip(s.written))
		}
	}
	return s
}

func (s *silentTerminal) types(keys string) *silentTerminal {
	s.written = ""
	if _, err := s.tty.WriteString(keys); err != nil {
		s.Fatal(err)
	}
	return s
}

func (s *silentTerminal) endsRestored() {
	s.Helper()
	s.shows(ansi.ResetModeAltScreenSaveCursor).shows(ansi.ResetModeMouseButtonEvent)
	if err := s.cmd.Wait(); err != nil {
		s.Error(err)
	}
}

// A query that is waited for ends with one for the cursor's position, which is what a silent terminal stalls on.
func TestHeadlessCommandsAskTheTerminalNothing(t *testing.T) {
	for _, args := range [][]string{{"inspect", "--demo", "--output", "json"}, {"--demo", "--output", "json"}} {
		s := onSilentTerminal(t, t.TempDir(), args...).shows(`"fingerprint"`)
		if strings.Contains(s.written, "\x1b]") || strings.Contains(s.written, ansi.RequestCursorPositionReport) {
			t.Errorf("%s queries the terminal: %q", args, s.written)
		}
	}
}

func TestTheUIWaitsForNoAnswerAndRestoresTheTerminal(t *testing.T) {
	s := onSilentTerminal(t, t.TempDir(), "--demo").shows("search_orders")
	if strings.Contains(s.written, ansi.RequestCursorPositionReport) {
		t.Errorf("the UI waits for the terminal: %q", s.written)
	}
	s.types("q").endsRestored()

	s = onSilentTerminal(t, t.TempDir(), "--demo").shows("search_orders")
	if err := s.cmd.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	s.endsRestored()
}

func TestThePickerOffersTheProjectAndTheClientsServers(t *testing.T) {
	const token = "sesame-open-up-12345"
	dir := t.TempDir()
	for name, text := range map[string]string{
		"mcploupe.yaml": "version: 1\ntarget:\n  demo: true\n",
		".mcp.json":     `{"mcpServers": {"till": {"command": "mcploupe", "args": ["demo", "--api-key", "` + token + `"]}}}`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	s := onSilentTerminal(t, dir).shows("this project").shows("till").shows("mcploupe demo --api-key").shows("built in")
	if strings.Contains(s.written, token) {
		t.Error("the picker shows a secret")
	}
	s.types("\r").shows("search_orders")
	s.types("O").shows("built in").types("mcploupe demo --clean\r").shows("PASS").types("q").endsRestored()
}

func TestTheScreenComesBackFromTheEditor(t *testing.T) {
	s := onSilentTerminal(t, t.TempDir(), "--demo").shows("search_orders")
	s.types("/get_order\r\r").shows("required").types("\x0f").shows("A-1002").shows("1 Contract").types("\r").shows("customer")
}

func TestACopiedCommandHoldsNoSecretOfTheTarget(t *testing.T) {
	s := onSilentTerminal(t, t.TempDir(), "--env", "API_TOKEN=sesame-open-up-12345", "--env", "MODE=shop", "--", "mcploupe", "demo").shows("search_orders")
	want := `mcploupe call get_order --args '{"id":"A-1001"}' --env API_TOKEN --env MODE=shop -- mcploupe demo`
	s.types("/get_order\r\rA-1001\x19").shows("]52;c;" + base64.StdEncoding.EncodeToString([]byte(want)))
}

func TestTheUIQuitsWhileAPipeStalls(t *testing.T) {
	for _, flag := range []string{"--env-file", "--config", "--baseline"} {
		dir := t.TempDir()
		pipe := filepath.Join(dir, "pipe")
		if err := syscall.Mkfifo(pipe, 0o600); err != nil {
			t.Fatal(err)
		}
		s := onSilentTerminal(t, dir, flag, pipe, "--", "mcploupe", "demo").shows("connecting")
		stuck := time.AfterFunc(20*time.Second, func() { _ = s.cmd.Process.Kill() })
		if s.types("q").endsRestored(); !stuck.Stop() {
			t.Errorf("with %s, the program outlives its UI", flag)
		}
	}
}
