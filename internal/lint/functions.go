package lint

import (
	"math"

	"example.com/metricc.git/internal/fault"
	"example.com/metricc.git/internal/graph"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/syntax"
	"example.com/metricc.git/internal/unit"
)

// maxExponent is the largest power that a unit is raised to. Beyond it, the unit is unknown.
const maxExponent = 16

// inferFunction is infer for the functions that do not keep their argument's unit.
func (in inference) inferFunction(n *syntax.Node) quantity {
	argument := in.infer(n.Args[0])
	if argument.literal {
		if value, ok := in.constant(n); ok {
			return ofNumber(value) // pow(2, 20) is a factor like any other
		}
	}
	switch n.Op {
	case syntax.Sqrt:
		return argument.raisedTo(0.5)
	case syntax.Pow:
		in.needPlain(n, "exponent", in.infer(n.Args[1]))
		exponent, ok := in.constant(n.Args[1])
		if !ok || math.Abs(exponent) > maxExponent {
			return quantity{}
		}
		return argument.raisedTo(exponent)
	}
	in.needPlain(n, "argument", argument)
	return known(unit.Unit{})
}

// needPlain warns if an operand of the call is known to have a unit.
func (in inference) needPlain(call *syntax.Node, role string, q quantity) {
	const message = "the %s of %s must be a plain number, but its unit is %v; divide it by a value in that unit"
	switch {
	case q.fractional:
		in.warn(call.Pos, fault.UnitMismatch, message, role, call.Op, fractionalUnit)
	case q.hasDimensions && !q.SameDimensions(unit.Unit{}):
		in.warn(call.Pos, fault.UnitMismatch, message, role, call.Op, q.Dimensions)
	}
}

// constant returns the value of a formula that is made of numbers and consts alone.
func (in inference) constant(n *syntax.Node) (value float64, ok bool) {
	switch n.Op {
	case syntax.Number, syntax.Bool:
		return n.Value, true
	case syntax.Name:
		def := in.formula.Refs[n.Name]
		return def.Value, def.Kind == model.Const && def.HasValue
	case syntax.Optional:
		return in.constant(n.Args[0])
	}
	var g graph.Graph
	var args []graph.ID
	for _, arg := range n.Args {
		operand, isConstant := in.constant(arg)
		if !isConstant {
			return 0, false
		}
		args = append(args, g.Const(operand))
	}
	return g.Known(g.Lower(n.Op, args...))
}

// fractionalUnit stands in a message for a unit that cannot be spelled.
const fractionalUnit = "a fractional power of a unit"

// raisedTo returns q to a constant power.
func (q quantity) raisedTo(exponent float64) quantity {
	raised, whole := q.Pow(exponent)
	// A root of a fractional power is fractional too. Any other power of it may be whole.
	isRoot := exponent != 0 && math.Mod(1/exponent, 1) == 0
	result := quantity{
		Unit:          raised,
		hasDimensions: q.hasDimensions && whole,
		hasScale:      q.hasScale,
		literal:       q.literal,
		fractional:    q.hasDimensions && !whole || q.fractional && isRoot,
		isProduct:     q.isProduct && whole,
	}
	for _, number := range q.numbers {
		factor, _ := number.Pow(exponent) // a number has no dimensions
		result.numbers = append(result.numbers, factor)
	}
	return result
}

// onlyOneIsFractional reports whether one of two units is known to have a fractional power, and the other to have none.
func onlyOneIsFractional(a, b quantity) bool {
	return a.fractional && b.hasDimensions || b.fractional && a.hasDimensions
}
