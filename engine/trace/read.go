package trace

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/go-json-experiment/json/jsontext"

	"mcploupe/engine/failure"
	"mcploupe/engine/jsondoc"
	"mcploupe/engine/secret"
)

// DefaultMaxMessage is the default limit on a message or a line, in bytes.
const DefaultMaxMessage = 64 << 20

// Reader reads a trace in UTF-8: events or bare JSON-RPC messages, one on each line or all in one array.
// It parses on all cores, and yields in order.
type Reader struct {
	Masker     *secret.Masker
	MaxMessage int
	// Growing holds back a last line that is cut off, as the rest of it may come. Otherwise that is a halt event.
	Growing bool
	// Workers, if not 0, is how many cores may parse at once.
	Workers int

	lines    int
	offset   int64
	previous *Event
	bare     bareLog
	relined  bool
}

// Offset returns how much of the text has been read into events. Events may be called again with what follows that.
func (r *Reader) Offset() int64 { return r.offset }

// Events yields the events of the text, masked, and stops at the first error. Neighbours share their memory: of many
// events that are kept for long, keep what Own returns.
func (r *Reader) Events(text io.Reader) iter.Seq2[*Event, error] {
	return func(yield func(*Event, error) bool) {
		buffered := bufio.NewReader(text)
		text = buffered
		if r.lines == 0 && spansLines(buffered) {
			lines := reline(buffered)
			defer func() { _ = lines.Close() }()
			text, r.relined = lines, true
		}
		for line := range onlyLastCutOff(r.parseLines(text)) {
			if line.cutOff && r.Growing {
				return
			}
			e, err := r.place(line)
			if err != nil {
				yield(nil, fmt.Errorf("%s: %w", r.where(), err))
				return
			}
			if e != nil && !yield(e, nil) {
				return
			}
		}
	}
}

// onlyLastCutOff leaves a line cut off only if nothing but blank lines follow it, as a shell's redirect ends it with one.
func onlyLastCutOff(lines iter.Seq[*parsedLine]) iter.Seq[*parsedLine] {
	return func(yield func(*parsedLine) bool) {
		var cut *parsedLine
		for line := range lines {
			if cut != nil && (line.event != nil || line.err != nil) {
				cut.cutOff = false
				break
			}
			if line.cutOff {
				cut = line
			} else if cut == nil && !yield(line) {
				return
			}
		}
		if cut != nil {
			yield(cut)
		}
	}
}

// place gives a parsed line what depends on those before it. A blank line gives no event.
func (r *Reader) place(line *parsedLine) (e *Event, err error) {
	start := r.offset
	r.lines, r.offset = r.lines+1, r.offset+int64(line.length)
	switch e = line.event; {
	case line.cutOff && r.previous != nil:
		cause := &failure.Error{Kind: failure.Incomplete, Message: r.where() + " is cut off; the trace was judged up to there, as a run cut short"}
		return &Event{Seq: r.previous.Seq + 1, Direction: ToServer, Transport: r.previous.Transport, Kind: KindHalt, Cause: cause, Line: r.lines}, nil
	case line.err != nil:
		return nil, line.err
	case e == nil:
		return nil, nil
	case r.previous != nil && line.bare != (r.bare != nil):
		return nil, errors.New("it mixes trace events with bare JSON-RPC messages")
	case line.bare:
		e.Seq = uint64(r.lines)
		if e.Direction, err = r.bare.direction(e.Payload); err != nil {
			return nil, err
		}
	case r.previous != nil && e.Seq <= r.previous.Seq:
		return nil, fmt.Errorf("seq %d follows seq %d, and must be greater", e.Seq, r.previous.Seq)
	case !r.relined:
		e.Offset = start + int64(line.length)
	}
	if r.previous = e; !r.relined {
		e.Line = r.lines
	}
	return e, nil
}

func (r *Reader) where() string {
	if r.relined {
		return fmt.Sprintf("entry %d", r.lines)
	}
	return fmt.Sprintf("line %d", r.lines)
}

// ReadEvent reads again the event whose Offset this is, from the file that it was read from.
func ReadEvent(file io.ReaderAt, offset int64, masker *secret.Masker) (*Event, error) {
	for size := int64(4096); ; size *= 16 {
		text := make([]byte, min(size, offset))
		if _, err := file.ReadAt(text, offset-int64(len(text))); err != nil {
			return nil, err
		}
		if start := bytes.LastIndexByte(text[:len(text)-1], '\n'); start >= 0 || size >= offset {
			line := parseLine(text[start+1:], new(Event), nil, masker)
			if line.event == nil {
				return nil, errors.New("the file has changed since it was read")
			}
			line.event.Offset = offset
			return line.event, nil
		}
	}
}

// spansLines reports whether the text is an array, or objects laid out over several lines.
func spansLines(text *bufio.Reader) bool {
	head, _ := text.Peek(text.Size())
	first, _, _ := bytes.Cut(bytes.TrimSpace(head), []byte("\n"))
	return bytes.HasPrefix(first, []byte("[")) || string(bytes.TrimSpace(first)) == "{"
}

// reline puts each object of such a text on a line. What cannot be read ends it as a line that is cut off or bad.
func reline(text io.Reader) io.ReadCloser {
	reader, writer := io.Pipe()
	go func() {
		out := bufio.NewWriterSize(writer, chunkSize)
		err := copyValues(jsontext.NewDecoder(text, jsondoc.Verbatim), jsontext.NewEncoder(out, jsondoc.Verbatim))
		if errors.Is(err, io.ErrUnexpectedEOF) {
			err = out.WriteByte('{')
		}
		_ = out.Flush() // it fails only if nobody reads on
		writer.CloseWithError(err)
	}()
	return reader
}

func copyValues(from *jsontext.Decoder, to *jsontext.Encoder) (err error) {
	for err == nil {
		var value jsontext.Value
		if kind := from.PeekKind(); kind == ']' || kind == '[' && from.StackDepth() == 0 {
			_, err = from.ReadToken()
		} else if value, err = from.ReadValue(); err == nil {
			err = to.WriteValue(value)
		}
	}
	return err
}

// Sniff reports whether a text that begins so is a trace, and not a manifest.
func Sniff(head []byte) bool {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(head), jsondoc.Verbatim)
	token, err := decoder.ReadToken()
	if token.Kind() == '[' {
		token, err = decoder.ReadToken()
	}
	if token.Kind() != '{' {
		return false
	}
	for err == nil && decoder.PeekKind() == '"' {
		token, _ = decoder.ReadToken()
		switch token.String() {
		case "seq", "direction", "payload", "method":
			return true
		case "name", "tools", "inputSchema":
			return false
		}
		err = decoder.SkipValue()
	}
	return false
}
