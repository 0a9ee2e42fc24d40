package secret

import (
	"slices"
	"strings"

	"mcploupe/engine/jsondoc"
)

// JSON returns v with the secrets in its strings and names masked, and every other byte as it was.
func (m *Masker) JSON(v jsondoc.Value) jsondoc.Value {
	shortest, givens := shortestText, m.givens()
	if len(givens) > 0 {
		shortest = shortestGiven
	}
	var edits []jsondoc.Edit
	var before, owner string // as they were sent: the string just before this part, and the one before the latest object
	for part := range v.All() {
		if part.Kind() == jsondoc.Object {
			owner = before
		}
		if part.Kind() != jsondoc.String {
			before = ""
			continue
		}
		raw := part.Raw()
		if len(raw) >= shortest+len(`""`) && (!isProtocolName(raw) && mayHold(raw) || mayHoldGiven(raw, givens)) || isTelling(before) || len(raw) > shortestKey && labelOf(before) >= doubtful {
			text := part.Str()
			masked := m.Text(text)
			if masked == text && followsName(part) {
				masked = byName(text, strings.Trim(before, `"`), strings.Trim(owner, `"`))
			}
			if masked != text {
				edits = append(edits, jsondoc.Edit{Old: part, New: jsondoc.Of(masked)})
			}
		}
		before = raw
	}
	return v.Replace(edits)
}

// mayHoldGiven is false only for a string, as it was sent, that holds none of them and has no escape by which it could.
func mayHoldGiven(raw string, givens []given) bool {
	return slices.ContainsFunc(givens, func(g given) bool { return strings.Contains(raw, g.text) || strings.Contains(g.text, `\`) })
}

// isProtocolName spares the search the long names that every stateless message has.
func isProtocolName(quoted string) bool {
	switch quoted {
	case `"io.modelcontextprotocol/protocolVersion"`, `"io.modelcontextprotocol/clientCapabilities"`,
		`"io.modelcontextprotocol/clientInfo"`, `"io.modelcontextprotocol/serverInfo"`, `"structuredContent"`:
		return true
	}
	return false
}

func followsName(part jsondoc.Value) bool {
	return strings.HasSuffix(strings.TrimSpace(part.Document()[:part.Offset()]), ":")
}

// isTelling reports whether a quoted name may make a secret of a value that is too short to be suspect.
func isTelling(quoted string) bool {
	switch quoted {
	case `"access_token"`, `"accessToken"`, `"refresh_token"`, `"refreshToken"`, `"id_token"`, `"client_secret"`, `"clientSecret"`,
		`"registration_access_token"`, `"api_key"`, `"apiKey"`, `"password"`, `"authorization"`, `"Authorization"`, `"default"`, `"const"`:
		return true
	}
	return false
}

// byName masks a member's value if its name calls it a secret. A default goes by the name of its schema, the owner.
func byName(text, name, owner string) string {
	const fewestSpacesInProse = 4 // which must stay for the rules to read
	switch {
	case name == "default" || name == "const":
		if !strings.Contains(text, " ") && labelOf(owner) == certain && (looksRandom(text) || looksChosen(text)) {
			return mask(Assigned, text)
		}
	case labelOf(name) == certain && looksRandom(text):
		return mask(Assigned, text)
	case isTelling(`"`+name+`"`) && !isPlaceholder(text) && strings.Count(text, " ") < fewestSpacesInProse:
		return mask(Field, text)
	}
	return text
}
