package model

import (
	"regexp"
	"slices"
	"strconv"
	"sync"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/tomldoc"
)

var semanticVersion = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(0|[1-9]\d*)\.(0|[1-9]\d*)\.(0|[1-9]\d*)(-[\w.-]+)?(\+[\w.-]+)?$`)
})

// ParseVersion returns the major, minor and patch numbers of a semantic version.
func ParseVersion(text string) (numbers [3]int, ok bool) {
	match := semanticVersion().FindStringSubmatch(text)
	if match == nil {
		return numbers, false
	}
	for i := range numbers {
		var err error
		if numbers[i], err = strconv.Atoi(match[i+1]); err != nil {
			return numbers, false
		}
	}
	return numbers, true
}

func (d *decoder) source(table *tomldoc.Value) {
	source := &Source{Name: table.Key}
	for field := range d.fields(table, "source") {
		switch field.Key {
		case "title":
			source.Title = d.prose(field)
		case "url":
			source.URL = d.text(field)
		case "license":
			source.License = d.prose(field)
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
			d.postpone(func() {
				checkType(erratum.When, d.what, true, d.faults)
				for _, def := range erratum.When.Refs {
					if def != nil && def.Kind > Const {
						d.fail(field.Pos, CodeType, "when can use only params and consts")
						return
					}
				}
			})
		}
	}
	d.errata[erratum.Name] = erratum
}

func (d *decoder) groupNamed(name string) *Group {
	group := d.groups[name]
	if group == nil {
		group = &Group{Name: name}
		d.groups[name] = group
		d.Groups = append(d.Groups, group)
	}
	return group
}

func (d *decoder) group(table *tomldoc.Value) {
	group := d.groupNamed(table.Key)
	for field := range d.fields(table, "group") {
		if field.Key == "title" {
			group.Title = d.prose(field)
		} else {
			group.Description = d.prose(field)
		}
	}
}

func (d *decoder) pmu(table *tomldoc.Value) {
	if d.what = ""; table == nil || !d.is(table, tomldoc.Table) {
		return
	}
	d.what = "pmu"
	for field := range d.fields(table, "pmu") {
		switch field.Key {
		case "tool":
			d.PMU.Tool = d.choice(field, "perf", "pfmon", "valgrind")
		case "counters":
			d.PMU.Counters, d.PMU.SMTCounters = d.list(field), nil
			if table.Get("smt_counters") != nil {
				d.PMU.SMTCounters = d.list(table.Get("smt_counters"))
				d.require(table, "pmu", "smt_param")
			}
		case "smt_counters":
			d.require(table, "pmu", "counters")
		case "smt_param":
			d.PMU.SMTParam = field.Text
			d.postpone(func() { d.refer(field, Param, CodeUnknownName) })
		case "raw":
			d.PMU.Layout = d.layout(field)
		}
	}
	d.each(table, "resource", d.resource)
}

func (d *decoder) layout(table *tomldoc.Value) eventname.Layout {
	if !d.is(table, tomldoc.Table) {
		return nil
	}
	layout := eventname.Layout{}
	for _, term := range table.Items {
		for _, item := range d.list(term) {
			bit, err := strconv.ParseUint(item, 10, 6)
			if err != nil {
				d.fail(term.Pos, CodeBadValue, "%s must list bits from 0 to 63", term.Key)
			}
			layout[term.Key] = append(layout[term.Key], int(bit))
		}
	}
	return layout
}

func (d *decoder) resource(table *tomldoc.Value) {
	resource := &Resource{Name: table.Key, Slots: 1}
	for field := range d.fields(table, "resource") {
		if field.Key == "counter" {
			resource.Counter = d.text(field)
		} else if resource.Slots = int(min(d.number(field), 64)); resource.Slots < 1 && field.Kind == tomldoc.Number {
			d.fail(field.Pos, CodeBadValue, "slots must be 1 or more")
		}
	}
	if d.PMU.Resources == nil {
		d.PMU.Resources = map[string]*Resource{}
	}
	d.PMU.Resources[resource.Name] = resource
}

func (d *decoder) invariant(table *tomldoc.Value) {
	none := &Formula{Pos: d.pos(table.KeyPos)}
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
				d.Invariants = slices.DeleteFunc(d.Invariants, func(old *Invariant) bool { return old.Name == table.Key })
			}
		}
	}
	if table.Kind == tomldoc.Table {
		d.require(table, "invariant", "left", "right")
	}
	d.Invariants = append(d.Invariants, invariant)
}

func (d *decoder) example(table *tomldoc.Value) {
	example := &Example{Name: table.Key, Pos: d.pos(table.KeyPos), Tolerance: 1e-6}
	for field := range d.fields(table, "example") {
		switch field.Key {
		case "description":
			example.Description = d.prose(field)
		case "tolerance":
			example.Tolerance = d.tolerance(field)
		case "counts":
			example.Counts = d.settings(field, "", func(v *tomldoc.Value) { d.number(v) })
		case "params":
			example.Params = d.settings(field, "", func(v *tomldoc.Value) {
				if v.Kind != tomldoc.Bool {
					d.number(v)
				}
			})
		case "want":
			example.Want = d.settings(field, "", func(v *tomldoc.Value) {
				if v.Kind == tomldoc.String {
					d.choice(v, "missing", "undefined")
				} else {
					d.number(v)
				}
			})
		case "flagged":
			example.Flagged = d.settings(field, "", func(v *tomldoc.Value) { d.flag(v) })
		}
	}
	if table.Kind == tomldoc.Table {
		d.require(table, "example", "counts", "want")
	}
	if want := table.Get("want"); want != nil && want.Kind == tomldoc.Table && len(example.Want)+len(example.Flagged) == 0 {
		d.fail(want.Pos, CodeBadValue, "want is empty, so the example checks nothing")
	}
	d.Examples = append(d.Examples, example)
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
		settings = append(settings, Setting{prefix + v.Key, d.pos(v.KeyPos), v.Number, v.Text})
	}
	return settings
}
