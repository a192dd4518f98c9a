package codegen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/metricc.git/internal/graph"
)

// A language says how to spell the statements of the function that evaluates.
// In its forms and helpers, a name that starts with $ is one that the file declares.
type language struct {
	forms   [graph.OpCount]string // formats that take the operands; that of Input takes the count's index
	guard   string                // a format that gives NaN for an infinite operand, and otherwise the operand
	define  string                // a format that takes a new variable and its value
	end     string                // of a statement
	helpers []helper              // each after those that it calls

	commentLine func(text string) string // text is printable, and has one line
	quote       func(text string) string
}

// A helper is a function that a file declares only if it calls it.
type helper struct {
	name string
	code string
}

// helpersFor returns the declarations of the helpers that code calls, directly or not.
func (l *language) helpersFor(code string) string {
	declared := ""
	for _, h := range slices.Backward(l.helpers) {
		call := h.name + "("
		if strings.Contains(code, call) || strings.Contains(declared, call) {
			declared = h.code + declared
		}
	}
	return declared
}

// A bodyPrinter prints the statements that fill dst from counts, and that add each result to sum.
// Their text has nothing from the catalog but numbers.
type bodyPrinter struct {
	*language
	graph   *graph.Graph
	indexes map[int]int // in counts, by column
	values  []string    // by node: its variable or constant
	guarded []string    // by node: the same without infinities, or "" until that is needed
	defined int         // the number of variables
	out     strings.Builder
}

func (l *language) body(program *Program) string {
	g := &program.Binder.Graph
	p := &bodyPrinter{
		language: l,
		graph:    g,
		indexes:  map[int]int{},
		values:   make([]string, len(g.Nodes)),
		guarded:  make([]string, len(g.Nodes)),
	}
	for i, column := range program.columnsRead() {
		p.indexes[column] = i
	}
	roots := program.roots()
	outputsOf := map[graph.ID][]int{}
	for i, root := range roots {
		outputsOf[root] = append(outputsOf[root], i)
	}
	for _, id := range g.Live(roots) {
		p.compute(id)
		for _, output := range outputsOf[id] {
			p.store(output, id)
		}
	}
	return p.out.String()
}

func (p *bodyPrinter) statement(format string, args ...any) {
	p.out.WriteString("\t" + fmt.Sprintf(format, args...) + p.end + "\n")
}

// variable defines a new variable, and returns its name.
func (p *bodyPrinter) variable(value string) string {
	name := "v" + strconv.Itoa(p.defined)
	p.defined++
	p.statement(p.define, name, value)
	return name
}

func (p *bodyPrinter) compute(id graph.ID) {
	n := &p.graph.Nodes[id]
	switch {
	case n.Op == graph.Const:
		p.values[id] = literal(n.Value)
	case n.Op == graph.Input:
		p.values[id] = p.variable(fmt.Sprintf(p.forms[graph.Input], p.indexes[int(n.Index)]))
	case p.graph.IsOverConstants(n):
		// It has no value, and as text it might not compile. An absent value, which has no operands, comes here too.
		p.values[id] = p.variable(p.forms[graph.Absent])
	default:
		var operands []any
		for i, arg := range n.Operands() {
			operands = append(operands, p.operand(arg, hidesInfinity(n.Op, i)))
		}
		p.values[id] = p.variable(fmt.Sprintf(p.forms[n.Op], operands...))
	}
	if isNeverInfinite(n.Op) {
		p.guarded[id] = p.values[id]
	}
}

// operand returns the text of a node. With needsGuard, that has NaN in place of an infinity.
func (p *bodyPrinter) operand(id graph.ID, needsGuard bool) string {
	if !needsGuard {
		return p.values[id]
	}
	if p.guarded[id] == "" {
		p.guarded[id] = p.variable(fmt.Sprintf(p.guard, p.values[id]))
	}
	return p.guarded[id]
}

// store prints the statements for one output. Adding 0 turns -0 into 0.
func (p *bodyPrinter) store(output int, id graph.ID) {
	p.statement("dst[%d] = %s + 0.0", output, p.values[id])
	p.statement("sum += %s", p.values[id])
}

// hidesInfinity reports whether op can give a finite result although this operand is infinite.
func hidesInfinity(op graph.Op, operand int) bool {
	switch op {
	case graph.Div:
		const divisor = 1
		return operand == divisor
	case graph.Min, graph.Max, graph.Less, graph.LessEq, graph.Equal, graph.NotEqual, graph.Pow, graph.Exp:
		return true
	}
	return false
}

// isNeverInfinite reports whether op gives a finite result or NaN, once its operands are guarded.
func isNeverInfinite(op graph.Op) bool {
	return op == graph.Const || op == graph.Absent || op == graph.Min || op == graph.Max
}

// literal returns a floating-point constant that both Go and C read back exactly.
func literal(value float64) string {
	text := strconv.FormatFloat(graph.Settle(value), 'g', -1, 64)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	if value < 0 {
		return "(" + text + ")"
	}
	return text
}
