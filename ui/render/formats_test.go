package render_test

import (
	"encoding/xml"
	"errors"
	"os"
	"strings"
	"testing"

	"mcploupe/engine/failure"
	"mcploupe/engine/jsondoc"
	"mcploupe/engine/judge"
	"mcploupe/ui/render"
)

const hostile = "\x1b[2J\u202e\x00\uffff</failure><img src=x> [a](https://a.example) `x` @all {0}\n# big"

func hostileReport() *render.Document {
	r := judge.NewReport("check")
	r.Verdict, r.Threshold, r.Counts, r.Server.Name = judge.Failed, judge.High, new(judge.Counts), hostile
	finding := judge.Finding{Rule: "bad", Class: judge.Security, Severity: judge.High, Subject: "tool:" + hostile, Message: hostile, Evidence: hostile, Fix: hostile, Line: 7}
	lesser := judge.Finding{Rule: "meh", Class: judge.Security, Severity: judge.Low, Subject: "server", Message: "so-so"}
	r.Findings, r.Notes = []judge.Finding{finding, finding, lesser}, []string{hostile}
	r.Checks = []judge.Check{
		{Rule: "bad", Class: judge.Security, Outcome: judge.OutcomeFail}, {Rule: "meh", Class: judge.Security, Outcome: judge.OutcomeWarn},
		{Rule: "unseen", Class: judge.Protocol, Outcome: judge.NotObserved}, {Rule: "fine", Class: judge.Protocol, Outcome: judge.OutcomePass},
	}
	r.Tests = []judge.Case{{Name: hostile, Outcome: judge.OutcomeFail, Reason: hostile, Findings: []judge.Finding{finding}}}
	r.Fail(&failure.Error{Kind: failure.Timeout, Message: hostile})
	return &render.Document{Report: r, File: "my dir/é.json"}
}

func written(t *testing.T, format string, d *render.Document) string {
	t.Helper()
	var out strings.Builder
	if err := render.Formats[format](&out, d); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestServerTextStaysText(t *testing.T) {
	for _, format := range render.FormatNames {
		if text := written(t, format, hostileReport()); strings.ContainsAny(text, "\x1b\u202e\x00") || strings.Contains(text, "\n# big") {
			t.Errorf("%s lets the server's text act:\n%s", format, text)
		}
	}
	if got := jsondoc.MustParse(written(t, "json", hostileReport())).At("/findings/0/message").Str(); got != hostile {
		t.Errorf("JSON changes the text to %q", got)
	}
	want := "- `` tool:␛[2J‹U+202E›␀\uffff</failure><img src=x> [a](https://a.example) `x` @all {0}␊# big `` " +
		"`␛[2J‹U+202E›␀\uffff</failure><img` `src=x>` `[a](https://a.example)` \\`x\\` `@all` {0} `#` big\n"
	if text := written(t, "markdown", hostileReport()); !strings.Contains(text, want) {
		t.Errorf("Markdown has markup:\n%s", text)
	}
}

func TestTextGivesALogNoCommand(t *testing.T) {
	d := hostileReport()
	d.Server.Name, d.Findings[0].Message = " ::error::a", "##[error]b ##vso[task.complete]"
	text := written(t, "text", d)
	if !strings.HasPrefix(text, ": :error::a") || !strings.Contains(text, "## [error]b ## vso[task.complete]") {
		t.Errorf("got %s", text)
	}
}

func TestJUnitCountsWhatItLists(t *testing.T) {
	var report struct {
		Tests    int      `xml:"tests,attr"`
		Failures int      `xml:"failures,attr"`
		Errors   int      `xml:"errors,attr"`
		Skipped  int      `xml:"skipped,attr"`
		Failed   []string `xml:"testsuite>testcase>failure"`
		Output   []string `xml:"testsuite>testcase>system-out"`
	}
	if err := xml.Unmarshal([]byte(written(t, "junit", hostileReport())), &report); err != nil {
		t.Fatal(err)
	}
	if report.Tests != 7 || report.Failures != 2 || report.Errors != 1 || report.Skipped != 2 || len(report.Failed) != 3 || len(report.Output) != 2 || !strings.HasPrefix(report.Output[0], "high: tool:") || !strings.Contains(report.Output[1], "so-so") {
		t.Errorf("got %+v", report)
	}
}

func TestJUnitFailsACaseByItsOwnFindings(t *testing.T) {
	medium, high, suppressed := judge.Finding{Severity: judge.Medium}, judge.Finding{Severity: judge.High}, judge.Finding{Severity: judge.High, Reason: "known"}
	for _, c := range []struct {
		findings  []judge.Finding
		threshold judge.Severity
		fails     bool
	}{
		{[]judge.Finding{medium}, judge.Medium, true}, {[]judge.Finding{medium}, judge.High, false},
		{[]judge.Finding{suppressed, high}, judge.High, true}, {[]judge.Finding{suppressed, medium}, judge.High, false},
	} {
		scenario := judge.Case{Name: "a", Outcome: judge.OutcomeFail, Reason: "see [[ATTACHMENT|.env]]", Findings: c.findings}
		text := written(t, "junit", &render.Document{Report: &judge.Report{Verdict: judge.Failed, Threshold: c.threshold, Scenarios: []judge.Case{scenario}}})
		if strings.Contains(text, "<failure") != c.fails || !strings.Contains(text, ">see [[ATTACHMENT |.env]]") {
			t.Errorf("%v gives %s", c, text)
		}
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	d := hostileReport()
	d.Server.Name, d.Findings[0].Subject = strings.Repeat("`", 1<<20), strings.Repeat("x", 1<<20)
	d.Findings[0].Message = "costs $1 or $2 :tada:"
	for len(d.Findings) < 6000 {
		d.Findings = append(d.Findings, d.Findings[2])
	}
	text := written(t, "markdown", d)
	for _, want := range []string{"costs `$1` or `$2` `:tada:`", "left out for size", "| security | 1 failed · 1 warned |"} {
		if len(text) > 65536 || !strings.Contains(text, want) {
			t.Errorf("%d bytes, which should hold %s", len(text), want)
		}
	}
}

func TestSARIFPointsFromTheRootOfTheRepository(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.Mkdir(".git", 0o700), os.Mkdir("server", 0o700), os.WriteFile("server/real.json", nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	t.Chdir("server")
	if err := os.Symlink("real.json", "link.json"); err != nil {
		t.Skip(err)
	}
	d := hostileReport()
	d.File = "link.json"
	if got := jsondoc.MustParse(written(t, "sarif", d)).At("/runs/0/results/0/locations/0/physicalLocation/artifactLocation/uri").Str(); got != "server/real.json" {
		t.Errorf("got %s", got)
	}
}

func TestSARIFScoresNoRuleWhoseFindingsDiffer(t *testing.T) {
	d := hostileReport()
	d.Findings[1].Severity = judge.Info
	if score := jsondoc.MustParse(written(t, "sarif", d)).At("/runs/0/tool/driver/rules/0/properties/security-severity"); score.Exists() {
		t.Errorf("a note would be shown with the score %s", score.Raw())
	}
}

func TestSARIFSuitsCodeScanning(t *testing.T) {
	t.Chdir(t.TempDir())
	d := hostileReport()
	run := jsondoc.MustParse(written(t, "sarif", d)).At("/runs/0")
	for pointer, want := range map[jsondoc.Pointer]string{
		"/results/0/locations/0/physicalLocation/artifactLocation/uri": `"my%20dir/%C3%A9.json"`,
		"/results/0/locations/0/physicalLocation/region/startLine":     "7",
		"/results/2/locations/0/physicalLocation/region/startLine":     "1",
		"/results/2/level": `"note"`, "/results/2/ruleIndex": "1", "/tool/driver/rules/1/id": `"meh"`,
		"/tool/driver/rules/0/properties/security-severity": `"8.0"`, "/invocations/0/executionSuccessful": "false",
	} {
		if got := run.At(pointer).Raw(); got != want {
			t.Errorf("%s is %s, want %s", pointer, got, want)
		}
	}
	if text := run.At("/results/0/message/text").Str(); !strings.Contains(text, `\[a\](`) || !strings.Contains(text, "{{0}}") {
		t.Errorf("a link or a placeholder is live in %q", text)
	}

	d.Findings[0].Line, d.Findings[0].Message = 70, "reworded"
	for len(d.Findings) < 6000 {
		d.Findings = append(d.Findings, d.Findings[2])
	}
	later := jsondoc.MustParse(written(t, "sarif", d)).At("/runs/0")
	first, second := run.At("/results/0/partialFingerprints"), run.At("/results/1/partialFingerprints")
	if first.Equal(second) || !first.Equal(later.At("/results/0/partialFingerprints")) || later.Get("results").Len() != 5000 {
		t.Error("fingerprints are not distinct and stable, or the limit is not kept")
	}
}
