// Package phrase builds the pieces of English that messages share, and makes
// text from an input safe to print.
package phrase

import (
	"strconv"
	"strings"
	"unicode"
)

// List joins words as in "a, b and c", and shortens a long list.
func List(words []string) string {
	const shown = 24
	last := len(words) - 1
	switch {
	case last < 1:
		return strings.Join(words, "")
	case last >= shown:
		return strings.Join(words[:shown], ", ") + " and more"
	default:
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
}

// Clip cuts a text that is longer than maxBytes, without breaking a character, and puts "…" after it.
func Clip(text string, maxBytes int) string {
	if len(text) <= maxBytes {
		return text
	}
	return strings.ToValidUTF8(text[:maxBytes], "") + "…"
}

// Underscored keeps the ASCII letters, digits and underscores of a name, and puts
// one underscore for the other characters between them.
func Underscored(name string) string {
	isSeparator := func(r rune) bool {
		isInWord := r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r)
		return !isInWord || r > unicode.MaxASCII
	}
	return strings.Join(strings.FieldsFunc(name, isSeparator), "_")
}

// Count joins a number and a noun, as in "1 row" or "2,000 rows".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Grouped(strconv.Itoa(n)) + " " + noun
}

// Grouped puts commas between the thousands of a decimal number.
func Grouped(number string) string {
	whole, _, _ := strings.Cut(number, ".")
	signLength := len(whole) - len(strings.TrimLeft(whole, "+-"))
	for at := len(whole) - 3; at > signLength; at -= 3 {
		number = number[:at] + "," + number[at:]
	}
	return number
}
