// Package wire reaches servers, as child processes and over HTTP, and taps all that passes into trace events.
package wire

import (
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"mcploupe/engine/failure"
	"mcploupe/engine/secret"
	"mcploupe/engine/trace"
)

// Recorder numbers, dates and masks the events of all connections, and hands them on one at a time.
type Recorder struct {
	Masker *secret.Masker
	// MaxMessage is the limit on a message or a line, in bytes.
	MaxMessage int
	Sink       func(*trace.Event)
	// Overflow, if set, is told of each message that is past a limit. That message then passes on unrecorded, where
	// it would otherwise fail the read or the write.
	Overflow func(error)
	// Arriving, if set, is told how much of a message has come, while more is to come.
	Arriving func(size int)

	mu               sync.Mutex
	seq              uint64
	conns, exchanges atomic.Int64
	// unterminated is set once the server has left an event without its blank line.
	unterminated atomic.Bool
}

// Record adds an event to the trace, and returns its seq.
func (r *Recorder) Record(e trace.Event) uint64 {
	e.Text = strings.ToValidUTF8(e.Text, "\uFFFD")
	e.Mask(r.Masker)
	r.mu.Lock()
	defer r.mu.Unlock()
	e.Seq, e.Time = r.seq, time.Now().UTC()
	r.seq++
	r.Sink(&e)
	return e.Seq
}

// TooLong returns the failure for a message that is past the limit.
func (r *Recorder) TooLong() error {
	return failure.New(failure.Limit, "a message is longer than the limit of %d bytes; raise --max-message to read it", r.MaxMessage)
}

// pastLimit returns the error for a message that cannot be recorded, or nil if that is to pass on.
func (r *Recorder) pastLimit(err error) error {
	if r.Overflow == nil || err == nil {
		return err
	}
	r.Overflow(err)
	return nil
}
