// Package stackfile writes the call stacks of a profile for other programs: as folded stacks, and for pprof.
//
// Both formats need whole numbers. Times are written in nanoseconds, and sizes in bytes. Any other metric keeps
// its unit, unless rounding would change it noticeably; then the unit is made a thousand times smaller until
// it does not. What is lost in rounding one stack is carried to the next, so the total stays right.
package stackfile

import (
	"fmt"
	"math"

	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/report/sheet"
	"example.com/metricc.git/internal/unit"
)

// The units that pprof knows, as it spells them.
const (
	timeUnit  = "nanoseconds"
	sizeUnit  = "bytes"
	countUnit = "count"
)

const (
	// maxRounding is how much of a column's total may move between stacks through rounding.
	maxRounding = 1e-3
	// maxTotal keeps every sum of weights within 64 bits.
	maxTotal = 1 << 62
	// smallestExponent is that of the smallest unit that is tried.
	smallestExponent = -18
)

// weights are the values of one column as whole numbers.
type weights struct {
	values   []int64 // of each stack
	unit     string
	isScaled bool // the unit is not the metric's own
}

func weightsOf(stacks *analysis.Stacks, column int) (weights, error) {
	metric := &stacks.Columns[column].Metric
	name, factor := baseUnit(metric.Unit)
	values := make([]float64, len(stacks.Stacks))
	for i := range values {
		values[i] = stacks.Stacks[i].Values[column] * factor
	}
	w := weights{unit: name, isScaled: factor != 1}
	const step = 3 // each unit is a thousandth of the one before
	exponent := 0
	for roundsBadly(values) && exponent > smallestExponent {
		exponent -= step
		for i := range values {
			values[i] *= math.Pow10(step)
		}
		w.unit = fmt.Sprintf("1e%d %s", exponent, name)
		w.isScaled = true
	}
	if magnitude(values) >= maxTotal || roundsBadly(values) {
		return weights{}, fmt.Errorf("%s does not fit in 64-bit integers; scale it with -e", metric.Name)
	}
	w.values = rounded(values)
	return w, nil
}

// baseUnit returns the unit to write a metric in, and how many of those make one of the metric's own.
func baseUnit(own string) (name string, factor float64) {
	const nanosecondsPerSecond = 1e9
	parsed, err := unit.Parse(own)
	switch {
	case own == "" || own == "1":
		return countUnit, 1
	case err == nil && parsed.SameDimensions(unit.Base("second")):
		return timeUnit, parsed.Times(unit.Multiple(nanosecondsPerSecond), 1).Size()
	case err == nil && parsed.SameDimensions(unit.Base("byte")):
		return sizeUnit, parsed.Size()
	}
	return phrase.Printable(own), 1
}

func magnitude(values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += math.Abs(v)
	}
	return sum
}

func roundsBadly(values []float64) bool {
	lost := 0.0
	for _, v := range values {
		lost += math.Abs(v - math.Round(v))
	}
	return lost > maxRounding*magnitude(values)
}

// rounded keeps the total, and leaves whole numbers as they are.
func rounded(values []float64) []int64 {
	whole := make([]int64, len(values))
	carry := 0.0
	for i, v := range values {
		nearest := math.Round(v)
		if nearest != v {
			nearest = math.Round(v + carry)
			carry += v - nearest
		}
		whole[i] = int64(nearest)
	}
	return whole
}

// columnName returns the name of a column's metric. Its labels are added if the metric has other columns too.
func columnName(stacks *analysis.Stacks, column int) string {
	own := &stacks.Columns[column]
	name := phrase.Printable(own.Metric.Name)
	for i := range stacks.Columns {
		if i != column && stacks.Columns[i].Metric.Name == own.Metric.Name && own.Labels != nil {
			return name + "[" + sheet.LabelValues(own.Labels) + "]"
		}
	}
	return name
}
