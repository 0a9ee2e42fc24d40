// Package textfile reads files as people save them, and replaces them without ever leaving half of one.
package textfile

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"mcploupe/engine/failure"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// MaxSize is the limit on a file that is read whole. Traces stream, and have none.
const MaxSize = 512 << 20

// Open returns the text of a file as UTF-8, whatever its byte order mark says it is.
// Reading fails once ctx has ended.
func Open(ctx context.Context, path string) (io.ReadCloser, error) {
	file := os.Stdin
	if path != Stdin {
		var err error
		if file, err = open(ctx, path, os.O_RDONLY); err != nil {
			return nil, Unreadable(path, err)
		}
	}
	var source io.Reader = interruptible{ctx, file}
	if info, err := file.Stat(); err == nil && !info.Mode().IsRegular() {
		source = unblocked(ctx, file)
	}
	return struct {
		io.Reader
		io.Closer
	}{transform.NewReader(bufio.NewReaderSize(source, 64<<10), unicode.BOMOverride(transform.Nop)), file}, nil
}

type interruptible struct {
	ctx  context.Context
	file io.Reader
}

func (r interruptible) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.file.Read(p)
}

// unblocked is interruptible for a pipe or a terminal, where one read may wait for ever.
func unblocked(ctx context.Context, file io.Reader) io.Reader {
	reader, writer := io.Pipe()
	context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(writer, file)
		writer.CloseWithError(err)
	}()
	return reader
}

// Read returns the whole text of a file as UTF-8.
func Read(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		return ReadContext(context.Background(), path)
	}
	return ReadContext(patient, path)
}

// ReadContext is Read for a path that may be standard input, the wait for which ends with ctx.
func ReadContext(ctx context.Context, path string) ([]byte, error) {
	file, err := Open(ctx, path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return ReadAll(path, file)
}

// ReadAll returns the rest of an open file.
func ReadAll(path string, file io.Reader) ([]byte, error) {
	tooLarge := failure.New(failure.Limit, "%s is larger than the limit of %d MiB", path, MaxSize>>20)
	var text bytes.Buffer
	if info, err := os.Stat(path); err == nil {
		if info.Size() > MaxSize {
			return nil, tooLarge
		}
		text.Grow(int(info.Size()) + bytes.MinRead)
	}
	switch size, err := text.ReadFrom(io.LimitReader(file, MaxSize+1)); {
	case err != nil:
		return nil, Unreadable(path, err)
	case size > MaxSize:
		return nil, tooLarge
	}
	if line := firstNonText(text.Bytes()); line > 0 {
		return nil, Unreadable(path, fmt.Errorf("line %d is not UTF-8 text; save the file as UTF-8", line))
	}
	return text.Bytes(), nil
}

// firstNonText returns the first line that is binary or in another encoding, which could only be guessed, or else 0.
func firstNonText(text []byte) int {
	number := 0
	for line := range bytes.Lines(text) {
		if number++; !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return number
		}
	}
	return 0
}

// Unreadable returns the failure for a file that cannot be read or understood.
func Unreadable(path string, err error) error {
	if path == Stdin {
		path = "standard input"
	}
	cause := failure.From(withoutPath(err), failure.Input)
	return failure.New(cause.Kind, "cannot read %s: %s", path, cause.Message)
}

func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
