// Package config reads and edits mcploupe.yaml, and runs its tests.
package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"mcploupe/engine/contract"
	"mcploupe/engine/jsondoc"
	"mcploupe/engine/judge"
	"mcploupe/engine/official"
	"mcploupe/engine/secret"
	"mcploupe/engine/textfile"
	"mcploupe/engine/trace"
)

// DefaultPath is the file that is read if none is named, and Version the latest format that this build reads.
const (
	DefaultPath = "mcploupe.yaml"
	Version     = 1
)

// Config is a configuration file, which need not exist yet. It is not safe for concurrent use.
type Config struct {
	Path string
	settings

	named   bool // by the user, who thereby lets its tests run against any target
	catalog judge.Catalog
	masker  *secret.Masker
}

// settings are what a file says. A zero one was left out.
type settings struct {
	Protocol     trace.Revision
	Timeout      time.Duration
	Threshold    judge.Severity
	Clients      []string
	Suppressions []judge.Suppression

	target   deferred[*target]
	baseline deferred[string]
	tests    deferred[[]Test]
}

// deferred is a setting that may name a variable that is not set, which is an error only for a run that needs it.
type deferred[T any] struct {
	value T
	err   error
}

// Load reads the named file or, for "", the one in the working directory if there is one.
// The masker learns the secrets among the variables.
func Load(path string, catalog judge.Catalog, masker *secret.Masker) (*Config, error) {
	c := &Config{Path: path, named: path != "", catalog: catalog, masker: masker}
	if !c.named {
		if c.Path = Path(); absent(c.Path) {
			return c, nil
		}
	}
	return c, c.read()
}

func (c *Config) read() error {
	text, err := textfile.Read(c.Path)
	if err == nil {
		c.settings, err = c.parse(text)
	}
	return err
}

// Path returns the file of the working directory, which may not exist. It may end in .yml, and in capitals.
func Path() string {
	for _, path := range []string{DefaultPath, "mcploupe.yml", "mcploupe.YAML", "mcploupe.YML"} {
		if !absent(path) {
			return path
		}
	}
	return DefaultPath
}

func absent(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

var content = regexp.MustCompile(`(?:^|[\r\n])\s*[^#\s]`)

func (c *Config) parse(text []byte) (s settings, err error) {
	if !content.Match(text) {
		return s, nil
	}
	doc, err := textfile.ParseYAML(text)
	if err != nil {
		return s, textfile.Unreadable(c.Path, err)
	}
	r := &reader{path: c.Path, masker: c.masker}
	if version := doc.Get("version"); version.Exists() && r.literal(version, "version") != strconv.Itoa(Version) {
		r.failf(version, "version is %s, and this mcploupe reads version %d", version.Brief(), Version)
	}
	r.mapping(doc, "the file", "version", "target", "protocol", "timeout", "threshold", "baseline", "clients", "tests", "suppressions")

	s.target = deferring(r, doc.Get("target"), r.target)
	s.baseline = deferring(r, doc.Get("baseline"), func(v jsondoc.Value) string { return r.file(v, "baseline") })
	s.tests = deferring(r, doc.Get("tests"), r.tests)
	if len(s.tests.value) > 0 && s.target.value != nil && s.target.value.file != "" {
		r.failf(doc.Get("tests"), "tests need a live server, and the target is a file")
	}
	s.Protocol = oneOf(r, doc.Get("protocol"), "protocol", trace.Revisions...)
	s.Timeout = r.duration(doc.Get("timeout"))
	if threshold := oneOf(r, doc.Get("threshold"), "threshold", "high", "medium", "low"); threshold != "" {
		r.check(doc.Get("threshold"), s.Threshold.UnmarshalText([]byte(threshold)))
	}
	for _, client := range oneOrMore(doc.Get("clients")) {
		s.Clients = append(s.Clients, oneOf(r, client, "client", judge.Clients...))
	}
	for _, entry := range r.list(doc.Get("suppressions"), "suppressions") {
		s.Suppressions = append(s.Suppressions, r.suppression(entry, c.catalog))
	}
	if r.err == nil {
		r.err = r.unset
	}
	return s, r.err
}

func (r *reader) suppression(v jsondoc.Value, catalog judge.Catalog) judge.Suppression {
	r.mapping(v, "a suppression", "rule", "subject", "reason")
	s := judge.Suppression{Rule: r.literal(v.Get("rule"), "rule"), Subject: r.literal(v.Get("subject"), "subject"), Reason: r.literal(v.Get("reason"), "reason")}
	kind, _, named := strings.Cut(s.Subject, ":")
	isKind := func(l contract.Listing) bool { return named && string(l.Kind) == kind }
	switch {
	case s.Rule == "" || strings.TrimSpace(s.Reason) == "":
		r.failf(v, "a suppression needs a rule and a reason")
	case catalog.Rule(s.Rule) == nil && !strings.HasPrefix(s.Rule, official.Prefix):
		r.failf(v.Get("rule"), "there is no rule %q; mcploupe rules lists them", s.Rule)
	case s.Subject != "" && s.Subject != string(contract.Server) && !slices.ContainsFunc(contract.Listings, isKind):
		r.failf(v.Get("subject"), "the subject %q must be server, or tool:, resource:, template: or prompt: and a name", s.Subject)
	}
	return s
}

// Baseline returns the path of the baseline, or "".
func (c *Config) Baseline() (string, error) { return c.baseline.value, c.baseline.err }

// relative spells a path as the file does: from its own folder.
func (c *Config) relative(path string) string {
	if relative, err := filepath.Rel(absolute(filepath.Dir(c.Path)), absolute(path)); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}
