package trace

import (
	"bytes"
	"io"
	"strings"

	"github.com/go-json-experiment/json"

	"mcploupe/engine/jsondoc"
)

// longPayload is the size from which it takes longer to copy a payload than to write it by itself.
const longPayload = 256 << 10

// Write writes an event as one line. All but a long one take one call.
func Write(w io.Writer, e *Event) error {
	if payload := e.Payload.Raw(); len(payload) >= longPayload && !strings.Contains(payload, "\n") && !strings.Contains(payload, "\r") {
		return writeAround(w, *e, payload)
	}
	line, err := json.Marshal(e, jsondoc.Verbatim)
	if err != nil {
		return err
	}
	_, err = w.Write(append(line, '\n'))
	return err
}

func writeAround(w io.Writer, e Event, payload string) error {
	e.Payload = jsondoc.Value{}
	envelope, err := json.Marshal(&e, jsondoc.Verbatim)
	for _, part := range []string{string(bytes.TrimSuffix(envelope, []byte("}"))) + `,"payload":`, payload, "}\n"} {
		if err == nil {
			_, err = io.WriteString(w, part)
		}
	}
	return err
}
