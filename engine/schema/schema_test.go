package schema

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"pgregory.net/rapid"

	"mcploupe/engine/jsondoc"
	"mcploupe/engine/jsondoc/jsontest"
)

func TestFlawsAgreeWithTheMetaschemas(t *testing.T) {
	keywords := strings.Fields(`type enum const required properties patternProperties additionalProperties dependencies definitions $defs
		items prefixItems additionalItems contains propertyNames allOf anyOf oneOf not if then else unevaluatedItems unevaluatedProperties
		dependentSchemas dependentRequired contentSchema contentEncoding title description examples default $comment readOnly deprecated
		minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxItems minProperties minContains uniqueItems pattern format`)
	operands := strings.Fields(`null true false 0 2 2.0 -1 0.5 "" "string" "int" [] ["string"] ["string","string"] ["a",1] [{}] [true] [{"type":1}]
		{} {"type":1} {"a":{}} {"a":true} {"a":1} {"a":["b"]} {"a":[]} {"a":{"required":true}}`)
	for address, dialect := range dialects {
		scheme := map[bool]string{true: "http", false: "https"}[dialect <= Draft7]
		metaschema, err := jsonschema.NewCompiler().Compile(scheme + "://json-schema.org/" + address)
		if err != nil {
			t.Fatal(err)
		}
		for _, keyword := range keywords {
			for _, operand := range operands {
				schema := jsondoc.MustParse(fmt.Sprintf(`{%q:%s}`, keyword, operand))
				if flaws, err := dialect.Flaws(schema), metaschema.Validate(schema.Any()); (flaws == nil) != (err == nil) {
					t.Errorf("%s in %s: we say %v, and the metaschema %v", schema.Raw(), dialect, flaws, err)
				}
			}
		}
	}
}

func TestAPlainVerdictIsTheLibrarys(t *testing.T) {
	instances, proved := jsontest.Instances(), 0
	for text := range strings.FieldsSeq(`"\u0061" ["a","\u0061"] ["a","b"] {"a":1,"a":"a"} {"a":"a","a":1} {"ab":1,"b":2}`) {
		instances = append(instances, jsondoc.MustParse(text))
	}
	frames := []string{
		`S`, `{"if":S,"then":S,"else":S}`, `{"then":S,"x-note":S}`, `{"propertyNames":S,"minProperties":2}`, `{"not":S,"not":S}`,
		`{"$id":"a:b","oneOf":[{"$ref":"#/$defs/a","type":"string"},S],"$defs":{"a":S}}`,
		`{"$schema":"http://json-schema.org/draft-07/schema#","not":{"$ref":"#/definitions/a","type":"string"},"definitions":{"a":S}}`,
		`{"$schema":"http://json-schema.org/draft-06/schema#","not":{"if":S,"then":S}}`,
	}
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.SampledFrom(frames).Draw(t, "frame")
		for range strings.Count(text, "S") {
			text = strings.Replace(text, "S", jsontest.Schema().Draw(t, "schema").Raw(), 1)
		}
		v, err := Compile(jsondoc.MustParse(text))
		if err != nil {
			t.Fatal(err)
		}
		for _, value := range instances {
			steps := baseSteps
			if verdict := v.plain.judge(value, &steps, 0); verdict != open {
				if violations, _ := v.thoroughly(value, baseSteps); (violations == nil) != (verdict == valid) {
					t.Fatalf("%s is plainly %v, and has the violations %v", value.Raw(), verdict, violations)
				}
				proved++
			}
		}
	})
	if proved < len(instances) {
		t.Errorf("only %d values got a verdict", proved)
	}
}

func TestValidate(t *testing.T) {
	doubling := `{"anyOf":[{"items":{"$ref":"#"},"minItems":2},{"items":{"$ref":"#"},"minItems":3}]}`
	deep := strings.Repeat("[", 60) + strings.Repeat("]", 60)
	for _, c := range []struct{ name, schema, value, want string }{
		{"in a fixed order", `{"properties":{"b":{"type":"string"},"a":{"minimum":2}},"required":["c"]}`, `{"b":1,"a":1}`, " required, /a minimum, /b type"},
		{"a union is one fault", `{"anyOf":[{"type":"string"},{"type":"null"}]}`, `1`, " anyOf"},
		{"numbers are exact", `{"maximum":9007199254740992}`, `9007199254740993`, " maximum"},
		{"a format is an annotation", `{"$schema":"http://json-schema.org/draft-07/schema#","format":"date","not":false}`, `"soon"`, ""},
		{"a Unicode escape", `{"pattern":"^\\u00e9$"}`, `"e"`, " pattern"},
		{"lookahead is not judged", `{"properties":{"a":{"pattern":"^(?!x)"},"b":{"not":{"pattern":"^(?=y)"}},"c":{"type":"null"}}}`, `{"a":"x","b":"z","c":1}`, "/c type"},
		{"a mask keeps its type", `{"properties":{"a":{"maxLength":3},"b":{"type":"number"},"c":{"anyOf":[{"pattern":"^k"},{"type":"null"}]}}}`,
			`{"a":"[masked:given]","b":"[masked:given]","c":"[masked:given]"}`, "/b type"},
		{"work that doubles with depth", doubling, deep, "undecided"},
		{"the same under not", `{"not":` + strings.ReplaceAll(doubling, `"#"`, `"#/not"`) + `}`, deep, "undecided"},
		{"the same by $dynamicRef", `{"$dynamicAnchor":"a",` + strings.ReplaceAll(doubling[1:], `"$ref":"#"`, `"$dynamicRef":"#a"`), deep, "undecided"},
		{"a number of extreme size", `{"minimum":1}`, `1e-99999999`, "undecided"},
	} {
		v, err := Compile(jsondoc.MustParse(c.schema))
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		violations, decided := v.Decide(jsondoc.MustParse(c.value))
		var got []string
		for _, violation := range violations {
			got = append(got, string(violation.Pointer)+" "+violation.Keyword)
		}
		if !decided {
			got = append(got, "undecided")
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestNoReferenceIsReadFromDisk(t *testing.T) {
	path := filepath.Join(t.TempDir(), "other.json")
	if err := os.WriteFile(path, []byte(`{}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Compile(jsondoc.Fields{"$ref": jsondoc.Of("file://" + filepath.ToSlash(path))}.Value()); err == nil {
		t.Error("the schema compiled")
	}
}

func FuzzValidate(f *testing.F) {
	f.Add(`{"$id":"a","$defs":{"b":{"$anchor":"b","pattern":"(?<=a)"}},"items":{"$ref":"a#b"},"required":["a"],"multipleOf":0.1}`, `["a",1.5,{"a":[]}]`)
	f.Fuzz(func(t *testing.T, schemaText, valueText string) {
		schema, _ := jsondoc.Parse([]byte(schemaText))
		value, _ := jsondoc.Parse([]byte(valueText))
		v, err := Compile(schema)
		if err != nil || !value.Exists() {
			return
		}
		same := func(a, b Violation) bool { return compareViolations(a, b) == 0 }
		if first, again := v.Validate(value), v.Validate(value); !slices.EqualFunc(first, again, same) {
			t.Errorf("%v, and then %v", first, again)
		}
	})
}

func TestABoundIsToldWithItsRelation(t *testing.T) {
	validator, err := Compile(jsondoc.MustParse(`{"maximum":20}`))
	if err != nil {
		t.Fatal(err)
	}
	if got := validator.Validate(jsondoc.MustParse("99")); len(got) != 1 || got[0].Message != "maximum: got 99, want at most 20" {
		t.Errorf("got %v", got)
	}
}
