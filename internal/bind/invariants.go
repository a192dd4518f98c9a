package bind

import (
	"slices"

	"example.com/metricc.git/internal/model"
)

// SharingCountsWith returns the outputs that read a count which the invariant of this name reads.
// If the invariant is broken, any of its counts may be the wrong one, so each of those outputs is in doubt.
func (b *Binder) SharingCountsWith(invariant string, outputs []*Binding) []*Binding {
	isSuspect := map[*model.Def]bool{}
	for _, binding := range b.Reach(b.namedByInvariant(invariant)...) {
		if binding.Column != NoColumn && binding.Def.Kind != model.Param {
			isSuspect[binding.Def] = true
		}
	}
	var sharing []*Binding
	for _, output := range outputs {
		if slices.ContainsFunc(b.Reach(output), func(used *Binding) bool { return isSuspect[used.Def] }) {
			sharing = append(sharing, output)
		}
	}
	return sharing
}

// namedByInvariant returns the bindings of the names on the two sides of an invariant.
func (b *Binder) namedByInvariant(name string) []*Binding {
	var named []*Binding
	for _, invariant := range b.Columns.catalog.Invariants {
		if invariant.Name != name {
			continue
		}
		for _, binding := range b.Bindings {
			if refersTo(invariant.Left, binding.Def) || refersTo(invariant.Right, binding.Def) {
				named = append(named, binding)
			}
		}
	}
	return named
}

func refersTo(formula *model.Formula, def *model.Def) bool {
	for _, each := range formula.Refs {
		if each == def {
			return true
		}
	}
	return false
}
