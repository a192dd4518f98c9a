package metricc

import (
	"fmt"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/gate"
	"example.com/metricc.git/internal/selection"
	"example.com/metricc.git/internal/spell"
)

// A Gate judges the reports of one program, as --fail-if does. It is safe for concurrent use.
type Gate struct {
	gate    *gate.Gate
	indexes []int // of its names among the program's metrics
	metrics int   // how many metrics the program has
}

// NewGate compiles a condition that means failure, such as "ipc < 1". Its names must be metrics of the program.
// The error for any other name is a [*catalog.UnknownNameError], and one for bad syntax wraps an *expr.Error.
func NewGate(condition string, program *catalog.Program) (*Gate, error) {
	compiled, err := gate.New(condition)
	if err != nil {
		return nil, err
	}
	var metrics []string
	for _, metric := range program.Metrics() {
		metrics = append(metrics, metric.Name)
	}
	g := &Gate{gate: compiled, metrics: len(metrics)}
	for i, name := range compiled.Names() {
		index := slices.Index(metrics, name)
		if index < 0 {
			message := fmt.Sprintf("the program has no metric %q%s", name, spell.Hint(name, slices.Values(metrics)))
			return nil, &catalog.UnknownNameError{Kind: "metric", Name: name, Message: message}
		}
		g.indexes = append(g.indexes, index)
		if selection.MayBeNegativeIn(program, name) {
			compiled.AllowNegative(i)
		}
	}
	return g, nil
}

// Judge takes a report of the gate's program. It passes only if the condition is false for every value that the
// report allows, so a value that is absent, or a bound that leaves room, fails. reason is "" if it passes.
//
// Results are found by their position. So the report of another program will do only if that has the same
// metrics in the same order, as has one compiled with the same options for other columns.
func (g *Gate) Judge(report *catalog.Report) (passes bool, reason string) {
	if len(report.Results) != g.metrics {
		return false, "the report is not of the gate's program"
	}
	var room [4]catalog.Result
	operands := room[:0]
	for _, index := range g.indexes {
		operands = append(operands, report.Results[index])
	}
	verdict := g.gate.Judge(operands)
	if verdict == gate.Passes {
		return true, ""
	}
	return false, g.gate.Reason(verdict, nil, operands)
}
