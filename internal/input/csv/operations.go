package csv

import (
	"slices"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/list"
)

// isCounterOfBenchmarks reports whether a column is a built-in counter such as operations. Such numbers
// may also be what tells the rows apart, so the column is a label too, unless the command needs only its counts.
func (w *wide) isCounterOfBenchmarks(name string) bool {
	return eventname.IsBenchmarkCounter(name) && w.IsNewCounter != nil && w.IsNewCounter(name)
}

// wantsPerOp reports whether the command names a per-op metric that is no column of the table, or takes differences.
func (w *wide) wantsPerOp() bool {
	return w.Cumulative || slices.ContainsFunc(w.Request.Names, func(name string) bool {
		return eventname.CostOf(name) != "" && !list.ContainsFold(w.names, name)
	})
}
