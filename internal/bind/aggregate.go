package bind

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/metricc.git/internal/graph"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/note"
	"example.com/metricc.git/internal/syntax"
)

// An aggregate, such as max_of(cycles), cannot be computed from the counts of a total.
// A sum works it out and passes it in a column of its own, which is lowered like any
// other input. Without such columns the counts are taken for a lone sample, which is
// a total of one, unless Columns.IsTotal says otherwise. The aggregate is then absent.

// aggregateMark ends the name of each column that holds an aggregate.
const aggregateMark = " (of a total)"

// IsAggregateColumn reports whether a column holds an aggregate, rather than a count.
func IsAggregateColumn(name string) bool { return strings.HasSuffix(name, aggregateMark) }

// An Aggregate is one call of an aggregate in a formula, with the node of its value.
type Aggregate struct {
	Op      syntax.Op
	Operand *model.Def
	Node    graph.ID
}

// AggregateColumn returns the name of the column that holds op over the operand. The name has the
// params that the caller set for the operand, so a value that was worked out with others is never used.
func (b *Binder) AggregateColumn(op syntax.Op, operand *Binding) string {
	name := operand.Def.Name
	cat := b.Columns.catalog
	if b.Columns.adopted[operand.Column] == operand.Def {
		name = b.Columns.Names[operand.Column] // formulas may spell it in another letter case
	} else if cat.Lookup(name) != operand.Def { // another definition has taken its name
		name = fmt.Sprintf("%s #%d", name, slices.Index(cat.Defs, operand.Def))
	}
	terms := []string{name}
	for _, used := range b.Reach(operand) {
		if value, isSet := b.params[used.Def]; isSet {
			terms = append(terms, fmt.Sprintf("%s=%v", used.Def.Name, value))
		}
	}
	return op.String() + "(" + strings.Join(terms, ", ") + ")" + aggregateMark
}

// aggregate lowers a call of an aggregate.
func (b *Binder) aggregate(f *Formula, call *syntax.Node) Value {
	operand := b.Bind(f.Source.Refs[call.Args[0].Name])
	f.Uses = append(f.Uses, operand)
	if operand.Never {
		return operand.Value
	}
	var v Value
	if b.Columns.IsTotal {
		given := b.aggregateOfTotal(call, operand)
		f.Uses = append(f.Uses, given)
		v = given.Value
	} else {
		v = b.aggregateOfOne(call.Op, operand.Value)
	}
	v.Aggregated = true
	f.Aggregates = append(f.Aggregates, Aggregate{Op: call.Op, Operand: operand.Def, Node: v.Node})
	return v
}

// aggregateOfOne is the aggregate of a lone sample.
func (b *Binder) aggregateOfOne(op syntax.Op, operand Value) Value {
	b.TakesLoneSample = true
	if op != syntax.CountOf {
		return operand
	}
	one := b.Graph.OneWhereValued(operand.Node)
	v := Value{Node: one, Lacks: operand.Lacks, sign: nonNegative, measured: true}
	v.step = b.addStep(step{kind: fixedStep, node: one})
	return v
}

// aggregateOfTotal returns a binding for the column that holds an aggregate. It is absent if there is none.
func (b *Binder) aggregateOfTotal(call *syntax.Node, operand *Binding) *Binding {
	name := b.AggregateColumn(call.Op, operand)
	if done, ok := b.aggregates[name]; ok {
		return done
	}
	needsNoCounter := []string{}
	def := &model.Def{Kind: operand.Def.Kind, Name: call.String(), Counters: needsNoCounter, IsLevel: true}
	result := &Binding{Def: def, Column: slices.Index(b.Columns.Names, name), isAggregate: true}
	if result.Column == NoColumn {
		result.Value = b.absent(b.arena.Of(len(b.Bindings)))
	} else {
		result.Value = b.aggregateInput(call.Op, operand.Value, result.Column)
	}
	b.add(result)
	if b.aggregates == nil {
		b.aggregates = map[string]*Binding{}
	}
	b.aggregates[name] = result
	return result
}

// aggregateInput reads the column of an aggregate. The largest, smallest and mean of values that
// are all inexact in one way are inexact in that way too, so they keep the operand's bound and notes.
func (b *Binder) aggregateInput(op syntax.Op, operand Value, column int) Value {
	v := Value{Node: b.Graph.Input(column), sign: nonNegative, measured: true}
	v.step = b.addStep(step{kind: countStep, node: v.Node})
	if op == syntax.CountOf {
		return v
	}
	b.absorb(&v, operand)
	if operand.Bound != model.Exact {
		b.loosen(&v, operand.Bound)
	}
	return v
}

func absentAggregatesNote(calls string) note.Note {
	return note.Note{
		Code:    note.MissingEvent,
		Message: "this total was formed without the values of its parts, so it has no " + calls,
	}
}

// AsTotal returns a copy of the columns that has IsTotal set.
func (c *Columns) AsTotal() *Columns {
	total := *c
	total.IsTotal = true
	total.gauges = maps.Clone(c.gauges)
	return &total
}
