package probe

import (
	"context"
	"time"

	"mcploupe/engine/jsondoc"
	"mcploupe/engine/session"
	"mcploupe/engine/trace"
)

const (
	// patience is how long something that is due may take before a fence is sent, and again after the fence is answered.
	patience = time.Second
	// fencePatience is how long a fence may take. Running out of it is no finding: the connection is given up.
	fencePatience = 5 * time.Second
)

// line is a connection in the hands of one probe.
type line struct {
	*session.Session
	run   *run
	probe string
	// spoilt is set once the connection no longer answers.
	spoilt bool
}

// request returns a request with an id of its own.
func (l *line) request(method string, params jsondoc.Fields) string {
	return l.Message(l.NextID(), method, params)
}

// idleMethod is the one that asks least of the server, among those that it answers.
func (l *line) idleMethod() string {
	if l.Revision().Stateless() {
		return "server/discover"
	}
	if listings := l.listings(); l.run.ignoresPing && len(listings) > 0 {
		return listings[0].Method
	}
	return "ping"
}

func (l *line) idle() string { return l.request(l.idleMethod(), nil) }

// send provokes with something that may take work, and waits up to the run's timeout for what is due.
func (l *line) send(ctx context.Context, p session.Provocation) session.Reply {
	if l.spoilt {
		return session.Reply{}
	}
	ctx, cancel := context.WithTimeout(ctx, l.run.audit.Plan().Timeout)
	defer cancel()
	p.Probe = l.probe
	reply, err := l.Provoke(ctx, p)
	l.spoilt = err != nil
	return reply
}

// fence reports whether the server answers an idle request, by when it has read all that was sent before.
func (l *line) fence(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, fencePatience)
	defer cancel()
	reply := l.send(ctx, session.Provocation{Body: l.idle()})
	return !l.spoilt && !trace.IsTransient(reply.Status) // a rate limit answers without the server
}

// try provokes with something that takes no work. It is in vain if what is due fails to come although the server goes on
// to answer a fence: a slow server is slow with the fence too, so this needs no long wait.
func (l *line) try(ctx context.Context, p session.Provocation) (reply session.Reply, inVain bool) {
	if l.spoilt {
		return reply, false
	}
	waiting, giveUp := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		p.Probe = l.probe
		reply, _ = l.Provoke(waiting, p) // what came of it is in the trace
	}()
	comes := func() bool {
		select {
		case <-done:
			return true
		case <-time.After(patience):
			return false
		}
	}
	inVain = !comes() && l.fence(ctx) && !comes()
	giveUp()
	<-done
	l.spoilt = l.spoilt || l.Err() != nil
	return reply, inVain
}

// ask sends a request that needs no work, and reports whether it was answered. If not, the trace says so.
func (l *line) ask(ctx context.Context, id jsondoc.Value, method string, params jsondoc.Fields) bool {
	_, unanswered := l.try(ctx, session.Provocation{Body: l.Message(id, method, params)})
	if unanswered {
		l.expire(method, id)
	}
	return !unanswered && !l.spoilt
}

// expire records that a wait has ended in vain.
func (l *line) expire(awaited string, id jsondoc.Value) {
	l.Tap().As(l.probe).Record(trace.Event{Direction: trace.ToServer, Kind: trace.KindTimeout, Text: awaited, Payload: id})
}

// tell sends what is owed no answer, and sees whether the server lives on.
func (l *line) tell(ctx context.Context, body string) {
	if l.try(ctx, session.Provocation{Body: body}); l.Tap().Transport() == trace.Stdio {
		l.fence(ctx)
	}
}
