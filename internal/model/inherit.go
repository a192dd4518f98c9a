package model

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"example.com/metricc.git/internal/fault"
	"example.com/metricc.git/internal/tomldoc"
)

// This file reads the layers of a catalog in which some file has several parents.
//
// Each layer must see its own ancestors and nothing of their siblings. So after a layer is read,
// what it sees is kept as a view, in which every entry has the layer that wrote it last. Before
// the next layer is read, the views of its parents are merged and installed in the catalog. In
// a merge, an entry replaces one that was written by an ancestor of its own layer. If several
// entries remain, they must say the same, or the child must settle the difference.

// A view is the catalog as one layer sees it.
type view struct {
	names    map[string]visible // as Catalog.names
	events   map[string]visible
	versions map[*Def]*version
	settings map[string]*setting // by setting.name
}

// A visible is what a name means. def is nil if an event has hidden the name.
type visible struct {
	def   *Def
	layer *layer
}

// A version is the content of a definition, which each override changes in place.
type version struct {
	content Def
	keys    map[string]*tomldoc.Value // that gave it that content
	layer   *layer
}

// A merger reads layers that may have several parents.
type merger struct {
	*Catalog
	faults   *fault.List
	layers   []*layer
	views    map[*layer]*view
	indexOf  map[*layer]*index
	rank     map[*Def]int // its place in Defs
	recorded int          // how many settings have been recorded
	twins    twins

	child *layer // being read
}

func hasSeveralParents(l *layer) bool { return len(l.parents) > 1 }

// decodeMerging reads the layers into c, each of which must come after its ancestors.
func (c *Catalog) decodeMerging(layers []*layer, faults *fault.List) {
	m := merger{
		Catalog: c,
		faults:  faults,
		layers:  layers,
		views:   map[*layer]*view{},
		indexOf: map[*layer]*index{},
		rank:    map[*Def]int{},
		twins:   twins{replaced: map[*Def]replacement{}},
	}
	for _, child := range layers {
		if child.file.Builtin {
			child.doc = tomldoc.ParseTrusted(child.file.Text)
		}
		m.child = child
		m.decodeChild()
	}
	m.uniteTwins()
}

func (m *merger) decodeChild() {
	v := &view{versions: m.mergeVersions()}
	v.names = m.mergeScope(v, amongNames)
	v.events = m.mergeScope(v, amongEvents)
	m.checkEventsAgainstNames(v)
	var disputes []dispute
	v.settings, disputes = m.mergeSettings()

	m.install(v)
	m.decodeLayer(m.child, &decoderMemory{}, m.faults)
	m.indexOf[m.child] = m.indexes[len(m.indexes)-1]
	m.recordDefs(v)
	m.recordSettings(v, disputes)
	m.checkAliases()
	m.views[m.child] = v
}

// install makes the catalog what v says, whatever other layers have been read into it.
func (m *merger) install(v *view) {
	m.names = defsOf(v.names)
	m.events = defsOf(v.events)
	for def, version := range v.versions {
		*def = version.content
	}
	m.installSettings(v)

	ancestors := slices.DeleteFunc(slices.Clone(m.layers), func(l *layer) bool { return !m.child.extends(l) })
	m.Files = nil
	for _, ancestor := range ancestors {
		m.Files = append(m.Files, ancestor.file)
	}
	m.indexes = nil
	slices.SortFunc(ancestors, compareLayers)
	for _, ancestor := range ancestors {
		m.indexes = append(m.indexes, m.indexOf[ancestor])
	}
}

func defsOf(scope map[string]visible) map[string]*Def {
	defs := make(map[string]*Def, len(scope))
	for name, entry := range scope {
		if entry.def != nil {
			defs[name] = entry.def
		}
	}
	return defs
}

// recordDefs adds to v what the child has defined, overridden, bound or hidden.
func (m *merger) recordDefs(v *view) {
	for i, def := range m.Defs {
		if def.Pos.File != m.child.file {
			continue
		}
		m.rank[def] = i
		var inherited map[string]*tomldoc.Value
		if old, ok := v.versions[def]; ok {
			inherited = old.keys
		}
		own := m.child.statementOn(def.Name, def.Kind == Event)
		v.versions[def] = &version{content: *def, keys: overlay(inherited, own.keys), layer: m.child}
		if m.Visible(def) {
			v.scope(def.Kind == Event)[def.Name] = visible{def: def, layer: m.child}
		}
	}
	for name, entry := range v.names {
		if entry.def != nil && m.names[name] == nil {
			v.names[name] = visible{layer: m.child}
		}
	}
}

func (v *view) scope(ofEvents bool) map[string]visible {
	if ofEvents {
		return v.events
	}
	return v.names
}

// newest returns the parents' entries for one key, in the order of [compareLayers]. It leaves out an
// entry if a descendant of its writer wrote another. find returns a nil layer if a view has no entry.
func newest[Entry any](m *merger, find func(*view) (Entry, *layer)) []Entry {
	byLayer := map[*layer]Entry{}
	var replaced uint64
	for _, parent := range m.child.parents {
		entry, writer := find(m.views[parent])
		if writer != nil {
			byLayer[writer] = entry
			replaced |= writer.ancestors
		}
	}
	var entries []Entry
	for _, writer := range slices.SortedFunc(maps.Keys(byLayer), compareLayers) {
		if replaced&writer.bit == 0 {
			entries = append(entries, byLayer[writer])
		}
	}
	return entries
}

// inheritedKeys returns the keys that any of the child's parents has in one map of its view, sorted.
func inheritedKeys[Entry any](m *merger, of func(*view) map[string]Entry) []string {
	var keys []string
	for _, parent := range m.child.parents {
		keys = slices.AppendSeq(keys, maps.Keys(of(m.views[parent])))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// mergeVersions returns the content of each definition that the child inherits.
func (m *merger) mergeVersions() map[*Def]*version {
	merged := map[*Def]*version{}
	for _, def := range m.Defs {
		rivals := newest(m, func(v *view) (*version, *layer) {
			if found, ok := v.versions[def]; ok {
				return found, found.layer
			}
			return nil, nil
		})
		switch len(rivals) {
		case 0:
		case 1:
			merged[def] = rivals[0]
		default:
			var own statement
			meanings := m.meaningsOf(def.Name, def.Kind == Event)
			if slices.ContainsFunc(meanings, func(entry visible) bool { return entry.def == def }) {
				own = m.child.statementOn(def.Name, def.Kind == Event)
			}
			merged[def] = m.join(rivals, own)
		}
	}
	return merged
}

func (m *merger) meaningsOf(name string, isEvent bool) []visible {
	return newest(m, func(v *view) (visible, *layer) {
		entry := v.scope(isEvent)[name]
		return entry, entry.layer
	})
}

// The two scopes, as values of the parameter ofEvents.
const (
	amongNames  = false
	amongEvents = true
)

// mergeScope returns what each name that the child inherits means, among the events or the other names.
func (m *merger) mergeScope(v *view, ofEvents bool) map[string]visible {
	merged := map[string]visible{}
	for _, name := range inheritedKeys(m, func(v *view) map[string]visible { return v.scope(ofEvents) }) {
		meanings := m.meaningsOf(name, ofEvents)
		if len(meanings) == 1 {
			merged[name] = meanings[0]
		} else {
			merged[name] = visible{def: m.choose(v, name, meanings), layer: m.child}
		}
	}
	return merged
}

// choose returns the definition that the child inherits for a name which several of its parents have written.
func (m *merger) choose(v *view, name string, meanings []visible) *Def {
	var defs []*Def
	var hider *layer
	for _, entry := range meanings {
		switch {
		case entry.def == nil:
			hider = entry.layer
		case !slices.Contains(defs, entry.def):
			defs = append(defs, entry.def)
		}
	}
	if hider != nil {
		redefined := m.child.statementOn(name, true).shadows || m.child.statementOn(name, false).shadows
		if len(defs) > 0 && !redefined {
			m.failKinds(v.versions[defs[0]], Event, hider)
		}
		return nil
	}
	slices.SortFunc(defs, func(a, b *Def) int { return cmp.Compare(m.rank[a], m.rank[b]) })
	own := m.child.statementOn(name, defs[0].Kind == Event)
	if len(defs) > 1 && !own.shadows {
		m.makeTwins(v, defs, own)
	}
	return defs[0]
}

// join returns the version that the child inherits from rivals, and reports the differences that own leaves open.
func (m *merger) join(rivals []*version, own statement) *version {
	first := rivals[0]
	for _, other := range rivals[1:] {
		if other.content.Kind != first.content.Kind {
			m.failKinds(first, other.content.Kind, other.layer)
			break
		}
		open := own.leavesOpen(first, other)
		if len(open) > 0 {
			m.failKeys(first, other, open)
			break
		}
		m.expectSameUses(first, other)
	}
	return &version{content: first.content, keys: first.keys, layer: m.child}
}

// checkEventsAgainstNames reports a name that is an event in one parent, and a metric, param or const in another.
func (m *merger) checkEventsAgainstNames(v *view) {
	for _, name := range slices.Sorted(maps.Keys(v.events)) {
		event := v.events[name]
		other := v.names[name]
		if other.def == nil || other.def.Kind == Counter || m.child.statementOn(name, false).shadows {
			continue
		}
		hasBoth := func(parent *layer) bool {
			inherited := m.views[parent]
			return inherited.names[name].def != nil && inherited.events[name].def != nil
		}
		if !slices.ContainsFunc(m.child.parents, hasBoth) {
			m.failKinds(v.versions[other.def], Event, event.layer)
		}
	}
}

// fail reports a conflict at the child's list of parents.
func (m *merger) fail(format string, args ...any) {
	m.faults.Add(m.conflictPos(), fault.Extends, "extends: "+format, args...)
}

func (m *merger) conflictPos() fault.Pos {
	extends := m.child.doc.Get("extends")
	if extends == nil {
		return m.child.file.At(0)
	}
	return m.child.file.At(extends.Pos)
}

// origin names the parent through which the child inherits what writer wrote, and writer too if that is another.
func (m *merger) origin(writer *layer) string {
	if !slices.Contains(m.child.parents, writer) {
		for _, parent := range m.child.parents {
			if parent.extends(writer) {
				return fmt.Sprintf("%s (from %s)", parent.file.Path, writer.file.Path)
			}
		}
	}
	return writer.file.Path
}

// writerOf returns the layer to name for a version. One that the child has joined has the place of its first rival.
func (m *merger) writerOf(v *version) *layer {
	if v.layer != m.child {
		return v.layer
	}
	return m.layers[slices.IndexFunc(m.layers, func(l *layer) bool { return l.file == v.content.Pos.File })]
}

func (m *merger) failKinds(first *version, kind Kind, writer *layer) {
	name := first.content.Name
	m.fail("%s defines %s, and %s defines %v %s; rename one, or define %s in this file without override",
		m.origin(m.writerOf(first)), first.content.Label(), m.origin(writer), kind, name, name)
}
