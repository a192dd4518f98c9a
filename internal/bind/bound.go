package bind

import (
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/syntax"
)

// A sign is what is known of a value's sign before any row is seen.
type sign int8

const (
	nonPositive sign = -1
	anySign     sign = 0
	nonNegative sign = 1
)

func signOf(v float64) sign {
	if v < 0 {
		return nonPositive
	}
	return nonNegative
}

func common(a, b sign) sign {
	if a != b {
		return anySign
	}
	return a
}

// join is the bound of a value that moves the same way as both a and b.
func join(a, b model.Bound) model.Bound {
	switch {
	case a == model.Exact || a == b:
		return b
	case b == model.Exact:
		return a
	}
	return model.Approximate
}

// through is what a bound becomes in a function whose slope has the given sign.
func through(bound model.Bound, slope sign) model.Bound {
	switch {
	case bound == model.Exact || slope == nonNegative:
		return bound
	case bound == model.Approximate || slope == anySign:
		return model.Approximate
	}
	return model.Lower + model.Upper - bound
}

// shape returns the bound and the sign of op over args.
func shape(op syntax.Op, args []Value) (model.Bound, sign) {
	a, b := args[0], args[len(args)-1]
	switch op {
	case syntax.Neg:
		return through(a.Bound, nonPositive), -a.sign
	case syntax.Abs:
		return through(a.Bound, a.sign), nonNegative
	case syntax.Add:
		return join(a.Bound, b.Bound), common(a.sign, b.sign)
	case syntax.Sub:
		return join(a.Bound, through(b.Bound, nonPositive)), common(a.sign, -b.sign)
	case syntax.Mul, syntax.Weight:
		return join(through(a.Bound, b.sign), through(b.Bound, a.sign)), a.sign * b.sign
	case syntax.Div:
		// A divisor that may change sign passes through a pole.
		return join(through(a.Bound, b.sign), through(b.Bound, -a.sign*b.sign*b.sign)), a.sign * b.sign
	case syntax.Cond:
		return join(through(a.Bound, anySign), join(args[1].Bound, b.Bound)), common(args[1].sign, b.sign)
	case syntax.Min, syntax.Max:
		decisive := nonNegative
		if op == syntax.Min {
			decisive = nonPositive
		}
		bound, result := a.Bound, a.sign
		for _, arg := range args[1:] {
			if bound = join(bound, arg.Bound); result == decisive || arg.sign == decisive {
				result = decisive
			} else {
				result = common(result, arg.sign)
			}
		}
		return bound, result
	}
	return through(join(a.Bound, b.Bound), anySign), nonNegative
}
