package config

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// file edits the top-level keys of a YAML file line by line, as encoding it again would lose its layout.
type file struct {
	lines   []string
	newline string
}

func newFile(text string) *file {
	lines := lineBreak.Split(text, -1)
	if last := len(lines) - 1; lines[last] == "" {
		lines = lines[:last]
	}
	return &file{lines, cmp.Or(lineBreak.FindString(text), "\n")}
}

var lineBreak = regexp.MustCompile(`\r\n?|\n`)

func (f *file) String() string { return strings.Join(f.lines, f.newline) + f.newline }

// section is a top-level key with its value, on the lines from start up to end. An absent one has no value.
type section struct {
	key, value *yaml.Node
	start, end int
}

func (f *file) section(name string) (s section, err error) {
	var doc yaml.Node
	s = section{key: scalar(name), start: len(f.lines), end: len(f.lines)}
	if err := yaml.Unmarshal([]byte(f.String()), &doc); err != nil || len(doc.Content) == 0 {
		return s, err
	}
	if strings.ContainsAny(f.String(), "\u0085\u2028\u2029") { // which YAML counts as line breaks
		return s, errors.New("it has a Unicode line separator; make the change by hand")
	}
	root := doc.Content[0]
	if root.Style == yaml.FlowStyle || root.Column > 1 && root.Kind == yaml.MappingNode {
		return s, errors.New("its keys do not start their lines; make the change by hand")
	}
	for i := 0; i+1 < len(root.Content); i += 2 {
		if key := root.Content[i]; key.Value == name {
			s = section{key, root.Content[i+1], key.Line - 1, len(f.lines)}
		} else if s.value != nil {
			s.end = min(s.end, key.Line-1)
		}
	}
	s.end = f.trim(s.start, s.end, 0)
	return s, nil
}

// trim moves an end back over the blank lines, and the comments up to an indent, that lead what follows.
func (f *file) trim(start, end, indent int) int {
	for ; end > start+1; end-- {
		if line := f.lines[end-1]; strings.TrimSpace(line) != "" && (!strings.HasPrefix(strings.TrimSpace(line), "#") || indentOf(line) > indent) {
			break
		}
	}
	return end
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

func (f *file) set(name string, value *yaml.Node) error {
	s, err := f.section(name)
	if err == nil {
		f.rewrite(s, value)
	}
	return err
}

// rewrite gives a section another value. The comments on its first line and on lines of their own stay.
func (f *file) rewrite(s section, value *yaml.Node) {
	lines := spell(mapping(entry{s.key.Value, value}))
	if s.value == nil {
		lines = append([]string{""}, lines...)
	} else if comment := s.key.LineComment + s.value.LineComment; comment != "" {
		lines[0] += " " + comment
	}
	for _, line := range f.lines[s.start:s.end] {
		if strings.HasPrefix(strings.TrimSpace(line), "#") && !slices.ContainsFunc(lines, func(kept string) bool { return strings.HasSuffix(kept, strings.TrimSpace(line)) }) {
			lines = append(lines, line)
		}
	}
	f.lines = slices.Replace(f.lines, s.start, s.end, lines...)
}

// entries returns the entries of a section's list, and the line of each one's dash if it is written with those.
func (f *file) entries(s section) (entries []*yaml.Node, dashes []int) {
	if s.value == nil || s.value.Kind != yaml.SequenceNode {
		return nil, nil
	}
	if s.value.Style != yaml.FlowStyle {
		for _, entry := range s.value.Content {
			line := entry.Line - 1
			for line > s.start && !strings.HasPrefix(strings.TrimSpace(f.lines[line]), "-") {
				line--
			}
			dashes = append(dashes, line)
		}
	}
	return s.value.Content, dashes
}

func (f *file) add(name string, entry *yaml.Node) error {
	s, err := f.section(name)
	if err != nil {
		return err
	}
	entries, dashes := f.entries(s)
	if dashes == nil {
		f.rewrite(s, sequence(append(entries, entry)...))
		return nil
	}
	lines := spell(sequence(entry))
	for i := range lines {
		lines[i] = strings.Repeat(" ", indentOf(f.lines[dashes[0]])) + lines[i]
	}
	f.lines = slices.Insert(f.lines, s.end, lines...)
	return nil
}

// commented reports whether a comment is in a section or touches it, and would be astray without its key.
func (f *file) commented(s section) bool {
	near := f.lines[max(s.start-1, 0):min(s.end+1, len(f.lines))]
	return s.key.LineComment+s.value.LineComment != "" ||
		slices.ContainsFunc(near, func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "#") })
}

// remove takes an entry from a list, and with the last one the key.
func (f *file) remove(name string, index int) error {
	s, err := f.section(name)
	entries, dashes := f.entries(s)
	switch {
	case err != nil:
		return err
	case index >= len(entries):
		return fmt.Errorf("its %s come from an alias; make the change by hand", name)
	case len(entries) == 1 && !f.commented(s):
		if s.start > 0 && f.lines[s.start-1] == "" { // which rewrite puts before a new key
			s.start--
		}
		f.lines = slices.Delete(f.lines, s.start, s.end)
	case dashes == nil:
		f.rewrite(s, sequence(slices.Delete(entries, index, index+1)...))
	default:
		start, end := dashes[index], append(dashes, s.end)[index+1]
		f.lines = slices.Delete(f.lines, start, f.trim(start, end, indentOf(f.lines[start])))
	}
	return nil
}
