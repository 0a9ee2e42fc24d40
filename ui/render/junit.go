package render

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"mcploupe/engine/judge"
	"mcploupe/ui/inert"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
	// Time is always 0. Readers show NaN without it.
	Time int `xml:"time,attr"`
}

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name      string      `xml:"name,attr"`
	ClassName string      `xml:"classname,attr"`
	Skipped   []junitNote `xml:"skipped"`
	Errors    []junitNote `xml:"error"`
	Failures  []junitNote `xml:"failure"`
	Output    string      `xml:"system-out,omitempty"`
}

type junitNote struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// newJUnitNote says the text twice, as Jenkins shows the attribute and GitLab the content.
func newJUnitNote(kind, text string) []junitNote {
	return []junitNote{{inert.Line(text), kind, inert.Text(text)}}
}

// JUnit writes a test case for each rule (for validate, each requirement), test and scenario. A finding at the
// threshold is a failure, a lesser one is output, and what was not judged is skipped.
func JUnit(w io.Writer, d *Document) error {
	report := junitReport{junitCounts: junitCounts{Name: "mcploupe " + d.Command}}
	unplaced := map[string][]*judge.Finding{} // by rule, or for validate by requirement
	for _, findings := range [][]judge.Finding{d.Findings, d.Suppressed} {
		for i := range findings {
			keys := []string{findings[i].Rule}
			if d.Checks == nil && len(findings[i].Requirements) > 0 {
				keys = findings[i].Requirements
			}
			for _, key := range keys {
				unplaced[key] = append(unplaced[key], &findings[i])
			}
		}
	}

	for _, check := range d.Checks {
		report.add(string(check.Class), d.junitCase(check.Rule, check.Outcome, "", unplaced[check.Rule]))
		delete(unplaced, check.Rule)
	}
	for _, r := range d.Requirements {
		if d.Checks == nil {
			report.add(string(r.Revision), d.junitCase(r.ID, r.Outcome, r.Reason, slices.DeleteFunc(slices.Clone(unplaced[r.ID]),
				func(f *judge.Finding) bool { return !slices.Contains(f.Revisions, r.Revision) })))
		}
	}
	for _, f := range d.Findings {
		if findings := unplaced[f.Rule]; findings != nil && f.Source == "" {
			report.add(string(f.Class), d.junitCase(f.Rule, judge.OutcomeWarn, "", findings))
			delete(unplaced, f.Rule)
		}
	}
	for _, c := range d.Tests {
		report.add("tests", d.junitOutcome(c))
	}
	for _, c := range d.Scenarios {
		report.add("official", d.junitOutcome(c))
	}
	for i, note := range d.Notes {
		report.add("run", junitCase{Name: fmt.Sprint("note ", i+1), Skipped: newJUnitNote("", note)})
	}
	if d.Error != nil {
		report.add("run", junitCase{Name: "determination", Errors: newJUnitNote(string(d.Error.Kind), d.Error.Message)})
	}

	text, err := xml.MarshalIndent(report, "", "  ")
	if err == nil {
		// GitLab and Jenkins would publish the file that a server names so.
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, strings.ReplaceAll(string(text), "[[ATTACHMENT|", "[[ATTACHMENT |"))
	}
	return err
}

func (d *Document) junitCase(name string, outcome judge.Outcome, reason string, findings []*judge.Finding) junitCase {
	c := junitCase{Name: inert.Line(name)}
	if !outcome.Judged() && len(findings) == 0 {
		c.Skipped = newJUnitNote("", strings.TrimSuffix(string(outcome)+": "+reason, ": "))
		return c
	}
	var output strings.Builder
	for _, f := range findings {
		headline := inert.Line(f.Subject + ": " + f.Message)
		lines := []string{headline}
		for _, detail := range append(particulars(f), fact{"fix", f.Fix}, fact{"suppressed", f.Reason}) {
			if detail.value != "" {
				lines = append(lines, detail.label+": "+inert.Line(detail.value))
			}
		}
		body, fails := strings.Join(lines, "\n")+"\n", d.failsBy(f)
		if fails {
			c.Failures = append(c.Failures, junitNote{headline, f.Severity.String(), body})
		}
		if !fails || len(c.Failures) > 1 { // Jenkins and others read only the first failure of a case
			output.WriteString(f.Severity.String() + ": " + body)
		}
	}
	if c.Output = output.String(); len(c.Failures) > 1 {
		c.Failures[0].Message += fmt.Sprintf(" (and %d more)", len(c.Failures)-1)
	}
	return c
}

// junitOutcome returns the case of a test or a scenario. It fails only if one of its own findings fails the run.
func (d *Document) junitOutcome(c judge.Case) junitCase {
	entry := d.junitCase(c.Name, c.Outcome, c.Reason, nil)
	said := cmp.Or(c.Reason, string(c.Outcome))
	switch {
	case slices.ContainsFunc(c.Findings, func(f judge.Finding) bool { return d.failsBy(&f) }):
		entry.Failures = newJUnitNote("", said)
	case c.Outcome == judge.OutcomeFail || c.Outcome == judge.OutcomeWarn:
		if i := slices.IndexFunc(c.Findings, func(f judge.Finding) bool { return f.Reason != "" }); i >= 0 {
			said += "\nsuppressed: " + c.Findings[i].Reason
		}
		entry.Output = inert.Text(said)
	}
	return entry
}

func (d *Document) failsBy(f *judge.Finding) bool { return f.Severity >= d.Threshold && f.Reason == "" }

func (r *junitReport) add(suite string, c junitCase) {
	i := slices.IndexFunc(r.Suites, func(s *junitSuite) bool { return s.Name == suite })
	if i < 0 {
		i, r.Suites = len(r.Suites), append(r.Suites, &junitSuite{junitCounts: junitCounts{Name: suite}})
	}
	c.ClassName = "mcploupe." + suite
	r.Suites[i].Cases = append(r.Suites[i].Cases, c)
	for _, counts := range []*junitCounts{&r.junitCounts, &r.Suites[i].junitCounts} {
		counts.Tests++
		counts.Failures += min(len(c.Failures), 1)
		counts.Errors += len(c.Errors)
		counts.Skipped += len(c.Skipped)
	}
}
