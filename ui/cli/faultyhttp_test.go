package cli_test

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/rogpeppe/go-internal/testscript"

	"mcploupe/engine/jsondoc"
	"mcploupe/engine/trace"
)

func init() { commands["faulty-http"] = startFaultyHTTP }

// faulty-http FAULT... starts a faulty server on loopback, and sets $URL. With "redirects", that is to the one before.
func startFaultyHTTP(ts *testscript.TestScript, _ bool, faults []string) {
	handler := &faultyHTTP{faulty: faulty{faults, ts.MkAbs("methods")}, before: ts.Getenv("URL")}
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	if handler.has("tls") {
		server.StartTLS()
	} else {
		server.Start()
	}
	ts.Defer(func() {
		server.CloseClientConnections()
		server.Close()
		handler.sessions.Range(func(any, any) bool {
			ts.Fatalf("a session with the server %v was left open", faults)
			return false
		})
	})
	ts.Setenv("URL", server.URL+"/mcp")
	ts.Setenv("HOST", server.Listener.Addr().String())
}

type faultyHTTP struct {
	faulty
	before   string
	sessions sync.Map
	requests atomic.Int64
}

// statusUnless returns the right status, or the wrong one if the server has that fault.
func (f *faultyHTTP) statusUnless(fault string, wrong, right int) int {
	if f.has(fault) {
		return wrong
	}
	return right
}

func (f *faultyHTTP) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	message, _ := jsondoc.Parse(body)
	if f.has("cors") {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Access-Control-Allow-Headers", "Content-Type")
	}
	switch session, opens := r.Header.Get("Mcp-Session-Id"), message.Get("method").Str() == "initialize"; {
	case f.turnsAway(w, r):
	case f.has("forbids:" + message.Get("method").Str()):
		w.WriteHeader(http.StatusForbidden)
	case f.has("limits:" + message.Get("method").Str()):
		f.respond(w, r, http.StatusTooManyRequests, rpcError(message.Get("id"), 429, ""))
	case r.Method == http.MethodOptions:
		w.WriteHeader(http.StatusNoContent)
	case r.Method == http.MethodGet && f.has("get-hangs"):
		<-r.Context().Done()
	case r.Method == http.MethodGet || r.Method == http.MethodDelete && f.has("stateless"):
		http.Error(w, "no stream here", f.statusUnless("get-text", http.StatusOK, http.StatusMethodNotAllowed))
	case f.has("stateless"):
		f.serveStateless(w, r, string(body), message)
	case opens:
		session = rand.Text()
		f.sessions.Store(session, true)
		w.Header().Set("Mcp-Session-Id", session)
		f.respond(w, r, http.StatusOK, f.answer(string(body)))
	case session == "", !message.Exists() && len(body) > 0, !trace.Revision(cmp.Or(r.Header.Get("Mcp-Protocol-Version"), "2025-03-26")).Known() && !f.has("any-version"):
		w.WriteHeader(http.StatusBadRequest)
	case !f.knows(session), f.has("forgets") && message.Get("method").Str() == "tools/list":
		f.sessions.Delete(session)
		w.WriteHeader(f.statusUnless("stale-400", http.StatusBadRequest, http.StatusNotFound))
	case r.Method == http.MethodDelete:
		f.sessions.Delete(session)
	default:
		f.respond(w, r, http.StatusOK, f.answer(string(body)))
	}
}

func (f *faultyHTTP) knows(session string) bool {
	_, known := f.sessions.Load(session)
	return known
}

func (f *faultyHTTP) turnsAway(w http.ResponseWriter, r *http.Request) bool {
	switch origin := r.Header.Get("Origin"); {
	case r.URL.Path == "/mcp/":
		http.Redirect(w, r, "http://"+r.Host+"/mcp", http.StatusTemporaryRedirect)
	case r.URL.Path != "/mcp":
		http.NotFound(w, r)
	case f.has("redirects"):
		http.Redirect(w, r, f.before, http.StatusTemporaryRedirect)
	case f.has("unauthorized"):
		http.Error(w, fmt.Sprint("not for ", r.URL, r.Header), http.StatusUnauthorized)
	case f.has("web-page"):
		http.Error(w, "<html></html>", http.StatusOK)
	case f.setting("always:") != "":
		f.respond(w, r, http.StatusOK, f.setting("always:"))
	case f.isOverLimit(r):
		w.WriteHeader(http.StatusTooManyRequests)
	case f.has("silent"):
		<-r.Context().Done()
	case origin != "" && !strings.HasPrefix(origin, "http://localhost") && !f.has("any-origin"), !strings.HasPrefix(r.Host, "127.0.0.1") && !f.has("any-host"):
		w.WriteHeader(http.StatusForbidden)
	default:
		return false
	}
	return true
}

// isOverLimit counts a request. The DELETE that ends a session is free.
func (f *faultyHTTP) isOverLimit(r *http.Request) bool {
	limit, err := strconv.ParseInt(f.setting("limit:"), 10, 64)
	return err == nil && r.Method != http.MethodDelete && f.requests.Add(1) > limit
}

func (f *faultyHTTP) serveStateless(w http.ResponseWriter, r *http.Request, body string, message jsondoc.Value) {
	answer, version := f.answer(body), message.Get("params").Get("_meta").Get(trace.MetaProtocolVersion)
	if version.Exists() && !f.has("any-headers") && (r.Header.Get("Mcp-Protocol-Version") != version.Str() || r.Header.Get("Mcp-Method") != message.Get("method").Str()) {
		answer = rpcError(message.Get("id"), trace.CodeHeaderMismatch, "")
	}
	status := http.StatusOK
	if strings.Contains(answer, `"code":-32601`) {
		status = f.statusUnless("errors-200", http.StatusOK, http.StatusNotFound)
	} else if strings.Contains(answer, `"code":`) {
		status = f.statusUnless("errors-200", http.StatusOK, http.StatusBadRequest)
	}
	f.respond(w, r, status, answer)
}

func (f *faultyHTTP) respond(w http.ResponseWriter, r *http.Request, status int, answer string) {
	switch {
	case answer == "":
		w.WriteHeader(f.statusUnless("notification-200", http.StatusOK, http.StatusAccepted))
	case f.has("unterminated"), f.has("stream-stays-open"):
		w.Header().Set("Content-Type", "text/event-stream")
		if _, _ = fmt.Fprintf(w, "data: %s\n", answer); !f.has("unterminated") {
			_, _ = fmt.Fprintln(w)
		}
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	default:
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, answer)
	}
}
