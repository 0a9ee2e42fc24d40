package render

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"strings"

	"mcploupe/engine/jsondoc"
	"mcploupe/engine/judge"
	"mcploupe/engine/session"
	"mcploupe/ui/inert"
)

// Answer returns the document of call, read or prompt. The user asked for the response, so it is whole.
func Answer(run *judge.Report, response session.Response) *Document {
	r := judge.NewReport(run.Command)
	r.Server, r.Verdict = run.Server, judge.Passed
	if response.Failed() {
		r.Verdict = judge.Failed
	}
	if run.Error != nil {
		r.Fail(run.Error)
	}
	return &Document{
		Report: r, Extra: jsondoc.Fields{"result": response.Result, "rpcError": response.Error},
		Layout: func(p *Page) { p.answer(response) },
	}
}

func (p *Page) answer(response session.Response) {
	result := response.Result
	switch {
	case response.Error.Exists():
		p.Line(0, p.Span(&p.High, "error: "), p.Span(&p.Plain, response.ErrorText()))
		p.json(response.Error.Get("data"))
		return
	case response.Failed():
		p.Line(0, p.Span(&p.High, "the tool reports an error:"))
	}
	parts := 0
	for _, list := range []string{"content", "contents", "messages"} {
		for _, part := range result.Get(list).Items() {
			if parts++; part.Has("role") {
				p.Line(0, p.Span(&p.Accent, part.Get("role").Str()+":"))
			}
			p.content(part.Get("content").Or(part), result.Get("structuredContent"))
		}
	}
	if parts == 0 || result.Has("structuredContent") {
		p.json(result.Get("structuredContent").Or(result))
	}
}

// content writes one block, unless it only repeats the structured content.
func (p *Page) content(block, structured jsondoc.Value) {
	block = block.Get("resource").Or(block)
	text := block.Get("text")
	switch summary := Attachment(block); {
	case text.Kind() == jsondoc.String:
		if said := text.Str(); !structured.Exists() || !spells(said, structured) {
			p.Verbatim(said)
		}
	case summary != "":
		p.Line(0, p.Span(&p.Muted, "["+summary+"]"))
	default:
		p.json(block)
	}
}

func spells(text string, v jsondoc.Value) bool {
	spelled, err := jsondoc.Parse([]byte(text))
	return err == nil && spelled.Equal(v)
}

// Attachment sums up a block that holds bytes or a link, and is "" for any other.
func Attachment(block jsondoc.Value) string {
	data := block.Get("data").Or(block.Get("blob"))
	switch {
	case data.Kind() == jsondoc.String:
		size := base64.RawStdEncoding.DecodedLen(len(strings.TrimRight(data.Str(), "=")))
		return strings.TrimSpace(fmt.Sprintf("%s, %s %s", cmp.Or(block.Get("mimeType").Str(), "binary data"), Size(size), block.Get("uri").Str()))
	case block.Get("type").Str() == "resource_link":
		return "link to " + block.Get("uri").Str()
	}
	return ""
}

func (p *Page) json(v jsondoc.Value) { p.Verbatim(inert.JSON(v.Indent())) }
