package export

import "example.com/metricc.git/internal/graph"

// Both databases fail the whole query on an argument outside a function's domain, and PostgreSQL
// also on a result of EXP or POWER that is too large or too small. So each call has a guard.

// The natural logarithms of the smallest and the largest float64 above 0, rounded inwards.
const (
	lowestExponent  = "-745"
	highestExponent = "709.78271289"
)

// function prints a mathematical function.
func (p *sqlPrinter) function(n *graph.Node) term {
	if p.Graph.IsOverConstants(n) {
		return p.null()
	}
	x := p.typed(n.Args[0]).atLeast(atom)
	switch n.Op {
	case graph.Sqrt:
		return atomf("SQRT(CASE WHEN %[1]s >= 0 THEN %[1]s END)", x)
	case graph.Pow:
		return sqlPower(x, p.typed(n.Args[1]).atLeast(atom))
	case graph.Log:
		return sqlLogarithm("LN", x)
	case graph.Log2:
		return p.binaryLog(x)
	case graph.Log10:
		return sqlLogarithm("LOG10", x)
	case graph.Exp:
		return atomf("CASE WHEN %[1]s < %[2]s THEN 0 WHEN %[1]s <= %[3]s THEN EXP(%[1]s) END",
			x, lowestExponent, highestExponent)
	case graph.Floor:
		return atomf("FLOOR(%s)", x)
	case graph.Ceil:
		return atomf("CEIL(%s)", x)
	}
	return p.round(x)
}

func sqlLogarithm(name, x string) term {
	return atomf("%s(CASE WHEN %[2]s > 0 THEN %[2]s END)", name, x)
}

func sqlPower(base, exponent string) term {
	logarithm := loosef("%s * LN(NULLIF(ABS(%s), 0))", exponent, base)
	return atomf("CASE WHEN %[1]s = 0 THEN CASE WHEN %[2]s > 0 THEN 0 WHEN %[2]s = 0 THEN 1 END"+
		" WHEN %[1]s < 0 AND %[2]s <> FLOOR(%[2]s) THEN NULL"+
		" WHEN %[3]s < %[4]s THEN 0"+
		" WHEN %[3]s <= %[5]s THEN POWER(%[1]s, %[2]s) END",
		base, exponent, logarithm.text, lowestExponent, highestExponent)
}

// binaryLog is exact for a power of two. PostgreSQL has no LOG2, and a quotient of logarithms is not exact.
func (p *sqlPrinter) binaryLog(x string) term {
	const highestPower = 1023 // of two, in a float64
	if p.Dialect == duckDB {
		return sqlLogarithm("LOG2", x)
	}
	quotient := loosef("%s / LN(CAST(2 AS %s))", sqlLogarithm("LN", x).text, p.double)
	return atomf("CASE WHEN %[1]s = POWER(2, LEAST(ROUND(%[2]s), %[3]d)) THEN ROUND(%[2]s) ELSE %[2]s END",
		x, quotient.text, highestPower)
}

// round takes a half away from zero. PostgreSQL's ROUND takes it to the even neighbour.
func (p *sqlPrinter) round(x string) term {
	if p.Dialect == duckDB {
		return atomf("ROUND(%s)", x)
	}
	return atomf("CASE WHEN ABS(%[1]s - TRUNC(%[1]s)) = 0.5 THEN TRUNC(%[1]s) + SIGN(%[1]s) ELSE ROUND(%[1]s) END", x)
}
