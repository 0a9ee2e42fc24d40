package trace

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"runtime"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"mcploupe/engine/failure"
	"mcploupe/engine/jsondoc"
	"mcploupe/engine/secret"
)

// chunkSize is how much text one worker parses at a time: enough to hide the hand-over, and within its cache.
const chunkSize = 128 << 10

// fewestShared is the least number of lines in a chunk for which it pays that they share their memory.
const fewestShared = 16

// envelopeSize is what a line may take beyond its message, so that every message within the limit can be read back.
const envelopeSize = 1 << 10

// parsedLine is all that can be said of a line by itself.
type parsedLine struct {
	event  *Event // nil for a blank line
	length int
	bare   bool // a JSON-RPC message, whose event has no direction yet
	cutOff bool
	err    error
}

var chunkBuffers = sync.Pool{New: func() any { return new([chunkSize]byte) }}

// parseLines yields the lines of a text in order, parsing a few chunks ahead.
func (r *Reader) parseLines(text io.Reader) iter.Seq[*parsedLine] {
	return func(yield func(*parsedLine) bool) {
		workers := cmp.Or(r.Workers, runtime.GOMAXPROCS(0))
		ahead, busy, stop := make(chan chan []parsedLine, 4*workers), make(chan struct{}, workers), make(chan struct{})
		defer close(stop)
		go func() {
			defer close(ahead)
			chunks := chunker{text: text, limit: r.MaxMessage}
			for err := error(nil); err == nil; {
				buffer, parsed := chunkBuffers.Get().(*[chunkSize]byte), make(chan []parsedLine, 1)
				var chunk []byte
				chunk, err = chunks.next(buffer[:0])
				go func(err error) {
					busy <- struct{}{}
					parsed <- chunks.parse(chunk, err, r.Masker)
					<-busy
					chunkBuffers.Put(buffer)
				}(err)
				select {
				case ahead <- parsed:
				case <-stop:
					return
				}
			}
		}()
		for parsed := range ahead {
			lines := <-parsed
			for i := range lines {
				if !yield(&lines[i]) {
					return
				}
			}
		}
	}
}

// chunker cuts a text into whole lines.
type chunker struct {
	text  io.Reader
	limit int
	rest  []byte // the start of the line that follows the last chunk
}

// next returns the next chunk, in the buffer if it fits. With io.EOF comes the last one.
func (c *chunker) next(buffer []byte) ([]byte, error) {
	buffer = append(buffer, c.rest...)
	for {
		if len(buffer) == cap(buffer) {
			buffer = append(make([]byte, 0, min(4*len(buffer), c.limit+chunkSize+envelopeSize)), buffer...)
		}
		searched := len(buffer)
		n, err := io.ReadFull(c.text, buffer[searched:min(cap(buffer), searched+chunkSize)])
		buffer = buffer[:searched+n]
		end := bytes.LastIndexByte(buffer[searched:], '\n')
		switch {
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
			return buffer, io.EOF
		case end >= 0:
			c.rest = append(c.rest[:0], buffer[searched+end+1:]...)
			return buffer[:searched+end+1], err
		case err != nil:
			return nil, err
		case len(buffer) > c.limit+envelopeSize:
			return nil, c.tooLong()
		}
	}
}

func (c *chunker) tooLong() error {
	return failure.New(failure.Limit, "it is longer than the limit of %d bytes; raise --max-message to read it", c.limit)
}

// parse parses the lines of a chunk, after which reading met this error or none.
func (c *chunker) parse(chunk []byte, err error, masker *secret.Masker) []parsedLine {
	events := make([]Event, bytes.Count(chunk, []byte("\n"))+1)
	lines := make([]parsedLine, 0, len(events))
	var batch *jsondoc.Batch
	if len(chunk) <= chunkSize && len(events) > fewestShared {
		batch = jsondoc.NewBatch(len(events), len(chunk))
	}
	for text := range bytes.Lines(chunk) {
		if len(text) > c.limit+envelopeSize {
			return append(lines, parsedLine{err: c.tooLong()})
		}
		e := &events[len(lines)]
		if e.shared = batch != nil; !e.shared {
			e = new(Event)
		}
		lines = append(lines, parseLine(text, e, batch, masker))
	}
	if err != nil && !errors.Is(err, io.EOF) {
		lines = append(lines, parsedLine{err: err})
	}
	return lines
}

// parseLine fills in an empty event.
func parseLine(text []byte, e *Event, batch *jsondoc.Batch, masker *secret.Masker) parsedLine {
	line := parsedLine{length: len(text)}
	content := bytes.TrimSpace(bytes.TrimSuffix(text, []byte("\uFFFD"))) // that is left of UTF-16 cut within a character
	if len(content) == 0 {
		return line
	}
	value, err := batch.ParseEnvelope(content)
	if err != nil {
		line.err, line.cutOff = explainSyntax(err), errors.Is(err, io.ErrUnexpectedEOF)
		return line
	}
	if line.err = e.Decode(value); line.err != nil && isBare(value) {
		*e, line.err, line.bare = Event{Transport: Stdio, Kind: KindMessage, Payload: value, shared: e.shared}, nil, true
	}
	if line.err == nil {
		e.Mask(masker)
		line.event = e
	}
	return line
}

func explainSyntax(err error) error {
	if errors.Is(err, jsondoc.ErrTooDeep) {
		return failure.New(failure.Limit, "%v", err)
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("invalid JSON at column %d: %w", syntax.ByteOffset+1, syntax.Err)
	}
	return fmt.Errorf("invalid JSON: %w", err)
}
