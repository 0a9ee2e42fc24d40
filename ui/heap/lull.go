package heap

import (
	"runtime"
	"time"
)

// lull is longer than a key that is held down takes to repeat.
const lull = 50 * time.Millisecond

// AwaitLull runs the collector early, if it is soon due and this is not called again for a moment. It would otherwise
// be set off by the frame of a key, and hold that up.
func AwaitLull() {
	pacer.Lock()
	defer pacer.Unlock()
	if pacer.lull != nil {
		pacer.lull.Reset(lull)
	} else if pacer.on {
		pacer.lull = time.AfterFunc(lull, collectEarly)
	}
}

func collectEarly() {
	pacer.Lock()
	copying := pacer.room > 0
	pacer.Unlock()
	live, now, goal := read("/gc/heap/live:bytes"), read("/memory/classes/heap/objects:bytes"), read("/gc/heap/goal:bytes")
	if !copying && now > (live+2*goal)/3 {
		runtime.GC()
	}
}
