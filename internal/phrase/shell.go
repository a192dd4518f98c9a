package phrase

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// ShellLine quotes words so that any POSIX shell gives them back exactly. The only control
// character in the result is a newline, where a word has one.
func ShellLine(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = shellWord(word)
	}
	return strings.Join(quoted, " ")
}

func shellWord(word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.,/=:+@"
	switch {
	case word == "":
		return "''"
	case strings.Trim(word, plain) == "":
		return word
	}
	var quoted strings.Builder
	for word != "" {
		var shown, hidden string
		shown, word = cutWhile(word, isShown)
		hidden, word = cutWhile(word, func(r rune) bool { return !isShown(r) })
		if shown != "" {
			quoted.WriteString("'" + strings.ReplaceAll(shown, "'", `'\''`) + "'")
		}
		if hidden != "" {
			quoted.WriteString(printfOf(hidden))
		}
	}
	return quoted.String()
}

// isShown reports whether a character can stand in quotes. A newline has to: the
// shell drops it from the end of a $(…), so printfOf cannot make one.
func isShown(r rune) bool { return r == '\n' || r != utf8.RuneError && !IsHidden(r) }

// cutWhile splits text before the first character that fails the test.
func cutWhile(text string, test func(rune) bool) (before, rest string) {
	rest = strings.TrimLeftFunc(text, test)
	return text[:len(text)-len(rest)], rest
}

// printfOf has the shell make the bytes from octal escapes. Not every sh knows $'\t'.
func printfOf(text string) string {
	var escapes strings.Builder
	for _, b := range []byte(text) {
		fmt.Fprintf(&escapes, `\%03o`, b)
	}
	return `"$(printf '` + escapes.String() + `')"`
}
