package export

import "example.com/metricc.git/internal/graph"

// Outside its domain, a function of PromQL gives NaN or an infinity, which a rule
// would record. So a comparison drops those series, before the call or after it.

// function prints a mathematical function.
func (p *rulePrinter) function(n *graph.Node) term {
	if p.program.Graph.IsOverConstants(n) {
		return p.noValue()
	}
	if n.Op == graph.Pow {
		base := p.operand(n.Args[0]).atLeast(atom)
		exponent := p.operand(n.Args[1]).atLeast(atom)
		return loosef("(%s ^ %s > -Inf) < Inf", base, exponent)
	}
	x := p.vectorAtom(n.Args[0])
	switch n.Op {
	case graph.Sqrt:
		return atomf("sqrt(%s >= 0)", x)
	case graph.Log:
		return atomf("ln(%s > 0)", x)
	case graph.Log2:
		return atomf("log2(%s > 0)", x)
	case graph.Log10:
		// PromQL's log10(1000) is just below 3, so a power of ten takes the nearest whole number.
		return loosef("(round(log10(%[1]s > 0)) and 10 ^ round(log10(%[1]s > 0)) == %[1]s) or log10(%[1]s > 0)", x)
	case graph.Exp:
		return loosef("exp(%s) < Inf", x)
	case graph.Floor:
		return atomf("floor(%s)", x)
	case graph.Ceil:
		return atomf("ceil(%s)", x)
	}
	// PromQL's round takes -2.5 to -2. It also adds 0.5 first, which is not exact.
	return loosef("floor(%[1]s >= 0) + (%[1]s - floor(%[1]s) >= bool 0.5)"+
		" or ceil(%[1]s) - (ceil(%[1]s) - %[1]s >= bool 0.5)", x)
}
