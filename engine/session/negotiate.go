package session

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/mark3labs/mcp-go/client/transport"

	"mcploupe/engine/failure"
	"mcploupe/engine/jsondoc"
	"mcploupe/engine/trace"
	"mcploupe/engine/wire"
)

const (
	// discoverPatience is how long server/discover has to itself before initialize is tried beside it.
	discoverPatience = time.Second
	// overtaking is how much later than that of initialize its answer may still come.
	overtaking = 250 * time.Millisecond
	// latestHandshake is the revision that initialize asks for.
	latestHandshake = trace.Rev20251125
)

// Connect reaches the server and agrees on a transport and a revision.
func (d *Dialer) Connect(ctx context.Context) (*Session, error) {
	switch {
	case d.Command != nil:
		return d.connect(ctx, trace.Stdio, d.Revision)
	case d.Transport == trace.LegacySSE:
		return d.connect(ctx, trace.LegacySSE, d.Revision)
	}
	s, err := d.connect(ctx, trace.StreamableHTTP, d.Revision)
	refusal, refused := errors.AsType[*wire.Refusal](err)
	if !refused || refusal.Unauthorized() || isRateLimit(err) || refusal.Status >= http.StatusInternalServerError || d.Transport != "" || d.Revision.Stateless() {
		return s, err
	}
	s, legacyErr := d.connect(ctx, trace.LegacySSE, d.Revision)
	if legacyErr != nil && !failure.Is(legacyErr, failure.Unauthorized) && ctx.Err() == nil {
		return nil, err
	}
	return s, legacyErr
}

// startOver says that the server has shown its era, but that this connection is spoilt.
type startOver struct{ revision trace.Revision }

func (startOver) Error() string { return "the connection must be made again" }

func (d *Dialer) connect(ctx context.Context, over trace.Transport, revision trace.Revision) (*Session, error) {
	s, err := d.open(ctx, over)
	if err != nil {
		return nil, err
	}
	switch {
	case revision.Stateless():
		if s.revision = revision; d.Opening != nil {
			d.Opening(ctx, s)
		}
		err = s.requireDiscovery(s.discover(ctx))
	case revision != "" || over == trace.LegacySSE:
		err = s.initialize(ctx, cmp.Or(d.Offer, revision, latestHandshake))
	default:
		err = s.findEra(ctx)
	}
	if err == nil {
		s.startListening()
		return s, nil
	}
	s.Abort()
	if again, ok := errors.AsType[startOver](err); ok {
		return d.connect(ctx, over, again.revision)
	}
	return nil, err
}

// discovery is what came of server/discover.
type discovery struct {
	Response
	err error
}

func (s *Session) discover(ctx context.Context) discovery {
	response, err := s.send(ctx, &call{method: "server/discover", revision: trace.Rev20260728})
	if response.refusal != nil && isRateLimit(response.refusal) {
		return discovery{err: response.refusal}
	}
	return discovery{response, err}
}

// offered returns the versions that a server of the stateless era says it has; of another server, it is absent.
func (d discovery) offered() jsondoc.Value {
	return d.Result.Get("supportedVersions").Or(d.Error.Get("data").Get("supported"))
}

func (d discovery) accepted() bool {
	return d.Result.Exists() && d.offers(func(r trace.Revision) bool { return r == trace.Rev20260728 })
}

// wantsCredentials is false for a bare 403, which is also how a gateway refuses a method that it does not know.
func (d discovery) wantsCredentials() bool {
	if refusal, ok := errors.AsType[*wire.Refusal](d.err); ok && refusal.Status == http.StatusForbidden {
		return refusal.Header.Get("WWW-Authenticate") != ""
	}
	return failure.Is(d.err, failure.Unauthorized)
}

func (d discovery) offers(wanted func(trace.Revision) bool) bool {
	for _, version := range d.offered().Items() {
		if wanted(trace.Revision(version.Str())) {
			return true
		}
	}
	return false
}

func (s *Session) requireDiscovery(d discovery) error {
	switch {
	case d.accepted():
		s.agree(trace.Rev20260728, d.Result)
		return nil
	case d.err != nil:
		return d.err
	case d.offered().Exists():
		return failure.New(failure.Unreachable, "the server does not speak %s; it offers %s", trace.Rev20260728, s.quote(d.offered()))
	}
	return failure.New(failure.Unreachable, "the server does not speak %s: to server/discover it answered %s", trace.Rev20260728, s.quote(d.Error.Or(d.Result)))
}

// findEra asks server/discover and falls back to initialize. No clock can tell a server that ignores the question
// from one that is slow to start, so after a moment both are asked, and the answers decide.
func (s *Session) findEra(ctx context.Context) error {
	asking, stopAsking := context.WithCancel(ctx)
	defer stopAsking()
	shaking, stopShaking := context.WithCancel(ctx)
	defer stopShaking()
	answer := make(chan discovery, 1)
	go func() {
		d := s.discover(asking)
		if answer <- d; d.accepted() {
			stopShaking()
		}
	}()

	select {
	case d := <-answer:
		return s.followDiscovery(ctx, d)
	case <-time.After(min(discoverPatience, s.dialer.Timeout/2)):
	}
	err := s.initialize(shaking, latestHandshake)
	if err == nil {
		time.AfterFunc(overtaking, stopAsking)
	}
	switch d := <-answer; {
	case d.accepted():
		return startOver{trace.Rev20260728}
	case s.died(err):
		return startOver{latestHandshake}
	}
	return err
}

func (s *Session) followDiscovery(ctx context.Context, d discovery) error {
	switch {
	case d.accepted(), trace.IsStatelessCode(d.Code()) && !d.offers(func(r trace.Revision) bool { return !r.Stateless() }):
		return s.requireDiscovery(d)
	case d.wantsCredentials(), isRateLimit(d.err), failure.Is(d.err, failure.Limit), ctx.Err() != nil:
		return cmp.Or(d.err, ctx.Err())
	}
	err := d.err
	if !s.died(err) {
		err = s.initialize(ctx, latestHandshake)
	}
	switch {
	case s.died(err):
		return startOver{latestHandshake}
	case err != nil && d.offered().Exists():
		return s.requireDiscovery(d)
	}
	return err
}

// died reports whether err is the exit of the child, which some older servers make at an unknown method.
func (s *Session) died(err error) bool {
	return err != nil && s.pipe != nil && failure.Is(s.pipe.Err(), failure.Unreachable)
}

func (s *Session) initialize(ctx context.Context, asked trace.Revision) error {
	params := jsondoc.Fields{"protocolVersion": jsondoc.Of(asked), "capabilities": Capabilities, "clientInfo": s.dialer.ClientInfo()}
	response, err := s.send(ctx, &call{method: "initialize", params: params})
	version := response.Result.Get("protocolVersion")
	switch offered := trace.Revision(version.Str()); {
	case err != nil:
		return err
	case response.refusal != nil:
		return response.refusal
	case response.Error.Exists():
		return failure.New(failure.Unreachable, "the server refused initialize: %s", response.ErrorText())
	case !offered.Known() || offered.Stateless():
		return failure.New(failure.Unreachable, "the server answered initialize with the protocolVersion %s, which is no revision of that handshake", s.quote(version))
	case s.dialer.Revision != "" && offered != s.dialer.Revision:
		return failure.New(failure.Unreachable, "the server does not speak %s; it offers %s", s.dialer.Revision, offered)
	default:
		s.agree(offered, response.Result)
	}
	// The session may well work although the server takes the notification badly, and the rules will say so.
	if err := s.Notify(ctx, "notifications/initialized", nil); s.Err() != nil || ctx.Err() != nil {
		return cmp.Or(s.Err(), err)
	}
	return nil
}

func (s *Session) agree(revision trace.Revision, declaration jsondoc.Value) {
	s.revision, s.capabilities = revision, declaration.Get("capabilities")
	if connection, ok := s.transport.(transport.HTTPConnection); ok {
		connection.SetProtocolVersion(string(revision))
		s.id = connection.GetSessionId()
	}
}
