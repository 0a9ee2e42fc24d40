//go:build unix

package cli_test

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// stdioClient is the client of a command that it started.
type stdioClient struct {
	*exec.Cmd
	in  io.WriteCloser
	out io.ReadCloser
	*bufio.Reader
}

func startClient(t *testing.T, args ...string) *stdioClient {
	t.Helper()
	c := &stdioClient{Cmd: exec.CommandContext(t.Context(), args[0], args[1:]...)}
	c.in, c.out = orFatal(c.StdinPipe()), orFatal(c.StdoutPipe())
	c.Reader = bufio.NewReader(c.out)
	if err := c.Start(); err != nil {
		t.Fatal(err)
	}
	return c
}

func startRecorded(t *testing.T, server ...string) (c *stdioClient, trace string) {
	t.Helper()
	trace = filepath.Join(t.TempDir(), "t.jsonl")
	return startClient(t, append([]string{"mcploupe", "record", "--save-trace", trace, "--"}, server...)...), trace
}

// ask waits for an answer that ends as the request does.
func (c *stdioClient) ask(request string) {
	orFatal(io.WriteString(c.in, request))
	orFatal(c.ReadString(request[len(request)-1]))
}

func (c *stdioClient) ending() string {
	_ = c.Wait()
	return c.ProcessState.String()
}

func TestRecordPassesSignalsBothWays(t *testing.T) {
	for _, c := range []struct {
		server string
		signal syscall.Signal
		want   string
	}{
		{`trap 'exit 9' TERM; cat`, syscall.SIGTERM, "exit status 9"},
		{`trap 'exit 0' USR1; cat`, syscall.SIGUSR1, "exit status 0"},
		{`exec cat`, syscall.SIGTERM, "signal: terminated"},
	} {
		client, _ := startRecorded(t, "sh", "-c", c.server)
		client.ask("ready\n")
		orFatal(0, client.Process.Signal(c.signal))
		if got := client.ending(); got != c.want {
			t.Errorf("%s after %s: %s, want %s", c.server, c.signal, got, c.want)
		}
	}
}

func TestRecordHoldsNothingBack(t *testing.T) {
	client, trace := startRecorded(t, "cat")
	client.ask("half a line,") // which would never return if it were buffered
	client.ask("and the rest\n")
	orFatal(0, client.Process.Kill())
	client.ending()
	if text := string(orFatal(os.ReadFile(trace))); strings.Count(text, "half a line,and the rest") != 2 {
		t.Errorf("after a kill, the trace is:\n%s", text)
	}
}

func TestRecordTellsTheServerOfAClientThatLeft(t *testing.T) {
	client, _ := startRecorded(t, "sh", "-c", `trap 'exit 5' PIPE; while :; do echo more; done`)
	client.out.Close()
	if got := client.ending(); got != "exit status 5" {
		t.Errorf("got %s, want the server's own exit status 5", got)
	}
}
