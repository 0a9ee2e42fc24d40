//go:build bench && linux

package main

import (
	"strconv"
	"testing"
	"time"
)

// BenchmarkUIStart times the start of the process until something is on the screen.
func BenchmarkUIStart(b *testing.B) {
	until := func(text string, args ...string) func(*testing.B) {
		return func(b *testing.B) {
			var times []time.Duration
			for b.Loop() {
				t := startUI(b, args...)
				times = append(times, t.shows(b, text))
				t.quit(b)
			}
			reportTimes(b, times)
		}
	}
	b.Run("picker", until("built in"))
	b.Run("first-frame", until("quit", "--demo"))
	b.Run("http-tools", func(b *testing.B) { until("get-tiny-image", serveEverything(b))(b) })
}

func BenchmarkUITrace(b *testing.B) {
	for _, events := range traceSizes {
		b.Run(strconv.Itoa(events), func(b *testing.B) {
			path := writeTrace(b, traceShape{inFlight: 1}, events)
			for b.Loop() {
				t := startUI(b, path)
				b.ReportMetric(milliseconds(t.shows(b, "tools/call")), "ms/first-rows")
				b.ReportMetric(milliseconds(t.shows(b, "PASS")), "ms/verdict")
				b.ReportMetric(t.counter(b, "status", "VmHWM:")/1024, "MiB")
				t.quit(b)
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}

// BenchmarkUIIdle reports the share of one core that the UI takes while nothing happens.
func BenchmarkUIIdle(b *testing.B) {
	const watch = 5 * time.Second
	for name, target := range map[string]string{"server": "--demo", "followed-file": writeTrace(b, traceShape{inFlight: 1}, 100)} {
		b.Run(name, func(b *testing.B) {
			t := startUI(b, target)
			defer t.quit(b)
			t.shows(b, verdicts...)
			time.Sleep(time.Second)
			busy := func() float64 { return t.counter(b, "task/*/schedstat", "") }
			before := busy()
			for b.Loop() {
				time.Sleep(watch)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(100*(busy()-before)/float64(b.Elapsed()), "%CPU")
		})
	}
}
