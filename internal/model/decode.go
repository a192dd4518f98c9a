package model

import (
	"fmt"

	"example.com/metricc.git/internal/fault"
	"example.com/metricc.git/internal/syntax"
	"example.com/metricc.git/internal/tomldoc"
)

// A decoder reads one layer into a catalog.
type decoder struct {
	*Catalog
	file   *fault.File
	faults *fault.List
	what   string // the table being read, for messages; "" at the top level
	later  []postponed
	shared *decoderMemory
}

// decoderMemory is what the decoders of one catalog share, to save time. The zero value works.
type decoderMemory struct {
	keys          map[string][]string // the cache of knownKeys
	builtinParser syntax.TrustedParser
}

// A postponed step runs when the layer has declared all its names.
type postponed struct {
	what string
	run  func()
}

// decode reads the sections of a layer, in an order that does not depend on the file's.
func (d *decoder) decode(doc *tomldoc.Value) {
	d.indexes = append(d.indexes, newIndex(countTables(doc, "event")))
	d.header(doc)
	d.each(doc, "source", d.source)
	d.each(doc, "erratum", d.erratum)
	d.each(doc, "group", d.group)
	d.each(doc, "unit", d.unit)
	d.pmu(doc)
	for kind := Param; kind <= Metric; kind++ {
		d.each(doc, kind.String(), func(table *tomldoc.Value) { d.define(kind, table) })
	}
	d.hideAddedCounters(doc)
	if bindings, ok := d.section(doc, "bind"); ok {
		for _, binding := range bindings.Items {
			d.bind(binding)
		}
	}
	d.each(doc, "invariant", d.invariant)
	d.Examples = nil // they are not inherited
	d.each(doc, "example", d.example)
	for _, step := range d.later {
		d.what = step.what
		step.run()
	}
}

func (d *decoder) pos(offset int) fault.Pos { return d.file.At(offset) }

// fail adds a fault whose message starts with the table being read.
func (d *decoder) fail(offset int, code fault.Code, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if d.what != "" {
		message = d.what + ": " + message
	}
	d.faults.Add(d.pos(offset), code, "%s", message)
}

// postpone keeps a step that refers to names, which may be declared further on.
func (d *decoder) postpone(step func()) {
	d.later = append(d.later, postponed{what: d.what, run: step})
}

// section starts to read the table [name] of parent. It returns false if that is absent or is not a table.
func (d *decoder) section(parent *tomldoc.Value, name string) (*tomldoc.Value, bool) {
	d.what = ""
	table := parent.Get(name)
	return table, table != nil && d.is(table, tomldoc.Table)
}

// each calls read with every [section.NAME] table.
func (d *decoder) each(parent *tomldoc.Value, section string, read func(*tomldoc.Value)) {
	tables, ok := d.section(parent, section)
	if !ok {
		return
	}
	for _, table := range tables.Items {
		d.what = section + " " + table.Key
		if table.Kind != tomldoc.Table {
			d.fail(table.KeyPos, fault.BadValue, "must be a table, [%s.%s], not %v", section, table.Key, table.Kind)
			// An empty stand-in still declares the name, so that its uses cause no further faults.
			table = &tomldoc.Value{Kind: tomldoc.Other, Key: table.Key, KeyPos: table.KeyPos}
		}
		read(table)
	}
}

// countTables counts the [section.NAME] tables.
func countTables(doc *tomldoc.Value, section string) int {
	tables := doc.Get(section)
	if tables == nil {
		return 0
	}
	return len(tables.Items)
}

// header reads the keys at the top of a file. Of these, only the headline is inherited.
func (d *decoder) header(doc *tomldoc.Value) {
	d.Name = ""
	d.Version = ""
	d.Title = ""
	d.Description = ""
	d.Allow = nil
	d.CPUs = nil
	for field := range d.fields(doc, "") {
		switch field.Key {
		case "name":
			d.Name = d.text(field)
			if field.Kind == tomldoc.String && d.Name == "" {
				d.fail(field.Pos, fault.BadValue, "name must not be empty")
			}
		case "version":
			d.version(field)
		case "title":
			d.Title = d.prose(field)
		case "description":
			d.Description = d.prose(field)
		case "allow":
			d.Allow = d.allowed(field)
		case "headline":
			d.headline(field)
		case "cpus":
			d.CPUs = d.cpus(field)
			d.PMU.CPUs = d.CPUs
		}
	}
	d.require(doc, "", "name", "version")
}

func (d *decoder) version(field *tomldoc.Value) {
	d.Version = d.text(field)
	d.VersionPos = d.pos(field.Pos)
	if d.file.Builtin {
		return
	}
	_, valid := ParseVersion(d.Version)
	if !valid && field.Kind == tomldoc.String {
		d.fail(field.Pos, fault.BadValue, `version must be a semantic version such as "1.0.0", not %q`, d.Version)
	}
}

// headline reads a list of the names of events and metrics.
func (d *decoder) headline(field *tomldoc.Value) {
	d.Headline = nil
	for _, name := range d.words(field) {
		d.Headline = append(d.Headline, name.Text)
		d.postpone(func() {
			if d.events[name.Text] == nil {
				d.refer(name, Metric, fault.UnknownName)
			}
		})
	}
}
