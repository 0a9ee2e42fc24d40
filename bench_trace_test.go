//go:build bench

package main

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"
)

var traceSizes = []int{100_000, 1_000_000}

// traceShape says what kind of session a generated trace holds.
type traceShape struct {
	stateless, http, faulty bool
	inFlight                int
}

// resultSize is the mean size of a result at which an event takes about a kilobyte. HTTP adds two short events to each call.
func (s traceShape) resultSize() int {
	size := 1730
	if s.http {
		size += 1330
	}
	if s.stateless {
		size -= 380
	}
	return size
}

func (s traceShape) revision() string { return either(s.stateless, "2026-07-28", "2025-11-25") }

const (
	client, server = "client-to-server", "server-to-client"

	clientInfo   = `{"name":"coding-agent","version":"3.8.1"}`
	serverInfo   = `{"name":"workspace","version":"0.14.2"}`
	capabilities = `"capabilities":{"logging":{},"prompts":{},"resources":{},"tools":{}}`
	initialize   = `"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":` + clientInfo
	initialized  = `"protocolVersion":"2025-11-25","serverInfo":` + serverInfo + "," + capabilities
)

// traceWriter writes the session of a coding agent, with the members and headers that record writes.
type traceWriter struct {
	traceShape
	*author
	out     io.Writer
	seq     int
	session string // the header that names it, once there is one
}

type pendingCall struct {
	*operation
	id int
}

func writeTrace(b *testing.B, shape traceShape, events int) string {
	b.Helper()
	return writeFile(b.TempDir(), "trace.jsonl", func(out io.Writer) {
		w := traceWriter{traceShape: shape, author: newAuthor(uint64(events)), out: out}
		w.open()
		var pending []pendingCall
		for id := 10; w.seq < events || len(pending) > 0; {
			if w.seq < events && len(pending) < w.inFlight {
				pending = append(pending, pendingCall{w.operation(), id})
				w.ask(pending[len(pending)-1])
				id++
				continue
			}
			i, last := w.IntN(len(pending)), len(pending)-1 // answers come in any order
			w.answer(pending[i])
			pending[i], pending = pending[last], pending[:last]
		}
	})
}

func (w *traceWriter) open() {
	w.event(client, "lifecycle", `"event":"transport-open"`)
	if w.stateless {
		w.request(1, "server/discover", "", "", "")
		w.result(1, `"supportedVersions":["2026-07-28"],`+capabilities+w.cacheHints())
	} else {
		w.request(1, "initialize", "", initialize, "")
		w.session = `,"mcp-session-id":"` + w.uuid() + `"`
		w.result(1, initialized)
		w.post(2, "", "", `"method":"notifications/initialized"`)
		w.head(2, server, `"status":202,"headers":{"content-length":"0"}`)
	}
	w.request(3, "tools/list", "", "", "")
	w.result(3, toolList()+w.cacheHints())
}

func (w *traceWriter) cacheHints() string {
	return either(w.stateless, `,"ttlMs":60000,"cacheScope":"private"`, "")
}

func (w *traceWriter) ask(c pendingCall) {
	meta := ""
	if c.slow {
		meta = list(fmt.Sprintf(`"progressToken":%d`, c.id), either(w.stateless, `"io.modelcontextprotocol/logLevel":"info"`, ""))
	}
	w.request(c.id, c.method, c.name, c.params(w.author, w.around(w.resultSize())), meta)
}

func (w *traceWriter) answer(c pendingCall) {
	w.now = w.now.Add(time.Duration(w.around(60e6 / w.inFlight)))
	if !w.http && w.chance(0.05) {
		// The same line on stdout is a common fault.
		w.event(server, either(w.faulty, "text", "stderr"), `"text":"`+w.logLine()+`"`)
	}
	switch {
	case w.chance(0.005):
		w.reply(c.id, nil, `"error":{"code":-32603,"message":"Upstream timed out","data":{"requestId":"`+w.uuid()+`"}}`)
	case c.method != "tools/call":
		w.result(c.id, c.result(w.author, w.around(w.resultSize()))+w.cacheHints())
	case w.chance(0.04):
		w.result(c.id, textResult("Error: "+w.trouble())+`,"isError":true`)
	default:
		w.result(c.id, c.result(w.author, w.around(w.resultSize())), w.notifications(c)...)
	}
}

func (w *traceWriter) notifications(c pendingCall) (all []string) {
	if !c.slow {
		return nil
	}
	steps := 1 + w.IntN(4)
	for step := range steps {
		all = append(all, fmt.Sprintf(`"method":"notifications/progress","params":{"progressToken":%d,"progress":%d,"total":%d,"message":"Reading %s"}`,
			c.id, step+1, steps, w.noun()))
	}
	return append(all, `"method":"notifications/message","params":{"level":"info","logger":"`+w.noun()+`","data":"`+w.logLine()+`"}`)
}

func (w *traceWriter) request(id int, method, name, params, meta string) {
	if w.stateless {
		meta = list(meta, `"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{},`+
			`"io.modelcontextprotocol/clientInfo":`+clientInfo)
	}
	w.post(id, method, name, fmt.Sprintf(`"id":%d,"method":"%s","params":{%s}`, id, method, list(params, either(meta != "", `"_meta":{`+meta+"}", ""))))
}

func (w *traceWriter) post(exchange int, method, name, members string) {
	headers := w.session
	if w.stateless {
		headers = `,"mcp-method":"` + method + `"` + either(name != "", `,"mcp-name":"`+name+`"`, "")
	}
	w.head(exchange, client, `"method":"POST","url":"https://mcp.example.com/mcp","headers":{"accept":"application/json, text/event-stream",`+
		`"content-type":"application/json","host":"mcp.example.com","user-agent":"node","mcp-protocol-version":"`+w.revision()+`"`+headers+"}")
	w.message(exchange, client, "", members)
}

func (w *traceWriter) result(id int, members string, notifications ...string) {
	if w.stateless {
		members += `,"resultType":"complete","_meta":{"io.modelcontextprotocol/serverInfo":` + serverInfo + "}"
	}
	w.reply(id, notifications, `"result":{`+members+"}")
}

// reply takes an event stream if something comes before the answer.
func (w *traceWriter) reply(id int, notifications []string, answer string) {
	streams := w.http && len(notifications) > 0
	w.head(id, server, `"status":200,"headers":{"cache-control":"no-cache","content-type":"`+either(streams, "text/event-stream", "application/json")+
		`","date":"`+w.now.Format(http.TimeFormat)+`","x-accel-buffering":"no"`+w.session+"}")
	for _, members := range append(notifications, fmt.Sprintf(`"id":%d,%s`, id, answer)) {
		w.message(id, server, either(streams, `"sse":{"event":"message"},`, ""), members)
	}
}

func (w *traceWriter) head(exchange int, direction, members string) {
	if w.http {
		w.event(direction, "http", w.exchange(exchange)+members)
	}
}

func (w *traceWriter) exchange(n int) string {
	return either(w.http, fmt.Sprintf(`"httpExchange":%d,`, n), "")
}

func (w *traceWriter) message(exchange int, direction, sse, members string) {
	payload := `{"jsonrpc":"2.0",` + members + "}"
	if w.faulty {
		payload = w.spoil(payload)
	}
	w.event(direction, "message", w.exchange(exchange)+sse+`"payload":`+payload)
}

// mistakes are those of hand-written peers. The first two can be made in any message.
var mistakes = [][2]string{
	{`"jsonrpc":"2.0",`, ``},
	{`"jsonrpc":"2.0"`, `"jsonrpc":2`},
	{`"content":[{"type":"text"`, `"content":[{"type":"string"`},
	{`"type":"text","text":`, `"type":"text","value":`},
	{`"structuredContent":`, `"structured_content":`},
	{`"issues":[{"number":`, `"issues":[{"id":`},
	{`"isError":true`, `"isError":"true"`},
	{`"contents":`, `"content":`},
	{`"params":{"name":`, `"params":{"tool":`},
	{`"params":{"uri":`, `"params":{"url":`},
	{`"progress":`, `"done":`},
	{`"level":"info"`, `"level":"INFO"`},
}

func (w *traceWriter) spoil(payload string) string {
	for {
		if mistake := pick(w.Rand, mistakes); strings.Contains(payload, mistake[0]) {
			return strings.Replace(payload, mistake[0], mistake[1], 1)
		}
	}
}

func (w *traceWriter) event(direction, kind, members string) {
	w.now = w.now.Add(time.Duration(w.around(200e3)))
	fmt.Fprintf(w.out, `{"seq":%d,"ts":"%s","direction":"%s","transport":"%s","kind":"%s","connection":1,%s}`+"\n",
		w.seq, w.now.Format(time.RFC3339Nano), direction, either(w.http, "streamable-http", "stdio"), kind, members)
	w.seq++
}
