package gbench

import "strings"

// isComplexity reports whether the row is the fit of a benchmark's complexity, which has no iterations.
func (r *row) isComplexity() bool {
	hasNameOfFit := strings.HasSuffix(r.name, "_BigO") || strings.HasSuffix(r.name, "_RMS")
	return hasNameOfFit && r.iterations == 0 && r.reason == ""
}

// markAggregates finds the aggregates among the rows that the file does not mark.
//
// Those of the benchmark NAME come together and have the same iterations. The first is NAME_mean, and then come
// NAME_stddev and any statistics of the user's own. A benchmark that is itself called NAME_mean has none of these.
func markAggregates(rows []row) {
	rowsNamed := map[string]int{}
	for _, r := range rows {
		rowsNamed[r.name]++
	}
	var mean *row // of the aggregates that the last row belongs to, or nil
	for i := range rows {
		r := &rows[i]
		base, isNamedMean := strings.CutSuffix(r.name, "_mean")
		// The iterations of a mean are the number of its runs. That tells, even if the input ends before NAME_stddev.
		followsItsRuns := rowsNamed[base] > 1 && r.iterations == float64(rowsNamed[base])
		hasStddev := rowsNamed[base+"_stddev"] > 0
		switch {
		case r.isMarked:
		case r.isComplexity():
			r.aggregateOf = r.name
		case isNamedMean && base != "" && (hasStddev || followsItsRuns):
			r.aggregateOf = base
			mean = r
		case mean != nil && r.isStatisticLike(mean, rowsNamed):
			r.aggregateOf = mean.aggregateOf
		default:
			mean = nil
		}
	}
}

// isStatisticLike reports whether the row is a further aggregate of the same runs as mean.
func (r *row) isStatisticLike(mean *row, rowsNamed map[string]int) bool {
	hasOwnAggregates := rowsNamed[r.name+"_mean"] > 0
	extendsName := strings.HasPrefix(r.name, mean.aggregateOf+"_")
	return extendsName && r.iterations == mean.iterations && !hasOwnAggregates
}
