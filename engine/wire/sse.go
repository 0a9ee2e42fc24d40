package wire

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"slices"
	"sync"
	"time"

	"mcploupe/engine/jsondoc"
	"mcploupe/engine/trace"
)

const (
	// blankLinePatience is how long a whole message waits for the blank line that should end its event.
	blankLinePatience = time.Second
	// blankLineDoubt is the same for a server that has already left one out.
	blankLineDoubt = 20 * time.Millisecond
)

// eventStream is a response body of server-sent events, which it records as they are read.
type eventStream struct {
	exchange
	body io.ReadCloser

	mu      sync.Mutex // Close and the timer may come while Read waits
	lines   lineWriter
	afterCR bool
	begun   bool
	stall   *time.Timer

	framing  trace.SSE
	data     []byte // nil until the event has a data field
	dropped  bool   // the event is past the limit
	answered bool
	ended    bool
}

func newEventStream(x exchange, body io.ReadCloser) *eventStream {
	s := &eventStream{exchange: x, body: body}
	s.lines = lineWriter{
		limit: x.tap.recorder.MaxMessage + len("data: "), growing: x.tap.recorder.Arriving,
		line: s.line, tooLong: func([]byte) error { return s.drop() },
	}
	return s
}

func (s *eventStream) Read(p []byte) (int, error) {
	n, err := s.body.Read(p)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended {
		return n, err
	}
	if _, limit := s.lines.Write(s.withNewlines(p[:n])); limit != nil {
		return 0, limit
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		s.flushUnterminated()
		s.end(trace.ToClient)
	} else {
		s.awaitBlankLine()
	}
	return n, err
}

func (s *eventStream) Close() error {
	err := s.body.Close()
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.ended {
		s.end(trace.ToServer)
	}
	return err
}

// withNewlines returns a chunk in which each line ends with LF, where the format also allows CR and CRLF.
func (s *eventStream) withNewlines(chunk []byte) []byte {
	if len(chunk) == 0 {
		return nil
	}
	rest := chunk
	if s.afterCR {
		rest = bytes.TrimPrefix(chunk, []byte("\n"))
	}
	s.afterCR = chunk[len(chunk)-1] == '\r'
	if bytes.IndexByte(rest, '\r') < 0 {
		return rest
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(rest, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
}

func (s *eventStream) line(line []byte) error {
	if !s.begun {
		line, s.begun = bytes.TrimPrefix(line, []byte("\uFEFF")), true
	}
	if len(line) == 0 {
		return s.dispatch()
	}
	field, value, _ := bytes.Cut(line, []byte(":"))
	value = bytes.TrimPrefix(value, []byte(" "))
	switch string(field) {
	case "event":
		s.framing.Event = s.tap.clip(value)
	case "id":
		s.framing.ID = s.tap.clip(value)
	case "retry":
		s.framing.Retry = s.tap.clip(value)
	case "data":
		if len(s.data)+len(value) > s.tap.recorder.MaxMessage || s.dropped {
			return s.drop()
		}
		s.data = append(append(s.data, value...), '\n')
	}
	return nil
}

func (s *eventStream) drop() error {
	if s.dropped {
		return nil
	}
	s.data, s.dropped = nil, true
	return s.tap.recorder.pastLimit(s.tap.recorder.TooLong())
}

func (s *eventStream) dispatch() error {
	framing, data, skipped := s.framing, bytes.TrimSuffix(s.data, []byte("\n")), s.dropped || s.data == nil && s.framing == trace.SSE{}
	if s.framing, s.data, s.dropped = (trace.SSE{}), nil, false; skipped {
		return nil
	}
	e := trace.Event{Direction: trace.ToClient, Kind: trace.KindSSE, SSE: &framing}
	if framing.Event == "endpoint" && len(data) <= maxText {
		e.Text = string(data) // a listener needs the URL unmasked
	} else if len(data) == 0 || framing.Event != "" && framing.Event != "message" {
		e.Text = s.tap.clip(data)
	} else if err := s.tap.describe(&e, data); err != nil {
		return s.tap.recorder.pastLimit(err)
	}
	s.answered = s.answered || e.Payload.Has("result") || e.Payload.Has("error")
	s.record(e)
	return nil
}

// awaitBlankLine sees to it that a message whose event is never ended is recorded all the same.
func (s *eventStream) awaitBlankLine() {
	if s.stall != nil {
		s.stall.Stop()
	}
	if s.data == nil && s.lines.length == 0 {
		return
	}
	patience := blankLinePatience
	if s.tap.recorder.unterminated.Load() {
		patience = blankLineDoubt
	}
	s.stall = time.AfterFunc(patience, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if !s.ended {
			s.flushUnterminated()
		}
	})
}

// flushUnterminated records the event that is being read if its message is whole. Less is no fault of its framing.
func (s *eventStream) flushUnterminated() {
	data := s.data
	if last, ok := bytes.CutPrefix(bytes.Join(s.lines.partial, nil), []byte("data:")); ok {
		data = slices.Concat(data, last)
	}
	if message, err := jsondoc.Parse(data); err != nil || message.Kind() < jsondoc.Array {
		return
	}
	s.tap.recorder.unterminated.Store(true)
	s.data, s.lines.partial, s.lines.length, s.framing.Unterminated = data, nil, 0, true
	_ = s.dispatch() // it has just been parsed
}

// end records the end of the stream if no response came before it.
func (s *eventStream) end(by trace.Direction) {
	if s.ended = true; !s.answered {
		s.record(trace.Event{Direction: by, Kind: trace.KindLifecycle, Lifecycle: trace.StreamEnded})
	}
}

// IsStream reports whether a response is one of server-sent events.
func IsStream(response *http.Response) bool {
	return trace.MediaType(response.Header.Get("Content-Type")) == "text/event-stream"
}
