package model

import "example.com/metricc.git/internal/eventname"

// heldBy returns the definitions that read an input column, the last layer's first. The column may have modifiers.
func (c *Catalog) heldBy(column string) []*Def {
	for _, name := range []string{column, eventname.Split(column).Event} {
		defs := c.MatchLoosely(name)
		if len(defs) > 0 {
			return defs
		}
	}
	return nil
}

// GaugeOf returns the rule of the level that an input column holds, or "" if the
// column is a count. It is [GaugeNone] if the definitions that read the column disagree.
func (c *Catalog) GaugeOf(column string) string {
	defs := c.heldBy(column)
	if len(defs) == 0 {
		return ""
	}
	rule := defs[0].Gauge
	for _, other := range defs[1:] {
		if other.Gauge != rule && !other.isUnboundCounter() {
			return GaugeNone
		}
	}
	return rule
}

// Cumulation says how to take differences of an input column. A level, which is a gauge or a counter that uses
// a gauge or an aggregate, passes through. Any other column wraps at 2^width, or width is 0 if that is not known.
func (c *Catalog) Cumulation(column string) (isLevel bool, width int) {
	defs := c.heldBy(column)
	if len(defs) == 0 {
		return false, 0
	}
	return defs[0].IsLevel, defs[0].Width
}
