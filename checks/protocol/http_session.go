package protocol

import (
	"fmt"
	"strconv"
	"strings"

	"mcploupe/engine/judge"
	"mcploupe/engine/recent"
	"mcploupe/engine/secret"
	"mcploupe/engine/trace"
)

var httpSessionRules = []*judge.Rule{
	sessionIDCharacters, sessionIDGuessable, sessionIDNotSent, missingSessionStatus, endedSessionStatus, expiredSessionKept, sessionNotEnded,
}

const sessionSection = transportsPage + "#session-management"

// httpSession is the latest session of a connection.
type httpSession struct {
	// id is "" if the server gave none.
	id string
	// deleted is the server's consent to end the session, and expired its 404 for it.
	deleted, expired *trace.Event
	askedToEnd       bool
}

// sessionLog follows the session of each connection.
type sessionLog struct {
	of func(*trace.Step) *httpSession
	// given holds the ids of all sessions, as several may share a trace's one connection.
	given recent.Map[string, bool]
}

func (l *sessionLog) Watch(w *judge.Watcher) {
	heads := judge.Shared[httpHeads](w)
	l.of = judge.PerConn[httpSession]()
	names := func(s *trace.Step, session *httpSession) bool {
		return session.id != "" && heads.ofRequest(s).session.value == session.id
	}
	w.On(judge.Events(trace.KindHTTP), func(s *trace.Step) {
		switch session := l.of(s); {
		case s.Sender() == trace.Client:
			session.askedToEnd = session.askedToEnd || s.Verb == "DELETE"
		case isSuccess(s.Status) && opensSession(s):
			*session = httpSession{id: heads.ofResponse(s).session.value}
			l.given.Put(strings.Clone(session.id), true)
		case isSuccess(s.Status) && httpVerb(s) == "DELETE" && session.deleted == nil && names(s, session):
			session.deleted = s.Event
		case s.Status == statusNotFound && httpVerb(s) == "POST" && session.expired == nil && s.Probe == "" && names(s, session):
			session.expired = s.Event
		}
	})
	w.On(judge.Messages(trace.Error), func(s *trace.Step) {
		if s.Code() == trace.CodeMethodNotFound && s.HTTP != nil && l.of(s).expired == s.HTTP.Response {
			l.of(s).expired = nil // what was not found is the method
		}
	})
}

func opensSession(s *trace.Step) bool {
	return answersA(s, trace.Request) && s.HTTP.Sent.Method == "initialize"
}

// onSessionID shows each session id that the server gives out, unless it was masked.
func onSessionID(w *judge.Watcher, run func(id string)) {
	heads := judge.Shared[httpHeads](w)
	onHTTPResponse(w, func(s *trace.Step, _ *httpHead) {
		if !isSuccess(s.Status) || !opensSession(s) {
			return
		}
		if id := heads.ofResponse(s).session; id.sent && !secret.IsMasked(id.value) {
			w.Examine()
			run(id.value)
		}
	})
}

var sessionIDCharacters = &judge.Rule{
	ID: "session-id-characters", Severity: judge.High, Link: sessionSection, Revisions: sessionEra,
	Title: "The session id holds more than visible ASCII",
	Why:   "Clients and proxies trim, re-encode or refuse such a header, and the session is lost.",
	Fix:   "Use only the characters from 0x21 to 0x7E, as a UUID does.",
	Watch: func(w *judge.Watcher) {
		onSessionID(w, func(id string) {
			if strings.ContainsFunc(id, func(r rune) bool { return r < 0x21 || r > 0x7E }) {
				w.Report(judge.Fault{Message: "Mcp-Session-Id holds a space, a control character or one beyond ASCII"})
			}
		})
	},
}

var sessionIDGuessable = &judge.Rule{
	ID: "session-id-guessable", Severity: judge.Medium, Link: sessionSection, Revisions: sessionEra,
	Title: "Session ids repeat or count up",
	Why:   "Whoever guesses an id can use that session.",
	Fix:   "Make each id from a secure random source, such as a version 4 UUID.",
	Watch: func(w *judge.Watcher) {
		var previous string
		onSessionID(w, func(id string) {
			stem, number := splitCounter(id)
			earlierStem, earlierNumber := splitCounter(previous)
			const near = 1_000_000 // a clock in milliseconds counts up too
			if previous != "" && stem == earlierStem && max(number, earlierNumber)-min(number, earlierNumber) < near {
				w.Report(judge.Fault{Message: "two sessions got ids that are the same, or differ only in a counter"})
			}
			previous = id
		})
	},
}

// splitCounter parts an id from the number at its end.
func splitCounter(id string) (stem string, number uint64) {
	stem = strings.TrimRight(id, "0123456789")
	number, err := strconv.ParseUint(id[len(stem):], 10, 64)
	if err != nil {
		return id, 0
	}
	return stem, number
}

var sessionIDNotSent = &judge.Rule{
	ID: "session-id-not-sent", Severity: judge.High, Link: sessionSection, Revisions: sessionEra,
	Title: "A request lacks the session id that the server gave",
	Why:   "The server cannot tell which session the request is part of, and refuses it.",
	Fix:   "Send the Mcp-Session-Id of the initialize response with every later request.",
	Watch: func(w *judge.Watcher) {
		sessions := judge.Shared[sessionLog](w)

		onHTTPRequest(w, func(s *trace.Step, head *httpHead) {
			session := sessions.of(s)
			if session.id == "" || session.expired != nil || !followsHandshake(s) {
				return
			}

			w.Examine()
			switch {
			case !head.session.sent:
				faultOfRequest(w, s, "", "a request has no Mcp-Session-Id header, although the server gave a session id")
			case head.session.value != session.id && sessions.given.Lacks(head.session.value):
				faultOfRequest(w, s, "", "a request has an Mcp-Session-Id that the server did not give")
			}
		})
	},
}

var missingSessionStatus = &judge.Rule{
	ID: "missing-session-status", Severity: judge.Medium, Link: sessionSection, Revisions: sessionEra,
	Title: "A request without its session id is refused with a status other than 400",
	Why:   "Another status sends the client the wrong way: 404, for one, says that its session has expired.",
	Fix:   "Answer 400 Bad Request when a required Mcp-Session-Id is missing.",
	Watch: func(w *judge.Watcher) {
		sessions := judge.Shared[sessionLog](w)
		onHTTPResponse(w, func(s *trace.Step, request *httpHead) {
			if isSuccess(s.Status) || request.session.sent || sessions.of(s).id == "" || !answersA(s, trace.AnyMessage) || !followsHandshake(s.HTTP.Sent) {
				return
			}
			w.Examine()
			if s.Status != statusBadRequest {
				w.Report(judge.Fault{Message: fmt.Sprintf("a request without Mcp-Session-Id is refused with HTTP %d, and not 400", s.Status)})
			}
		})
	},
}

var endedSessionStatus = &judge.Rule{
	ID: "ended-session-status", Severity: judge.High, Link: sessionSection, Revisions: sessionEra,
	Title: "A request of an ended session is not answered with 404",
	Why:   "Only 404 tells a client to initialize again. At any other status it stays broken until it is restarted.",
	Fix:   "Answer 404 Not Found when the Mcp-Session-Id is of no live session. If sessions cannot be ended, answer DELETE with 405.",
	Watch: func(w *judge.Watcher) {
		sessions := judge.Shared[sessionLog](w)
		onHTTPResponse(w, func(s *trace.Step, request *httpHead) {
			if session := sessions.of(s); !sentAfter(s, session.deleted) || request.session.value != session.id || s.Status == statusNotAllowed {
				return
			}
			w.Examine()
			if s.Status != statusNotFound {
				w.Report(judge.Fault{Message: fmt.Sprintf("after its session was ended by DELETE, a request is answered with HTTP %d, and not 404", s.Status)})
			}
		})
	},
}

var expiredSessionKept = &judge.Rule{
	ID: "expired-session-kept", Severity: judge.High, Link: sessionSection, Revisions: sessionEra,
	Title: "The client does not start anew after a 404 for its session",
	Why:   "The session is gone, so every further request of it fails.",
	Fix:   "After such a 404, send initialize without Mcp-Session-Id.",
	Watch: func(w *judge.Watcher) {
		sessions := judge.Shared[sessionLog](w)
		onHTTPRequest(w, func(s *trace.Step, head *httpHead) {
			if !s.Is(trace.Request) {
				return
			}
			if expired := sessions.of(s).expired; !sentAfter(s, expired) || s.Method != "initialize" && mayHaveCrossed(s.HTTP.Request, expired) {
				return
			}
			w.Examine()
			if head.session.value == sessions.of(s).id || !head.session.sent && followsHandshake(s) {
				faultOfRequest(w, s, "", "after a 404 for its session, the next request is not an initialize without a session id")
			}
		})
	},
}

var sessionNotEnded = &judge.Rule{
	ID: "session-not-ended", Severity: judge.Medium, Link: sessionSection, Revisions: sessionEra,
	Title: "The client leaves without ending its session",
	Why:   "The server keeps the session's state until it expires.",
	Fix:   "Send DELETE with the Mcp-Session-Id before closing.",
	Watch: func(w *judge.Watcher) {
		sessions := judge.Shared[sessionLog](w)
		w.On(judge.Events(trace.KindLifecycle), func(s *trace.Step) {
			if session := sessions.of(s); s.Lifecycle == trace.Closed && s.Sender() == trace.Client && session.id != "" && session.expired == nil {
				w.Examine()
				if !session.askedToEnd {
					w.Report(judge.Fault{Message: "the connection is closed without a DELETE for its session"})
				}
			}
		})
	},
}
