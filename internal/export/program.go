// Package export prints a compiled graph in the language of another engine: SQL, or
// Prometheus rules.
//
// Both printers work alike. They first choose the nodes that get a name, which
// are the inputs and the values that would otherwise be printed twice. Each of
// those is defined once, as a column or as a recorded series, before its users.
// The other nodes are printed inline, with the parentheses that keep the order
// of their steps. NULL, or an absent series, stands for no value.
package export

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"example.com/metricc.git/internal/graph"
)

var errNoOutputs = errors.New("there is no metric to export")

// A Program is what there is to print.
type Program struct {
	Catalog string // its name and version
	Graph   *graph.Graph
	Columns []string
	Wall    int                 // the column of elapsed time, or -1
	Gauges  map[int]string      // the rule of each column that holds a gauge
	Widths  map[int]int         // the bits at which the counter of each column wraps, or 0
	Names   map[graph.ID]string // of the nodes that a definition gives
	Outputs []Output
}

// An Output is one metric.
type Output struct {
	Name, Title, Unit, Advice string
	Notes                     []string
	Node                      graph.ID
	Threshold                 string   // the text of the condition, or ""
	Flagged                   graph.ID // the node of that condition, if there is one

	// Aggregated says that the value rests on an aggregate such as max_of, which Graph has as that of a lone sample.
	Aggregated, ThresholdAggregated bool
}

// comments returns the lines to print above the metric: a heading, and its notes.
func (o *Output) comments() []string {
	heading := o.Name
	if o.Title != "" {
		heading += ": " + o.Title
	}
	if o.Unit != "" {
		heading += " [" + o.Unit + "]"
	}
	return append([]string{heading}, o.Notes...)
}

// oneLine makes text safe in a comment that ends with its line.
func oneLine(text string) string {
	isSeparator := func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }
	return strings.Join(strings.FieldsFunc(text, isSeparator), " ")
}

// needNames returns, by node, whether it needs a name. Inputs do, and nodes that
// would be printed twice, and enough others to stay within an engine's nesting
// limit. repeated returns the operands that the text of an operation has twice.
func needNames(g *graph.Graph, roots []graph.ID, repeated func(*graph.Node) []graph.ID) []bool {
	const maxDepth = 24
	live := g.Live(roots)
	uses := g.Uses(roots)
	for _, id := range live {
		for _, arg := range repeated(&g.Nodes[id]) {
			uses[arg]++
		}
	}
	named := make([]bool, len(g.Nodes))
	depths := make([]int, len(g.Nodes)) // how deeply the text of a node nests; 0 for a name
	for _, id := range live {
		n := &g.Nodes[id]
		depth := 0
		for _, arg := range n.Operands() {
			depth = max(depth, depths[arg]+1)
		}
		if n.IsLeaf() {
			named[id] = n.Op == graph.Input
		} else {
			named[id] = uses[id] > 1 || depth > maxDepth
		}
		if !named[id] {
			depths[id] = depth
		}
	}
	return named
}

// A namer makes names that differ even to an engine that ignores letter case.
// It holds the names that are taken, in lower case.
type namer map[string]bool

// reserve marks a name as taken.
func (taken namer) reserve(name string) { taken.unique(name) }

// unique takes and returns the wished name, with a number after it if it is taken already.
func (taken namer) unique(wish string) string {
	name := wish
	// Large strides keep many equal wishes from costing quadratic time.
	for suffix := 2; taken[strings.ToLower(name)]; suffix += len(taken) {
		name = fmt.Sprint(wish, "_", suffix)
	}
	taken[strings.ToLower(name)] = true
	return name
}

// stepName is the name for a node that no definition names.
func stepName(id graph.ID) string { return fmt.Sprint("step_", id) }
