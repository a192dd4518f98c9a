package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Locate returns the line and column of a byte offset, both from 1, with
// columns counted in characters.
func Locate(text string, offset int) (line, column int) {
	start := lineStart(text, offset)
	line = strings.Count(text[:start], "\n") + 1
	column = utf8.RuneCountInString(text[start:offset]) + 1
	return line, column
}

func lineStart(text string, offset int) int {
	return strings.LastIndexByte(text[:offset], '\n') + 1
}

// Caret returns the line around a byte offset, shortened if it is long, above
// a line with a caret under the offset.
func Caret(text string, offset int) string {
	const reach = 60 // bytes shown on each side of the offset
	before := text[lineStart(text, offset):offset]
	if len(before) > reach {
		before = "…" + before[len(before)-reach:]
	}
	after := text[offset:]
	if len(after) > reach {
		after = after[:reach] + "…"
	}
	lineEnd := strings.IndexAny(after, "\r\n")
	if lineEnd >= 0 {
		after = after[:lineEnd]
	}
	before = displayable(before)
	indent := strings.Repeat(" ", utf8.RuneCountInString(before))
	return before + displayable(after) + "\n" + indent + "^"
}

// displayable drops broken characters and turns control characters into spaces, so that a caret lines up.
func displayable(text string) string {
	blankControl := func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}
	return strings.Map(blankControl, strings.ToValidUTF8(text, ""))
}
