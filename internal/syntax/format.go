package syntax

import (
	"strconv"
	"strings"
)

// String prints the formula with the parentheses that it needs, so that it
// parses back to the same operations.
func (n *Node) String() string { return n.Format(nil) }

// Format is String with substitutions: where replace returns text for a node,
// that text stands for it.
func (n *Node) Format(replace func(*Node) string) string {
	p := printer{replace: replace}
	p.print(n, levelAny)
	return p.String()
}

type printer struct {
	strings.Builder
	replace func(*Node) string
}

// The levels of precedence, from the loosest to the tightest.
const (
	levelAny = iota
	levelCond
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

// print writes n, in parentheses if its level of precedence is below least.
func (p *printer) print(n *Node, least int) {
	if p.replace != nil {
		text := p.replace(n)
		if text != "" {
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
	default:
		if n.Op.IsFunction() {
			p.printCall(n)
		} else {
			p.printBinary(n)
		}
	}
}

func (p *printer) printCall(n *Node) {
	p.WriteString(n.Op.String() + "(")
	for i, arg := range n.Args {
		if i > 0 {
			p.WriteString(", ")
		}
		p.print(arg, levelAny)
	}
	p.WriteByte(')')
}

// printBinary writes an operator that groups to the left, as in a - b - c.
func (p *printer) printBinary(n *Node) {
	leftLevel := n.level()
	rightLevel := leftLevel + 1
	if n.Op.IsComparison() {
		leftLevel = rightLevel // comparisons do not chain
	}
	p.print(n.Args[0], leftLevel)
	p.WriteString(" " + n.Op.String() + " ")
	p.print(n.Args[1], rightLevel)
}
