package model

import (
	"slices"
	"strings"

	"example.com/metricc.git/internal/fault"
	"example.com/metricc.git/internal/spell"
	"example.com/metricc.git/internal/tomldoc"
)

// scope returns the map that holds the visible definitions of a kind.
func (c *Catalog) scope(kind Kind) map[string]*Def {
	if kind == Event {
		return c.events
	}
	return c.names
}

// add makes def the visible definition of its name.
func (c *Catalog) add(def *Def) {
	c.scope(def.Kind)[def.Name] = def
	c.Defs = append(c.Defs, def)
}

// rival returns the visible definition that a new one of this kind and name would clash with, or nil.
func (c *Catalog) rival(kind Kind, name string) *Def {
	if def, ok := c.scope(kind)[name]; ok {
		return def
	}
	other := c.Lookup(name)
	// Only a counter may share its name with an event.
	if other == nil || kind == Counter || other.Kind == Counter {
		return nil
	}
	return other
}

// isValidName reports whether a formula can spell name, in backquotes if need be.
func isValidName(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r == '`' })
}

// declare returns the definition that a table fills in: a new one, or the parent's if it is overridden.
func (d *decoder) declare(kind Kind, table *tomldoc.Value) *Def {
	name := table.Key
	if !isValidName(name) {
		d.fail(table.KeyPos, fault.BadValue, "a name must not be empty or hold a backquote or a control character")
	}
	old := d.rival(kind, name)
	override := d.overrideKey(table)
	switch {
	case old != nil && old.Pos.File == d.file:
		d.fail(table.KeyPos, fault.Duplicate, "this file also has %s", old.Label())
	case override != nil && old == nil:
		hint := spell.Hint(name, d.Names(kind))
		d.fail(override.KeyPos, fault.BadOverride, "no parent catalog has it, so there is nothing to override%s", hint)
	case override != nil && old.Kind != kind:
		d.fail(override.KeyPos, fault.BadOverride, "cannot override %s with a %v", old.Label(), kind)
	case override != nil:
		old.Pos = d.pos(table.KeyPos)
		return old
	case old != nil:
		d.warnShadow(table, old)
	}
	// Lookup tries names before events, so a new event must remove what it shadows.
	if old != nil && old.Kind != Event {
		delete(d.names, name)
	}
	def := &Def{Kind: kind, Name: name, Pos: d.pos(table.KeyPos), Declared: true}
	d.add(def)
	return def
}

// warnShadow warns that table reuses the name of old, unless the file or the table allows that.
func (d *decoder) warnShadow(table *tomldoc.Value, old *Def) {
	if slices.Contains(d.Allow, fault.Shadow) || allows(table, fault.Shadow) {
		return
	}
	d.fail(table.KeyPos, fault.Shadow,
		"shadows %s of %s; that file's formulas still use its own definition, so set override = true to replace it",
		old.Label(), old.Pos.File.Path)
}

// allows reports whether the allow key of a table lists the code.
func allows(table *tomldoc.Value, code fault.Code) bool {
	allow := table.Get("allow")
	if allow == nil {
		return false
	}
	return slices.ContainsFunc(allow.Items, func(item *tomldoc.Value) bool { return item.Text == code })
}

// bind reads one entry of [bind], which gives formulas to a counter, or to a metric that has none.
func (d *decoder) bind(binding *tomldoc.Value) {
	d.what = "bind " + binding.Key
	def := d.bindTarget(binding)
	if def == nil {
		return
	}
	if def.Pos.File != d.file {
		def.Pos = d.pos(binding.KeyPos)
	}
	def.Alternatives = d.alternatives(binding, def)
}

// keepsParentsBinding reports whether a table of this file has overridden some keys of def,
// and has left it the formulas that a parent gave it. def must have a formula.
func (d *decoder) keepsParentsBinding(def *Def) bool {
	return def.Pos.File == d.file && def.Alternatives[0].Formula.Pos.File != d.file
}

// bindTarget returns the definition that a binding fills in, and declares one if need be. It returns nil on a fault.
func (d *decoder) bindTarget(binding *tomldoc.Value) *Def {
	options := binding // the table that may say override and allow
	if binding.Kind == tomldoc.Array && len(binding.Items) > 0 {
		options = binding.Items[0]
	}
	override := d.overrideKey(options)
	old := d.names[binding.Key]
	bindable := old != nil && old.Kind.hasFormulas()
	switch {
	case bindable && len(old.Alternatives) == 0:
		return old
	case bindable && override != nil && old.Pos.File != d.file:
		return old // before the next case, whose first call is slow
	case bindable && d.hasGainedBinding(old): // the file may be older than the built-in's own binding
		return old
	case bindable && d.keepsParentsBinding(old):
		if override == nil {
			d.fail(binding.KeyPos, fault.Duplicate, "a parent binds %s; set override = true here too", old.Label())
			return nil
		}
		return old
	case old != nil && old.Pos.File == d.file:
		d.fail(binding.KeyPos, fault.Duplicate,
			"%s is already defined in this file; only a counter, or a metric with expr = [], can be bound", old.Label())
		return nil
	case override != nil:
		d.fail(override.KeyPos, fault.BadOverride, "no parent catalog binds it, so there is nothing to override")
		return nil
	}
	def := &Def{Kind: Counter, Name: binding.Key}
	if old != nil {
		d.warnShadow(&tomldoc.Value{KeyPos: binding.KeyPos, Items: options.Items}, old)
	}
	if bindable && !d.IsAdded(old) {
		*def = *old // the new definition keeps the kind, unit and wording of the one that it shadows
	}
	d.add(def)
	return def
}
