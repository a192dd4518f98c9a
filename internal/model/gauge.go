package model

import (
	"math"
	"slices"

	"example.com/metricc.git/internal/fault"
	"example.com/metricc.git/internal/syntax"
	"example.com/metricc.git/internal/tomldoc"
)

// The rules that form the total of a gauge. A gauge is an event that is a level, such as a temperature.
const (
	GaugeMean = "mean"
	GaugeMax  = "max"
	GaugeMin  = "min"
	GaugeLast = "last"

	// GaugeNone is the rule of a column that holds a level whose total cannot be formed, such
	// as a counter that is the product of a count and a gauge. A catalog cannot ask for it.
	GaugeNone = "none"
)

// maxWidth is the number of bits of the widest counter.
const maxWidth = 64

// width reads the number of bits of a counter. It returns 0 if that is bad.
func (d *decoder) width(v *tomldoc.Value) int {
	if !d.is(v, tomldoc.Number) {
		return 0
	}
	if v.Number != math.Trunc(v.Number) || v.Number < 1 || v.Number > maxWidth {
		d.fail(v.Pos, fault.BadValue, "width must be a whole number of bits from 1 to %d", maxWidth)
		return 0
	}
	return int(v.Number)
}

// checkGauge reports an event that is a gauge and has a width. One of the two keys may come from a parent.
func (d *decoder) checkGauge(event *Def, table *tomldoc.Value) {
	if event.Gauge == "" || event.Width == 0 {
		return
	}
	key := table.Get("width")
	if key == nil {
		key = table.Get("gauge")
	}
	if key != nil {
		d.fail(key.KeyPos, fault.BadValue,
			"has both gauge and width; keep gauge for a level, or width for a counter that only grows until it wraps")
	}
}

// checkShadowedEvents reports an event whose gauge or width differs from that of an event which it shadows.
func (c *Catalog) checkShadowedEvents(faults *fault.List) {
	for _, shadowed := range c.Defs {
		if shadowed.Kind != Event {
			continue
		}
		event := c.events[shadowed.Name]
		if event == nil || event.Pos.File == shadowed.Pos.File {
			continue
		}
		if shadowed.Pos.File.Builtin {
			continue // the built-in may have gained the name, and that must not stop a catalog from loading
		}
		var key string
		switch {
		case event.Gauge != shadowed.Gauge:
			key = "gauge"
		case event.Width != shadowed.Width:
			key = "width"
		default:
			continue
		}
		faults.Add(event.Pos, fault.BadValue, "%s: its %s differs from that of the event in %s, but both read "+
			"one column; set override = true to change that event, or give both the same %[2]s",
			event.Label(), key, shadowed.Pos.File.Path)
	}
}

// findLevels sets IsLevel and GaugeRules, and the Gauge and the Width of counters.
// Each of the definitions must come after those that it uses.
func (c *Catalog) findLevels(ordered []*Def) {
	hasGauges := slices.ContainsFunc(c.Defs, func(def *Def) bool { return def.Gauge != "" })
	for _, def := range ordered {
		if hasGauges && def.isUnboundCounter() {
			def.Gauge = c.GaugeOf(def.Name) // it takes the column of the event that has its name
		}
		def.findLevel()
		if def.Gauge != "" && !slices.Contains(c.GaugeRules, def.Gauge) {
			c.GaugeRules = append(c.GaugeRules, def.Gauge)
		}
	}
}

func (d *Def) isUnboundCounter() bool { return d.Kind == Counter && len(d.Alternatives) == 0 }

// findLevel sets IsLevel. A counter or an additive metric can be given as a
// column, so it also gets the rule and the width on which all its formulas agree.
func (d *Def) findLevel() {
	d.IsLevel = d.Gauge != ""
	canBeColumn := d.Kind == Counter || d.Additive
	for i, alternative := range d.Alternatives {
		f := alternative.Formula
		if f.Root == nil {
			continue
		}
		d.IsLevel = d.IsLevel || f.usesLevel()
		if !canBeColumn {
			continue
		}
		rule := f.gaugeRule(f.Root)
		if i > 0 && rule != d.Gauge {
			rule = ""
		}
		d.Gauge = rule
		width := f.widthIn(d.InputUnit())
		if i > 0 && width != d.Width {
			width = 0
		}
		d.Width = width
	}
	if canBeColumn && d.IsLevel && d.Gauge == "" {
		d.Gauge = GaugeNone
	}
}

// usesLevel reports whether the formula has an aggregate, or names a level.
func (f *Formula) usesLevel() bool {
	for _, used := range f.Uses() {
		if used.IsLevel {
			return true
		}
	}
	for range f.Root.Aggregates() {
		return true
	}
	return false
}

// gaugeRule returns the rule of a gauge if n is that gauge, or is that gauge multiplied or divided by
// positive constants. Such scaling gives the same result before a total as after it. Otherwise it returns "".
func (f *Formula) gaugeRule(n *syntax.Node) string {
	named := f.named(n)
	isScaling := n.Op == syntax.Mul || n.Op == syntax.Div
	switch {
	case named != nil:
		return named.Gauge
	case isScaling && f.isPositiveConstant(n.Args[1]):
		return f.gaugeRule(n.Args[0])
	case n.Op == syntax.Mul && f.isPositiveConstant(n.Args[0]):
		return f.gaugeRule(n.Args[1])
	}
	return ""
}

// isPositiveConstant reports whether n is a number or a const above 0, or a product, quotient or power of such.
// A param is not, since the caller may set it to any value.
func (f *Formula) isPositiveConstant(n *syntax.Node) bool {
	switch n.Op {
	case syntax.Number:
		return n.Value > 0
	case syntax.Mul, syntax.Div, syntax.Pow:
		return f.isPositiveConstant(n.Args[0]) && f.isPositiveConstant(n.Args[1])
	}
	named := f.named(n)
	return named != nil && named.Kind == Const && named.Value > 0
}

// widthIn returns the width of what the formula names, if it is one name
// whose values are in this unit, and otherwise 0. The unit "" fits any.
func (f *Formula) widthIn(unit string) int {
	named := f.named(f.Root)
	if named == nil {
		return 0
	}
	if unit != "" && unit != named.InputUnit() {
		return 0
	}
	return named.Width
}

// named returns the definition that n names, or nil if n is not a name.
func (f *Formula) named(n *syntax.Node) *Def {
	if n.Op != syntax.Name {
		return nil
	}
	return f.Refs[n.Name]
}
