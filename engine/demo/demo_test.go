package demo_test

import (
	"bufio"
	"fmt"
	"io"
	"testing"

	"mcploupe/engine/demo"
	"mcploupe/engine/jsondoc"
)

// It reads the server's own output, so that no tap has a part in the order.
func TestProgressIsWrittenBeforeItsResponse(t *testing.T) {
	in, requests := io.Pipe()
	replies, out := io.Pipe()
	go func() { out.CloseWithError(demo.New(true).ServeStdio(t.Context(), in, out, io.Discard)) }()
	lines := bufio.NewScanner(replies)
	ask := func(id int, method, params string) (reports int) {
		if _, err := fmt.Fprintf(requests, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", id, method, params); err != nil {
			t.Fatal(err)
		}
		for lines.Scan() && !jsondoc.MustParse(lines.Text()).Has("id") {
			reports++
		}
		return reports
	}
	ask(0, "initialize", `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"c","version":"1"}}`)
	for id := 1; id <= 200; id++ {
		if reports := ask(id, "tools/call", `{"name":"count_stock","arguments":{"pause":0},"_meta":{"progressToken":1}}`); reports != 4 {
			t.Fatalf("call %d was answered after %d of its 4 progress reports", id, reports)
		}
	}
}
