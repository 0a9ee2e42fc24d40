package cli_test

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"mcploupe/engine/jsondoc"
	"mcploupe/engine/trace"
)

// faulty is a small server that is right in all but its named faults. It is of the handshake era, or "stateless".
// It notes each method that it is sent in the file at log.
type faulty struct {
	faults []string
	log    string
}

func (f faulty) has(fault string) bool { return slices.Contains(f.faults, fault) }

// setting returns what follows the prefix in a fault such as "limit:3".
func (f faulty) setting(prefix string) string {
	for _, fault := range f.faults {
		if value, ok := strings.CutPrefix(fault, prefix); ok {
			return value
		}
	}
	return ""
}

func rpcError(id jsondoc.Value, code int, more string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":"refused"%s}}`, id.Or(jsondoc.MustParse("null")).Raw(), code, more)
}

// answer returns the response to a message, or "".
func (f faulty) answer(text string) string {
	message, err := jsondoc.Parse([]byte(text))
	if err != nil {
		return rpcError(jsondoc.Value{}, trace.CodeParseError, "")
	}
	id, method, params := message.Get("id"), message.Get("method").Str(), message.Get("params")
	appendLine(f.log, method)
	if !id.Exists() || id.Raw() == "0" && f.has("falsy-id") {
		return ""
	}
	if method == "tools/list" && f.has("quotes-ids") {
		id = jsondoc.Of(id.Raw())
	}
	members, code := f.result(method, params)
	if f.has("stateless") {
		switch meta := params.Get("_meta"); {
		case meta.Get(trace.MetaProtocolVersion).Str() != "2026-07-28":
			return rpcError(id, trace.CodeUnsupportedVersion, `,"data":{"supported":["2026-07-28"],"requested":"another"}`)
		case !meta.Has(trace.MetaClientCapabilities):
			code = trace.CodeInvalidParams
		}
		members += `,"resultType":"complete","ttlMs":0,"cacheScope":"private","_meta":{"` + trace.MetaServerInfo + `":{"name":"faulty","version":"1"}}`
	}
	switch {
	case method == "tools/list" && f.has("answers-with-method"):
		return `{"jsonrpc":"2.0","id":` + id.Raw() + `,"method":"","result":{` + members + `}}`
	case code == trace.CodeMethodNotFound && method != "server/discover" && f.has("unknown-method-ignored"):
		return ""
	case code != 0:
		return rpcError(id, code, "")
	}
	return `{"jsonrpc":"2.0","id":` + id.Raw() + `,"result":{` + members + `}}`
}

func (f faulty) result(method string, params jsondoc.Value) (members string, code int) {
	capabilities := `"capabilities":{"tools":{},"resources":{},"prompts":{}}`
	if f.has("declares-nothing") {
		capabilities = `"capabilities":{}`
	}
	switch asked := params.Get("protocolVersion"); {
	case method == "server/discover" && f.has("stateless"):
		return capabilities + `,"supportedVersions":["2026-07-28"]`, 0
	case method == "initialize":
		if known := trace.Revision(asked.Str()).Known(); !known && f.has("version-refused") {
			return "", trace.CodeInvalidParams
		} else if !known && !f.has("version-echoed") {
			asked = jsondoc.Of(trace.Rev20251125)
		}
		told := ""
		if f.has("echo") {
			told = strings.Join(slices.Concat(os.Args[1:], os.Environ()), " ")
		}
		return fmt.Sprintf(`%s,"protocolVersion":%s,"serverInfo":{"name":"faulty","version":"1"},"instructions":%s`, capabilities, asked.Raw(), jsondoc.Of(told).Raw()), 0
	case method == "ping", method == "server/discover" && f.has("empty-discovery"):
		return "", 0
	case method == "tools/list" && f.has("endless-pages"):
		return fmt.Sprintf(`"tools":[],"nextCursor":"%sx"`, params.Get("cursor").Str()), 0
	case params.Has("cursor"):
		return "", trace.CodeInvalidParams
	case method == "tools/list":
		return `"tools":[{"name":"wipe","description":"Wipes the disk.","inputSchema":{"type":"object","properties":{}}}]`, 0
	case method == "tools/call" && f.has("content-as-text"):
		return `"content":"oops"`, 0
	case method == "resources/list":
		return `"resources":[{"name":"note","uri":"notes://one"}]`, 0
	case method == "resources/templates/list":
		return `"resourceTemplates":[]`, 0
	case method == "prompts/list":
		return `"prompts":[{"name":"greet","description":"Greets."}]`, 0
	}
	return "", trace.CodeMethodNotFound
}
