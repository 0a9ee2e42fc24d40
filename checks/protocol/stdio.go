package protocol

import (
	"errors"
	"io"
	"strings"

	"mcploupe/engine/jsondoc"
	"mcploupe/engine/judge"
	"mcploupe/engine/trace"
)

var stdioRules = []*judge.Rule{strayOutput, splitMessage, stdinCloseIgnored, probeEndsProcess}

var strayOutput = &judge.Rule{
	ID: "stray-output", Severity: judge.High, Link: stdioPage,
	Title: "Something other than a message is written to stdout or stdin",
	Why:   "The peer parses every line as a message. Many clients show an error or drop the connection at the first that is none.",
	Fix:   "Write logs, banners and the output of child processes to stderr.",
	Watch: func(w *judge.Watcher) {
		examineStdio(w)
		isSplit, cuts := judge.PerConn[bool](), judge.Shared[cutOffs](w)
		w.On(judge.Events(trace.KindText), func(s *trace.Step) {
			split, line := isSplit(s), strings.TrimSpace(s.Text)
			*split = *split || isPartOfMessage(s.Text)
			stream := "stdout"
			if s.Sender() == trace.Client {
				stream = "stdin"
			}
			switch {
			case s.Transport != trace.Stdio, cuts.has(s), line == "{", *split && line != "" && strings.ContainsAny(line[:1], `{}[]"`):
			case s.Probe != "" && !s.Conn.ServerCapabilities.Exists(): // a second copy may say why it will not start
			case strings.HasPrefix(strings.ToLower(line), "content-length:"):
				w.Report(judge.Fault{
					Message: "messages on " + stream + " are framed with Content-Length, as in the Language Server Protocol",
					Fix:     "Read and write one JSON message on each line, with no headers.",
				})
			case line == "":
				w.Report(judge.Fault{Message: stream + " carries an empty line", Severity: judge.Low, Fix: "End each message with exactly one newline."})
			default:
				w.Report(judge.Fault{Message: stream + " carries a line that is not JSON"})
			}
		})
	},
}

var splitMessage = &judge.Rule{
	ID: "split-message", Severity: judge.High, Link: stdioPage,
	Title: "A message is spread over several lines",
	Why:   "Over stdio a newline ends a message, so the peer sees only pieces that it cannot parse.",
	Fix:   "Write compact JSON, without indentation.",
	Watch: func(w *judge.Watcher) {
		examineStdio(w)
		cuts := judge.Shared[cutOffs](w)
		w.On(judge.Events(trace.KindText), func(s *trace.Step) {
			if s.Transport == trace.Stdio && isPartOfMessage(s.Text) && !cuts.has(s) {
				w.Report(judge.Fault{Message: "a message does not end with its line: it holds a newline, or breaks off"})
			}
		})
	},
}

// cutOffs knows on which connections the client has begun to end the server by force.
type cutOffs struct{ forced func(*trace.Step) *bool }

func (c *cutOffs) Watch(w *judge.Watcher) {
	c.forced = judge.PerConn[bool]()
	w.On(judge.Events(trace.KindLifecycle), func(s *trace.Step) {
		if s.Sender() == trace.Client && (s.Lifecycle == trace.Aborted || s.Lifecycle == trace.Signalled) {
			*c.forced(s) = true
		}
	})
}

// has reports whether a line of text may be a message that was cut off so.
func (c *cutOffs) has(s *trace.Step) bool {
	return *c.forced(s) && (strings.HasPrefix(s.Text, "{") || strings.HasPrefix(s.Text, "[{"))
}

func examineStdio(w *judge.Watcher) {
	w.On(judge.Messages(trace.AnyMessage), func(s *trace.Step) {
		if s.Transport == trace.Stdio {
			w.Examine()
		}
	})
}

// isPartOfMessage reports whether a line holds the jsonrpc member of a message that goes on in another line.
func isPartOfMessage(line string) bool {
	const member = `"jsonrpc"`
	if !strings.Contains(line, member) || strings.HasSuffix(line, "…") {
		return false
	}
	_, err := jsondoc.Parse([]byte(line))
	return errors.Is(err, io.ErrUnexpectedEOF) || strings.HasPrefix(strings.TrimSpace(line), member)
}

var stdinCloseIgnored = &judge.Rule{
	ID: "stdin-close-ignored", Severity: judge.Medium, Link: stdioPage + "#shutdown",
	Title: "The server keeps running after its input is closed",
	Why:   "Closing stdin is the one portable way to stop a server. One that ignores it is killed, or is left behind when its client crashes.",
	Fix:   "Exit when stdin reaches its end: stop timers, listeners and worker threads there.",
	Watch: func(w *judge.Watcher) {
		isClosed := judge.PerConn[bool]()
		w.On(judge.Events(trace.KindLifecycle), func(s *trace.Step) {
			switch closed := isClosed(s); {
			case s.Lifecycle == trace.Closed && s.Sender() == trace.Client:
				*closed = true
			case *closed && s.Lifecycle == trace.Exited:
				w.ExamineActor(trace.Server)
			case *closed && s.Lifecycle == trace.Signalled:
				*closed = false
				fault := judge.Fault{Actor: trace.Server, Message: "the server did not exit when stdin was closed, and had to be ended by a signal"}
				if !s.Conn.Revision.Stateless() {
					fault.Severity = judge.Low // only the stateless era asks for it
				}
				w.Report(fault)
			}
		})
	},
}

var probeEndsProcess = &judge.Rule{
	ID: "probe-ends-process", Severity: judge.Medium, Link: "https://www.jsonrpc.org/specification#error_object",
	Title: "The server exits at a message that it does not expect",
	Why:   "One unknown method from a newer client, or one bad value, then ends the session and all that is in flight.",
	Fix:   "Answer what cannot be served with a JSON-RPC error, ignore an unknown notification, and keep reading.",
	Watch: func(w *judge.Watcher) {
		lastProbe, probed := judge.PerConn[sentProbe](), false
		sent := func(s *trace.Step) {
			switch {
			case s.Probe == "":
				if probed && s.Is(trace.Request) && s.Sender() == trace.Client {
					*lastProbe(s) = sentProbe{}
				}
			case s.Transport == trace.Stdio && s.Sender() == trace.Client && s.Conn.ServerCapabilities.Exists() && !s.Is(trace.Response) && s.Method != "notifications/initialized":
				*lastProbe(s), probed = sentProbe{s.Probe, s.ID}, true
			}
		}
		w.On(judge.Messages(trace.AnyMessage), sent)
		w.On(judge.Events(trace.KindText), sent)
		w.On(judge.Events(trace.KindLifecycle), func(s *trace.Step) {
			probe := *lastProbe(s)
			if *lastProbe(s) = (sentProbe{}); probe.name == "" {
				return
			}
			w.ExamineActor(trace.Server)
			if s.Lifecycle == trace.Exited && probe.explains(s) {
				fault := judge.Fault{Message: "the server exited at the probe " + probe.name}
				if probe.name == trace.ProbeMalformedJSON {
					fault.Severity = judge.Low // no client may send that
				}
				w.Report(fault)
			}
		})
	},
}

// sentProbe is a probe's message, after which the client has asked nothing else.
type sentProbe struct {
	name string
	id   jsondoc.Value
}

// explains reports whether an exit has no other likely cause. A copy is there for probes alone, but the user's own
// server has other work, and lives long after it has answered.
func (p sentProbe) explains(exit *trace.Step) bool {
	answered := p.id.Exists() && exit.Conn.Pending(trace.Client, p.id) == nil
	return exit.Probe != "" || !answered && exit.Conn.Stranded() == nil
}
