// Package lint finds what is suspect in a catalog that loads: unused events,
// unreachable alternatives and units that do not agree. It also compares two
// versions of a catalog.
//
// Each check walks the trees of the formulas. Units are inferred from the names
// upwards, and compared with the declared unit. Two versions are compared
// definition by definition, and each change is ranked as major, minor or patch.
//
// Run gives only warnings, so that a better lint cannot reject a catalog that
// an earlier release accepted.
package lint

import (
	"fmt"
	"slices"

	"example.com/metricc.git/internal/fault"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/spell"
	"example.com/metricc.git/internal/syntax"
)

type linter struct {
	*model.Catalog
	faults *fault.List
}

// Run adds the warnings about the catalog's own file to faults.
func Run(cat *model.Catalog, faults *fault.List) {
	l := linter{Catalog: cat, faults: faults}
	used := l.used()
	for _, def := range cat.Defs {
		if !cat.Owns(def.Pos) {
			continue
		}
		if !used[def] {
			l.unused(def)
		}
		l.reachability(def)
		l.units(def)
	}
	for _, invariant := range cat.Invariants {
		if cat.Owns(invariant.Pos) {
			l.invariantUnits(invariant)
		}
	}
}

// warn adds a warning, unless its code is among those that the definition or the whole file allows.
func (l linter) warn(allowed []string, pos fault.Pos, code fault.Code, message string) {
	if !slices.Contains(allowed, code) && !slices.Contains(l.Allow, code) {
		l.faults.Add(pos, code, "%s", message)
	}
}

// unused warns of a definition that nothing uses, if that is likely to be a mistake.
func (l linter) unused(def *model.Def) {
	switch {
	case def.Kind == model.Event:
		l.warn(def.Allow, def.Pos, fault.UnusedEvent, def.Label()+": is unused: no formula needs it")
	case def.Kind == model.Counter && !def.Declared:
		hint := spell.Hint(def.Name, l.Names(model.Counter))
		message := "bind " + def.Name + ": is unused, and no [counter] table declares it" + hint
		l.warn(def.Allow, def.Pos, fault.UnusedBinding, message)
	}
}

// used returns the definitions that a formula names, or that lead an event's group.
func (l linter) used() map[*model.Def]bool {
	var formulas []*model.Formula
	used := map[*model.Def]bool{}
	for _, def := range l.Defs {
		formulas = append(formulas, def.Formulas()...)
		used[def.Leader] = true
	}
	for _, invariant := range l.Invariants {
		formulas = append(formulas, invariant.Left, invariant.Right)
	}
	for _, f := range formulas {
		for _, def := range f.Refs {
			used[def] = true
		}
	}
	return used
}

// reachability reports an alternative that cannot be available unless an earlier one is.
func (l linter) reachability(def *model.Def) {
	const lastCompared = 32 // the number of pairs grows with the square of this
	for i, later := range def.Alternatives {
		if i == 0 || i > lastCompared {
			continue
		}
		available := map[*model.Def]bool{}
		markRequired(later.Formula, later.Formula.Root, available)
		for _, earlier := range def.Alternatives[:i] {
			if !isAvailable(earlier.Formula, available) {
				continue
			}
			message := fmt.Sprintf("%s: this alternative is unreachable: "+
				"whenever it can be computed, so can the earlier formula %v", def.Label(), earlier.Formula.Root)
			l.warn(def.Allow, later.Formula.Pos, fault.Unreachable, message)
			break
		}
	}
}

// markRequired marks the definitions that are available whenever n is.
func markRequired(f *model.Formula, n *syntax.Node, available map[*model.Def]bool) {
	switch n.Op {
	case syntax.Optional:
	case syntax.Cond, syntax.And, syntax.Or:
		// The first operand may decide that the others are not needed.
		markRequired(f, n.Args[0], available)
	case syntax.Name:
		available[f.Refs[n.Name]] = true
	default:
		for _, arg := range n.Args {
			markRequired(f, arg, available)
		}
	}
}

// isAvailable reports whether f can be computed whenever the given definitions can.
func isAvailable(f *model.Formula, available map[*model.Def]bool) bool {
	return hasOperands(f, f.Root, available) && !lacksAllCounts(f, available)
}

// hasOperands reports whether each name in n is available, has a fixed value or is optional.
func hasOperands(f *model.Formula, n *syntax.Node, available map[*model.Def]bool) bool {
	switch n.Op {
	case syntax.Optional:
		return true
	case syntax.Name:
		def := f.Refs[n.Name]
		return available[def] || def.HasValue
	}
	for _, arg := range n.Args {
		if !hasOperands(f, arg, available) {
			return false
		}
	}
	return true
}

// lacksAllCounts reports whether f uses counts and none of them is available.
// Such a formula is missing, even if all of them are optional.
func lacksAllCounts(f *model.Formula, available map[*model.Def]bool) bool {
	usesCounts := false
	for _, def := range f.Refs {
		if !def.Kind.IsMeasured() {
			continue
		}
		if available[def] {
			return false
		}
		usesCounts = true
	}
	return usesCounts
}
