package probe

import (
	"context"
	"fmt"
	"strings"
	"time"

	"mcploupe/engine"
	"mcploupe/engine/contract"
	"mcploupe/engine/failure"
	"mcploupe/engine/session"
	"mcploupe/engine/trace"
)

const (
	// maxCopies bounds how often a server that probes keep breaking is started again.
	maxCopies = 4
	// copyPatience bounds the wait for a copy, which may be waiting for a lock that the first holds.
	copyPatience = 10 * time.Second
	// futureVersion is what the first copy opens with, as a newer client would.
	futureVersion trace.Revision = "2099-01-01"
)

// run is the state of one pass over the probes.
type run struct {
	audit    *engine.Audit
	contract *contract.Contract

	main, copy  *session.Session
	mainSpoilt  bool
	ignoresPing bool
	copies      int
	// copyErr is why the latest copy did not start.
	copyErr error
}

// connectionFor returns the connection that a probe needs, or else says why there is none.
func (r *run) connectionFor(ctx context.Context, p *probe) (s *session.Session, lack string) {
	switch {
	case p.on == onCopy:
		for r.copy == nil && r.copies < maxCopies && ctx.Err() == nil {
			r.startCopy(ctx)
		}
		if r.copy == nil {
			return nil, r.whyNoCopy()
		}
		r.copy.Tap().SetProbe(p.name) // for what the server says unasked
		return r.copy, ""
	case r.mainSpoilt || r.main.Err() != nil:
		return nil, "the connection stopped answering"
	}
	return r.main, ""
}

func (r *run) whyNoCopy() string {
	if r.copyErr == nil {
		return fmt.Sprintf("earlier probes broke %d connections, and no more were made", maxCopies)
	}
	cause, _, _ := strings.Cut(r.audit.Explain(r.copyErr).Message, "\n")
	return "a second connection could not be made: " + cause
}

func (r *run) startCopy(ctx context.Context) {
	d := r.dialer("second-connection")
	if r.copies++; r.copies == 1 {
		d.Probe, d.Offer = "made-up-version", futureVersion
		d.Opening = func(ctx context.Context, s *session.Session) {
			madeUpVersion(ctx, &line{Session: s, run: r, probe: d.Probe})
		}
	}
	if r.copy, r.copyErr = d.Connect(ctx); r.copyErr != nil && (r.copies > 1 || failure.Is(r.copyErr, failure.Timeout)) {
		r.copies = maxCopies
	}
}

func (r *run) dialer(probe string) *session.Dialer {
	d := r.audit.Dialer()
	d.Probe, d.Timeout = probe, min(d.Timeout, copyPatience)
	return d
}

// dropCopy does not wait for the copy to exit by itself, as the main connection shows whether the server does.
func (r *run) dropCopy() {
	if r.copy != nil {
		r.copy.Abort()
		r.copy = nil
	}
}
