package textfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"mcploupe/engine/failure"
)

// Draft is a file being written, which takes the place of its path only when it is whole.
type Draft struct {
	*os.File
	path string
}

// Create begins a draft. A link is written through, and a device such as /dev/stdout is written directly.
func Create(path string, mode fs.FileMode) (*Draft, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		file, err := open(patient, path, os.O_WRONLY)
		return &Draft{file, path}, unwritable(path, err)
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err == nil {
		err = file.Chmod(mode)
	}
	return &Draft{file, path}, unwritable(path, err)
}

// Commit puts the draft in its place, unless writing it failed with the given error.
func (d *Draft) Commit(writing error) error {
	err := errors.Join(writing, d.Close())
	if d.Name() != d.path {
		if err == nil {
			err = os.Rename(d.Name(), d.path)
		}
		if err != nil {
			_ = os.Remove(d.Name())
		}
	}
	return unwritable(d.path, err)
}

// Write replaces a file.
func Write(path string, data []byte, mode fs.FileMode) error {
	draft, err := Create(path, mode)
	if err != nil {
		return err
	}
	_, err = draft.Write(data)
	return draft.Commit(err)
}

func unwritable(path string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return failure.New(failure.Output, "cannot write %s: its folder does not exist; create that first", path)
	}
	cause := failure.From(withoutPath(err), failure.Output)
	return failure.New(cause.Kind, "cannot write %s: %s", path, cause.Message)
}
