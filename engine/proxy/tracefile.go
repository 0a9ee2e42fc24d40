package proxy

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"mcploupe/engine/failure"
	"mcploupe/engine/trace"
)

// traceFile writes each event through to the disk. After a failure, it reports that once and writes no more.
type traceFile struct {
	file *os.File // nil after a failure
	path string
	warn func(string)
}

// createTrace never overwrites: beside t.jsonl it makes t-2.jsonl, and so on. A pipe or a device is written directly.
func createTrace(path string, warn func(string)) (*traceFile, error) {
	t, extension := &traceFile{path: path, warn: warn}, filepath.Ext(path)
	flags := os.O_WRONLY | os.O_CREATE | os.O_EXCL
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		flags = os.O_WRONLY
	}
	for n := 2; ; n++ {
		file, err := os.OpenFile(t.path, flags, 0o600)
		switch {
		case err == nil:
			t.file = file
			return t, nil
		case errors.Is(err, fs.ErrExist):
			t.path = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(path, extension), n, extension)
		case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
			t.giveUp(err)
			return t, nil
		default:
			return nil, failure.New(failure.Output, "cannot write %s: %v", t.path, errors.Unwrap(err))
		}
	}
}

func (t *traceFile) record(e *trace.Event) {
	if t.file == nil {
		return
	}
	whole, _ := t.file.Seek(0, io.SeekCurrent) // a pipe has no place, and is not truncated either
	if err := trace.Write(t.file, e); err != nil {
		_ = t.file.Truncate(whole) // half a line would make the rest unreadable
		_ = t.file.Close()
		t.giveUp(err)
	}
}

func (t *traceFile) giveUp(err error) {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	t.file = nil
	t.warn(fmt.Sprintf("cannot write %s: %v; the trace ends here, and the client goes on unrecorded", t.path, err))
}
