package syntax

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// foreignOperators are spellings from other languages, longest first, with what to write instead.
var foreignOperators = []struct{ text, hint string }{
	{"//", "there are no comments or integer division in a formula; divide with /"},
	{"/*", "there are no comments in a formula"},
	{"**", "there is no power operator; write pow(x, 2), or 1e3"},
	{"??", "use optional(x) to count an absent event as 0"},
	{"?:", "write both branches: c ? a : b"},
	{"&&", `write "and"`},
	{"||", `write "or"`},
	{"&", `write "and"`},
	{"|", `write "or"`},
	{"!", `write "not"`},
	{"=", "compare with =="},
	{"^", "there is no power operator; write pow(x, 2), or 1e3"},
	{"%", "there is no remainder operator; a percentage is 100 * a / b"},
	{"#", "there are no comments in a formula, and a param is written without #"},
	{`"`, "put an unusual name in backquotes"},
	{"'", "put an unusual name in backquotes"},
	{"@", "put an unusual name in backquotes"},
	{"[", "group with parentheses, and put an unusual name in backquotes"},
}

const (
	whiteSpace    = " \t\r\n"
	decimalDigits = "0123456789"
	hexDigits     = "0123456789abcdefABCDEF"
)

// A scanner masks the names and numbers of a formula. Each method that reads a
// token takes the offset of its start, and returns the offset after its end.
type scanner struct {
	text   string
	masked []byte // text, with underscores in place of each leaf
	leaves []leaf // in source order
	pool   pool

	inProduct    bool // the next operand would be a factor or a divisor
	afterOperand bool // the last token was a leaf or ")", so an operator must follow
}

// A leaf is a name, a number, a truth value or a weighted name.
type leaf struct {
	node   *Node
	length int // of its text
}

// scan reads a formula. It reuses the memory of the formula before, apart from its nodes.
func (s *scanner) scan(text string) *Error {
	s.text = text
	s.masked = append(s.masked[:0], text...)
	s.leaves = s.leaves[:0]
	s.inProduct = false
	s.afterOperand = false
	for at := s.skipSpace(0); at < len(text); at = s.skipSpace(at) {
		var err *Error
		switch {
		case s.startsNumber(at):
			at, err = s.number(at)
		case s.startsName(at):
			at, err = s.word(at)
		default:
			at, err = s.operator(at)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// isOneOf reports whether the text has a byte at the offset, and that byte is in set.
func (s *scanner) isOneOf(at int, set string) bool {
	return at < len(s.text) && strings.IndexByte(set, s.text[at]) >= 0
}

// skip returns the first offset from at on whose byte is not in set.
func (s *scanner) skip(at int, set string) int {
	for s.isOneOf(at, set) {
		at++
	}
	return at
}

func (s *scanner) skipSpace(at int) int {
	for at < len(s.text) && isSpace(s.text[at]) {
		at++
	}
	return at
}

func (s *scanner) startsNumber(at int) bool {
	return isDigit(s.text[at]) || s.text[at] == '.' && s.isOneOf(at+1, decimalDigits)
}

func (s *scanner) startsHex(at int) bool {
	return s.text[at] == '0' && s.isOneOf(at+1, "xX") && s.isOneOf(at+2, hexDigits)
}

func (s *scanner) startsName(at int) bool {
	return at < len(s.text) && (isLetter(s.text[at]) || s.text[at] == '`')
}

// addLeaf records n, and masks its text up to end.
func (s *scanner) addLeaf(n *Node, end int) (int, *Error) {
	if s.afterOperand {
		return 0, errorAt(n.Pos, "missing operator before %q", s.text[n.Pos:end])
	}
	s.leaves = append(s.leaves, leaf{node: n, length: end - n.Pos})
	for i := n.Pos; i < end; i++ {
		s.masked[i] = '_'
	}
	s.inProduct = false
	s.afterOperand = true
	return end, nil
}

// number reads a number, together with the name after it if the number is a weight, as in 10 L1m.
func (s *scanner) number(start int) (int, *Error) {
	end := s.numberEnd(start)
	literal := s.text[start:end]
	digits := literal
	if s.startsHex(start) {
		digits += "p0" // ParseFloat reads hexadecimal only with an exponent
	}
	value, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		return 0, errorAt(start, "number %.40q is malformed or too large", literal)
	}
	number := s.pool.node(Node{Op: Number, Pos: start, Value: value})

	nameStart := s.skipSpace(end)
	if !s.startsName(nameStart) {
		return s.addLeaf(number, end)
	}
	name, nameEnd, fault := s.name(nameStart)
	if fault != nil {
		return 0, fault
	}
	if s.text[nameStart] != '`' && isKeyword(name) {
		if nameStart == end {
			return 0, errorAt(nameStart, "missing space before %q", name)
		}
		return s.addLeaf(number, end)
	}
	// Readers would disagree on whether a / 10 b divides or multiplies by b.
	if s.inProduct || s.isOneOf(s.skipSpace(nameEnd), "*/(") {
		return 0, errorAt(start, "a number can multiply a name without * only in a term of a sum; write %s * %s",
			literal, Quote(name))
	}
	weighted := s.pool.node(Node{Op: Name, Pos: nameStart, Name: name})
	return s.addLeaf(s.pool.operation(Weight, start, number, weighted), nameEnd)
}

func (s *scanner) numberEnd(start int) int {
	if s.startsHex(start) {
		return s.skip(start+len("0x"), hexDigits)
	}
	end := s.skip(start, decimalDigits+"_.")
	if !s.isOneOf(end, "eE") {
		return end
	}
	exponent := end + 1
	if s.isOneOf(exponent, "+-") {
		exponent++
	}
	if !s.isOneOf(exponent, decimalDigits) {
		return end // the e starts a name
	}
	return s.skip(exponent, decimalDigits)
}

// name reads a plain or a backquoted name, and returns it without the backquotes.
func (s *scanner) name(start int) (name string, end int, err *Error) {
	if s.text[start] != '`' {
		end = plainNameEnd(s.text, start)
		return s.text[start:end], end, nil
	}
	name, _, closed := strings.Cut(s.text[start+1:], "`")
	if !closed || strings.Contains(name, "\n") {
		return "", 0, errorAt(start, "this backquote is never closed")
	}
	if name == "" {
		return "", 0, errorAt(start, "empty name")
	}
	return name, start + len(name) + len("``"), nil
}

// word reads a name or a keyword.
func (s *scanner) word(start int) (int, *Error) {
	name, end, err := s.name(start)
	if err != nil {
		return 0, err
	}
	if s.text[start] != '`' {
		switch name {
		case "and", "or", "not":
			if name == "not" && s.afterOperand {
				return 0, errorAt(start, `missing "and" or "or" before "not"`)
			}
			s.inProduct = false
			s.afterOperand = false
			return end, nil
		case "if", "else":
			return 0, errorAt(start, "write a condition as c ? a : b, not a if c else b")
		case "true":
			return s.addLeaf(&Node{Op: Bool, Pos: start, Value: 1}, end)
		case "false":
			return s.addLeaf(&Node{Op: Bool, Pos: start}, end)
		}
	}
	return s.addLeaf(s.pool.node(Node{Op: Name, Pos: start, Name: name}), end)
}

// operator reads an operator or a punctuation mark, and refuses those that the language does not have.
func (s *scanner) operator(at int) (int, *Error) {
	rest := s.text[at:]
	s.afterOperand = rest[0] == ')'
	if s.isOneOf(at, "<>=!") && s.isOneOf(at+1, "=") {
		s.inProduct = false
		return at + len("=="), nil
	}
	if rest[0] == '?' && s.isOneOf(s.skipSpace(at+1), ":") {
		rest = "?:" // expr-lang would accept it with spaces inside, too
	}
	for i := range foreignOperators {
		foreign := &foreignOperators[i]
		if rest[0] == foreign.text[0] && strings.HasPrefix(rest, foreign.text) {
			return 0, errorAt(at, "%q is not part of the language: %s", foreign.text, foreign.hint)
		}
	}
	if strings.HasPrefix(rest, ".`") {
		return 0, errorAt(at, "put the whole name in the backquotes, as in `new.cpu-clock`")
	}
	switch rest[0] {
	case '*', '/':
		s.inProduct = true
	case '+', '-':
		// A sign, as in a * -b, stays in its product. After an operand, inProduct is already false.
	case '(', ')', ',', '?', ':', '<', '>':
		s.inProduct = false
	default:
		r, _ := utf8.DecodeRuneInString(rest)
		return 0, errorAt(at, "unexpected %q; put an unusual name in backquotes", r)
	}
	return at + 1, nil
}
