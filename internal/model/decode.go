package model

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/spell"
	"example.com/metricc.git/internal/tomldoc"
)

func (d *decoder) decode(doc *tomldoc.Value) {
	d.keys = map[string][]string{}
	d.indexes = append(d.indexes, newIndex(tables(doc, "event")))
	d.header(doc)
	d.each(doc, "source", d.source)
	d.each(doc, "erratum", d.erratum)
	d.each(doc, "group", d.group)
	d.pmu(doc.Get("pmu"))
	for kind := Param; kind <= Metric; kind++ {
		d.each(doc, kind.String(), func(table *tomldoc.Value) { d.define(kind, table) })
	}
	d.what = ""
	if bindings := doc.Get("bind"); bindings != nil && d.is(bindings, tomldoc.Table) {
		for _, binding := range bindings.Items {
			d.bind(binding)
		}
	}
	d.each(doc, "invariant", d.invariant)
	d.Examples = nil
	d.each(doc, "example", d.example)
	for _, step := range d.later {
		step()
	}
}

// tables counts the [section.NAME] tables.
func tables(doc *tomldoc.Value, section string) int {
	if all := doc.Get(section); all != nil {
		return len(all.Items)
	}
	return 0
}

func (d *decoder) header(doc *tomldoc.Value) {
	d.Name, d.Version, d.Title, d.Description, d.Extends, d.Allow = "", "", "", "", "", nil
	for field := range d.fields(doc, "") {
		switch field.Key {
		case "name":
			if d.Name = d.text(field); field.Kind == tomldoc.String && d.Name == "" {
				d.fail(field.Pos, CodeBadValue, "name must not be empty")
			}
		case "version":
			d.Version, d.VersionPos = d.text(field), d.pos(field.Pos)
			if _, ok := ParseVersion(d.Version); !ok && field.Kind == tomldoc.String {
				d.fail(field.Pos, CodeBadValue, `version must be a semantic version such as "1.0.0", not %q`, d.Version)
			}
		case "extends":
			d.Extends = field.Text
		case "title":
			d.Title = d.prose(field)
		case "description":
			d.Description = d.prose(field)
		case "allow":
			d.Allow = d.allowed(field)
		case "headline":
			d.Headline = nil
			for _, name := range d.words(field) {
				d.Headline = append(d.Headline, name.Text)
				d.postpone(func() {
					if d.events[name.Text] == nil {
						d.refer(name, Metric, CodeUnknownName)
					}
				})
			}
		}
	}
	d.require(doc, "", "name", "version")
}

// refer returns the definition of the given kind that v names, or reports that there is none.
func (d *decoder) refer(v *tomldoc.Value, kind Kind, code Code) *Def {
	def := d.names[v.Text]
	if kind == Event {
		def = d.events[v.Text]
	}
	if !d.is(v, tomldoc.String) {
		return nil
	}
	if def == nil || def.Kind != kind {
		d.fail(v.Pos, code, "%s: there is no %v %q%s", cmp.Or(v.Key, "headline"), kind, v.Text, spell.Hint(v.Text, d.Names(kind)))
		return nil
	}
	return def
}

// declare returns the definition that a table fills in: a new one, or the parent's if it is overridden.
func (d *decoder) declare(kind Kind, table *tomldoc.Value) *Def {
	name, scope := table.Key, d.names
	if kind == Event {
		scope = d.events
	}
	if name == "" || strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r == '`' }) {
		d.fail(table.KeyPos, CodeBadValue, "a name must not be empty or hold a backquote or a control character")
	}
	old := scope[name]
	// Only a counter may share its name with an event.
	if other := d.Lookup(name); old == nil && other != nil && kind != Counter && other.Kind != Counter {
		old = other
	}
	override := table.Get("override")
	switch overrides := override != nil && d.flag(override); {
	case old != nil && old.Pos.File == d.file:
		d.fail(table.KeyPos, CodeDuplicate, "this file also has %s", old.Label())
	case overrides && old != nil && old.Kind == kind:
		old.Pos = d.pos(table.KeyPos)
		return old
	case overrides && old != nil:
		d.fail(override.KeyPos, CodeBadOverride, "cannot override %s with a %v", old.Label(), kind)
	case overrides:
		d.fail(override.KeyPos, CodeBadOverride, "no parent catalog has it, so there is nothing to override%s", spell.Hint(name, d.Names(kind)))
	case old != nil:
		d.warnShadow(table, old)
	}
	def := &Def{Kind: kind, Name: name, Pos: d.pos(table.KeyPos), Declared: true}
	if old != nil && old.Kind != Event {
		delete(d.names, name)
	}
	scope[name] = def
	d.Defs = append(d.Defs, def)
	return def
}

func (d *decoder) warnShadow(table *tomldoc.Value, old *Def) {
	allow := table.Get("allow")
	if slices.Contains(d.Allow, CodeShadow) ||
		allow != nil && slices.ContainsFunc(allow.Items, func(code *tomldoc.Value) bool { return code.Text == CodeShadow }) {
		return
	}
	d.fail(table.KeyPos, CodeShadow, "shadows %s of %s, whose own formulas still use that one; set override = true to replace it",
		old.Label(), old.Pos.File.Path)
}

func (d *decoder) define(kind Kind, table *tomldoc.Value) {
	def := d.declare(kind, table)
	for field := range d.fields(table, kind.String()) {
		switch field.Key {
		case "title":
			def.Title = d.prose(field)
		case "description", "meaning":
			def.Description = d.prose(field)
		case "unit":
			def.Unit, def.UnitPos = d.text(field), d.pos(field.Pos)
		case "source":
			def.Source = d.prose(field)
		case "allow":
			def.Allow = d.allowed(field)
		case "default", "assume", "value", "type":
			d.valueField(def, field)
		default:
			if kind == Event {
				d.eventField(def, field)
			} else {
				d.metricField(def, field, table)
			}
		}
	}
	switch {
	case table.Kind != tomldoc.Table:
	case kind == Event:
		d.indexEvent(def)
	case kind == Const && !def.HasValue:
		d.require(table, "const", "value")
	case kind == Metric && def.Alternatives == nil:
		d.require(table, "metric", "expr")
	case kind == Param && table.Get("default") != nil && table.Get("assume") != nil:
		d.fail(table.Get("assume").KeyPos, CodeBadValue, "has both default and assume; keep default for a model's weight, or assume for a fact about the machine")
	case kind == Param && table.Get("type") != nil && def.Boolean != (table.Get("type").Text == "bool"):
		d.fail(table.Get("type").Pos, CodeType, "type does not agree with the value")
	}
}

func (d *decoder) valueField(def *Def, field *tomldoc.Value) {
	if field.Key == "type" {
		if boolean := d.choice(field, "bool", "number") == "bool"; !def.HasValue {
			def.Boolean = boolean
		}
		return
	}
	def.Value, def.HasValue, def.Assumed, def.Boolean = field.Number, true, field.Key == "assume", field.Kind == tomldoc.Bool
	if !def.Boolean {
		d.number(field)
	}
}

func (d *decoder) eventField(def *Def, field *tomldoc.Value) {
	switch field.Key {
	case "aliases":
		def.Aliases, def.aliasPos = nil, nil
		for _, alias := range d.words(field) {
			def.Aliases, def.aliasPos = append(def.Aliases, alias.Text), append(def.aliasPos, d.pos(alias.Pos))
		}
	case "encoding":
		var err error
		if def.Encoding, err = eventname.ParseEncoding(d.text(field)); err != nil && field.Kind == tomldoc.String {
			d.fail(field.Pos, CodeBadValue, "encoding: %v", err)
		}
	case "counters":
		def.Counters = d.list(field)
	case "errata":
		def.Errata = nil
		for _, name := range d.words(field) {
			erratum := d.errata[name.Text]
			if erratum == nil { // one with no table of its own always applies
				erratum = &Erratum{Name: name.Text}
			}
			def.Errata = append(def.Errata, erratum)
		}
	case "spelling":
		def.Spelling = d.text(field)
	case "hint":
		def.Hint = d.prose(field)
	case "resource":
		if def.Resource = d.PMU.Resources[d.text(field)]; def.Resource == nil {
			d.fail(field.Pos, CodeUnknownName, "there is no [pmu.resource.%s]", field.Text)
		}
	case "input_only":
		def.InputOnly = d.flag(field)
	case "setting":
		def.Setting = d.text(field)
	case "leader":
		d.postpone(func() { def.Leader = d.refer(field, Event, CodeUnknownName) })
	}
}

func (d *decoder) metricField(def *Def, field, table *tomldoc.Value) {
	switch field.Key {
	case "expr":
		def.Alternatives = d.alternatives(field, def)
		if field.Kind == tomldoc.String {
			d.caveat(&def.Alternatives[0], table)
		}
	case "approx", "bound":
		if expr := table.Get("expr"); expr == nil || expr.Kind != tomldoc.String {
			d.fail(field.KeyPos, CodeBadValue, "%s goes beside the one formula that it describes", field.Key)
		}
	case "groups":
		def.Groups = d.texts(field)
		for _, name := range def.Groups {
			d.groupNamed(name)
		}
	case "parent":
		d.postpone(func() { def.Parent = d.refer(field, Metric, CodeBadParent) })
	case "threshold":
		def.Threshold = d.formula(field, nil)
	case "advice":
		def.Advice = d.prose(field)
	case "better":
		def.Better = d.choice(field, "higher", "lower")
	case "hidden":
		def.Hidden = d.flag(field)
	case "additive":
		def.Additive = d.flag(field)
	case "range":
		limits := field.Items
		if field.Kind != tomldoc.Array || len(limits) != 2 || limits[0].Kind != tomldoc.Number || limits[1].Kind != tomldoc.Number ||
			math.IsNaN(limits[0].Number) || math.IsNaN(limits[1].Number) || limits[0].Number > limits[1].Number {
			d.fail(field.Pos, CodeBadValue, "range must be two numbers, the lower first, such as [0, 100] or [0, inf]")
			return
		}
		def.Range = &[2]float64{limits[0].Number, limits[1].Number}
	}
}

// alternatives reads a formula, a table with one, or an array of either. The result is never nil.
func (d *decoder) alternatives(v *tomldoc.Value, owner *Def) []Alternative {
	items := []*tomldoc.Value{v}
	if v.Kind == tomldoc.Array {
		items = v.Items
	}
	list := make([]Alternative, len(items))
	for i, item := range items {
		if item.Kind != tomldoc.Table {
			list[i].Formula = d.formula(item, owner)
			continue
		}
		list[i].Formula = &Formula{Pos: d.pos(item.Pos)}
		for field := range d.fields(item, "alternative") {
			switch field.Key {
			case "expr":
				list[i].Formula = d.formula(field, owner)
			case "allow":
				owner.Allow = slices.Concat(owner.Allow, d.allowed(field))
			}
		}
		d.require(item, "alternative", "expr")
		d.caveat(&list[i], item)
	}
	return list
}

func (d *decoder) caveat(alternative *Alternative, table *tomldoc.Value) {
	if approx := table.Get("approx"); approx != nil {
		alternative.Bound, alternative.Approx = Approximate, d.prose(approx)
	}
	if bound := table.Get("bound"); bound != nil {
		if alternative.Bound = Lower; d.choice(bound, "lower", "upper") == "upper" {
			alternative.Bound = Upper
		}
	}
}

// bind gives formulas to a counter, or to a metric that has none.
func (d *decoder) bind(binding *tomldoc.Value) {
	d.what = "bind " + binding.Key
	options := binding // the table that may say override and allow
	if binding.Kind == tomldoc.Array && len(binding.Items) > 0 {
		options = binding.Items[0]
	}
	override := options.Get("override")
	overrides := override != nil && d.flag(override)
	def := d.names[binding.Key]
	bindable := def != nil && (def.Kind == Counter || def.Kind == Metric)
	switch {
	case bindable && len(def.Alternatives) == 0:
	case def != nil && def.Pos.File == d.file:
		d.fail(binding.KeyPos, CodeDuplicate, "%s of this file has its value already; only a counter, or a metric with expr = [], can be bound", def.Label())
		return
	case bindable && overrides:
	case overrides:
		d.fail(override.KeyPos, CodeBadOverride, "no parent catalog binds it, so there is nothing to override")
		return
	default:
		fresh := &Def{Kind: Counter, Name: binding.Key}
		if def != nil {
			d.warnShadow(&tomldoc.Value{KeyPos: binding.KeyPos, Items: options.Items}, def)
			if bindable {
				*fresh = *def
			}
		}
		def = fresh
		d.names[def.Name] = def
		d.Defs = append(d.Defs, def)
	}
	if def.Pos.File != d.file {
		def.Pos = d.pos(binding.KeyPos)
	}
	def.Alternatives = d.alternatives(binding, def)
}
