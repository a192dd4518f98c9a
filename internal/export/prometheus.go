package export

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/metricc.git/internal/graph"
	"example.com/metricc.git/internal/phrase"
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
// exist is an absent series, and PromQL then leaves out all that is computed from it.
type rulePrinter struct {
	PrometheusOptions
	program *Program            // with the window in place of elapsed time
	window  string              // as PromQL writes it
	series  map[graph.ID]string // the name of each node that has been recorded
	taken   namer
	ones    string // a series of 1 for each group, once it is needed
	out     strings.Builder
}

// Prometheus returns a rule file with a recording rule for each output, and with
// opts.Alerts an alerting rule for each threshold.
func Prometheus(program *Program, opts PrometheusOptions) (string, error) {
	if len(program.Outputs) == 0 {
		return "", errNoOutputs
	}
	if err := opts.check(); err != nil {
		return "", err
	}
	if err := checkRuleNames(program.Outputs); err != nil {
		return "", err
	}
	if err := program.refuseAggregates("a Prometheus rule", opts.Alerts); err != nil {
		return "", err
	}
	if err := program.refuseLevelsWithoutRule(); err != nil {
		return "", err
	}
	p := &rulePrinter{
		PrometheusOptions: opts,
		program:           withElapsedTime(program, opts.Window),
		window:            shortDuration(opts.Window),
		series:            map[graph.ID]string{},
		taken:             namer{},
	}
	for _, output := range program.Outputs {
		p.taken.reserve(phrase.Underscored(output.Name))
	}
	p.printHeader()
	p.printRecords()
	for _, output := range p.program.Outputs {
		if p.hasAlert(output) {
			p.printAlert(output)
		}
	}
	return p.out.String(), nil
}

func (o *PrometheusOptions) check() error {
	switch {
	case !isSeriesName(o.Series):
		return fmt.Errorf("%q cannot name a series in Prometheus; use letters, digits, underscores and colons",
			o.Series)
	case o.Window < time.Second || o.Window%time.Second != 0:
		return fmt.Errorf("the window must be whole seconds, not %v", o.Window)
	case slices.Contains(o.By, o.EventLabel):
		return fmt.Errorf("the label %s names the event, so it cannot group metrics", o.EventLabel)
	}
	matched := slices.Sorted(maps.Keys(o.Match))
	for _, label := range slices.Concat([]string{o.EventLabel}, o.By, matched) {
		if !isLabelName(label) {
			return fmt.Errorf("%q cannot name a label in Prometheus; use letters, digits and underscores", label)
		}
	}
	return nil
}

func isLabelName(name string) bool {
	if name == "" || phrase.Underscored(name) != name {
		return false
	}
	startsWithDigit := name[0] >= '0' && name[0] <= '9'
	isReserved := strings.HasPrefix(name, "__")
	return !startsWithDigit && !isReserved
}

// isSeriesName is isLabelName, except that a colon counts as a letter.
func isSeriesName(name string) bool { return isLabelName(strings.ReplaceAll(name, ":", "x")) }

// checkRuleNames makes sure that the outputs still differ once their names are made plain.
func checkRuleNames(outputs []Output) error {
	byPlainName := map[string]string{}
	for _, output := range outputs {
		name := phrase.Underscored(output.Name)
		other, clashes := byPlainName[name]
		if clashes || name == "" {
			return fmt.Errorf("the metric %q has no name of its own in Prometheus, "+
				"which allows only letters, digits and _ (compare %q)", output.Name, other)
		}
		byPlainName[name] = output.Name
	}
	return nil
}

// shortDuration writes 5m for 5m0s, and 1h for 1h0m0s.
func shortDuration(d time.Duration) string {
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.String())
}

// withElapsedTime returns a copy of the program in which elapsed time is a constant, and the names of nodes are plain.
func withElapsedTime(program *Program, elapsed time.Duration) *Program {
	g := &graph.Graph{}
	moved := make([]graph.ID, len(program.Graph.Nodes)) // the new ID of each node
	for id, n := range program.Graph.Nodes {
		switch {
		case n.Op == graph.Const:
			moved[id] = g.Const(n.Value)
		case n.Op == graph.Absent:
			moved[id] = g.Absent(0) // the cause does not matter here
		case n.Op == graph.Input && int(n.Index) == program.Wall:
			moved[id] = g.Const(elapsed.Seconds())
		case n.Op == graph.Input:
			moved[id] = g.Input(int(n.Index))
		default:
			var args []graph.ID
			for _, arg := range n.Operands() {
				args = append(args, moved[arg])
			}
			moved[id] = g.Apply(n.Op, args...)
		}
	}
	result := *program
	result.Graph = g
	result.Names = map[graph.ID]string{}
	for _, id := range slices.Sorted(maps.Keys(program.Names)) {
		// Nodes may have merged, and then the first one gives the name.
		if result.Names[moved[id]] == "" {
			result.Names[moved[id]] = phrase.Underscored(program.Names[id])
		}
	}
	result.Outputs = nil
	for _, output := range program.Outputs {
		output.Node = moved[output.Node]
		output.Flagged = moved[output.Flagged]
		result.Outputs = append(result.Outputs, output)
	}
	return &result
}

func (p *rulePrinter) printf(format string, args ...any) { fmt.Fprintf(&p.out, format, args...) }

func (p *rulePrinter) hasAlert(output Output) bool { return p.Alerts && output.Threshold != "" }

// roots returns the nodes that the rules compute.
func (p *rulePrinter) roots() []graph.ID {
	var roots []graph.ID
	for _, output := range p.program.Outputs {
		roots = append(roots, output.Node)
		if p.hasAlert(output) {
			roots = append(roots, output.Flagged)
		}
	}
	return roots
}

func (p *rulePrinter) printHeader() {
	catalog := oneLine(p.program.Catalog)
	p.printf("# Metrics of the catalog %s, written by metricc.\n", catalog)
	p.printWrapCaveats()
	p.printf("# Each is computed from the increase of the counts over %s. No value is no sample.\n", p.window)
	if len(p.program.Gauges) > 0 {
		p.printf("# A gauge is the mean, the largest, the smallest or the last of its values in that time.\n")
	}
	p.printf("groups:\n")
	p.printf("  - name: %s\n", yamlString("metricc "+catalog))
	p.printf("    rules:\n")
}

// printRecords records the outputs and the shared values, operands first, since
// Prometheus runs the rules of a group in order.
func (p *rulePrinter) printRecords() {
	outputsOf := map[graph.ID][]Output{}
	for _, output := range p.program.Outputs {
		outputsOf[output.Node] = append(outputsOf[output.Node], output)
	}
	roots := p.roots()
	named := needNames(p.program.Graph, roots, repeatedInPromQL)
	for _, id := range p.program.Graph.Live(roots) {
		for _, output := range outputsOf[id] {
			p.series[id] = p.record(phrase.Underscored(output.Name), p.vector(id), output.comments())
		}
		if named[id] && p.series[id] == "" {
			name := p.taken.unique(cmp.Or(p.program.Names[id], stepName(id)))
			p.series[id] = p.record(name, p.vector(id), nil)
		}
	}
}

// record prints a recording rule, and returns the name of its series.
func (p *rulePrinter) record(name string, expr term, comments []string) string {
	for _, comment := range comments {
		p.printf("      # %s\n", oneLine(comment))
	}
	series := p.ruleName(name)
	p.printf("      - record: %s\n", series)
	p.printf("        expr: %s\n", yamlString(expr.text))
	return series
}

// ruleName follows the convention level:metric:operations.
func (p *rulePrinter) ruleName(name string) string {
	level := cmp.Or(strings.Join(p.By, "_"), "total")
	return level + ":" + name + ":increase" + p.window
}

// printAlert prints a rule that fires with the output's value while its threshold holds.
func (p *rulePrinter) printAlert(output Output) {
	name := phrase.Underscored(output.Name)
	expr := fmt.Sprintf("%s and %s == 1", p.ruleName(name), p.vector(output.Flagged).atLeast(sum))
	summary := templateText(output.Name) + ` is {{ $value | printf "%.3g" }}, and ` + templateText(output.Threshold)
	p.printf("      - alert: Metricc%s\n", camelCase(name))
	p.printf("        expr: %s\n", yamlString(expr))
	p.printf("        annotations:\n")
	p.printf("          summary: %s\n", yamlString(summary))
	if output.Advice != "" {
		p.printf("          description: %s\n", yamlString(templateText(output.Advice)))
	}
}

// camelCase writes the plain name l2_mpki as L2Mpki.
func camelCase(name string) string {
	var out strings.Builder
	for word := range strings.SplitSeq(name, "_") {
		if word != "" {
			out.WriteString(strings.ToUpper(word[:1]))
			out.WriteString(word[1:])
		}
	}
	return out.String()
}

// templateText escapes text for an annotation, which Prometheus runs as a template.
func templateText(text string) string { return strings.ReplaceAll(oneLine(text), "{", `{{ "{" }}`) }

func yamlString(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
