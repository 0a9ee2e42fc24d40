package secret_test

import (
	"encoding/base64"
	"encoding/hex"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"mcploupe/engine/jsondoc"
	_ "mcploupe/engine/jsondoc/jsontest" // seeds the property tests
	"mcploupe/engine/secret"
)

// body is made up. The keys are put together from it here, so that no scanner takes this file for a leak.
const body = "q7Lm2Xv9Rt4Bn8Kd3Wz6Hs1Jc5Pf0GyaUe7Ni2Ob"

var shaped = map[string]secret.Kind{
	"ghp_" + body[:36]:                                   "github-token",
	"sk-ant-api03-" + body:                               "anthropic-key",
	"sk-proj-" + body:                                    "openai-key",
	"AKIA" + strings.ToUpper(body[:16]):                  "aws-access-key",
	"AIza" + body[:35]:                                   "google-api-key",
	"xoxb-1" + body:                                      "slack-token",
	"sk_live_" + body[:24]:                               "stripe-key",
	"SG." + body[:22] + "." + body:                       "sendgrid-key",
	"eyJ" + body + ".eyJ" + body + "." + body:            "jwt",
	"hooks.slack.com/services/T01234AB/B01234AB/" + body: "slack-webhook",
}

func masked(text string) string { return secret.WithoutDigests(new(secret.Masker).Text(text)) }

func TestShapesAreMaskedWhereverTheyStand(t *testing.T) {
	for key, kind := range shaped {
		for _, frame := range []string{"%s", "use %s.", `{"k":"%s"}`, `a\n%s`, "\x1b[32m%s\x1b[0m", "x%20%s", "https://h.test/%s/a", "密钥%s。"} {
			text, want := strings.Replace(frame, "%s", key, 1), strings.Replace(frame, "%s", "[masked:"+string(kind)+"]", 1)
			if got := masked(text); got != want {
				t.Errorf("%q gives %q", text, got)
			}
		}
	}
}

func TestSecretsAreToldByWhereTheyStand(t *testing.T) {
	key := "ghp_" + body[:36]
	tagged := strings.Map(func(r rune) rune { return r + 0xE0000 }, key)
	for text, want := range map[string]string{
		"api_key=" + body:                                                 "api_key=[masked:assigned-secret]",
		"The API key is " + body + ".":                                    "The API key is [masked:assigned-secret].",
		`\"client_secret\": \"` + body + `\"`:                             `\"client_secret\": \"[masked:assigned-secret]\"`,
		"AWS_SECRET_ACCESS_KEY=" + body[:9] + "/+" + body:                 "AWS_SECRET_ACCESS_KEY=[masked:assigned-secret]",
		"log in with password: Tr0ub4dor!, then":                          "log in with password: [masked:assigned-secret], then",
		"Uid=ann;Pwd=Tr0ub4dor;":                                          "Uid=ann;Pwd=[masked:assigned-secret];",
		"bot 123456789:AA" + body[:33]:                                    "bot 123456789:[masked:telegram-token]",
		"Authorization: Bearer " + body:                                   "Authorization: Bearer [masked:bearer-token]",
		"Basic YW5uOmszSng5cUxtMg==":                                      "Basic [masked:assigned-secret]==",
		"postgres://ann:p@ss{1@db/shop":                                   "postgres://ann:[masked:url-password]@db/shop",
		"https://h.test/?a=1&sig=abcdefgh#x":                              "https://h.test/?a=1&sig=[masked:field]#x",
		"-----BEGIN RSA PRIVATE KEY-----\n" + body + "\n-----END":         "-----BEGIN RSA PRIVATE KEY-----\n[masked:private-key]-----END",
		"see " + base64.RawStdEncoding.EncodeToString([]byte("use "+key)): "see [masked:github-token]",
		"see " + hex.EncodeToString([]byte(key)):                          "see [masked:github-token]",
		"é " + key[:9] + "\u200b" + key[9:] + " é":                        "é [masked:github-token] é",
		"a" + tagged + "b":                                                "a[masked:github-token]b",
	} {
		if got := masked(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestPlaceholdersAndHarmlessValuesStay(t *testing.T) {
	for _, text := range []string{
		"ghp_" + strings.Repeat("x", 36), "AKIAIOSFODNN7EXAMPLE", "sk-proj-settings-and-preferences-page", "api_key=YOUR_API_KEY_1a2b3c4d",
		"Bearer <token>", "Bearer eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9...", "mysql://root:mypass@db", "arn:aws:secretsmanager:eu:1:secret:db-" + body,
		"postgres://user:password@host/db", "postgres://app:${DB_PASSWORD}@host", "https://h.test/?api_key={api_key}",
		"https://h.test:80?mail=ann@b.test", "password: Optional[str]", "The password is base64-encoded.", "Password: 8-64 characters",
		"page_token=" + body, "commit " + hex.EncodeToString([]byte(body[:20])), "token: 0x" + hex.EncodeToString([]byte(body[:20])),
		"secret_id=" + body, "the secret projects/p1/secrets/db/versions/2", "api_key: getApiKeyFromEnvironment",
		"starts with -----BEGIN PRIVATE KEY----- and goes on for a good many lines",
	} {
		if got := masked(text); got != text {
			t.Errorf("%q gives %q", text, got)
		}
	}
}

func TestLearn(t *testing.T) {
	for _, c := range []struct {
		name, value, echo string
		hidden            bool
	}{
		{"DB_PASSWORD", "open sesame", "open+sesame", true},
		{"API_TOKEN", `a"b\cdef`, `a\"b\\cdef`, true},
		{"Authorization", "Bearer abcdefgh", "abcdefgh", true},
		{"Cookie", "a=1; sid=abcdefghijklmnopq", "abcdefghijklmnopq", true},
		{"DATABASE_URL", "postgres://ann:swordfish@db/shop", "swordfish", true},
		{"ANYTHING", body, body, true},
		{"MODE", "production", "production", false},
		{"PGPASSWORD", "postgres", "postgres", false},
		{"PROJECT_ID", body, body, false},
		{"SECRET_NAME", "billing", "billing", false},
		{"SSH_KEY", "/home/ann/.ssh/id_rsa", "/home/ann/.ssh/id_rsa", false},
		{"DATABASE_URL", "postgres://reporting@db/shop", "reporting", false},
	} {
		var m secret.Masker
		m.Learn(c.name, c.value)
		if got := m.Text("saw " + c.echo); secret.IsMasked(got) != c.hidden {
			t.Errorf("%s=%s gives %q", c.name, c.value, got)
		}
	}
}

func TestAValueThatOnlyLooksLikeAKeyIsOpaque(t *testing.T) {
	const id = "7c9e6679-7425-40de-944b-e07fc1f90ae7"
	var m secret.Masker
	m.Learn("WORKSPACE", id)
	if got := m.Text(id); got != "[masked:opaque]" {
		t.Errorf("under a plain name it is %s", got)
	}
	m.Learn("API_KEY", id)
	if got := m.Text(id); got != "[masked:given]" {
		t.Errorf("under a secret's name it is %s", got)
	}
}

func TestAKeyIsFoundThoughSplitBesideEmoji(t *testing.T) {
	if got := masked("⚠\ufe0f 👩\u200d💻 ghp_" + body[:9] + "\u200b\u200d" + body[9:]); strings.Contains(got, body[9:]) {
		t.Errorf("got %q", got)
	}
}

func TestAKeyIsFoundThoughSplitOnlyAfterALookAlike(t *testing.T) {
	if got := masked("ghp_" + body[:9] + "\u0430\u200b" + body[9:]); strings.Contains(got, body[9:]) {
		t.Errorf("got %q", got)
	}
}

func TestALongBlockOfBase64IsNotSearchedForShapes(t *testing.T) {
	const byChance = "/AKIAQ7LM2XV9RT4BN8KD+"
	if short, long := "iVBOR"+byChance, "iVBOR"+strings.Repeat(body, 20)+byChance; masked(short) == short || masked(long) != long {
		t.Errorf("got %q and %q", masked(short), masked(long))
	}
}

func TestAKeyIsFoundInALongEncodedTextOfAnotherScript(t *testing.T) {
	encoded := base64.StdEncoding.EncodeToString([]byte(strings.Repeat("这是配置说明。", 30) + "ghp_" + body))
	for _, text := range []string{encoded, "notes\n" + encoded} {
		if masked := new(secret.Masker).JSON(jsondoc.Of(text)).Str(); !strings.Contains(masked, "[masked:github-token") {
			t.Errorf("%q is not masked", masked)
		}
	}
}

func TestATelegramTokenIsFoundWithinAPath(t *testing.T) {
	got := masked("https://bots.test/bot7312045968:AA" + "Hq4Zk8Tw2Vb6Md1Rx5Cn9Fh3Lp7Sg0JuY" + "/sendMessage")
	if secret.WithoutDigests(got) != "https://bots.test/bot7312045968:[masked:telegram-token]/sendMessage" {
		t.Errorf("got %s", got)
	}
}

func TestHeader(t *testing.T) {
	for _, c := range [][3]string{
		{"Authorization", "Bearer abc", "Bearer [masked:field]"}, {"Set-Cookie", "a=b; Secure", "[masked:field]"},
		{"x-api-key", "abc", "[masked:field]"}, {"X-Auth-Token", "abc", "[masked:field]"},
		{"Mcp-Session-Id", body, body}, {"Mcp-Param-Key", "abc", "abc"}, {"WWW-Authenticate", "Bearer", "Bearer"},
	} {
		if got := new(secret.Masker).Header(c[0], c[1]); got != c[2] {
			t.Errorf("%s: %s gives %q", c[0], c[1], got)
		}
	}
}

func TestJSON(t *testing.T) {
	const prose = `{"password": "what a model is told here stays", "required": ["password", "abc"], "progressToken": "` + body + `"}`
	for text, want := range map[string]string{
		`{"password" : "abc", "n": 1.0}`:                        `{"password" : "[masked:field]", "n": 1.0}`,
		`{"GITHUB_TOKEN":"` + body + `"}`:                       `{"GITHUB_TOKEN":"[masked:assigned-secret]"}`,
		`{"apiKey":{"type":"string","default":"` + body + `"}}`: `{"apiKey":{"type":"string","default":"[masked:assigned-secret]"}}`,
		`{"\u0067hp_` + body + `":1}`:                           `{"[masked:github-token]":1}`,
		`{"cursor":{"type":"string","default":"` + body + `"}}`: `{"cursor":{"type":"string","default":"` + body + `"}}`,
		prose: prose,
	} {
		var m secret.Masker
		once := m.JSON(jsondoc.MustParse(text))
		if got := secret.WithoutDigests(once.Raw()); got != want || m.JSON(once).Raw() != once.Raw() {
			t.Errorf("%s gives %s, and then %s", text, got, m.JSON(once).Raw())
		}
	}
}

// checkMasking holds for any text: a second masking changes nothing, whether or not it knows what the user gave.
func checkMasking(t rapid.TB, text string) {
	var m secret.Masker
	m.Hide("masked")
	m.Hide("swordfish")
	once := m.Text(text)
	if twice, fromFile := m.Text(once), new(secret.Masker).Text(once); twice != once || fromFile != once {
		t.Fatalf("%q gives %q, then %q, and from a file %q", text, once, twice, fromFile)
	}
	if strings.Contains(once, "swordfish") && !secret.IsMasked(text) {
		t.Fatalf("%q gives %q", text, once)
	}
}

var fragments = []string{
	" ", "\n", "=", ":", "@", "/", "?", "&", "://", "\u200b", "é", "password", "pwd=", "api_key", "key=", "Bearer ", "swordfish", "masked", "ghp_", "sk-", body, "a1",
}

func TestMaskingIsIdempotent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		checkMasking(t, strings.Join(rapid.SliceOf(rapid.SampledFrom(fragments)).Draw(t, "fragments"), ""))
	})
}

func TestAKeyNeverSurvivesItsSurroundings(t *testing.T) {
	const key = "Zk4Tq8Vw2Yb6Md1Rx5Cn9Fh3Lp7Sg0JuAe4W"
	around := rapid.SliceOf(rapid.SampledFrom(fragments))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(around.Draw(t, "before"), "") + " ghp_" + key + strings.Join(around.Draw(t, "after"), "")
		if got := masked(text); strings.Contains(got, key[:12]) {
			t.Fatalf("%q gives %q", text, got)
		}
	})
}

// JSON passes over most strings by their raw form, which must never be other than masking their content.
func TestJSONMasksAsTextDoes(t *testing.T) {
	respell := strings.NewReplacer("/", `\/`, "w", `\u0077`, "_", `\u005f`)
	rapid.Check(t, func(t *rapid.T) {
		var m secret.Masker
		m.Hide(rapid.SampledFrom([]string{"", "swordfish", "a1\na1 ", "=/a1:@"}).Draw(t, "given"))
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(fragments), 0, 8).Draw(t, "fragments"), "")
		text += rapid.SampledFrom([]string{"", "PASSWORD=a1b2c3d", "a://b:c1d2@e", "=/a1:@", "a1\na1 "}).Draw(t, "end")
		for _, raw := range []string{jsondoc.Of(text).Raw(), respell.Replace(jsondoc.Of(text).Raw())} {
			if got, want := m.JSON(jsondoc.MustParse(raw)).Str(), m.Text(text); got != want {
				t.Fatalf("%s gives %q, want %q", raw, got, want)
			}
		}
	})
}

func FuzzText(f *testing.F) {
	f.Add(strings.Join(fragments, ""))
	f.Add("https://ann:swordfish@h/?token=" + body + " password is a1b2c3d4")
	for key := range shaped {
		f.Add(key)
	}
	f.Fuzz(func(t *testing.T, text string) { checkMasking(t, text) })
}

func BenchmarkJSON(b *testing.B) {
	message := jsondoc.MustParse(`{"jsonrpc":"2.0","id":7,"result":{"content":[{"type":"text","text":"` +
		strings.Repeat("Order 1042 was shipped on Monday; see https://shop.test/orders/1042?view=full for the details. ", 4) + `"}]}}`)
	var m secret.Masker
	b.SetBytes(int64(len(message.Raw())))
	for b.Loop() {
		m.JSON(message)
	}
}
