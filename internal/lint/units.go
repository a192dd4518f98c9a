package lint

import (
	"fmt"
	"math"

	"example.com/metricc.git/internal/fault"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/syntax"
	"example.com/metricc.git/internal/unit"
)

// A quantity is what can be inferred of a formula's unit.
//
// A bare number is the hard case. A power of ten in a product changes the
// scale. Any other factor below 1000 may stand for a unit (64 bytes a line, 4
// slots a cycle), so the dimensions are then unknown but the scale is still
// known. After a larger or a much smaller factor, both are unknown.
type quantity struct {
	unit.Unit
	hasDimensions bool // Dimensions is known
	hasScale      bool // Scale is known
	literal       bool // made of numbers alone; in a sum it takes the unit of the other side
	fractional    bool // a base unit is known to have an exponent that is not whole, so hasDimensions is false

	// numbers holds the factors that are no power of ten, each as the change that it makes to the unit.
	numbers []unit.Unit
	// isProduct says that Unit and numbers together are all that the formula is made of.
	isProduct bool
}

// declared returns the quantity of a declared unit, of which nothing is known if it is absent or not understood.
func (l linter) declared(text string) quantity {
	u, err := l.Units.Parse(text)
	if err != nil {
		return quantity{}
	}
	return known(u)
}

func known(u unit.Unit) quantity {
	return quantity{Unit: u, hasDimensions: true, hasScale: true, isProduct: true}
}

func ofNumber(v float64) quantity {
	const (
		smallestFactor = 0.25
		largestFactor  = 1000
	)
	multiple := unit.Multiple(v)
	if v > 0 && multiple.IsDecimal() {
		// Multiplying a value by 100 makes its unit 100 times smaller.
		q := known(unit.Unit{Scale: -multiple.Scale})
		q.literal = true
		return q
	}
	// A factor such as 400 may include the 100 of a percentage.
	keepsScale := v >= smallestFactor && v < largestFactor && math.Mod(v, 100) != 0
	q := quantity{hasScale: keepsScale, literal: true}
	if v > 0 {
		q.numbers = []unit.Unit{unit.Unit{}.Times(unit.Multiple(v), -1)}
		q.isProduct = true
	}
	return q
}

// times returns q times other to the given power.
func (q quantity) times(other quantity, power int) quantity {
	return quantity{
		Unit:          q.Times(other.Unit, power),
		hasDimensions: q.hasDimensions && other.hasDimensions,
		hasScale:      q.hasScale && other.hasScale,
		literal:       q.literal && other.literal,
		fractional:    onlyOneIsFractional(q, other),
		numbers:       multiplyNumbers(q.numbers, other.numbers, power),
		isProduct:     q.isProduct && other.isProduct,
	}
}

// An inference works out the units in one formula, and warns where they disagree.
type inference struct {
	linter  linter
	what    string   // the formula's owner, for messages
	allowed []string // the warnings that the owner allows
	formula *model.Formula
}

func (l linter) inference(what string, allowed []string, f *model.Formula) inference {
	return inference{linter: l, what: what, allowed: allowed, formula: f}
}

// warn adds a warning at a byte of the formula.
func (in inference) warn(index int, code fault.Code, format string, args ...any) {
	message := in.what + ": " + fmt.Sprintf(format, args...)
	in.linter.warn(in.allowed, in.formula.At(index), code, message)
}

// units checks the formulas of a definition that declares a unit.
func (l linter) units(def *model.Def) {
	if def.Unit == "" {
		return
	}
	want, err := l.Units.Parse(def.Unit)
	if err != nil {
		l.warn(def.Allow, def.UnitPos, fault.UnknownUnit, def.Label()+": "+err.Error())
		return
	}
	for _, alternative := range def.Alternatives {
		l.inference(def.Label(), def.Allow, alternative.Formula).expect(want, def.Unit)
	}
	if def.Threshold != nil {
		l.inference(def.Label(), def.Allow, def.Threshold).infer(def.Threshold.Root)
	}
}

// expect warns if the formula is known not to be in the unit want, which the catalog spells as spelling.
func (in inference) expect(want unit.Unit, spelling string) {
	got := in.infer(in.formula.Root)
	switch {
	case got.literal:
	case got.fractional:
		in.warn(0, fault.UnitMismatch, "the formula's unit is %s, but the declared unit is %s",
			fractionalUnit, spelling)
	case got.hasDimensions && !got.SameDimensions(want):
		hint := ""
		if got.Times(want, 1).Dimensions == (unit.Dimensions{}) {
			hint = "; is the ratio inverted?"
		}
		in.warn(0, fault.UnitMismatch, "the formula's unit is %v, but the declared unit is %s%s",
			got.Dimensions, spelling, hint)
	case differInScale(got, known(want)):
		ratio := scaleRatio(got, known(want))
		verb := "multiply"
		if ratio.Size() < 1 {
			verb = "divide"
		}
		in.warn(0, fault.UnitScale, "the formula is not in the unit %s; %s it by %s",
			spelling, verb, formatFactor(ratio))
	}
}

func (l linter) invariantUnits(invariant *model.Invariant) {
	what := "invariant " + invariant.Name
	left := l.inference(what, invariant.Allow, invariant.Left)
	right := l.inference(what, invariant.Allow, invariant.Right)
	leftUnit := left.infer(invariant.Left.Root)
	rightUnit := right.infer(invariant.Right.Root)
	right.alike(&syntax.Node{Op: syntax.Equal}, leftUnit, rightUnit)
}

// infer returns what is known of the unit of n, and warns of operands below it that disagree.
func (in inference) infer(n *syntax.Node) quantity {
	switch n.Op {
	case syntax.Number:
		return ofNumber(n.Value)
	case syntax.Name:
		return in.linter.declared(in.formula.Refs[n.Name].Unit)
	case syntax.CountOf:
		return quantity{hasScale: true} // the places or samples that it counts may stand for any unit
	case syntax.Bool, syntax.Weight:
		return quantity{}
	case syntax.Mul, syntax.Div:
		left := in.infer(n.Args[0])
		right := in.infer(n.Args[1])
		if n.Op == syntax.Div {
			return left.times(right, -1)
		}
		return left.times(right, 1)
	case syntax.Sqrt, syntax.Pow, syntax.Log, syntax.Log2, syntax.Log10, syntax.Exp:
		return in.inferFunction(n)
	}
	// In every other operation, the operands share one unit. A condition has none, but is checked inside.
	args := n.Args
	if n.Op == syntax.Cond {
		in.infer(args[0])
		args = args[1:]
	}
	result := in.infer(args[0])
	for _, arg := range args[1:] {
		result = in.alike(n, result, in.infer(arg))
	}
	if n.Op.IsComparison() {
		return quantity{}
	}
	return result
}

// alike returns the unit of two operands that must have the same one.
func (in inference) alike(n *syntax.Node, a, b quantity) quantity {
	switch {
	case a.literal && b.literal:
		return quantity{literal: true}
	case a.literal:
		return b
	case b.literal:
		return a
	case onlyOneIsFractional(a, b):
		in.warn(n.Pos, fault.UnitMismatch, "the operands of %q have different units: only one has %s",
			n.Op, fractionalUnit)
		return quantity{}
	case a.hasDimensions && b.hasDimensions && !a.SameDimensions(b.Unit):
		in.warn(n.Pos, fault.UnitMismatch, "the operands of %q have different units: %v and %v",
			n.Op, a.Dimensions, b.Dimensions)
		return quantity{}
	case differInScale(a, b):
		in.warn(n.Pos, fault.UnitScale, "the operands of %q have units that differ by a factor of %s",
			n.Op, formatFactor(scaleRatio(a, b)))
		return quantity{}
	}
	return common(a, b)
}

// common returns what is known of the unit of two operands that do not disagree.
func common(a, b quantity) quantity {
	isConverted := !a.Times(b.Unit, -1).IsDecimal() && len(a.numbers)+len(b.numbers) > 0
	switch {
	case len(a.numbers) == 0 && a.hasDimensions && a.hasScale:
		return a
	case len(b.numbers) == 0 && b.hasDimensions && b.hasScale:
		return b
	case isConverted:
		return quantity{}
	}
	a.isProduct = false
	a.numbers = multiplyNumbers(a.numbers, b.numbers, 1)
	if !a.hasDimensions {
		a.Unit = a.WithDimensionsOf(b.Unit)
		a.hasDimensions = b.hasDimensions
	}
	if !a.hasScale {
		a.Unit = a.WithSizeOf(b.Unit)
		a.hasScale = b.hasScale
	}
	return a
}
