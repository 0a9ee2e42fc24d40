package ui

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"mcploupe/checks"
	"mcploupe/engine"
	"mcploupe/engine/trace"
)

// openTrace takes an event on each line, as ">" or "<" and its members, and opens them as a trace without times.
func openTrace(t *testing.T, transport, events string) *user {
	var text strings.Builder
	for seq, line := range strings.Split(strings.TrimSpace(events), "\n") {
		arrow, members, _ := strings.Cut(strings.TrimSpace(line), " ")
		direction := map[string]string{">": "client-to-server", "<": "server-to-client"}[arrow]
		fmt.Fprintf(&text, `{"seq":%d,"direction":%q,"transport":%q,%s}`+"\n", seq, direction, transport, members)
	}
	path := filepath.Join(t.TempDir(), "trace.jsonl")
	if err := os.WriteFile(path, []byte(text.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	return openWith(t, smallCatalog, engine.Target{File: path})
}

func TestEachWayThatAnExchangeEnds(t *testing.T) {
	u := openTrace(t, "stdio", `
		> "kind":"message","payload":[{"jsonrpc":"2.0","id":1,"method":"ping"},{"jsonrpc":"2.0","id":2,"method":"tools/list"}]
		< "kind":"message","payload":[{"jsonrpc":"2.0","id":2,"error":{"code":1,"message":"no"}},{"jsonrpc":"2.0","id":1,"result":{}}]
		> "kind":"message","payload":{"jsonrpc":"2.0","id":3,"method":"prompts/list"}
		> "kind":"timeout","text":"prompts/list","payload":3
		> "kind":"message","payload":{"jsonrpc":"2.0","id":4,"method":"resources/list"}
		< "kind":"message","payload":{"jsonrpc":"2.0","id":4,"method":"roots/list"}
		> "kind":"message","payload":{"jsonrpc":"2.0","id":4,"result":{}}
		< "kind":"message","payload":{"jsonrpc":"2.0","id":77,"result":{}}
		< "kind":"message","payload":42`)
	u.sees("seq exchange", "0 → ping ok", "0 → tools/list error", "2 → prompts/list ▸1 timed out", "4 → resources/list open", "5 ← roots/list ok",
		"result of no open request", "malformed 42 failed")
	u.presses("a").sees("this trace has no times")
	u.presses("m").sees("1 row ").presses("m", "s", "s", "s").sees("resources/list open", "1 row ")
}

func TestHTTPHeadsJoinTheirMessages(t *testing.T) {
	u := openTrace(t, "streamable-http", `
		> "kind":"http","method":"POST","url":"http://localhost/mcp","headers":{"accept":"text/plain"}
		> "kind":"message","payload":{"jsonrpc":"2.0","id":1,"method":"ping"}
		< "kind":"http","status":406,"headers":{"x-why":"accept"}
		> "kind":"http","method":"DELETE","url":"http://localhost/mcp"
		< "kind":"http","status":204`)
	u.sees("ping error 406", "DELETE http://localhost/mcp ok 204", "accept: text/plain", "HTTP 406", "x-why: accept")
}

func TestWhatOnlyCarriesAnExchangeHasNoRowOfItsOwn(t *testing.T) {
	u := openTrace(t, "streamable-http", `
		> "kind":"http","httpExchange":1,"method":"GET","url":"http://localhost/mcp"
		< "kind":"http","httpExchange":1,"status":200
		< "kind":"sse","httpExchange":1,"sse":{"id":"first"}
		< "kind":"message","httpExchange":1,"payload":{"jsonrpc":"2.0","id":1,"method":"ping"}
		> "kind":"http","httpExchange":2,"method":"POST","url":"http://localhost/mcp"
		> "kind":"message","httpExchange":2,"payload":{"jsonrpc":"2.0","id":1,"result":{}}
		< "kind":"http","httpExchange":2,"status":202`)
	u.sees("← ping ▸1 ok", "Event without data", `id: "first"`).seesNo("← sse").seesNo("POST")
	u.presses("down", "space").sees("POST ⋯ ok 202")
}

func TestALongTraceIsSearchedToItsEnd(t *testing.T) {
	u := openTrace(t, "stdio", strings.Repeat(`< "kind":"stderr","text":"hay"`+"\n", 2*scanSlice)+`< "kind":"text","text":"needle"`)
	u.presses("/", "needle", "enter").sees("▌⋯stdout: needle", "1 row ")
	u.presses("esc").sees("▌⋯stdout: needle", "stderr: hay").presses("g", "/", "hay", "enter", "n").sees("▌⋯stdout: needle")
}

// pauseReading runs pause before the second event of the open trace file is read again.
func (u *user) pauseReading(pause func()) {
	j := u.rests().m.journal
	reread, second := j.archive.reread, j.events.at(1).end
	j.archive.rereadWith(func(offset int64) (*trace.Event, error) {
		if offset == second {
			pause()
		}
		return reread(offset)
	})
}

var haystack = strings.Repeat(`< "kind":"stderr","text":"hay"`+"\n", 3) + `< "kind":"message","payload":{"jsonrpc":"2.0","method":"a","params":{"b":"needle"}}`

func TestASearchGoesOnAfterItsSliceOfTime(t *testing.T) {
	u := openTrace(t, "stdio", haystack)
	u.pauseReading(func() { time.Sleep(searchSlice) })
	u.hurries("/", "needle", "enter").sees(`b: "needle"`, "1 row ")
}

func TestASearchWaitsUntilItsFileHasBeenRead(t *testing.T) {
	u := openTrace(t, "stdio", haystack).rests()
	u.m.run.state = opening
	u.presses("/", "needle", "enter").sees("searching…").seesNo(`b: "needle"`)
	u.m.run.state = read
	u.m.present(u.m.digest)
	u.sees(`b: "needle"`, "1 row ")
}

func TestARestartEndsTheSearchOfTheTimelineThatItDrops(t *testing.T) {
	u := openTrace(t, "stdio", haystack)
	dropped, reached, restarted := u.m.timeline, newBell(), make(chan struct{})
	u.pauseReading(func() {
		reached.ring()
		<-restarted
	})
	u.hurries("/", "z", "enter")
	<-reached
	u.hurries("R")
	close(restarted)
	if u.until("the search to end", func() bool { return dropped.stopSearch == nil }); dropped.search.next > 2 {
		t.Errorf("it went on to event %d", dropped.search.next)
	}
}

func TestSearchReadsMessagesAndHeaders(t *testing.T) {
	u := openTrace(t, "streamable-http", `
		> "kind":"http","method":"POST","url":"http://localhost/mcp","headers":{"x-tenant":"acme"}
		> "kind":"message","payload":{"jsonrpc":"2.0","id":1,"method":"ping"}
		< "kind":"message","payload":{"jsonrpc":"2.0","id":1,"result":{}}
		> "kind":"message","payload":{"jsonrpc":"2.0","id":2,"method":"resources/read"}
		< "kind":"message","payload":{"jsonrpc":"2.0","id":2,"result":{"a":[`+strings.Repeat("0,", 99)+`0],"town":"Kyoto"}}`)
	u.presses("/", "read kyoto", "enter").sees("▌⋯resources/read", "1 row ", `town: "Kyoto"`)
	u.presses("/", "acme", "enter").sees("▌⋯ping", "1 row ")
	u.presses("/", "ping kyoto", "enter").sees("Nothing matches")
}

func TestALongRunSpillsToAFileAndThenStops(t *testing.T) {
	u := open(t, fixture(t, "lab"))
	limit := func(held, spilled int64) {
		a := &u.m.journal.archive
		a.mu.Lock()
		defer a.mu.Unlock()
		a.heldRoom, a.spillRoom = held, spilled
	}
	limit(0, maxSpilled)
	u.chooses("draw").presses("enter").sees("✓ ok")
	u.presses("4", "/", "a picture", "enter").sees("▌⋯tools/call draw", `text: "a picture"`)
	if places, _ := u.m.journal.eventsOf(u.m.timeline.at); places[0].event != nil {
		t.Error("the event is held in memory")
	}
	u.presses("w", "enter").sees("saved trace.jsonl")
	if saved := u.file("trace.jsonl"); !strings.Contains(saved, "tools/list") || !strings.Contains(saved, `"a picture"`) {
		t.Errorf("the trace lacks what was held, or what was spilled:\n%s", saved)
	}

	limit(0, 0)
	u.presses("1", "enter").sees("✓ ok").presses("4").sees("── the Timeline is full")
	u.resize(80, 24)
	u.sees("▲ full; R begins anew", "Note", "goes on, and R").seesNo("following")
	u.resize(140, 44)
	u.presses("w", "2", "enter").sees("its trace is not whole").presses("esc", "R").settles().sees("tools/list ok").seesNo("is full")
}

// TestEveryRealTraceOpens walks through each row of each trace in the corpus.
func TestEveryRealTraceOpens(t *testing.T) {
	corpus := os.Getenv("MCPLOUPE_CORPUS")
	if corpus == "" {
		t.Skip("MCPLOUPE_CORPUS is not set")
	}
	var paths []string
	err := filepath.WalkDir(corpus, func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".jsonl" {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil || len(paths) == 0 {
		t.Fatalf("the corpus has no traces: %v", err)
	}
	for _, path := range paths {
		u := openWith(t, checks.Catalog(), engine.Target{File: path}).presses("4", "p", "g")
		for range u.m.timeline.list.Len() {
			if len(u.rests().m.timeline.events) == 0 {
				t.Errorf("%s: row %d shows no event", path, u.m.timeline.at)
			}
			u.presses("down")
		}
		u.presses("3")
		for range u.m.findings.listed {
			if u.presses("enter"); u.m.tab == findingsTab {
				t.Errorf("%s: %s has no evidence to jump to", path, u.m.findings.finding.Rule)
			}
			u.presses("esc", "down")
		}
	}
}

func TestTheAxisLeavesOutLongPauses(t *testing.T) {
	u := openTrace(t, "stdio", `
		> "ts":"2026-03-04T10:00:00.000Z","kind":"message","payload":{"jsonrpc":"2.0","id":1,"method":"ping"}
		< "ts":"2026-03-04T10:00:00.100Z","kind":"message","payload":{"jsonrpc":"2.0","id":1,"result":{}}
		> "ts":"2026-03-04T11:00:00.000Z","kind":"message","payload":{"jsonrpc":"2.0","id":2,"method":"tools/list"}
		< "ts":"2026-03-04T11:00:00.300Z","kind":"message","payload":{"jsonrpc":"2.0","id":2,"result":{}}`)
	u.sees("busy 400 ms╷", "100 ms "+strings.Repeat("━", 14)+" ", "300 ms ┊"+strings.Repeat("━", 43)+" ")
	u.presses("z").sees("+100 ms╷")
}

func TestAnErrorThatAnswersACancellationIsNoFailure(t *testing.T) {
	openTrace(t, "stdio", `
		> "kind":"message","payload":{"jsonrpc":"2.0","id":1,"method":"ping"}
		> "kind":"message","payload":{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}
		< "kind":"message","payload":{"jsonrpc":"2.0","id":1,"error":{"code":-32603,"message":"gave up"}}`).sees("ping ▸1 cancelled", "gave up")
}

func TestASubscriptionStretchesNeitherTheAxisNorTheLatencies(t *testing.T) {
	u := openTrace(t, "stdio", `
		> "ts":"2026-03-04T10:00:00.000Z","kind":"message","payload":{"jsonrpc":"2.0","id":1,"method":"subscriptions/listen"}
		> "ts":"2026-03-04T10:30:00.000Z","kind":"message","payload":{"jsonrpc":"2.0","id":2,"method":"tools/list"}
		< "ts":"2026-03-04T10:30:00.100Z","kind":"message","payload":{"jsonrpc":"2.0","id":2,"result":{}}
		< "ts":"2026-03-04T11:00:00.000Z","kind":"message","payload":{"jsonrpc":"2.0","id":1,"result":{}}`)
	u.sees("busy 100 ms╷").presses("a").sees("tools/list 1 0").seesNo("listen 1 0")
}

func TestAFilterSaysSoAndADroppedCopyIsNoFailure(t *testing.T) {
	u := openTrace(t, "stdio", `
		> "kind":"lifecycle","event":"transport-abort","probe":"ping"
		> "kind":"lifecycle","event":"transport-abort"`)
	u.presses("p", "s", "d").sees("only failed · from the client", "1 row", "Connection").seesNo("probe transport").seesNo("╷")
}

func TestAnyRequestCanBeSentAgain(t *testing.T) {
	u := open(t, fixture(t, "demo"))
	u.presses("4", "/", "prompts/list", "enter", "e").sees("The params of this request", "Params, as they will be sent", "not checked")
	u.presses("ctrl+s").sees("✓ ok", "summarise_day")
}

func TestNoTwoTicksReadAlike(t *testing.T) {
	openTrace(t, "stdio", `
		> "ts":"2026-03-04T10:00:00.0000Z","kind":"message","payload":{"jsonrpc":"2.0","id":1,"method":"ping"}
		< "ts":"2026-03-04T10:00:00.0002Z","kind":"message","payload":{"jsonrpc":"2.0","id":1,"result":{}}`).sees("took +0.1 ms╷ +0.2 ms╷")
}
