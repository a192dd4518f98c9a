package model

import (
	"maps"
	"slices"
	"strings"

	"example.com/metricc.git/internal/fault"
	"example.com/metricc.git/internal/spell"
	"example.com/metricc.git/internal/tomldoc"
	"example.com/metricc.git/internal/unit"
)

// maxUnits is the most units that a catalog can define, with those that it inherits.
const maxUnits = 256

// A unitDef is one [unit.NAME] table.
type unitDef struct {
	name      string
	pos       fault.Pos
	equals    string // "" for a base unit
	equalsPos fault.Pos
}

// meaning returns a text for comparing two tables. Definitions in built-in units are compared by value.
// Those that use a catalog's own units are compared as written, apart from spacing.
func (u *unitDef) meaning() string {
	if u.equals == "" {
		return "a base unit"
	}
	parsed, err := unit.Table(nil).ParseDefinition(u.equals)
	if err != nil { // it may use other units of the catalog
		return strings.Join(strings.Fields(u.equals), " ")
	}
	return parsed.String()
}

// unit reads a [unit.NAME] table. What it equals is worked out after the last layer, which may override its parts.
func (d *decoder) unit(table *tomldoc.Value) {
	def := &unitDef{name: table.Key, pos: d.pos(table.KeyPos)}
	old := d.unitDefs[def.name]
	override := d.overrideKey(table)
	if old != nil && override != nil {
		def.equals = old.equals
		def.equalsPos = old.equalsPos
	}
	hasBadEquals := false
	for field := range d.fields(table, "unit") {
		switch field.Key {
		case "description":
			d.prose(field)
		case "equals":
			def.equals = strings.TrimSpace(d.text(field))
			def.equalsPos = d.pos(field.Pos)
			hasBadEquals = field.Kind != tomldoc.String || def.equals == ""
			if def.equals == "" && field.Kind == tomldoc.String {
				d.fail(field.Pos, fault.BadValue, `equals must be like "4096 byte"; leave it out for a base unit`)
			}
		}
	}
	if !d.isFreeUnitName(table) {
		return
	}
	switch {
	case override != nil && old == nil:
		hint := spell.Hint(def.name, slices.Values(slices.Sorted(maps.Keys(d.unitDefs))))
		d.fail(override.KeyPos, fault.BadOverride, "no parent catalog has it, so there is nothing to override%s", hint)
	case hasBadEquals && old != nil:
		return // there is nothing to compare with the parent's unit, which stays
	case override == nil && old != nil && old.meaning() != def.meaning():
		d.fail(table.KeyPos, fault.Duplicate, "%s defines it as %s; set override = true to change it there too, "+
			"or choose another name", old.pos.File.Path, old.meaning())
	}
	d.unitDefs[def.name] = def
}

// isFreeUnitName reports whether a catalog can define a unit of the table's name, and adds a fault if not.
func (d *decoder) isFreeUnitName(table *tomldoc.Value) bool {
	_, err := unit.Parse(table.Key)
	isBuiltin := err == nil
	switch {
	case !unit.IsName(table.Key):
		d.fail(table.KeyPos, fault.BadValue, "the name of a unit must be a letter, then letters, digits or underscores")
	case isBuiltin:
		d.fail(table.KeyPos, fault.Duplicate, "this unit is built in; remove the table, or choose another name")
	case len(d.unitDefs) >= maxUnits && d.unitDefs[table.Key] == nil:
		d.fail(table.KeyPos, fault.Limit, "the catalog defines more than the limit of %d units", maxUnits)
	default:
		return true
	}
	return false
}

// resolveUnits fills in Units.
func (c *Catalog) resolveUnits(faults *fault.List) {
	c.Units = unit.Table{}
	r := unitResolver{Catalog: c, faults: faults, tried: map[string]bool{}}
	for _, name := range slices.Sorted(maps.Keys(c.unitDefs)) {
		r.resolve(c.unitDefs[name])
	}
}

// A unitResolver works out each unit after those that it is defined by.
type unitResolver struct {
	*Catalog
	faults *fault.List
	tried  map[string]bool
	path   []string // the units being resolved, each of which uses the next
}

// resolve adds def to Units. It returns false if that or a unit that it uses has a fault.
func (r *unitResolver) resolve(def *unitDef) bool {
	start := slices.Index(r.path, def.name)
	if start >= 0 {
		cycle := strings.Join(r.path[start:], " -> ") + " -> " + def.name
		r.faults.Add(def.equalsPos, fault.Cycle, "unit %s: is defined by itself through a cycle: %s", def.name, cycle)
		return false
	}
	if !r.tried[def.name] {
		r.tried[def.name] = true
		r.path = append(r.path, def.name)
		r.define(def)
		r.path = r.path[:len(r.path)-1]
	}
	_, ok := r.Units[def.name]
	return ok
}

func (r *unitResolver) define(def *unitDef) {
	if def.equals == "" {
		r.Units[def.name] = unit.Base(def.name)
		return
	}
	isOwn := func(name string) bool { return r.unitDefs[name] != nil }
	for _, name := range unit.Uses(def.equals, isOwn) {
		if !r.resolve(r.unitDefs[name]) {
			return
		}
	}
	parsed, err := r.Units.ParseDefinition(def.equals)
	if err != nil {
		r.faults.Add(def.equalsPos, fault.BadValue, "unit %s: equals: %v", def.name, err)
		return
	}
	r.Units[def.name] = parsed
}

// InputUnit returns the unit into which a column of counts is converted for def, as [unit.Table.Expand] writes it.
func (d *Def) InputUnit() string {
	if d.expandedUnit != "" {
		return d.expandedUnit
	}
	return d.Unit
}

// expandUnits spells out the catalog's own units, for the readers of counts.
func (c *Catalog) expandUnits() {
	if len(c.Units) == 0 {
		return
	}
	for _, def := range c.Defs {
		if def.Unit != "" && def.Kind.IsMeasured() {
			def.expandedUnit = c.Units.Expand(def.Unit)
		}
	}
}
