//go:build bench

package main

import (
	"encoding/base64"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"mcploupe/engine/jsondoc"
)

// material is what messages are cut from, already escaped for JSON.
type material struct{ code, prose, base64 string }

// goSource takes real code, and the prose of its comments, from Go's own library, which is wherever this runs.
var goSource = sync.OnceValue(func() material {
	root := strings.TrimSpace(string(must(exec.Command("go", "env", "GOROOT").Output())))
	var code, prose strings.Builder
	for _, pkg := range []string{"net/http", "net", "os", "database/sql", "go/types", "text/template", "log/slog", "testing"} {
		for _, path := range must(filepath.Glob(filepath.Join(root, "src", pkg, "*.go"))) {
			if strings.HasSuffix(path, "_test.go") {
				continue
			}
			for line := range strings.Lines(string(must(os.ReadFile(path)))) {
				code.WriteString(line)
				if comment, ok := strings.CutPrefix(strings.TrimSpace(line), "// "); ok {
					prose.WriteString(strings.Join(strings.Fields(comment), " ") + " ")
				}
			}
		}
	}
	noise := make([]byte, 3<<20) // which is what a compressed image looks like
	must(rand.NewChaCha8([32]byte{}).Read(noise))
	return material{escaped(code.String()), escaped(prose.String()), base64.StdEncoding.EncodeToString(noise)}
})

func quoted(text string) string { return jsondoc.Of(text).Raw() }

func escaped(text string) string {
	text = quoted(text)
	return text[1 : len(text)-1]
}

// oneLine undoes the layout of JSON that is written here.
var oneLine = strings.NewReplacer("\n", "", "\t", "").Replace

// list joins the members that are not empty.
func list(members ...string) string {
	return strings.Join(slices.DeleteFunc(members, func(member string) bool { return member == "" }), ",")
}

func either(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}

// author makes up the parts of messages from a seed. Each text is fit to stand between JSON's quotes.
type author struct {
	*rand.Rand
	material
	now time.Time
}

func newAuthor(seed uint64) *author {
	return &author{rand.New(rand.NewPCG(2718, seed)), goSource(), time.Date(2026, 9, 14, 8, 30, 0, 0, time.UTC)}
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

func (a *author) oneOf(choices ...string) string { return pick(a.Rand, choices) }
func (a *author) chance(p float64) bool          { return a.Float64() < p }

// around gives sizes with a mean, of which most are smaller and a few are far larger.
func (a *author) around(mean int) int { return 1 + int(float64(mean)*math.Exp(a.NormFloat64()-0.5)) }

// fill joins parts until they take size bytes.
func fill(size int, separator string, part func() string) string {
	var text strings.Builder
	for text.WriteString(part()); text.Len() < size; {
		text.WriteString(separator)
		text.WriteString(part())
	}
	return text.String()
}

// excerpt cuts about size bytes out of a text, where it has the boundary.
func (a *author) excerpt(text, boundary string, size int) string {
	after := func(i int) int { return i + strings.Index(text[i:], boundary) + len(boundary) }
	return fill(size, "", func() string {
		length := min(size, 40_000)
		start := after(a.IntN(len(text) - length - 10_000))
		return text[start:after(start+length)]
	})
}

func (a *author) source(size int) string { return a.excerpt(a.code, `\n`, size) }
func (a *author) words(size int) string  { return strings.TrimSpace(a.excerpt(a.prose, " ", size)) }

func (a *author) image(size int) string {
	return "iVBORw0KGgoAAAANSUhEUgAA" + fill(size, "", func() string { return a.base64[a.IntN(len(a.base64)-1024):][:1024] })
}

func (a *author) noun() string {
	return a.oneOf("billing", "checkout", "auth", "search", "gateway", "ledger", "worker", "storage", "reports", "inventory", "session", "webhooks")
}

func (a *author) login() string {
	return a.oneOf("mrossi", "jchen", "aokafor", "lmueller", "psharma", "ytanaka", "sgarcia", "dnovak", "ekim", "tberg")
}

func (a *author) person() string {
	return a.oneOf("Maria", "James", "Amara", "Lukas", "Priya", "José", "Emma", "Tom", "Zoë", "陽子") + " " +
		a.oneOf("Rossi", "Chen", "Okafor", "Müller", "Sharma", "Smith", "Novak", "Kim", "Berg", "O'Neill")
}

func (a *author) path() string {
	return "/home/dev/shop/internal/" + a.noun() + "/" + a.noun() + a.oneOf(".go", "_test.go", "_handler.go", "_store.go")
}

func (a *author) link() string {
	return fmt.Sprintf("https://%s.example.com/%s/%d", a.oneOf("docs", "wiki", "git"), a.noun(), a.IntN(90_000))
}

func (a *author) uuid() string {
	x, y := a.Uint64(), a.Uint64()
	return fmt.Sprintf("%08x-%04x-4%03x-a%03x-%012x", x>>32, x>>16&0xffff, x&0xfff, y&0xfff, y>>16)
}

func (a *author) date() string {
	return a.now.Add(-time.Duration(a.around(1e6)) * time.Second).Format(time.RFC3339)
}

func (a *author) trouble() string {
	return a.oneOf("ENOENT: no such file or directory, open '"+a.path()+"'", "GET "+a.link()+": 503 Service Unavailable",
		"context deadline exceeded after "+strconv.Itoa(a.around(5000))+"ms", "no row in "+a.noun()+" with id "+a.uuid())
}

func (a *author) logLine() string {
	head := a.now.Add(time.Duration(a.IntN(1000)) * time.Millisecond).Format("2006-01-02T15:04:05.000Z ")
	if a.chance(0.25) {
		return fmt.Sprintf(`%s%s %s/store.go:%d msg=\"%s\"`, head, a.oneOf("DEBUG", "WARN", "ERROR"), a.noun(), a.IntN(900), a.trouble())
	}
	return fmt.Sprintf("%sINFO %s /api/v1/%s/%d status=%s duration=%dms request_id=%s",
		head, a.oneOf("GET", "GET", "POST"), a.noun(), a.IntN(1e6), a.oneOf("200", "200", "200", "201", "404"), a.around(40), a.uuid())
}

func (a *author) markdown(size int) string {
	return "# " + a.words(30) + `\n\n` + fill(size, `\n\n`, func() string {
		switch a.IntN(8) {
		case 0:
			return "## " + a.words(25)
		case 1:
			return "```go\\n" + a.source(200) + "```"
		case 2:
			return "- [" + a.words(20) + "](" + a.link() + ") — " + a.words(60)
		}
		return a.words(a.around(280))
	})
}
