package trace

import (
	"fmt"
	"testing"

	"mcploupe/engine/jsondoc"
)

// talk feeds a pairer with the events of one connection.
type talk struct {
	Pairer
	Event // what the next events have in common
}

func (k *talk) feed(e Event) *Step {
	k.Seq++
	return k.Feed(&e)[0]
}

func (k *talk) message(direction Direction, format string, args ...any) *Step {
	e := k.Event
	e.Kind, e.Direction, e.Payload = KindMessage, direction, jsondoc.MustParse(fmt.Sprintf(format, args...))
	return k.feed(e)
}

func (k *talk) head(direction Direction, status int) *Step {
	e := k.Event
	e.Kind, e.Direction, e.Status = KindHTTP, direction, status
	return k.feed(e)
}

const statelessParams = `{"_meta":{"` + MetaProtocolVersion + `":"2026-07-28"}}`

func TestResponsesFindTheirRequests(t *testing.T) {
	var k talk
	number := k.message(ToServer, `{"id":1,"method":"a"}`)
	text := k.message(ToServer, `{"id":"1","method":"b"}`)
	reverse := k.message(ToClient, `{"id":1,"method":"c"}`)
	for _, c := range []struct {
		response, want *Step
	}{
		{k.message(ToClient, `{"id":"1","result":{}}`), text},
		{k.message(ToServer, `{"id":1}`), reverse},
		{k.message(ToClient, `{"id":1.0,"error":{}}`), number},
		{k.message(ToClient, `{"id":1,"result":{}}`), nil},
	} {
		if c.response.Request != c.want {
			t.Errorf("%s answers %+v", c.response.Body.Raw(), c.response.Request)
		}
	}
}

func TestAnIDInUseTwiceIsAnsweredTwice(t *testing.T) {
	var k talk
	k.message(ToServer, `{"id":1,"method":"a"}`)
	k.message(ToServer, `{"id":1,"method":"b"}`)
	for range 2 {
		if s := k.message(ToClient, `{"id":1,"result":{}}`); s.Request == nil || s.Method != "" {
			t.Errorf("the response has the request %v and the method %q, which it cannot know", s.Request, s.Method)
		}
	}

	// Over HTTP, the exchange tells them apart.
	methods := []string{1: "a", 2: "b"}
	for k.HTTPID = 1; k.HTTPID <= 2; k.HTTPID++ {
		k.head(ToServer, 0)
		k.message(ToServer, `{"id":1,"method":%q}`, methods[k.HTTPID])
	}
	for k.HTTPID = 1; k.HTTPID <= 2; k.HTTPID++ {
		k.head(ToClient, 200)
		if s := k.message(ToClient, `{"id":1,"result":{}}`); s.Method != methods[k.HTTPID] {
			t.Errorf("exchange %d answers %q", k.HTTPID, s.Method)
		}
	}
}

func TestRevisionFollowsTheFallbackToInitialize(t *testing.T) {
	var k talk
	for i, c := range []struct {
		step *Step
		want Revision
	}{
		{k.message(ToServer, `{"id":1,"method":"server/discover","params":%s}`, statelessParams), Rev20260728},
		{k.message(ToClient, `{"id":1,"error":{"code":-32601}}`), ""},
		{k.message(ToServer, `{"id":2,"method":"initialize","params":{"protocolVersion":"2025-11-25"}}`), Rev20251125},
		{k.message(ToClient, `{"id":2,"result":{"protocolVersion":"2025-03-26"}}`), Rev20250326},
	} {
		if c.step.Revision != c.want {
			t.Errorf("step %d is held to %q, want %q", i, c.step.Revision, c.want)
		}
	}
	k.ConnID, k.Probe = 1, "a probe"
	if s := k.message(ToServer, `{"id":1,"method":"ping"}`); s.Revision != Rev20250326 {
		t.Errorf("a probe that declares no revision is held to %q", s.Revision)
	}
}

func TestALateAnswerToDiscoverShowsItsOwnEra(t *testing.T) {
	for answer, want := range map[string]Revision{
		`"error":{"code":-32002}`: "", `"result":{}`: "",
		`"error":{"code":-32022}`: Rev20260728, `"result":{"supportedVersions":["2026-07-28"]}`: Rev20260728,
	} {
		for _, overtaken := range []bool{false, true} {
			var k talk
			k.message(ToServer, `{"id":1,"method":"server/discover","params":%s}`, statelessParams)
			k.message(ToServer, `{"id":2,"method":"initialize","params":{"protocolVersion":"2025-11-25"}}`)
			if overtaken {
				k.message(ToClient, `{"id":2,"result":{"protocolVersion":"2025-11-25"}}`)
			}
			if s := k.message(ToClient, `{"id":1,%s}`, answer); s.Revision != want {
				t.Errorf("%s, overtaken %t, is held to %q, want %q", answer, overtaken, s.Revision, want)
			}
		}
	}
}

func TestAClientThatDoesNotAskSettlesTheEra(t *testing.T) {
	var k talk
	k.message(ToServer, `{"id":1,"method":"subscriptions/listen","params":%s}`, statelessParams)
	if s := k.message(ToClient, `{"method":"notifications/message"}`); s.Revision != Rev20260728 {
		t.Errorf("the notification is held to %q", s.Revision)
	}
}

func TestUnansweredRequestsTakeBoundedMemory(t *testing.T) {
	const total = 3 * maxPendingBytes / 1024
	var k talk
	var last *Step
	for k.HTTPID = 1; k.HTTPID <= total; k.HTTPID++ {
		k.head(ToServer, 0)
		last = k.message(ToServer, `{"id":%d,"method":"a"}`, k.HTTPID)
	}
	c := last.Conn
	if c.pending.bytes > maxPendingBytes+weight(last) || len(c.http) > 2*maxOpenHTTP || !c.Partial() {
		t.Errorf("%d bytes of requests and %d exchanges are kept; forgetful: %t", c.pending.bytes, len(c.http), c.Partial())
	}
	if c.Pending(Client, last.ID) != last {
		t.Error("the latest request was forgotten")
	}
}

func TestFinishedExchangesAreForgottenButOpenOnesKept(t *testing.T) {
	k := talk{Event: Event{HTTPID: 1}}
	stream := k.head(ToServer, 0).HTTP
	k.head(ToClient, 200)
	for k.HTTPID = 2; k.HTTPID < 3*maxOpenHTTP; k.HTTPID++ {
		k.head(ToServer, 0)
		k.message(ToServer, `{"id":%d,"method":"a"}`, k.HTTPID)
		k.head(ToClient, 200)
		k.message(ToClient, `{"id":%d,"result":{}}`, k.HTTPID)
	}
	k.HTTPID = 1
	if s := k.message(ToClient, `{"method":"a"}`); s.HTTP != stream || len(s.Conn.http) != keptHTTP+1 {
		t.Errorf("the stream is kept: %t, among %d exchanges", s.HTTP == stream, len(s.Conn.http))
	}
}

func TestIDsThatAreAlikeStayApart(t *testing.T) {
	var k talk
	ids := []string{`0`, `-1`, `4611686018427387904`, `4611686018427387905`, `-9223372036854775807`, `1e30`, `0.5`, `null`, `"0"`, `""`}
	for _, id := range ids {
		k.message(ToServer, `{"id":%s,"method":"a"}`, id)
		k.message(ToClient, `{"id":%s,"method":"b"}`, id)
	}
	for _, id := range ids {
		if s := k.message(ToClient, `{"id":%s,"result":{}}`, id); s.Request == nil || s.Request.ID.Raw() != id || s.Method != "a" {
			t.Errorf("%s answers %+v", id, s.Request)
		}
	}
}

func TestTheBodyOfARefusalFindsItsExchangeInABurst(t *testing.T) {
	var k talk
	burst := func(each func()) {
		for k.HTTPID = 1; k.HTTPID <= 1000; k.HTTPID++ {
			each()
		}
	}
	burst(func() { k.head(ToServer, 0) })
	burst(func() { k.head(ToClient, 429) })
	burst(func() {
		if s := k.message(ToClient, `{"error":"rate_limited"}`); s.HTTP.Status() != 429 {
			t.Fatalf("the body of exchange %d has lost it", k.HTTPID)
		}
	})
	if kept := len(k.message(ToClient, `{}`).Conn.http); kept > keptHTTP {
		t.Errorf("%d exchanges are kept", kept)
	}
}

func TestATraceMayBeginLate(t *testing.T) {
	for _, c := range []struct {
		seq       uint64
		direction Direction
		message   string
		partial   bool
	}{
		{0, ToServer, `{"id":9,"method":"tools/list"}`, false},
		{40, ToServer, `{"id":9,"method":"tools/list"}`, true},
		{40, ToServer, `{"id":9,"method":"tools/list","params":` + statelessParams + `}`, true},
		{40, ToServer, `{"id":9,"method":"initialize"}`, false},
		{0, ToClient, `{"id":9,"result":{}}`, true},
	} {
		k := talk{Event: Event{Seq: c.seq}}
		if s := k.message(c.direction, "%s", c.message); s.Conn.Partial() != c.partial {
			t.Errorf("a trace that begins with %s at seq %d is partial: %t", c.message, c.seq, !c.partial)
		}
	}
}

func TestOnlySilentConnectionsAreForgotten(t *testing.T) {
	var k talk
	busy := k.message(ToServer, `{"method":"a"}`).Conn
	for id := 1; id < 5*maxConns; id++ {
		k.ConnID = id
		k.message(ToServer, `{"method":"a"}`)
		if k.ConnID = 0; k.message(ToServer, `{"method":"a"}`).Conn != busy {
			t.Fatalf("the busy connection is forgotten among %d others", id)
		}
	}
	k.ConnID = 1
	if silent := k.message(ToServer, `{"method":"a"}`).Conn; !silent.Partial() || len(k.conns.byID) > maxConns {
		t.Errorf("%d connections are kept, and one that was forgotten is partial: %t", len(k.conns.byID), silent.Partial())
	}
}

func TestClientsWithoutSessionsAreToldApartByTheirExchanges(t *testing.T) {
	k := talk{Event: Event{Transport: StreamableHTTP}}
	post := func(exchange int, revision Revision, message string) *Step {
		k.HTTPID = exchange
		k.Headers.Value = jsondoc.Of(map[string]Revision{"mcp-protocol-version": revision})
		k.head(ToServer, 0)
		return k.message(ToServer, "%s", message)
	}
	for k.ConnID = range 2 {
		post(1, Rev20250618, `{"id":0,"method":"initialize"}`)
		k.head(ToClient, 200)
		k.message(ToClient, `{"id":0,"result":{"protocolVersion":"2025-06-18"}}`)
	}
	revisions := []Revision{Rev20250618, Rev20260728, Rev20251125}
	var requests []*Step
	for i, revision := range revisions {
		requests = append(requests, post(2+i, revision, `{"id":1,"method":"a"}`))
	}
	for i, request := range requests {
		k.HTTPID = 2 + i
		k.head(ToClient, 200)
		if s := k.message(ToClient, `{"id":1,"result":{"resultType":"complete"}}`); s.Request != request || s.Revision != revisions[i] {
			t.Errorf("response %d answers %+v under %s", i, s.Request, s.Revision)
		}
	}
}
