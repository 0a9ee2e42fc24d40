package ui

import (
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"

	"mcploupe/engine/secret"
	"mcploupe/engine/trace"
)

// The most bytes of events that a Timeline holds in memory, and then in a temporary file.
const maxHeld, maxSpilled = 32 << 20, 512 << 20

// eventOverhead is about what an event takes in memory beside its text.
const eventOverhead = 512

// archive keeps a journal's events. Those of a trace file stay there. Others are held in memory while they fit, and then
// spilled, masked as they are, to a file that only we can read.
type archive struct {
	mu sync.Mutex
	// heldRoom is the bytes that are left in memory, and spillRoom the most that are spilled.
	heldRoom, spillRoom int64
	spill               *os.File
	spilled             int64
	reread              func(offset int64) (*trace.Event, error)
	// large is the last large event that was shelved or read. Reading it for each key would keep the cores from the next.
	large atomic.Pointer[shelved]
}

// shelved is an event, or else where its line ends: in the trace file or, if that is negative, in the spill.
type shelved struct {
	event *trace.Event
	end   int64
}

func weight(e *trace.Event) int64 {
	return int64(eventOverhead + len(e.Payload.Raw()) + len(e.Text) + len(e.Headers.Raw()))
}

var errNoRoom = fmt.Errorf("it holds %d MiB", maxSpilled>>20)

func (a *archive) keep(e *trace.Event) (shelved, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch {
	case e.Offset != 0:
		return shelved{end: e.Offset}, nil
	case weight(e) <= a.heldRoom:
		a.heldRoom -= weight(e)
		return shelved{event: e}, nil
	case a.spilled >= a.spillRoom:
		return shelved{}, errNoRoom
	case a.spill == nil:
		file, err := os.CreateTemp("", "mcploupe-*.jsonl")
		if err != nil {
			return shelved{}, err
		}
		a.spill = file
		_ = os.Remove(file.Name()) // so that not even a kill leaves it behind; on Windows, close removes it
	}
	err := trace.Write(a.spill, e)
	if err == nil {
		a.spilled, err = a.spill.Seek(0, io.SeekCurrent)
	}
	if err != nil {
		return shelved{}, err
	}
	a.remember(e, -a.spilled)
	return shelved{end: -a.spilled}, nil
}

func (a *archive) remember(e *trace.Event, end int64) {
	if e != nil && weight(e) > quickText {
		a.large.Store(&shelved{e, end})
	}
}

func (a *archive) fetch(s shelved) (e *trace.Event, err error) {
	if s.event != nil {
		return s.event, nil
	}
	if large := a.large.Load(); large != nil && large.end == s.end {
		return large.event, nil
	}
	a.mu.Lock()
	spill, reread := a.spill, a.reread
	a.mu.Unlock()
	if s.end < 0 {
		e, err = trace.ReadEvent(spill, -s.end, new(secret.Masker))
	} else {
		e, err = reread(s.end)
	}
	a.remember(e, s.end)
	return e, err
}

// rereadWith says how to read an event of the trace file again.
func (a *archive) rereadWith(reread func(int64) (*trace.Event, error)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.reread = reread
}

func (a *archive) close() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.spillRoom = 0; a.spill != nil {
		_ = a.spill.Close()
		_ = os.Remove(a.spill.Name())
	}
}
