package syntax

import (
	"errors"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
)

// MaxLength is the size limit of one formula, in bytes. expr-lang also stops
// at 10,000 operands and operators, or levels of nesting.
const MaxLength = 256 << 10

var binaryOps = map[string]Op{
	"+": Add, "-": Sub, "*": Mul, "/": Div, "and": And, "or": Or,
	"<": Less, "<=": LessEq, ">": Greater, ">=": GreaterEq, "==": Equal, "!=": NotEqual,
}

// Parse returns the tree of a formula, or its first fault.
func Parse(text string) (*Node, *Error) {
	if len(text) > MaxLength {
		return nil, limitError("formula is longer than the limit of %d KiB; split it into hidden metrics",
			MaxLength>>10)
	}
	var s scanner
	if fault := s.scan(text); fault != nil {
		return nil, fault
	}
	if s.skipSpace(0) == len(text) {
		return nil, errorAt(0, "empty formula")
	}
	tree, err := parser.Parse(string(s.masked))
	if err != nil {
		return nil, s.explain(err)
	}
	return s.lower(tree.Node)
}

// explain rewords an error of the parser, whose own message quotes the masked text.
func (s *scanner) explain(err error) *Error {
	located, ok := errors.AsType[*file.Error](err)
	if !ok {
		return errorAt(0, "%v", err)
	}
	if isTooLarge(located) {
		return limitError("formula is over the limit of 10,000 operands and operators, or levels of nesting; " +
			"split it into hidden metrics")
	}
	if err := s.checkParentheses(); err != nil {
		return err
	}
	last := len(strings.TrimRight(s.text, whiteSpace)) - 1
	if isEarlyEnd(located) {
		masked := string(s.masked)
		if strings.Count(masked, "?") > strings.Count(masked, ":") {
			return errorAt(last, "formula ends early: a condition needs both branches, c ? a : b")
		}
		return errorAt(last, "formula ends early: an operand is missing")
	}
	start := min(located.From, last)
	end := max(start+1, min(located.To, len(s.text)))
	token := s.text[start:end]
	switch s.masked[start] {
	case ':':
		return errorAt(start, "unexpected %q; put a name with a modifier in backquotes", token)
	case ',':
		return errorAt(start, "unexpected %q; write numbers with a decimal point and no grouping", token)
	}
	return errorAt(start, "unexpected %q", token)
}

// isTooLarge reports whether the parser stopped at one of its limits. expr-lang
// has one type for all its errors, so only the message tells them apart.
func isTooLarge(err *file.Error) bool {
	return strings.Contains(err.Message, "maximum") || strings.Contains(err.Message, "nest")
}

// isEarlyEnd reports whether the parser ran out of text.
func isEarlyEnd(err *file.Error) bool {
	return strings.Contains(err.Message, "EOF") || strings.Contains(err.Message, "end of")
}

// checkParentheses reports a parenthesis that has no partner.
func (s *scanner) checkParentheses() *Error {
	var open []int
	for at, c := range s.masked {
		switch c {
		case '(':
			open = append(open, at)
		case ')':
			if len(open) == 0 {
				return errorAt(at, `this ")" has no matching "("`)
			}
			open = open[:len(open)-1]
		}
	}
	if len(open) > 0 {
		return errorAt(open[len(open)-1], `this "(" is never closed`)
	}
	return nil
}

// lower converts expr-lang's tree of the masked text to ours, with the names and numbers put back.
func (s *scanner) lower(node ast.Node) (*Node, *Error) {
	pos := node.Location().From
	switch n := node.(type) {
	case *ast.IdentifierNode:
		if node, ok := s.leafAt(pos); ok {
			return node, nil
		}
	case *ast.UnaryNode:
		switch n.Operator {
		case "-":
			return s.operation(Neg, pos, n.Node)
		case "not":
			return s.operation(Not, pos, n.Node)
		case "+":
			return s.lower(n.Node)
		}
	case *ast.BinaryNode:
		if op, ok := binaryOps[n.Operator]; ok {
			return s.operation(op, pos, n.Left, n.Right)
		}
		// The scan refuses &&, so this is the parser's rewriting of a < x < b. Both sides
		// share the node of x, so walking nested chains would take exponential time.
		if n.Operator == "&&" {
			return nil, errorAt(n.Right.Location().From, "comparisons do not chain; write a < x and x < b")
		}
	case *ast.ConditionalNode:
		choice, err := s.operation(Cond, pos, n.Cond, n.Exp1, n.Exp2)
		if err != nil {
			return nil, err
		}
		choice.Pos = choice.Args[0].Pos
		return choice, nil
	case *ast.CallNode:
		return s.call(n)
	}
	return nil, errorAt(min(pos, len(s.text)-1), "this is not part of the language")
}

// leafAt returns the name or number that was masked at a byte offset.
func (s *scanner) leafAt(pos int) (*Node, bool) {
	i, found := slices.BinarySearchFunc(s.leaves, pos, func(l leaf, pos int) int { return l.node.Pos - pos })
	if !found {
		return nil, false
	}
	return s.leaves[i].node, true
}

func (s *scanner) call(n *ast.CallNode) (*Node, *Error) {
	pos := n.Callee.Location().From
	callee, found := s.leafAt(pos)
	if !found || callee.Op != Name {
		return nil, errorAt(pos, `missing operator before "("; multiply with *`)
	}
	f, known := functionNamed(callee.Name)
	if !known {
		return nil, unknownFunction(callee)
	}
	if !f.takes.allows(len(n.Arguments)) {
		return nil, errorAt(pos, "%s takes %s", f.name, f.takes)
	}
	if f.op.IsAggregate() {
		return s.aggregate(f.op, pos, n.Arguments[0])
	}
	return s.operation(f.op, pos, n.Arguments...)
}

func (s *scanner) operation(op Op, pos int, operands ...ast.Node) (*Node, *Error) {
	n := &Node{Op: op, Pos: pos, Args: make([]*Node, len(operands))}
	for i, operand := range operands {
		arg, err := s.lower(operand)
		if err != nil {
			return nil, err
		}
		n.Args[i] = arg
	}
	return n, nil
}
