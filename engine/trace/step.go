package trace

import (
	"cmp"
	"strconv"
	"strings"

	"mcploupe/engine/jsondoc"
)

// Type is what a JSON-RPC message is. Types combine as a set.
type Type uint8

// The types of message.
const (
	Request Type = 1 << iota
	Notification
	Result
	Error
	// Malformed is JSON that is none of the others.
	Malformed

	Response   = Result | Error
	AnyMessage = Request | Notification | Response | Malformed
)

// Step is an event with what came before it worked out. A batch gives a step for each of its messages.
type Step struct {
	*Event
	Conn *Conn
	// HTTP is the exchange that carried the event, if one did.
	HTTP *HTTPExchange
	// Revision is the one in force. It is "" while a server turns down the request that asks for its era, or
	// answers in an era that the request leaves open.
	Revision Revision
	// Phase is how far the handshake had come before this step.
	Phase Phase

	// The rest describes a message; Type is 0 for other events.
	Type Type
	// Method is, for a response, that of its request. It is "" if requests of two methods share the id.
	Method                          string
	Body, ID, Params, Result, Error jsondoc.Value
	// Request is what a response answers, or nil if no request with its id was waiting.
	Request *Step
	// Displaced is the request, still unanswered, whose id this request took.
	Displaced *Step

	// Exchange is the seq of the request that began the exchange, through all of its rounds.
	Exchange uint64
	// Round counts from 1 on the legs of a multi round-trip request: an input_required result and its retry.
	Round int
	// Retries is the input_required result that this request answers.
	Retries *Step
	// Ambiguous is set on a retry that fits several waiting exchanges, and so is tied to none.
	Ambiguous bool

	meta       jsondoc.Value
	resultType string
	// contested is set on requests of different methods that wait under one id.
	contested bool
}

// HTTPExchange is one HTTP request and its response.
type HTTPExchange struct {
	Request, Response *Event
	// Sent is the message in the request's body; of a batch, the last.
	Sent *Step
}

// Status returns the status of the response, or 0 if there is none.
func (x *HTTPExchange) Status() int {
	if x == nil || x.Response == nil {
		return 0
	}
	return x.Response.Status
}

// Streams reports whether the response is a stream of server-sent events.
func (x *HTTPExchange) Streams() bool {
	return x.Status() != 0 && MediaType(x.Response.Headers.Get("content-type")) == "text/event-stream"
}

// IsBesideThePoint reports whether a status comes of a redirect, authentication, a rate limit or a gateway, and so
// says nothing of what the server makes of the request.
func IsBesideThePoint(status int) bool {
	return status < 200 || status/100 == 3 || status == 401 || status == 407 || IsTransient(status)
}

// IsTransient reports whether a status comes of a rate limit, a timeout or a gateway, whatever was asked.
func IsTransient(status int) bool { return status == 408 || status == 429 || status >= 502 }

// MediaType returns a Content-Type without its parameters, in lower case.
func MediaType(contentType string) string {
	mediaType, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(mediaType))
}

// Is reports whether the step is a message of one of these types.
func (s *Step) Is(types Type) bool { return s.Type&types != 0 }

// Code returns the code of an error response, or 0.
func (s *Step) Code() int64 {
	code, _ := s.Error.Get("code").Int()
	return code
}

// Meta returns the _meta of the params or the result.
func (s *Step) Meta() jsondoc.Value { return s.meta }

// ResultType returns the resultType of a result, or "".
func (s *Step) ResultType() string { return s.resultType }

// NeedsInput reports whether the step is an interim result, which asks for input and a retry.
func (s *Step) NeedsInput() bool { return s.resultType == "input_required" }

// ProbeName returns the probe that the step is part of or answers, or "".
func (s *Step) ProbeName() string {
	switch {
	case s.Probe != "":
		return s.Probe
	case s.Request != nil:
		return s.Request.Probe
	}
	return ""
}

// opens reports whether the step is the request with which a client begins, or its answer.
func (s *Step) opens() bool { return s.Method == "initialize" || s.Method == "server/discover" }

// dissect takes a message apart. It is lenient, so that one fault does not hide the message from every other rule.
func (s *Step) dissect(body jsondoc.Value) {
	s.Body = body
	var method jsondoc.Value
	for name, member := range body.Members() {
		switch name {
		case "id":
			s.ID = member
		case "method":
			method = member
		case "params":
			s.Params = member
		case "result":
			s.Result = member
		case "error":
			s.Error = member
		}
	}
	s.Method, s.meta, s.resultType = method.Str(), s.Params.Or(s.Result).Get("_meta"), s.Result.Get("resultType").Str()
	switch {
	case method.Kind() == jsondoc.String && s.ID.Exists():
		s.Type = Request
	case method.Kind() == jsondoc.String:
		s.Type = Notification
	case s.Direction == ToClient && s.HTTP.Status() >= 400 && !body.Has("jsonrpc") && !s.ID.Exists():
		s.Type = Malformed // an HTTP refusal in another format, such as OAuth's
	case s.Error.Exists() && (s.Error.Kind() != jsondoc.Null || !s.Result.Exists()):
		s.Type = Error
	case s.Result.Exists():
		s.Type = Result
	default:
		s.Type = Malformed
	}
}

// Key is a request id or a progress token as a map key: 1 and 1.0 are one key, and "1" is another.
type Key struct {
	number int64
	text   string
}

// KeyOf returns the key of an id. It does not keep the message in memory.
func KeyOf(id jsondoc.Value) Key {
	if number, ok := id.Int(); ok {
		return NumberKey(number)
	}
	return Key{text: cmp.Or(id.Canonical(), jsondoc.Absent.String())} // the zero Key is that of 0
}

// NumberKey returns the key of an id that is this number.
func NumberKey(number int64) Key { return Key{number: number} }

func (k Key) String() string {
	if k.text != "" {
		return k.text
	}
	return strconv.FormatInt(k.number, 10)
}
