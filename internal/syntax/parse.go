package syntax

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"

	"example.com/metricc.git/internal/spell"
)

// MaxLength is the size limit of one formula, in bytes. expr-lang also stops
// at 10,000 operands and operators, or levels of nesting.
const MaxLength = 256 << 10

var binaryOps = map[string]Op{
	"+": Add, "-": Sub, "*": Mul, "/": Div, "and": And, "or": Or,
	"<": Less, "<=": LessEq, ">": Greater, ">=": GreaterEq, "==": Equal, "!=": NotEqual,
}

var functions = map[string]Op{"min": Min, "max": Max, "abs": Abs, "optional": Optional}

// Parse returns the tree of a formula, or its first fault.
func Parse(text string) (*Node, *Error) {
	if len(text) < 256 && IsPlainName(text) { // as most bindings are
		return &Node{Op: Name, Name: text}, nil
	}
	if len(text) > MaxLength {
		return nil, &Error{0, fmt.Sprintf("formula is longer than the limit of %d KiB; split it into hidden metrics", MaxLength>>10)}
	}
	s, fault := scan(text)
	if fault != nil {
		return nil, fault
	}
	if s.skipSpace(0) == len(text) {
		return nil, &Error{0, "empty formula"}
	}
	tree, err := parser.Parse(string(s.masked))
	if err != nil {
		return nil, s.explain(err)
	}
	return s.lower(tree.Node)
}

// explain rewords a parser error, which can speak only of the masked text.
func (s *scanner) explain(err error) *Error {
	var located *file.Error
	if !errors.As(err, &located) {
		return &Error{0, err.Error()}
	}
	if strings.Contains(located.Message, "maximum") || strings.Contains(located.Message, "nest") {
		return &Error{0, "formula is past the limit of 10,000 terms or levels; split it into hidden metrics"}
	}
	var open []int
	for at, c := range s.masked {
		switch {
		case c == '(':
			open = append(open, at)
		case c == ')' && len(open) == 0:
			return &Error{at, `this ")" closes nothing`}
		case c == ')':
			open = open[:len(open)-1]
		}
	}
	if len(open) > 0 {
		return &Error{open[len(open)-1], `this "(" is never closed`}
	}
	last := len(strings.TrimRight(s.text, " \t\r\n")) - 1
	at := min(located.From, last)
	if strings.Contains(located.Message, "EOF") || strings.Contains(located.Message, "end of") {
		if strings.Count(string(s.masked), "?") > strings.Count(string(s.masked), ":") {
			return &Error{last, "formula ends early: a condition needs both branches, c ? a : b"}
		}
		return &Error{last, "formula ends early: an operand is missing"}
	}
	message := fmt.Sprintf("unexpected %q", s.text[at:max(at+1, min(located.To, len(s.text)))])
	switch s.masked[at] {
	case ':':
		message += "; put a name with a modifier in backquotes"
	case ',':
		message += "; write numbers with a decimal point and no grouping"
	}
	return &Error{at, message}
}

func (s *scanner) lower(node ast.Node) (*Node, *Error) {
	pos := node.Location().From
	switch n := node.(type) {
	case *ast.IdentifierNode:
		if leaf := s.leafAt(pos); leaf != nil {
			return leaf, nil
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
		// The parser shares the middle operand of a chain, so walking one is exponential.
		if n.Operator == "&&" {
			return nil, &Error{n.Right.Location().From, "comparisons do not chain; write a < x and x < b"}
		}
	case *ast.ConditionalNode:
		condition, err := s.operation(Cond, pos, n.Cond, n.Exp1, n.Exp2)
		if err == nil {
			condition.Pos = condition.Args[0].Pos
		}
		return condition, err
	case *ast.CallNode:
		return s.call(n)
	}
	return nil, &Error{min(pos, len(s.text)-1), "this is not part of the language"}
}

func (s *scanner) leafAt(pos int) *Node {
	if i, found := slices.BinarySearchFunc(s.leaves, pos, func(leaf *Node, pos int) int { return leaf.Pos - pos }); found {
		return s.leaves[i]
	}
	return nil
}

func (s *scanner) call(n *ast.CallNode) (*Node, *Error) {
	pos := n.Callee.Location().From
	callee := s.leafAt(pos)
	if callee == nil || callee.Op != Name {
		return nil, &Error{pos, `missing operator before "("; multiply with *`}
	}
	op, ok := functions[callee.Name]
	switch {
	case !ok:
		return nil, &Error{pos, fmt.Sprintf("unknown function %q%s; there are min, max, abs and optional",
			callee.Name, spell.Hint(callee.Name, maps.Keys(functions)))}
	case (op == Min || op == Max) && len(n.Arguments) < 2:
		return nil, &Error{pos, callee.Name + " takes two or more arguments"}
	case (op == Abs || op == Optional) && len(n.Arguments) != 1:
		return nil, &Error{pos, callee.Name + " takes one argument"}
	}
	return s.operation(op, pos, n.Arguments...)
}

func (s *scanner) operation(op Op, pos int, operands ...ast.Node) (*Node, *Error) {
	n := &Node{Op: op, Pos: pos, Args: make([]*Node, len(operands))}
	for i, operand := range operands {
		var err *Error
		if n.Args[i], err = s.lower(operand); err != nil {
			return nil, err
		}
	}
	return n, nil
}
