package formula

import (
	"strconv"

	"example.com/metricc.git/internal/graph"
	"example.com/metricc.git/internal/syntax"
)

// The vendors' formulas use numbers as conditions and conditions as numbers.
// Our language keeps the two apart, so the parser converts with these functions.

// IsCondition reports whether n is true or false, and not a number.
func (p *Pool) IsCondition(n *syntax.Node) bool {
	switch n.Op {
	case syntax.Bool, syntax.And, syntax.Or, syntax.Not:
		return true
	case syntax.Name:
		return p.isBoolean[n.Pos]
	}
	return n.Op.IsComparison()
}

// asCondition makes a number true if it is not 0.
func (p *Pool) asCondition(n *syntax.Node) *syntax.Node {
	switch {
	case p.IsCondition(n):
		return n
	case n.Op != syntax.Number:
		return p.Node(syntax.NotEqual, n, p.Number(0))
	}
	return p.Bool(n.Value != 0)
}

// logical joins two conditions. If both are constants, so is the result.
func (p *Pool) logical(op syntax.Op, left, right *syntax.Node) *syntax.Node {
	if left.Op != syntax.Bool || right.Op != syntax.Bool {
		return p.Node(op, left, right)
	}
	switch op {
	case syntax.And:
		return p.Bool(left.Value == 1 && right.Value == 1)
	case syntax.Or:
		return p.Bool(left.Value == 1 || right.Value == 1)
	}
	return p.Bool(left != right)
}

// asNumber makes a condition 1 if it is true, and otherwise 0.
func (p *Pool) asNumber(n *syntax.Node) *syntax.Node {
	if p.IsCondition(n) {
		return p.Node(syntax.Cond, n, p.Number(1), p.Number(0))
	}
	return n
}

// constantTruth evaluates a condition that is a constant, or compares two numbers with < or >.
func constantTruth(n *syntax.Node) (truth, constant bool) {
	if n.Op == syntax.Bool {
		return n.Value == 1, true
	}
	if n.Op != syntax.Less && n.Op != syntax.Greater {
		return false, false
	}
	left, right := n.Args[0], n.Args[1]
	if left.Op != syntax.Number || right.Op != syntax.Number {
		return false, false
	}
	if n.Op == syntax.Less {
		return left.Value < right.Value, true
	}
	return left.Value > right.Value, true
}

// comparison builds "left op right". It rewrites "name / 100 > 0.2" as "name > 20",
// so that a threshold reads in the metric's own unit.
func (p *Pool) comparison(op syntax.Op, left, right *syntax.Node) *syntax.Node {
	if left.Op == syntax.Div && right.Op == syntax.Number {
		dividend, divisor := left.Args[0], left.Args[1]
		isScaledName := dividend.Op == syntax.Name && divisor.Op == syntax.Number && divisor.Value > 0
		limit, ok := roundedProduct(right.Value, divisor.Value)
		if isScaledName && ok {
			return p.Node(op, dividend, p.Number(limit))
		}
	}
	return p.Node(op, left, right)
}

// roundedProduct drops the last digits of a × b, so that 0.07 × 100 is 7. ok is false if it overflows.
func roundedProduct(a, b float64) (product float64, ok bool) {
	const digits = 14
	product, err := strconv.ParseFloat(strconv.FormatFloat(a*b, 'g', digits, 64), 64)
	return product, err == nil && graph.Finite(product)
}
