package model

import (
	"slices"

	"example.com/metricc.git/internal/fault"
)

// checkAggregates reports each aggregate, such as max_of, whose operand is no event or counter.
func (f *Formula) checkAggregates(what string, faults *fault.List) {
	for call := range f.Root.Aggregates() {
		operand := call.Args[0]
		def := f.Refs[operand.Name]
		if def != nil && def.Kind != Event && def.Kind != Counter {
			faults.Add(f.At(operand.Pos), fault.Type, "%s: %s takes an event or a counter, and %s is a %s",
				what, call.Op, operand.Name, def.Kind)
		}
	}
}

// findAggregates lists the calls of aggregates in all the catalog's formulas.
func (c *Catalog) findAggregates() {
	add := func(f *Formula) {
		if f != nil && f.Root != nil {
			c.Aggregates = slices.AppendSeq(c.Aggregates, f.Root.Aggregates())
		}
	}
	for _, def := range c.Defs {
		for _, alternative := range def.Alternatives {
			add(alternative.Formula)
		}
		add(def.Threshold)
	}
	for _, invariant := range c.Invariants {
		add(invariant.Left)
		add(invariant.Right)
	}
}
