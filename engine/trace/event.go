// Package trace holds what was said on the wire: the events, their file format, and their pairing into exchanges.
package trace

import (
	"strings"
	"time"

	"mcploupe/engine/failure"
	"mcploupe/engine/jsondoc"
	"mcploupe/engine/secret"
)

// Direction says who sent an event.
type Direction string

// The directions.
const (
	ToServer Direction = "client-to-server"
	ToClient Direction = "server-to-client"
)

// Actor is one side of a connection.
type Actor string

// The actors.
const (
	Server Actor = "server"
	Client Actor = "client"
)

// Peer returns the other side.
func (a Actor) Peer() Actor {
	if a == Client {
		return Server
	}
	return Client
}

// Transport says what carried an event.
type Transport string

// The transports.
const (
	Stdio          Transport = "stdio"
	StreamableHTTP Transport = "streamable-http"
	LegacySSE      Transport = "sse"
	// PlainHTTP is HTTP beside the protocol, such as a request for OAuth metadata or a Server Card.
	PlainHTTP Transport = "http"
)

// Kind says what an event is, and so which of its members apply.
type Kind string

// The kinds of event.
const (
	KindMessage   Kind = "message"   // Payload is JSON where a JSON-RPC message belongs
	KindText      Kind = "text"      // Text is what came there instead: a line on stdout, a body that is not JSON
	KindDocument  Kind = "document"  // Payload is the JSON body of a PlainHTTP exchange
	KindHTTP      Kind = "http"      // the head of a request (Verb, URL) or of a response (Status)
	KindSSE       Kind = "sse"       // a server-sent event that holds no message; Text is its data
	KindStderr    Kind = "stderr"    // Text is a line of it
	KindLifecycle Kind = "lifecycle" // Lifecycle happened; Text may say why
	KindTimeout   Kind = "timeout"   // we stopped waiting for Text; Payload is the request's id, if there is one
	KindTest      Kind = "test"      // the configured test named Text; Payload is how it went
	KindSkip      Kind = "skip"      // Probe was not sent; Text says why
	KindHalt      Kind = "halt"      // the run was cut short by Cause
)

// Lifecycle is a change in the state of a connection.
type Lifecycle string

// The lifecycle events.
const (
	Opened  Lifecycle = "transport-open"
	Closed  Lifecycle = "transport-close" // by the sender, in good order
	Aborted Lifecycle = "transport-abort"
	// Exited is the end of a child process: ExitCode, or in Text the signal that ended it.
	Exited Lifecycle = "process-exit"
	// Signalled is our signal, named in Text, to a child that outstayed the close of its input.
	Signalled Lifecycle = "process-signal"
	// StreamEnded is the end, by the sender, of an event stream that had brought no response.
	StreamEnded Lifecycle = "stream-end"
)

// Event is one line of a trace.
type Event struct {
	Seq       uint64    `json:"seq"`
	Time      time.Time `json:"ts,omitzero"`
	Direction Direction `json:"direction"`
	Transport Transport `json:"transport"`
	Kind      Kind      `json:"kind"`

	// ConnID tells apart the connections of one trace.
	ConnID int `json:"connection,omitzero"`
	// HTTPID ties together the events of one HTTP exchange. Without it, they are tied by position.
	HTTPID int `json:"httpExchange,omitzero"`
	// Probe names the deliberate provocation that this event is part of.
	Probe string `json:"probe,omitzero"`

	Verb    string  `json:"method,omitzero"`
	URL     string  `json:"url,omitzero"`
	Status  int     `json:"status,omitzero"`
	Headers Headers `json:"headers,omitzero"`
	SSE     *SSE    `json:"sse,omitzero"`

	Lifecycle Lifecycle      `json:"event,omitzero"`
	ExitCode  *int           `json:"exitCode,omitzero"`
	Cause     *failure.Error `json:"error,omitzero"`
	Text      string         `json:"text,omitzero"`
	Payload   jsondoc.Value  `json:"payload,omitzero"`

	// Line is where the event stands in the file that it was read from.
	Line int `json:"-"`
	// Offset, if not 0, is where its line ends there, by which ReadEvent finds it again.
	Offset int64 `json:"-"`
	// shared is set if the event has its memory in common with its neighbours in a file.
	shared bool
}

// Own returns the event, or a copy if it would keep its neighbours in memory.
func (e *Event) Own() *Event {
	if !e.shared {
		return e
	}
	own := *e
	own.shared, own.Payload, own.Headers.Value = false, e.Payload.Clone(), e.Headers.Clone()
	for _, text := range []*string{&own.Probe, &own.Verb, &own.URL, &own.Text} {
		*text = strings.Clone(*text)
	}
	return &own
}

// SSE is the framing of a server-sent event.
type SSE struct {
	Event string `json:"event,omitzero"`
	ID    string `json:"id,omitzero"`
	Retry string `json:"retry,omitzero"`
	// Unterminated is set when the blank line that ends the event never came.
	Unterminated bool `json:"unterminated,omitzero"`
}

// Headers is an object of HTTP header names, in any letter case, and their values.
type Headers struct{ jsondoc.Value }

// Lookup returns a header's value, and whether it was sent.
func (h Headers) Lookup(name string) (string, bool) {
	for sent, value := range h.Members() {
		if len(sent) == len(name) && strings.EqualFold(sent, name) {
			return value.Str(), true
		}
	}
	return "", false
}

// Get returns a header's value, or "".
func (h Headers) Get(name string) string {
	value, _ := h.Lookup(name)
	return value
}

// Sender returns who sent the event.
func (e *Event) Sender() Actor {
	if e.Direction == ToServer {
		return Client
	}
	return Server
}

// Mask hides the secrets in the event.
func (e *Event) Mask(m *secret.Masker) {
	e.Payload = m.JSON(e.Payload)
	for _, text := range []*string{&e.Text, &e.URL} {
		if *text != "" {
			*text = m.Text(*text)
		}
	}
	if e.Cause != nil {
		e.Cause = &failure.Error{Kind: e.Cause.Kind, Message: m.Text(e.Cause.Message)}
	}
	var edits []jsondoc.Edit
	for name, value := range e.Headers.Members() {
		if masked := m.Header(name, value.Str()); masked != value.Str() {
			edits = append(edits, jsondoc.Edit{Old: value, New: jsondoc.Of(masked)})
		}
	}
	e.Headers.Value = e.Headers.Replace(edits)
}
