package model

import (
	"slices"
	"strings"

	"example.com/metricc.git/internal/fault"
	"example.com/metricc.git/internal/syntax"
)

// finish does the work that needs every layer, since an override can change what a parent's formula uses.
func (c *Catalog) finish(faults *fault.List) {
	c.inputs = map[string][]*Def{}
	for _, def := range c.Defs {
		if def.Kind == Counter || def.Additive {
			key := strings.ToLower(def.Name)
			c.inputs[key] = append(c.inputs[key], def)
		}
	}
	c.keepColumnsForUser()
	c.resolveUnits(faults)
	c.expandUnits()
	isUsersFile := func(file *fault.File) bool { return !file.Builtin }
	needsChecks := slices.ContainsFunc(c.Files, isUsersFile) // tests have checked the built-ins
	if needsChecks {
		c.checkInvariants(faults)
		checkParents(c.Defs, faults)
	}
	v := verifier{faults: faults, checksTypes: needsChecks}
	ordered := v.visitAll(c.Defs)
	// Each definition comes after those that it uses, so Unbound is already set on them.
	for _, def := range ordered {
		def.Unbound = def.Kind.hasFormulas() && !slices.ContainsFunc(def.Alternatives, Alternative.isComputable)
	}
	c.checkShadowedEvents(faults)
	c.findLevels(ordered)
	c.findAggregates()
}

func (c *Catalog) checkInvariants(faults *fault.List) {
	for _, invariant := range c.Invariants {
		what := "invariant " + invariant.Name
		invariant.Left.checkType(syntax.Numeric, what, faults)
		invariant.Right.checkType(syntax.Numeric, what, faults)
	}
}

// isComputable reports whether the formula would have a value if every event were counted.
func (a Alternative) isComputable() bool {
	return a.Formula.Root != nil && !a.Formula.needsUnbound(a.Formula.Root)
}

// needsUnbound reports whether n cannot be computed without an unbound definition.
func (f *Formula) needsUnbound(n *syntax.Node) bool {
	switch n.Op {
	case syntax.Name:
		def := f.Refs[n.Name]
		return def != nil && def.Unbound
	case syntax.Optional:
		return false
	case syntax.Cond:
		condition, ifTrue, ifFalse := n.Args[0], n.Args[1], n.Args[2]
		return f.needsUnbound(condition) || (f.needsUnbound(ifTrue) && f.needsUnbound(ifFalse))
	}
	return slices.ContainsFunc(n.Args, f.needsUnbound)
}

// checkType reports the type faults inside the formula, or else a result that is not of the wanted type.
func (f *Formula) checkType(want syntax.Type, what string, faults *fault.List) {
	if f.Root == nil {
		return
	}
	f.checkAggregates(what, faults)
	got, errs := syntax.Check(f.Root, f.typeOfName)
	for _, err := range errs {
		faults.Add(f.At(err.Pos), fault.Type, "%s: %s", what, err.Message)
	}
	switch {
	case len(errs) > 0:
	case want == syntax.Boolean && got == syntax.Numeric:
		faults.Add(f.At(0), fault.Type, "%s: this must be a condition, such as x > 10, not a number", what)
	case want == syntax.Numeric && got == syntax.Boolean:
		faults.Add(f.At(0), fault.Type, "%s: this must be a number, not a condition; write c ? 1 : 0", what)
	}
}

func (f *Formula) typeOfName(n *syntax.Node) syntax.Type {
	def := f.Refs[n.Name]
	switch {
	case def == nil:
		return syntax.Unknown
	case def.Boolean:
		return syntax.Boolean
	}
	return syntax.Numeric
}

// Verify checks the types of defs and looks for cycles among them. It returns
// them with each one after those that it uses. A definition that they use but
// that is not among them is taken to be verified already.
func Verify(defs []*Def, faults *fault.List) []*Def {
	v := verifier{faults: faults, checksTypes: true}
	return v.visitAll(defs)
}

func (v *verifier) visitAll(defs []*Def) []*Def {
	v.progress = make(map[*Def]progress, len(defs))
	v.ordered = make([]*Def, 0, len(defs))
	for _, def := range defs {
		v.progress[def] = progress{stage: waiting}
	}
	for _, def := range defs {
		if v.progress[def].stage == waiting {
			v.visit(def)
		}
	}
	return v.ordered
}

// A verifier walks the definitions depth first. To meet one that is on its own path is to find a cycle.
type verifier struct {
	faults      *fault.List
	checksTypes bool
	progress    map[*Def]progress
	path        []*Def // the definitions being visited, each of which uses the next
	ordered     []*Def
}

// progress says how far a verifier is with one definition.
type progress struct {
	stage     stage
	pathIndex int32 // while the stage is onPath
}

type stage uint8

const (
	verified stage = iota
	waiting
	onPath
)

func (v *verifier) visit(def *Def) {
	v.progress[def] = progress{stage: onPath, pathIndex: int32(len(v.path))}
	v.path = append(v.path, def)
	for _, alternative := range def.Alternatives {
		if v.checksTypes {
			alternative.Formula.checkType(syntax.Numeric, def.Label(), v.faults)
		}
		v.visitUses(def, alternative.Formula)
	}
	if v.checksTypes && def.Threshold != nil {
		def.Threshold.checkType(syntax.Boolean, def.Label()+": threshold", v.faults)
	}
	v.path = v.path[:len(v.path)-1]
	v.progress[def] = progress{stage: verified}
	v.ordered = append(v.ordered, def)
}

// visitUses visits the definitions that a formula of owner uses.
func (v *verifier) visitUses(owner *Def, f *Formula) {
	var reported *Def
	for n, used := range f.Uses() {
		state := v.progress[used]
		switch {
		case state.stage == waiting:
			v.visit(used)
		case state.stage == onPath && used != reported && !v.faults.Full():
			cycle := describeCycle(v.path[state.pathIndex:])
			v.faults.Add(f.At(n.Pos), fault.Cycle, "%s: depends on itself through a cycle: %s", owner.Label(), cycle)
			reported = used
		}
	}
}

// describeCycle returns "a -> b -> a", and shortens a long cycle.
func describeCycle(cycle []*Def) string {
	const shown = 12
	var names []string
	for _, def := range cycle[:min(len(cycle), shown)] {
		names = append(names, def.Name)
	}
	if len(cycle) > shown {
		names = append(names, "…", cycle[len(cycle)-1].Name)
	}
	names = append(names, cycle[0].Name)
	return strings.Join(names, " -> ")
}

// checkParents reports each cycle of parents, and breaks it so that later walks of the tree end.
func checkParents(defs []*Def, faults *fault.List) {
	reachedFrom := map[*Def]*Def{}
	for _, start := range defs {
		if start.Parent == nil {
			continue
		}
		var path []*Def
		def := start
		for def != nil && reachedFrom[def] == nil {
			reachedFrom[def] = start
			path = append(path, def)
			def = def.Parent
		}
		if def == nil || reachedFrom[def] != start {
			continue // the walk reached a root, or joined an earlier walk
		}
		cycle := describeCycle(path[slices.Index(path, def):])
		faults.Add(def.Pos, fault.BadParent, "%s: is its own ancestor; the parents form a cycle: %s",
			def.Label(), cycle)
		def.Parent = nil
	}
}
