package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mcploupe/engine/contract"
	"mcploupe/engine/failure"
	"mcploupe/engine/trace"
)

// Report concludes on all that was fed so far. A judge without rules only describes the server.
func (j *Judge) Report() *Report {
	r := NewReport("")
	found := j.closedLedger()
	lists := [][]Finding{found.findings}
	if c := j.Contract(); c != nil {
		if j.review == nil || j.review.contract != c {
			j.review = reviewContract(j.rules, &j.options, c, j.revision())
		}
		r.describe(c, j.review.fingerprint)
		if j.options.Actor != trace.Client {
			lists = append(lists, j.review.findings...)
			for rule, t := range j.review.tallies {
				found.tallies[rule].of(trace.Server).add(t)
			}
		}
	}
	r.Tests, r.Scenarios = j.withSuppressions(j.tests), j.withSuppressions(j.scenarios)
	if j.rules != nil || j.scenarios != nil {
		j.conclude(r, found, slices.Concat(append(lists, j.adopted)...))
	}
	if cause := j.shortfall(r); cause != nil {
		r.Fail(cause)
		if cause.Kind == failure.Unreachable && !j.seen.spoke {
			r.Verdict = Undetermined // a web page, or a program that printed its usage, is no server at fault
		}
	}
	return r
}

// closedLedger returns the ledger as it would be if the trace ended here.
func (j *Judge) closedLedger() *ledger {
	open := j.ledger
	j.ledger = open.clone()
	defer func() { j.ledger = open }()
	if j.step != nil && j.cutShort() == nil {
		for _, run := range j.atEnd {
			run()
		}
	}
	return j.ledger
}

func (r *Report) describe(c *contract.Contract, fingerprint string) {
	r.Contract, r.Fingerprint = c, fingerprint
	r.Server = Identity{c.Name(), c.Version(), c.Revision, c.Transport}
	r.Counts = &Counts{len(c.Lists[contract.Tool]), len(c.Lists[contract.Resource]), len(c.Lists[contract.Template]), len(c.Lists[contract.Prompt])}
}

func (j *Judge) conclude(r *Report, found *ledger, findings []Finding) {
	r.Threshold, r.Capped, r.Notes = j.options.Threshold, found.capped(j.rules), j.hindered.notes()
	byRule := make(map[string]tallies, len(j.rules))
	for i, rule := range j.rules {
		byRule[rule.ID] = found.tallies[i]
		r.Checks = append(r.Checks, Check{rule.ID, rule.Class, j.outcomeOfRule(rule, found.tallies[i])})
	}
	if j.options.Registry != nil {
		r.Requirements = j.requirementOutcomes(byRule)
		findings = j.attribute(findings, r.Requirements)
	}
	sortFindings(findings)
	j.applySuppressions(r, findings, byRule)

	r.Verdict = Passed
	if len(r.Findings) > 0 && r.Findings[0].Severity >= r.Threshold {
		r.Verdict = Failed
	}
}

func sortFindings(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), slices.Index(Classes, a.Class)-slices.Index(Classes, b.Class), strings.Compare(a.Rule, b.Rule))
	})
}

func (j *Judge) outcomeOfRule(rule *Rule, t tallies) Outcome {
	t[0].add(t[1])
	switch {
	case t[0].worst == High:
		return OutcomeFail
	case t[0].worst > Info:
		return OutcomeWarn
	case t[0].examined:
		return OutcomePass
	case !rule.Revisions.Contains(j.revision()):
		return NotApplicable
	}
	return NotObserved
}

// applySuppressions parts the findings, and notes each suppression that hid nothing although its rule was applied.
func (j *Judge) applySuppressions(r *Report, findings []Finding, byRule map[string]tallies) {
	r.Findings, r.Suppressed = findings[:0], []Finding{}
	if findings == nil {
		r.Findings = []Finding{} // judged, and none found
	}
	used := map[*Suppression]bool{}
	for _, f := range findings {
		if s := j.options.suppression(f.Rule, f.Subject); s != nil {
			f.Reason, used[s] = s.Reason, true
			r.Suppressed = append(r.Suppressed, f)
		} else {
			r.Findings = append(r.Findings, f)
		}
	}
	for i := range j.options.Suppressions {
		s := &j.options.Suppressions[i]
		if t := byRule[s.Rule]; !used[s] && (t[0].examined || t[1].examined) && j.cutShort() == nil {
			r.Notes = append(r.Notes, fmt.Sprintf("the suppression of %s is unused; remove it", strings.TrimSpace(s.Rule+" "+s.Subject)))
		}
	}
}

// withSuppressions returns a copy of the cases in which each suppressed finding has its reason.
func (j *Judge) withSuppressions(cases []Case) []Case {
	cases = slices.Clone(cases)
	for i := range cases {
		findings := slices.Clone(cases[i].Findings)
		for k, f := range findings {
			if s := j.options.suppression(f.Rule, f.Subject); s != nil {
				findings[k].Reason = s.Reason
			}
		}
		cases[i].Findings = findings
	}
	return cases
}

// shortfall returns why the report cannot be a pass whatever it found, or nil.
func (j *Judge) shortfall(r *Report) *failure.Error {
	if cause := j.cutShort(); cause != nil {
		return cause
	}
	if j.given != nil && len(j.given.Incomplete) > 0 {
		return &failure.Error{Kind: failure.Incomplete, Message: "the file holds only part of the " +
			strings.Join(j.given.Incomplete, " and ") + "; save the whole contract with mcploupe inspect --save-snapshot FILE"}
	}
	for _, requirement := range r.Requirements {
		if requirement.Outcome == Unsupported {
			return &failure.Error{Kind: failure.Unsupported, Message: requirement.ID + " cannot be judged: " + requirement.Reason}
		}
	}
	judged := slices.ContainsFunc(r.Checks, func(c Check) bool { return c.Outcome.Judged() }) ||
		slices.ContainsFunc(r.Scenarios, func(c Case) bool { return c.Outcome.Judged() })
	if r.Findings != nil && !judged || r.Findings == nil && r.Contract == nil {
		return &failure.Error{Kind: failure.NothingJudged, Message: "the target holds nothing that this command judges"}
	}
	return nil
}
