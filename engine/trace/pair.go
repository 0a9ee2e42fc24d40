package trace

import "mcploupe/engine/jsondoc"

// Pairer puts events in their context: it ties responses to requests by id, messages to the HTTP exchange that
// carried them, and retries to their first request. The rules and the Timeline both read its steps.
// The zero Pairer is ready.
type Pairer struct {
	conns connections
	steps []*Step
	// agreed is the revision of the latest connection that was no probe.
	agreed Revision
	// open counts what the connections wait for, and so keep in memory.
	open int
}

// crowd is how many connections and open exchanges may each keep the memory that their events share with others.
const crowd = 32

// Feed takes the next event and returns its steps, which may hold a copy of it. The slice, but not the steps, is reused by the next call.
func (p *Pairer) Feed(e *Event) []*Step {
	first := p.conns.byID == nil
	conn := p.conns.of(e)
	if e.shared && !p.isFleeting(e) {
		e = e.Own()
	}
	p.open -= conn.open()
	http := conn.carry(e)
	p.steps = p.steps[:0]
	add := func(body jsondoc.Value) {
		s := &Step{Event: e, Conn: conn, HTTP: http, Phase: conn.Phase}
		if e.Kind == KindMessage {
			s.dissect(body)
			conn.pair(s)
		}
		p.conns.observe(s, first)
		conn.negotiate(s)
		if e.Probe == "" && conn.Revision != "" {
			p.agreed = conn.Revision
		}
		s.Revision = conn.revisionOf(s, p.agreed)
		p.steps = append(p.steps, s)
	}
	if e.Kind == KindMessage {
		for _, body := range e.Payload.Items() {
			add(body)
		}
	}
	if len(p.steps) == 0 {
		add(e.Payload)
	}
	p.open += conn.open()
	return p.steps
}

// isFleeting reports whether an event is of the traffic that fills a long trace, which the rules do not keep, and
// the connections only in small numbers. Any other gets memory of its own.
func (p *Pairer) isFleeting(e *Event) bool {
	few := p.open+len(p.conns.bySlot) <= crowd
	switch e.Kind {
	case KindStderr, KindSSE:
		return true
	case KindHTTP:
		return few && e.Transport != PlainHTTP
	case KindMessage:
		if result := e.Payload.Get("result"); result.Exists() {
			return (result.Has("content") || result.Has("contents")) && (few || result.Get("resultType").Str() != "input_required")
		}
		switch e.Payload.Get("method").Str() {
		case "notifications/progress", "notifications/message":
			return true
		case "tools/call", "resources/read":
			return few
		}
	}
	return false
}

func (c *Conn) pair(s *Step) {
	if s.HTTP != nil && s.Sender() == Client {
		s.HTTP.Sent = s
	}
	switch {
	case s.Is(Request):
		c.await(s)
		c.waiting.resume(s)
	case s.Is(Response):
		c.answer(s)
	case s.Is(Malformed) && s.ID.Exists():
		// It is a broken answer if one is due, and else a broken request, which the peer may refuse by its id.
		if s.Body.Has("method") || !c.answer(s) {
			c.await(s)
		}
	}
}

func (c *Conn) await(request *Step) {
	request.Exchange = request.Seq
	earlier := c.pending.put(keyOfRequest(request.Sender(), request.ID), request)
	// No answer is due to a request that HTTP refused, nor from an older server to server/discover, nor to a client that
	// has since begun anew.
	if earlier == nil || c.shared || earlier.Seq < c.openedAt || earlier.HTTP.Status() >= 300 || earlier.Method == "server/discover" && request.Method == "initialize" {
		return
	}
	request.Displaced = earlier
	request.contested = earlier.contested || earlier.Method != request.Method
	earlier.contested = request.contested
	if earlier.Displaced != nil {
		earlier.Displaced = nil // or one id, reused for ever, would keep every request in memory
		c.pending.lossy = true
	}
}

// answer ties a response to its request, and reports whether one was waiting.
func (c *Conn) answer(s *Step) bool {
	key := keyOfRequest(s.Sender().Peer(), s.answeredID())
	request := c.claim(s, key)
	if request == nil {
		key = keyOfRequest(s.Sender().Peer(), retyped(s.ID))
		request = c.pending.take(key)
	}
	if request == nil {
		return false
	}
	if other := request.Displaced; other != nil {
		if s.HTTP != nil && s.HTTP.Sent == other {
			request.Displaced, request, other = nil, other, request
		}
		c.pending.put(key, other)
	}
	carried := s.HTTP != nil && s.HTTP.Sent == request
	if carried {
		c.finish(s.HTTPID)
	}
	if carried || !request.contested {
		s.Method = request.Method
	}
	s.Request, s.Exchange = request, request.Exchange
	c.waiting.suspend(s)
	return true
}

// retyped returns 1 for "1", and the reverse. To answer with it is a fault, but leaves no doubt of what is answered.
func retyped(id jsondoc.Value) jsondoc.Value {
	if id.Kind() == jsondoc.Number {
		return jsondoc.Of(id.Raw())
	}
	number, _ := jsondoc.Parse([]byte(id.Str())) // absent, and so never pending, if the string is no JSON
	return number
}

// claim takes the request that a response answers. Among several clients, only its HTTP exchange can tell which.
func (c *Conn) claim(response *Step, key requestKey) *Step {
	if c.shared && response.HTTPID != 0 && response.HTTP != nil {
		if sent := response.HTTP.Sent; sent != nil && sent != c.pending.byKey[key] && sent.Is(Request) && key == keyOfRequest(Client, sent.ID) {
			return sent
		}
	}
	return c.pending.take(key)
}

// answeredID is the id of a response. An HTTP refusal that names none answers the request that it came back for.
// So does an older server's with an id of its own, as that era's transports refuse before they read the id.
func (s *Step) answeredID() jsondoc.Value {
	if !s.Is(Error) || s.HTTP.Status() < 400 || s.HTTP.Sent == nil || !s.HTTP.Sent.Is(Request) {
		return s.ID
	}
	older := !s.Conn.settled || !s.Conn.Revision.Stateless()
	if s.ID.Kind() <= jsondoc.Null || older && s.Conn.Pending(Client, s.ID) == nil {
		return s.HTTP.Sent.ID
	}
	return s.ID
}
