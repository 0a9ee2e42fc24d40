package heap

import (
	"runtime"
	"runtime/metrics"
	"testing"
)

func TestTheHeapDoublesOrReachesItsFloor(t *testing.T) {
	for live, want := range map[uint64]uint64{4 << 20: floor, 13 << 20: floor, floor / 2: floor, 1 << 30: 2 << 30} {
		if goal := live + live*uint64(growthPercent(live, 0))/100; goal != want {
			t.Errorf("a heap of %d may grow to %d, want %d", live, goal, want)
		}
	}
}

func TestALargeMessageIsCopiedWithoutARun(t *testing.T) {
	const size = 20 << 20
	runs := func() uint64 {
		cycles := []metrics.Sample{{Name: "/gc/cycles/total:gc-cycles"}}
		metrics.Read(cycles)
		return cycles[0].Value.Uint64()
	}
	t.Setenv("GOGC", "")
	Pace()
	runtime.GC()
	MakeRoom(size)
	before := runs()
	for range 8 {
		runtime.KeepAlive(make([]byte, size))
	}
	if during := runs() - before; during > 0 {
		t.Errorf("the collector ran %d times", during)
	}
}
