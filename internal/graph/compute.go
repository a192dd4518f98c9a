package graph

import "math"

// NoValue is the one NaN that evaluation returns, so that every path gives the same bits.
func NoValue() float64 { return math.Float64frombits(math.MaxUint64) }

// Finite reports whether v is a value. NaN or an infinity times 0 is NaN.
func Finite(v float64) bool { return v*0 == 0 }

// Settle maps what is not finite to NoValue, and -0 to 0.
func Settle(v float64) float64 {
	if !Finite(v) {
		return NoValue()
	}
	return v + 0 // -0 + 0 is 0
}

// Compute is the definition of each operation. Operands that are not finite
// have no value.
func Compute(op Op, a, b, c float64) float64 {
	switch op {
	case Add:
		return Settle(a + b)
	case Sub:
		return Settle(a - b)
	case Mul:
		return Settle(float64(a * b)) // the conversion forbids a fused multiply-add
	case Neg:
		return Settle(-a)
	case Abs:
		return Settle(math.Abs(a))
	case Not:
		return Settle(1 - a)
	case Select:
		return Settle(Choose(a, b, c))
	case And:
		if a == 0 || b == 0 {
			return 0
		}
		return Settle(min(a, b))
	case Or:
		if a == 1 || b == 1 {
			return 1
		}
		return Settle(max(a, b))
	case Sqrt, Pow, Log, Log2, Log10, Exp, Floor, Ceil, Round:
		return computeFunction(op, a, b)
	}
	// The other operations could turn an infinity or a NaN back into a number.
	if !Finite(a) || !Finite(b) {
		return NoValue()
	}
	switch op {
	case Div:
		return Settle(a / b)
	case Min:
		return Settle(min(a, b))
	case Max:
		return Settle(max(a, b))
	case Less:
		return truth(a < b)
	case LessEq:
		return truth(a <= b)
	case Equal:
		return truth(a == b)
	}
	return truth(a != b)
}

// Choose returns the branch that condition takes, or its NaN if it has no value.
func Choose(condition, then, otherwise float64) float64 {
	switch condition {
	case 1:
		return then
	case 0:
		return otherwise
	}
	return condition
}

func truth(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// Values computes the nodes in live, one by one, into values, which has a
// place for every node. It is for finding out why a result is what it is.
func (g *Graph) Values(values []float64, live []ID, inputs []float64) {
	for _, id := range live {
		n := &g.Nodes[id]
		switch n.Op {
		case Const:
			values[id] = Settle(n.Value)
		case Input:
			values[id] = Settle(inputs[n.Index])
		case Absent:
			values[id] = NoValue()
		default:
			values[id] = Compute(n.Op, values[n.Args[0]], values[n.Args[1]], values[n.Args[2]])
		}
	}
}

// Deciders returns the operands that decided the value of n. It leaves out the
// branch that was not taken, and the other side of an And or an Or that one side
// decided. values must hold the conditions among the operands of n. The result
// may use the memory of buffer.
func (n *Node) Deciders(values []float64, buffer *[MaxOperands]ID) []ID {
	switch n.Op {
	case Select:
		buffer[0] = n.Args[0]
		condition := values[n.Args[0]]
		if math.IsNaN(condition) {
			return buffer[:1]
		}
		buffer[1] = n.branch(condition)
		return buffer[:2]
	case And, Or:
		for i, arg := range n.Args[:2] {
			if shortCircuits(n.Op, values[arg]) {
				return n.Args[i : i+1]
			}
		}
	}
	return n.Operands()
}

// Slopes computes the derivative of each live node with respect to one input
// column, at the point that Values computed. slopes has a place for every node.
// Constants and conditions have the slope 0. Where the operands of Min or Max
// are equal, the first one counts.
//
// The conversions to float64 forbid a fused multiply-add, with which terms that cancel would leave a remainder.
func (g *Graph) Slopes(slopes, values []float64, live []ID, column int) {
	for _, id := range live {
		n := &g.Nodes[id]
		a, b := values[n.Args[0]], values[n.Args[1]]
		da, db := slopes[n.Args[0]], slopes[n.Args[1]]
		var slope float64
		switch n.Op {
		case Input:
			if int(n.Index) == column {
				slope = 1
			}
		case Neg:
			slope = -da
		case Abs:
			slope = math.Copysign(1, a) * da
		case Add:
			slope = da + db
		case Sub:
			slope = da - db
		case Mul:
			slope = float64(da*b) + float64(a*db)
		case Div:
			// This is (da*b - a*db) / b², without the square, which could overflow.
			quotient := values[id]
			slope = (da - float64(quotient*db)) / b
		case Min, Max:
			slope = db
			if values[id] == a {
				slope = da
			}
		case Select:
			then, otherwise := slopes[n.Args[1]], slopes[n.Args[2]]
			slope = Choose(a, then, otherwise)
		case Pow:
			slope = powerSlope(values[id], a, b, da, db)
		case Sqrt, Log, Log2, Log10, Exp, Floor, Ceil, Round:
			if da != 0 { // the slope of sqrt is infinite at 0
				slope = functionSlope(n.Op, a, values[id]) * da
			}
		}
		slopes[id] = slope
	}
}
