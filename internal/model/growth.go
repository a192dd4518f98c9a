package model

import (
	_ "embed" // for released.txt
	"slices"
	"strings"
	"sync"

	"example.com/metricc.git/internal/fault"
	"example.com/metricc.git/internal/tomldoc"
)

// This file keeps what a built-in has gained since the first release from changing
// the meaning of a user's catalog, or of a column, that had the same name first.

//go:embed released.txt
var releasedText string

// A pastState is what a built-in said about a name in the first release.
type pastState uint8

const (
	wasAbsent pastState = iota
	wasUnbound
	wasDefined
)

// A pastCatalog is one built-in of the first release, without what it inherited.
type pastCatalog struct {
	parent *pastCatalog
	names  map[string]pastState
}

// released has those built-ins by file name. It is read only when two names clash.
var released = sync.OnceValue(func() map[string]*pastCatalog {
	catalogs := map[string]*pastCatalog{}
	named := func(name string) *pastCatalog {
		path := name + ".toml"
		if catalogs[path] == nil {
			catalogs[path] = &pastCatalog{names: map[string]pastState{}}
		}
		return catalogs[path]
	}
	for line := range strings.Lines(releasedText) {
		words := strings.Fields(line)
		if len(words) == 0 || words[0] == "#" {
			continue
		}
		past := named(words[0])
		for _, name := range words[2:] {
			switch words[1] {
			case "extends":
				past.parent = named(name)
			case "unbound":
				past.names[name] = wasUnbound
			default:
				past.names[name] = wasDefined
			}
		}
	}
	return catalogs
})

func (p *pastCatalog) stateOf(name string) pastState {
	for ; p != nil; p = p.parent {
		if state, ok := p.names[name]; ok {
			return state
		}
	}
	return wasAbsent
}

// pastStateOf returns what the catalog's built-in said about a definition in the first release.
// Events and the user's own definitions count as defined. So does, in a built-in that came
// later, any name that some built-in had then.
func (c *Catalog) pastStateOf(def *Def) pastState {
	if def.Kind == Event || !def.Pos.File.Builtin {
		return wasDefined
	}
	return c.pastStateOfName(def.Name)
}

// hasGainedBinding reports whether the formulas of def are those that a built-in has added since the first
// release. That holds even if a user's file has overridden other keys of it. def must have a formula.
func (c *Catalog) hasGainedBinding(def *Def) bool {
	return def.Alternatives[0].Formula.Pos.File.Builtin && c.pastStateOfName(def.Name) == wasUnbound
}

// pastStateOfName is pastStateOf for a name. The catalog must be or extend a built-in.
func (c *Catalog) pastStateOfName(name string) pastState {
	var base *fault.File
	for _, file := range c.Files {
		if file.Builtin {
			base = file
		}
	}
	if past, ok := released()[base.Path]; ok {
		return past.stateOf(name)
	}
	for _, past := range released() {
		if past.names[name] != wasAbsent {
			return wasDefined
		}
	}
	return wasAbsent
}

// IsAdded reports whether def is a name that a built-in has gained since the first release. It is false for events.
func (c *Catalog) IsAdded(def *Def) bool { return c.pastStateOf(def) == wasAbsent }

// hideAddedCounters lets each event of a user's file shadow an added counter of the same name, unless the
// file binds that counter. An event and a counter may otherwise share a name, and then formulas mean the counter.
func (d *decoder) hideAddedCounters(doc *tomldoc.Value) {
	events := doc.Get("event")
	if d.file.Builtin || events == nil {
		return
	}
	bindings := doc.Get("bind")
	for _, table := range events.Items {
		counter := d.names[table.Key]
		isBoundHere := bindings != nil && bindings.Get(table.Key) != nil
		if counter != nil && counter.Kind == Counter && !isBoundHere && d.IsAdded(counter) {
			d.what = "event " + table.Key
			d.warnShadow(table, counter)
			delete(d.names, table.Key)
		}
	}
}

// keepColumnsForUser stops an added counter from reading a column that is named like one of the user's own
// definitions, in any letter case. That column may be in another unit.
func (c *Catalog) keepColumnsForUser() {
	for _, own := range c.Defs {
		if own.Pos.File.Builtin {
			continue
		}
		for _, name := range slices.Concat(own.Aliases, []string{own.Name}) {
			key := strings.ToLower(name)
			if inputs, ok := c.inputs[key]; ok {
				c.inputs[key] = slices.DeleteFunc(inputs, c.IsAdded)
			}
		}
	}
}
