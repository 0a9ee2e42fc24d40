package themes_test

import (
	"io"
	"testing"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"mcploupe/themes"
)

func TestTheSelectionHasAGroundOnlyBeyondSixteenColours(t *testing.T) {
	for profile, want := range map[termenv.Profile]string{termenv.ANSI: "\x1b[1;96mrow\x1b[0m", termenv.ANSI256: "\x1b[48;5;237mrow\x1b[0m"} {
		r := lipgloss.NewRenderer(io.Discard)
		r.SetColorProfile(profile)
		if got := themes.New(r, themes.Dark).Selected.Render("row"); got != want {
			t.Errorf("with %s it is %q, want %q", profile.Name(), got, want)
		}
	}
}
