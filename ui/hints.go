package ui

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

func (l *look) hint(key, label string) string {
	return l.Accent.Render(key) + " " + l.Muted.Render(label)
}

// hints lists as many of the keys in force as fit. A list's search and way back, the restart and the help always do.
func (m *model) hints(width int) string {
	const gap = "  "
	var line, last string
	scopes := m.scopes()
	for i, b := range usable(scopes, m.typist() != nil) {
		switch hint := m.hint(b.keyName(), b.label) + gap; {
		case b.label == "" || b.off != "":
		case i == len(scopes)-1, b.keys == restartKeys, b.label == "search", b.keys == "esc" && scopes[i].title == inList:
			last += hint
		default:
			line += hint + "\n"
		}
	}
	var fitting string
	for hint := range strings.SplitSeq(line, "\n") {
		if ansi.StringWidth(fitting+hint+last) <= width+len(gap) {
			fitting += hint
		}
	}
	return strings.TrimSuffix(fitting+last, gap)
}
