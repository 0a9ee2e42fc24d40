package protocol

import (
	"mcploupe/engine/jsondoc"
	"mcploupe/engine/judge"
	"mcploupe/engine/trace"
)

var silenceRules = []*judge.Rule{requestUnanswered, pingAnswer}

var requestUnanswered = &judge.Rule{
	ID: "request-unanswered", Severity: judge.High, Link: "basic#responses",
	Title: "A request was never answered",
	Why:   "The client waits until its timeout, and the user sees a hang.",
	Fix:   "Answer every request, if only with an error: -32601 for a method that the server lacks.",
	Watch: func(w *judge.Watcher) {
		w.On(judge.Messages(trace.Response), func(s *trace.Step) {
			if s.Request != nil && s.Sender() == trace.Server {
				w.Examine()
			}
		})
		watchSilence(w, func(request *trace.Step, server *heard) bool {
			hasOwnRule := request.Method == "ping" || request.Method == "server/discover" || request.Method == listenMethod
			return !hasOwnRule && !takesWork(request) && !server.mayHaveQueued(request)
		})
	},
}

// takesWork reports whether a request may rightly take any time.
func takesWork(request *trace.Step) bool {
	switch request.Method {
	case "tools/call", "resources/read", "prompts/get", "tasks/result":
		return true
	}
	return false
}

// heard is what a server has answered on one connection.
type heard struct {
	anything bool
	// lastStray is the seq of its latest response to nothing, and reached that of the latest request that it answered.
	lastStray, reached uint64
}

// mayHaveQueued reports whether a server that does one thing at a time may still be at work on an earlier request.
func (h *heard) mayHaveQueued(request *trace.Step) bool {
	for earlier := range request.Conn.Unanswered {
		if h.reached < earlier.Seq && earlier.Seq < request.Seq && takesWork(earlier) && earlier.HTTP.Status() < statusBadRequest {
			return true
		}
	}
	return false
}

// hearing follows what is heard on each connection.
type hearing struct{ of func(*trace.Step) *heard }

func (h *hearing) Watch(w *judge.Watcher) {
	h.of = judge.PerConn[heard]()
	w.On(judge.Messages(trace.Response), func(s *trace.Step) {
		if s.Sender() != trace.Server {
			return
		}
		server := h.of(s)
		if server.anything = true; s.Request != nil {
			server.reached = max(server.reached, s.Request.Seq)
		} else if s.ID.Kind() > jsondoc.Null {
			server.lastStray = s.Seq
		}
	})
}

// watchSilence reports the requests that we stopped waiting for. A server that never spoke may not have started, and
// one that sent a stray response did answer, wrongly.
func watchSilence(w *judge.Watcher, isDue func(request *trace.Step, server *heard) bool) {
	servers := judge.Shared[hearing](w)
	w.On(judge.Events(trace.KindTimeout), func(s *trace.Step) {
		request, server := s.Conn.Pending(trace.Client, s.Payload), servers.of(s)
		if request != nil && request.Is(trace.Request) && isReadable(request) && server.anything && server.lastStray <= request.Seq && isDue(request, server) {
			fault := judge.Fault{Event: request.Event, Actor: trace.Server, At: request.Body, Message: request.Method + " got no answer before the timeout"}
			if request.ID.Raw() == "0" {
				fault.Message, fault.Fix = request.Method+" with the id 0 got no answer before the timeout", "Tell a request by whether it has an id, and not by whether that is true: 0 is a valid id."
			}
			w.Report(fault)
		}
	})
}

var pingAnswer = &judge.Rule{
	ID: "ping-answer", Severity: judge.High, Link: "basic/utilities/ping#behavior-requirements", Revisions: trace.HandshakeEra,
	Title: "A ping did not get an empty result",
	Why:   "The sender takes the connection for dead, and may end it.",
	Fix:   `Answer ping at once with "result": {}.`,
	Watch: func(w *judge.Watcher) {
		watchSilence(w, func(request *trace.Step, _ *heard) bool { return request.Method == "ping" })
		w.On(judge.Messages(trace.Response, "ping"), func(s *trace.Step) {
			if s.Is(trace.Error) && (turnedAway(s) || s.Phase != trace.Operating || !isReadable(s.Request)) {
				return
			}
			w.Examine()
			if s.Is(trace.Error) {
				w.Faultf(s.Error, "ping was answered with the error %d", s.Code())
			}
			for name, value := range s.Result.Members() {
				if name != "_meta" {
					w.Faultf(value, "the result of ping must be empty, but has %q", jsondoc.Clip(name, 80))
					return
				}
			}
		})
	},
}
