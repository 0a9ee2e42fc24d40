package heap

import (
	"runtime"
	"testing"
)

func TestTheHeapDoublesOrReachesItsFloor(t *testing.T) {
	for live, want := range map[uint64]uint64{4 << 20: floor, 13 << 20: floor, floor / 2: floor, 1 << 30: 2 << 30} {
		if goal := live + live*uint64(growthPercent(live, 0))/100; goal != want {
			t.Errorf("a heap of %d may grow to %d, want %d", live, goal, want)
		}
	}
}

func runs() uint64 { return read("/gc/cycles/total:gc-cycles") }

// paceAnew paces the collector, and begins with an empty heap.
func paceAnew(t *testing.T) {
	t.Setenv("GOGC", "")
	pacer.Lock()
	pacer.room = 0
	pacer.Unlock()
	runtime.GC()
	Pace()
}

func TestALullBringsForwardOnlyARunThatIsSoonDue(t *testing.T) {
	paceAnew(t)
	before := runs()
	if collectEarly(); runs() != before {
		t.Error("an empty heap was collected")
	}
	runtime.KeepAlive(make([]byte, floor*3/4))
	if collectEarly(); runs() == before {
		t.Error("a heap that is nearly full was not collected")
	}
}

func TestALargeMessageIsCopiedWithoutARun(t *testing.T) {
	const size = 20 << 20
	paceAnew(t)
	MakeRoom(size)
	before := runs()
	for range 8 {
		runtime.KeepAlive(make([]byte, size))
	}
	if during := runs() - before; during > 0 {
		t.Errorf("the collector ran %d times", during)
	}
}
