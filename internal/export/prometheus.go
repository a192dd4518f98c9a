package export

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/metricc.git/internal/graph"
)

// PrometheusOptions has the fields of catalog.PrometheusOptions.
type PrometheusOptions struct {
	Series, EventLabel string
	By                 []string
	Match              map[string]string
	Window             time.Duration
	Alerts             bool
}

// A rulePrinter records each shared value as a series. A value that does not
// exist is an absent series, which PromQL's matching then carries on.
type rulePrinter struct {
	*Program
	PrometheusOptions
	g      *graph.Graph // with the window in place of elapsed time
	window string
	names  map[graph.ID]string
	taken  namer
	ones   string // a series of 1 for each group, once it is needed
	out    strings.Builder
}

// Prometheus returns a file of rules.
func Prometheus(program *Program, opts PrometheusOptions) (string, error) {
	p := &rulePrinter{Program: program, PrometheusOptions: opts, g: &graph.Graph{}, names: map[graph.ID]string{}, taken: namer{}}
	if err := p.check(); err != nil {
		return "", err
	}
	p.window = strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(p.Window.String())
	moved := p.fixWindow()
	var roots []graph.ID
	outputsOf := map[graph.ID][]*Output{}
	for i := range p.Outputs {
		output := &p.Outputs[i]
		roots, outputsOf[moved[output.Node]] = append(roots, moved[output.Node]), append(outputsOf[moved[output.Node]], output)
		if p.Alerts && output.Threshold != "" {
			roots = append(roots, moved[output.Flagged])
		}
	}
	wishes := map[graph.ID]string{}
	for _, id := range slices.Sorted(maps.Keys(p.Names)) {
		wishes[moved[id]] = cmp.Or(wishes[moved[id]], plainName(p.Names[id]))
	}
	fmt.Fprintf(&p.out, "# Metrics of the catalog %s, written by metricc.\n# Each is computed from the increase of the counts over %s. No value is no sample.\n", oneLine(p.Catalog), p.window)
	fmt.Fprintf(&p.out, "groups:\n  - name: %s\n    rules:\n", yamlString("metricc "+oneLine(p.Catalog)))
	named := shared(p.g, roots, func(n *graph.Node) int {
		return map[graph.Op]int{graph.Min: 2, graph.Max: 2, graph.And: 2, graph.Or: 2, graph.Select: 1}[n.Op]
	})
	for _, id := range p.g.Live(roots) {
		for _, output := range outputsOf[id] {
			p.names[id] = p.record(plainName(output.Name), p.vector(id).text, output.comments())
		}
		if named[id] && p.names[id] == "" {
			p.names[id] = p.record(p.taken.unique(cmp.Or(wishes[id], fmt.Sprint("step_", id))), p.vector(id).text, nil)
		}
	}
	for _, output := range p.Outputs {
		if p.Alerts && output.Threshold != "" {
			p.alert(&output, moved[output.Flagged])
		}
	}
	return p.out.String(), nil
}

func isLabelName(name string) bool {
	return name != "" && plainName(name) == name && (name[0] < '0' || name[0] > '9') && !strings.HasPrefix(name, "__")
}

func (p *rulePrinter) check() error {
	switch {
	case len(p.Outputs) == 0:
		return errors.New("there is no metric to export")
	case !isLabelName(strings.ReplaceAll(p.Series, ":", "x")):
		return fmt.Errorf("%q cannot name a series in Prometheus; use letters, digits, underscores and colons", p.Series)
	case p.Window < time.Second || p.Window%time.Second != 0:
		return fmt.Errorf("the window must be whole seconds, not %v", p.Window)
	case slices.Contains(p.By, p.EventLabel):
		return fmt.Errorf("the label %s names the event, so it cannot group metrics", p.EventLabel)
	}
	for _, label := range slices.Concat([]string{p.EventLabel}, p.By, slices.Sorted(maps.Keys(p.Match))) {
		if !isLabelName(label) {
			return fmt.Errorf("%q cannot name a label in Prometheus; use letters, digits and underscores", label)
		}
	}
	byName := map[string]string{}
	for _, output := range p.Outputs {
		name := plainName(output.Name)
		if other, clash := byName[name]; clash || name == "" {
			return fmt.Errorf("the metric %q has no name of its own in Prometheus, which allows only letters, digits and _ (compare %q)", output.Name, other)
		}
		byName[name] = output.Name
		p.taken.unique(name)
	}
	return nil
}

// fixWindow copies the graph with a constant for elapsed time, and returns where each node went.
func (p *rulePrinter) fixWindow() []graph.ID {
	moved := make([]graph.ID, len(p.Graph.Nodes))
	for id, n := range p.Graph.Nodes {
		switch {
		case n.Op == graph.Const:
			moved[id] = p.g.Const(n.Value)
		case n.Op == graph.Absent:
			moved[id] = p.g.Absent(0)
		case n.Op == graph.Input && int(n.Index) == p.Wall:
			moved[id] = p.g.Const(p.Window.Seconds())
		case n.Op == graph.Input:
			moved[id] = p.g.Input(int(n.Index))
		default:
			args := slices.Clone(n.Operands())
			for i, arg := range args {
				args[i] = moved[arg]
			}
			moved[id] = p.g.Apply(n.Op, args...)
		}
	}
	return moved
}

func yamlString(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// ruleName follows the convention level:metric:operations.
func (p *rulePrinter) ruleName(name string) string {
	return cmp.Or(strings.Join(p.By, "_"), "total") + ":" + name + ":increase" + p.window
}

func (p *rulePrinter) record(name, expr string, comments []string) string {
	for _, comment := range comments {
		fmt.Fprintf(&p.out, "      # %s\n", oneLine(comment))
	}
	fmt.Fprintf(&p.out, "      - record: %s\n        expr: %s\n", p.ruleName(name), yamlString(expr))
	return p.ruleName(name)
}

func (p *rulePrinter) alert(output *Output, flagged graph.ID) {
	expr := fmt.Sprintf("%s and %s == 1", p.ruleName(plainName(output.Name)), p.vector(flagged).atLeast(sum))
	name := ""
	for word := range strings.FieldsFuncSeq(plainName(output.Name), func(r rune) bool { return r == '_' }) {
		name += strings.ToUpper(word[:1]) + word[1:]
	}
	// Prometheus runs an annotation as a template.
	literal := func(text string) string { return strings.ReplaceAll(oneLine(text), "{", `{{ "{" }}`) }
	fmt.Fprintf(&p.out, "      - alert: Metricc%s\n        expr: %s\n        annotations:\n          summary: %s\n", name, yamlString(expr),
		yamlString(literal(output.Name)+` is {{ $value | printf "%.3g" }}, and `+literal(output.Threshold)))
	if output.Advice != "" {
		fmt.Fprintf(&p.out, "          description: %s\n", yamlString(literal(output.Advice)))
	}
}

func (p *rulePrinter) selector(matchers ...string) string {
	for _, label := range slices.Sorted(maps.Keys(p.Match)) {
		matchers = append(matchers, label+"="+strconv.QuoteToASCII(p.Match[label]))
	}
	// As a matcher, the name is safe from being read as a keyword.
	if !strings.ContainsAny(p.Series, "_:") {
		return "{" + strings.Join(append(matchers, `__name__="`+p.Series+`"`), ", ") + "}"
	}
	return p.Series + "{" + strings.Join(matchers, ", ") + "}"
}

func (p *rulePrinter) aggregate(operator, expr string) term {
	return atomf("%s by (%s) (%s)", operator, strings.Join(p.By, ", "), expr)
}

// vector is operand for a place that needs labels, which a constant lacks.
func (p *rulePrinter) vector(id graph.ID) term {
	if _, known := p.g.Known(id); known && p.names[id] == "" {
		return arithmetic(graph.Mul, p.operand(id), p.everyGroup())
	}
	if p.names[id] != "" {
		return term{p.names[id], atom}
	}
	return p.define(id)
}

func (p *rulePrinter) everyGroup() term {
	if p.ones == "" {
		p.ones = p.record(p.taken.unique("one"), p.aggregate("group", p.selector()).text, nil)
	}
	return term{p.ones, atom}
}

func (p *rulePrinter) operand(id graph.ID) term {
	if v, known := p.g.Known(id); known {
		return constant(v)
	}
	return p.vector(id)
}

func (p *rulePrinter) define(id graph.ID) term {
	n := &p.g.Nodes[id]
	loosef := func(format string, ids ...graph.ID) term {
		args := make([]any, len(ids))
		for i, id := range ids {
			args[i] = p.vector(id).atLeast(atom)
		}
		return term{fmt.Sprintf(format, args...), loose}
	}
	a, b := n.Args[0], n.Args[1]
	_, constantA := p.g.Known(a)
	_, constantB := p.g.Known(b)
	switch n.Op {
	case graph.Input:
		return p.aggregate("sum", fmt.Sprintf("increase(%s[%s])", p.selector(p.EventLabel+"="+strconv.QuoteToASCII(p.Columns[n.Index])), p.window))
	case graph.Neg:
		return loosef("-%s", a)
	case graph.Abs:
		return atomf("abs(%s)", p.vector(a).text)
	case graph.Not:
		return loosef("1 - %s", a)
	case graph.And:
		return loosef("%[1]s == 0 or %[2]s == 0 or %[1]s * %[2]s", a, b)
	case graph.Or:
		return loosef("%[1]s == 1 or %[2]s == 1 or %[1]s * %[2]s", a, b)
	case graph.Select:
		return loosef("(%[2]s and %[1]s == 1) or (%[3]s and %[1]s == 0)", a, b, n.Args[2])
	}
	switch {
	case n.Op == graph.Absent, constantA && constantB: // such a step folds unless it has no value
		return term{p.everyGroup().text + " < 0", loose}
	case n.Op == graph.Div && !isNonZeroConstant(p.g, b):
		return arithmetic(n.Op, p.operand(a), loosef("%s != 0", b))
	case n.Op <= graph.Div:
		return arithmetic(n.Op, p.operand(a), p.operand(b))
	case n.Op <= graph.Max && (constantA || constantB):
		if constantA {
			a, b = b, a
		}
		return atomf("%s(%s, %s)", map[graph.Op]string{graph.Min: "clamp_max", graph.Max: "clamp_min"}[n.Op], p.vector(a).text, p.operand(b).text)
	case n.Op == graph.Min:
		return loosef("%[1]s <= %[2]s or %[2]s < %[1]s", a, b)
	case n.Op == graph.Max:
		return loosef("%[1]s >= %[2]s or %[2]s > %[1]s", a, b)
	}
	sign := map[graph.Op]string{graph.Less: " < bool ", graph.LessEq: " <= bool ", graph.Equal: " == bool ", graph.NotEqual: " != bool "}[n.Op]
	return term{p.operand(a).atLeast(sum) + sign + p.operand(b).atLeast(sum), loose}
}
