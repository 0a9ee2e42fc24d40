//go:build bench

package main

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"mcploupe/engine/jsondoc"
)

// largeResults are the tools whose results can be large: code, logs, structured rows and an image.
var largeResults = []*operation{&readFile, &getLogs, &runQuery, &takeScreenshot}

// serverOf returns the target of a stdio server that answers an operation with about size bytes.
func serverOf(b *testing.B, o *operation, size int) []string {
	b.Helper()
	return replayed(b, map[string]string{"tools/list": toolList(), o.method: o.result(newAuthor(uint64(size)), size)})
}

// replayed returns the target of a stdio server that answers each method with the given members.
func replayed(b *testing.B, results map[string]string) []string {
	b.Helper()
	dir := b.TempDir()
	all := map[string]string{
		"initialize": initialized, "ping": "", "logging/setLevel": "",
		"resources/list": `"resources":[]`, "resources/templates/list": `"resourceTemplates":[]`, "prompts/list": `"prompts":[]`,
	}
	maps.Copy(all, results)
	for method, members := range all {
		writeFile(dir, url.PathEscape(method), func(out io.Writer) { fmt.Fprint(out, "{", members, "}") })
	}
	return []string{"--", role("replay"), dir}
}

// replay is that server. Its results wait in files, so that it takes next to no time from the product.
func replay(dir string) {
	out := bufio.NewWriterSize(os.Stdout, 64<<10)
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); must(0, out.Flush()) {
		request, err := jsondoc.Parse(lines.Bytes())
		if err != nil || !request.Has("id") {
			continue
		}
		fmt.Fprintf(out, `{"jsonrpc":"2.0","id":%s,`, request.Get("id").Raw())
		if result, err := os.Open(filepath.Join(dir, url.PathEscape(request.Get("method").Str()))); err == nil {
			fmt.Fprint(out, `"result":`)
			must(io.Copy(out, result))
			result.Close()
		} else {
			fmt.Fprint(out, `"error":{"code":-32601,"message":"Method not found"}`)
		}
		fmt.Fprintln(out, "}")
	}
}
