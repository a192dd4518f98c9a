package model

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/fault"
	"example.com/metricc.git/internal/spell"
)

// An index finds the events of one layer. Each layer is searched on its own, so
// that a parent that gains a name cannot take a column away from its child.
type index struct {
	exact  map[string]*Def   // by name, alias and spelling
	loose  map[string][]*Def // by eventname.Key
	events []*Def

	encodings     map[string][]*Def // by Uncore and Encoding.Key; made on first use, when all overrides are known
	makeEncodings sync.Once

	dashless     map[string][]*Def // as loose, with "_" for "-"; made on first use
	makeDashless sync.Once
}

func newIndex(events int) *index {
	names := 2 * events // with the aliases
	return &index{
		exact:  make(map[string]*Def, names),
		loose:  make(map[string][]*Def, names),
		events: make([]*Def, 0, events),
	}
}

// named returns the event with exactly this name, or else the only one with this key, or nothing.
func (x *index) named(name, key string) []*Def {
	if def, ok := x.exact[name]; ok {
		return []*Def{def}
	}
	if len(x.loose[key]) == 1 {
		return x.loose[key]
	}
	return nil
}

// indexEvent adds an event and its names to the index of the layer being read.
func (d *decoder) indexEvent(event *Def) {
	x := d.indexes[len(d.indexes)-1]
	d.indexName(x, event, event.Name, event.Pos)
	for i, alias := range event.Aliases {
		pos := event.aliasPos[i]
		if pos.File == d.file { // an inherited alias is in the parent's index
			d.indexName(x, event, alias, pos)
		}
	}
	// For Valgrind, the spelling is an option and not a name that its output has.
	spellingIsName := event.Spelling != "" && d.PMU.Tool != ToolValgrind
	if spellingIsName && x.exact[event.Spelling] == nil {
		d.indexName(x, event, event.Spelling, event.Pos)
	}
	x.events = append(x.events, event)
}

// encoded returns the events whose PMU and encoding have this key.
func (x *index) encoded(key string) []*Def {
	x.makeEncodings.Do(func() {
		x.encodings = map[string][]*Def{}
		for _, event := range x.events {
			if len(event.Encoding) > 0 {
				own := event.Uncore() + event.Encoding.Key()
				x.encodings[own] = append(x.encodings[own], event)
			}
		}
	})
	return x.encodings[key]
}

// Uncore returns the PMU that an event names, as [eventname.Terms] gives it, or "" if that is one of a core.
// An encoding means something else on each such PMU than on the core.
func (d *Def) Uncore() string {
	if d.PMU == "" {
		return ""
	}
	pmu, _ := eventname.Terms(eventname.Split(d.PMU + "/event=0/").Event)
	return pmu
}

// indexName adds one name of an event, unless it collides with a name of another.
func (d *decoder) indexName(x *index, event *Def, name string, pos fault.Pos) {
	const remedy = "an alias must belong to one event"
	other := x.exact[name]
	if other != nil && other != event {
		d.fail(pos.Offset, fault.AliasCollision, "%q is also a name of %s; %s", name, other.Label(), remedy)
		return
	}
	x.exact[name] = event

	key := eventname.Key(name)
	similar := x.loose[key]
	if slices.Contains(similar, event) {
		return
	}
	if len(similar) > 0 {
		// Events may differ in case alone, but an alias must not make a spelling ambiguous.
		eitherIsAlias := name != event.Name || eventname.Key(similar[0].Name) != key
		if eitherIsAlias {
			d.fail(pos.Offset, fault.AliasCollision, "%q differs only in case or spelling from a name of %s; %s",
				name, similar[0].Label(), remedy)
			return
		}
	}
	x.loose[key] = append(similar, event)
}

// Match returns what an input column of this name holds: events, by name, alias
// or encoding, or failing that a counter. The last layer's come first. It
// returns nothing for a name that fits several events only if case is ignored.
//
// On a hybrid processor, a column that names no kind of core is taken to be from
// the first kind, unless only another kind has an event of that name.
func (c *Catalog) Match(name string) []*Def {
	found := c.match(c.PMU.MainKind(), name)
	if found == nil && c.PMU.Cores != nil {
		return c.matchName(name, eventname.Key(name))
	}
	return found
}

// match finds what a column from one kind of core holds. kind is "" if the processor is not hybrid.
func (c *Catalog) match(kind, name string) []*Def {
	parts := eventname.Split(name)
	found := c.onKind(kind, c.matchName(name, parts.Key()))
	if found != nil {
		return found
	}
	// A count from one scope, kind of core or box matches only a name that says the same.
	if parts.Scope != "" || parts.PMU != "" || parts.Box != "" {
		return nil
	}
	found = c.onKind(kind, c.matchEncoding(kind, parts.Event))
	if found == nil {
		found = c.matchInput(parts.Event)
	}
	if found == nil {
		found = c.matchWords(kind, parts.Event)
	}
	return found
}

// MatchIgnoringDashes is for a name that Match does not know. It takes "-" and
// "_" for the same, so cache_misses is cache-misses. It finds only events, and
// nothing for a name that fits several events of one layer.
func (c *Catalog) MatchIgnoringDashes(name string) []*Def {
	found := c.onKind(c.PMU.MainKind(), c.matchDashless(name))
	if found == nil && c.PMU.Cores != nil {
		return c.matchDashless(name)
	}
	return found
}

// MatchLoosely is [Catalog.Match], and failing that [Catalog.MatchIgnoringDashes].
func (c *Catalog) MatchLoosely(name string) []*Def {
	found := c.Match(name)
	if len(found) == 0 {
		return c.MatchIgnoringDashes(name)
	}
	return found
}

func (c *Catalog) matchDashless(name string) []*Def {
	if !strings.ContainsAny(name, "-_") {
		return nil
	}
	key := withoutDashes(eventname.Key(name))
	return c.searchLayers(func(x *index) []*Def { return x.namedIgnoringDashes(key) })
}

func withoutDashes(name string) string { return strings.ReplaceAll(name, "-", "_") }

func (x *index) namedIgnoringDashes(key string) []*Def {
	x.makeDashless.Do(func() {
		x.dashless = map[string][]*Def{}
		for name, defs := range x.loose {
			if strings.Contains(name, "-") { // loose has the others under the right key already
				dashless := withoutDashes(name)
				x.dashless[dashless] = append(x.dashless[dashless], defs...)
			}
		}
	})
	found := slices.Compact(slices.Concat(x.loose[key], x.dashless[key]))
	if len(found) != 1 {
		return nil
	}
	return found
}

// searchLayers returns what find gives in each layer, the last layer first and without repeats.
func (c *Catalog) searchLayers(find func(*index) []*Def) []*Def {
	var found []*Def
	for _, x := range slices.Backward(c.indexes) {
		for _, def := range find(x) {
			if !slices.Contains(found, def) {
				found = append(found, def)
			}
		}
	}
	return found
}

func (c *Catalog) matchName(name, key string) []*Def {
	found := c.searchLayers(func(x *index) []*Def { return x.named(name, key) })
	if found == nil {
		return nil
	}
	// A counter with no binding takes the event that has its name.
	for _, counter := range c.inputs[strings.ToLower(name)] {
		if len(counter.Alternatives) == 0 {
			found = append(found, counter)
		}
	}
	return found
}

func (c *Catalog) matchEncoding(kind, event string) []*Def {
	var key string
	encoding := c.encodingOf(kind, event)
	switch {
	case encoding != nil:
		key = encoding.Key()
	case strings.Contains(event, "/"):
		uncore, terms := eventname.Terms(event)
		key = uncore + terms.Key()
	default:
		return nil
	}
	return c.searchLayers(func(x *index) []*Def { return x.encoded(key) })
}

// matchInput finds counters and additive metrics. It ignores letter case, unless that is all that tells two apart.
func (c *Catalog) matchInput(name string) []*Def {
	candidates := c.inputs[strings.ToLower(name)]
	caseMatters := slices.ContainsFunc(candidates, func(def *Def) bool { return def.Name != candidates[0].Name })
	var found []*Def
	for _, def := range slices.Backward(candidates) {
		if def.Name == name || !caseMatters {
			found = append(found, def)
		}
	}
	return found
}

// matchWords matches a header that has spaces between the words of a name, such as "cache misses".
func (c *Catalog) matchWords(kind, header string) []*Def {
	words := strings.Fields(header)
	if len(words) < 2 {
		return nil
	}
	for _, separator := range []string{"_", "-", "."} {
		found := c.match(kind, strings.Join(words, separator))
		if found != nil {
			return found
		}
	}
	return nil
}

// encodingOf works out the encoding of a raw code, of a list of terms, or of a
// known event with further terms. It returns nil for anything else.
func (c *Catalog) encodingOf(kind, event string) eventname.Encoding {
	base, terms := eventname.Terms(event)
	code, isRaw := eventname.RawCode(base)
	config, hasConfig := terms["config"]
	if hasConfig && base == "" { // cpu/config=0x1c2/ is the same as r1c2
		code = config
		isRaw = true
		delete(terms, "config")
	}
	encoding := eventname.Encoding{}
	switch {
	case isRaw:
		decoded, ok := c.PMU.Layout.Decode(code)
		if !ok {
			return nil
		}
		encoding = decoded
	case len(terms) == 0:
		return nil
	case base != "":
		named := c.match(kind, base)
		if len(named) == 0 || len(named[0].Encoding) == 0 {
			return nil
		}
		maps.Copy(encoding, named[0].Encoding)
	}
	maps.Copy(encoding, terms)
	return encoding
}

// Names yields the names of the definitions of the given kinds, including shadowed ones.
func (c *Catalog) Names(kinds ...Kind) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, def := range c.Defs {
			if slices.Contains(kinds, def.Kind) && !yield(def.Name) {
				return
			}
		}
	}
}

// NearestName returns the name for a formula that is closest to name, or "".
// An alias leads to its event.
func (c *Catalog) NearestName(name string) string {
	if name == "" {
		return ""
	}
	if c.Lookup(name) != nil {
		return name
	}
	matched := c.Match(name)
	if len(matched) > 0 {
		return matched[0].Name
	}
	return spell.Nearest(name, c.Names(Param, Const, Event, Counter, Metric))
}
