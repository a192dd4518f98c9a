package export

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/metricc.git/internal/graph"
)

// PromQL has no conditional. A comparison without "bool" keeps the series for
// which it holds, "x and y" keeps those of x that y has too, and "x or y" fills
// the gaps of x from y. Min, max, logic and branches are built from these.

// repeatedInPromQL returns the operands that define prints twice.
func repeatedInPromQL(n *graph.Node) []graph.ID {
	switch n.Op {
	case graph.Min, graph.Max, graph.And, graph.Or, graph.Log10, graph.Round:
		return n.Operands()
	case graph.Select:
		return n.Args[:1] // the condition
	}
	return nil
}

func (p *rulePrinter) isConst(id graph.ID) bool { return p.program.Graph.Nodes[id].Op == graph.Const }

// operand returns a node for a place that takes a scalar or a vector.
func (p *rulePrinter) operand(id graph.ID) term {
	if value, ok := p.program.Graph.Known(id); ok {
		return constant(value)
	}
	return p.vector(id)
}

// vector returns a node for a place that needs labels, which a scalar lacks.
func (p *rulePrinter) vector(id graph.ID) term {
	switch {
	case p.series[id] != "":
		return atomTerm(p.series[id])
	case p.isConst(id):
		return arithmetic(graph.Mul, p.operand(id), p.everyGroup())
	}
	return p.define(id)
}

// vectorAtom is the text of vector, in parentheses unless it is an atom.
func (p *rulePrinter) vectorAtom(id graph.ID) string { return p.vector(id).atLeast(atom) }

// everyGroup returns a series that is 1 for each group. The first call prints its
// rule, so a caller must build an expression before it starts to print its own rule.
func (p *rulePrinter) everyGroup() term {
	if p.ones == "" {
		p.ones = p.record(p.taken.unique("one"), p.aggregate("group", p.selector()), nil)
	}
	return atomTerm(p.ones)
}

// noValue returns a vector that is always empty.
func (p *rulePrinter) noValue() term { return loosef("%s < 0", p.everyGroup().text) }

// define returns the expression that computes a node from its operands. The node is not a constant.
func (p *rulePrinter) define(id graph.ID) term {
	n := &p.program.Graph.Nodes[id]
	if n.Op.IsFunction() {
		return p.function(n)
	}
	a, b := n.Args[0], n.Args[1]
	switch n.Op {
	case graph.Input:
		rule := p.program.ruleOf(id)
		if rule != "" {
			return p.level(p.program.Columns[n.Index], rule)
		}
		return p.increase(p.program.Columns[n.Index])
	case graph.Absent:
		return p.noValue()
	case graph.Neg:
		return loosef("-%s", p.vectorAtom(a))
	case graph.Abs:
		return atomf("abs(%s)", p.vector(a).text)
	case graph.Not:
		return loosef("1 - %s", p.vectorAtom(a))
	case graph.And:
		return loosef("%[1]s == 0 or %[2]s == 0 or %[1]s * %[2]s", p.vectorAtom(a), p.vectorAtom(b))
	case graph.Or:
		return loosef("%[1]s == 1 or %[2]s == 1 or %[1]s * %[2]s", p.vectorAtom(a), p.vectorAtom(b))
	case graph.Select:
		condition := p.vectorAtom(a)
		then := p.vectorAtom(n.Args[1])
		otherwise := p.vectorAtom(n.Args[2])
		return loosef("(%s and %s == 1) or (%s and %s == 0)", then, condition, otherwise, condition)
	}
	return p.defineOverNumbers(n.Op, a, b)
}

// defineOverNumbers is define for an operation on two numbers.
func (p *rulePrinter) defineOverNumbers(op graph.Op, a, b graph.ID) term {
	if p.isConst(a) && p.isConst(b) {
		return p.noValue() // the graph would have folded the step if it had a value
	}
	switch op {
	case graph.Add, graph.Sub, graph.Mul:
		return arithmetic(op, p.operand(a), p.operand(b))
	case graph.Div:
		return arithmetic(op, p.operand(a), p.divisor(b))
	case graph.Min, graph.Max:
		return p.extreme(op, a, b)
	}
	return comparison(promQLComparison(op), p.operand(a), p.operand(b))
}

// divisor is operand, without the series that are 0.
func (p *rulePrinter) divisor(id graph.ID) term {
	if p.program.Graph.IsNonZeroConst(id) {
		return p.operand(id)
	}
	return loosef("%s != 0", p.vectorAtom(id))
}

// extreme prints a Min or a Max, of which at most one operand is a constant.
func (p *rulePrinter) extreme(op graph.Op, a, b graph.ID) term {
	if p.isConst(a) {
		a, b = b, a // a clamp takes its scalar last
	}
	switch {
	case p.isConst(b) && op == graph.Min:
		return atomf("clamp_max(%s, %s)", p.vector(a).text, p.operand(b).text)
	case p.isConst(b):
		return atomf("clamp_min(%s, %s)", p.vector(a).text, p.operand(b).text)
	case op == graph.Min:
		return loosef("%[1]s <= %[2]s or %[2]s < %[1]s", p.vectorAtom(a), p.vectorAtom(b))
	}
	return loosef("%[1]s >= %[2]s or %[2]s > %[1]s", p.vectorAtom(a), p.vectorAtom(b))
}

// promQLComparison returns the operator that gives 1 or 0, rather than filtering.
func promQLComparison(op graph.Op) string {
	switch op {
	case graph.Less:
		return "< bool"
	case graph.LessEq:
		return "<= bool"
	case graph.Equal:
		return "== bool"
	}
	return "!= bool"
}

// increase returns the count of an event over the window, for each group.
func (p *rulePrinter) increase(event string) term {
	selector := p.selector(matcher(p.EventLabel, event))
	return p.aggregate("sum", fmt.Sprintf("increase(%s[%s])", selector, p.window))
}

func (p *rulePrinter) aggregate(operator, expr string) term {
	return atomf("%s by (%s) (%s)", operator, strings.Join(p.By, ", "), expr)
}

// selector selects the counter series that have these matchers and those of the options.
func (p *rulePrinter) selector(matchers ...string) string {
	for _, label := range slices.Sorted(maps.Keys(p.Match)) {
		matchers = append(matchers, matcher(label, p.Match[label]))
	}
	if strings.ContainsAny(p.Series, "_:") {
		return p.Series + "{" + strings.Join(matchers, ", ") + "}"
	}
	// A single word could be read as a keyword, such as "sum". In a matcher it is safe.
	matchers = append(matchers, matcher("__name__", p.Series))
	return "{" + strings.Join(matchers, ", ") + "}"
}

func matcher(label, value string) string { return label + "=" + strconv.QuoteToASCII(value) }
