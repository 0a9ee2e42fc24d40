package wire

import (
	"bytes"
	"cmp"
	"io"
	"net/http"
	"strings"

	"mcploupe/engine/jsondoc"
	"mcploupe/engine/trace"
)

// RoundTripper records each exchange that passes to next. A body is recorded before its reader sees it.
func (t *Tap) RoundTripper(next http.RoundTripper) http.RoundTripper {
	return RoundTripFunc(func(request *http.Request) (*http.Response, error) {
		x := exchange{t, int(t.recorder.exchanges.Add(1))}
		request = request.Clone(request.Context())
		if err := x.recordRequest(request); err != nil {
			return nil, err
		}
		response, err := next.RoundTrip(request)
		if err != nil {
			if request.Context().Err() == nil {
				x.record(trace.Event{Direction: trace.ToClient, Kind: trace.KindLifecycle, Lifecycle: trace.Aborted, Text: err.Error()})
			}
			return nil, err
		}
		if err := x.recordResponse(response); err != nil {
			return nil, err
		}
		return response, nil
	})
}

// exchange records one HTTP request and its response.
type exchange struct {
	tap *Tap
	id  int
}

func (x exchange) record(e trace.Event) {
	e.HTTPID = x.id
	x.tap.Record(e)
}

func (x exchange) recordRequest(r *http.Request) (err error) {
	header := r.Header.Clone()
	header.Set("Host", cmp.Or(r.Host, r.URL.Host))
	link := *r.URL
	link.User = nil
	x.record(trace.Event{Direction: trace.ToServer, Kind: trace.KindHTTP, Verb: r.Method, URL: link.String(), Headers: headersOf(header)})
	if r.Body != nil && r.Body != http.NoBody {
		r.Body, err = x.recordBody(trace.ToServer, r.Body)
	}
	return err
}

func (x exchange) recordResponse(r *http.Response) (err error) {
	x.record(trace.Event{Direction: trace.ToClient, Kind: trace.KindHTTP, Status: r.StatusCode, Headers: headersOf(r.Header)})
	if IsStream(r) {
		r.Body = newEventStream(x, r.Body)
		return nil
	}
	r.Body, err = x.recordBody(trace.ToClient, r.Body)
	return err
}

// recordBody reads a whole body, and returns one that gives the same bytes again, and the same error after them.
func (x exchange) recordBody(direction trace.Direction, body io.ReadCloser) (io.ReadCloser, error) {
	recorder := x.tap.recorder
	data, cut := io.ReadAll(io.LimitReader(&metered{Reader: body, tell: recorder.Arriving}, int64(recorder.MaxMessage)+1))
	again := replayed{bytes.NewReader(data), body}
	var err error
	switch {
	case len(data) > recorder.MaxMessage:
		again.Reader, err = io.MultiReader(again.Reader, body), recorder.pastLimit(recorder.TooLong())
	case cut != nil && recorder.Overflow != nil:
		again.Reader = io.MultiReader(again.Reader, failing{cut})
	case cut != nil:
		err = cut
	case len(data) > 0:
		err = x.tap.RecordData(trace.Event{Direction: direction, HTTPID: x.id}, data)
	}
	if err != nil {
		_ = body.Close()
	}
	return again, err
}

// metered tells how much has been read, if there is anyone to tell.
type metered struct {
	io.Reader
	tell func(size int)
	size int
}

func (m *metered) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	if m.size += n; m.tell != nil {
		m.tell(m.size)
	}
	return n, err
}

type replayed struct {
	io.Reader
	io.Closer
}

// failing is a reader that gives only its error.
type failing struct{ err error }

func (f failing) Read([]byte) (int, error) { return 0, f.err }

func headersOf(header http.Header) trace.Headers {
	joined := make(map[string]string, len(header))
	for name, values := range header {
		joined[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	return trace.Headers{Value: jsondoc.Of(joined)}
}
