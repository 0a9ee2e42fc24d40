package config_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"mcploupe/checks"
	"mcploupe/engine/config"
	"mcploupe/engine/secret"
)

// load reads text as the mcploupe.yaml of a new working directory.
func load(t *testing.T, text string) (*config.Config, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile(config.DefaultPath, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return config.Load("", checks.Catalog(), new(secret.Masker))
}

func mustLoad(t *testing.T, text string) *config.Config {
	t.Helper()
	c, err := load(t, text)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// faulty are files that neither the reader nor the JSON Schema takes, with what the reader says.
var faulty = map[string]string{
	"version: 1\n\ntresh:\n  - a":                                        `line 3: unknown key "tresh" in the file`,
	"version: 2\nfuture: true":                                           "line 1: version is 2",
	"- a":                                                                "the file is an array",
	"threshold: severe":                                                  `line 1: unknown threshold "severe"; use one of high, medium, low`,
	"timeout: soon":                                                      "line 1: timeout must be a time",
	"protocol: 2020-01-01":                                               "line 1: unknown protocol",
	"clients:\n  - vscode\n  - mosaic":                                   `line 3: unknown client "mosaic"`,
	"target: {url: http://a, file: b}":                                   "target needs exactly one of",
	"target:\n  url: http://a\n  env: {A: b}":                            `line 3: unknown key "env" in a url target`,
	"target: node server.js":                                             "line 1: target must say what it is",
	"target: {command: []}":                                              "command names no target",
	"target: {command: [a], inheritEnv: sure}":                           "inheritEnv must be true or false",
	"tests: {call: a}":                                                   "tests is an object, and must be a list",
	"tests:\n  - name: a":                                                "line 2: a test needs exactly one of call, read, prompt",
	"tests:\n  - {read: 'a://b', args: {c: d}}":                          "a read takes no args",
	"tests:\n  - call: a\n    expect:\n      has: b":                     `line 4: unknown key "has" in expect`,
	"tests:\n  - {call: a, expect: {values: {id: 1}}}":                   `"id" is no JSON Pointer`,
	"tests:\n  - {call: a, answers: [{action: no}]}":                     `unknown action "no"`,
	"suppressions:\n  - rule: schema-invalid":                            "line 2: a suppression needs a rule and a reason",
	"suppressions:\n  - {rule: schema-invalid, subject: add, reason: r}": `the subject "add" must be`,
}

func TestErrorsNameTheirLine(t *testing.T) {
	beyondSchema := map[string]string{
		"a: b\n  c: d": "line 2",
		"suppressions:\n  - reason: r\n    rule: no-such": `line 3: there is no rule "no-such"`,
		"tests:\n  - call: a\n  - call: a":                `line 3: two tests are named "call a"`,
		"tests:\n  - {call: a, expect: {matches: '('}}":   "line 2: error parsing regexp",
		"target: {file: a}\ntests: [{call: a}]":           "line 2: tests need a live server",
		"target:\n  command: sh -c 'a b'":                 "line 2: no shell reads the command",
		"baseline: ${oops":                                "line 1: a variable is written",
		"threshold: ${MCPLOUPE_NOT_SET}":                  "line 1: the variable MCPLOUPE_NOT_SET is not set",
	}
	for _, cases := range []map[string]string{faulty, beyondSchema} {
		for text, want := range cases {
			if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%q: got %v, want %s", text, err, want)
			}
		}
	}
}

func TestVariablesAreFilledInAndLearned(t *testing.T) {
	t.Setenv("API_TOKEN", "correct-horse")
	t.Setenv("WORDS", "two words")
	path, masker := filepath.Join(t.TempDir(), "é config.YML"), new(secret.Masker)
	text := "target:\n  command: run ${WORDS} $${kept} $HOME\n  cwd: sub\n  env:\n    A: ${API_TOKEN}\n    B: ${MCPLOUPE_NOT_SET:-shop}\n    PORT: 8080\n"
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	c, err := config.Load(path, checks.Catalog(), masker)
	if err != nil {
		t.Fatal(err)
	}
	target, err := c.Target()
	if err != nil {
		t.Fatal(err)
	}
	got := [][]string{target.Command.Args, target.Command.Env, {target.Command.Dir, masker.Text("correct-horse shop")}}
	want := [][]string{
		{"run", "two words", "${kept}", "$HOME"}, {"A=correct-horse", "B=shop", "PORT=8080"},
		{filepath.Join(filepath.Dir(path), "sub"), masker.Text("correct-horse") + " shop"},
	}
	if diff := cmp.Diff(want, got); diff != "" || !secret.IsMasked(got[2][1]) {
		t.Errorf("got %v (-want +got):\n%s", got, diff)
	}
}

func TestTheFileIsFoundByAnyOfItsExtensions(t *testing.T) {
	for _, name := range []string{"mcploupe.yml", "mcploupe.YAML", "mcploupe.YML"} {
		t.Chdir(t.TempDir())
		if err := os.WriteFile(name, []byte("clients: vscode"), 0o600); err != nil {
			t.Fatal(err)
		}
		if c, err := config.Load("", checks.Catalog(), new(secret.Masker)); err != nil || len(c.Clients) != 1 {
			t.Errorf("%s gives the clients %v (%v)", name, c.Clients, err)
		}
	}
}

func FuzzLoad(f *testing.F) {
	for text := range faulty {
		f.Add(text)
	}
	f.Add(commented)
	f.Fuzz(func(t *testing.T, text string) {
		c, err := load(t, text)
		if err != nil {
			return
		}
		before := len(c.Suppressions)
		if err := suppress(c, suppression); err == nil && len(c.Suppressions) != before+1 {
			t.Errorf("%d suppressions became %d", before, len(c.Suppressions))
		}
	})
}
