package trace

const (
	// maxOpenHTTP is how many unfinished HTTP exchanges are kept however old they grow. As many of the latest are too.
	maxOpenHTTP = 4096
	// keptHTTP is how many finished exchanges are remembered, for what may trail their response.
	keptHTTP = 32
)

// carry returns the HTTP exchange that an event belongs to, or nil.
func (c *Conn) carry(e *Event) *HTTPExchange {
	if e.Kind == KindHTTP && e.Direction == ToServer {
		c.lastHTTP = &HTTPExchange{Request: e}
		if e.HTTPID == 0 {
			c.overlap, c.unanswered = c.unanswered > 0, c.unanswered+1
		} else if c.http[e.HTTPID] = c.lastHTTP; len(c.http) > 2*maxOpenHTTP {
			delete(c.http, e.HTTPID-maxOpenHTTP)
		}
		return c.lastHTTP
	}
	x := c.http[e.HTTPID]
	if e.HTTPID == 0 && (e.Kind == KindHTTP || e.Kind == KindMessage) {
		x = c.lastHTTP
	}
	if e.Kind == KindHTTP {
		c.unanswered = max(c.unanswered-1, 0)
		if x == nil || x.Response != nil || e.HTTPID == 0 && c.overlap {
			x = &HTTPExchange{}
			c.lastHTTP = x
		}
		x.Response = e
	}
	if x.endsWith(e) {
		c.finish(e.HTTPID)
	}
	if e.Lifecycle == StreamEnded {
		delete(c.http, e.HTTPID)
	}
	return x
}

// endsWith reports whether an event ends an exchange that brings no result. The body of a refusal may come long after
// its head, when many are refused at once, and would alone be taken for a malformed message.
func (x *HTTPExchange) endsWith(e *Event) bool {
	status := x.Status()
	if e.Kind == KindHTTP {
		return status != 200 && (status < 300 || e.Headers.Get("content-length") == "0")
	}
	return status >= 300 && e.Direction == ToClient
}

// finish notes that no answer is due in an HTTP exchange any more, and forgets one that finished long ago.
func (c *Conn) finish(id int) {
	oldest := &c.finished[c.finishedCount%keptHTTP]
	delete(c.http, *oldest)
	*oldest = id
	c.finishedCount++
}
