// Package bind lowers a catalog's definitions to one graph, for one list of
// input columns and one set of params.
//
// It chooses among alternatives, drops branches that params rule out, and works
// out everything about a result that is the same for every row: what it lacks,
// its bound and its notes.
package bind

import (
	"example.com/metricc.git/internal/graph"
	"example.com/metricc.git/internal/model"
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

	sign     sign
	measured bool // it rests on a column
}

// A Binding is a definition lowered to the graph.
type Binding struct {
	Value
	Def     *model.Def
	Index   int // in Binder.Bindings, after all that it uses
	Column  int // that gives it, or -1
	Formula *Formula
}

// A Formula is one of a catalog's formulas lowered to the graph.
type Formula struct {
	Value
	Source  *model.Formula
	Uses    []*Binding // outside dead branches
	Omitted []*syntax.Node
}

// A Drop is an optional term that counts as 0.
type Drop struct {
	Term  string
	Lacks Set
}

// A Divisor is the text of a divisor, for saying which one was zero.
type Divisor struct {
	Node *syntax.Node
	Name *Binding // if it is a plain name
}

// A Binder lowers definitions on demand.
type Binder struct {
	Graph    graph.Graph
	Bindings []*Binding
	Notes    []Note
	Drops    []Drop
	Absences []Set // what each graph.Absent node lacks
	Divisors map[graph.ID]Divisor
	Columns  *Columns

	params  map[*model.Def]float64
	byDef   map[*model.Def]*Binding
	noteIDs map[Note]int
	arena   Arena
}

// New returns a Binder with room for about this many metrics. params holds the values that the caller has set.
func New(columns *Columns, params map[*model.Def]float64, metrics int) *Binder {
	return &Binder{
		Graph: graph.New(5 * metrics), Columns: columns, params: params, noteIDs: map[Note]int{},
		Divisors: make(map[graph.ID]Divisor, metrics), byDef: make(map[*model.Def]*Binding, 3*metrics),
	}
}

// Bind lowers def, and all that it uses.
func (b *Binder) Bind(def *model.Def) *Binding {
	if done := b.byDef[def]; done != nil {
		return done
	}
	result := &Binding{Def: def, Column: -1}
	value, given := b.params[def]
	column, present := b.Columns.byDef[def]
	switch {
	case present:
		result.Column, result.Value = column, b.input(def, column)
	case given:
		result.Value = b.constant(value)
	case def.HasValue:
		if result.Value = b.constant(def.Value); def.Assumed {
			b.note(&result.Value, assumedNote(def))
		}
	case len(def.Alternatives) > 0:
		b.choose(result)
	default:
		result.Value = b.absent(b.arena.Of(len(b.Bindings)))
	}
	// A value outside its range is marked, so a bound may rely on the range.
	if def.Range != nil && def.Range[0] >= 0 {
		result.sign = nonNegative
	}
	result.Index = len(b.Bindings)
	b.Bindings = append(b.Bindings, result)
	b.byDef[def] = result
	return result
}

func (b *Binder) constant(v float64) Value { return Value{Node: b.Graph.Const(v), sign: signOf(v)} }

func (b *Binder) absent(lacks Set) Value {
	b.Absences = append(b.Absences, lacks)
	return Value{Node: b.Graph.Absent(len(b.Absences) - 1), Never: true, Lacks: lacks}
}

func (b *Binder) input(def *model.Def, column int) Value {
	v := Value{Node: b.Graph.Input(column), sign: nonNegative, measured: true}
	if scale := b.Columns.parts[column].Scale.Into(def.Name, def.Unit); scale.Over > 1 {
		v.Node = b.Graph.Apply(graph.Div, v.Node, b.Graph.Const(scale.Over))
	} else if scale.Times > 1 {
		v.Node = b.Graph.Apply(graph.Mul, v.Node, b.Graph.Const(scale.Times))
	}
	if other, repeated := b.Columns.repeats[def]; repeated {
		b.note(&v, duplicateNote(b.Columns.Names[column], b.Columns.Names[other]))
	}
	for _, erratum := range def.Errata {
		applies := true
		if erratum.When != nil {
			truth, known := b.Graph.Known(b.Lower(erratum.When).Node)
			applies = !known || truth == 1
		}
		if applies {
			b.note(&v, erratumNote(erratum))
		}
	}
	return v
}

// choose takes the first alternative that lacks nothing, or else the one that is closest to that.
func (b *Binder) choose(result *Binding) {
	var chosen model.Alternative
	for _, alternative := range result.Def.Alternatives {
		f, best := b.Lower(alternative.Formula), result.Formula
		if best == nil || best.Never && !f.Never || best.Never == f.Never && b.distance(f) < b.distance(best) {
			result.Formula, chosen = f, alternative
		}
		if len(f.Lacks) == 0 {
			break
		}
	}
	if result.Value = result.Formula.Value; chosen.Bound != model.Exact && !result.Never {
		result.Bound = join(result.Bound, chosen.Bound)
		b.note(&result.Value, approximateNote(result.Def, chosen))
	}
}

// distance counts what f lacks. What no one can record counts for more.
func (b *Binder) distance(f *Formula) int {
	distance := len(f.Lacks)
	for _, index := range f.Lacks {
		if def := b.Bindings[index].Def; def.InputOnly || def.Unbound {
			distance += MaxSet
		}
	}
	return distance
}

// Lower lowers a formula, and all that it uses.
func (b *Binder) Lower(source *model.Formula) *Formula {
	f := &Formula{Source: source}
	f.Value = b.lower(f, source.Root)
	switch {
	case f.Never:
		f.Value = b.absent(f.Lacks)
	case len(f.Dropped) > 0 && !f.measured:
		var lacks Set
		for _, drop := range f.Dropped {
			lacks = b.arena.Union(lacks, b.Drops[drop].Lacks)
		}
		f.Value, f.Omitted = b.absent(lacks), nil
	}
	return f
}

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
	}
	var room [3]Value
	args := room[:0]
	for i, arg := range n.Args {
		v := b.lower(f, arg)
		if truth, known := b.Graph.Known(v.Node); known {
			switch {
			case n.Op == syntax.Cond && i == 0:
				taken := b.lower(f, n.Args[2-int(truth)])
				b.absorb(&taken, v)
				return taken
			case n.Op == syntax.And && truth == 0, n.Op == syntax.Or && truth == 1:
				return v
			}
		}
		args = append(args, v)
	}
	v := b.combine(n.Op, args)
	if _, named := b.Divisors[v.Node]; n.Op == syntax.Div && !named {
		b.Divisors[v.Node] = Divisor{n.Args[1], b.byDef[f.Source.Refs[n.Args[1].Name]]}
	}
	return v
}

func (b *Binder) combine(op syntax.Op, args []Value) Value {
	var v Value
	ids := make([]graph.ID, len(args))
	for i, arg := range args {
		ids[i], v.Never = arg.Node, v.Never || arg.Never
		b.absorb(&v, arg)
	}
	switch op {
	case syntax.Cond:
		v.Never = args[0].Never || args[1].Never && args[2].Never
	case syntax.And, syntax.Or:
		v.Never = args[0].Never && args[1].Never
	}
	v.Node = b.Graph.Lower(op, ids...)
	v.Bound, v.sign = shape(op, args)
	if constant, known := b.Graph.Known(v.Node); known {
		v.sign = signOf(constant)
	}
	return v
}

// absorb makes v rest on all that from rests on.
func (b *Binder) absorb(v *Value, from Value) {
	v.Lacks = b.arena.Union(v.Lacks, from.Lacks)
	v.Notes = b.arena.Union(v.Notes, from.Notes)
	v.Dropped = b.arena.Union(v.Dropped, from.Dropped)
	v.measured = v.measured || from.measured
}

func (b *Binder) optional(f *Formula, n *syntax.Node) Value {
	inner := b.lower(f, n.Args[0])
	if !inner.Never {
		return inner
	}
	// A hidden metric that only picks another name is known to readers by that name.
	term, source := n.Args[0], f.Source
	for term.Op == syntax.Name {
		named := b.Bind(source.Refs[term.Name])
		if !named.Def.Hidden || named.Formula == nil || named.Formula.Source.Root.Op != syntax.Name {
			break
		}
		source = named.Formula.Source
		term = source.Root
	}
	zero := b.constant(0)
	zero.Dropped = b.arena.Of(len(b.Drops))
	b.Drops = append(b.Drops, Drop{term.String(), inner.Lacks})
	f.Omitted = append(f.Omitted, n)
	return zero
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
		if seen[binding] = true; binding.Formula != nil {
			for _, used := range binding.Formula.Uses {
				visit(used)
			}
		}
		reached = append(reached, binding)
	}
	for _, root := range roots {
		visit(root)
	}
	return reached
}
