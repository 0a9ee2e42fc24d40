package functional

import (
	"fmt"
	"strings"

	"mcploupe/checks/listed"
	"mcploupe/engine/contract"
	"mcploupe/engine/judge"
	"mcploupe/engine/trace"
)

var testFailed = &judge.Rule{
	ID: "test-failed", Severity: judge.High,
	Title: "A configured test failed",
	Why:   "The server did not answer a call, read or get as mcploupe.yaml says it should.",
	Fix:   "Mend the server, or the test's expectation if the change is meant.",
	Watch: func(w *judge.Watcher) {
		tools := listed.Follow(w, contract.Tool)
		w.On(judge.Events(trace.KindTest), func(s *trace.Step) {
			outcome := judge.Outcome(s.Payload.Get("outcome").Str())
			if outcome.Judged() {
				w.ExamineActor(trace.Server)
			}
			if outcome != judge.OutcomeFail {
				return
			}
			subject := strings.Clone(s.Payload.Get("subject").Str())
			// tool-output-invalid has told of this, unless the listing was out of date by then.
			if s.Payload.Get(output).IsTrue() && tools.Find(strings.TrimPrefix(subject, "tool:")).Exists() {
				w.Charge(toolOutputInvalid, subject)
				return
			}
			w.Charge(w.Rule(), subject)
			w.Report(judge.Fault{Message: fmt.Sprintf("test %q: %s", s.Text, s.Payload.Get("reason").Str()), Actor: trace.Server, Subject: subject})
		})
	},
}
