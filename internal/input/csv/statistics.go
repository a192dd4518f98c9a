package csv

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// A statistic is what the header of a column says that it is, if it is not a run.
type statistic int

const (
	noStatistic statistic = iota
	total
	mean
	median
	minimum
	maximum
	spread     // a header that can mean nothing else, such as stddev or p95
	deviation  // a short word for a spread, which may also name a run
	comparison // a difference or a ratio of two runs
)

func statisticNamed(name string) statistic {
	switch normalise(name) {
	case "total", "sum", "all":
		return total
	case "mean", "average", "avg":
		return mean
	case "median":
		return median
	case "min", "minimum":
		return minimum
	case "max", "maximum":
		return maximum
	case "stddev", "stdev", "stderr", "variance", "standarddeviation", "±", "+/",
		"cv", "rsd", "sem", "iqr", "25%", "50%", "75%", "p25", "p50", "p75", "p90", "p95", "p99":
		return spread
	case "std", "sd":
		return deviation
	case "delta", "diff", "difference", "change", "ratio", "speedup", "share", "percent", "pct", "%", "range":
		return comparison
	}
	return noStatistic
}

// dropStatistics leaves out the columns that describe the counts, which would pass for runs or labels.
// The header names the statistic, and the numbers must agree. A total stays, for the sums to judge.
func (l *long) dropStatistics() {
	runs := l.columnsNamed(noStatistic, total)
	var dropped []int
	for _, column := range l.valueColumns {
		if l.isStatistic(column, runs) {
			dropped = append(dropped, column)
		}
	}
	for _, column := range l.labelColumns {
		kind := statisticNamed(l.names[column])
		if kind == spread || kind == deviation || kind != noStatistic && kind != total && len(runs) > 0 {
			dropped = append(dropped, column)
		}
	}
	if dropped == nil {
		return
	}
	isDropped := func(column int) bool { return slices.Contains(dropped, column) }
	l.valueColumns = slices.DeleteFunc(l.valueColumns, isDropped)
	l.labelColumns = slices.DeleteFunc(l.labelColumns, isDropped)
	l.Warn("these columns are left out, because they hold statistics and not counts: %s", l.namesOf(dropped))
}

// columnsNamed returns the columns of values whose headers name one of these statistics.
func (l *long) columnsNamed(kinds ...statistic) []int {
	return slices.DeleteFunc(slices.Clone(l.valueColumns), func(column int) bool {
		return !slices.Contains(kinds, statisticNamed(l.names[column]))
	})
}

// isStatistic reports whether a column of values describes the runs. It takes two runs to have a mean.
func (l *long) isStatistic(column int, runs []int) bool {
	kind := statisticNamed(l.names[column])
	switch {
	case kind == noStatistic || kind == total:
		return false
	case kind == spread: // but p25 is a place if p24 is there too
		return !l.followsItsPredecessor(column)
	case kind == deviation:
		return !l.looksLikeRun(column, runs)
	case len(runs) < 2:
		return false
	case kind == comparison:
		return !l.looksLikeRun(column, runs)
	}
	// The runs may include those called sum, min or max that are not what they are called.
	plain := l.columnsNamed(noStatistic)
	withMisnamed := slices.Clone(plain)
	for _, other := range l.columnsNamed(total, minimum, maximum) {
		if other != column && !l.agrees(other, plain) {
			withMisnamed = append(withMisnamed, other)
		}
	}
	if l.agrees(column, plain) || l.agrees(column, withMisnamed) {
		return true
	}
	l.Warn("the column %s is read as counts, because its numbers are not that statistic of the other columns",
		l.names[column])
	return false
}

func (l *long) followsItsPredecessor(column int) bool {
	name := l.names[column]
	stem := strings.TrimRight(name, digits)
	n, err := strconv.Atoi(name[len(stem):])
	return err == nil && slices.Contains(l.names, stem+strconv.Itoa(n-1))
}

// agrees reports whether a column is, in each of the first rows, the statistic of the runs that its header names.
func (l *long) agrees(column int, runs []int) bool {
	kind := statisticNamed(l.names[column])
	for _, cells := range l.wholeRows() {
		values := l.numbers(cells, runs)
		stated := l.number(cells[column])
		if len(values) > 0 && !math.IsNaN(stated) && !isRounded(cells[column], stated, kind.of(values)) {
			return false
		}
	}
	return true
}

// of works out a total, a mean, a median, a minimum or a maximum. values must be sorted, and not empty.
func (s statistic) of(values []float64) float64 {
	last := len(values) - 1
	sum := 0.0
	for _, v := range values {
		sum += v
	}
	switch s {
	case minimum:
		return values[0]
	case maximum:
		return values[last]
	case median:
		return (values[last/2] + values[len(values)/2]) / 2
	case mean:
		return sum / float64(len(values))
	default:
		return sum
	}
}

// isRounded reports whether a cell, whose number is stated, could be want as a spreadsheet or a script shows it.
func isRounded(cell string, stated, want float64) bool {
	const (
		usualError    = 1e-5 // of six significant digits
		exponentError = 5e-3 // of three, as in 1.23E+09
	)
	allowed := usualError * math.Abs(want)
	if strings.ContainsAny(cell, "eE") {
		allowed = exponentError * math.Abs(want)
	}
	lastPlace := 1.0
	mark := strings.LastIndexAny(cell, ".,")
	if mark >= 0 && stated != math.Trunc(stated) {
		lastPlace = math.Pow10(mark + 1 - len(cell))
	}
	difference := math.Abs(stated - want)
	return difference <= allowed || difference < lastPlace
}

// looksLikeRun reports whether a column has numbers of the size of the runs' in every
// row, and in some row one that is neither a difference nor a spread of theirs.
func (l *long) looksLikeRun(column int, runs []int) bool {
	const nearFactor = 2
	isOwnNumber := false
	for _, cells := range l.wholeRows() {
		values := l.numbers(cells, runs)
		stated := l.number(cells[column])
		if len(values) == 0 || isAbsent(cells[column]) {
			continue
		}
		if !isAmong(stated, values, nearFactor) {
			return false
		}
		extent := maximum.of(values) - minimum.of(values)
		if stated > extent && !isRounded(cells[column], stated, extent) {
			isOwnNumber = true
		}
	}
	return isOwnNumber
}

// isAmong reports whether v is within a factor of the range of the sorted values.
func isAmong(v float64, values []float64, factor float64) bool {
	return len(values) > 0 && v >= minimum.of(values)/factor && v <= maximum.of(values)*factor
}

// numbers returns the numbers that a row has in these columns, sorted.
func (l *long) numbers(cells []string, columns []int) []float64 {
	var values []float64
	for _, column := range columns {
		v := l.number(cells[column])
		if !math.IsNaN(v) {
			values = append(values, v)
		}
	}
	slices.Sort(values)
	return values
}
