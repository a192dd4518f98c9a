package syntax

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// refusals are spellings from other languages, longest first, with what to write instead.
var refusals = []struct{ text, hint string }{
	{"//", "there are no comments or integer division in a formula; divide with /"},
	{"/*", "there are no comments in a formula"},
	{"**", "there is no power operator; write x * x, or 1e3"},
	{"??", "use optional(x) to count an absent event as 0"},
	{"?:", "write both branches: c ? a : b"},
	{"&&", `write "and"`},
	{"||", `write "or"`},
	{"&", `write "and"`},
	{"|", `write "or"`},
	{"!", `write "not"`},
	{"=", "compare with =="},
	{"^", "there is no power operator; write x * x, or 1e3"},
	{"%", "there is no remainder operator; a percentage is 100 * a / b"},
	{"#", "there are no comments in a formula, and a param needs no #"},
	{`"`, "put an unusual name in backquotes"},
	{"'", "put an unusual name in backquotes"},
	{"@", "put an unusual name in backquotes"},
	{"[", "group with parentheses, and put an unusual name in backquotes"},
}

// A scanner masks the names and numbers of a formula.
type scanner struct {
	text   string
	masked []byte
	leaves []*Node // in source order
	// inProduct says that the next operand would be a factor or a divisor.
	inProduct bool
	afterLeaf bool
}

func scan(text string) (*scanner, *Error) {
	s := &scanner{text: text, masked: []byte(text), leaves: make([]*Node, 0, 8)}
	for at := s.skipSpace(0); at < len(text); at = s.skipSpace(at) {
		var err *Error
		switch c := text[at]; {
		case isDigit(c) || c == '.' && at+1 < len(text) && isDigit(text[at+1]):
			at, err = s.number(at)
		case isLetter(c) || c == '`':
			at, err = s.word(at)
		default:
			at, err = s.operator(at)
		}
		if err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *scanner) skipSpace(at int) int {
	for at < len(s.text) && strings.IndexByte(" \t\r\n", s.text[at]) >= 0 {
		at++
	}
	return at
}

func (s *scanner) leaf(n *Node, end int) (int, *Error) {
	if s.afterLeaf {
		return 0, &Error{n.Pos, fmt.Sprintf("missing operator before %q", s.text[n.Pos:end])}
	}
	s.leaves = append(s.leaves, n)
	for i := n.Pos; i < end; i++ {
		s.masked[i] = '_'
	}
	s.inProduct, s.afterLeaf = false, true
	return end, nil
}

func (s *scanner) number(start int) (int, *Error) {
	end := numberEnd(s.text, start)
	literal := s.text[start:end]
	digits := literal
	if len(literal) > 2 && literal[1]|0x20 == 'x' {
		digits += "p0"
	}
	value, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		return 0, &Error{start, fmt.Sprintf("number %.40q is malformed or too large", literal)}
	}
	number := &Node{Op: Number, Pos: start, Value: value}
	next := s.skipSpace(end)
	if next == len(s.text) || !isLetter(s.text[next]) && s.text[next] != '`' {
		return s.leaf(number, end)
	}
	name, nameEnd, fault := s.name(next)
	if fault != nil {
		return 0, fault
	}
	if s.text[next] != '`' && isKeyword(name) {
		if next == end {
			return 0, &Error{next, fmt.Sprintf("missing space before %q", name)}
		}
		return s.leaf(number, end)
	}
	if after := s.skipSpace(nameEnd); s.inProduct || after < len(s.text) && strings.IndexByte("*/(", s.text[after]) >= 0 {
		return 0, &Error{start, fmt.Sprintf("a weight without * works only as a term of a sum; write %s * %s", literal, Quote(name))}
	}
	return s.leaf(&Node{Op: Weight, Pos: start, Args: []*Node{number, {Op: Name, Pos: next, Name: name}}}, nameEnd)
}

func numberEnd(text string, at int) int {
	span := func(set string) {
		for at < len(text) && strings.IndexByte(set, text[at]) >= 0 {
			at++
		}
	}
	const hex = "0123456789abcdefABCDEF"
	if rest := text[at:]; len(rest) > 2 && rest[0] == '0' && rest[1]|0x20 == 'x' && strings.IndexByte(hex, rest[2]) >= 0 {
		at += 2
		span(hex)
		return at
	}
	span("0123456789_.")
	if at+1 < len(text) && text[at]|0x20 == 'e' {
		digit := at + 1
		if text[digit] == '+' || text[digit] == '-' {
			digit++
		}
		if digit < len(text) && isDigit(text[digit]) {
			at = digit
			span("0123456789")
		}
	}
	return at
}

func (s *scanner) name(start int) (name string, end int, err *Error) {
	if s.text[start] != '`' {
		end = nameEnd(s.text, start)
		return s.text[start:end], end, nil
	}
	length := strings.IndexAny(s.text[start+1:], "`\n")
	if length < 0 || s.text[start+1+length] != '`' {
		return "", 0, &Error{start, "this backquote is never closed"}
	}
	if length == 0 {
		return "", 0, &Error{start, "empty name"}
	}
	return s.text[start+1 : start+1+length], start + length + 2, nil
}

func nameEnd(text string, at int) int {
	for at < len(text) && (isNamePart(text[at]) || text[at] == '.' && at+1 < len(text) && isNamePart(text[at+1])) {
		at++
	}
	return at
}

func (s *scanner) word(start int) (int, *Error) {
	name, end, err := s.name(start)
	if err != nil {
		return 0, err
	}
	if s.text[start] != '`' {
		switch name {
		case "and", "or", "not":
			if name == "not" && s.afterLeaf {
				return 0, &Error{start, `missing "and" or "or" before "not"`}
			}
			s.inProduct, s.afterLeaf = false, false
			return end, nil
		case "if", "else":
			return 0, &Error{start, "write a condition as c ? a : b, not a if c else b"}
		case "true":
			return s.leaf(&Node{Op: Bool, Pos: start, Value: 1}, end)
		case "false":
			return s.leaf(&Node{Op: Bool, Pos: start}, end)
		}
	}
	return s.leaf(&Node{Op: Name, Pos: start, Name: name}, end)
}

func (s *scanner) operator(at int) (int, *Error) {
	rest := s.text[at:]
	s.afterLeaf = rest[0] == ')'
	if len(rest) > 1 && rest[1] == '=' && strings.IndexByte("<>=!", rest[0]) >= 0 {
		s.inProduct = false
		return at + 2, nil
	}
	if next := s.skipSpace(at + 1); rest[0] == '?' && next < len(s.text) && s.text[next] == ':' {
		rest = "?:"
	}
	for _, r := range refusals {
		if strings.HasPrefix(rest, r.text) {
			return 0, &Error{at, fmt.Sprintf("%q is not part of the language: %s", r.text, r.hint)}
		}
	}
	switch rest[0] {
	case '*', '/':
		s.inProduct = true
	case '+', '-': // a sign keeps the state, and after an operand it is already clear
	case '(', ')', ',', '?', ':', '<', '>':
		s.inProduct = false
	default:
		r, _ := utf8.DecodeRuneInString(rest)
		return 0, &Error{at, fmt.Sprintf("unexpected %q; put an unusual name in backquotes", r)}
	}
	return at + 1, nil
}

func isDigit(c byte) bool    { return c >= '0' && c <= '9' }
func isLetter(c byte) bool   { return c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' }
func isNamePart(c byte) bool { return isLetter(c) || isDigit(c) }

func isKeyword(word string) bool {
	switch word {
	case "and", "or", "not", "true", "false", "if", "else":
		return true
	}
	return false
}

// IsPlainName reports whether a formula can hold name without backquotes.
func IsPlainName(name string) bool {
	return name != "" && isLetter(name[0]) && nameEnd(name, 0) == len(name) && !isKeyword(name)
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
	if near := nearest(run); run != "" && strings.Contains(near, "-") {
		return fmt.Sprintf(" (%s is a subtraction; did you mean `%s`, in backquotes?)", run, near)
	}
	if near := nearest(n.Name); near != "" {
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
	if run := strings.Trim(text[start:end], "-"); strings.Contains(run, "-") {
		return run
	}
	return ""
}
