package demo

import (
	"context"
	"encoding/json"
	"io"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// output is the stdout that the library and reportProgress share. Each writes a whole message at a time.
type output struct {
	mu sync.Mutex
	to io.Writer
}

// outputKey is that of the output in the context of a request over stdio.
type outputKey struct{}

func (o *output) Write(message []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.to.Write(message)
}

// reportProgress keeps a report ahead of its response. The library does that over HTTP, but over stdio it queues the
// one and writes the other at once.
func reportProgress(ctx context.Context, params map[string]any) error {
	const method = "notifications/progress"
	if out, overStdio := ctx.Value(outputKey{}).(*output); overStdio {
		return json.NewEncoder(out).Encode(map[string]any{"jsonrpc": mcp.JSONRPC_VERSION, "method": method, "params": params})
	}
	return server.ServerFromContext(ctx).SendNotificationToClient(ctx, method, params)
}
