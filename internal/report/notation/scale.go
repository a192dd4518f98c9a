package notation

import (
	"math"
	"slices"
	"strings"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/phrase"
)

// A scale is a multiple of a metric's unit in which numbers are shown, such as ms or G.
type scale struct {
	symbol string
	size   float64
}

// A ladder is the scales of one kind of quantity.
type ladder struct {
	scales  []scale // the smallest first
	hasUnit bool    // a symbol includes the unit, as ms does and G does not
}

var (
	unscaled = scale{size: 1}

	fixedLadder = ladder{scales: []scale{unscaled}}
	// A count below a million is short enough as it is, and exact.
	countLadder = ladder{scales: []scale{
		unscaled, {symbol: "M", size: 1e6}, {symbol: "G", size: 1e9},
		{symbol: "T", size: 1e12}, {symbol: "P", size: 1e15},
	}}
	timeLadder = ladder{hasUnit: true, scales: []scale{
		{symbol: "ns", size: 1e-9}, {symbol: "µs", size: 1e-6}, {symbol: "ms", size: 1e-3}, {symbol: "s", size: 1},
	}}
	byteLadder = ladder{hasUnit: true, scales: []scale{
		{symbol: "B", size: 1}, {symbol: "kB", size: 1e3}, {symbol: "MB", size: 1e6},
		{symbol: "GB", size: 1e9}, {symbol: "TB", size: 1e12},
	}}
)

func ladderOf(metric *catalog.Metric) ladder {
	numerator, _, _ := strings.Cut(metric.Unit, "/")
	hasPrefix := strings.IndexAny(numerator, "kKMGT") == 0 // as Mbyte has
	switch {
	case numerator == "second" && metric.Unit != "second/second":
		return timeLadder
	case numerator == "byte":
		return byteLadder
	case numerator == "%" || hasPrefix:
		return fixedLadder
	}
	return countLadder
}

// RestOfUnit returns the part of a metric's unit that its numbers do not have, such as "/operation"
// after "3 ms". It is safe to print, and "" for a plain ratio.
func RestOfUnit(metric *catalog.Metric) string {
	unit := phrase.Printable(metric.Unit)
	switch {
	case unit == "1":
		return ""
	case ladderOf(metric).hasUnit:
		numerator, _, _ := strings.Cut(unit, "/")
		return strings.TrimPrefix(unit, numerator)
	}
	return unit
}

// stepOf returns the index of the largest scale in which a size is at least 1. For 0 it is that of the unit itself.
func (l ladder) stepOf(size float64) int {
	if size == 0 || math.IsNaN(size) {
		size = 1
	}
	step := 0
	for step+1 < len(l.scales) && l.reaches(size, step+1) {
		step++
	}
	return step
}

// roundsToOne is the least number that is 1.00 to three digits.
const roundsToOne = 0.9995

// reaches reports whether a size is 1 or more of a scale. 999.9 µs counts as 1 ms, since
// it would be rounded to 1,000 µs. An unscaled number is not rounded in that way.
func (l ladder) reaches(size float64, step int) bool {
	if l.scales[step-1] == unscaled {
		return size >= l.scales[step].size
	}
	return size >= roundsToOne*l.scales[step].size
}

// A column's scale suits the values from 1 of it to a hundred times the next scale.
// The others would be fractions or all digits, so they get their own.
const mostOfNextScale = 100

// sharedStep returns the scale for values that are read side by side. That is the scale of their median, or
// no scale if the smallest is written in full. It is then raised as far as the largest needs.
// The second result is false if every value is 0 or NaN.
func (l ladder) sharedStep(values []float64) (int, bool) {
	var sizes []float64
	for _, v := range values {
		if v != 0 && !math.IsNaN(v) {
			sizes = append(sizes, math.Abs(v))
		}
	}
	if sizes == nil {
		return 0, false
	}
	slices.Sort(sizes)
	step := l.stepOf(sizes[len(sizes)/2])
	ofSmallest := l.scales[l.stepOf(sizes[0])]
	if ofSmallest == unscaled { // 888,000 would look larger than the 8.00 M above it
		step = 0
	}
	for l.isTooLarge(sizes[len(sizes)-1], step) {
		step++
	}
	return step, true
}

func (l ladder) isTooLarge(size float64, step int) bool {
	return step+1 < len(l.scales) && size >= mostOfNextScale*l.scales[step+1].size
}

// stepNear returns the shared step if it suits a value, and otherwise the value's own.
func (l ladder) stepNear(shared int, v float64) int {
	size := math.Abs(v)
	isTooSmall := size > 0 && l.stepOf(size) < shared
	if isTooSmall || l.isTooLarge(size, shared) {
		return l.stepOf(size)
	}
	return shared
}
