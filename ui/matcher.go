package ui

import (
	"slices"
	"strings"

	"mcploupe/ui/widget"
)

// matcher holds the words of a search.
type matcher []widget.Word

func newMatcher(query string) (words matcher) {
	for word := range strings.FieldsSeq(query) {
		words = append(words, widget.NewWord(word))
	}
	return words
}

// matches reports whether each word is in one of the texts.
func (words matcher) matches(texts ...string) bool {
	return !slices.ContainsFunc(words, func(word widget.Word) bool { return !slices.ContainsFunc(texts, word.In) })
}
