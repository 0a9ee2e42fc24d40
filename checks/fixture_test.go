package checks_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"mcploupe/engine/contract"
	"mcploupe/engine/jsondoc"
	"mcploupe/engine/judge"
	"mcploupe/engine/secret"
	"mcploupe/engine/trace"
)

// A fixture is one case of a rule, in the notation that testdata/rules/README.md describes.
type fixture struct {
	name     string
	events   []*trace.Event
	manifest strings.Builder
	options  judge.Options
	expected []string

	transport trace.Transport
	probe     string
	conn      int
}

func readFixtures(t *testing.T, rule string) (fixtures []*fixture) {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("../testdata/rules", rule+".txtar"))
	if err != nil {
		t.Fatalf("every rule needs a fixture: %v", err)
	}
	for _, file := range archive.Files {
		fixtures = append(fixtures, parseFixture(t, file.Name, string(file.Data)))
	}
	return fixtures
}

func parseFixture(t *testing.T, name, text string) *fixture {
	t.Helper()
	f := &fixture{name: name, transport: trace.Stdio}
	f.read(t, text)
	return f
}

func (f *fixture) read(t *testing.T, text string) {
	t.Helper()
	for line := range strings.Lines(text) {
		sign, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch sign {
		case "", "#":
		case "@":
			preamble, err := os.ReadFile(filepath.Join("../testdata/preambles", rest+".txt"))
			if err != nil {
				t.Fatal(err)
			}
			f.read(t, string(preamble))
		case "%":
			f.configure(t, rest)
		case ">", "<":
			f.add(t, sign, jsondoc.Fields{"kind": jsondoc.Of(trace.KindMessage), "payload": message(t, rest)})
		case ">>", "<<":
			f.add(t, sign, parse(t, rest).Fields())
		case "!":
			if len(f.events) > 0 {
				rest = strings.TrimSpace(fmt.Sprintf("seq %d %s", len(f.events)-1, rest))
			}
			f.expected = append(f.expected, rest)
		default:
			f.manifest.WriteString(line)
		}
	}
}

func (f *fixture) configure(t *testing.T, directive string) {
	t.Helper()
	switch name, value, _ := strings.Cut(directive, " "); name {
	case "transport":
		f.transport = trace.Transport(value)
	case "probe":
		f.probe = value
	case "connection":
		f.conn++
	case "protocol":
		f.options.Revision = trace.Revision(value)
	case "client":
		f.options.Clients = append(f.options.Clients, value)
	case "baseline":
		f.options.Baseline = parseContract(t, value)
	default:
		t.Fatalf("%s: unknown directive %q", f.name, directive)
	}
}

// message spares fixtures the members that every message has.
func message(t *testing.T, text string) jsondoc.Value {
	t.Helper()
	const meta = `"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientInfo":{"name":"c","version":"1"}`
	text = strings.NewReplacer(
		"$META", `"_meta":{`+meta+`,"io.modelcontextprotocol/clientCapabilities":{}}`,
		"$WHO", meta,
		"$DONE", `"resultType":"complete","_meta":{"io.modelcontextprotocol/serverInfo":{"name":"s","version":"1"}}`,
		"$CACHE", `"ttlMs":0,"cacheScope":"private"`,
		"$/", "io.modelcontextprotocol/",
	).Replace(text)
	if strings.HasPrefix(text, `{"`) && !parse(t, text).Has("jsonrpc") {
		text = `{"jsonrpc":"2.0",` + text[1:]
	}
	return parse(t, text)
}

func (f *fixture) add(t *testing.T, sign string, members jsondoc.Fields) {
	t.Helper()
	direction := trace.ToServer
	if sign[0] == '<' {
		direction = trace.ToClient
	}
	members["seq"], members["direction"] = jsondoc.Of(len(f.events)), jsondoc.Of(direction)
	members["transport"], members["connection"] = members["transport"].Or(jsondoc.Of(f.transport)), jsondoc.Of(f.conn)
	members["probe"] = members["probe"].Or(jsondoc.Of(f.probe))
	e := new(trace.Event)
	if err := e.Decode(members.Value()); err != nil {
		t.Fatalf("%s: %v", f.name, err)
	}
	e.Mask(new(secret.Masker))
	f.events = append(f.events, e)
}

func parse(t *testing.T, text string) jsondoc.Value {
	t.Helper()
	v, err := jsondoc.Parse([]byte(text))
	if err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return v
}

func parseContract(t *testing.T, text string) *contract.Contract {
	t.Helper()
	c, err := contract.FromDocument(new(secret.Masker).JSON(parse(t, text)))
	if err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return c
}

func (f *fixture) judge(t *testing.T, rules []*judge.Rule, registry *judge.Registry) *judge.Report {
	t.Helper()
	options := f.options
	options.Registry = registry
	j := judge.New(rules, options)
	if f.manifest.Len() > 0 {
		j.Offer(parseContract(t, f.manifest.String()))
	}
	for _, e := range f.events {
		j.Feed(e)
	}
	return j.Report()
}

// found spells the findings as the fixture spells what it expects. A severity is named if it is not the rule's.
func found(rule *judge.Rule, report *judge.Report) (spelled []string) {
	for _, f := range report.Findings {
		severity := ""
		if f.Severity != rule.Severity {
			severity = " " + f.Severity.String()
		}
		if f.Seq == nil {
			spelled = append(spelled, strings.TrimSpace(f.Subject+" "+string(f.Pointer))+severity)
			continue
		}
		for _, seq := range append([]uint64{*f.Seq}, f.RepeatedAt...) {
			spelled = append(spelled, fmt.Sprintf("seq %d%s", seq, severity))
		}
	}
	slices.Sort(spelled)
	return spelled
}
