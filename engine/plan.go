// Package engine runs a plan against a target: it connects or reads, feeds the judge, and tells of its progress.
// The UI and the headless commands are two faces of it.
package engine

import (
	"context"
	"time"

	"mcploupe/engine/jsondoc"
	"mcploupe/engine/judge"
	"mcploupe/engine/secret"
	"mcploupe/engine/trace"
)

// Plan says what to do with a target.
type Plan struct {
	// Command names the report, and Version is ours.
	Command, Version string
	Target           Target
	// Rules may be nil, to describe the server and judge nothing.
	Rules   []*judge.Rule
	Options judge.Options
	// Stages follow the listing of a live server.
	Stages []Stage

	// Protocol pins the revision of a live server, and is the one that a file is judged by.
	Protocol   trace.Revision
	Timeout    time.Duration
	MaxMessage int
	// Listen is set if operations may follow, during which the server can ask and tell us things.
	Listen bool
	// ListingOptional lets the run go on after a listing that was refused or endless.
	ListingOptional bool
	// Follow goes on reading a trace file as it grows, and keeps it open for EventAt.
	Follow    bool
	SaveTrace string
	// Masker may know secrets beside those in the target.
	Masker   *secret.Masker
	Observer Observer
}

// Stage is one part of a run. If it fails, the run is cut short.
type Stage struct {
	Name string
	Run  func(context.Context, *Audit) error
}

// Observer is told of a run as it goes, from any goroutine. Each function may be nil, and none may call the Audit.
type Observer struct {
	Progress func(Progress)
	// Arriving gets the size so far of a message that is being read.
	Arriving func(size int)
	// Event gets each event of the trace, masked and in order.
	Event func(*trace.Event)
	// Notified gets each notification of a live server, unmasked.
	Notified func(method string, params jsondoc.Value)
}

// Progress is the state of one stage.
type Progress struct {
	Stage string
	State State
	// Done counts up to Total, if that is known.
	Done, Total int
	Detail      string
	Elapsed     time.Duration
}

// State is how far a stage has come.
type State uint8

// The states of a stage.
const (
	Running State = iota
	Finished
	Failed
)
