package ui

import (
	"fmt"
	"runtime/debug"
	"sync"

	tea "github.com/charmbracelet/bubbletea"
)

// inbox carries the results of background work to the UI's goroutine, as functions to run there.
type inbox struct {
	mu      sync.Mutex
	waiting []func()
	rung    bell
}

// delivery tells the model that the inbox has something.
type delivery struct{}

// bell wakes one listener. Rings that come before it listens count as one.
type bell chan struct{}

func newBell() bell { return make(bell, 1) }

func (b bell) ring() {
	select {
	case b <- struct{}{}:
	default:
	}
}

// post has f run on the UI's goroutine. It never blocks.
func (in *inbox) post(f func()) {
	in.mu.Lock()
	in.waiting = append(in.waiting, f)
	in.mu.Unlock()
	in.rung.ring()
}

func (in *inbox) hasMore() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	return len(in.waiting) > 0
}

func (in *inbox) await() tea.Msg {
	<-in.rung
	return delivery{}
}

// drain runs all that is waiting, so that a flood costs one frame.
func (in *inbox) drain() {
	in.mu.Lock()
	batch := in.waiting
	in.waiting = nil
	in.mu.Unlock()
	for _, f := range batch {
		f()
	}
}

// background does work off the UI's goroutine, and then runs there the function that it returns.
func (in *inbox) background(work func() func()) {
	go in.guard(func() { in.post(work()) })
}

// guard passes a panic on to the UI's goroutine, where the terminal is restored before it is shown.
func (in *inbox) guard(work func()) {
	defer func() {
		if cause := recover(); cause != nil {
			stack := debug.Stack()
			in.post(func() { panic(fmt.Sprintf("%v\n%s", cause, stack)) })
		}
	}()
	work()
}
