package lint

import (
	"fmt"
	"math"

	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/syntax"
	"example.com/metricc.git/internal/unit"
)

// A quantity is what can be inferred of a formula's unit.
//
// A bare number is the hard case. A power of ten in a product changes the
// scale. Any other factor below 1000 may stand for a unit (64 bytes a line, 4
// slots a cycle), so it hides the dimensions but keeps the scale. Larger and
// smaller ones hide both.
type quantity struct {
	unit.Unit
	hasDimensions, hasScale bool
	literal                 bool // made of numbers alone; in a sum it takes the unit of the other side
}

func declared(text string) quantity {
	u, err := unit.Parse(text)
	return quantity{Unit: u, hasDimensions: err == nil, hasScale: err == nil}
}

func ofNumber(v float64) quantity {
	power := math.Round(math.Log10(v))
	if v > 0 && math.Abs(math.Pow(10, power)/v-1) < 1e-12 {
		return quantity{unit.Unit{Scale: -int(power)}, true, true, true}
	}
	return quantity{hasScale: v >= 0.25 && v < 1000 && math.Mod(v, 100) != 0, literal: true}
}

type inference struct {
	formula *model.Formula
	report  func(pos model.Pos, code model.Code, problem string)
}

func (l linter) inference(what string, allowed []string, f *model.Formula) inference {
	return inference{f, func(pos model.Pos, code model.Code, problem string) { l.warn(allowed, pos, code, what+": "+problem) }}
}

func (l linter) units(def *model.Def) {
	if def.Unit == "" {
		return
	}
	if _, err := unit.Parse(def.Unit); err != nil {
		l.warn(def.Allow, def.UnitPos, model.CodeUnknownUnit, def.Label()+": "+err.Error())
		return
	}
	want := declared(def.Unit)
	for _, alternative := range def.Alternatives {
		in := l.inference(def.Label(), def.Allow, alternative.Formula)
		switch got := in.infer(alternative.Formula.Root); {
		case got.literal:
		case got.hasDimensions && got.Dimensions != want.Dimensions:
			problem := fmt.Sprintf("the formula's unit is %v, but the declared unit is %s", got.Dimensions, def.Unit)
			if got.Times(want.Unit, 1).Dimensions == (unit.Dimensions{}) {
				problem += "; is the ratio inverted?"
			}
			in.report(alternative.Formula.At(0), model.CodeUnitMismatch, problem)
		case got.hasScale && got.Scale != want.Scale:
			verb, power := "multiply", got.Scale-want.Scale
			if power < 0 {
				verb, power = "divide", -power
			}
			in.report(alternative.Formula.At(0), model.CodeUnitScale,
				fmt.Sprintf("the formula is not in the unit %s; %s it by %s", def.Unit, verb, syntax.FormatNumber(math.Pow10(power))))
		}
	}
	if def.Threshold != nil {
		l.inference(def.Label(), def.Allow, def.Threshold).infer(def.Threshold.Root)
	}
}

func (l linter) invariantUnits(invariant *model.Invariant) {
	left := l.inference("invariant "+invariant.Name, invariant.Allow, invariant.Left)
	right := l.inference("invariant "+invariant.Name, invariant.Allow, invariant.Right)
	right.alike(&syntax.Node{Op: syntax.Equal}, left.infer(invariant.Left.Root), right.infer(invariant.Right.Root))
}

func (in inference) infer(n *syntax.Node) quantity {
	switch n.Op {
	case syntax.Number:
		return ofNumber(n.Value)
	case syntax.Name:
		return declared(in.formula.Refs[n.Name].Unit)
	case syntax.Bool, syntax.Weight:
		return quantity{}
	case syntax.Mul, syntax.Div:
		a, b, power := in.infer(n.Args[0]), in.infer(n.Args[1]), 1
		if n.Op == syntax.Div {
			power = -1
		}
		return quantity{a.Times(b.Unit, power), a.hasDimensions && b.hasDimensions, a.hasScale && b.hasScale, a.literal && b.literal}
	}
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
	case a.hasDimensions && b.hasDimensions && a.Dimensions != b.Dimensions:
		in.report(in.formula.At(n.Pos), model.CodeUnitMismatch, fmt.Sprintf("%q joins unlike units: %v and %v", n.Op, a.Dimensions, b.Dimensions))
		return quantity{}
	case a.hasScale && b.hasScale && a.Scale != b.Scale:
		in.report(in.formula.At(n.Pos), model.CodeUnitScale, fmt.Sprintf("%q joins units that differ by a factor of %s",
			n.Op, syntax.FormatNumber(math.Pow10(max(a.Scale-b.Scale, b.Scale-a.Scale)))))
		return quantity{}
	}
	if !a.hasDimensions {
		a.Dimensions, a.hasDimensions = b.Dimensions, b.hasDimensions
	}
	if !a.hasScale {
		a.Scale, a.hasScale = b.Scale, b.hasScale
	}
	return a
}
