//go:build bench

package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// decodeLines is the baseline of validate: each line into any, with encoding/json.
func decodeLines(path string) time.Duration {
	file := must(os.Open(path))
	defer file.Close()
	start := time.Now()
	lines := bufio.NewScanner(file)
	for lines.Buffer(make([]byte, 1<<20), 64<<20); lines.Scan(); {
		var event any
		must(0, json.Unmarshal(lines.Bytes(), &event))
	}
	must(0, lines.Err())
	return time.Since(start)
}

func BenchmarkValidate(b *testing.B) {
	for _, c := range []struct {
		name  string
		shape traceShape
		want  outcome
	}{
		{"handshake-stdio", traceShape{inFlight: 1}, passes},
		{"handshake-http", traceShape{inFlight: 4, http: true}, passes},
		{"stateless-stdio", traceShape{inFlight: 1, stateless: true}, passes},
		{"stateless-http", traceShape{inFlight: 4, stateless: true, http: true}, passes},
		{"5000-in-flight", traceShape{inFlight: 5000, stateless: true}, passes},
		{"fault-on-every-line", traceShape{inFlight: 1, faulty: true}, fails},
	} {
		for _, events := range traceSizes {
			b.Run(fmt.Sprintf("%s/%d", c.name, events), func(b *testing.B) {
				path := writeTrace(b, c.shape, events)
				trial{want: c.want, baseline: func() time.Duration { return decodeLines(path) }}.measure(b, "validate", path)
				b.ReportMetric(float64(must(os.Stat(path)).Size())/float64(events), "B/event")
			})
		}
	}
}

func BenchmarkContract(b *testing.B) {
	corpus := readCorpus(b)
	for _, tools := range []int{20, 10_000, 100_000} {
		b.Run(fmt.Sprint(tools), func(b *testing.B) {
			manifest := corpus.writeManifest(b, contractShape{tools: tools})
			for _, command := range []string{
				"inspect", "scan", "risk-report", "security", "test", "check", "check -o json", "check -o sarif", "check -o junit", "check -o markdown",
			} {
				b.Run(command, func(b *testing.B) { trial{want: determined}.measure(b, append(strings.Fields(command), manifest)...) })
			}
			b.Run("diff", func(b *testing.B) {
				trial{want: determined}.measure(b, "diff", manifest, corpus.writeManifest(b, contractShape{tools: tools, revised: true}))
			})
			b.Run("init", func(b *testing.B) {
				trial{want: passes, before: func() { b.Chdir(b.TempDir()) }}.measure(b, "init", manifest)
			})
		})
	}
}

func BenchmarkSmall(b *testing.B) {
	card := writeFile(b.TempDir(), "mcp.json", func(out io.Writer) {
		must(out.Write(must(exec.Command(binary, "card", "show", "--demo", "--json").Output())))
	})
	for _, c := range []struct {
		command string
		args    []string
		want    outcome
	}{
		{"--version", nil, passes},
		{"help", nil, passes},
		{"completion", []string{"bash"}, passes},
		{"rules", nil, passes},
		{"requirements", nil, passes},
		{"vectors", []string{"testdata/vectors"}, passes},
		{"validate", []string{writeTrace(b, traceShape{inFlight: 1}, 100)}, passes},
		{"inspect", []string{"--demo"}, passes},
		{"check", []string{"--demo"}, fails},
		{"call", []string{"get_order", "--arg", "id=A-1001", "--demo"}, passes},
		{"read", []string{"shop://catalog", "--demo"}, passes},
		{"prompt", []string{"summarise_day", "--arg", "date=2026-03-04", "--demo"}, passes},
		{"card show", []string{"--demo"}, passes},
		{"card validate", []string{card}, passes},
		{"demo", nil, passes}, // which ends at once, as its input is empty
	} {
		b.Run(c.command, func(b *testing.B) { trial{want: c.want}.measure(b, append(strings.Fields(c.command), c.args...)...) })
	}
}

// BenchmarkLargeAnswer asks a stdio server for one large answer.
func BenchmarkLargeAnswer(b *testing.B) {
	commands := map[string]string{"tools/call": "call", "resources/read": "read", "prompts/get": "prompt"}
	for _, megabytes := range []int{5, 50} {
		for _, o := range append([]*operation{&readHandbook, &reviewCode}, largeResults...) {
			args := []string{commands[o.method], o.name}
			b.Run(fmt.Sprintf("%dMB/%s", megabytes, strings.Join(args, " ")), func(b *testing.B) {
				trial{want: passes}.measure(b, append(args, serverOf(b, o, megabytes*1e6)...)...)
			})
		}
	}
}

// BenchmarkRecord reports what record adds to a round trip over stdio, by the size of the result.
func BenchmarkRecord(b *testing.B) {
	const tripsPerTurn = 500
	for _, kilobytes := range []int{2, 20} {
		b.Run(fmt.Sprintf("%dkB", kilobytes), func(b *testing.B) {
			target := serverOf(b, &searchIssues, kilobytes*1000)
			direct := startClient(b, target[1:]...)
			recorded := startClient(b, append([]string{binary, "record", "--save-trace", filepath.Join(b.TempDir(), "t.jsonl")}, target...)...)
			var added []time.Duration
			for a := newAuthor(0); b.Loop(); {
				for range tripsPerTurn {
					request := fmt.Sprintf(`"id":%d,"method":"tools/call","params":{%s}`, 2+len(added), searchIssues.params(a, 0))
					added = append(added, recorded(request)-direct(request))
				}
			}
			reportTimes(b, added)
		})
	}
}

// startClient connects to a stdio server, and returns a function that times a request.
func startClient(b *testing.B, args ...string) (ask func(members string) time.Duration) {
	b.Helper()
	cmd := exec.Command(args[0], args[1:]...)
	in, out := must(cmd.StdinPipe()), bufio.NewReader(must(cmd.StdoutPipe()))
	must(0, cmd.Start())
	b.Cleanup(func() { must(0, errors.Join(in.Close(), cmd.Wait())) })
	ask = func(members string) time.Duration {
		start := time.Now()
		must(io.WriteString(in, `{"jsonrpc":"2.0",`+members+"}\n"))
		must(out.ReadBytes('\n'))
		return time.Since(start)
	}
	ask(`"id":1,"method":"initialize","params":{` + initialize + "}")
	return ask
}
