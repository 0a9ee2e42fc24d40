// Package probe provokes a live server into showing what a polite client never sees. It judges nothing: each
// provocation is tagged in the trace, and the ordinary rules read the answers. No tool is called, and no item is read.
package probe

import (
	"cmp"
	"context"
	"slices"

	"mcploupe/engine"
	"mcploupe/engine/judge"
	"mcploupe/engine/session"
	"mcploupe/engine/trace"
)

// probe is one kind of provocation.
type probe struct {
	name string
	// class is that of the rules that read it, if not the protocol class.
	class judge.Class
	// era and over, if set, are the revisions and the transports that it is for.
	era  trace.Span
	over []trace.Transport
	// on is the connection that it needs.
	on  placement
	run func(context.Context, *line)
}

// placement is where a probe runs.
type placement uint8

const (
	// onCopy is a throwaway connection, which probes share for as long as it works.
	onCopy placement = iota
	// onMain is for what can neither end nor change a connection.
	onMain
	// onOwn is onMain for a probe that also makes a connection of its own, before there is any other copy.
	onOwn
)

var (
	overHTTP       = []trace.Transport{trace.StreamableHTTP, trace.LegacySSE}
	overStreamable = []trace.Transport{trace.StreamableHTTP}
)

// probes run in this order: what may spoil a connection comes last on it.
var probes = []probe{
	{name: "ping", on: onMain, era: trace.HandshakeEra, run: ping},
	{name: "stable-listing", on: onMain, run: listAgain},
	{name: trace.ProbeStreamEnd, on: onMain, over: overStreamable, run: readToEnd},
	{name: "foreign-origin", on: onMain, over: overHTTP, run: foreignOrigin},
	{name: "foreign-host", on: onMain, over: overHTTP, class: judge.Security, run: foreignHost},
	{name: "cors", on: onOwn, over: overStreamable, run: cors},
	{name: "older-client", on: onOwn, era: trace.StatelessEra, run: olderClient},

	{name: "capabilities", run: useCapabilities},
	{name: "undeclared-tools", run: undeclaredTools},
	{name: "bad-cursor", run: badCursor},
	{name: "odd-ids", run: oddIDs},
	{name: "missing-meta", era: trace.StatelessEra, run: missingMeta},
	{name: "mirrored-headers", era: trace.StatelessEra, over: overStreamable, run: wrongMirrors},
	{name: "version-header", era: trace.Span{Introduced: trace.Rev20250618, Removed: trace.Rev20260728}, over: overStreamable, run: badVersionHeader},
	{name: "missing-session", era: trace.HandshakeEra, over: overStreamable, run: missingSession},
	{name: "get-stream", era: trace.HandshakeEra, over: overStreamable, run: getStream},
	{name: "unknown-notification", run: unknownNotification},
	{name: "unknown-method", run: unknownMethod},
	{name: trace.ProbeMalformedJSON, run: malformedJSON},
	{name: "ended-session", era: trace.HandshakeEra, over: overStreamable, run: endedSession},
}

// Serves reports whether the rules of any of these classes read a probe.
func Serves(classes ...judge.Class) bool {
	return slices.ContainsFunc(probes, func(p probe) bool { return p.serves(classes) })
}

func (p *probe) serves(classes []judge.Class) bool {
	return slices.Contains(classes, cmp.Or(p.class, judge.Protocol))
}

func (p *probe) suits(main *session.Session, classes []judge.Class) bool {
	over := main.Tap().Transport()
	// Many legacy SSE servers have one stream only, and hand it to whoever connected last.
	return p.serves(classes) && p.era.Contains(main.Revision()) &&
		(p.over == nil || slices.Contains(p.over, over)) && (over != trace.LegacySSE || p.on == onMain)
}

// Stage returns the stage that runs the probes which the rules of these classes read. Only an interrupt makes it fail.
func Stage(classes ...judge.Class) engine.Stage {
	return engine.Stage{Name: "Probe", Run: func(ctx context.Context, a *engine.Audit) error {
		r := &run{audit: a, main: a.Session(), contract: a.Contract()}
		defer r.dropCopy()
		due := slices.DeleteFunc(slices.Clone(probes), func(p probe) bool { return !p.suits(r.main, classes) })
		for i, p := range due {
			a.Advance(i, len(due), p.name)
			switch s, lack := r.connectionFor(ctx, &p); {
			case ctx.Err() != nil:
			case s == nil:
				r.main.Tap().As(p.name).Record(trace.Event{Direction: trace.ToServer, Kind: trace.KindSkip, Text: lack})
			default:
				l := &line{Session: s, run: r, probe: p.name}
				if p.run(ctx, l); l.spoilt && s == r.copy {
					r.dropCopy()
				} else if l.spoilt {
					r.mainSpoilt = true
				}
			}
		}
		return ctx.Err()
	}}
}
