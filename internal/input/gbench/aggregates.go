package gbench

import "strings"

// isComplexity reports whether the row is the fit of a benchmark's complexity, which has no iterations.
func (r *row) isComplexity() bool {
	isNamedSo := strings.HasSuffix(r.name, "_BigO") || strings.HasSuffix(r.name, "_RMS")
	return isNamedSo && r.iterations == 0 && r.reason == ""
}

// markAggregates finds the aggregates among the rows that the file does not mark.
//
// Those of the benchmark NAME come together and have the same iterations. The first is NAME_mean, and then come
// NAME_stddev and any statistics of the user's own. A benchmark that is itself called NAME_mean has no such company.
func markAggregates(rows []row) {
	count := map[string]int{}
	for _, r := range rows {
		count[r.name]++
	}
	var mean *row // of the aggregates that the last row belongs to, or nil
	for i := range rows {
		r := &rows[i]
		base, isNamedMean := strings.CutSuffix(r.name, "_mean")
		followsItsRuns := count[base] > 1 && r.iterations == float64(count[base]) // the input may end after it
		switch {
		case r.isMarked:
		case r.isComplexity():
			r.aggregateOf = r.name
		case isNamedMean && base != "" && (count[base+"_stddev"] > 0 || followsItsRuns):
			r.aggregateOf = base
			mean = r
		case mean != nil && r.isStatisticLike(mean, count):
			r.aggregateOf = mean.aggregateOf
		default:
			mean = nil
		}
	}
}

// isStatisticLike reports whether the row is a further aggregate of the same runs as mean.
func (r *row) isStatisticLike(mean *row, count map[string]int) bool {
	hasOwnAggregates := count[r.name+"_mean"] > 0
	return strings.HasPrefix(r.name, mean.aggregateOf+"_") && r.iterations == mean.iterations && !hasOwnAggregates
}
