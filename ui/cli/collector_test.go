package cli

import "testing"

func TestTheHeapGrowsToItsFloorOrDoubles(t *testing.T) {
	for live, want := range map[uint64]uint64{4 << 20: heapFloor, 13 << 20: heapFloor, heapFloor / 2: heapFloor, 1 << 30: 2 << 30} {
		if goal := live + live*uint64(growthPercent(live))/100; goal != want {
			t.Errorf("a heap of %d may grow to %d, want %d", live, goal, want)
		}
	}
}
