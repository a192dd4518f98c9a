package syntax

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// String prints the formula with the parentheses that it needs, so that it
// parses back to the same operations.
func (n *Node) String() string { return n.Format(nil) }

// Format is String with substitutions: where replace returns text for a node,
// that text stands for it.
func (n *Node) Format(replace func(*Node) string) string {
	p := printer{replace: replace}
	p.print(n, 0)
	return p.String()
}

type printer struct {
	strings.Builder
	replace func(*Node) string
}

const (
	levelCond = iota + 1
	levelOr
	levelAnd
	levelCompare
	levelSum
	levelProduct
	levelUnary
	levelAtom
)

func (n *Node) level() int {
	switch {
	case n.Op == Cond:
		return levelCond
	case n.Op == Or:
		return levelOr
	case n.Op == And || n.Op == Not:
		return levelAnd
	case n.Op.IsComparison():
		return levelCompare
	case n.Op == Add || n.Op == Sub:
		return levelSum
	case n.Op == Mul || n.Op == Div || n.Op == Weight:
		return levelProduct
	case n.Op == Neg:
		return levelUnary
	}
	return levelAtom
}

func (p *printer) print(n *Node, least int) {
	if p.replace != nil {
		if text := p.replace(n); text != "" {
			p.WriteString(text)
			return
		}
	}
	level := n.level()
	if level < least {
		p.WriteByte('(')
		defer p.WriteByte(')')
	}
	switch n.Op {
	case Number:
		p.WriteString(FormatNumber(n.Value))
	case Bool:
		p.WriteString(strconv.FormatBool(n.Value != 0))
	case Name:
		p.WriteString(Quote(n.Name))
	case Neg:
		p.WriteByte('-')
		p.print(n.Args[0], levelAtom)
	case Not:
		p.WriteString("not ")
		p.print(n.Args[0], levelAtom)
	case Cond:
		p.print(n.Args[0], levelOr)
		p.WriteString(" ? ")
		p.print(n.Args[1], levelOr)
		p.WriteString(" : ")
		p.print(n.Args[2], levelCond)
	case Min, Max, Abs, Optional:
		p.WriteString(n.Op.String() + "(")
		for i, arg := range n.Args {
			if i > 0 {
				p.WriteString(", ")
			}
			p.print(arg, 0)
		}
		p.WriteByte(')')
	default:
		left := level
		if n.Op.IsComparison() {
			left++
		}
		p.print(n.Args[0], left)
		p.WriteString(" " + n.Op.String() + " ")
		p.print(n.Args[1], level+1)
	}
}

var shortExponent = strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-")

// FormatNumber prints a finite number in full, as a formula would spell it.
func FormatNumber(v float64) string {
	if size := math.Abs(v); v == 0 || size >= 1e-4 && size < 1e15 {
		if plain := strconv.FormatFloat(v, 'f', -1, 64); len(plain) < 7 || len(strings.TrimRight(plain, "0")) > 1 {
			return plain
		}
	}
	return shortExponent.Replace(strconv.FormatFloat(v, 'e', -1, 64))
}

// FormatRounded is FormatNumber for people: whole numbers stay whole, and others keep six digits.
func FormatRounded(v float64) string {
	if math.Abs(v) >= 1e6 {
		return strconv.FormatFloat(math.Round(v), 'f', -1, 64)
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', 6, 64), 64) // it was just printed
	return FormatNumber(rounded)
}

// Locate returns the line and column of a byte offset, both from 1, with
// columns counted in characters.
func Locate(text string, offset int) (line, column int) {
	start := strings.LastIndexByte(text[:offset], '\n') + 1
	return strings.Count(text[:start], "\n") + 1, utf8.RuneCountInString(text[start:offset]) + 1
}

// Caret returns the line around a byte offset, shortened if it is long, above
// a line with a caret under the offset.
func Caret(text string, offset int) string {
	const reach = 60
	start := strings.LastIndexByte(text[:offset], '\n') + 1
	before, after := text[max(start, offset-reach):offset], text[offset:min(len(text), offset+reach)]
	if offset-reach > start {
		before = "…" + before
	}
	if end := strings.IndexAny(after, "\r\n"); end >= 0 {
		after = after[:end]
	} else if offset+reach < len(text) {
		after += "…"
	}
	visible := func(r rune) rune {
		if r < ' ' || r >= 0x7f && r < 0xa0 {
			return ' '
		}
		return r
	}
	before = strings.Map(visible, strings.ToValidUTF8(before, ""))
	after = strings.Map(visible, strings.ToValidUTF8(after, ""))
	return before + after + "\n" + strings.Repeat(" ", utf8.RuneCountInString(before)) + "^"
}
