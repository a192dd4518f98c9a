package summary

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// gives reports whether stated is the statistic of the values, allowing for rounding. It may reorder them.
func (w word) gives(stated float64, values []float64) bool {
	switch w.statistic {
	case total:
		return isRoundedSum(stated, totalOf(values...).sum, values)
	case geometricMean:
		return isRounded(stated, geometricMeanOf(values))
	case percentile:
		return isPercentile(stated, w.fraction, values)
	}
	return totalOf(values...).gives(w.statistic, stated)
}

func geometricMeanOf(values []float64) float64 {
	logarithms := 0.0
	for _, v := range values {
		logarithms += math.Log(v)
	}
	return math.Exp(logarithms / float64(len(values)))
}

// isPercentile accepts one that is interpolated, as spreadsheets and pandas do, or one of the nearest rank.
func isPercentile(stated, fraction float64, values []float64) bool {
	slices.Sort(values)
	n := float64(len(values))
	rank := fraction * (n - 1)
	below := values[int(math.Floor(rank))]
	above := values[int(math.Ceil(rank))]
	nearest := values[int(math.Ceil(fraction*n))-1]
	return isRounded(stated, below+(above-below)*(rank-math.Floor(rank))) || stated == nearest
}

// closeEnough is the relative error of a number that was printed with six digits.
const closeEnough = 1e-5

// isRounded reports whether stated is exact as a program would print it, rounded to the digits that stated has.
func isRounded(stated, exact float64) bool {
	return math.Abs(stated-exact) <= max(closeEnough*math.Abs(exact), lastDigit(stated)/2)
}

// isRoundedSum also allows for values that were rounded after their sum was taken, as times are.
func isRoundedSum(stated, sum float64, values []float64) bool {
	const mostRounding = 0.01
	if math.Abs(stated-sum) > mostRounding*math.Abs(sum) {
		return isRounded(stated, sum) // this spares the work below for nearly all that are no sums
	}
	finest := math.Inf(1)
	for _, v := range values {
		finest = min(finest, lastDigit(v))
	}
	if finest == 1 { // whole counts are not rounded
		return isRounded(stated, sum)
	}
	rounding := finest * float64(len(values)+1) / 2
	return isRounded(stated, sum) || math.Abs(stated-sum) <= rounding
}

// lastDigit returns the value of the last digit that a number was written with: 0.01 for 1.25, and 1 for 1200.
// A spreadsheet saves a large number as 1.23E+11, so there only three digits are sure.
func lastDigit(v float64) float64 {
	const scientificFrom, sureDigits = 1e9, 3
	whole, fraction, _ := strings.Cut(strconv.FormatFloat(math.Abs(v), 'f', -1, 64), ".")
	if math.Abs(v) >= scientificFrom && fraction == "" {
		digits := max(len(strings.TrimRight(whole, "0")), sureDigits)
		return math.Pow10(len(whole) - digits)
	}
	return math.Pow10(-len(fraction))
}
