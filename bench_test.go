//go:build bench

package main

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// These benchmarks time the real binary, as docs/performance.md describes. Their inputs are held out: do not profile on them.

// binary is the product. Beside it are links to the test binary, under the name of each of its roles.
var binary string

var roles = map[string]func(arg string){"replay": replay, "browser": browse}

func role(name string) string { return filepath.Join(filepath.Dir(binary), name) }

func TestMain(m *testing.M) {
	if play, ok := roles[filepath.Base(os.Args[0])]; ok {
		play(os.Args[1])
		return
	}
	dir := must(os.MkdirTemp("", "mcploupe-bench"))
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "mcploupe")
	build := exec.Command("go", "build", "-o", binary, ".")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		panic(string(output))
	}
	for name := range roles {
		must(0, os.Symlink(must(os.Executable()), role(name)))
	}
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func writeFile(dir, name string, write func(io.Writer)) string {
	file := must(os.Create(filepath.Join(dir, name)))
	out := bufio.NewWriterSize(file, 1<<20)
	write(out)
	must(0, out.Flush())
	must(0, file.Sync()) // or the disk would be busy while we measure
	must(0, file.Close())
	return file.Name()
}

// outcome is the exit codes that a program may have.
type outcome []int

var passes, fails, determined = outcome{0}, outcome{1}, outcome{0, 1}

// execute runs a program, and returns how long that took.
func execute(b *testing.B, want outcome, args ...string) time.Duration {
	b.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stderr = &stderr
	start := time.Now()
	if err := cmd.Run(); !slices.Contains(want, cmd.ProcessState.ExitCode()) {
		b.Fatalf("%v exits %d, not one of %v: %v\n%s", args, cmd.ProcessState.ExitCode(), want, err, &stderr)
	}
	return time.Since(start)
}

// trial says how a command is measured.
type trial struct {
	want outcome
	// before, if set, prepares each run, and is not timed.
	before func()
	// baseline, if set, takes turns with the command, so that a change in the machine's pace meets both.
	baseline func() time.Duration
}

// measure times a command, and reports its peak memory and how many times faster it is than the baseline.
func (t trial) measure(b *testing.B, args ...string) {
	b.Helper()
	run := func(starter ...string) time.Duration {
		if t.before != nil {
			t.before()
		}
		return execute(b, t.want, slices.Concat(starter, []string{binary}, args)...)
	}
	var ours, theirs []time.Duration
	for b.Loop() {
		if ours = append(ours, run()); t.baseline != nil {
			theirs = append(theirs, t.baseline())
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(milliseconds(median(ours)), "ms")
	if t.baseline != nil {
		b.ReportMetric(float64(median(theirs))/float64(median(ours)), "times-faster")
	}
	// A child of ours would be charged with our own memory, so GNU time starts it.
	peak := filepath.Join(b.TempDir(), "peak")
	if _, err := os.Stat("/usr/bin/time"); err == nil {
		run("/usr/bin/time", "--quiet", "--format=%M", "--output="+peak)
		text, _ := os.ReadFile(peak)
		kibibytes, _ := strconv.ParseFloat(strings.TrimSpace(string(text)), 64)
		b.ReportMetric(kibibytes/1024, "MiB")
	}
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// reportTimes reports the mean and the worst of some times.
func reportTimes(b *testing.B, times []time.Duration) {
	var all time.Duration
	for _, took := range times {
		all += took
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(milliseconds(all)/float64(len(times)), "ms")
	b.ReportMetric(milliseconds(slices.Max(times)), "ms/worst")
}
