package catalog

import (
	"fmt"
	"math"
	"slices"

	"example.com/metricc.git/internal/bind"
	"example.com/metricc.git/internal/graph"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/syntax"
)

// A Step is one definition on the way from a metric down to its events.
type Step struct {
	Metric
	Kind    string  // "metric", "counter", "event", "param" or "const"
	Depth   int     // 0 for the metric itself, 1 for what it uses, and so on
	Value   float64 // NaN if it has none
	Column  string  // the input column that gives it, or ""
	Formula string  // the alternative in use; "" for a column, a param or a const
	Filled  string  // Formula with numbers in place of names, without absent optional terms
	Approx  string  // why Formula is not exact, or ""
}

// Explain returns the steps behind one of the program's metrics, depth first,
// each definition once. counts is as for [Program.Eval], or nil to explain the
// formulas without numbers.
func (p *Program) Explain(metric string, counts []float64) ([]Step, error) {
	at := slices.IndexFunc(p.outputs, func(output *bind.Binding) bool { return output.Def.Name == metric })
	columns := p.binder.Columns.Names
	switch {
	case at < 0:
		return nil, fmt.Errorf("the program has no metric %q", metric)
	case counts == nil:
		counts = slices.Repeat([]float64{math.NaN()}, len(columns))
	case len(counts) != len(columns):
		return nil, fmt.Errorf("got %d counts for %d columns", len(counts), len(columns))
	}
	var roots []graph.ID
	for _, binding := range p.binder.Reach(p.outputs[at]) {
		roots = append(roots, binding.Node)
	}
	g := &p.binder.Graph
	e := explainer{Program: p, values: make([]float64, len(g.Nodes)), seen: map[*bind.Binding]bool{}}
	g.Values(e.values, g.Live(roots), counts)
	e.visit(p.outputs[at], 0)
	return e.steps, nil
}

type explainer struct {
	*Program
	values []float64
	seen   map[*bind.Binding]bool
	steps  []Step
}

func (e *explainer) visit(binding *bind.Binding, depth int) {
	if e.seen[binding] {
		return
	}
	e.seen[binding] = true
	step := Step{Metric: e.catalog.describe(binding.Def), Kind: binding.Def.Kind.String(), Depth: depth, Value: e.values[binding.Node]}
	if binding.Never {
		step.Missing = e.binder.Names(binding.Lacks)
	}
	if binding.Column >= 0 {
		step.Column = e.binder.Columns.Names[binding.Column]
	}
	f := binding.Formula
	if f == nil {
		e.steps = append(e.steps, step)
		return
	}
	step.Formula, step.Filled = f.Source.String(), e.fill(f)
	for _, alternative := range binding.Def.Alternatives {
		if alternative.Formula == f.Source {
			step.Approx = alternative.Approx
		}
	}
	e.steps = append(e.steps, step)
	for _, used := range f.Uses {
		e.visit(used, depth+1)
	}
}

func (e *explainer) fill(f *bind.Formula) string {
	values := map[*model.Def]float64{}
	for _, used := range f.Uses {
		values[used.Def] = e.values[used.Node]
	}
	isUnitWeight := func(n *syntax.Node) bool {
		def := f.Source.Refs[n.Name]
		return n.Op == syntax.Name && def.Kind <= model.Const && values[def] == 1
	}
	return simplify(f.Source.Root, f.Omitted, isUnitWeight).Format(func(n *syntax.Node) string {
		def := f.Source.Refs[n.Name]
		switch v, ok := values[def]; {
		case n.Op != syntax.Name || !ok || math.IsNaN(v):
			return ""
		case def.Boolean:
			return fmt.Sprint(v == 1)
		case v < 0:
			return "(" + syntax.FormatRounded(v) + ")"
		default:
			return syntax.FormatRounded(v)
		}
	})
}

// simplify drops optional(…) from around what is present, the terms of a sum that are absent, and weights of 1.
func simplify(n *syntax.Node, omitted []*syntax.Node, isUnitWeight func(*syntax.Node) bool) *syntax.Node {
	if n.Op == syntax.Optional {
		if slices.Contains(omitted, n) {
			return &syntax.Node{Op: syntax.Number, Pos: -1}
		}
		return simplify(n.Args[0], omitted, isUnitWeight)
	}
	result := *n
	result.Args = nil
	for _, arg := range n.Args {
		result.Args = append(result.Args, simplify(arg, omitted, isUnitWeight))
	}
	switch absent := slices.IndexFunc(result.Args, func(arg *syntax.Node) bool { return arg.Pos < 0 }); {
	case absent >= 0 && n.Op == syntax.Mul:
		return result.Args[absent]
	case absent >= 0 && n.Op == syntax.Add, absent == 1 && n.Op == syntax.Sub:
		return result.Args[1-absent]
	case n.Op == syntax.Mul && isUnitWeight(n.Args[0]):
		return result.Args[1]
	}
	return &result
}
