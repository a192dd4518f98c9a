package model

import (
	"slices"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/fault"
	"example.com/metricc.git/internal/tomldoc"
)

// define reads the table of a param, const, event, counter or metric. In an
// override, a key that is absent keeps the parent's value.
func (d *decoder) define(kind Kind, table *tomldoc.Value) {
	def := d.declare(kind, table)
	for field := range d.fields(table, kind.String()) {
		switch field.Key {
		case "title":
			def.Title = d.prose(field)
		case "description", "meaning":
			def.Description = d.prose(field)
		case "unit":
			def.Unit = d.text(field)
			def.UnitPos = d.pos(field.Pos)
		case "source":
			def.Source = d.prose(field)
		case "allow":
			def.Allow = d.allowed(field)
		case "default", "assume", "value", "type":
			d.valueField(def, field)
		case "host":
			def.Fact = d.fact(field)
			def.CPUs = nil
		case "cpus":
			def.CPUs = d.cpus(field)
			def.Fact = ""
		default:
			if kind == Event {
				d.eventField(def, field)
			} else {
				d.metricField(def, field, table)
			}
		}
	}
	switch {
	case table.Kind != tomldoc.Table: // already reported
	case kind == Event:
		d.indexEvent(def)
		d.checkGauge(def, table)
	case kind == Const && !def.HasValue:
		d.require(table, "const", "value")
	case kind == Metric && def.Alternatives == nil:
		d.require(table, "metric", "expr")
	case kind == Param:
		d.checkParam(def, table)
		d.checkHostKeys(def, table)
	}
}

// checkParam reports keys of a param that contradict each other.
func (d *decoder) checkParam(def *Def, table *tomldoc.Value) {
	assume := table.Get("assume")
	if assume != nil && table.Get("default") != nil {
		d.fail(assume.KeyPos, fault.BadValue, "has both default and assume; keep default for a value that you choose, "+
			"such as a weight in a cost model, or assume for a guess about the machine")
		return
	}
	declared := table.Get("type")
	if declared != nil && def.Boolean != (declared.Text == "bool") {
		d.fail(declared.Pos, fault.Type, "type does not agree with the value")
	}
}

// valueField reads the value or the type of a param or const. If it has both, the value decides the type.
func (d *decoder) valueField(def *Def, field *tomldoc.Value) {
	if field.Key == "type" {
		declared := d.choice(field, "bool", "number")
		if !def.HasValue {
			def.Boolean = declared == "bool"
		}
		return
	}
	def.Value = field.Number
	def.HasValue = true
	def.Assumed = field.Key == "assume"
	def.Boolean = field.Kind == tomldoc.Bool
	if !def.Boolean {
		d.number(field)
	}
}

func (d *decoder) eventField(def *Def, field *tomldoc.Value) {
	switch field.Key {
	case "aliases":
		def.Aliases = nil
		def.aliasPos = nil
		for _, alias := range d.words(field) {
			def.Aliases = append(def.Aliases, alias.Text)
			def.aliasPos = append(def.aliasPos, d.pos(alias.Pos))
		}
	case "encoding":
		def.Encoding = d.encoding(field)
	case "counters":
		def.Counters = d.list(field)
	case "errata":
		def.Errata = d.errataNamed(field)
	case "spelling":
		def.Spelling = d.text(field)
	case "hint":
		def.Hint = d.prose(field)
	case "resource":
		name := d.text(field)
		def.Resource = d.PMU.Resources[name]
		if def.Resource == nil {
			d.fail(field.Pos, fault.UnknownName, "there is no [pmu.resource.%s]", name)
		}
	case "input_only":
		def.InputOnly = d.flag(field)
	case "host_only":
		def.HostOnly = d.flag(field)
	case "gauge":
		def.Gauge = d.choice(field, GaugeMean, GaugeMax, GaugeMin, GaugeLast)
	case "width":
		def.Width = d.width(field)
	case "alias_approx":
		d.postpone(func() { def.AliasApprox = d.aliasApprox(def, field) })
	case "pmu":
		def.PMU = d.text(field)
	case "extra_counters":
		def.ExtraCounters = d.counterCount(field, 0)
	case "setting":
		def.Setting = d.text(field)
	case "leader":
		d.postpone(func() { def.Leader = d.refer(field, Event, fault.UnknownName) })
	}
}

// aliasApprox reads a table that gives some of an event's aliases a reason why they are not exact.
func (d *decoder) aliasApprox(event *Def, table *tomldoc.Value) map[string]string {
	if !d.is(table, tomldoc.Table) {
		return nil
	}
	reasons := map[string]string{}
	for _, entry := range table.Items {
		if !slices.Contains(event.Aliases, entry.Key) {
			d.fail(entry.KeyPos, fault.UnknownName, "alias_approx: %q is not one of the event's aliases", entry.Key)
		}
		reasons[eventname.Key(entry.Key)] = d.prose(entry)
	}
	return reasons
}

func (d *decoder) encoding(field *tomldoc.Value) eventname.Encoding {
	if !d.is(field, tomldoc.String) {
		return nil
	}
	encoding, err := eventname.ParseEncoding(field.Text)
	if err != nil {
		d.fail(field.Pos, fault.BadValue, "encoding: %v", err)
	}
	return encoding
}

// errataNamed returns the errata that an array names. One with no table of its own always applies.
func (d *decoder) errataNamed(field *tomldoc.Value) []*Erratum {
	var errata []*Erratum
	for _, name := range d.words(field) {
		erratum := d.errata[name.Text]
		if erratum == nil {
			erratum = &Erratum{Name: name.Text}
		}
		errata = append(errata, erratum)
	}
	return errata
}

func (d *decoder) metricField(def *Def, field, table *tomldoc.Value) {
	switch field.Key {
	case "expr":
		def.Alternatives = d.alternatives(field, def)
		if field.Kind == tomldoc.String {
			d.accuracy(&def.Alternatives[0], table)
		}
	case "approx", "bound": // read together with expr
		expr := table.Get("expr")
		if expr == nil || expr.Kind != tomldoc.String {
			d.fail(field.KeyPos, fault.BadValue,
				"%s describes one formula; put it in the same table as an expr that is a single string", field.Key)
		}
	case "groups":
		def.Groups = d.texts(field)
		for _, name := range def.Groups {
			d.ensureGroup(name)
		}
	case "parent":
		d.postpone(func() { def.Parent = d.refer(field, Metric, fault.BadParent) })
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
		def.Range = d.valueRange(field)
	case "range_hint":
		def.RangeHint = d.prose(field)
	}
}

// alternatives reads a formula, a table with one, or an array of either. The result is never nil.
func (d *decoder) alternatives(v *tomldoc.Value, owner *Def) []Alternative {
	items := oneOrMany(v)
	list := make([]Alternative, len(items))
	for i, item := range items {
		list[i] = d.alternative(item, owner)
	}
	return list
}

func (d *decoder) alternative(v *tomldoc.Value, owner *Def) Alternative {
	if v.Kind != tomldoc.Table {
		return Alternative{Formula: d.formula(v, owner)}
	}
	alternative := Alternative{Formula: &Formula{Pos: d.pos(v.Pos)}} // empty, in case expr is missing
	for field := range d.fields(v, "alternative") {
		switch field.Key {
		case "expr":
			alternative.Formula = d.formula(field, owner)
		case "allow":
			owner.Allow = slices.Concat(owner.Allow, d.allowed(field))
		}
	}
	d.require(v, "alternative", "expr")
	d.accuracy(&alternative, v)
	return alternative
}

// accuracy reads the keys approx and bound, which say that a formula is not exact.
func (d *decoder) accuracy(alternative *Alternative, table *tomldoc.Value) {
	approx := table.Get("approx")
	if approx != nil {
		alternative.Bound = Approximate
		alternative.Approx = d.prose(approx)
	}
	bound := table.Get("bound")
	if bound == nil {
		return
	}
	if d.choice(bound, "lower", "upper") == "upper" {
		alternative.Bound = Upper
	} else {
		alternative.Bound = Lower
	}
}
