package config_test

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"mcploupe/checks"
	"mcploupe/engine"
	"mcploupe/engine/config"
	"mcploupe/engine/contract"
	"mcploupe/engine/jsondoc"
	"mcploupe/engine/judge"
	"mcploupe/engine/secret"
	"mcploupe/engine/session"
	"mcploupe/engine/wire"
)

const commented = `# Our server.
version:   1

suppressions:   # keep this short
    # Until the next release.
    -   rule: schema-invalid
        reason: |
          see the tracker
          # 12

# What we compare with.
baseline: old.json # from main
target: {command: [node, server.js]}
`

var (
	suppression = judge.Suppression{Rule: "description-missing", Subject: "tool:a: b", Reason: "true"}
	nodeServer  = engine.Target{Server: session.Server{Command: &wire.Command{Args: []string{"node", "server.js"}}}}
)

func expectFile(t *testing.T, err error, want string) {
	t.Helper()
	text, _ := os.ReadFile(config.DefaultPath)
	if diff := cmp.Diff(want, string(text)); err != nil || diff != "" {
		t.Fatalf("error %v (-want +got):\n%s", err, diff)
	}
}

func suppress(c *config.Config, s judge.Suppression) error {
	_, err := c.Suppress(s)
	return err
}

func TestUndoGivesBackTheVeryFile(t *testing.T) {
	for _, text := range []string{commented, "version: 1", "\ufeffversion: 1\r\n", "suppressions: []\n", "suppressions:\nversion: 1\n"} {
		c := mustLoad(t, text)
		before := len(c.Suppressions)
		undo, err := c.Suppress(suppression)
		if err != nil {
			t.Fatal(err)
		}
		if expectFile(t, undo(c), text); len(c.Suppressions) != before {
			t.Errorf("%q has the suppressions %v", text, c.Suppressions)
		}
	}
}

func TestUndoRemovesOnlyWhatItsEditMade(t *testing.T) {
	t.Chdir(t.TempDir())
	c, _ := config.Load("", checks.Catalog(), new(secret.Masker))
	undo, err := c.Suppress(suppression)
	if err != nil || undo(c) != nil || len(c.Suppressions) > 0 {
		t.Fatalf("%v, %v", err, c.Suppressions)
	}
	if _, err := os.Stat(c.Path); err == nil {
		t.Error("the file that the edit made is left")
	}
	if undo, err = c.Suppress(suppression); err != nil || c.SetBaseline("b.json") != nil {
		t.Fatal("the edits failed")
	}
	expectFile(t, undo(c), "version: 1\n\nbaseline: b.json\n")
}

func TestEditsKeepTheLayout(t *testing.T) {
	const added = "    - rule: description-missing\n      subject: 'tool:a: b'\n      reason: \"true\"\n"
	for _, newline := range []string{"\n", "\r\n", "\r"} {
		saved := func(text string) string { return strings.ReplaceAll(text, "\n", newline) }
		c := mustLoad(t, saved(commented))
		expectFile(t, suppress(c, suppression), saved(strings.Replace(commented, "# 12\n", "# 12\n"+added, 1)))
		if len(c.Suppressions) != 2 || c.Suppressions[1] != suppression {
			t.Errorf("the suppressions are %v", c.Suppressions)
		}
		expectFile(t, c.Unsuppress(suppression.Rule, suppression.Subject), saved(commented))
		expectFile(t, c.SetBaseline("new.json"), saved(strings.Replace(commented, "old.json", "new.json", 1)))
	}
}

func TestListsOfAnyStyleTakeAnEntry(t *testing.T) {
	for _, list := range []string{
		"# nothing yet", "suppressions:", "suppressions: [] # none", "suppressions: null\nversion: 1", "suppressions:\n  # - rule: example\n",
		"suppressions: [{rule: schema-invalid, reason: r}]", "suppressions:\n- {rule: schema-invalid, reason: r}\nversion: 1",
		"---\nsuppressions:\n  -\n    rule: schema-invalid\n    reason: r",
	} {
		c := mustLoad(t, list)
		before := len(c.Suppressions)
		if err := suppress(c, suppression); err != nil || len(c.Suppressions) != before+1 {
			t.Errorf("adding to %q: %v, %v", list, err, c.Suppressions)
		}
		if err := c.Unsuppress(suppression.Rule, suppression.Subject); err != nil || len(c.Suppressions) != before {
			t.Errorf("removing from %q: %v, %v", list, err, c.Suppressions)
		}
		if text, _ := os.ReadFile(c.Path); strings.Count(string(text), "#") != strings.Count(list, "#") {
			t.Errorf("%q became %q", list, text)
		}
	}
}

func TestAFailedEditChangesNothing(t *testing.T) {
	c := mustLoad(t, commented)
	other := engine.Target{Server: session.Server{Command: &wire.Command{Args: []string{"other"}}}}
	for _, err := range []error{
		suppress(c, judge.Suppression{Rule: "schema-invalid"}),
		c.Unsuppress("test-failed", "server"),
		c.AddTest(other, config.Test{Kind: contract.Tool, Item: "a"}),
	} {
		if err == nil {
			t.Error("the edit was made")
		}
	}
	expectFile(t, nil, commented)
}

func TestAddTestCreatesTheFileAndWritesNoSecret(t *testing.T) {
	t.Chdir(t.TempDir())
	c, err := config.Load("", checks.Catalog(), new(secret.Masker))
	if err != nil {
		t.Fatal(err)
	}
	test := config.Test{Kind: contract.Tool, Item: "login", Arguments: jsondoc.MustParse(`{"password":"hunter2!","n":9007199254740993,"say":"${hi}\u001b"}`)}
	expectFile(t, c.AddTest(nodeServer, test), `version: 1

target:
  command: [node, server.js]

tests:
  - name: call login
    call: login
    args:
      password: ${MCP_PASSWORD_SECRET}
      n: 9007199254740993
      say: "$${hi}\e"
    expect:
      error: false
`)
	t.Setenv("MCP_PASSWORD_SECRET", "hunter2!")
	if err := c.AddTest(nodeServer, test); err != nil {
		t.Fatal(err)
	}
	tests, _, err := c.Tests(nodeServer)
	if err != nil || len(tests) != 2 || tests[1].Name != "call login 2" || !tests[0].Arguments.Equal(test.Arguments) {
		t.Errorf("read back %+v, %v", tests, err)
	}
}
