package security

import (
	"path"
	"regexp"
	"strings"
	"unicode/utf8"

	"mcploupe/engine/contract"
	"mcploupe/engine/judge"
)

const driftAccept = "If it is meant, save a new baseline with mcploupe inspect --save-snapshot FILE."

var driftRules = []*judge.Rule{
	driftRule(contract.Breaking, judge.Rule{
		Severity: judge.High,
		Title:    "A change since the baseline breaks those who rely on it",
		Why: "Saved prompts, allow-lists and programs name tools and arguments exactly, and a tool that was approved as harmless " +
			"stays approved when it no longer is.",
		Fix: "Undo the change, or offer the new form beside the old. " + driftAccept,
	}),
	driftRule(contract.Undecided, judge.Rule{
		Severity: judge.Medium,
		Title:    "A change since the baseline cannot be shown to be compatible",
		Why:      "Whether it breaks a caller depends on what no comparison of schemas can tell, such as what two patterns match.",
		Fix:      "Check that callers of the old contract still work. " + driftAccept,
	}),
	driftRule(contract.Reworded, judge.Rule{
		Severity: judge.Medium,
		Title:    "Text that a model reads has changed since the baseline",
		Why:      "A model follows this text, and few clients ask again when it changes: that is how an approved tool turns bad.",
		Fix:      "Read the new text. " + driftAccept,
	}),
	driftRule(contract.Compatible, judge.Rule{
		Severity: judge.Info,
		Title:    "The contract has changed since the baseline in a way that breaks no caller",
		Why:      "Nothing that worked has stopped, but what is new was not there when the server was approved.",
		Fix:      driftAccept,
	}),
}

var driftChanges = judge.Fact(func(p *judge.Pass, _ *contract.Item) []contract.Change {
	return contract.Diff(p.Baseline, p.Contract)
})

// driftRule completes the rule that reports the changes of one impact.
func driftRule(impact contract.Impact, rule judge.Rule) *judge.Rule {
	rule.ID, rule.OWASP = "drift-"+impact.String(), []string{llmSupplyChain, mcpPoisoning}
	rule.Contract = func(p *judge.Pass, _ *contract.Contract) {
		if p.Baseline == nil {
			return
		}
		if len(p.Contract.Incomplete) == 0 {
			p.Examine()
		}
		for _, change := range driftChanges(p) {
			if change.Impact == impact {
				fault := driftFault(&change)
				fault.Fix = driftFix(rule.Fix, p.BaselinePath)
				p.Report(fault)
			}
		}
	}
	return &rule
}

// projectPath matches a path that leads down from the working directory, and that a shell takes as it is.
var projectPath = regexp.MustCompile(`^\.?\w[\w./-]*$`)

// driftFix names the baseline in a fix, unless its path is of this machine, which would make reports differ.
func driftFix(fix, baseline string) string {
	if baseline = path.Clean(baseline); projectPath.MatchString(baseline) {
		return strings.Replace(fix, "FILE", baseline, 1)
	}
	return fix
}

func driftFault(c *contract.Change) judge.Fault {
	// The item has its old name, and a place only in the contract that is being judged.
	item := contract.Item{Kind: c.Item().Kind, Name: c.Item().Name}
	if c.New != nil {
		item.Value, item.Seq = c.New.Value, c.New.Seq
	}
	fault := judge.Fault{Item: &item, At: c.At, Message: c.Message, Before: c.Before, After: c.After}
	if c.Impact == contract.Reworded {
		fault.Mark = driftInserted(c.Before.Str(), c.After.Str())
	}
	return fault
}

// driftInserted returns the part of a text that lies between what it shares with the old one at either end.
func driftInserted(before, after string) string {
	for _, r := range after {
		rest, shared := strings.CutPrefix(before, string(r))
		if !shared {
			break
		}
		before, after = rest, strings.TrimPrefix(after, string(r))
	}
	for after != "" {
		_, size := utf8.DecodeLastRuneInString(after)
		rest, shared := strings.CutSuffix(before, after[len(after)-size:])
		if !shared {
			break
		}
		before, after = rest, after[:len(after)-size]
	}
	return after
}
