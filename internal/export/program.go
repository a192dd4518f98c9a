// Package export prints a compiled graph in the language of another engine.
package export

import (
	"fmt"
	"strings"
	"unicode"

	"example.com/metricc.git/internal/graph"
	"example.com/metricc.git/internal/number"
)

// A Program is what there is to print.
type Program struct {
	Catalog string // its name and version
	Graph   *graph.Graph
	Columns []string
	Wall    int                 // the column of elapsed time, or -1
	Names   map[graph.ID]string // of the nodes that a definition gives
	Outputs []Output
}

// An Output is one metric.
type Output struct {
	Name, Title, Unit, Advice string
	Notes                     []string
	Node                      graph.ID
	Threshold                 string
	Flagged                   graph.ID // if it has a Threshold
}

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
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
}

// shared returns which nodes need a name: the inputs, those that would be
// printed twice, and enough others to stay within an engine's nesting limit.
// repeats says how many of an operation's first operands its text has twice.
func shared(g *graph.Graph, roots []graph.ID, repeats func(*graph.Node) int) []bool {
	const deepest = 24
	uses, named, depth := g.Uses(roots), make([]bool, len(g.Nodes)), make([]int, len(g.Nodes))
	live := g.Live(roots)
	for _, id := range live {
		n := &g.Nodes[id]
		for _, arg := range n.Args[:repeats(n)] {
			uses[arg]++
		}
	}
	for _, id := range live {
		n := &g.Nodes[id]
		for _, arg := range n.Operands() {
			depth[id] = max(depth[id], depth[arg]+1)
		}
		if named[id] = n.Op == graph.Input || n.Operands() != nil && (uses[id] > 1 || depth[id] > deepest); named[id] {
			depth[id] = 0
		}
	}
	return named
}

// A namer makes names that differ even to an engine that ignores letter case.
type namer map[string]bool

func (taken namer) unique(wish string) string {
	name := wish
	for i := 2; taken[strings.ToLower(name)]; i += len(taken) {
		name = fmt.Sprint(wish, "_", i)
	}
	taken[strings.ToLower(name)] = true
	return name
}

// plainName keeps the letters and digits of a name, and joins them with underscores.
func plainName(name string) string {
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool {
		return r > unicode.MaxASCII || r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}), "_")
}

// A term is the text of an expression, and how tightly it binds.
type term struct {
	text  string
	level int
}

const (
	loose = iota
	sum
	product
	atom
)

func (t term) atLeast(level int) string {
	if t.level < level {
		return "(" + t.text + ")"
	}
	return t.text
}

func atomf(format string, args ...any) term { return term{fmt.Sprintf(format, args...), atom} }

func constant(v float64) term {
	t := term{string(number.Append(nil, v)), atom}
	if len(t.text) > 15 && !strings.Contains(t.text, "e") { // or it is read as a decimal, and rounded twice
		t.text += "e0"
	}
	if v < 0 {
		t.level = loose
	}
	return t
}

// arithmetic keeps the order of the steps, which decides how they round.
func arithmetic(op graph.Op, a, b term) term {
	level := map[graph.Op]int{graph.Add: sum, graph.Sub: sum, graph.Mul: product, graph.Div: product}[op]
	sign := map[graph.Op]string{graph.Add: " + ", graph.Sub: " - ", graph.Mul: " * ", graph.Div: " / "}[op]
	return term{a.atLeast(level) + sign + b.atLeast(level+1), level}
}

func isNonZeroConstant(g *graph.Graph, id graph.ID) bool {
	v, known := g.Known(id)
	return known && v != 0
}
