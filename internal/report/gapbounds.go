package report

import (
	"maps"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/phrase"
)

// A gapBound says that in some row a metric is only a bound, since a part of its counts is absent.
type gapBound struct {
	metric int // in the header
	bound  catalog.Bound
}

// gapBounds is a set of them, for a format that has no place for a bound. The note on
// the gap cannot give the direction, which differs from metric to metric.
type gapBounds map[gapBound]bool

func (g gapBounds) find(metric int, result *catalog.Result) {
	if result.Incomplete && result.Bound != "" {
		g[gapBound{metric: metric, bound: result.Bound}] = true
	}
}

// moveTo adds all of g to other, and empties g.
func (g gapBounds) moveTo(other gapBounds) {
	maps.Copy(other, g)
	clear(g)
}

// say makes a remark for each direction. prefix is "", or names a side of a comparison.
func (g gapBounds) say(opts Options, metrics []catalog.Metric, prefix string) {
	g.sayOf(catalog.LowerBound, prefix+"a lower bound", opts, metrics)
	g.sayOf(catalog.UpperBound, prefix+"an upper bound", opts, metrics)
}

func (g gapBounds) sayOf(bound catalog.Bound, words string, opts Options, metrics []catalog.Metric) {
	var names []string
	for i := range metrics {
		if g[gapBound{metric: i, bound: bound}] {
			names = append(names, metrics[i].Name)
		}
	}
	if names != nil {
		opts.remark(phrase.List(names) + ": " + words + " in one or more rows, since a part of the counts is absent")
	}
}
