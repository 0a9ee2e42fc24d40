package wire

import (
	"bytes"
	"fmt"
	"io"
	"time"

	"mcploupe/engine/trace"
)

// lineWriter hands on each line that is written to it, without its ending.
type lineWriter struct {
	limit   int
	tooLong func(start []byte) error
	line    func([]byte) error
	growing func(length int) // may be nil

	partial  [][]byte // in pieces, as growing a long line would copy it many times
	length   int
	skipping bool // the rest of a line that was too long
}

func (w *lineWriter) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		piece, ended := bytes.CutSuffix(piece, []byte("\n"))
		var err error
		switch {
		case w.skipping:
			w.skipping = !ended
		case w.length+len(piece) > w.limit:
			err, w.skipping = w.tooLong(w.take(piece[:w.limit-w.length])), !ended
		case ended:
			err = w.line(bytes.TrimSuffix(w.take(piece), []byte("\r")))
		default:
			w.partial, w.length = append(w.partial, bytes.Clone(piece)), w.length+len(piece)
			if w.growing != nil {
				w.growing(w.length)
			}
		}
		if err != nil {
			return 0, err
		}
	}
	return len(data), nil
}

func (w *lineWriter) take(end []byte) []byte {
	if w.partial != nil {
		end, w.partial, w.length = bytes.Join(append(w.partial, end), nil), nil, 0
	}
	return end
}

// Close hands on a last line that has no ending.
func (w *lineWriter) Close() error {
	if w.length == 0 {
		return nil
	}
	return w.line(w.take(nil))
}

// Lines returns a writer that records one direction of stdio. A write fails when a message is past a limit.
func (t *Tap) Lines(direction trace.Direction) io.WriteCloser {
	stray := throttle{tap: t}
	return &lineWriter{
		limit:   t.recorder.MaxMessage,
		growing: t.recorder.Arriving,
		tooLong: func([]byte) error { return t.recorder.pastLimit(t.recorder.TooLong()) },
		line: func(line []byte) error {
			e := trace.Event{Direction: direction}
			if err := t.describe(&e, line); err != nil {
				return t.recorder.pastLimit(err)
			}
			if e.Payload.Has("jsonrpc") || e.Payload.Has("id") || e.Payload.Index(0).Has("jsonrpc") || stray.admits() {
				t.Record(e)
			}
			return nil
		},
	}
}

// Stderr returns a writer that records a child's stderr, and never fails.
func (t *Tap) Stderr() io.WriteCloser {
	flood := throttle{tap: t}
	record := func(line []byte) error {
		if flood.admits() {
			t.Record(trace.Event{Direction: trace.ToClient, Kind: trace.KindStderr, Text: t.clip(line)})
		}
		return nil
	}
	return &lineWriter{limit: 16 * maxText, tooLong: record, line: record}
}

// linesPerSecond keeps a flood of logging from filling the trace.
const linesPerSecond = 1000

// throttle admits so many lines a second, and says in the trace when it begins to leave some out.
type throttle struct {
	tap   *Tap
	since time.Time
	lines int
}

func (t *throttle) admits() bool {
	if time.Since(t.since) > time.Second {
		t.since, t.lines = time.Now(), 0
	}
	if t.lines++; t.lines == linesPerSecond+1 {
		note := fmt.Sprintf("[mcploupe keeps %d lines a second, and left out the rest]", linesPerSecond)
		t.tap.Record(trace.Event{Direction: trace.ToClient, Kind: trace.KindStderr, Text: note})
	}
	return t.lines <= linesPerSecond
}
