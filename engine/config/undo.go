package config

import (
	"io/fs"
	"os"

	"mcploupe/engine/textfile"
)

// Undo takes an edit back, in a Config of the same file.
type Undo func(*Config) error

// stored is a file byte for byte, or else its absence.
type stored struct {
	exists bool
	bytes  string
	mode   fs.FileMode
}

// stored reports whether the file is one that could be put back: a pipe, say, is not.
func (c *Config) stored() (s stored, ok bool) {
	info, err := os.Stat(c.Path)
	if err != nil || !info.Mode().IsRegular() {
		return s, absent(c.Path)
	}
	bytes, err := os.ReadFile(c.Path)
	return stored{true, string(bytes), info.Mode().Perm()}, err == nil
}

// undoable makes an edit whose undoing gives back the very file, or none if there was none. Once the file has been
// changed further, reverse stands in, and keeps those changes.
func (c *Config) undoable(change func(*file) error, reverse Undo) (Undo, error) {
	before, kept := c.stored()
	if err := c.edit(change); err != nil {
		return nil, err
	}
	after, _ := c.stored()
	return func(now *Config) error {
		if found, ok := now.stored(); kept && ok && found == after {
			return now.restore(before)
		}
		return reverse(now)
	}, nil
}

func (c *Config) restore(s stored) error {
	if !s.exists {
		c.settings = settings{}
		return os.Remove(c.Path)
	}
	if err := textfile.Write(c.Path, []byte(s.bytes), s.mode); err != nil {
		return err
	}
	return c.read()
}
