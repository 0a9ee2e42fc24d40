package protocol

import (
	"slices"
	"strings"

	"mcploupe/checks/shape"
	"mcploupe/engine/contract"
	"mcploupe/engine/jsondoc"
	"mcploupe/engine/judge"
	"mcploupe/engine/trace"
)

var messageRules = []*judge.Rule{
	invalidUTF8, jsonrpcVersion, notAMessage, resultOrError, requestIDType, requestIDNull, notificationWithID, duplicateMember,
}

const wellFormedMessage = trace.Request | trace.Notification | trace.Response

var jsonrpcVersion = &judge.Rule{
	ID: "jsonrpc-version", Severity: judge.High, Link: "basic#messages",
	Title: "A message is not marked as JSON-RPC 2.0",
	Why:   "Strict peers drop such a message, and its sender then waits for ever.",
	Fix:   `Put "jsonrpc": "2.0" in every message.`,
	Watch: onEach(judge.Messages(wellFormedMessage), func(w *judge.Watcher, s *trace.Step) {
		w.Examine()
		if version := s.Body.Get("jsonrpc"); version.Str() != "2.0" {
			w.Faultf(version.Or(s.Body), `"jsonrpc" is %s, and must be "2.0"`, version.Brief())
		}
	}),
}

var notAMessage = &judge.Rule{
	ID: "not-a-message", Severity: judge.High, Link: "basic#messages",
	Title: "JSON was sent that is no JSON-RPC message",
	Why:   "The peer cannot tell what it is. Some skip it, and others end the connection.",
	Fix:   "Send only requests, notifications and responses, whose params or result is an object. Write logs to stderr.",
	Watch: onEach(judge.Messages(trace.AnyMessage), func(w *judge.Watcher, s *trace.Step) {
		switch {
		case s.Is(trace.Malformed) && (s.Request != nil || s.Sender() == trace.Server && s.HTTP.Status() >= statusBadRequest):
			return // an empty answer has its own rule, and an HTTP refusal may have any body
		case s.Is(trace.Malformed) && s.Body.Kind() != jsondoc.Object:
			w.Faultf(s.Body, "%s stands where a message belongs", s.Body.Kind())
		case s.Is(trace.Malformed):
			w.Faultf(s.Body, `the object has no "result", no "error" and no "method" that is a string`)
		case isNoObject(s.Params):
			w.Faultf(s.Params, `"params" is %s; make it an object or leave it out`, s.Params.Kind())
		case s.Is(trace.Result) && s.Result.Kind() != jsondoc.Object:
			w.Faultf(s.Result, `"result" is %s, and must be an object, if only an empty one`, s.Result.Kind())
		}
		w.Examine()
	}),
}

var resultOrError = &judge.Rule{
	ID: "result-or-error", Severity: judge.High, Link: "basic#responses",
	Title: "A response has both a result and an error, or neither",
	Why:   "The requester cannot tell whether its request succeeded, and strict ones drop the response.",
	Fix:   `Set exactly one of "result" and "error". Leave the other out; null is not enough.`,
	Watch: onEach(judge.Messages(trace.Response|trace.Malformed), func(w *judge.Watcher, s *trace.Step) {
		switch {
		case s.Result.Exists() && s.Error.Exists():
			w.Faultf(s.Body, `the response has both "result" and "error"`)
		case s.Is(trace.Response):
			w.Examine()
		case s.Request != nil:
			w.Faultf(s.Body, `the response has neither "result" nor "error"`)
		}
	}),
}

var requestIDType = &judge.Rule{
	ID: "request-id-type", Severity: judge.High, Link: "basic#requests",
	Title: "A request's id is neither a string nor an integer",
	Why:   "The peer may drop the request, or fail to echo the id exactly.",
	Fix:   "Use a string or an integer.",
	Watch: onEach(judge.Messages(trace.Request), func(w *judge.Watcher, s *trace.Step) {
		switch {
		case shape.IsID(s.ID):
			w.Examine()
		case s.ID.Kind() != jsondoc.Null:
			w.Faultf(s.ID, "the id of %s is %s, and must be a string or an integer", s.Method, s.ID.Brief())
		}
	}),
}

func isNotificationMethod(method string) bool { return strings.HasPrefix(method, "notifications/") }

var requestIDNull = &judge.Rule{
	ID: "request-id-null", Severity: judge.High, Link: "basic#requests",
	Title: "A request's id is null",
	Why:   "A null id marks the answer to an unreadable message, so the response cannot be paired.",
	Fix:   "Use a string or an integer.",
	Watch: onEach(judge.Messages(trace.Request), func(w *judge.Watcher, s *trace.Step) {
		w.Examine()
		if s.ID.Kind() == jsondoc.Null && !isNotificationMethod(s.Method) {
			w.Faultf(s.ID, "the id of %s is null", s.Method)
		}
	}),
}

var notificationWithID = &judge.Rule{
	ID: "notification-with-id", Severity: judge.High, Link: "basic#notifications",
	Title: "A notification has an id",
	Why:   "With an id it is a request, which the peer refuses as an unknown method.",
	Fix:   `Leave "id" out; null is not enough.`,
	Watch: onEach(judge.Messages(trace.Request|trace.Notification), func(w *judge.Watcher, s *trace.Step) {
		switch {
		case s.Is(trace.Notification):
			w.Examine()
		case isNotificationMethod(s.Method):
			w.Faultf(s.ID, "%s is a notification, but has an id", s.Method)
		}
	}),
}

var duplicateMember = &judge.Rule{
	ID: "duplicate-member", Severity: judge.Medium, Link: "https://www.rfc-editor.org/rfc/rfc8259#section-4",
	Title: "An object has two members of one name",
	Why:   "Some parsers keep the first, some the last and some refuse the message, so a gateway and a client can read different things.",
	Fix:   "Write each member once.",
	Watch: onEach(judge.Messages(wellFormedMessage), func(w *judge.Watcher, s *trace.Step) {
		w.Examine()
		for _, object := range [...]jsondoc.Value{s.Body, s.Params.Or(s.Result)} {
			if name, again := repeatedMember(object); again.Exists() {
				w.Faultf(again, "the member %q is there twice", jsondoc.Clip(name, 80))
			}
		}
	}),
	Item: func(p *judge.Pass, item *contract.Item) {
		for object := range item.Value.All() {
			if name, again := repeatedMember(object); again.Exists() {
				p.Faultf(again, "the member %q is there twice", jsondoc.Clip(name, 80))
				return
			}
		}
		p.Examine()
	},
}

func repeatedMember(object jsondoc.Value) (string, jsondoc.Value) {
	var few [8]string // spares a small object the map
	var many map[string]bool
	n := 0
	for name, value := range object.Members() {
		if slices.Contains(few[:n], name) || many[name] {
			return name, value
		}
		switch {
		case n < len(few):
			few[n] = name
			n++
		case many == nil:
			many = map[string]bool{name: true}
		default:
			many[name] = true
		}
	}
	return "", jsondoc.Value{}
}

var invalidUTF8 = &judge.Rule{
	ID: "invalid-utf8", Severity: judge.High, Link: transportsPage + "#messages",
	Title: "A message is not valid UTF-8",
	Why:   "Strict peers drop the message or the connection, and others garble its text.",
	Fix:   "Write UTF-8 whatever the locale is, and never cut text within a character.",
	Watch: func(w *judge.Watcher) {
		w.On(judge.Messages(trace.AnyMessage), func(s *trace.Step) {
			w.Examine()
			if s.Body.IsUTF8() {
				return
			}
			for part := range s.Body.All() {
				if part.Kind() == jsondoc.String && !part.IsUTF8() {
					w.Report(judge.Fault{At: part, Evidence: strings.ToValidUTF8(part.Raw(), "\uFFFD"), Mark: "\uFFFD", Message: "a string holds bytes that are not UTF-8"})
					return
				}
			}
		})
	},
}
