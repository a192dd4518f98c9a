// Package lint finds what is suspect in a catalog that loads: unused events,
// unreachable alternatives and units that do not agree. It also compares two
// versions of a catalog.
//
// All it finds are warnings, so that a better lint cannot reject a catalog that
// an earlier release accepted.
package lint

import (
	"slices"

	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/spell"
	"example.com/metricc.git/internal/syntax"
)

type linter struct {
	*model.Catalog
	faults *model.Faults
}

// Run adds the warnings about the catalog's own file to faults.
func Run(cat *model.Catalog, faults *model.Faults) {
	l := linter{cat, faults}
	used := l.used()
	for _, def := range cat.Defs {
		if !cat.Owns(def.Pos) {
			continue
		}
		switch {
		case used[def]:
		case def.Kind == model.Event:
			l.warn(def.Allow, def.Pos, model.CodeUnusedEvent, def.Label()+": is unused: no formula needs it")
		case def.Kind == model.Counter && !def.Declared:
			l.warn(def.Allow, def.Pos, model.CodeUnusedBinding, "bind "+def.Name+": is unused, and no [counter] table declares it"+
				spell.Hint(def.Name, cat.Names(model.Counter)))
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

func (l linter) warn(allowed []string, pos model.Pos, code model.Code, message string) {
	if !slices.Contains(allowed, code) && !slices.Contains(l.Allow, code) {
		l.faults.Add(pos, code, "%s", message)
	}
}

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
	const compared = 32 // alternatives; keeps the pairs few
	for i, later := range def.Alternatives {
		if i == 0 || i > compared {
			continue
		}
		has := map[*model.Def]bool{}
		requirements(later.Formula, later.Formula.Root, has)
		for k, earlier := range def.Alternatives[:i] {
			if satisfied(earlier.Formula, earlier.Formula.Root, has) {
				l.warn(def.Allow, later.Formula.Pos, model.CodeUnreachable, def.Label()+
					": this alternative is unreachable: whenever it is available, so is the earlier "+def.Alternatives[k].Formula.Root.String())
				break
			}
		}
	}
}

// requirements marks the definitions that are available whenever n is.
func requirements(f *model.Formula, n *syntax.Node, has map[*model.Def]bool) {
	switch n.Op {
	case syntax.Optional:
	case syntax.Cond, syntax.And, syntax.Or:
		requirements(f, n.Args[0], has)
	case syntax.Name:
		has[f.Refs[n.Name]] = true
	default:
		for _, arg := range n.Args {
			requirements(f, arg, has)
		}
	}
}

// satisfied reports whether n is available whenever the definitions in has are.
func satisfied(f *model.Formula, n *syntax.Node, has map[*model.Def]bool) bool {
	var all func(*syntax.Node) bool
	measured := !measures(f)
	all = func(n *syntax.Node) bool {
		if n.Op == syntax.Name {
			def := f.Refs[n.Name]
			measured = measured || has[def] && def.Kind >= model.Event
			return has[def] || def.HasValue
		}
		ok := true
		for _, arg := range n.Args {
			ok = all(arg) && ok
		}
		return ok || n.Op == syntax.Optional
	}
	return all(n) && measured
}

func measures(f *model.Formula) bool {
	for _, def := range f.Refs {
		if def.Kind >= model.Event {
			return true
		}
	}
	return false
}
