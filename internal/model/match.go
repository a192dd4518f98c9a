package model

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/spell"
)

// An index finds the events of one layer. Each layer is searched on its own, so
// that a parent that gains a name cannot take a column away from its child.
type index struct {
	exact     map[string]*Def
	loose     map[string][]*Def // by eventname.Key
	encodings map[string][]*Def
}

func newIndex(events int) *index {
	names := 2 * events // with the aliases
	return &index{make(map[string]*Def, names), make(map[string][]*Def, names), make(map[string][]*Def, events)}
}

func (d *decoder) indexEvent(event *Def) {
	x := d.indexes[len(d.indexes)-1]
	add := func(name string, pos Pos) {
		if other := x.exact[name]; other != nil && other != event {
			d.fail(pos.Offset, CodeAliasCollision, "%q is also a name of %s; an alias must belong to one event", name, other.Label())
			return
		}
		x.exact[name] = event
		key := eventname.Key(name)
		if slices.Contains(x.loose[key], event) {
			return
		}
		// Events may differ in case alone, but an alias must not make a spelling ambiguous.
		if others := x.loose[key]; len(others) > 0 && (name != event.Name || eventname.Key(others[0].Name) != key) {
			d.fail(pos.Offset, CodeAliasCollision, "%q differs only in case or spelling from a name of %s; an alias must belong to one event", name, others[0].Label())
			return
		}
		x.loose[key] = append(x.loose[key], event)
	}
	add(event.Name, event.Pos)
	for i, alias := range event.Aliases {
		if event.aliasPos[i].File == d.file {
			add(alias, event.aliasPos[i])
		}
	}
	if event.Spelling != "" && d.PMU.Tool != "valgrind" && x.exact[event.Spelling] == nil {
		add(event.Spelling, event.Pos)
	}
	if len(event.Encoding) > 0 {
		key := event.Encoding.Key()
		x.encodings[key] = append(x.encodings[key], event)
	}
}

// Match returns what an input column of this name holds: events, by name, alias
// or encoding, or failing that a counter. The last layer's come first. It
// returns nothing for a name that fits several events only if case is ignored.
func (c *Catalog) Match(name string) []*Def {
	var found []*Def
	search := func(find func(*index) []*Def) bool {
		for _, x := range slices.Backward(c.indexes) {
			for _, def := range find(x) {
				if !slices.Contains(found, def) {
					found = append(found, def)
				}
			}
		}
		return len(found) > 0
	}
	parts := eventname.Split(name)
	key := parts.Key()
	if search(func(x *index) []*Def { return x.named(name, key) }) {
		// A counter with no binding takes the event that has its name.
		for _, counter := range c.inputs[strings.ToLower(name)] {
			if len(counter.Alternatives) == 0 {
				found = append(found, counter)
			}
		}
		return found
	}
	if parts.Scope != "" || parts.PMU != "" || parts.Box != "" {
		return nil
	}
	if encoding := c.encodingOf(parts.Event); encoding != nil {
		if key := encoding.Key(); search(func(x *index) []*Def { return x.encodings[key] }) {
			return found
		}
	}
	candidates := c.inputs[strings.ToLower(parts.Event)]
	for _, def := range slices.Backward(candidates) {
		if def.Name == parts.Event || !slices.ContainsFunc(candidates, func(other *Def) bool { return other.Name != def.Name }) {
			found = append(found, def)
		}
	}
	// A header may have spaces between the words of a name.
	for _, joint := range []string{"_", "-", "."} {
		if words := strings.Fields(parts.Event); found == nil && len(words) > 1 {
			found = c.Match(strings.Join(words, joint))
		}
	}
	return found
}

func (x *index) named(name, key string) []*Def {
	if def := x.exact[name]; def != nil {
		return []*Def{def}
	}
	if len(x.loose[key]) == 1 {
		return x.loose[key]
	}
	return nil
}

// encodingOf works out the encoding of a raw code, of a list of terms, or of a known event with further terms.
func (c *Catalog) encodingOf(event string) eventname.Encoding {
	base, terms := eventname.Terms(event)
	encoding := eventname.Encoding{}
	code, raw := eventname.RawCode(base)
	if config, ok := terms["config"]; ok && base == "" {
		code, raw = config, true
		delete(terms, "config")
	}
	switch {
	case raw:
		var ok bool
		if encoding, ok = c.PMU.Layout.Decode(code); !ok {
			return nil
		}
	case len(terms) == 0:
		return nil
	case base != "":
		named := c.Match(base)
		if len(named) == 0 || len(named[0].Encoding) == 0 {
			return nil
		}
		maps.Copy(encoding, named[0].Encoding)
	}
	maps.Copy(encoding, terms)
	return encoding
}

// Names yields the visible names of the given kinds.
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
	if matched := c.Match(name); len(matched) > 0 {
		return matched[0].Name
	}
	return spell.Nearest(name, c.Names(Param, Const, Event, Counter, Metric))
}
