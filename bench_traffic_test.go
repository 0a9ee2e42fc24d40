//go:build bench

package main

import (
	"fmt"
	"strings"
)

// operation is something that a coding agent asks of its server.
type operation struct {
	// weight is how many requests in a thousand are of this kind.
	weight int
	// name is that of a tool, with the rest of its definition, or else of a resource or a prompt.
	method, name, definition string
	// slow operations report their progress.
	slow bool
	// Both give the members of an object. Where the size is free, it is about that which is asked for.
	arguments, result func(a *author, size int) string
}

func textResult(text string) string { return `"content":[{"type":"text","text":"` + text + `"}]` }

var quoting = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// structuredResult repeats the data as text, as the SDKs do.
func structuredResult(data string) string {
	return textResult(quoting.Replace(data)) + `,"structuredContent":` + data
}

const readOnly = `"annotations":{"readOnlyHint":true,"openWorldHint":false}`

var readFile = operation{
	weight: 230, method: "tools/call", name: "read_file",
	definition: `"description":"Read a text file of the workspace. Give offset and limit to read a part of a long one.",` + readOnly + `,
		"inputSchema":{"type":"object","required":["path"],"additionalProperties":false,"properties":{
			"path":{"type":"string","description":"Absolute path of the file"},
			"offset":{"type":"integer","minimum":0,"description":"First line to read"},"limit":{"type":"integer","minimum":1,"default":2000}}}`,
	arguments: func(a *author, _ int) string {
		return fmt.Sprintf(`"path":"%s","offset":%d,"limit":%d`, a.path(), a.IntN(400), 20+a.IntN(200))
	},
	result: func(a *author, size int) string { return textResult(a.source(size)) },
}

var editFile = operation{
	weight: 110, method: "tools/call", name: "edit_file",
	definition: `"description":"Replace exact passages of a file.","annotations":{"readOnlyHint":false,"destructiveHint":true},
		"inputSchema":{"$schema":"http://json-schema.org/draft-07/schema#","type":"object","required":["path","edits"],"properties":{
			"path":{"type":"string"},"dryRun":{"type":"boolean","default":false},
			"edits":{"type":"array","minItems":1,"items":{"type":"object","required":["oldText","newText"],"additionalProperties":false,
				"properties":{"oldText":{"type":"string","description":"Must match exactly"},"newText":{"type":"string"}}}}}}`,
	arguments: func(a *author, size int) string {
		return `"path":"` + a.path() + `","edits":[` + fill(size/2, ",", func() string {
			return `{"oldText":"` + a.source(a.around(150)) + `","newText":"` + a.source(a.around(300)) + `"}`
		}) + "]"
	},
	result: func(a *author, _ int) string { return textResult("Updated " + a.path()) },
}

var searchIssues = operation{
	weight: 150, method: "tools/call", name: "search_issues",
	definition: `"title":"Search issues","description":"Find issues by text, state and label, the newest first.",` + readOnly + `,
		"inputSchema":{"type":"object","required":["query"],"properties":{
			"query":{"type":"string","minLength":1},"state":{"type":"string","enum":["open","closed","all"],"default":"open"},
			"labels":{"type":"array","items":{"type":"string"}},"perPage":{"type":"integer","minimum":1,"maximum":100}}},
		"outputSchema":{"type":"object","required":["total","issues"],
			"properties":{"total":{"type":"integer"},"issues":{"type":"array","items":{"$ref":"#/$defs/Issue"}}},
			"$defs":{"User":{"type":"object","required":["login"],"properties":{"login":{"type":"string"},"name":{"type":"string"}}},
				"Issue":{"type":"object","required":["number","title","state","url","author"],"properties":{
					"number":{"type":"integer"},"title":{"type":"string"},"state":{"type":"string","enum":["open","closed"]},
					"url":{"type":"string","format":"uri"},"author":{"$ref":"#/$defs/User"},"labels":{"type":"array","items":{"type":"string"}},
					"createdAt":{"type":"string","format":"date-time"},"excerpt":{"type":"string"},
					"milestone":{"anyOf":[{"type":"string"},{"type":"null"}],"default":null}}}}}`,
	arguments: func(a *author, _ int) string {
		return fmt.Sprintf(`"query":"%s","state":"%s","labels":["%s"],"perPage":30`, a.words(20), a.oneOf("open", "all"), a.noun())
	},
	result: func(a *author, size int) string {
		return structuredResult(fmt.Sprintf(`{"total":%d,"issues":[%s]}`, a.around(60), fill(size*2/5, ",", func() string {
			return fmt.Sprintf(`{"number":%d,"title":"%s","state":"%s","url":"%s","author":{"login":"%s","name":"%s"},"labels":["%s","%s"],`+
				`"createdAt":"%s","excerpt":"%s","milestone":%s}`, a.IntN(9000), a.words(40), a.oneOf("open", "closed"), a.link(), a.login(), a.person(),
				a.oneOf("bug", "enhancement", "🚀 release"), a.noun(), a.date(), a.words(a.around(110)), a.oneOf("null", "null", `"v2.4"`))
		})))
	},
}

var runQuery = operation{
	weight: 100, method: "tools/call", name: "run_query",
	definition: `"description":"Run a read-only SQL statement on the replica.",` + readOnly + `,
		"inputSchema":{"type":"object","required":["sql"],"properties":{"sql":{"title":"Sql","type":"string"},
			"params":{"anyOf":[{"type":"array","items":{"type":["string","number"]}},{"type":"null"}],"default":null}}},
		"outputSchema":{"type":"object","required":["rows"],"properties":{
			"rows":{"type":"array","items":{"type":"object","additionalProperties":true}},"elapsedMs":{"type":"number"}}}`,
	arguments: func(a *author, _ int) string {
		return fmt.Sprintf(`"sql":"SELECT o.id, c.name, c.email, o.total, o.paid, o.created_at\nFROM %s.orders o JOIN customers c ON c.id = o.customer_id\n`+
			`WHERE o.created_at > $1 LIMIT %d","params":["%s"]`, a.noun(), a.around(50), a.date())
	},
	result: func(a *author, size int) string {
		return structuredResult(fmt.Sprintf(`{"rows":[%s],"elapsedMs":%.2f}`, fill(size*9/20, ",", func() string {
			return fmt.Sprintf(`{"id":"%s","name":"%s","email":"%s%d@example.org","total":%d.%02d,"paid":%t,"created_at":"%s"}`,
				a.uuid(), a.person(), a.login(), a.IntN(100), a.around(80), a.IntN(100), a.chance(0.8), a.date())
		}), a.Float64()*90))
	},
}

var getLogs = operation{
	weight: 90, method: "tools/call", name: "get_logs", slow: true,
	definition: `"description":"Get the latest log lines of a service.",` + readOnly + `,
		"inputSchema":{"type":"object","required":["service"],"properties":{
			"service":{"type":"string","pattern":"^[a-z][a-z0-9-]*$"},"since":{"type":"string","format":"date-time"}}}`,
	arguments: func(a *author, _ int) string { return `"service":"` + a.noun() + `","since":"` + a.date() + `"` },
	result:    func(a *author, size int) string { return textResult(fill(size, `\n`, a.logLine)) },
}

var fetchPage = operation{
	weight: 130, method: "tools/call", name: "fetch_page",
	definition: `"description":"Fetch a web page as Markdown.","annotations":{"readOnlyHint":true,"openWorldHint":true},
		"inputSchema":{"type":"object","required":["url"],"properties":{
			"url":{"type":"string","format":"uri"},"max_length":{"type":"integer","exclusiveMinimum":0,"default":5000}}}`,
	arguments: func(a *author, _ int) string { return `"url":"` + a.link() + `"` },
	result:    func(a *author, size int) string { return textResult(a.markdown(size)) },
}

var addComment = operation{
	weight: 120, method: "tools/call", name: "add_comment",
	definition: `"description":"Comment on an issue.","annotations":{"readOnlyHint":false,"destructiveHint":false},
		"inputSchema":{"type":"object","required":["issue","body"],"properties":{
			"issue":{"type":"integer"},"body":{"type":"string","maxLength":65536,"description":"In Markdown"}}},
		"outputSchema":{"type":"object","required":["id","url"],"additionalProperties":false,"properties":{"id":{"type":"string"},"url":{"type":"string"}}}`,
	arguments: func(a *author, _ int) string {
		return fmt.Sprintf(`"issue":%d,"body":"%s"`, a.IntN(9000), a.words(20+a.IntN(400)))
	},
	result: func(a *author, _ int) string {
		return structuredResult(`{"id":"` + a.uuid() + `","url":"` + a.link() + `"}`)
	},
}

var takeScreenshot = operation{
	weight: 3, method: "tools/call", name: "take_screenshot",
	definition: `"description":"Take a picture of the browser's page.",` + readOnly + `,
		"inputSchema":{"type":"object","properties":{"fullPage":{"type":"boolean"}}}`,
	arguments: func(*author, int) string { return "" },
	result: func(a *author, size int) string {
		return `"content":[{"type":"image","data":"` + a.image(max(size, 20_000+a.around(40_000))) + `","mimeType":"image/png"}]`
	},
}

var readHandbook = operation{
	weight: 67, method: "resources/read", name: "docs://handbook",
	result: func(a *author, size int) string {
		return `"contents":[{"uri":"docs://handbook","mimeType":"text/markdown","text":"` + a.markdown(size) + `"}]`
	},
}

var reviewCode = operation{
	method: "prompts/get", name: "review_code",
	result: func(a *author, size int) string {
		return `"messages":[{"role":"user","content":{"type":"text","text":"Review this code.\n\n` + a.source(size) + `"}}]`
	},
}

// operations are those that a session is made of.
var operations = []operation{readFile, editFile, searchIssues, runQuery, getLogs, fetchPage, addComment, takeScreenshot, readHandbook}

func (a *author) operation() *operation {
	for i, left := 0, a.IntN(1000); ; i++ {
		if left -= operations[i].weight; left < 0 {
			return &operations[i]
		}
	}
}

func (o *operation) params(a *author, size int) string {
	if o.arguments == nil {
		return `"uri":"` + o.name + `"`
	}
	return `"name":"` + o.name + `","arguments":{` + o.arguments(a, size) + "}"
}

// toolList is the member of a listing that defines the tools among the operations.
func toolList() string {
	var tools []string
	for _, o := range operations {
		if o.definition != "" {
			tools = append(tools, `{"name":"`+o.name+`",`+o.definition+"}")
		}
	}
	return `"tools":[` + oneLine(list(tools...)) + "]"
}
