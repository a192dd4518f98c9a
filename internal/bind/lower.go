package bind

import (
	"slices"

	"example.com/metricc.git/internal/graph"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/syntax"
)

// Lower lowers a formula, and all that it uses.
func (b *Binder) Lower(source *model.Formula) *Formula {
	f := &Formula{Source: source}
	f.Value = b.lower(f, source.Root)
	switch {
	case f.Never:
		f.Value = b.absent(f.Lacks)
	case len(f.Dropped) > 0 && !f.measured:
		// Every term that was to be measured is absent, so the value would be made of zeros.
		f.Value = b.absent(b.lacksOf(f.Dropped, &b.arena))
		f.Omitted = nil
	}
	return f
}

// lacksOf returns all that a set of drops lacks.
func (b *Binder) lacksOf(dropped Set, arena *Arena) Set {
	var lacks Set
	for _, index := range dropped {
		lacks = arena.Union(lacks, b.Drops[index].Lacks)
	}
	return lacks
}

// lower lowers one node of f, and records in f what that node uses and omits.
func (b *Binder) lower(f *Formula, n *syntax.Node) Value {
	switch n.Op {
	case syntax.Number, syntax.Bool:
		return b.constant(n.Value)
	case syntax.Name:
		used := b.Bind(f.Source.Refs[n.Name])
		f.Uses = append(f.Uses, used)
		return used.Value
	case syntax.Optional:
		return b.optional(f, n)
	case syntax.MaxOf, syntax.MinOf, syntax.MeanOf, syntax.CountOf:
		return b.aggregate(f, n)
	case syntax.Cond:
		return b.conditional(f, n)
	}
	if n.Op == syntax.And || n.Op == syntax.Or {
		f.openBranches++
		defer func() { f.openBranches-- }()
	}
	var buffer [graph.MaxOperands]Value // keeps the usual few operands off the heap
	args := buffer[:0]
	for _, arg := range n.Args {
		v := b.lower(f, arg)
		if b.shortCircuits(n.Op, v) {
			return v
		}
		args = append(args, v)
	}
	if f.openBranches == 0 && neverHasValue(n.Op, args) {
		return b.withoutValue(args)
	}
	v := b.combine(n.Op, args)
	if n.Op == syntax.Div {
		b.recordDivisor(v.Node, f, n.Args[1])
	}
	if n.Op.IsFunction() {
		b.recordCall(v.Node, f, n)
	}
	return v
}

// withoutValue stands for an operation that has no value, outside any conditional, "and" or "or".
// Such an operation needs no node of its own. Most of a catalog's formulas end here on most inputs.
func (b *Binder) withoutValue(args []Value) Value {
	v := Value{Never: true}
	for _, arg := range args {
		b.absorb(&v, arg)
		if arg.Never {
			v.Node = arg.Node
			v.step = arg.step
		}
	}
	return v
}

// shortCircuits reports whether the operand is a constant that decides an "and" or an "or".
func (b *Binder) shortCircuits(op syntax.Op, operand Value) bool {
	truth, known := b.Graph.Known(operand.Node)
	return known && isDecisive(op, truth)
}

// isDecisive reports whether an operand with this truth decides op, whatever the other one is.
func isDecisive(op syntax.Op, truth float64) bool {
	return op == syntax.And && truth == 0 || op == syntax.Or && truth == 1
}

// recordDivisor keeps the text of a divisor. Formulas may share a division, and then the first one names it.
func (b *Binder) recordDivisor(division graph.ID, f *Formula, divisor *syntax.Node) {
	if _, ok := b.Divisors[division]; ok {
		return
	}
	b.Divisors[division] = b.operand(f, divisor)
}

func (b *Binder) operand(f *Formula, n *syntax.Node) Operand {
	def := f.Source.Refs[n.Name] // nil unless the operand is a plain name
	return Operand{Node: n, Name: b.byDef[def]}
}

// conditional lowers "condition ? then : otherwise". If the condition is a
// constant, the other branch is left alone, so its events are not needed.
func (b *Binder) conditional(f *Formula, n *syntax.Node) Value {
	condition := b.lower(f, n.Args[0])
	then, otherwise := n.Args[1], n.Args[2]
	truth, known := b.Graph.Known(condition.Node)
	if !known {
		f.openBranches++
		defer func() { f.openBranches-- }()
		return b.combine(syntax.Cond, []Value{condition, b.lower(f, then), b.lower(f, otherwise)})
	}
	taken := otherwise
	if truth == 1 {
		taken = then
	}
	v := b.lower(f, taken)
	b.absorb(&v, condition)
	if condition.Bound != model.Exact {
		b.loosen(&v, model.Approximate) // the true constant may take the other branch
	}
	return v
}

// combine applies an operator to operands that are lowered already.
func (b *Binder) combine(op syntax.Op, args []Value) Value {
	v := Value{Never: neverHasValue(op, args)}
	ids := make([]graph.ID, len(args))
	for i, arg := range args {
		ids[i] = arg.Node
		b.absorb(&v, arg)
	}
	v.Node = b.Graph.Lower(op, ids...)
	b.setBoundAndSign(&v, op, args)
	v.step = b.addOperation(v.Node, op, args)
	return v
}

// neverHasValue reports whether op over args has a value in no row.
func neverHasValue(op syntax.Op, args []Value) bool {
	switch op {
	case syntax.Cond:
		condition, then, otherwise := args[0], args[1], args[2]
		return condition.Never || then.Never && otherwise.Never
	case syntax.And, syntax.Or:
		return args[0].Never && args[1].Never // either side alone can decide
	}
	return slices.ContainsFunc(args, func(arg Value) bool { return arg.Never })
}

// absorb makes v rest on all that from rests on.
func (b *Binder) absorb(v *Value, from Value) {
	v.Lacks = b.arena.Union(v.Lacks, from.Lacks)
	v.Notes = b.arena.Union(v.Notes, from.Notes)
	v.Dropped = b.arena.Union(v.Dropped, from.Dropped)
	v.Aggregated = v.Aggregated || from.Aggregated
	v.measured = v.measured || from.measured
}

// optional lowers optional(term), which is 0 if the term has a value in no row.
func (b *Binder) optional(f *Formula, n *syntax.Node) Value {
	term := n.Args[0]
	inner := b.lower(f, term)
	if !inner.Never {
		return inner
	}
	drop := Drop{Term: b.visibleText(f.Source, term), Lacks: inner.Lacks}
	zero := b.constant(0)
	zero.Dropped = b.arena.Of(len(b.Drops))
	b.Drops = append(b.Drops, drop)
	f.Omitted = append(f.Omitted, n)
	return zero
}

// visibleText returns the text of a term of source. A hidden metric that only
// stands for another name is shown as that name, which users know.
func (b *Binder) visibleText(source *model.Formula, term *syntax.Node) string {
	for term.Op == syntax.Name {
		named := b.Bind(source.Refs[term.Name])
		isAlias := named.Formula != nil && named.Formula.Source.Root.Op == syntax.Name
		if !named.Def.Hidden || !isAlias {
			break
		}
		source = named.Formula.Source
		term = source.Root
	}
	return term.String()
}
