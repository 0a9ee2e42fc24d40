package trace

import (
	"cmp"

	"mcploupe/engine/jsondoc"
)

// Phase is how far the initialize handshake has come. A stateless connection stays Fresh.
type Phase uint8

// The phases, in order.
const (
	Fresh        Phase = iota
	Initializing       // initialize was sent
	Initialized        // and answered with a result
	Operating          // and notifications/initialized was sent
)

// Conn is what is known of one connection so far.
type Conn struct {
	ID int
	// Began is the seq of its first event.
	Began uint64
	// Slot is a small number that it holds for as long as it is followed. What is kept by slot stays bounded.
	Slot int
	// Revision is the one that the two sides last declared, or "".
	Revision Revision
	Phase    Phase
	// ClientCapabilities and ServerCapabilities are absent until declared. In the stateless era, the client's are
	// those of its latest request.
	ClientCapabilities, ServerCapabilities jsondoc.Value

	// heard is set by each later event, and spares the connection from being forgotten.
	heard bool
	// settled is set once the server has shown its era, or the client has gone on without asking.
	settled bool
	// inquired is set once the client has sent server/discover.
	inquired bool
	// joined is set if the connection began before the trace did.
	joined bool
	shared bool
	// left is set once the client has closed it, or given it up.
	left bool
	// openedAt is the seq of the latest request with which a client began.
	openedAt uint64

	pending  pendingRequests
	waiting  waitingRounds
	http     map[int]*HTTPExchange
	lastHTTP *HTTPExchange
	// unanswered counts the HTTP requests without an id that await their status. While they overlap, position cannot
	// tell whose a status is.
	unanswered int
	overlap    bool
	// finished is a ring of the ids of HTTP exchanges.
	finished      [keptHTTP]int
	finishedCount int
}

// Pending returns the unanswered request that the sender made with this id, or nil.
func (c *Conn) Pending(sender Actor, id jsondoc.Value) *Step {
	return c.pending.byKey[keyOfRequest(sender, id)]
}

// Stranded returns, at the exit of a server that was in session and was not told to go, the latest request that it
// leaves unanswered, or nil. Probes and subscriptions do not count.
func (c *Conn) Stranded() (latest *Step) {
	if c.left || !c.ServerCapabilities.Exists() {
		return nil
	}
	for request := range c.Unanswered {
		awaited := request.Probe == "" && !request.opens() && request.Method != "subscriptions/listen"
		if awaited && (latest == nil || request.Seq > latest.Seq || request.Seq == latest.Seq && request.Body.Offset() > latest.Body.Offset()) {
			latest = request
		}
	}
	return latest
}

// Unanswered yields the requests of the client that still await their answers, in no order.
func (c *Conn) Unanswered(yield func(*Step) bool) {
	for _, request := range c.pending.byKey {
		if request.Sender() == Client && !yield(request) {
			return
		}
	}
}

// open counts the requests, rounds and HTTP exchanges that are not over.
func (c *Conn) open() int {
	return len(c.pending.byKey) + c.waiting.byAge.Len() + max(len(c.http)-keptHTTP, 0)
}

// LatestHTTP returns the HTTP exchange that began last, or nil.
func (c *Conn) LatestHTTP() *HTTPExchange { return c.lastHTTP }

// Partial reports whether the connection may have had requests that are not known: the trace begins after its start,
// it is Shared, or unanswered requests were dropped to bound memory. What names an unknown request is then no fault.
func (c *Conn) Partial() bool { return c.joined || c.shared || c.pending.lossy }

// Shared reports whether the connection may carry several clients, each with ids and tokens of its own.
// Without sessions, or without connection ids in the trace, nothing tells one client over HTTP from another.
func (c *Conn) Shared() bool { return c.shared }

// negotiate follows the two sides as they agree on a revision and declare their capabilities.
func (c *Conn) negotiate(s *Step) {
	switch {
	case s.Method == "initialize" && c.Phase == Operating && s.ProbeName() != "":
		// A probe that opens a session beside this one changes nothing in it.
	case s.Sender() == Client && s.Is(Request|Notification):
		c.clientDeclares(s)
	case s.Sender() == Server && s.Is(Response) && s.Request != nil:
		c.serverDeclares(s)
	case c.joined && c.Revision == "" && (s.resultType != "" || s.meta.Has(MetaSubscriptionID)):
		c.Revision, c.settled = Rev20260728, true
	}
}

func (c *Conn) clientDeclares(s *Step) {
	if s.opens() && s.Probe == "" {
		c.joined, c.openedAt = false, s.Seq
	}
	switch s.Method {
	case "initialize":
		c.Phase = max(c.Phase, Initializing)
		if s.Transport == StreamableHTTP {
			c.shared = c.shared || c.Phase > Initializing && c.ID == 0 // the earlier session may live on
			c.Phase = Initializing                                     // of a new session
		}
		c.ClientCapabilities = s.Params.Get("capabilities")
		c.Revision = handshakeRevision(s.Params, DefaultRevision)
	case "notifications/initialized":
		if c.Phase > Fresh {
			c.Phase = Operating
		}
	default:
		meta := s.Meta()
		capabilities := meta.Get(MetaClientCapabilities)
		// To open with an empty _meta, and no handshake, is to try the stateless form and get it wrong.
		attempts := c.Revision == "" && meta.Kind() == jsondoc.Object && meta.Len() == 0
		if c.Phase < Initialized && (s.Method == "server/discover" || s.Method == "subscriptions/listen" || capabilities.Exists() || meta.Has(MetaProtocolVersion) || attempts) {
			c.Revision, c.ClientCapabilities = Rev20260728, capabilities
			c.settled = c.settled || s.Is(Request) && s.Method != "server/discover"
			c.inquired = c.inquired || s.Method == "server/discover"
		}
	}
}

func (c *Conn) serverDeclares(s *Step) {
	switch {
	case s.Method == "initialize" && s.Is(Result):
		c.Phase = max(c.Phase, Initialized)
		c.Revision = handshakeRevision(s.Result, s.Request.Revision)
		c.ServerCapabilities = s.Result.Get("capabilities")
	case s.Method == "initialize" && c.Phase == Initializing:
		c.Phase = Fresh
	case s.Method == "server/discover" && s.Is(Result) && s.Result.Has("supportedVersions"):
		c.ServerCapabilities = s.Result.Get("capabilities")
	}
	c.settled = c.settled || s.Method != "server/discover" || s.showsStateless()
}

// showsStateless reports whether the step is an answer to server/discover that only a stateless server gives.
func (s *Step) showsStateless() bool {
	return s.Result.Has("supportedVersions") || IsStatelessCode(s.Code())
}

func handshakeRevision(declaration jsondoc.Value, fallback Revision) Revision {
	if r := Revision(declaration.Get("protocolVersion").Str()); r.Known() && !r.Stateless() {
		return r
	}
	return fallback
}

// revisionOf returns the revision that a step is held to. An older server owes nothing to the era of the
// server/discover that it turns down. A probe that declares no revision is held to the one agreed before it.
func (c *Conn) revisionOf(s *Step, agreed Revision) Revision {
	asked := s.Request
	if asked == nil && s.HTTP != nil {
		asked = s.HTTP.Sent
	}
	switch {
	case s.Sender() == Server && c.turnsDown(s, asked):
		return ""
	case s.Is(Result) && s.Request != nil && s.Request.Revision.Stateless() && !s.Request.meta.Exists() && s.resultType == "":
		return "" // a server of both eras took the request for an older one
	case s.Request != nil && s.Method != "initialize":
		return s.Request.Revision
	case c.Revision != "" && !c.shared:
		return c.Revision
	case s.HTTP != nil && s.HTTP.Request != nil:
		if r := Revision(s.HTTP.Request.Headers.Get("mcp-protocol-version")); r.Known() && s.Method != "initialize" {
			return r
		}
	}
	if s.Probe != "" {
		return cmp.Or(c.Revision, agreed, DefaultRevision)
	}
	return cmp.Or(c.Revision, DefaultRevision)
}

// turnsDown reports whether a step of the server's may be its refusal of server/discover, which can come after the
// client has gone on to initialize.
func (c *Conn) turnsDown(s, asked *Step) bool {
	if asked == nil {
		return !c.settled && (c.Revision.Stateless() || c.inquired && s.Is(Error))
	}
	if asked.Method != "server/discover" || s.Kind == KindHTTP && s.Status < 300 {
		return false
	}
	if c.Revision.Stateless() {
		return !c.settled
	}
	return c.inquired && !s.showsStateless()
}
