package model

import (
	"fmt"
	"maps"
	"slices"

	"example.com/metricc.git/internal/fault"
)

// Twins are definitions of one name, from different parents, that say the same or that their child
// overrides. They become one definition, so that a param set with -p, or a later override, reaches
// the formulas of both parents. That is done after the last layer, since a layer that extends
// only one of those parents must still see that parent's own.
type twins struct {
	replaced map[*Def]replacement
	pairs    []twinPair
	formulas []formulaPair
}

// A replacement is the twin that takes the place of a definition.
type replacement struct {
	by      *Def
	version *version // of the replaced one, when the two were compared
}

// A twinPair is two definitions that must end as one.
type twinPair struct {
	kept, replaced *Def
	conflict       conflict
}

// A formulaPair is two formulas of the same text, whose names must end up meaning the same.
type formulaPair struct {
	kept, dropped *Formula
	conflict      conflict
}

// A conflict is a fault that is reported only if a later check finds it.
type conflict struct {
	pos     fault.Pos
	message string
}

func (m *merger) conflictOver(a, b *version) conflict {
	message := fmt.Sprintf("extends: %s and %s define %s differently",
		m.origin(m.writerOf(a)), m.origin(m.writerOf(b)), a.content.Label())
	return conflict{pos: m.conflictPos(), message: message}
}

// makeTwins makes the first of defs stand for them all, and reports the differences that own leaves open.
func (m *merger) makeTwins(v *view, defs []*Def, own statement) {
	var rivals []*version
	for _, def := range defs {
		rivals = append(rivals, v.versions[def])
	}
	kept := defs[0]
	for _, def := range defs[1:] {
		if def.Kind != kept.Kind {
			continue // join reports it
		}
		m.twins.replaced[def] = replacement{by: kept, version: v.versions[def]}
		pair := twinPair{kept: kept, replaced: def, conflict: m.conflictOver(rivals[0], v.versions[def])}
		m.twins.pairs = append(m.twins.pairs, pair)
	}
	v.versions[kept] = m.join(rivals, own)
}

// expectSameUses notes the formulas of two versions, to be compared once all twins are known.
func (m *merger) expectSameUses(kept, dropped *version) {
	pair := func(a, b *Formula) {
		if a != nil && b != nil && a != b {
			both := formulaPair{kept: a, dropped: b, conflict: m.conflictOver(kept, dropped)}
			m.twins.formulas = append(m.twins.formulas, both)
		}
	}
	for i := range min(len(kept.content.Alternatives), len(dropped.content.Alternatives)) {
		pair(kept.content.Alternatives[i].Formula, dropped.content.Alternatives[i].Formula)
	}
	pair(kept.content.Threshold, dropped.content.Threshold)
}

// survivor returns the definition that stands for def, which may be nil. A twin is replaced only by an earlier one.
func (t twins) survivor(def *Def) *Def {
	for {
		next, ok := t.replaced[def]
		if !ok {
			return def
		}
		def = next.by
	}
}

func (t twins) isReplaced(def *Def) bool { return t.survivor(def) != def }

// uniteTwins removes each replaced definition, and points all that used it at its twin.
func (m *merger) uniteTwins() {
	t := m.twins
	m.Defs = slices.DeleteFunc(m.Defs, t.isReplaced)
	inUse := map[*Formula]bool{}
	for _, f := range m.allFormulas() {
		inUse[f] = true
		t.redirect(f.Refs)
	}
	for _, def := range m.Defs {
		def.Parent = t.survivor(def.Parent)
		def.Leader = t.survivor(def.Leader)
		m.shareResource(def)
	}
	t.redirect(m.names)
	t.redirect(m.events)
	for _, x := range m.indexes {
		t.redirect(x.exact)
		t.redirectLists(x.loose)
		for i, event := range x.events {
			x.events[i] = t.survivor(event)
		}
	}
	m.checkTwins(inUse)
}

// allFormulas returns the formulas of the definitions, their errata and the invariants.
func (c *Catalog) allFormulas() []*Formula {
	var formulas []*Formula
	for _, def := range c.Defs {
		formulas = append(formulas, def.Formulas()...)
		for _, erratum := range def.Errata {
			if erratum.When != nil {
				formulas = append(formulas, erratum.When)
			}
		}
	}
	for _, invariant := range c.Invariants {
		formulas = append(formulas, invariant.Left, invariant.Right)
	}
	return formulas
}

// shareResource lets the events of two parents compete for a resource that both declare alike.
func (c *Catalog) shareResource(event *Def) {
	if event.Resource == nil {
		return
	}
	shared := c.PMU.Resources[event.Resource.Name]
	if shared != nil && *shared == *event.Resource {
		event.Resource = shared
	}
}

func (t twins) redirect(defs map[string]*Def) {
	for name, def := range defs {
		defs[name] = t.survivor(def)
	}
}

func (t twins) redirectLists(lists map[string][]*Def) {
	for _, defs := range lists {
		for i, def := range defs {
			defs[i] = t.survivor(def)
		}
	}
}

// checkTwins reports twins that have turned out to differ after all.
func (m *merger) checkTwins(inUse map[*Formula]bool) {
	t := m.twins
	final := m.views[m.child].versions
	for _, pair := range t.pairs {
		wasChangedSince := final[pair.replaced] != t.replaced[pair.replaced].version
		if wasChangedSince || t.survivor(pair.kept) != t.survivor(pair.replaced) {
			m.faults.Add(pair.conflict.pos, fault.Extends, "%s, as another file overrides one of the two; "+
				"override it in %s too", pair.conflict.message, m.child.file.Path)
		}
	}
	for _, pair := range t.formulas {
		if !inUse[pair.kept] {
			continue // an override has replaced it
		}
		for _, name := range slices.Sorted(maps.Keys(pair.kept.Refs)) {
			other := t.survivor(pair.dropped.Refs[name])
			if other != nil && other != pair.kept.Refs[name] {
				m.faults.Add(pair.conflict.pos, fault.Extends, "%s, as %s means something else in each; "+
					"give it a formula in this file, with override = true", pair.conflict.message, name)
				break
			}
		}
	}
}

// checkAliases reports a column name that fits different events of two parents, unless the child has an event for it.
func (m *merger) checkAliases() {
	if !hasSeveralParents(m.child) {
		return
	}
	claims := map[string][]visible{} // by eventname.Key
	for _, l := range m.layers {
		if !m.child.extends(l) {
			continue
		}
		for key, events := range m.indexOf[l].loose {
			// Ancestors come first, so a later layer can drop the claims that it replaces.
			kept := slices.DeleteFunc(claims[key], func(claim visible) bool { return l.extends(claim.layer) })
			claims[key] = append(kept, visible{def: events[0], layer: l})
		}
	}
	for _, key := range slices.Sorted(maps.Keys(claims)) {
		if m.indexOf[m.child].loose[key] == nil {
			m.checkClaims(key, claims[key])
		}
	}
}

func (m *merger) checkClaims(key string, claims []visible) {
	first := claims[0]
	for _, other := range claims[1:] {
		hasBoth := func(parent *layer) bool { return parent.includes(first.layer) && parent.includes(other.layer) }
		if other.def.Name == first.def.Name || slices.ContainsFunc(m.child.parents, hasBoth) {
			continue
		}
		m.faults.Add(m.conflictPos(), fault.AliasCollision, "extends: %q is a name of %s in %s, and of %s in %s; "+
			"in this file, override the event that is meant and list that name in its aliases",
			key, first.def.Label(), m.origin(first.layer), other.def.Label(), m.origin(other.layer))
		return
	}
}
