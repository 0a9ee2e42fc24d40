package secret

import (
	"regexp"
	"strings"
	"sync"
)

// shape is the form of one issuer's keys. Its pattern is compiled only once its prefix has been met.
type shape struct {
	kind   Kind
	prefix string
	rest   func() *regexp.Regexp
}

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// shapesByInitial lets the scan pass over most words with one lookup.
var shapesByInitial = func() (table [256][]shape) {
	for _, family := range []struct {
		kind           Kind
		prefixes, rest string
	}{
		{"age-key", "AGE-SECRET-KEY-1", `[A-Z0-9]{50,}`},
		{"anthropic-key", "sk-ant-", `[\w-]{24,}`},
		{"atlassian-token", "ATATT3", `[\w-]{40,}`},
		{"aws-access-key", "AKIA ASIA", `[A-Z0-9]{16}\b`},
		{"databricks-token", "dapi", `[0-9a-f]{32}\b`},
		{"digitalocean-token", "dop_v1_ doo_v1_", `[0-9a-f]{64}`},
		{"discord-webhook", "discord.com/api/webhooks/", `\d{17,}/[\w-]{40,}`},
		{"docker-token", "dckr_pat_", `[\w-]{24,}`},
		{"figma-token", "figd_", `[\w-]{36,}`},
		{"github-token", "ghp_ gho_ ghu_ ghs_ ghr_", `[A-Za-z0-9]{30,}`},
		{"github-token", "github_pat_", `\w{40,}`},
		{"gitlab-token", "glpat- glptt- glrt- gldt-", `[\w-]{20,}`},
		{"google-api-key", "AIza", `[\w-]{33,37}\b`},
		{"google-oauth-secret", "GOCSPX- ya29.", `[\w-]{24,}`},
		{"grafana-token", "glsa_ glc_", `\w{32,}`},
		{"groq-key", "gsk_", `[A-Za-z0-9]{40,}`},
		{"huggingface-token", "hf_", `[A-Za-z0-9]{30,}`},
		{"jwt", "eyJ", `[\w-]{8,1000}\.eyJ[\w-]{8,}\.[\w-]{8,}`},
		{"linear-key", "lin_api_", `[A-Za-z0-9]{32,}`},
		{"notion-token", "ntn_", `[A-Za-z0-9]{40,}`},
		{"npm-token", "npm_", `[A-Za-z0-9]{36,}`},
		{"openai-key", "sk-", `(?:proj|svcacct|admin)-[\w-]{24,}|[A-Za-z0-9]{20,}`},
		{"openrouter-key", "sk-or-v1-", `[0-9a-f]{40,}`},
		{"perplexity-key", "pplx-", `[A-Za-z0-9]{40,}`},
		{"pypi-token", "pypi-AgE", `[\w-]{40,}`},
		{"sendgrid-key", "SG.", `[\w-]{16,32}\.[\w-]{32,}`},
		{"sentry-token", "sntrys_ sntryu_", `[\w+/]{40,}`},
		{"shopify-token", "shpat_ shpss_ shpca_", `[0-9a-fA-F]{32}`},
		{"slack-token", "xoxb- xoxp- xoxa- xoxs- xoxr- xoxc- xapp-", `\d[A-Za-z0-9-]{16,}`},
		{"slack-webhook", "hooks.slack.com/services/", `T\w{6,}/B\w{6,}/\w{20,}`},
		{"stripe-key", "sk_live_ rk_live_ sk_test_ whsec_", `[A-Za-z0-9]{16,}`},
		{"supabase-token", "sbp_ sb_secret_", `[\w-]{30,}`},
		{"tavily-key", "tvly-", `(?:dev-|prod-)?[A-Za-z0-9]{28,}`},
		{"vault-token", "hvs. hvb.", `[\w-]{24,}`},
		{"xai-key", "xai-", `[A-Za-z0-9]{60,}`},
	} {
		rest := lazily(`^(?:` + family.rest + `)`)
		for prefix := range strings.FieldsSeq(family.prefixes) {
			table[prefix[0]] = append(table[prefix[0]], shape{family.kind, prefix, rest})
		}
	}
	return table
}()

// appendShaped adds the keys of a known shape within the run text[start:end].
func appendShaped(matches []Match, text string, start, end int) []Match {
	last := end - shortestKey
	if end-start >= shortestBulk && bulkAt(text[start:end]) > 0 {
		last = start + headOfBulk - shortestKey
	}
	for at := start; at <= last; at++ {
		if at-start > longestEscape && alphanumerics[text[at-1]] {
			at += alphanumerics.Span(text[at:last])
			continue
		}
		shapes := shapesByInitial[text[at]]
		if shapes == nil || at > start && alphanumerics[text[at-1]] && !endsInEscape(text[:at], start) {
			continue
		}
		for _, s := range shapes {
			rest, ok := strings.CutPrefix(text[at:end], s.prefix)
			if !ok {
				continue
			}
			if body := s.rest().FindString(rest); body != "" {
				length := len(s.prefix) + len(body)
				if !isPlaceholder(body) && !isWords(body) {
					matches = append(matches, Match{s.kind, at, at + length})
				}
				at += length - 1
				break
			}
		}
	}
	return matches
}

const longestEscape = len("u0020")

// endsInEscape reports whether text[start:] is the tail of an escape: \n, \u0020, %20, or a terminal's colour.
func endsInEscape(text string, start int) bool {
	if start == 0 {
		return false
	}
	switch tail := text[start:]; text[start-1] {
	case '\\':
		return len(tail) == 1 || len(tail) == longestEscape
	case '%':
		return len(tail) == 2
	case '[', ';':
		return strings.TrimLeft(tail, "0123456789") == "m"
	}
	return false
}

// isWords reports whether what follows a prefix is the rest of a name, as in sk-proj-settings-and-preferences.
func isWords(body string) bool {
	return strings.Trim(body, "abcdefghijklmnopqrstuvwxyz_-") == "" && strings.Count(body, "-")+strings.Count(body, "_") > 1
}

var privateKey = lazily(`-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:\s|\\+[nr])*((?:[\w-]+: .*\s+)*[A-Za-z0-9+/]{20}[A-Za-z0-9+/=\s\\]*)`)

func appendPrivateKeys(matches []Match, text string) []Match {
	const longestSample = 64 // the first line, which is much the same in every key
	if !strings.Contains(text, "PRIVATE KEY") {
		return matches
	}
	for _, at := range privateKey().FindAllStringSubmatchIndex(text, -1) {
		start, end := at[2], at[3]
		if isSample := end-start <= longestSample && strings.HasPrefix(text[end:], "..."); !isSample && !isPlaceholder(text[start:end]) {
			matches = append(matches, Match{PrivateKey, start, end})
		}
	}
	return matches
}
