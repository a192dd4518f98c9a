// Package wrap measures text in the columns of a terminal, breaks it into lines, and shortens it.
//
// Lines break at spaces. A command in backquotes is kept on one line if it can be, and is otherwise
// continued with backslashes, so that it works when it is pasted. Names lose their middle: first
// what is between brackets, as the arguments of a C++ template are.
package wrap

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// Width returns the number of columns that text takes.
func Width(text string) int {
	total := 0
	for _, r := range text {
		total += runeWidth(r)
	}
	return total
}

func runeWidth(r rune) int {
	const (
		firstCombiningMark = 0x300
		firstJamoVowel     = 0x1160 // these join the consonant before them in one Korean syllable
		lastJamoFinal      = 0x11ff
	)
	if r < firstCombiningMark {
		return 1
	}
	if unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf) || r >= firstJamoVowel && r <= lastJamoFinal {
		return 0
	}
	kind := width.LookupRune(r).Kind()
	if kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

// Text breaks text at spaces into lines of at most the given number of columns, or leaves it whole if
// that is 0. The lines after the first start with indent. A word that is longer than a line stays whole.
func Text(text string, columns int, indent string) string {
	f := filler{columns: columns, indent: indent}
	return f.fill(text)
}

// Tight is [Text] that also breaks a word that is longer than a line, unless that is part of a command.
func Tight(text string, columns int, indent string) string {
	f := filler{columns: columns, indent: indent, breaksWords: true}
	return f.fill(text)
}

// A filler adds words to lines.
type filler struct {
	columns     int
	indent      string
	breaksWords bool

	out     strings.Builder
	used    int // columns of the last line
	isBegun bool
}

func (f *filler) fill(text string) string {
	if f.columns <= 0 {
		return text
	}
	for more := true; more; {
		var words []string
		words, text, more = cutWords(text)
		whole := strings.Join(words, " ")
		fitsALine := len(f.indent)+Width(whole) <= f.columns
		switch {
		case len(words) > 1 && !fitsALine:
			f.addCommand(words)
		case f.breaksWords && !fitsALine:
			f.addInPieces(whole)
		default:
			f.add(whole, "")
		}
	}
	return f.out.String()
}

// add adds a word, on a new line if need be. continuation then ends the old line, and needs room on the new one.
func (f *filler) add(word, continuation string) {
	size := Width(word)
	gainsRoom := f.used > len(f.indent) || f.breaksWords
	switch {
	case !f.isBegun:
		f.isBegun = true
	case f.used+1+size+len(continuation) > f.columns && gainsRoom:
		f.breakLine(continuation)
	default:
		f.out.WriteByte(' ')
		f.used++
	}
	f.out.WriteString(word)
	f.used += size
}

func (f *filler) breakLine(continuation string) {
	f.out.WriteString(continuation + "\n" + f.indent)
	f.used = len(f.indent)
}

func (f *filler) addCommand(words []string) {
	if f.used > len(f.indent) {
		f.breakLine("")
		f.isBegun = false
	}
	for _, word := range words {
		f.add(word, ` \`)
	}
}

func (f *filler) addInPieces(word string) {
	const widestCharacter = 2
	for word != "" {
		piece := head(word, max(f.columns-len(f.indent), widestCharacter))
		word = word[len(piece):]
		f.add(piece, "")
		if word != "" {
			f.breakLine("")
			f.isBegun = false
		}
	}
}

// cutWords takes the first word off a text, or all the words of a command if one starts there.
func cutWords(text string) (words []string, rest string, more bool) {
	if strings.HasPrefix(text, "`metricc ") {
		words, rest, ok := cutCommand(text)
		if ok {
			return words, strings.TrimPrefix(rest, " "), rest != ""
		}
	}
	word, rest, more := strings.Cut(text, " ")
	return []string{word}, rest, more
}

// cutCommand splits a command in backquotes as a shell does. The last word takes the punctuation after it.
func cutCommand(text string) (words []string, rest string, ok bool) {
	var quote byte // that is open, or 0
	start := 0
	for i := 1; i < len(text); i++ {
		c := text[i]
		switch {
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '\'' || c == '"':
			quote = c
		case c == '\\':
			i++
		case c == ' ':
			words = append(words, text[start:i])
			start = i + 1
		case c == '`':
			punctuation, _, _ := strings.Cut(text[i:], " ")
			end := i + len(punctuation)
			return append(words, text[start:end]), text[end:], true
		}
	}
	return nil, "", false
}
