package textfile

import (
	"context"
	"io/fs"
	"os"
	"time"
)

// patient is the context of those who have none. Like the signal that ends it, it is the whole process's.
var patient, interrupt = context.WithCancel(context.Background())

// Interrupt ends each wait of Read and Create for a pipe or a terminal, from now on. Regular files are not affected.
func Interrupt() { interrupt() }

// lastChance lets a pipe whose other end is ready be opened after an interrupt, as for the report that tells of it.
const lastChance = 100 * time.Millisecond

// open is os.OpenFile that gives up with ctx, since a named pipe opens only once its other end does.
func open(ctx context.Context, path string, flag int) (*os.File, error) {
	if info, err := os.Stat(path); err != nil || info.Mode()&fs.ModeNamedPipe == 0 {
		return os.OpenFile(path, flag, 0)
	}
	var file *os.File
	opened := make(chan error, 2)
	defer context.AfterFunc(ctx, func() { time.AfterFunc(lastChance, func() { opened <- ctx.Err() }) })()
	go func() {
		var err error
		file, err = os.OpenFile(path, flag, 0)
		opened <- err
	}()
	if err := <-opened; err != nil {
		return nil, err
	}
	return file, nil
}
