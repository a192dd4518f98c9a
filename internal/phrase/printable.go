package phrase

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// IsHidden reports whether a terminal would obey the character rather than show it.
func IsHidden(r rune) bool {
	const lineSeparator, paragraphSeparator = '\u2028', '\u2029'
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == lineSeparator || r == paragraphSeparator
}

// Printable writes each hidden character as an escape such as \n or \x1b.
func Printable(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, IsHidden) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if IsHidden(r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// PrintableLines is [Printable] for text that is meant to have several lines.
func PrintableLines(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\t", " "), "\n")
	for i, line := range lines {
		lines[i] = Printable(line)
	}
	return strings.Join(lines, "\n")
}

// OneLine joins the lines of a catalog's prose, and makes them printable.
func OneLine(text string) string {
	return Printable(strings.Join(strings.Fields(text), " "))
}

// EachPrintable returns a new list, which is never nil, with [Printable] of each text.
func EachPrintable(texts []string) []string {
	printable := make([]string, len(texts))
	for i, text := range texts {
		printable[i] = Printable(text)
	}
	return printable
}
