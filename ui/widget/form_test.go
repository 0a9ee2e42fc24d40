package widget_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"pgregory.net/rapid"

	"mcploupe/engine/jsondoc"
	"mcploupe/engine/jsondoc/jsontest"
	"mcploupe/ui/widget"
)

var orderSchema = jsondoc.MustParse(`{"type":"object","required":["who"],"properties":{
	"who":{"type":"string"},
	"count":{"type":"integer","maximum":5,"default":1},
	"rush":{"type":"boolean"},
	"range":{"type":"object","required":["from"],"properties":{"from":{"type":"string"}}},
	"lines":{"type":"array","items":{"$ref":"#/$defs/line"}},
	"note":{"type":["string","number"]},
	"labels":{"type":"object","additionalProperties":{"type":"string"}}},
	"$defs":{"line":{"type":"object","properties":{"sku":{"enum":["A","B"]}}}}}`)

func typeInto(form *widget.Form, text string) {
	form.Key(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(text)})
}

func expectValue(t *testing.T, form *widget.Form, want string, problems int) {
	t.Helper()
	if got, err := form.Value(); err != nil || got.Compact() != want || len(form.Problems()) != problems {
		t.Fatalf("got %s with %d problems (%v), want %s with %d\n%s", got.Compact(), len(form.Problems()), err, want, problems, form.View(80, 20, true))
	}
}

func TestFormSendsExactlyWhatWasEntered(t *testing.T) {
	form := widget.NewForm(colourless, orderSchema, jsondoc.Value{})
	expectValue(t, form, `{}`, 1)
	typeInto(form, "12")
	form.Move(1)
	typeInto(form, "9007199254740993")
	expectValue(t, form, `{"who":"12","count":9007199254740993}`, 1)
	if view := form.View(80, 20, true); !strings.Contains(view, "✖ maximum") || !strings.Contains(view, "default 1") {
		t.Errorf("the problem or the default is not shown:\n%s", view)
	}
	form.Unset()
	form.Move(1)
	form.Choose(-1)
	form.Move(2)
	form.SetEmpty()
	form.Move(1)
	form.Choose(1)
	form.Move(1)
	form.Choose(1)
	form.Move(1)
	form.Choose(-1)
	form.Move(1)
	typeInto(form, "2.5")
	form.Move(1)
	form.Choose(1)
	typeInto(form, "colour")
	form.Move(1)
	typeInto(form, "red\r\n\tblue")
	expectValue(t, form, `{"who":"12","rush":false,"range":{"from":""},"lines":[{"sku":"A"}],"note":2.5,"labels":{"colour":"red\n\tblue"}}`, 0)

	form.Move(-99)
	form.SetNull()
	form.Move(6)
	form.Unset()
	expectValue(t, form, `{"who":null,"rush":false,"range":{"from":""},"lines":[],"note":2.5,"labels":{"colour":"red\n\tblue"}}`, 1)
}

func TestRawTextThatIsNotJSONIsKept(t *testing.T) {
	form := widget.NewForm(colourless, orderSchema, jsondoc.MustParse(`{"who":"ada"}`))
	if err := form.ToggleRaw(); err != nil {
		t.Fatal(err)
	}
	typeInto(form, "x")
	if form.ToggleRaw() == nil || !form.Raw() || !strings.Contains(form.View(60, 12, true), "invalid JSON") {
		t.Errorf("broken JSON was accepted:\n%s", form.View(60, 12, true))
	}
	form.Key(tea.KeyMsg{Type: tea.KeyBackspace})
	if err := form.ToggleRaw(); err != nil {
		t.Fatal(err)
	}
	expectValue(t, form, `{"who":"ada"}`, 0)
}

func TestFormTakesASuggestion(t *testing.T) {
	form := widget.NewForm(colourless, orderSchema, jsondoc.Value{})
	form.Suggest([]string{"ada", "alan"})
	if !form.Complete() || form.Complete() {
		t.Error("a suggestion is taken once")
	}
	expectValue(t, form, `{"who":"ada"}`, 0)
}

func TestAnyValueSurvivesAnyForm(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		declared := rapid.OneOf(rapid.Just(orderSchema), jsontest.Value()).Draw(t, "schema")
		member := rapid.SampledFrom([]string{"who", "count", "rush", "range", "lines", "note", "labels", "a"}).Draw(t, "member")
		value := jsondoc.Fields{member: jsontest.Value().Draw(t, "value")}.Value()
		form := widget.NewForm(colourless, declared, value)
		for range 3 {
			if got, err := form.Value(); err != nil || !got.Equal(value) || form.ToggleRaw() != nil {
				t.Fatalf("%s became %s (%v)", value.Raw(), got.Raw(), err)
			}
			screenOf(t, form.View(50, 9, true), 50, 9)
		}
	})
}

func TestEveryRealSchemaOpens(t *testing.T) {
	listings, _ := filepath.Glob(filepath.Join(os.Getenv("MCPLOUPE_CORPUS"), "listings", "*.json"))
	if len(listings) == 0 {
		t.Skip("MCPLOUPE_CORPUS is not set")
	}
	for _, path := range listings {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, tool := range jsondoc.MustParse(string(text)).Get("tools").Items() {
			declared := tool.Get("inputSchema")
			form := widget.NewForm(colourless, declared, jsondoc.Value{})
			view := screenOf(t, form.View(400, 200, true), 400, 200)
			for name := range declared.Get("properties").Members() {
				if !strings.Contains(view, name) && declared.Get("properties").Len() < 40 {
					t.Errorf("%s: the form of %s has no %s", path, tool.Get("name").Str(), name)
				}
			}
			for range 6 {
				form.Choose(1)
				form.Move(1)
			}
			screenOf(t, form.View(78, 18, true), 78, 18)
			screenOf(t, widget.NewParams(colourless, declared).View(78, 18, true), 78, 18)
		}
	}
}

func TestAFormSaysWhatItHoldsAndWhatIsOutOfView(t *testing.T) {
	form := widget.NewForm(colourless, jsondoc.MustParse(`{"required":["who"],"properties":{
		"to":{"oneOf":[{"title":"Address","type":"object"},{"title":"Locker","type":"object"}]},
		"who":{"type":"string","description":"The buyer"},
		"by":{"anyOf":[{"type":"object"},{"type":"object"}]},
		"a":{},"b":{},"c":{},"d":{},"e":{}}}`), jsondoc.Value{})
	for _, wanted := range [][]string{{"‹ Address | Locker ›", "required         The buyer", "‹ one of 2 objects ›", "↓"}, {"↑"}} {
		for _, want := range wanted {
			if view := form.View(80, 9, true); !strings.Contains(view, want) {
				t.Errorf("%q is not shown:\n%s", want, view)
			}
		}
		form.Move(9)
	}
}

func TestEachMemberAtFaultIsOneProblem(t *testing.T) {
	declared := jsondoc.MustParse(`{"required":["a","b"],"additionalProperties":false,"dependentRequired":{"c":["d","e"]},"properties":{
		"a":{},"b":{},"c":{"required":["x","y"],"properties":{"x":{},"y":{}}},"d":{},"e":{}}}`)
	for value, want := range map[string]string{
		`{}`:                        "/a is required; /b is required",
		`{"a":1}`:                   "/b is required",
		`{"a":1,"b":2,"p":3,"q":4}`: "/p is not allowed; /q is not allowed",
		`{"a":1,"b":2,"c":{}}`:      "/d is required; /e is required; /c/x is required; /c/y is required",
	} {
		form := widget.NewForm(colourless, declared, jsondoc.MustParse(value))
		for range 2 {
			if got := strings.Join(form.Problems(), "; "); got != want {
				t.Errorf("%s has the problems %q, want %q", value, got, want)
			}
			if err := form.ToggleRaw(); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestOnlyASoundSchemaChecksAValue(t *testing.T) {
	for declared, want := range map[string]bool{`{"type":"object"}`: true, `{"required":["a"],"type":"thing"}`: false, ``: false} {
		schema, _ := jsondoc.Parse([]byte(declared))
		if got := widget.NewForm(colourless, schema, jsondoc.Value{}).Checked(); got != want {
			t.Errorf("checked by %q: %v", declared, got)
		}
	}
}
