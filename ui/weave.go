package ui

import (
	"cmp"
	"fmt"
	"strings"

	"mcploupe/engine/jsondoc"
	"mcploupe/engine/trace"
)

// status is how a row's exchange ended, or what its event is.
type status uint8

const (
	noStatus status = iota
	awaited
	answered
	needsInput
	cancelled
	ruled
	// The rest are failures.
	refused
	toolFailed
	timedOut
	unanswered
	broken
)

var statusWords = [...]string{
	awaited: "open", answered: "ok", needsInput: "asks", cancelled: "cancelled",
	refused: "error", toolFailed: "tool error", timedOut: "timed out", unanswered: "no answer", broken: "failed",
}

func (s status) failed() bool { return s >= refused }

// listens reports whether a row is a request that is meant to stay open, so that its length says nothing.
func (r *row) listens() bool { return r.label == "subscriptions/listen" }

// weaver is what it takes to put each step of one run into its row.
type weaver struct {
	pairer trace.Pairer
	// The exchanges that are open: by their request's id, by its progress token, and by the seq that began their rounds.
	byID, byToken map[openKey]int32
	byRounds      map[uint64]int32
	// byHTTP holds the rows that await the head of a response.
	byHTTP map[*trace.HTTPExchange]int32
	// lastHead is the latest of those responses, and lastHeadRow its row.
	lastHead    *trace.HTTPExchange
	lastHeadRow int32
	labels      map[string]string
}

type openKey struct {
	conn   *trace.Conn
	sender trace.Actor
	key    trace.Key
}

func newWeaver() weaver {
	return weaver{
		byID: map[openKey]int32{}, byToken: map[openKey]int32{}, byRounds: map[uint64]int32{},
		byHTTP: map[*trace.HTTPExchange]int32{}, labels: map[string]string{},
	}
}

// Labels repeat, so the first so many different ones are shared.
const maxLabel, sharedLabels = 160, 10_000

// label joins words into a label that does not keep their message in memory.
func (w *weaver) label(words ...string) string {
	text := jsondoc.Clip(strings.TrimSpace(strings.Join(words, " ")), maxLabel)
	label, known := w.labels[text]
	if !known {
		if label = strings.Clone(text); len(w.labels) < sharedLabels {
			w.labels[label] = label
		}
	}
	return label
}

func (j *journal) weave(s *trace.Step) {
	switch {
	case s.Is(trace.Request):
		j.weaveRequest(s)
	case s.Is(trace.Response) && s.Request != nil:
		j.weaveResponse(s)
	case s.Is(trace.Notification):
		j.weaveNotification(s)
	case s.Is(trace.Error):
		j.messageRow(s, j.label("error", s.Error.Get("message").Str()), refused, 0)
	case s.Is(trace.Result):
		j.messageRow(s, "result of no open request", noStatus, 0)
	case s.Is(trace.Malformed):
		j.messageRow(s, j.label("malformed", s.Body.Brief()), broken, 0)
	case s.Kind == trace.KindHTTP:
		j.weaveHTTP(s)
	case s.Kind == trace.KindSSE && s.Text == "" && s.HTTP != nil && s.HTTP == j.lastHead:
		j.attach(j.lastHeadRow, s.Event) // it only primes the stream
	default:
		j.weaveAside(s)
	}
}

// messageRow begins the row of a message, or takes over that of the HTTP request that carries it.
func (j *journal) messageRow(s *trace.Step, label string, status status, flags rowFlags) int32 {
	id, carried := j.byHTTP[s.HTTP]
	if !carried || s.Sender() != trace.Client || !j.rows.at(id).is(isAside) {
		return j.newRow(s, label, status, flags)
	}
	r := j.attach(id, s.Event)
	r.label, r.status, r.flags = label, status, r.flags&^isAside|flags
	return id
}

func (j *journal) weaveRequest(s *trace.Step) {
	id, retried := j.byRounds[s.Exchange]
	if retried && s.Retries != nil {
		delete(j.byRounds, s.Exchange)
		j.nest(j.messageRow(s, j.label("retry with the input of round", fmt.Sprint(s.Round)), noStatus, 0), id)
		j.rows.at(id).status = awaited
	} else {
		about := s.Params.Get("name").Or(s.Params.Get("uri")).Str()
		id = j.messageRow(s, j.label(s.Method, about), awaited, isRequest)
	}
	j.byID[openKey{s.Conn, s.Sender(), trace.KeyOf(s.ID)}] = id
	if token := s.Meta().Get("progressToken"); token.Exists() {
		j.byToken[openKey{s.Conn, s.Sender(), trace.KeyOf(token)}] = id
	}
}

func (j *journal) weaveResponse(s *trace.Step) {
	request := s.Request
	key := openKey{s.Conn, request.Sender(), trace.KeyOf(request.ID)}
	id, open := j.byID[key]
	if !open {
		j.messageRow(s, j.label("answer to", s.Method), noStatus, 0)
		return
	}
	delete(j.byID, key)
	if carrier, carried := j.byHTTP[s.HTTP]; carried && s.Sender() == trace.Client && j.rows.at(carrier).is(isAside) {
		j.nest(carrier, id)
	}
	if token := request.Meta().Get("progressToken"); token.Exists() {
		delete(j.byToken, openKey{s.Conn, request.Sender(), trace.KeyOf(token)})
	}
	status := answered
	switch {
	case s.NeedsInput():
		status, j.byRounds[s.Exchange] = needsInput, id
		j.nest(j.newRow(s, j.label("round", fmt.Sprint(s.Round), "asks for input"), noStatus, 0), id)
	case s.Is(trace.Error):
		status = refused
	case s.Result.Get("isError").IsTrue():
		status = toolFailed
	}
	if status != needsInput {
		j.attach(id, s.Event)
	}
	if status != refused || j.rows.at(id).status != cancelled { // an error only confirms that
		j.end(id, status)
	}
}

func (j *journal) end(id int32, status status) {
	r := j.revise(id)
	r.status, r.end = status, j.latest
}

// abandon ends the exchanges that a server's exit has left open. An answer that was still on its way mends its row.
func (j *journal) abandon(conn *trace.Conn) {
	if len(j.byID) > scanSlice { // or each exit in such a trace would take long
		return
	}
	for key, id := range j.byID {
		if r := j.rows.at(id); key.conn == conn && r.status == awaited {
			j.end(id, either(r.listens(), noStatus, unanswered))
		}
	}
}

func (j *journal) weaveNotification(s *trace.Step) {
	var parent int32
	var within bool
	label := []string{s.Method, s.Params.Get("uri").Str()}
	switch s.Method {
	case "notifications/progress":
		parent, within = j.byToken[openKey{s.Conn, s.Sender().Peer(), trace.KeyOf(s.Params.Get("progressToken"))}]
		total := s.Params.Get("total")
		label = []string{"progress", s.Params.Get("progress").Raw() + when(total.Exists(), "/"+total.Raw()), s.Params.Get("message").Str()}
	case "notifications/cancelled":
		if parent, within = j.byID[openKey{s.Conn, s.Sender(), trace.KeyOf(s.Params.Get("requestId"))}]; within && j.rows.at(parent).status == awaited {
			j.end(parent, cancelled)
		}
	case "notifications/message":
		label = []string{"log", s.Params.Get("level").Str(), logText(s.Params)}
	}
	if id := j.messageRow(s, j.label(label...), noStatus, 0); within {
		j.nest(id, parent)
	}
}

func (j *journal) weaveHTTP(s *trace.Step) {
	if s.Direction == trace.ToServer {
		j.byHTTP[s.HTTP] = j.newRow(s, j.label(cmp.Or(s.Verb, "HTTP"), s.URL), awaited, isAside)
		return
	}
	id, known := j.byHTTP[s.HTTP]
	if delete(j.byHTTP, s.HTTP); known {
		j.attach(id, s.Event)
	} else {
		id = j.newRow(s, "HTTP response", noStatus, isAside)
	}
	j.lastHead, j.lastHeadRow = s.HTTP, id
	r := j.rows.at(id)
	switch r.httpStatus = uint16(s.Status); {
	case s.Status >= 400:
		j.end(id, refused)
	case r.is(isAside):
		j.end(id, answered)
	}
}

// kindOf names an event's kind, and text by where it came.
func kindOf(e *trace.Event) string {
	switch {
	case e.Kind != trace.KindText:
		return string(e.Kind)
	case e.Transport != trace.Stdio:
		return "body"
	case e.Direction == trace.ToServer:
		return "stdin"
	}
	return "stdout"
}

func lifecycleOf(e *trace.Event) string {
	words := strings.ReplaceAll(string(e.Lifecycle), "-", " ")
	if e.ExitCode != nil {
		words += fmt.Sprint(" with status ", *e.ExitCode)
	}
	return words
}

func (j *journal) weaveAside(s *trace.Step) {
	words, status := []string{kindOf(s.Event), s.Text}, noStatus
	switch s.Kind {
	case trace.KindText, trace.KindStderr:
		words[0] += ":"
	case trace.KindLifecycle:
		words[0] = lifecycleOf(s.Event)
		dropped := s.Probe != "" && s.Direction == trace.ToServer // as we do with a copy that has served
		if s.Lifecycle == trace.Aborted && !dropped || s.ExitCode != nil && *s.ExitCode != 0 {
			status = broken
		}
		if s.Lifecycle == trace.Exited {
			j.abandon(s.Conn)
		}
	case trace.KindTimeout:
		if id, open := j.byID[openKey{s.Conn, s.Sender(), trace.KeyOf(s.Payload)}]; open {
			j.end(id, timedOut)
			j.nest(j.newRow(s, "stopped waiting", noStatus, isAside), id)
			return
		}
		status = timedOut
	case trace.KindTest:
		words = append(words, s.Payload.Get("outcome").Str())
	case trace.KindHalt:
		if words[0], status = "stopped:", broken; s.Cause != nil {
			words[1] = s.Cause.Message
		}
	}
	j.newRow(s, j.label(words...), status, isAside)
}
