package tomldoc

import (
	"strconv"
	"strings"
)

// ParseTrusted is a faster Parse that checks nothing: it takes the values from
// the scan and skips the decoder, which halves the time that the command needs
// to start. Use it only for a document, such as a built-in catalog, on which a
// test shows that it agrees with Parse.
func ParseTrusted(text string) *Value {
	var parser TrustedParser
	return parser.Parse(text)
}

// A TrustedParser is [ParseTrusted] for one document after another, all in the same memory. The zero value works.
type TrustedParser struct{ slab slab }

// Parse decodes a document. The values of the one before become invalid, but not their strings.
func (p *TrustedParser) Parse(text string) *Value {
	p.slab.reuse()
	s := scanner{text: text, trusted: true, slab: &p.slab}
	return s.document()
}

// setFromWord decodes a number, true or false.
func (v *Value) setFromWord(word string) {
	switch word {
	case "true", "false":
		v.setBool(word == "true")
	default:
		number, _ := strconv.ParseFloat(strings.ReplaceAll(word, "_", ""), 64) // the document is trusted
		v.setNumber(number)
	}
}
