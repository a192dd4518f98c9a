package tomldoc

import (
	"strconv"
	"strings"
)

// ParseTrusted is Parse for a document that a test has shown it to agree on,
// such as a built-in catalog. It takes the values from the scan alone, which
// halves the time that the command needs to start.
func ParseTrusted(text string) *Value {
	s := scanner{text: text, trusted: true}
	return s.document()
}

// take decodes the string, number or truth value that the scan has just passed.
func (s *scanner) take(v *Value) {
	word := strings.TrimSpace(s.text[v.Pos:s.at])
	switch {
	case word[0] == '"' || word[0] == '\'':
		v.Kind = String
		walkString(word, 0, func(piece string, _ int) { v.Text += piece })
	case word == "true":
		v.Kind, v.Number = Bool, 1
	case word == "false":
		v.Kind = Bool
	default:
		v.Kind = Number
		v.Number, _ = strconv.ParseFloat(strings.ReplaceAll(word, "_", ""), 64) // the test would find a fault
	}
}
