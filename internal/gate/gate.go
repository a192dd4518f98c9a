// Package gate judges the conditions of --fail-if.
//
// A gate passes only if its condition is false for every value that the data allows.
// So it fails if the condition is true, and also if that cannot be decided: when a
// value is absent, or is a bound that leaves room for the condition to be true. To
// find that out, the condition is evaluated over intervals.
package gate

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/expr"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/note"
	"example.com/metricc.git/internal/syntax"
)

// A Gate is one condition. Once it is set up, it is safe for concurrent use.
type Gate struct {
	text     string
	names    []string
	operands []operand     // one for each name
	program  *expr.Program // for exact values
	root     *syntax.Node  // for intervals
}

type operand struct {
	mayBeNegative bool
	hasTwin       bool
	twin          int
}

// New compiles a condition.
func New(condition string) (*Gate, error) {
	names, err := expr.Names(condition)
	if err != nil {
		return nil, fmt.Errorf("--fail-if:%w", err)
	}
	program, err := expr.Compile(condition, names)
	if err != nil {
		return nil, fmt.Errorf("--fail-if:%w", err)
	}
	if !program.IsCondition() {
		return nil, fmt.Errorf("--fail-if %q is a number; it must be a condition, such as 'ipc < 1'", condition)
	}
	root, _ := syntax.Parse(condition) // it has just been compiled
	aggregates := slices.Collect(root.Aggregates())
	if len(aggregates) > 0 {
		call := aggregates[0]
		return nil, fmt.Errorf("--fail-if takes the names of metrics, and no %s; name it first, as in -e 'x=%v'",
			call.Op, call)
	}
	operands := make([]operand, len(names))
	return &Gate{text: condition, names: names, operands: operands, program: program, root: root}, nil
}

// Check returns the error of the first condition that [New] refuses, or nil.
func Check(conditions []string) error {
	for _, condition := range conditions {
		if _, err := New(condition); err != nil {
			return err
		}
	}
	return nil
}

// AllowNegative says that the true value of a name may be below 0, even if its upper bound is not.
// The index is that in [Gate.Names].
func (g *Gate) AllowNegative(index int) { g.operands[index].mayBeNegative = true }

// Twin says that the name at an index is the same formula as another, over another input, as old.cpi
// is to new.cpi. A comparison that has both is decided on their values, unless their data has a gap.
func (g *Gate) Twin(index, otherIndex int) {
	g.operands[index].hasTwin = true
	g.operands[index].twin = otherIndex
}

// Names returns the names that the condition uses, in the order in which Judge takes their results.
func (g *Gate) Names() []string { return g.names }

// Condition returns the text of the condition.
func (g *Gate) Condition() string { return g.text }

// A Verdict is why a gate fails, in words that follow its condition, or else Passes.
type Verdict string

// The verdicts.
const (
	Passes         Verdict = ""
	IsTrue         Verdict = "is true"
	NoValue        Verdict = "cannot be decided"
	WithinBound    Verdict = "cannot be decided from a bound"
	DifferentTerms Verdict = "cannot be decided from values that rest on different terms"
	UnequalRepeats Verdict = "cannot be decided from sums of unequal numbers of repeats"
	DifferentSetup Verdict = "cannot be decided between different set-ups"
)

// Judge decides the condition for one result of each of its names.
func (g *Gate) Judge(operands []catalog.Result) Verdict {
	var room [8]float64 // keeps the usual few values off the heap
	values := room[:0]
	for i := range operands {
		values = append(values, operands[i].Value)
	}
	truth := g.program.Eval(values)
	if math.IsNaN(truth) {
		return NoValue
	}
	areExact := !slices.ContainsFunc(operands, hasOpenRange)
	if truth == 1 {
		if areExact || g.isAlways(alwaysTrue, operands, nil) {
			return IsTrue
		}
		return WithinBound
	}
	if areExact || g.isAlways(alwaysFalse, operands, nil) {
		return Passes
	}
	return WithinBound
}

// PassesIfUnchanged is [Gate.Judge] with each marked name taken to equal its twin, wherever the two are
// compared. A comparison with a fixed limit still has the name's own value.
func (g *Gate) PassesIfUnchanged(operands []catalog.Result, unchanged []bool) bool {
	return g.isAlways(alwaysFalse, operands, unchanged)
}

func hasOpenRange(result catalog.Result) bool { return result.Bound != "" || result.Incomplete }

// Describe is [Gate.Reason] after the name of the flag.
func (g *Gate) Describe(verdict Verdict, labels []label.Label, operands []catalog.Result) string {
	return "--fail-if " + g.Reason(verdict, labels, operands)
}

// Reason gives the condition, the verdict, the sample and the numbers. operands is nil to leave those out.
func (g *Gate) Reason(verdict Verdict, labels []label.Label, operands []catalog.Result) string {
	text := fmt.Sprintf("'%s' %s", g.text, verdict)
	if len(labels) > 0 {
		text += " for " + label.Describe(labels)
	}
	var numbers []string
	for i := range operands {
		numbers = append(numbers, describeResult(g.names[i], &operands[i]))
	}
	if numbers == nil {
		return text
	}
	return text + ": " + strings.Join(numbers, ", ")
}

func describeResult(name string, result *catalog.Result) string {
	if result.Status != catalog.OK {
		if len(result.Notes) == 0 {
			return name + " has no value"
		}
		return fmt.Sprintf("%s has no value (%s)", name, result.Notes[0].Message)
	}
	relation := "="
	switch result.Bound {
	case catalog.LowerBound:
		relation = ">="
	case catalog.UpperBound:
		relation = "<="
	}
	text := fmt.Sprintf("%s %s %s", name, relation, syntax.FormatRounded(result.Value))
	if result.Incomplete {
		text += " (" + whyIncomplete(result) + ")"
	}
	return text
}

func whyIncomplete(result *catalog.Result) string {
	// The notes on a gap come after those on terms that are always left out.
	for _, n := range slices.Backward(result.Notes) {
		if n.Code == note.Partial {
			return n.Message
		}
	}
	return "its counts have a gap"
}
