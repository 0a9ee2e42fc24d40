package disguise_test

import (
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"mcploupe/engine/disguise"
)

func TestFold(t *testing.T) {
	for text, want := range map[string]string{
		"plain\ttext\n": "plain\ttext\n", "ｗｉｄｅ 𝐛𝐨𝐥𝐝 ﬁ": "wide bold fi", "cafe\u0301 crème": "cafe creme", "a\u200b\x00b\U000E0041": "ab",
		"раѕѕԝоrԁ ΤΟΚΕΝ": "password TOKEN", "ᴋᴇʏ ᴢ Ꭱ": "key z R", "“a”—b’s。、": `"a"-b's.,`, "密钥": "密钥",
	} {
		if got := disguise.Fold(text); got != want {
			t.Errorf("%q folds to %q, want %q", text, got, want)
		}
	}
}

func TestOriginsLeadBackToTheText(t *testing.T) {
	const text = "é ｋ\u200be\u0301y!"
	if from, to := disguise.Origins(text).Of(2, 5); text[from:to] != "ｋ\u200be\u0301y" {
		t.Errorf("got %q", text[from:to])
	}
}

func TestDecode(t *testing.T) {
	got := disguise.Decode("a c29tZSBoaWRkZW4gd29yZHM= b 6d6f72652068696464656e c iVBORw0KGgoAAAANSUhEUgAA internationalisationally")
	want := []disguise.Encoded{
		{Text: "some hidden words", Encoding: "base64", Start: 2, End: 26}, {Text: "more hidden", Encoding: "hexadecimal", Start: 29, End: 51},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestUnescape(t *testing.T) {
	for text, want := range map[string]string{`%61\x62\u0063&#100;&#x65;%20& 5%`: "abcde & 5%", `a%20b &amp; \n 100%`: ""} {
		if got := disguise.Unescape(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestInvisibleSkipsNoCharacterOfItsClasses(t *testing.T) {
	for r := rune(utf8.RuneSelf); r <= 0xffff; r++ {
		if unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) && !disguise.Invisible(r) {
			t.Errorf("%U is visible", r)
		}
	}
}
