package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"mcploupe/engine"
	"mcploupe/engine/failure"
	"mcploupe/engine/judge"
	"mcploupe/engine/textfile"
)

// Suppress adds a suppression. Like every edit, it starts from the file as it is now, creates that if need be, changes
// no line that it need not, and brings the Config up to date.
func (c *Config) Suppress(s judge.Suppression) (Undo, error) {
	return c.undoable(func(f *file) error {
		return f.add("suppressions", mapping(field("rule", s.Rule), field("subject", s.Subject), field("reason", c.masker.Text(s.Reason))))
	}, func(now *Config) error { return now.Unsuppress(s.Rule, s.Subject) })
}

// Unsuppress removes the suppression that hides a rule's findings on a subject.
func (c *Config) Unsuppress(rule, subject string) error {
	return c.edit(func(f *file) error {
		i := slices.IndexFunc(c.Suppressions, func(s judge.Suppression) bool {
			return s.Rule == rule && (s.Subject == "" || s.Subject == subject)
		})
		if i < 0 {
			return fmt.Errorf("it does not suppress %s", rule)
		}
		return f.remove("suppressions", i)
	})
}

// SetBaseline names the baseline, given its path from the working directory.
func (c *Config) SetBaseline(path string) error {
	return c.edit(func(f *file) error { return f.set("baseline", scalar(escape(c.relative(path)))) })
}

// AddTest adds a test of a target, which becomes the file's own if that has neither a target nor tests.
// A name that is taken gets a number, and a secret is written as a ${VARIABLE}.
func (c *Config) AddTest(target engine.Target, t Test) error {
	return c.edit(func(f *file) error {
		w := c.newWriter(target)
		if c.target.value == nil && len(c.tests.value) == 0 {
			if err := f.set("target", w.target(target)); err != nil {
				return err
			}
		} else if !c.named && !c.Owns(target) {
			return errors.New("its target is another server, which the test would run against")
		}
		if t.Name == "" {
			t.Name = verbs[t.Kind] + " " + t.Item
		}
		t.Name = c.masker.Text(t.Name)
		for n, name := 2, t.Name; slices.ContainsFunc(c.tests.value, func(other Test) bool { return other.Name == t.Name }); n++ {
			t.Name = fmt.Sprintf("%s %d", name, n)
		}
		return f.add("tests", w.test(&t))
	})
}

func (c *Config) edit(change func(*file) error) (err error) {
	text, mode := fmt.Appendf(nil, "version: %d\n", Version), fs.FileMode(0o644)
	if info, err := os.Stat(c.Path); err == nil {
		if text, err = textfile.Read(c.Path); err != nil {
			return err
		}
		mode = info.Mode().Perm()
	}
	if c.settings, err = c.parse(text); err != nil {
		return err
	}
	f := newFile(string(text))
	if err := change(f); err != nil {
		return failure.New(failure.Output, "cannot change %s: %v", c.Path, err)
	}
	text = []byte(f.String())
	changed, err := c.parse(text)
	if err != nil {
		return failure.New(failure.Output, "%s is left as it was; with the change, mcploupe %v", c.Path, err)
	}
	if err = textfile.Write(c.Path, text, mode); err == nil {
		c.settings = changed
	}
	return err
}
