// Package bind lowers a catalog's definitions to one graph, for one list of
// input columns and one set of params.
//
// Match first finds the definition that each column holds. A Binder then walks
// each formula depth first, and lowers every definition once. On the way it
// chooses among alternatives and drops the branches that params rule out.
//
// With each node it carries everything about a result that is the same for
// every row: what it lacks, its notes, its sign and its bound. An operation
// takes the union of what its operands lack and of their notes. The rules for
// signs and bounds are in bound.go. The steps that they were applied to are kept,
// so that a Rebounder can apply them again to a row that has gaps.
//
// If an event has a copy in each of several groups, a definition is lowered once
// more for each group that it is needed in. together.go chooses the group.
package bind

import (
	"example.com/metricc.git/internal/graph"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/note"
	"example.com/metricc.git/internal/syntax"
)

// A Value is a formula lowered to the graph.
type Value struct {
	Node    graph.ID
	Bound   model.Bound
	Never   bool // it has a value in no row
	Lacks   Set  // of Bindings: the absent events, params and counters that it needs
	Notes   Set  // of Binder.Notes
	Dropped Set  // of Binder.Drops

	Aggregated bool // it rests on an aggregate, such as max_of

	sign     sign
	step     stepID
	measured bool // it rests on a column
}

// NoColumn is the Column of a Binding that no input column gives.
const NoColumn = -1

// A Binding is a definition lowered to the graph.
type Binding struct {
	Value
	Def     *model.Def
	Index   int      // in Binder.Bindings, after all that it uses
	Column  int      // that gives it, or NoColumn
	Formula *Formula // the chosen alternative; nil if the value does not come from a formula
	// Together lists the columns that it takes from one group, if some of them have copies elsewhere.
	Together []int

	isAggregate bool // it stands for the column of an aggregate, and Def is made up
}

// Uses returns the bindings that the chosen formula names, if there is one.
func (b *Binding) Uses() []*Binding {
	if b.Formula == nil {
		return nil
	}
	return b.Formula.Uses
}

// A Formula is one of a catalog's formulas lowered to the graph.
type Formula struct {
	Value
	Source  *model.Formula
	Uses    []*Binding     // outside dead branches
	Omitted []*syntax.Node // the optional(…) calls that count as 0

	Aggregates []Aggregate

	// openBranches counts the conditionals, "and"s and "or"s around the node being lowered.
	// Each of them can have a value although an operand has none.
	openBranches int
}

// A Drop is an optional term that counts as 0.
type Drop struct {
	Term  string
	Lacks Set
}

// An Operand is the text of a divisor or of an argument, for saying which one was at fault.
type Operand struct {
	Node *syntax.Node
	Name *Binding // if it is a plain name
}

// A Binder lowers definitions on demand.
type Binder struct {
	Graph    graph.Graph
	Bindings []*Binding
	Notes    []note.Note
	Drops    []Drop
	Absences []Set                // what each graph.Absent node lacks
	Divisors map[graph.ID]Operand // by the node of the division
	Columns  *Columns

	// TakesLoneSample says that an aggregate has been lowered as that of a total of one sample.
	TakesLoneSample bool

	params  map[*model.Def]float64
	byDef   map[*model.Def]*Binding
	calls   map[graph.ID]call // by the node of the function
	noteIDs map[note.Note]int
	arena   Arena
	steps   []step
	placer  placer

	aggregates map[string]*Binding // by the name of their column
}

// New returns a Binder with room for about this many metrics. params holds the values that the caller has set.
func New(columns *Columns, params map[*model.Def]float64, metrics int) *Binder {
	const nodesPerMetric, defsPerMetric = 4, 2 // estimates, which only save growing
	return &Binder{
		Graph:    graph.New(nodesPerMetric * metrics),
		Divisors: make(map[graph.ID]Operand, metrics),
		Columns:  columns,
		params:   params,
		byDef:    make(map[*model.Def]*Binding, defsPerMetric*metrics),
		noteIDs:  map[note.Note]int{},
		steps:    make([]step, 0, nodesPerMetric*metrics),
		Absences: make([]Set, 0, defsPerMetric*metrics),
	}
}

// Params returns the values that the caller has set. The map must not be changed.
func (b *Binder) Params() map[*model.Def]float64 { return b.params }

// Bind lowers def, and all that it uses. A column comes before a param that the
// caller has set, that before the catalog's value, and that before a formula.
func (b *Binder) Bind(def *model.Def) *Binding {
	if b.choosesCopies() {
		return b.bindInGroup(def)
	}
	if done, ok := b.byDef[def]; ok {
		return done
	}
	result := &Binding{Def: def, Column: NoColumn}
	param, isSet := b.params[def]
	column, hasColumn := b.Columns.byDef[def]
	switch {
	case hasColumn:
		result.Column = column
		result.Value = b.input(def, column)
		if other, ok := b.Columns.repeats[def]; ok {
			b.addNote(&result.Value, duplicateNote(b.Columns.Names[column], b.Columns.Names[other]))
		}
	case isSet:
		result.Value = b.constant(param)
	case def.HasValue:
		result.Value = b.constant(def.Value)
		if def.Assumed {
			b.addNote(&result.Value, assumedNote(def))
		}
	case len(def.Alternatives) > 0:
		b.choose(result)
	default:
		ownIndex := len(b.Bindings) // what it lacks is itself
		result.Value = b.absent(b.arena.Of(ownIndex))
	}
	b.add(result)
	b.byDef[def] = result
	return result
}

// add completes a binding, and lists it.
func (b *Binder) add(result *Binding) {
	result.Index = len(b.Bindings)
	if result.Def.Range != nil && result.Def.Range[0] >= 0 {
		b.trustRange(result)
	}
	b.Bindings = append(b.Bindings, result)
}

func (b *Binder) constant(v float64) Value {
	node := b.Graph.Const(v)
	return Value{Node: node, sign: signOf(v), step: b.addStep(step{kind: fixedStep, node: node})}
}

// absent returns a value that exists in no row, for want of these bindings.
func (b *Binder) absent(lacks Set) Value {
	cause := len(b.Absences)
	b.Absences = append(b.Absences, lacks)
	node := b.Graph.Absent(cause)
	return Value{Node: node, Never: true, Lacks: lacks, step: b.addStep(step{kind: fixedStep, node: node})}
}

// input reads a column, in the unit of def.
func (b *Binder) input(def *model.Def, column int) Value {
	v := Value{Node: b.Graph.Input(column), sign: nonNegative, measured: true}
	v.step = b.addStep(step{kind: countStep, node: v.Node})
	b.Columns.noteGauge(column, def)
	scale := b.Columns.parts[column].Scale.Into(def.Name, def.InputUnit())
	switch {
	case scale.Over > 1:
		v.Node = b.Graph.Apply(graph.Div, v.Node, b.Graph.Const(scale.Over))
	case scale.Times > 1:
		v.Node = b.Graph.Apply(graph.Mul, v.Node, b.Graph.Const(scale.Times))
	}
	caveat := b.Columns.caveat(def, column)
	if caveat != "" {
		b.loosen(&v, model.Approximate)
		b.addNote(&v, note.Note{Code: note.Approximate, Message: caveat})
	}
	for _, erratum := range def.Errata {
		if b.MayApply(erratum) {
			b.addNote(&v, erratumNote(erratum))
		}
	}
	return v
}

// MayApply is true unless the params rule the erratum out.
func (b *Binder) MayApply(erratum *model.Erratum) bool {
	if erratum.When == nil {
		return true
	}
	condition := b.Lower(erratum.When)
	truth, known := b.Graph.Known(condition.Node)
	return !known || truth == 1
}

// choose takes the first alternative that lacks nothing, or else the one that is closest to that.
func (b *Binder) choose(result *Binding) {
	var chosen model.Alternative
	for _, alternative := range result.Def.Alternatives {
		f := b.Lower(alternative.Formula)
		if result.Formula == nil || b.isBetter(f, result.Formula) {
			result.Formula = f
			chosen = alternative
		}
		if len(f.Lacks) == 0 {
			break
		}
	}
	b.takeFormula(result, chosen)
}

// takeFormula gives a binding the value of its Formula, which is that of the chosen alternative.
func (b *Binder) takeFormula(result *Binding, chosen model.Alternative) {
	result.Value = result.Formula.Value
	if chosen.Bound != model.Exact && !result.Never {
		b.loosen(&result.Value, chosen.Bound)
		b.addNote(&result.Value, approximateNote(result.Def, chosen))
	}
}

// isBetter prefers a formula that can have a value, and then the one that lacks less.
func (b *Binder) isBetter(f, than *Formula) bool {
	if f.Never != than.Never {
		return than.Never
	}
	return b.distance(f) < b.distance(than)
}

// distance counts what f lacks. One thing that cannot be recorded outweighs all those that can.
func (b *Binder) distance(f *Formula) int {
	distance := len(f.Lacks)
	for _, index := range f.Lacks {
		def := b.Bindings[index].Def
		if def.InputOnly || def.Unbound || b.Columns.isOfOtherKind(def) {
			distance += MaxSet
		}
	}
	return distance
}

// Reach returns the bindings that roots rest on, themselves included, each after those that it uses.
func (b *Binder) Reach(roots ...*Binding) []*Binding {
	var reached []*Binding
	seen := map[*Binding]bool{}
	var visit func(*Binding)
	visit = func(binding *Binding) {
		if seen[binding] {
			return
		}
		seen[binding] = true
		for _, used := range binding.Uses() {
			visit(used)
		}
		reached = append(reached, binding)
	}
	for _, root := range roots {
		visit(root)
	}
	return reached
}
