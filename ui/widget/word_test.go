package widget_test

import (
	"strings"
	"testing"

	"mcploupe/ui/widget"
)

func TestAWordIsFoundInAnyCaseWhereverItStands(t *testing.T) {
	for at := 32<<10 - 16; at < 32<<10+4; at++ {
		text := strings.Repeat("x", at) + "ÉCLAIR Привет İzmir" + strings.Repeat("x", 40<<10)
		for word, want := range map[string]bool{"éclair": true, "éClair пРИВЕТ": true, "İZMIR": true, "éclairs": false, "eclair": false} {
			if widget.NewWord(word).In(text) != want {
				t.Errorf("%q at %d: found is not %t", word, at, want)
			}
		}
	}
}
