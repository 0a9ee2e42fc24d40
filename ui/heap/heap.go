// Package heap decides when the garbage collector runs, unless GOGC does.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

const (
	// floor is how large the heap may always grow.
	floor = 52 << 20
	// A large message is copied up to so many times on its way to the screen, which takes up to so long.
	copies, copyingTime = 16, 5 * time.Second
	// sizeStep is the size of message by which room is made. Less is copied too quickly to be felt.
	sizeStep = 2 << 20
)

var pacer struct {
	sync.Mutex
	on bool
	// room is what the heap may grow by until a time.
	room  uint64
	until time.Time
	lull  *time.Timer
}

// Pace spaces out the runs. A short command then ends before the first, and streaming, which keeps little alive, does
// not meet one every few megabytes.
func Pace() {
	pacer.Lock()
	defer pacer.Unlock()
	if pacer.on = os.Getenv("GOGC") == ""; pacer.on {
		adjust()
		runtime.AddCleanup(new(*byte), func(struct{}) { Pace() }, struct{}{}) // after the next run
	}
}

// MakeRoom puts off the next run until a message that has this size so far has been handled. A run must wait for each
// long copy to end, and whatever allocates, such as a frame, must wait for the run.
func MakeRoom(size int) {
	room := uint64(size/sizeStep) * sizeStep * copies
	if room == 0 {
		return
	}
	pacer.Lock()
	defer pacer.Unlock()
	if pacer.until = time.Now().Add(copyingTime); pacer.on && room > pacer.room {
		if pacer.room == 0 {
			time.AfterFunc(copyingTime, takeBack)
		}
		pacer.room = room
		adjust()
	}
}

func takeBack() {
	pacer.Lock()
	defer pacer.Unlock()
	if left := time.Until(pacer.until); left > 0 {
		time.AfterFunc(left, takeBack)
		return
	}
	pacer.room = 0
	adjust()
}

func adjust() { debug.SetGCPercent(growthPercent(read("/gc/heap/live:bytes"), pacer.room)) }

func read(metric string) uint64 {
	sample := []metrics.Sample{{Name: metric}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// growthPercent lets a heap double or reach the floor, and then take the room.
func growthPercent(live, room uint64) int {
	live = max(live, 4<<20) // the runtime takes no heap for smaller
	return int(100*(max(2*live, floor)+room)/live) - 100
}
