package engine

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mcploupe/engine/contract"
	"mcploupe/engine/failure"
	"mcploupe/engine/judge"
	"mcploupe/engine/textfile"
	"mcploupe/engine/trace"
)

// sniffLength is how much of a file is looked at to tell a trace from a manifest.
const sniffLength = 64 << 10

func readFile(ctx context.Context, a *Audit) error {
	path := a.plan.Target.File
	file, err := textfile.Open(ctx, path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()

	text := bufio.NewReaderSize(file, sniffLength)
	head, err := text.Peek(sniffLength)
	if err != nil && !errors.Is(err, io.EOF) {
		return textfile.Unreadable(path, err)
	}
	if !trace.Sniff(head) && !slices.Contains([]string{".jsonl", ".ndjson"}, strings.ToLower(filepath.Ext(path))) {
		return a.readManifest(text)
	}
	reader := &trace.Reader{Masker: a.plan.Masker, MaxMessage: a.plan.MaxMessage, Growing: a.plan.Follow && a.keepOpen(head)}
	if a.plan.Follow {
		reader.Workers = max(runtime.NumCPU()-1, 1) // the other is for the judge, and for the user who is looking on
	}
	if err := a.readTrace(reader, text); err != nil || !reader.Growing {
		return err
	}
	a.noteRest(reader)
	go a.follow(ctx, reader)
	return nil
}

func (a *Audit) readTrace(reader *trace.Reader, text io.Reader) error {
	for e, err := range reader.Events(text) {
		if err != nil {
			return textfile.Unreadable(a.plan.Target.File, err)
		}
		if !reader.Growing {
			e.Offset = 0
		}
		a.feed(e)
	}
	return nil
}

func (a *Audit) readManifest(text io.Reader) error {
	path := a.plan.Target.File
	data, err := textfile.ReadAll(path, text)
	if err != nil {
		return err
	}
	doc, err := textfile.ParseDocument(path, data)
	if err != nil {
		return textfile.Unreadable(path, err)
	}
	doc = a.plan.Masker.JSON(doc)
	c, err := contract.FromDocument(doc)
	if err != nil {
		return textfile.Unreadable(path, err)
	}
	a.Locked(func(j *judge.Judge) {
		j.Offer(c)
		a.document = doc.Document()
	})
	return nil
}

// RequireWhole leaves a report undetermined if a listing was not read to its end, as in the trace of a client that
// had no use for it.
func RequireWhole(report *judge.Report) {
	if c := report.Contract; c != nil && len(c.Incomplete) > 0 && (report.Error == nil || report.Error.Kind == failure.NothingJudged) {
		report.Error = nil
		report.Fail(&failure.Error{Kind: failure.Incomplete, Message: "the trace does not list all of the " + strings.Join(c.Incomplete, ", ")})
	}
}

// ReadContract returns the whole contract of a plan's target, and does nothing else of the plan.
func ReadContract(ctx context.Context, plan Plan) (*contract.Contract, error) {
	plan.Rules, plan.Stages, plan.SaveTrace = nil, nil, ""
	report := Run(ctx, plan)
	switch RequireWhole(report); {
	case report.Error == nil:
		return report.Contract, nil
	case !plan.Target.Live() && report.Error.Kind == failure.Incomplete:
		return nil, fmt.Errorf("%s: %w", plan.Target.File, report.Error)
	}
	return nil, report.Error
}

// locate gives each finding in a manifest its line.
func locate(report *judge.Report, document string) {
	if document == "" || len(report.Findings)+len(report.Suppressed) == 0 {
		return
	}
	var starts []int
	offset := 0
	for line := range strings.Lines(document) {
		starts = append(starts, offset)
		offset += len(line)
	}
	for _, findings := range [][]judge.Finding{report.Findings, report.Suppressed} {
		for i := range findings {
			findings[i].Line, _ = slices.BinarySearch(starts, findings[i].Offset+1)
		}
	}
}
