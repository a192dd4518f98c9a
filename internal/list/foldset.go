package list

import (
	"strings"
	"unicode"
)

// A FoldSet holds names, and finds them in any letter case as [strings.EqualFold] does.
// It takes the place of [FindFold] where many names are looked up in a long list.
type FoldSet struct{ folded map[string]bool }

// NewFoldSet returns the set of the names.
func NewFoldSet(names []string) FoldSet {
	folded := make(map[string]bool, len(names))
	for _, name := range names {
		folded[fold(name)] = true
	}
	return FoldSet{folded: folded}
}

// Has reports whether the set has the name, in any letter case.
func (s FoldSet) Has(name string) bool { return s.folded[fold(name)] }

// fold replaces each letter with the lowest code point among its cases.
func fold(name string) string {
	return strings.Map(func(letter rune) rune {
		lowest := letter
		for other := unicode.SimpleFold(letter); other != letter; other = unicode.SimpleFold(other) {
			lowest = min(lowest, other)
		}
		return lowest
	}, name)
}
