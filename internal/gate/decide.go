package gate

import (
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/syntax"
)

// maxPieces bounds the work for one sample. A condition that needs more stays undecided.
const maxPieces = 200

// A decider evaluates a condition over all the values that its operands allow.
type decider struct {
	*Gate
	wanted    interval // alwaysTrue or alwaysFalse
	results   []catalog.Result
	unchanged []bool // for each name, or nil; see [Gate.PassesIfUnchanged]
	pieces    int    // that have been tried
}

// isAlways reports whether the condition has the wanted outcome for all the values that the results allow.
func (g *Gate) isAlways(wanted interval, results []catalog.Result, unchanged []bool) bool {
	allowed := make([]interval, len(results))
	for i := range results {
		allowed[i] = allowedBy(&results[i], g.operands[i].mayBeNegative)
	}
	d := &decider{Gate: g, wanted: wanted, results: results, unchanged: unchanged}
	return d.isWantedIn(allowed, 0)
}

// isWantedIn splits the intervals while that may help. Interval arithmetic takes each use
// of a name for another number, so at first "x > 20 and x < 15" looks as if it could be true.
func (d *decider) isWantedIn(allowed []interval, depth int) bool {
	d.pieces++
	outcome := d.evaluate(d.root, allowed)
	if outcome != either || d.pieces >= maxPieces {
		return outcome == d.wanted
	}
	var wide []int
	for i, each := range allowed {
		if each.hasValue() && !each.isPoint() {
			wide = append(wide, i)
		}
	}
	if wide == nil {
		return false
	}
	split := wide[depth%len(wide)]
	lower := slices.Clone(allowed)
	upper := slices.Clone(allowed)
	lower[split], upper[split] = allowed[split].halves()
	return d.isWantedIn(lower, depth+1) && d.isWantedIn(upper, depth+1)
}

func (d *decider) evaluate(n *syntax.Node, allowed []interval) interval {
	if n.Op.IsComparison() {
		allowed = d.withTwinsPinned(n, allowed)
	}
	args := make([]interval, len(n.Args))
	for i, arg := range n.Args {
		args[i] = d.evaluate(arg, allowed)
	}
	switch n.Op {
	case syntax.Number, syntax.Bool:
		return point(n.Value)
	case syntax.Name:
		return allowed[slices.Index(d.names, n.Name)]
	case syntax.And:
		return args[0].and(args[1])
	case syntax.Or:
		return args[0].or(args[1])
	case syntax.Cond:
		return choose(args[0], args[1], args[2])
	}
	for _, arg := range args {
		if !arg.hasValue() {
			return noValue
		}
	}
	return apply(n.Op, args)
}

// withTwinsPinned ignores the bound of a value if the comparison has its twin too. The two rest on
// one formula, so they are assumed to have the same bias. A gap in the data is not shared, so it still counts.
func (d *decider) withTwinsPinned(comparison *syntax.Node, allowed []interval) []interval {
	used := make([]bool, len(d.names))
	for n := range comparison.Names() {
		used[slices.Index(d.names, n.Name)] = true
	}
	pinned := slices.Clone(allowed)
	for i, o := range d.operands {
		usesBothTwins := o.hasTwin && used[i] && used[o.twin]
		if !usesBothTwins || d.results[i].Incomplete {
			continue
		}
		pinned[i] = point(d.results[i].Value)
		if d.unchanged != nil && d.unchanged[i] {
			pinned[i] = point(d.results[o.twin].Value)
		}
	}
	return pinned
}

func choose(condition, ifTrue, ifFalse interval) interval {
	switch condition {
	case alwaysTrue:
		return ifTrue
	case alwaysFalse:
		return ifFalse
	case either:
		return ifTrue.union(ifFalse)
	}
	return noValue
}

// apply takes operands that all have a value.
func apply(op syntax.Op, args []interval) interval {
	switch op {
	case syntax.Optional:
		return args[0]
	case syntax.Neg:
		return args[0].negated()
	case syntax.Abs:
		return args[0].absolute()
	case syntax.Not:
		return args[0].not()
	case syntax.Add:
		return args[0].plus(args[1])
	case syntax.Sub:
		return args[0].plus(args[1].negated())
	case syntax.Mul, syntax.Weight:
		return args[0].times(args[1])
	case syntax.Div:
		return args[0].over(args[1])
	case syntax.Min:
		return fold(args, interval.smaller)
	case syntax.Max:
		return fold(args, interval.larger)
	case syntax.Less:
		return args[0].less(args[1])
	case syntax.Greater:
		return args[1].less(args[0])
	case syntax.LessEq:
		return args[1].less(args[0]).not()
	case syntax.GreaterEq:
		return args[0].less(args[1]).not()
	case syntax.Equal:
		return args[0].equal(args[1])
	case syntax.NotEqual:
		return args[0].equal(args[1]).not()
	}
	return applyFunction(op, args)
}

func fold(args []interval, join func(interval, interval) interval) interval {
	result := args[0]
	for _, arg := range args[1:] {
		result = join(result, arg)
	}
	return result
}
