package bind

import (
	"cmp"

	"example.com/metricc.git/internal/model"
)

// This file has the columns that hold levels, which are gauges and aggregates, and what a gap makes of each.

// IsLevel reports whether a column holds a gauge or an aggregate. Unlike a count, such a value may be negative.
func (c *Columns) IsLevel(column int) bool {
	return c.gauges[column] != "" || IsAggregateColumn(c.Names[column])
}

// noteGauge records the rule of a column that def reads, if it holds a level. It is the rule that a sum applies.
func (c *Columns) noteGauge(column int, def *model.Def) {
	if c.catalog.GaugeRules == nil {
		return
	}
	rule := cmp.Or(c.catalog.GaugeOf(c.Names[column]), def.Gauge)
	if rule == "" {
		return
	}
	if c.gauges == nil {
		c.gauges = map[int]string{}
	}
	c.gauges[column] = rule
}

// Gauges returns the rule of each column that is read as a gauge. The caller must not change the map.
func (c *Columns) Gauges() map[int]string { return c.gauges }

// GapBound returns what a gap in a column makes of its value. Rows that are absent
// could only raise a count or a maximum, and could only lower a minimum.
func (c *Columns) GapBound(column int, gap uint64) model.Bound {
	switch {
	case gap == 0:
		return model.Exact
	case gap&meanGapMask == meanGapTag:
		return model.Approximate
	case c.IsTotal && IsAggregateColumn(c.Names[column]):
		return cmp.Or(model.Bound(gap&gapBoundMask), model.Approximate)
	}
	switch c.gauges[column] {
	case "", model.GaugeMax:
		return model.Lower
	case model.GaugeMin:
		return model.Upper
	}
	return model.Approximate
}

// gapBoundMask selects the bits that hold a model.Bound in the gap of an aggregate's column.
const gapBoundMask = 3

// AggregateGap returns the gap that makes the value in an aggregate's column inexact
// in this way. It is 0 for model.Exact.
func AggregateGap(bound model.Bound) uint64 { return uint64(bound) }

// meanGapTag fills the high half of the gap of a mean. Another gap has it by chance
// once in four billion times, and then only loses its bound.
const (
	meanGapTag  uint64 = 0x6d65616e << 32
	meanGapMask uint64 = 0xffffffff << 32
)

// MeanGap turns a gap into that of a mean which the catalog does not know to be one.
// The absent rows could raise or lower such a value.
func MeanGap(gap uint64) uint64 { return meanGapTag | gap&^meanGapMask }
