package syntax

import (
	"fmt"
	"strings"
)

func isDigit(c byte) bool    { return c >= '0' && c <= '9' }
func isLetter(c byte) bool   { return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c == '_' }
func isSpace(c byte) bool    { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }
func isNamePart(c byte) bool { return isLetter(c) || isDigit(c) }

// plainNameEnd returns the offset after the name without backquotes that starts at text[at].
func plainNameEnd(text string, at int) int {
	for ; at < len(text); at++ {
		if isNamePart(text[at]) {
			continue
		}
		isInnerDot := text[at] == '.' && at+1 < len(text) && isNamePart(text[at+1])
		if !isInnerDot {
			break
		}
	}
	return at
}

func isKeyword(word string) bool {
	switch word {
	case "and", "or", "not", "true", "false", "if", "else":
		return true
	}
	return false
}

// IsPlainName reports whether a formula can hold name without backquotes.
func IsPlainName(name string) bool {
	return name != "" && isLetter(name[0]) && plainNameEnd(name, 0) == len(name) && !isKeyword(name)
}

// Quote returns name as a formula must spell it.
func Quote(name string) string {
	if IsPlainName(name) {
		return name
	}
	return "`" + name + "`"
}

// NameHint returns the remedy for the unknown name n of a formula, in
// parentheses after a space, or "". nearest returns the known name that is
// closest to its argument, or "".
func NameHint(text string, n *Node, nearest func(string) string) string {
	run := hyphenated(text, n.Pos)
	near := nearest(run)
	if run != "" && strings.Contains(near, "-") {
		return fmt.Sprintf(" (%s is a subtraction; did you mean `%s`, in backquotes?)", run, near)
	}
	near = nearest(n.Name)
	if near != "" {
		return fmt.Sprintf(" (did you mean %q?)", Quote(near))
	}
	if run != "" {
		return fmt.Sprintf(" (%s is a subtraction; a name with a hyphen needs backquotes)", run)
	}
	return ""
}

// hyphenated returns the run of names and hyphens around pos, or "".
func hyphenated(text string, pos int) string {
	joined := func(c byte) bool { return isNamePart(c) || c == '-' || c == '.' }
	start, end := pos, pos
	for start > 0 && joined(text[start-1]) {
		start--
	}
	for end < len(text) && joined(text[end]) {
		end++
	}
	run := strings.Trim(text[start:end], "-")
	if strings.Contains(run, "-") {
		return run
	}
	return ""
}
