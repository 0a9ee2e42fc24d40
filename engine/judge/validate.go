package judge

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"mcploupe/engine/failure"
	"mcploupe/engine/trace"
)

// Difference is a requirement that comes out otherwise, or does not apply, under one revision than under another.
type Difference struct {
	ID       string                     `json:"id"`
	Outcomes map[trace.Revision]Outcome `json:"outcomes"`
}

// Validate gives each requirement of the registry an outcome, in one pass over the events: under the revision that
// they declare, or under each of those given. It fails only if the events do.
func Validate(registry *Registry, rules []*Rule, events iter.Seq2[*trace.Event, error], options Options, revisions ...trace.Revision) (*Report, error) {
	options.Registry = registry
	revisions = slices.Compact(slices.Sorted(slices.Values(revisions)))
	if len(revisions) == 0 {
		revisions = []trace.Revision{""}
	}
	var judges []*Judge
	for _, options.Revision = range revisions {
		judges = append(judges, New(rules, options))
	}
	for e, err := range events {
		if err != nil {
			return nil, err
		}
		for _, j := range judges {
			j.Feed(e)
		}
	}

	report := judges[0].validation()
	for _, j := range judges[1:] {
		report.merge(j.validation())
	}
	report.Differences = differences(report.Requirements)
	if declared := judges[0].DeclaredRevision(); declared == "" && revisions[0] == "" {
		report.Notes = append(report.Notes, fmt.Sprintf("the trace declares no revision, and was judged by %s; --revision names another", trace.DefaultRevision))
	}
	return report, nil
}

// validation is Report with every requirement of the registry in it, also those of other revisions.
func (j *Judge) validation() *Report {
	r, revision := j.Report(), j.revision()
	r.Command, r.Checks = "validate", nil
	if !slices.ContainsFunc(r.Requirements, func(o RequirementOutcome) bool { return o.Outcome.Judged() }) {
		message := fmt.Sprintf("nothing in the trace is judged by a requirement of %s in this registry", revision)
		r.Fail(&failure.Error{Kind: failure.NothingJudged, Message: message})
	}
	if declared := j.DeclaredRevision(); declared != "" && declared != revision {
		r.Notes = append(r.Notes, fmt.Sprintf("the trace declares %s, and was judged by %s", declared, revision))
	}
	for i := range r.Findings {
		r.Findings[i].Revisions = []trace.Revision{revision}
	}

	listed := map[string]bool{}
	for _, o := range r.Requirements {
		listed[o.ID] = true
	}
	for i := range j.options.Registry.Requirements {
		if other := &j.options.Registry.Requirements[i]; !listed[other.ID] && (j.options.Actor == "" || other.binds(j.options.Actor)) {
			listed[other.ID] = true
			r.Requirements = append(r.Requirements, RequirementOutcome{other.ID, revision, other.Level, other.Actor, NotApplicable, "it is no requirement of " + string(revision), other})
		}
	}
	return r
}

// merge adds the report of the same trace under another revision. A fault under both stays one finding.
func (r *Report) merge(other *Report) {
	type fault struct {
		rule, subject, message string
		severity               Severity
	}
	known := map[fault]int{}
	for i, f := range r.Findings {
		known[fault{f.Rule, f.Subject, f.Message, f.Severity}] = i
	}
	for _, f := range other.Findings {
		i, again := known[fault{f.Rule, f.Subject, f.Message, f.Severity}]
		if !again {
			r.Findings = append(r.Findings, f)
			continue
		}
		first := &r.Findings[i]
		first.Revisions = slices.Compact(append(first.Revisions, f.Revisions...))
		first.Requirements = slices.Compact(slices.Sorted(slices.Values(append(first.Requirements, f.Requirements...))))
	}
	sortFindings(r.Findings)
	for _, capped := range other.Capped {
		if !slices.Contains(r.Capped, capped) {
			r.Capped = append(r.Capped, capped)
		}
	}
	for _, note := range other.Notes {
		if !slices.Contains(r.Notes, note) {
			r.Notes = append(r.Notes, note)
		}
	}
	r.Requirements, r.Error = append(r.Requirements, other.Requirements...), cmp.Or(r.Error, other.Error)
	if r.Verdict != Failed && other.Verdict != Passed {
		r.Verdict = other.Verdict
	}
}

func differences(outcomes []RequirementOutcome) (differing []Difference) {
	byID := map[string]map[trace.Revision]Outcome{}
	listed := map[string]bool{}
	for _, o := range outcomes {
		if byID[o.ID] == nil {
			byID[o.ID] = map[trace.Revision]Outcome{}
		}
		byID[o.ID][o.Revision] = o.Outcome
	}
	for _, o := range outcomes {
		for _, other := range byID[o.ID] {
			if other != o.Outcome && !listed[o.ID] {
				listed[o.ID], differing = true, append(differing, Difference{o.ID, byID[o.ID]})
			}
		}
	}
	return differing
}

// Named returns the rules that the registry's requirements name, of those that there are.
func (r *Registry) Named(rules []*Rule) []*Rule {
	named := map[string]bool{}
	for i := range r.Requirements {
		for _, id := range r.Requirements[i].Checks {
			named[id] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(rules), func(rule *Rule) bool { return !named[rule.ID] })
}
