package judge

import (
	"mcploupe/engine/contract"
	"mcploupe/engine/trace"
)

// Options is all, beside the input and the rules, that a report depends on.
type Options struct {
	// Threshold is the least severity that fails. Unset, it is High.
	Threshold Severity
	// Revision, if set, is judged by in place of what the input declares.
	Revision trace.Revision
	// Actor, if set, is the only side that is judged.
	Actor trace.Actor
	// Registry, if set, adds an outcome for each of its requirements.
	Registry *Registry
	// ByLevel lets the registry alone decide: a finding is as severe as the requirements that it breaks, or is none.
	ByLevel bool
	// Baseline is the contract that drift is measured from, and BaselinePath its file as the user named it, if any.
	Baseline     *contract.Contract
	BaselinePath string
	// Clients are those whose limits the server must keep.
	Clients      []string
	Suppressions []Suppression
}

// Suppression keeps a rule's findings, on one subject or on all, from counting against the target.
type Suppression struct {
	Rule    string
	Subject string
	Reason  string
}

func (o *Options) suppression(rule, subject string) *Suppression {
	for i := range o.Suppressions {
		if s := &o.Suppressions[i]; s.Rule == rule && (s.Subject == "" || s.Subject == subject) {
			return s
		}
	}
	return nil
}
