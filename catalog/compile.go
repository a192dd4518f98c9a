package catalog

import (
	"maps"
	"slices"
	"sync"

	"example.com/metricc.git/internal/bind"
	"example.com/metricc.git/internal/failure"
	"example.com/metricc.git/internal/graph"
	"example.com/metricc.git/internal/machine"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/screen"
	"example.com/metricc.git/internal/spell"
)

// Options say what to compile. The zero value selects every metric that is not
// hidden, and any event that the catalog names in its headline.
type Options struct {
	// Metrics are computed first, in this order. Counters, events and the
	// names of columns are accepted too.
	Metrics []string
	// Groups add their metrics.
	Groups []string
	// Formulas define further metrics, and add them last.
	Formulas []Formula
	// Params set the catalog's params; 1 is true and 0 is false.
	Params map[string]float64

	elsewhereHandle //nolint:unused // package bind reaches it through a promoted method
}

// elsewhereHandle lets the packages of this module name columns that only other samples have.
type elsewhereHandle = bind.Elsewhere //nolint:unused // it names the embedded field

// A Formula is a metric that is not in the catalog. It can use the catalog's
// names, the other formulas, and columns that the catalog does not know.
type Formula struct {
	Name, Expr string
	Unit       string // may be ""
}

// A Program computes a list of metrics from a list of columns.
type Program struct {
	bindHandle
	screenHandle
	catalog    *Catalog
	binder     *bind.Binder
	outputs    []*bind.Binding // the selected metrics
	thresholds []*bind.Formula // by output; nil where it has none
	invariants []boundInvariant
	code       *machine.Machine

	buildReporter sync.Once
	builtReporter *reporter // use [Program.reporter]

	buildForTotals sync.Once
	builtForTotals *Program // use [Program.forTotals]
}

// A boundInvariant is an invariant whose sides can both be computed from the program's columns.
type boundInvariant struct {
	*model.Invariant
	left, right graph.ID
}

// Compile prepares the selected metrics for counts that come in the order of
// columns. Columns that the catalog does not know are ignored. A metric whose
// events are absent is kept, with no value; its Missing field says why.
//
// Alternatives are chosen here, so a program never changes formula between
// samples. Columns may carry a modifier such as :u, if they all carry the same;
// times such as task-clock need not.
// A fault in one of the options' formulas is an [*Error]. opts may be nil.
//
// An event may come more than once, as it does in the groups of a [Plan]. Keep
// the columns in the order in which they were counted, group after group. Each
// metric then takes its counts from one group. Where no group has them all, or
// the order leaves the group in doubt, its results have the note "duplicate".
func (c *Catalog) Compile(columns []string, opts *Options) (*Program, error) {
	if opts == nil {
		opts = &Options{}
	}
	return c.compile(columns, opts, c.findGroups)
}

// compileUngrouped is Compile for columns that are in no groups. An event is read from its first column.
func (c *Catalog) compileUngrouped(columns []string, opts *Options) (*Program, error) {
	return c.compile(columns, opts, func(*bind.Columns, *Options) {})
}

func (c *Catalog) compile(columns []string, opts *Options, findGroups func(*bind.Columns, *Options)) (*Program, error) {
	matched, err := bind.Match(c.model, columns)
	if err != nil {
		return nil, err
	}
	params, err := c.resolveParams(opts.Params)
	if err != nil {
		return nil, err
	}
	defs, err := selectDefs(c.model, matched, opts)
	if err != nil {
		return nil, err
	}
	findGroups(matched, opts)
	return c.bindProgram(matched, params, defs), nil
}

func (c *Catalog) bindProgram(matched *bind.Columns, params map[*model.Def]float64, defs []*model.Def) *Program {
	p := &Program{catalog: c, binder: bind.New(matched, params, len(defs))}
	for _, def := range defs {
		p.outputs = append(p.outputs, p.binder.Bind(def))
	}
	p.bindHandle = bind.NewHandle(p.binder, p.outputs)
	p.bindThresholds()
	p.bindInvariants()
	p.code = machine.Compile(&p.binder.Graph, p.roots(), len(matched.Names))
	return p
}

// forTotals returns the program for a reading that is a total. Where p takes an aggregate
// such as max_of to be that of a lone sample, the aggregate is absent in that program.
func (p *Program) forTotals() *Program {
	if !p.binder.TakesLoneSample {
		return p
	}
	p.buildForTotals.Do(func() {
		var defs []*model.Def
		for _, output := range p.outputs {
			defs = append(defs, output.Def)
		}
		p.builtForTotals = p.catalog.bindProgram(p.binder.Columns.AsTotal(), p.binder.Params(), defs)
	})
	return p.builtForTotals
}

// reporter builds the reporter on the first call, since Eval does not need it. With a
// sync.OnceValue made by Compile, a program that only evaluates would link the reports too.
func (p *Program) reporter() *reporter {
	p.buildReporter.Do(func() {
		p.builtReporter = newReporter(p)
		p.screenHandle = screen.NewHandle(p.builtReporter.screenPlan)
	})
	return p.builtReporter
}

func (p *Program) bindThresholds() {
	p.thresholds = make([]*bind.Formula, len(p.outputs))
	for i, output := range p.outputs {
		if output.Def.Threshold != nil && !output.Never {
			p.thresholds[i] = p.binder.LowerTogether(output.Def.Threshold)[0]
		}
	}
}

func (p *Program) bindInvariants() {
	for _, invariant := range p.catalog.model.Invariants {
		sides := p.binder.LowerTogether(invariant.Left, invariant.Right)
		left, right := sides[0], sides[1]
		if left.Never || right.Never {
			continue
		}
		p.invariants = append(p.invariants, boundInvariant{Invariant: invariant, left: left.Node, right: right.Node})
	}
}

// roots returns the node of each output, in a new slice.
func (p *Program) roots() []graph.ID {
	roots := make([]graph.ID, len(p.outputs))
	for i, output := range p.outputs {
		roots[i] = output.Node
	}
	return roots
}

// resolveParams checks the values of params, in the order of their names, and finds their definitions.
func (c *Catalog) resolveParams(values map[string]float64) (map[*model.Def]float64, error) {
	params := map[*model.Def]float64{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		def := c.model.Lookup(name)
		value := values[name]
		switch {
		case def == nil || !c.isSettable(def):
			hint := spell.Hint(name, c.model.Names(model.Param))
			return nil, unknownName(c.model, kindParam, name, hint)
		case def.Boolean && value != 0 && value != 1:
			return nil, failure.Errorf(ErrBadParam, "param %s is true or false (1 or 0), not %v", name, value)
		case !graph.Finite(value):
			return nil, failure.Errorf(ErrBadParam, "param %s must be a finite number, not %v", name, value)
		}
		params[def] = value
	}
	return params, nil
}

// isSettable reports whether Options.Params can give def a value.
func (c *Catalog) isSettable(def *model.Def) bool {
	isLeftToChild := def.Kind == model.Metric && len(def.Alternatives) == 0
	return def.Kind == model.Param || c.runsExamples && isLeftToChild
}

// Metrics describes the outputs, in their order.
func (p *Program) Metrics() []Metric {
	metrics := make([]Metric, len(p.outputs))
	for i, output := range p.outputs {
		metrics[i] = p.describe(output)
	}
	return metrics
}

// describe describes a binding, with what it lacks if it has a value in no sample.
func (p *Program) describe(binding *bind.Binding) Metric {
	metric := p.catalog.describe(binding.Def)
	if binding.Never {
		metric.Missing = p.binder.Names(binding.Lacks)
	}
	return metric
}

// Eval appends the value of each metric to dst and returns it. counts has one
// value for each column given to [Catalog.Compile], with NaN for one that was
// not measured; Eval panics if its length differs. A metric with no value is
// NaN, and no value is infinite. Eval does not allocate if dst has room.
//
// For max_of and its like, counts are a lone sample, unless the columns include
// those that a counts.Sum adds to a total for these aggregates.
func (p *Program) Eval(dst, counts []float64) []float64 { return p.code.Eval(dst, counts) }

// EvalColumns evaluates many samples at once, and gives the same bits as
// [Program.Eval]. columns has a slice for each column given to
// [Catalog.Compile], and dst one for each metric, which it fills. It panics
// unless they all have the same length, except that a column which no metric
// reads may be nil. dst must not overlap columns.
func (p *Program) EvalColumns(dst, columns [][]float64) { p.code.EvalColumns(dst, columns) }
