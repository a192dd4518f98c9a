package model

import (
	"iter"
	"slices"
	"strings"

	"example.com/metricc.git/internal/syntax"
)

func (f *Formula) resolve(what string, faults *Faults, nearest func(string) string, lookup func(string) *Def) {
	f.Refs = map[string]*Def{}
	for n := range f.Root.Names() {
		if _, seen := f.Refs[n.Name]; seen {
			continue
		}
		if f.Refs[n.Name] = lookup(n.Name); f.Refs[n.Name] != nil || faults.Full() {
			continue
		}
		// Of cache-misses, only the first part is reported.
		if before := f.Text[:n.Pos]; strings.HasSuffix(before, "-") && faults.Errors > 0 && f.followsUnknown(n) {
			continue
		}
		faults.Add(f.At(n.Pos), CodeUnknownName, "%s: unknown name %q%s", what, n.Name, syntax.NameHint(f.Text, n, nearest))
	}
}

func (f *Formula) followsUnknown(n *syntax.Node) bool {
	for name, def := range f.Refs {
		if def == nil && strings.HasSuffix(f.Text[:n.Pos], name+"-") {
			return true
		}
	}
	return false
}

// Uses yields each name in the formula that is resolved, with its definition.
func (f *Formula) Uses() iter.Seq2[*syntax.Node, *Def] {
	return func(yield func(*syntax.Node, *Def) bool) {
		if f.Root == nil {
			return
		}
		for n := range f.Root.Names() {
			if def := f.Refs[n.Name]; def != nil && !yield(n, def) {
				return
			}
		}
	}
}

func (c *Catalog) finish(faults *Faults) {
	c.inputs = map[string][]*Def{}
	for _, def := range c.Defs {
		if def.Kind == Counter || def.Additive {
			key := strings.ToLower(def.Name)
			c.inputs[key] = append(c.inputs[key], def)
		}
	}
	for _, invariant := range c.Invariants {
		checkType(invariant.Left, "invariant "+invariant.Name, false, faults)
		checkType(invariant.Right, "invariant "+invariant.Name, false, faults)
	}
	checkParents(c.Defs, faults)
	for _, def := range Verify(c.Defs, faults) {
		def.Unbound = def.Kind >= Counter && !slices.ContainsFunc(def.Alternatives, func(a Alternative) bool {
			return a.Formula.Root != nil && !a.Formula.needsUnbound(a.Formula.Root)
		})
	}
}

func (f *Formula) needsUnbound(n *syntax.Node) bool {
	switch n.Op {
	case syntax.Name:
		return f.Refs[n.Name] != nil && f.Refs[n.Name].Unbound
	case syntax.Optional:
		return false
	case syntax.Cond:
		return f.needsUnbound(n.Args[0]) || f.needsUnbound(n.Args[1]) && f.needsUnbound(n.Args[2])
	}
	return slices.ContainsFunc(n.Args, f.needsUnbound)
}

func checkType(f *Formula, what string, condition bool, faults *Faults) {
	if f.Root == nil {
		return
	}
	got, errs := syntax.Check(f.Root, func(n *syntax.Node) syntax.Type {
		switch def := f.Refs[n.Name]; {
		case def == nil:
			return syntax.Unknown
		case def.Boolean:
			return syntax.Boolean
		}
		return syntax.Numeric
	})
	for _, err := range errs {
		faults.Add(f.At(err.Pos), CodeType, "%s: %s", what, err.Message)
	}
	switch {
	case len(errs) > 0:
	case condition && got == syntax.Numeric:
		faults.Add(f.At(0), CodeType, "%s: this must be a condition, such as x > 10, not a number", what)
	case !condition && got == syntax.Boolean:
		faults.Add(f.At(0), CodeType, "%s: this must be a number, not a condition; write c ? 1 : 0", what)
	}
}

// Verify checks the types of defs and looks for cycles among them. It returns
// them with each one after those that it uses.
func Verify(defs []*Def, faults *Faults) []*Def {
	const waiting, done = -1, 0 // any other state is one more than the place on the path
	state := make(map[*Def]int, len(defs))
	for _, def := range defs {
		state[def] = waiting
	}
	var path, ordered []*Def
	var visit func(*Def)
	visit = func(def *Def) {
		path = append(path, def)
		state[def] = len(path)
		for _, alternative := range def.Alternatives {
			checkType(alternative.Formula, def.Label(), false, faults)
			var reported *Def
			for n, used := range alternative.Formula.Uses() {
				if place := state[used]; place == waiting {
					visit(used)
				} else if place != done && used != reported && !faults.Full() {
					faults.Add(alternative.Formula.At(n.Pos), CodeCycle, "%s: depends on itself through a cycle: %s", def.Label(), describeCycle(path[place-1:]))
					reported = used
				}
			}
		}
		if def.Threshold != nil {
			checkType(def.Threshold, def.Label()+": threshold", true, faults)
		}
		path, ordered, state[def] = path[:len(path)-1], append(ordered, def), done
	}
	for _, def := range defs {
		if state[def] == waiting {
			visit(def)
		}
	}
	return ordered
}

func describeCycle(cycle []*Def) string {
	const shown = 12
	var names []string
	for _, def := range cycle[:min(len(cycle), shown)] {
		names = append(names, def.Name)
	}
	if len(cycle) > shown {
		names = append(names, "…", cycle[len(cycle)-1].Name)
	}
	return strings.Join(append(names, cycle[0].Name), " -> ")
}

func checkParents(defs []*Def, faults *Faults) {
	reachedFrom := map[*Def]*Def{}
	for _, start := range defs {
		var path []*Def
		def := start
		for ; def != nil && reachedFrom[def] == nil; def = def.Parent {
			reachedFrom[def] = start
			path = append(path, def)
		}
		if def != nil && reachedFrom[def] == start {
			faults.Add(def.Pos, CodeBadParent, "%s: is its own ancestor; the parents form a cycle: %s", def.Label(), describeCycle(path[slices.Index(path, def):]))
			def.Parent = nil
		}
	}
}

// Define returns a metric for a formula that is not in a file. Its names are
// left for Resolve, so that such metrics can use each other.
func Define(name, text string, faults *Faults) *Def {
	file := newFile(name, text)
	file.formula = true
	f := &Formula{Text: file.Text, Pos: Pos{file, 0}}
	var fault *syntax.Error
	if f.Root, fault = syntax.Parse(f.Text); fault != nil {
		faults.Add(f.At(fault.Pos), CodeSyntax, "%s", fault.Message)
	}
	return &Def{Kind: Metric, Name: name, Pos: f.Pos, Alternatives: []Alternative{{Formula: f}}}
}

// Resolve looks up the names of a metric from Define.
func (d *Def) Resolve(faults *Faults, nearest func(string) string, lookup func(string) *Def) {
	if f := d.Alternatives[0].Formula; f.Root != nil {
		f.resolve(d.Label(), faults, nearest, lookup)
	}
}
