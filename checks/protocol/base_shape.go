package protocol

import (
	"cmp"

	"mcploupe/checks/listed"
	"mcploupe/checks/shape"
	"mcploupe/engine/contract"
	"mcploupe/engine/jsondoc"
	"mcploupe/engine/judge"
	"mcploupe/engine/trace"
)

var shapeRules = []*judge.Rule{
	shapeRule("initialize", "An initialize request or its result", trace.HandshakeEra, ofMethods("initialize")),
	shapeRule("discover", "The result of server/discover", trace.StatelessEra, ofMethods("server/discover")),
	shapeRule("tool-list", "A tools/list request or its result", anyRevision, ofMethods("tools/list")),
	shapeRule("tool-call", "A tools/call request or its result", anyRevision, ofMethods("tools/call")),
	shapeRule("resource-list", "A listing of resources or templates", anyRevision, ofMethods("resources/list", "resources/templates/list")),
	shapeRule("resource-read", "A resources/read request or its result", anyRevision, ofMethods("resources/read")),
	shapeRule("resource-update", "A subscription to a resource, or its update", anyRevision,
		ofMethods("resources/subscribe", "resources/unsubscribe", "notifications/resources/updated")),
	shapeRule("prompt-list", "A prompts/list request or its result", anyRevision, ofMethods("prompts/list")),
	shapeRule("prompt-get", "A prompts/get request or its result", anyRevision, ofMethods("prompts/get")),
	shapeRule("completion", "A completion request or its result", anyRevision, ofMethods("completion/complete")),
	shapeRule("logging", "A log message, or a request for a level", anyRevision, ofMethods("notifications/message", "logging/setLevel")),
	shapeRule("progress", "A progress notification", anyRevision, ofMethods("notifications/progress")),
	shapeRule("cancellation", "A cancellation", anyRevision, ofMethods("notifications/cancelled")),
	shapeRule("subscription", "A message that opens or ends a subscription", trace.StatelessEra,
		ofMethods(listenMethod, acknowledgedMethod)),
	shapeRule("sampling", "A sampling request or its result", anyRevision, ofInput(sampleMethod)),
	shapeRule("roots", "A request for roots, or its result", anyRevision, ofInput(rootsMethod)),
	shapeRule("elicitation", "An elicitation or its result", sinceJune25,
		ofInput(elicitMethod), ofMethods("notifications/elicitation/complete")),
	shapeRule("task", "A message about a task", onlyNovember25,
		ofMethods("tasks/get", "tasks/result", "tasks/cancel", "tasks/list", taskStatusMethod), ofCreatedTasks),
	shapeRule("input", "A result that calls for input, or its retry", trace.StatelessEra, ofRounds),
	shapeRule("meta", "The _meta of a message", anyRevision, ofMeta),
	shapeRule("version-error", "The error for an unsupported version", trace.StatelessEra, ofErrorData(trace.CodeUnsupportedVersion)),
	shapeRule("capability-error", "The error for a missing capability", trace.StatelessEra, ofErrorData(trace.CodeMissingCapability)),
	itemShapeRule(contract.Tool), itemShapeRule(contract.Resource), itemShapeRule(contract.Template), itemShapeRule(contract.Prompt),
}

const keepToSchema = "Give it the members and types that the schema of the negotiated revision defines. Leave out an optional member that has no value; null will not do."

func shapeRule(name, what string, revisions trace.Span, watches ...func(*judge.Watcher)) *judge.Rule {
	return &judge.Rule{
		ID: name + "-shape", Severity: judge.High, Link: "schema", Revisions: revisions,
		Title: what + " is malformed",
		Why:   "The SDKs validate what they receive, and refuse the whole message for one wrong member.",
		Fix:   keepToSchema,
		Watch: func(w *judge.Watcher) {
			for _, watch := range watches {
				watch(w)
			}
		},
	}
}

func itemShapeRule(kind contract.Kind) *judge.Rule {
	return &judge.Rule{
		ID: string(kind) + "-shape", Severity: judge.High, Link: "schema",
		Title: "A listed " + string(kind) + " is malformed",
		Why:   "The SDKs validate a listing as a whole, so one malformed entry loses all of them.",
		Fix:   keepToSchema,
		Item: func(p *judge.Pass, item *contract.Item) {
			if item.Kind != kind {
				return
			}
			p.Examine()
			if problem := shape.Of(p.Revision).Items[kind](item.Value); problem != nil {
				p.Faultf(problem.At, "the %s is malformed: %s", kind, problem.Describe(item.Value))
			}
		},
	}
}

func reportShape(w *judge.Watcher, s *trace.Step, problem *shape.Problem) {
	w.Examine()
	if problem != nil {
		w.Report(judge.Fault{At: problem.At, Message: cmp.Or(s.Method, "a response") + ": " + problem.Describe(s.Body)})
	}
}

func ofMethods(methods ...string) func(*judge.Watcher) {
	return onEach(judge.Messages(trace.Request|trace.Notification|trace.Result, methods...), func(w *judge.Watcher, s *trace.Step) {
		method := shape.Of(s.Revision).Methods[s.Method]
		switch body := s.Params.Or(s.Result); {
		case method == nil || s.Revision == "" || isNoObject(body):
		case !s.Is(trace.Result):
			if method.From != s.Sender().Peer() && (!s.Revision.Stateless() || s.Sender() == trace.Client || s.Is(trace.Notification)) {
				reportShape(w, s, method.CheckParams(s.Body))
			}
		case method.Result != nil && listed.IsFinal(s):
			reportShape(w, s, method.Result(s.Result))
		}
	})
}

// ofInput watches a request that the server sends by itself in the handshake era, and later inside a result.
func ofInput(name string) func(*judge.Watcher) {
	return func(w *judge.Watcher) {
		ofMethods(name)(w)
		w.On(judge.Messages(trace.Request|trace.Result, roundMethods...), func(s *trace.Step) {
			if !s.NeedsInput() && s.Retries == nil || !s.Revision.Stateless() {
				return
			}
			method := shape.Of(s.Revision).Methods[name]
			for key, request := range cmp.Or(s.Retries, s).Result.Get("inputRequests").Members() {
				switch answer := s.Params.Get("inputResponses").Get(key); {
				case request.Get("method").Str() != name:
				case s.NeedsInput():
					reportShape(w, s, method.CheckParams(request))
				case answer.Kind() == jsondoc.Object:
					reportShape(w, s, method.Result(answer))
				}
			}
		})
	}
}

func ofRounds(w *judge.Watcher) {
	w.On(judge.Messages(trace.Request|trace.Result, roundMethods...), func(s *trace.Step) {
		switch answers := s.Params.Get("inputResponses"); {
		case s.NeedsInput():
			reportShape(w, s, shape.Of(s.Revision).InputRequired(s.Result))
		case answers.Exists() || s.Params.Has("requestState"):
			shapes := shape.Of(s.Revision)
			problem := shapes.Retry(s.Params)
			for _, answer := range answers.Members() {
				if problem == nil && s.Retries == nil {
					problem = shapes.InputResponse(answer)
				}
			}
			reportShape(w, s, problem)
		}
	})
}

func ofCreatedTasks(w *judge.Watcher) {
	w.On(judge.Messages(trace.Result, augmentable...), func(s *trace.Step) {
		if !listed.IsFinal(s) {
			reportShape(w, s, shape.Of(s.Revision).TaskCreated(s.Result))
		}
	})
}

func ofMeta(w *judge.Watcher) {
	w.On(judge.Messages(trace.Request|trace.Notification|trace.Result), func(s *trace.Step) {
		if !s.Meta().Exists() {
			return
		}
		switch shapes := shape.Of(s.Revision); s.Type {
		case trace.Request:
			reportShape(w, s, shapes.RequestMeta(s.Meta()))
		case trace.Notification:
			reportShape(w, s, shapes.NotificationMeta(s.Meta()))
		default:
			reportShape(w, s, shapes.ResultMeta(s.Meta()))
		}
	})
}

func ofErrorData(code int64) func(*judge.Watcher) {
	return onEach(judge.Messages(trace.Error), func(w *judge.Watcher, s *trace.Step) {
		if data := shape.Of(s.Revision).ErrorData[code]; data != nil && s.Code() == code {
			reportShape(w, s, data(s.Error))
		}
	})
}
