package model

import (
	"slices"
	"strconv"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/fault"
	"example.com/metricc.git/internal/syntax"
	"example.com/metricc.git/internal/tomldoc"
)

func (d *decoder) source(table *tomldoc.Value) {
	source := &Source{Name: table.Key}
	for field := range d.fields(table, "source") {
		switch field.Key {
		case "title":
			source.Title = d.prose(field)
		case "url":
			source.URL = d.text(field)
		case "license":
			d.is(field, tomldoc.String) // only people read it, so it is checked and not kept
		}
	}
	d.Sources = append(d.Sources, source)
}

func (d *decoder) erratum(table *tomldoc.Value) {
	erratum := &Erratum{Name: table.Key}
	for field := range d.fields(table, "erratum") {
		switch field.Key {
		case "description":
			erratum.Description = d.prose(field)
		case "when":
			erratum.When = d.formula(field, nil)
			d.postpone(func() { d.checkWhen(erratum.When) })
		case "max_counters":
			erratum.MaxCounters = d.counterCount(field, 1)
		}
	}
	d.errata[erratum.Name] = erratum
}

// checkWhen checks that an erratum's condition can be decided before any counts are read.
func (d *decoder) checkWhen(when *Formula) {
	when.checkType(syntax.Boolean, d.what, d.faults)
	for _, def := range when.Refs {
		if def != nil && def.Kind.IsMeasured() {
			d.fail(when.Pos.Offset, fault.Type, `the "when" condition can use only params and consts`)
			return
		}
	}
}

// ensureGroup returns the group with this name, and adds it if it is new.
func (d *decoder) ensureGroup(name string) *Group {
	group := d.groups[name]
	if group == nil {
		group = &Group{Name: name}
		d.groups[name] = group
		d.Groups = append(d.Groups, group)
	}
	return group
}

func (d *decoder) group(table *tomldoc.Value) {
	group := d.ensureGroup(table.Key)
	for field := range d.fields(table, "group") {
		switch field.Key {
		case "title":
			group.Title = d.prose(field)
		case "description":
			group.Description = d.prose(field)
		}
	}
}

func (d *decoder) pmu(doc *tomldoc.Value) {
	table, ok := d.section(doc, "pmu")
	if !ok {
		return
	}
	d.what = "pmu"
	for field := range d.fields(table, "pmu") {
		switch field.Key {
		case "tool":
			d.PMU.Tool = d.choice(field, ToolPerf, ToolPfmon, ToolValgrind)
		case "counters":
			d.PMU.Counters = d.list(field)
			// A catalog that knows the counters can group events, unless it says otherwise.
			if table.Get("grouped") == nil {
				d.PMU.Ungrouped = false
			}
			d.PMU.SMTCounters = nil // a parent's list belongs with the parent's counters
			smtCounters := table.Get("smt_counters")
			if smtCounters != nil {
				d.PMU.SMTCounters = d.list(smtCounters)
				d.require(table, "pmu", "smt_param")
			}
		case "smt_counters": // read together with counters
			d.require(table, "pmu", "counters")
		case "smt_param":
			d.PMU.SMTParam = field.Text
			d.postpone(func() { d.refer(field, Param, fault.UnknownName) })
		case "raw":
			d.PMU.Layout = d.layout(field)
		case "spell":
			d.PMU.Style = d.style(field)
		case "grouped":
			d.PMU.Ungrouped = !d.flag(field)
		case "privileged_terms":
			d.PMU.PrivilegedTerms = d.texts(field)
		case "core":
			d.PMU.Cores = nil // a child's kinds of core replace its parent's
		}
	}
	d.each(table, "resource", d.resource)
	d.each(table, "core", d.core)
}

func (d *decoder) style(field *tomldoc.Value) Style {
	switch d.choice(field, "name", "terms", "code") {
	case "terms":
		return ByTerms
	case "code":
		return ByCode
	}
	return ByName
}

func (d *decoder) core(table *tomldoc.Value) {
	core := Core{Name: table.Key}
	for field := range d.fields(table, "core") {
		switch field.Key {
		case "counters":
			core.Counters = d.list(field)
		case "inherits":
			d.inherits(field)
		}
	}
	d.PMU.Cores = append(d.PMU.Cores, core)
}

// layout reads which bits of a raw code each term takes.
func (d *decoder) layout(table *tomldoc.Value) eventname.Layout {
	const bitNumberSize = 6 // enough for 0 to 63
	if !d.is(table, tomldoc.Table) {
		return nil
	}
	layout := eventname.Layout{}
	for _, term := range table.Items {
		for _, item := range d.list(term) {
			bit, err := strconv.ParseUint(item, 10, bitNumberSize)
			if err != nil {
				d.fail(term.Pos, fault.BadValue, "%s must list bits from 0 to 63", term.Key)
			}
			layout[term.Key] = append(layout[term.Key], int(bit))
		}
	}
	return layout
}

func (d *decoder) resource(table *tomldoc.Value) {
	const maxSlots = 64
	resource := &Resource{Name: table.Key, Slots: 1}
	for field := range d.fields(table, "resource") {
		switch field.Key {
		case "counter":
			resource.Counter = d.text(field)
		case "slots":
			resource.Slots = int(min(d.number(field), maxSlots))
			if resource.Slots < 1 && field.Kind == tomldoc.Number {
				d.fail(field.Pos, fault.BadValue, "slots must be 1 or more")
			}
		}
	}
	d.addResource(resource)
}

func (c *Catalog) addResource(resource *Resource) {
	if c.PMU.Resources == nil {
		c.PMU.Resources = map[string]*Resource{}
	}
	c.PMU.Resources[resource.Name] = resource
}

func (d *decoder) invariant(table *tomldoc.Value) {
	none := &Formula{Pos: d.pos(table.KeyPos)} // in case a side is missing
	invariant := &Invariant{Name: table.Key, Pos: none.Pos, Left: none, Right: none, Relation: "=="}
	for field := range d.fields(table, "invariant") {
		switch field.Key {
		case "left":
			invariant.Left = d.formula(field, nil)
		case "right":
			invariant.Right = d.formula(field, nil)
		case "relation":
			invariant.Relation = d.choice(field, "==", "<=", ">=")
		case "tolerance":
			invariant.Tolerance = d.tolerance(field)
		case "description":
			invariant.Description = d.prose(field)
		case "allow":
			invariant.Allow = d.allowed(field)
		case "override":
			if d.flag(field) {
				sameName := func(old *Invariant) bool { return old.Name == invariant.Name }
				d.Invariants = slices.DeleteFunc(d.Invariants, sameName)
			}
		}
	}
	if table.Kind == tomldoc.Table {
		d.require(table, "invariant", "left", "right")
	}
	d.Invariants = append(d.Invariants, invariant)
}

func (d *decoder) example(table *tomldoc.Value) {
	const defaultTolerance = 1e-6
	example := &Example{Name: table.Key, Pos: d.pos(table.KeyPos), Tolerance: defaultTolerance}
	for field := range d.fields(table, "example") {
		switch field.Key {
		case "description":
			d.is(field, tomldoc.String) // only people read it, so it is checked and not kept
		case "tolerance":
			example.Tolerance = d.tolerance(field)
		case "counts":
			example.Counts = d.settings(field, "", func(v *tomldoc.Value) { d.number(v) })
		case "params":
			example.Params = d.settings(field, "", d.checkParamValue)
		case "want":
			example.Want = d.settings(field, "", d.checkWantedValue)
		case "flagged":
			example.Flagged = d.settings(field, "", func(v *tomldoc.Value) { d.flag(v) })
		}
	}
	if table.Kind == tomldoc.Table {
		d.require(table, "example", "counts", "want")
	}
	want := table.Get("want")
	checksNothing := len(example.Want) == 0 && len(example.Flagged) == 0
	if want != nil && want.Kind == tomldoc.Table && checksNothing {
		d.fail(want.Pos, fault.BadValue, "want is empty, so the example checks nothing")
	}
	d.Examples = append(d.Examples, example)
}

// checkParamValue accepts a number, true or false.
func (d *decoder) checkParamValue(v *tomldoc.Value) {
	if v.Kind != tomldoc.Bool {
		d.number(v)
	}
}

// checkWantedValue accepts a number, or the status of a result that has no value.
func (d *decoder) checkWantedValue(v *tomldoc.Value) {
	if v.Kind == tomldoc.String {
		d.choice(v, "missing", "undefined")
	} else {
		d.number(v)
	}
}

// settings flattens a table, so that a dotted name works with or without quotes.
func (d *decoder) settings(table *tomldoc.Value, prefix string, check func(*tomldoc.Value)) []Setting {
	if !d.is(table, tomldoc.Table) {
		return nil
	}
	var settings []Setting
	for _, v := range table.Items {
		if v.Kind == tomldoc.Table && len(v.Items) > 0 {
			settings = append(settings, d.settings(v, prefix+v.Key+".", check)...)
			continue
		}
		check(v)
		settings = append(settings, Setting{
			Name:   prefix + v.Key,
			Pos:    d.pos(v.KeyPos),
			Value:  v.Number,
			Status: v.Text,
		})
	}
	return settings
}
