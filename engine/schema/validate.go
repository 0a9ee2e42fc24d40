package schema

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"mcploupe/engine/jsondoc"
	"mcploupe/engine/secret"
)

const (
	// maxObjects bounds the size of a schema, as compiling takes quadratic time.
	maxObjects = 5_000
	// A value is held to at most baseSteps schemas, and stepsPerByte more for each of its bytes.
	baseSteps, stepsPerByte = 50_000, 2
)

// ErrTooComplex is the error for a schema that takes too much work to compile.
var ErrTooComplex = fmt.Errorf("it is past the limit of %d subschemas, or has a number of extreme size", maxObjects)

var errOutOfSteps = errors.New("out of steps")

// Validator holds values to one schema. It is safe for concurrent use.
type Validator struct {
	// readings holds the compiled schema. One with a pattern that has no matcher is read both as if that always
	// matched and as if it never did, and only what breaks both readings is a violation.
	readings []*jsonschema.Schema
	plain    *plain

	mu    sync.Mutex
	steps int // left to the value being validated
}

// Violation is one way in which a value breaks a schema.
type Violation struct {
	// At is the offending part of the value.
	At      jsondoc.Value
	Pointer jsondoc.Pointer
	// Keyword is the one that is broken, such as required; it is "" for the schema false.
	Keyword, Message string
	// Missing and Unwanted name the members that an object lacks, and that it may not have.
	Missing, Unwanted []string
}

// Compile prepares a schema, as 2020-12 unless it names its dialect. An error means that no value can be judged by it.
// A format is an annotation in every dialect.
func Compile(schema jsondoc.Value) (*Validator, error) {
	if objects, tame := measure(schema); objects > maxObjects || !tame {
		return nil, ErrTooComplex
	}
	if dialect := DialectOf(schema); dialect == Unknown {
		return nil, fmt.Errorf("its dialect, %s, is unknown", schema.Get("$schema").Brief())
	} else if flaws := dialect.Flaws(schema); len(flaws) > 0 {
		return nil, errors.New(flaws[0].Message)
	}
	v := &Validator{plain: (&plainCompiler{NewRefs(schema), DialectOf(schema), map[int]*plain{}}).compile(schema)}
	guessed, err := v.read(schema, true)
	if err == nil && guessed {
		_, err = v.read(schema, false)
	}
	if err != nil {
		// The library names whichever fault it meets first, and its order varies.
		return nil, errors.New("it has a reference, an id or an anchor that cannot be resolved")
	}
	return v, nil
}

// read adds a reading of the schema, and reports whether that had to guess at a pattern.
func (v *Validator) read(schema jsondoc.Value, matches bool) (guessed bool, err error) {
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft2020)
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // the default reads files
	compiler.UseRegexpEngine(func(pattern string) (jsonschema.Regexp, error) {
		if matcher := Matcher(pattern); matcher != nil {
			return written{matcher, pattern}, nil
		}
		guessed = true
		return guess{pattern, matches}, nil
	})
	// Validation cannot be cancelled, but a format is checked on entering each schema, and its failure ends that.
	meter := &jsonschema.Format{Name: "steps", Validate: v.step}
	compiler.AssertVocabs()
	compiler.RegisterVocabulary(&jsonschema.Vocabulary{URL: "mcploupe:steps",
		Compile: func(c *jsonschema.CompilerContext, _ map[string]any) (jsonschema.SchemaExt, error) {
			c.Enqueue(nil).Format = meter
			return nil, nil
		}})
	if err := compiler.AddResource(nowhere.String(), schema.Any()); err != nil {
		return false, err
	}
	compiled, err := compiler.Compile(nowhere.String())
	v.readings = append(v.readings, compiled)
	return guessed, err
}

func (v *Validator) step(any) error {
	if v.steps--; v.steps < 0 {
		return errOutOfSteps
	}
	return nil
}

// measure counts the objects in a value, and reports whether exact arithmetic on each of its numbers is cheap.
func measure(v jsondoc.Value) (objects int, tame bool) {
	for part := range v.All() {
		switch part.Kind() {
		case jsondoc.Object:
			objects++
		case jsondoc.Number:
			raw := part.Raw()
			if e := strings.IndexAny(raw, "eE"); len(raw) > 1000 || e >= 0 && len(strings.TrimLeft(raw[e+1:], "+-0")) > 3 {
				return objects, false
			}
		}
	}
	return objects, true
}

// Validate returns how a value breaks the schema, in a fixed order. A masked secret is held only to its type.
func (v *Validator) Validate(value jsondoc.Value) []Violation {
	violations, _ := v.Decide(value)
	return violations
}

// Decide is Validate that also reports whether the value was judged at all, which it is not past the limit on work.
func (v *Validator) Decide(value jsondoc.Value) (violations []Violation, decided bool) {
	budget := baseSteps + stepsPerByte*len(value.Raw())
	if steps := budget; v.plain.judge(value, &steps, 0) == valid {
		return nil, true
	}
	if _, tame := measure(value); !tame {
		return nil, false
	}
	return v.thoroughly(value, budget)
}

func (v *Validator) thoroughly(value jsondoc.Value, budget int) (violations []Violation, decided bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	for i, reading := range v.readings {
		v.steps = budget
		broken, failed := errors.AsType[*jsonschema.ValidationError](reading.Validate(value.Any()))
		if v.steps < 0 || !failed {
			return nil, v.steps >= 0
		}
		found := explain(value, broken)
		if slices.SortFunc(found, compareViolations); i > 0 {
			found = slices.DeleteFunc(found, func(this Violation) bool {
				_, inBoth := slices.BinarySearchFunc(violations, this, compareViolations)
				return !inBoth
			})
		}
		violations = slices.CompactFunc(found, func(a, b Violation) bool { return compareViolations(a, b) == 0 })
	}
	return violations, true
}

func compareViolations(a, b Violation) int {
	return cmp.Or(cmp.Compare(a.Pointer, b.Pointer), cmp.Compare(a.Message, b.Message))
}

var english = message.NewPrinter(language.English)

func explain(value jsondoc.Value, broken *jsonschema.ValidationError) (violations []Violation) {
	var pointer jsondoc.Pointer
	for _, token := range broken.InstanceLocation {
		pointer = pointer.AppendToken(token)
	}
	whole := len(broken.Causes) == 0 // the error is told itself, and not through its causes
	var missing, unwanted []string
	switch k := broken.ErrorKind.(type) {
	case *kind.AnyOf, *kind.OneOf, *kind.Contains, *kind.MinContains, *kind.PropertyNames:
		whole = true
	case *kind.AdditionalProperties:
		slices.Sort(k.Properties)
		unwanted = k.Properties
	case *kind.Required:
		missing = k.Missing
	case *kind.DependentRequired:
		missing = k.Missing
	case *kind.Dependency:
		missing = k.Missing
	case *kind.RefCycle:
		return nil // the schema's fault
	}
	for _, cause := range broken.Causes {
		branch := explain(value, cause)
		if whole && len(branch) == 0 {
			return nil // this branch failed only for a mask
		}
		violations = append(violations, branch...)
	}
	if !whole {
		return violations
	}
	at := value.At(pointer)
	if len(broken.Causes) == 0 && maskedFor(broken.ErrorKind, at) {
		return nil
	}
	keyword := append(broken.ErrorKind.KeywordPath(), "")[0]
	return []Violation{{at, pointer, keyword, jsondoc.Clip(wording(keyword, broken.ErrorKind), 200), missing, unwanted}}
}

// relations are what the library leaves out of "maximum: got 99, want 20".
var relations = map[string]string{
	"minimum": "at least", "minLength": "at least", "minItems": "at least", "minProperties": "at least", "exclusiveMinimum": "more than",
	"maximum": "at most", "maxLength": "at most", "maxItems": "at most", "maxProperties": "at most", "exclusiveMaximum": "less than",
	"multipleOf": "a multiple of",
}

func wording(keyword string, broken jsonschema.ErrorKind) string {
	said := broken.LocalizedString(english)
	if relation := relations[keyword]; relation != "" {
		return strings.Replace(said, "want ", "want "+relation+" ", 1)
	}
	return said
}

// maskedFor reports whether an error may be due to a mask alone.
func maskedFor(broken jsonschema.ErrorKind, at jsondoc.Value) bool {
	switch broken.(type) {
	case *kind.Pattern, *kind.MinLength, *kind.MaxLength, *kind.Enum, *kind.Const, *kind.UniqueItems, *kind.Not, *kind.OneOf:
		return secret.IsMasked(at.Raw())
	}
	return false
}
