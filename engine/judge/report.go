package judge

import (
	"mcploupe/engine/contract"
	"mcploupe/engine/failure"
	"mcploupe/engine/jsondoc"
	"mcploupe/engine/trace"
)

// Verdict is the end result of a run.
type Verdict string

// The verdicts.
const (
	Passed       Verdict = "pass"
	Failed       Verdict = "fail"
	Undetermined Verdict = "undetermined"
)

// Outcome is what became of one rule, requirement, test or scenario. What was not judged is never OutcomePass.
type Outcome string

// The outcomes.
const (
	OutcomePass   Outcome = "pass"
	OutcomeFail   Outcome = "fail"
	OutcomeWarn   Outcome = "warn"
	NotApplicable Outcome = "not-applicable"
	NotObserved   Outcome = "not-observed"
	Excluded      Outcome = "excluded"
	Unsupported   Outcome = "unsupported"
)

// Judged reports whether the outcome rests on something that was examined.
func (o Outcome) Judged() bool { return o == OutcomePass || o == OutcomeFail || o == OutcomeWarn }

// Report is the result of every command. It holds no time or duration. A nil member does not apply, and is left out.
type Report struct {
	SchemaVersion int      `json:"schemaVersion"`
	Command       string   `json:"command"`
	Verdict       Verdict  `json:"verdict,omitzero"`
	Threshold     Severity `json:"threshold,omitzero"`
	Server        Identity `json:"server,omitzero"`
	Counts        *Counts  `json:"counts,omitzero"`
	Fingerprint   string   `json:"fingerprint,omitzero"`

	Findings   []Finding `json:"findings,omitzero"`
	Suppressed []Finding `json:"suppressed,omitzero"`
	Capped     []Capped  `json:"capped,omitzero"`

	Checks       []Check              `json:"checks,omitzero"`
	Requirements []RequirementOutcome `json:"requirements,omitzero"`
	Differences  []Difference         `json:"differences,omitzero"`
	Tests        []Case               `json:"tests,omitzero"`
	Scenarios    []Case               `json:"scenarios,omitzero"`
	// Notes say what a reader should know that is no fault of the target.
	Notes []string       `json:"notes,omitzero"`
	Error *failure.Error `json:"error,omitzero"`

	// Contract is what was judged.
	Contract *contract.Contract `json:"-"`
}

// NewReport returns an empty report of the current version.
func NewReport(command string) *Report {
	return &Report{SchemaVersion: contract.SnapshotVersion, Command: command}
}

// Identity says which server was judged.
type Identity struct {
	Name            string          `json:"name,omitzero"`
	Version         string          `json:"version,omitzero"`
	ProtocolVersion trace.Revision  `json:"protocolVersion,omitzero"`
	Transport       trace.Transport `json:"transport,omitzero"`
}

// Counts says how much the server offers.
type Counts struct {
	Tools             int `json:"tools"`
	Resources         int `json:"resources"`
	ResourceTemplates int `json:"resourceTemplates"`
	Prompts           int `json:"prompts"`
}

// Finding is one fault, however many requirements it breaks.
type Finding struct {
	Rule     string   `json:"rule"`
	Class    Class    `json:"class"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	Fix      string   `json:"fix,omitzero"`
	Evidence string   `json:"evidence,omitzero"`
	// Mark is the part of the evidence that is at fault.
	Mark string `json:"mark,omitzero"`
	// Before and After are the two sides of a change.
	Before jsondoc.Value `json:"before,omitzero"`
	After  jsondoc.Value `json:"after,omitzero"`

	Subject string `json:"subject"`
	// Pointer leads from the subject's item to the evidence, or from the message at Seq if InMessage is set.
	Pointer   jsondoc.Pointer `json:"pointer,omitzero"`
	InMessage bool            `json:"inMessage,omitzero"`
	Seq       *uint64         `json:"seq,omitzero"`
	Actor     trace.Actor     `json:"actor"`
	// Repeats counts how often the same fault came again, and RepeatedAt lists the first of those events.
	Repeats    int      `json:"repeats,omitzero"`
	RepeatedAt []uint64 `json:"repeatedAt,omitzero"`

	Requirements []string `json:"requirements,omitempty"`
	// Revisions are those under which validate found the fault.
	Revisions []trace.Revision `json:"revisions,omitempty"`
	OWASP     []string         `json:"owasp,omitempty"`
	Clients   []string         `json:"clients,omitempty"`
	// Source names who made the finding, if not our own rules.
	Source string `json:"source,omitzero"`
	// Reason is that of the suppression.
	Reason string `json:"reason,omitzero"`

	// Line is where the event at Seq stands in its file, and Offset where the evidence stands in its document.
	Line   int `json:"-"`
	Offset int `json:"-"`
}

// Capped counts the faults of a rule that are not listed, because Limit different ones already are.
type Capped struct {
	Rule    string `json:"rule"`
	Limit   int    `json:"limit"`
	Omitted int    `json:"omitted"`
}

// Check is what became of one rule.
type Check struct {
	Rule    string  `json:"rule"`
	Class   Class   `json:"class"`
	Outcome Outcome `json:"outcome"`
}

// Case is what became of a configured test or an official scenario.
type Case struct {
	Name    string  `json:"name"`
	Outcome Outcome `json:"outcome"`
	Reason  string  `json:"reason,omitzero"`
	// Findings are those that tell of it, with at least their rule, subject, severity and the reason of any suppression.
	Findings []Finding `json:"-"`
}

// Fail records why the run fell short of a determination. A fault that was already proved stands.
func (r *Report) Fail(cause *failure.Error) {
	if r.Error == nil {
		r.Error = cause
	}
	if r.Verdict != Failed {
		r.Verdict = Undetermined
	}
}

// ExitCode returns 0, 1 or 2, the same in every format.
func (r *Report) ExitCode() int {
	switch r.Verdict {
	case Failed:
		return 1
	case Undetermined:
		return 2
	default:
		return 0
	}
}
