package analysis

import (
	"slices"
	"strconv"
	"strings"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/bind"
	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/graph"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/syntax"
)

// Formulas is a program as data, so that a format can compute any step of it for any counts.
// Its operations are the very ones that gave the results. Its text is printable.
type Formulas struct {
	Operations []Operation `json:"operations"` // each after its operands
	Steps      []Step      `json:"steps"`      // each after those that it uses
	Outputs    []int       `json:"outputs"`    // the step of each metric, or -1
}

// An Operation is one node of a program's graph. Package graph defines what each means.
type Operation struct {
	Name     string     `json:"name"`
	Operands []graph.ID `json:"operands,omitempty"`
	Column   int32      `json:"column,omitempty"` // of an input
	Value    float64    `json:"value,omitempty"`  // of a constant
}

// A Step is one definition: a metric, a counter, an event, a param or a const.
type Step struct {
	Name        string   `json:"name"`
	Kind        string   `json:"kind"`
	Description string   `json:"description,omitempty"`
	Operation   graph.ID `json:"operation"`        // that gives its value
	Column      string   `json:"column,omitempty"` // of the input that gives it
	Terms       []Term   `json:"terms,omitempty"`  // of the formula in use
	Uses        []int    `json:"uses,omitempty"`   // steps
	Approx      string   `json:"approx,omitempty"` // why the formula is not exact
	Origin      string   `json:"origin,omitempty"` // of a param's value: "set", "default" or "assumed"
	IsBoolean   bool     `json:"isBoolean,omitempty"`
	Range       []string `json:"range,omitempty"`    // the least and the most that it should be
	WhyNoSum    string   `json:"whyNoSum,omitempty"` // why plain sums of the counts do not give its total
}

// A Term is a piece of the text of a formula.
type Term struct {
	Text      string    `json:"text"`
	Operation *graph.ID `json:"operation,omitempty"` // whose value the text stands for, or nil
	IsBoolean bool      `json:"isBoolean,omitempty"`
	IsOmitted bool      `json:"isOmitted,omitempty"` // it is an optional term that counts as 0
}

var operationNames = [graph.OpCount]string{
	graph.Const: "const", graph.Input: "input", graph.Absent: "absent",
	graph.Neg: "neg", graph.Abs: "abs", graph.Not: "not",
	graph.Add: "add", graph.Sub: "sub", graph.Mul: "mul", graph.Div: "div", graph.Min: "min", graph.Max: "max",
	graph.Less: "less", graph.LessEq: "lessEq", graph.Equal: "equal", graph.NotEqual: "notEqual",
	graph.And: "and", graph.Or: "or", graph.Select: "select",
	graph.Sqrt: "sqrt", graph.Pow: "pow", graph.Log: "log", graph.Log2: "log2", graph.Log10: "log10",
	graph.Exp: "exp", graph.Floor: "floor", graph.Ceil: "ceil", graph.Round: "round",
}

// FormulasOf describes how a program computes the metrics of a header. The program may lack some of them.
func FormulasOf(program *catalog.Program, header *Header) *Formulas {
	binder, outputs := bind.Of(program)
	f := &Formulas{Operations: operationsOf(binder.Graph.Nodes)}
	indexes := map[*bind.Binding]int{}
	for _, binding := range binder.Reach(outputs...) {
		step := stepOf(binder, binding)
		step.WhyNoSum = whyNoSum(binder, binding, header.Averages)
		for _, used := range binding.Uses() {
			step.Uses = append(step.Uses, indexes[used])
			if step.WhyNoSum == "" {
				step.WhyNoSum = f.Steps[indexes[used]].WhyNoSum
			}
		}
		indexes[binding] = len(f.Steps)
		f.Steps = append(f.Steps, step)
	}
	byName := map[string]int{}
	for _, output := range outputs {
		byName[output.Def.Name] = indexes[output]
	}
	for _, metric := range header.Metrics {
		index, found := byName[metric.Name]
		if !found {
			index = -1
		}
		f.Outputs = append(f.Outputs, index)
	}
	return f
}

func operationsOf(nodes []graph.Node) []Operation {
	var operations []Operation
	for _, node := range nodes {
		operations = append(operations, Operation{
			Name:     operationNames[node.Op],
			Operands: node.Operands(),
			Column:   node.Index,
			Value:    node.Value,
		})
	}
	return operations
}

// MetricsInDoubt returns the index of each metric that shares a count with the named invariant in a program.
func (h *Header) MetricsInDoubt(program *catalog.Program, invariant string) []int {
	binder, outputs := bind.Of(program)
	isSharing := map[string]bool{}
	for _, output := range binder.SharingCountsWith(invariant, outputs) {
		isSharing[output.Def.Name] = true
	}
	var metrics []int
	for i := range h.Metrics {
		if isSharing[h.Metrics[i].Name] {
			metrics = append(metrics, i)
		}
	}
	return metrics
}

func stepOf(binder *bind.Binder, binding *bind.Binding) Step {
	def := binding.Def
	step := Step{
		Name:        phrase.Printable(def.Name),
		Kind:        def.Kind.String(),
		Description: phrase.OneLine(def.Description),
		Operation:   binding.Node,
		Origin:      originOf(binder, binding),
		IsBoolean:   def.Boolean,
	}
	if def.Range != nil {
		for _, end := range def.Range {
			step.Range = append(step.Range, strconv.FormatFloat(end, 'g', -1, 64)) // as text, since it may be infinite
		}
	}
	if binding.Column != bind.NoColumn {
		step.Column = phrase.Printable(binder.Columns.Names[binding.Column])
	}
	if binding.Formula == nil {
		return step
	}
	step.Terms = termsOf(binding.Formula)
	for _, alternative := range def.Alternatives {
		if alternative.Formula == binding.Formula.Source {
			step.Approx = phrase.OneLine(alternative.Approx)
		}
	}
	return step
}

func originOf(binder *bind.Binder, binding *bind.Binding) string {
	def := binding.Def
	_, isSet := binder.Params()[def]
	switch {
	case def.Kind != model.Param || binding.Column != bind.NoColumn:
		return ""
	case isSet:
		return "set"
	case def.Assumed:
		return "assumed"
	case def.HasValue:
		return "default"
	}
	return ""
}

// whyNoSum names what counts.Sum does not simply add up.
func whyNoSum(binder *bind.Binder, binding *bind.Binding, averages map[string]bool) string {
	_, isGauge := binder.Columns.Gauges()[binding.Column]
	switch {
	case binding.Aggregated:
		return "it rests on an aggregate, such as max_of"
	case isGauge:
		return "it rests on the gauge " + phrase.Printable(binding.Def.Name) + ", which does not add up"
	case binding.Column != bind.NoColumn && averages[binder.Columns.Names[binding.Column]]:
		return "it rests on the mean or rate " + phrase.Printable(binding.Def.Name) + ", which does not add up"
	case binding.Column != bind.NoColumn && binding.Def.Name == eventname.WallTime:
		return "it rests on elapsed time, which does not add up over rows that ran side by side"
	}
	return ""
}

// termsOf cuts the text of a formula around the parts that have a value.
func termsOf(formula *bind.Formula) []Term {
	const mark = "\x00" // no printable text has it
	// Each such part is first written as the mark, and the text is then split there.
	var valued []Term
	text := formula.Source.Root.Format(func(node *syntax.Node) string {
		term, isTerm := termOf(formula, node)
		if !isTerm {
			return ""
		}
		valued = append(valued, term)
		return mark
	})
	var terms []Term
	for i, between := range strings.Split(text, mark) {
		if between != "" {
			terms = append(terms, Term{Text: between})
		}
		if i < len(valued) {
			terms = append(terms, valued[i])
		}
	}
	return terms
}

// termOf returns the term for a name, an aggregate or an omitted term. For any other node isTerm is false.
func termOf(formula *bind.Formula, node *syntax.Node) (term Term, isTerm bool) {
	switch {
	case slices.Contains(formula.Omitted, node):
		term.IsOmitted = true
	case node.Op.IsAggregate():
		operand := formula.Source.Refs[node.Args[0].Name]
		for _, aggregate := range formula.Aggregates {
			if aggregate.Op == node.Op && aggregate.Operand == operand {
				term.Operation = &aggregate.Node
			}
		}
	case node.Op == syntax.Name:
		for _, used := range formula.Uses {
			if used.Def == formula.Source.Refs[node.Name] {
				term.Operation = &used.Node
				term.IsBoolean = used.Def.Boolean
			}
		}
	default:
		return term, false
	}
	term.Text = phrase.Printable(node.String())
	return term, true
}
