package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// heapFloor is how large the heap may always grow before the garbage collector runs.
const heapFloor = 52 << 20

// paceCollector spaces out the runs of the garbage collector, unless GOGC does. A short command then ends before the
// first, and streaming, which keeps little alive, does not meet one every few megabytes.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(growthPercent(live[0].Value.Uint64()))
	runtime.AddCleanup(new(*byte), func(func()) { paceCollector() }, nil) // after the next run
}

// growthPercent lets a heap double, or grow to the floor.
func growthPercent(live uint64) int {
	const leastLive = 4 << 20 // the runtime takes no heap for smaller
	return max(100, int(100*heapFloor/max(live, leastLive))-100)
}
