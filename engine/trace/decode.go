package trace

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"

	"mcploupe/engine/jsondoc"
)

var (
	directions = []Direction{ToServer, ToClient}
	transports = []Transport{Stdio, StreamableHTTP, LegacySSE, PlainHTTP}
	kinds      = []Kind{KindMessage, KindHTTP, KindLifecycle, KindText, KindDocument, KindSSE, KindStderr, KindTimeout, KindTest, KindSkip, KindHalt}
	lifecycles = []Lifecycle{Opened, Closed, Aborted, Exited, Signalled, StreamEnded}
)

var errNoEvent = errors.New("this is no trace event and no JSON-RPC message; a manifest or a snapshot is judged by mcploupe check")

// Decode fills in an empty event from the object on one line of a trace. Unknown members are ignored.
func (e *Event) Decode(line jsondoc.Value) error {
	if line.Kind() != jsondoc.Object {
		return fmt.Errorf("an event is an object, but this is %s", line.Kind())
	}
	numbered := false
	for name, v := range line.Members() {
		if v.Kind() == jsondoc.Null && name != "payload" {
			continue
		}
		if err := e.set(name, v); err != nil {
			return fmt.Errorf("%q is %s: %w", name, v.Brief(), err)
		}
		numbered = numbered || name == "seq"
	}
	if !numbered && e.Direction == "" && e.Kind == "" {
		return errNoEvent
	}
	if missing := e.missingMember(numbered); missing != "" {
		return fmt.Errorf("the event has no %q", missing)
	}
	return nil
}

// set spares the hot members of an event a second pass over their bytes, which json.Unmarshal would make.
func (e *Event) set(name string, v jsondoc.Value) (err error) {
	switch name {
	case "seq":
		e.Seq, err = sequence(v)
	case "ts":
		e.Time, err = timestamp(v)
	case "direction":
		e.Direction, err = oneOf(v, directions)
	case "transport":
		e.Transport, err = oneOf(v, transports)
	case "kind":
		e.Kind, err = oneOf(v, kinds)
	case "event":
		e.Lifecycle, err = oneOf(v, lifecycles)
	case "connection":
		e.ConnID, err = integer(v)
	case "httpExchange":
		e.HTTPID, err = integer(v)
	case "status":
		e.Status, err = integer(v)
	case "exitCode":
		e.ExitCode = new(int)
		*e.ExitCode, err = integer(v)
	case "probe":
		e.Probe, err = text(v)
	case "method":
		e.Verb, err = text(v)
	case "url":
		e.URL, err = text(v)
	case "text":
		e.Text, err = text(v)
	case "payload":
		e.Payload = v
	case "headers":
		e.Headers, err = headers(v)
	case "sse":
		e.SSE = sse(v.Clone())
	case "error":
		err = json.Unmarshal([]byte(v.Raw()), &e.Cause)
	}
	return err
}

func (e *Event) missingMember(numbered bool) string {
	switch {
	case !numbered:
		return "seq"
	case e.Direction == "":
		return "direction"
	case e.Transport == "":
		return "transport"
	case e.Kind == "":
		return "kind"
	case e.Kind == KindMessage && !e.Payload.Exists():
		return "payload"
	case e.Kind == KindLifecycle && e.Lifecycle == "":
		return "event"
	case e.Kind == KindHalt && e.Cause == nil:
		return "error"
	}
	return ""
}

func oneOf[T ~string](v jsondoc.Value, known []T) (T, error) {
	if i := slices.Index(known, T(v.Str())); i >= 0 {
		return known[i], nil
	}
	return "", fmt.Errorf("want one of %v", known)
}

func sequence(v jsondoc.Value) (uint64, error) {
	if seq, whole := v.Int(); whole && seq >= 0 {
		return uint64(seq), nil
	}
	if seq, err := strconv.ParseUint(v.Raw(), 10, 64); err == nil {
		return seq, nil
	}
	return 0, errors.New("want a whole number, 0 or more")
}

// timestamp also takes a time as Python and date write it: with a space for the T, or no colon in the offset.
func timestamp(v jsondoc.Value) (time.Time, error) {
	for _, layout := range []string{time.RFC3339, "2006-01-02 15:04:05Z07:00", "2006-01-02T15:04:05Z0700"} {
		if t, err := time.Parse(layout, v.Str()); err == nil {
			return t, nil
		}
	}
	return time.Time{}, errors.New("want an RFC 3339 time with its offset, such as 2026-01-02T03:04:05Z")
}

func integer(v jsondoc.Value) (int, error) {
	n, ok := v.Int()
	if !ok {
		return 0, errors.New("want a whole number")
	}
	return int(n), nil
}

func text(v jsondoc.Value) (string, error) {
	if v.Kind() != jsondoc.String {
		return "", errors.New("want a string")
	}
	return v.Str(), nil
}

func sse(v jsondoc.Value) *SSE {
	return &SSE{v.Get("event").Str(), v.Get("id").Str(), v.Get("retry").Str(), v.Get("unterminated").IsTrue()}
}

func headers(v jsondoc.Value) (Headers, error) {
	valid := v.Kind() == jsondoc.Object
	for _, value := range v.Members() {
		valid = valid && value.Kind() == jsondoc.String
	}
	if !valid {
		return Headers{}, errors.New("want an object of strings")
	}
	return Headers{v}, nil
}
