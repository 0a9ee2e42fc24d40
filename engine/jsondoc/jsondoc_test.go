package jsondoc_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"mcploupe/engine/jsondoc"
	"mcploupe/engine/jsondoc/jsontest"
)

func TestReadingKeepsWhatLibrariesLose(t *testing.T) {
	v := jsondoc.MustParse(` {"n": 9007199254740993, "a\u0062": [1.0, null], "twice": 1, "twice": 2} `)
	if n, _ := v.Get("n").Int(); n != 9007199254740993 || v.Get("twice").Raw() != "2" || v.Len() != 4 {
		t.Errorf("misread %s", v.Raw())
	}
	if v.At("/ab/1").Kind() != jsondoc.Null || v.At("/ab/2").Exists() || v.Get("n").Get("x").Index(3).Str() != "" {
		t.Error("null, absent and a wrong type are confused")
	}
}

func TestNestingLimit(t *testing.T) {
	nested := func(depth int) []byte { return []byte(strings.Repeat("[", depth) + strings.Repeat("]", depth)) }
	if _, err := jsondoc.Parse(nested(jsondoc.MaxDepth)); err != nil {
		t.Error(err)
	}
	if _, err := jsondoc.Parse(nested(jsondoc.MaxDepth + 1)); !errors.Is(err, jsondoc.ErrTooDeep) {
		t.Errorf("got %v", err)
	}
}

func TestEqual(t *testing.T) {
	for _, c := range []struct {
		a, b  string
		equal bool
	}{
		{`100`, `1e2`, true}, {`-0.0`, `0`, true}, {`0.50`, `5E-1`, true}, {`{"a":1,"b":"é"}`, `{"b":"\u00e9", "a":1.0}`, true},
		{`9007199254740993`, `9007199254740992`, false}, {`1e400`, `1e401`, false}, {`1`, `-1`, false}, {`1`, `"1"`, false}, {`[1,2]`, `[2,1]`, false},
	} {
		if got := jsondoc.MustParse(c.a).Equal(jsondoc.MustParse(c.b)); got != c.equal {
			t.Errorf("%s equals %s: %t", c.a, c.b, got)
		}
	}
}

func TestEveryValueKnowsItsPlace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		root := jsontest.Value().Draw(t, "root")
		for v := range root.All() {
			if found := root.At(root.PointerTo(v)); !v.IsName() && (found.Offset() != v.Offset() || v.Clone().Canonical() != v.Canonical()) {
				t.Fatalf("%s leads to %s, and not to %s", root.PointerTo(v), found.Raw(), v.Raw())
			}
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"a":[1,{"b":"\n"}],"a":null}`, `[1,]`, `1 2`, `"\ud800"`, "[\"\xff\"]", ``} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		v, err := jsondoc.Parse([]byte(text))
		if !errors.Is(err, jsondoc.ErrTooDeep) && (err == nil) != json.Valid([]byte(text)) {
			t.Fatalf("%q: %v", text, err)
		}
		if err == nil && v.Clone().IsUTF8() != utf8.ValidString(text) {
			t.Fatalf("%q is UTF-8: %t", text, v.IsUTF8())
		}
		if err != nil || !v.IsUTF8() {
			return
		}
		var want any
		decoder := json.NewDecoder(strings.NewReader(text))
		if decoder.UseNumber(); decoder.Decode(&want) != nil || !cmp.Equal(want, v.Any()) {
			t.Errorf("%q is read as %v, and not as %v", text, v.Any(), want)
		}
	})
}
