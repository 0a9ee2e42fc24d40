// Package themes names colours and glyphs by their role.
package themes

import (
	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
)

// Palette holds a colour for each role.
type Palette struct {
	Accent, Muted, Good, High, Medium, Low lipgloss.TerminalColor
	Border                                 lipgloss.TerminalColor
	// Selection is the background of the row under the cursor. Without one, that row is
	// bold in the accent colour, or reversed in a palette that dims nothing.
	Selection lipgloss.TerminalColor
}

// Terminal uses the terminal's own colours, which suit its background without our asking what that is.
var Terminal = Palette{
	Accent: lipgloss.ANSIColor(6), Muted: lipgloss.ANSIColor(8), Good: lipgloss.ANSIColor(2),
	High: lipgloss.ANSIColor(1), Medium: lipgloss.ANSIColor(3), Low: lipgloss.ANSIColor(4), Border: lipgloss.ANSIColor(8),
}

// Neutral has middle tones, which can be read on a background that is not known.
var Neutral = Palette{
	Accent: shade("#1796b3", "31", "6"), Muted: shade("#7e8497", "244", "8"), Good: shade("#3d9c4a", "71", "2"),
	High: shade("#e5505e", "167", "1"), Medium: shade("#bd8410", "136", "3"), Low: shade("#6485e8", "69", "5"),
	Border: shade("#747a8c", "243", "8"),
}

// Dark is for a dark background.
var Dark = Palette{
	Accent: shade("#6cc7d9", "80", "14"), Muted: shade("#8a90a6", "246", "8"), Good: shade("#93cf82", "114", "10"),
	High: shade("#f47c8a", "210", "9"), Medium: shade("#e6b865", "179", "11"), Low: shade("#8fabf5", "111", "12"),
	Border: shade("#474c63", "239", "8"), Selection: shade("#2f364f", "237", ""),
}

// Light is for a light background, on which the cyan and the yellow of sixteen colours cannot be read.
var Light = Palette{
	Accent: shade("#08718a", "24", "4"), Muted: shade("#666c7e", "242", "8"), Good: shade("#26762f", "28", "2"),
	High: shade("#c4243b", "160", "1"), Medium: shade("#966000", "130", "5"), Low: shade("#3558c9", "26", "4"),
	Border: shade("#b9becd", "250", "7"), Selection: shade("#dce5f2", "254", ""),
}

// BrightContrast is the high-contrast palette for a dark background: nothing is dimmed.
var BrightContrast = Palette{
	Accent: shade("#00ffff", "51", "14"), Muted: none, Good: shade("#5fff5f", "83", "10"),
	High: shade("#ff8787", "210", "9"), Medium: shade("#ffff00", "226", "11"), Low: shade("#afd7ff", "153", "14"), Border: none,
}

// DeepContrast is the high-contrast palette for a light background.
var DeepContrast = Palette{
	Accent: shade("#00005f", "17", "4"), Muted: none, Good: shade("#005f00", "22", "2"),
	High: shade("#870000", "88", "1"), Medium: shade("#5f3f00", "58", "5"), Low: shade("#0000af", "19", "4"), Border: none,
}

// Mono has no colour at all.
var Mono = Palette{Accent: none, Muted: none, Good: none, High: none, Medium: none, Low: none, Border: none}

var none = lipgloss.NoColor{}

func shade(exact, of256, of16 string) lipgloss.TerminalColor {
	return lipgloss.CompleteColor{TrueColor: exact, ANSI256: of256, ANSI: of16}
}

// Name is a theme as the user chooses it.
type Name string

// The themes.
const (
	NameAuto     Name = "auto"
	NameDark     Name = "dark"
	NameLight    Name = "light"
	NameContrast Name = "high-contrast"
	NameMono     Name = "mono"
)

// Names lists the themes.
var Names = []Name{NameAuto, NameDark, NameLight, NameContrast, NameMono}

// Background is what is known of the terminal's background.
type Background uint8

// The backgrounds.
const (
	UnknownBackground Background = iota
	DarkBackground
	LightBackground
)

// Adapts reports whether the theme's colours depend on the background.
func (n Name) Adapts() bool { return n.Palette(DarkBackground) != n.Palette(LightBackground) }

// Palette returns the theme's colours on a background.
func (n Name) Palette(on Background) Palette {
	switch {
	case n == NameMono:
		return Mono
	case n == NameContrast && on == LightBackground:
		return DeepContrast
	case n == NameContrast:
		return BrightContrast
	case n == NameDark, n != NameLight && on == DarkBackground:
		return Dark
	case n == NameLight, on == LightBackground:
		return Light
	}
	return Neutral
}

// Theme holds a style for each role.
type Theme struct {
	Plain, Strong, Accent, Muted, Good, High, Medium, Low lipgloss.Style
	// Marked is the part of the evidence that is at fault, and Match the part of a text that a search found.
	Marked, Match lipgloss.Style
	// Title heads what has the focus, and Border frames what has not.
	Title, Border lipgloss.Style
	// Selected is the row under the cursor. GlyphCursor goes with it, for where there is no colour.
	Selected lipgloss.Style
	// Key, String, Number and Literal are the tokens of JSON.
	Key, String, Number, Literal lipgloss.Style
}

// New returns the styles of a palette on one output.
func New(r *lipgloss.Renderer, p Palette) *Theme {
	plain := r.NewStyle()
	selected := plain.Foreground(p.Accent).Bold(true)
	switch {
	case p.Selection != nil && r.ColorProfile() != termenv.ANSI: // none of sixteen colours is a ground for all the others
		selected = plain.Background(p.Selection)
	case p.Muted == none:
		selected = plain.Reverse(true)
	}
	return &Theme{
		Plain: plain, Strong: plain.Bold(true), Accent: plain.Foreground(p.Accent), Muted: plain.Foreground(p.Muted),
		Good: plain.Foreground(p.Good), High: plain.Foreground(p.High), Medium: plain.Foreground(p.Medium),
		Low: plain.Foreground(p.Low), Marked: plain.Foreground(p.High).Underline(true), Match: plain.Foreground(p.Medium).Reverse(true),
		Title: plain.Foreground(p.Accent).Bold(true), Border: plain.Foreground(p.Border), Selected: selected,
		Key: plain.Foreground(p.Accent), String: plain.Foreground(p.Good), Number: plain.Foreground(p.Medium), Literal: plain.Foreground(p.Low),
	}
}

// Glyphs carry their meaning without colour.
const (
	GlyphHigh     = "✖"
	GlyphMedium   = "▲"
	GlyphLow      = "•"
	GlyphInfo     = "○"
	GlyphPass     = "✓"
	GlyphUnjudged = "·"
	GlyphCursor   = "▌"
	GlyphFolded   = "▸"
	GlyphUnfolded = "▾"
)
