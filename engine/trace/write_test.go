package trace_test

import (
	"bytes"
	"strings"
	"testing"

	"mcploupe/engine/jsondoc"
	"mcploupe/engine/secret"
	"mcploupe/engine/trace"
)

func TestALongPayloadIsReadBackFromOneLine(t *testing.T) {
	long := `"` + strings.Repeat("a \xff\\u00e9 ", 40_000) + `"`
	for _, gap := range []string{"", " ", "\n", "\r"} {
		sent := &trace.Event{
			Seq: 1, Direction: trace.ToClient, Transport: trace.StreamableHTTP, Kind: trace.KindMessage, SSE: &trace.SSE{ID: "7"},
			Payload: jsondoc.MustParse(`{"a":1.0,` + gap + `"a":` + long + `}`),
		}
		var file bytes.Buffer
		if err := trace.Write(&file, sent); err != nil {
			t.Fatal(err)
		}
		if end := bytes.IndexAny(file.Bytes(), "\r\n"); end != file.Len()-1 {
			t.Fatalf("with %q, the first line ends at %d of %d", gap, end, file.Len())
		}
		read, err := trace.ReadEvent(bytes.NewReader(file.Bytes()), int64(file.Len()), new(secret.Masker))
		if err != nil {
			t.Fatalf("with %q: %v", gap, err)
		}
		if *read.SSE != *sent.SSE || strings.Replace(read.Payload.Raw(), ", ", ",", 1) != `{"a":1.0,"a":`+long+`}` {
			t.Errorf("with %q, another event was read: %.200s", gap, file.Bytes())
		}
	}
}
