package trace_test

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"mcploupe/engine/secret"
	"mcploupe/engine/trace"
)

func TestWhatIsKeptDoesNotKeepItsNeighbours(t *testing.T) {
	const rounds, limit = 200, 12 << 20 // each round is a chunk of 128 KiB or more
	const call = `"payload":{"jsonrpc":"2.0","id":N,"method":"tools/call","params":{"name":"tN"}}`
	request, result := `"direction":"client-to-server","kind":"message",`, `"direction":"server-to-client","kind":"message",`
	filler := `"direction":"server-to-client","kind":"stderr","text":"` + strings.Repeat("a b ", 1000) + `"`
	for name, kept := range map[string][]string{
		"unanswered requests": {request + call},
		"open HTTP exchanges": {`"direction":"client-to-server","kind":"http","method":"POST","httpExchange":N`},
		"abandoned rounds":    {request + call, result + `"payload":{"jsonrpc":"2.0","id":N,"result":{"resultType":"input_required"}}`},
		"rounds with content": {request + call, result + `"payload":{"jsonrpc":"2.0","id":N,"result":{"resultType":"input_required","content":[]}}`},
		"connections":         {`"connection":N,` + request + call},
	} {
		text, out := io.Pipe()
		go func() {
			defer out.Close()
			for seq := range rounds * 40 {
				members := filler
				if seq%40 < len(kept) {
					members = strings.ReplaceAll(kept[seq%40], "N", fmt.Sprint(seq/40+1))
				}
				fmt.Fprintf(out, `{"seq":%d,"transport":"streamable-http",%s}`+"\n", seq, members)
			}
		}()
		before := liveBytes()
		var pairer trace.Pairer
		for e, err := range (&trace.Reader{Masker: new(secret.Masker), MaxMessage: 1 << 20}).Events(text) {
			if err != nil {
				t.Fatal(err)
			}
			pairer.Feed(e)
		}
		if held := liveBytes() - before; held > limit {
			t.Errorf("%s hold %d bytes", name, held)
		}
		runtime.KeepAlive(&pairer)
	}
}

func liveBytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}
