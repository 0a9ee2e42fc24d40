package secret

import (
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"mcploupe/engine/jsondoc"
)

func TestASieveFindsWhereItsPatternsEnd(t *testing.T) {
	patterns := []string{"aaaaaaaaaaa", "bcc", "d", " a"}
	var compiled []pattern
	for _, p := range patterns {
		compiled = append(compiled, strings.Split(p, ""))
	}
	s := newSieve(blockSize, compiled...)
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom([]string{" ", "     ", "a", "aaaaa", "b", "c", "bc", "é", "d"})).Draw(t, "parts"), "")
		got := make([][]int, len(patterns))
		for i, end := range s.matches(text) {
			got[i] = append(got[i], end)
		}
		for i, p := range patterns {
			var want []int
			for end := 1; end <= len(text); end++ {
				if strings.HasSuffix(" "+text[:end], p) {
					want = append(want, end)
				}
			}
			if !slices.Equal(got[i], want) {
				t.Fatalf("%q ends in %q at %v, want %v", p, text, got[i], want)
			}
		}
	})
}

// checkSuspicion holds for any text: what holds a secret is suspect, and so is the string of JSON that stands for it.
func checkSuspicion(t rapid.TB, text string) (holds bool) {
	holds = len(search(text, deepestDisguise)) > 0
	if quoted := jsondoc.Of(text).Raw(); holds && (!mayHold(text) || !mayHold(quoted)) {
		t.Fatalf("%s holds a secret, and is passed over", quoted)
	}
	return holds
}

const randomWord = "q7Lm2Xv9Rt4Bn8Kd3Wz6Hs1Jc5Pf0GyaUe7Ni2Ob"

func TestWhatHoldsASecretIsSuspect(t *testing.T) {
	surroundings := rapid.SliceOfN(rapid.SampledFrom([]string{
		" ", "\n", "\t", `\`, `\n`, `"`, "=", ":", "/", "-", "%20", "\x1b[0m", "é", "а", "\u200b", "a", "2", " is ", "1234567890123456",
		"key", "api_key", "_KEY", "Secret", "token", "Bearer", "basic", "password", "PWD", "a://", "b:", "@e", "?",
	}), 0, 4)
	secrets := rapid.SampledFrom([]string{
		randomWord, "ghp_" + randomWord, "npm_" + randomWord, "sk-" + randomWord, "AA" + randomWord[:33], "hunter2x", "ann:hunter2x", "pwd=hunter2x",
		"a://b:c1d2@e/f", "?key=a1b2c3d4", "-----BEGIN PRIVATE KEY-----\n" + randomWord,
	})
	encodings := rapid.SampledFrom([]func([]byte) string{
		func(text []byte) string { return string(text) }, base64.StdEncoding.EncodeToString, base64.RawURLEncoding.EncodeToString, hex.EncodeToString,
	})
	held := 0
	rapid.Check(t, func(t *rapid.T) {
		around := func(text string) string {
			return strings.Join(surroundings.Draw(t, "before"), "") + text + strings.Join(surroundings.Draw(t, "after"), "")
		}
		for range 50 {
			if checkSuspicion(t, around(encodings.Draw(t, "encoding")([]byte(around(secrets.Draw(t, "secret")))))) {
				held++
			}
		}
	})
	if held < 500 {
		t.Errorf("only %d texts held a secret", held)
	}
}

func TestTheHeadOfEveryShapeIsSuspect(t *testing.T) {
	for _, shapes := range shapesByInitial {
		for _, s := range shapes {
			if _, found := keyParts.word("a/"+s.prefix+"0", keyAlphabet); found&^encodedParts == 0 {
				t.Errorf("%s is passed over", s.prefix)
			}
		}
	}
}

func TestOrdinaryTextIsNotSuspect(t *testing.T) {
	for _, text := range []string{
		"request_id=3f2b8c1e-7d4a-4e9b-a1c5-6f0e2d9b8a73 path=/api/v2/orders/1042\n", `{"url": "https://shop.test/orders?page=2", "name": "\u2014"}`,
		"return strings.TrimPrefix(name, prefix) // in two words", "Привет — 世界 ⚠️",
	} {
		if quoted := jsondoc.Of(text).Raw(); mayHold(quoted) {
			t.Errorf("%s is suspect", quoted)
		}
	}
}

func FuzzSuspicion(f *testing.F) {
	f.Add("api_key:\t" + randomWord)
	f.Add("a\nghp_" + randomWord + " https://ann:swordfish@h/?token=" + randomWord)
	f.Fuzz(func(t *testing.T, text string) { checkSuspicion(t, text) })
}
