// Package demo is a small shop as an MCP server, to try mcploupe on. It touches no file and no network.
package demo

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// Shop is the demo server.
type Shop struct {
	server *server.MCPServer
	clean  bool
}

// New returns the shop: with a few faults planted in each class, unless it is to be clean.
func New(clean bool) *Shop {
	s := server.NewMCPServer("shop", "1.4.0",
		server.WithInstructions("Looks up orders and stock for a small coffee shop. Amounts are in euros."),
		server.WithToolCapabilities(true), server.WithResourceCapabilities(false, true), server.WithPromptCapabilities(true),
		server.WithLogging(), server.WithCompletions(), server.WithInputSchemaValidation(), server.WithRecovery(),
		server.WithPromptCompletionProvider(completions{}), server.WithResourceCompletionProvider(completions{}),
		server.WithCacheHints(60_000, mcp.CacheScopePublic), server.WithPaginationLimit(5))
	addTools(s)
	addResources(s)
	addPrompts(s)
	if !clean {
		plantFaults(s)
	}
	return &Shop{s, clean}
}

// ServeStdio serves until the input ends.
func (s *Shop) ServeStdio(ctx context.Context, in io.Reader, out, logs io.Writer) error {
	if !s.clean {
		logs = out // a planted fault: only messages belong there
	}
	if _, err := fmt.Fprintln(logs, "shop 1.4.0 is open for business"); err != nil {
		return err
	}
	stdio := server.NewStdioServer(s.server)
	stdio.SetErrorLogger(log.New(io.Discard, "", 0))
	shared := &output{to: out}
	return stdio.Listen(context.WithValue(ctx, outputKey{}, shared), in, shared)
}

// Handler serves Streamable HTTP, with two things that the specification asks for and the library leaves out.
func (s *Shop) Handler() http.Handler {
	library := server.NewStreamableHTTPServer(s.server, server.WithStateful(true))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Accel-Buffering", "no")
		if r.Header.Get(mcp.HeaderSessionID) == "" && r.Header.Get(mcp.HeaderMethod) == "" {
			w = sessionMissing{w}
		}
		library.ServeHTTP(w, r)
	})
}

// sessionMissing answers 400 where the library says 404, which is for a session that has ended.
type sessionMissing struct{ http.ResponseWriter }

func (w sessionMissing) WriteHeader(status int) {
	if status == http.StatusNotFound {
		status = http.StatusBadRequest
	}
	w.ResponseWriter.WriteHeader(status)
}

func (w sessionMissing) Flush() { _ = http.NewResponseController(w.ResponseWriter).Flush() }
