package tomldoc

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// A stringStyle is one of TOML's four ways to write a string.
type stringStyle struct {
	quote     string
	multiline bool
	special   *stops // the bytes that may not stand for themselves
}

// stringStyles has the longer quotes first, since they start with the shorter ones.
var stringStyles = [...]stringStyle{
	{quote: `"""`, multiline: true, special: stopAt("\"\\")},
	{quote: `"`, special: stopAt("\"\\\n")},
	{quote: "'''", multiline: true, special: stopAt("'")},
	{quote: "'", special: stopAt("'\n")},
}

func isQuote(c byte) bool { return c == '"' || c == '\'' }

// styleOf returns the style of the string that text starts with, or nil if it starts with no quote.
func styleOf(text string) *stringStyle {
	for i := range stringStyles {
		if strings.HasPrefix(text, stringStyles[i].quote) {
			return &stringStyles[i]
		}
	}
	return nil
}

// closes reports whether rest starts with the closing quote. Of a run of more
// than three quotes, only the last three close a multi-line string.
func (style *stringStyle) closes(rest string) bool {
	if !strings.HasPrefix(rest, style.quote) {
		return false
	}
	return !style.multiline || !strings.HasPrefix(rest[1:], style.quote)
}

// plainString returns the string that text starts with, if it is of the usual kind that needs no
// decoding: between double quotes, on one line, not empty and without an escape.
func plainString(text string) (string, bool) {
	if text[0] != '"' {
		return "", false
	}
	length := strings.IndexByte(text[1:], '"')
	if length <= 0 {
		return "", false
	}
	plain := text[1 : 1+length]
	needsDecoding := strings.IndexByte(plain, '\\') >= 0 || strings.IndexByte(plain, '\n') >= 0
	return plain, !needsDecoding
}

// walkString decodes the string whose opening quote is at text[at]. It calls
// piece with each run of decoded bytes, and the offset that the run came from.
// It fails if the string is never closed.
func walkString(text string, at int, piece func(decoded string, from int)) (end int, failed bool) {
	style := styleOf(text[at:])
	at += len(style.quote)
	if style.multiline {
		// A line break right after the opening quote is not part of the string.
		body := strings.TrimPrefix(text[at:], "\r")
		body = strings.TrimPrefix(body, "\n")
		at = len(text) - len(body)
	}
	for {
		from := at
		at = style.special.next(text, at)
		if at == len(text) {
			return at, true
		}
		piece(text[from:at], from)
		rest := text[at:]
		switch {
		case rest[0] == '\n':
			return at, true
		case rest[0] == '\\':
			decoded, length := unescape(rest)
			piece(decoded, at)
			at += length
		case style.closes(rest):
			return at + len(style.quote), false
		default: // a quote inside a multi-line string
			piece(rest[:1], at)
			at++
		}
	}
}

// unescape decodes the escape that text starts with, and returns how many bytes of text it takes.
func unescape(text string) (decoded string, length int) {
	// A backslash before white space joins lines.
	afterBackslash := text[1:]
	afterSpace := strings.TrimLeft(afterBackslash, " \t\r\n")
	if len(afterSpace) < len(afterBackslash) {
		return "", len(text) - len(afterSpace)
	}
	if strings.HasPrefix(text, `\e`) { // TOML has this escape, and Go does not
		return "\x1b", len(`\e`)
	}
	r, _, rest, err := strconv.UnquoteChar(text, '"')
	if err != nil {
		return string(utf8.RuneError), 1
	}
	return string(r), len(text) - len(rest)
}

// Offset converts an index into a decoded string to an offset in the document,
// allowing for escapes and joined lines. pos is the offset of the string's
// opening quote. If there is no string there, the result is pos.
func Offset(text string, pos, index int) int {
	if pos >= len(text) || !isQuote(text[pos]) {
		return pos
	}
	offset := pos
	walkString(text, pos, func(piece string, from int) {
		if index >= 0 && piece != "" {
			offset = from + min(index, len(piece))
		}
		index -= len(piece)
	})
	return min(offset, len(text))
}
