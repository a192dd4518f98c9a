// Package notation rounds numbers for people.
//
// A number gets about three digits, or those that its standard error allows, in a scale such as ms or G.
// The values of a metric that are read side by side share a scale.
package notation

import (
	"math"
	"strconv"
	"strings"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/phrase"
)

// NoValue stands in place of a number that is absent.
const NoValue = "–"

// A Notation is how to write the numbers of a metric.
type Notation struct {
	ladder      ladder
	scale       scale
	isPercent   bool
	isAdditive  bool
	extraDigits int // beyond the usual three or so
}

// notationOf takes the index of a scale in the metric's ladder.
func notationOf(metric *catalog.Metric, step int) Notation {
	l := ladderOf(metric)
	return Notation{ladder: l, scale: l.scales[step], isPercent: metric.Unit == "%", isAdditive: metric.Additive}
}

// Percent rounds a percentage that belongs to no metric, such as a change.
func Percent(percent float64) string {
	return Notation{ladder: fixedLadder, scale: unscaled, isPercent: true}.Write(percent, 0).Digits
}

// A Figure is a number as it is written.
type Figure struct {
	Digits string
	Symbol string // of the scale, or ""
	StdErr string // in the same scale, or ""
}

// Scaled rounds a value in the scale that suits it, as in "1.24 G" or "3.1 ms". NaN becomes a dash.
func Scaled(metric *catalog.Metric, v float64) string {
	step := ladderOf(metric).stepOf(math.Abs(v))
	written := notationOf(metric, step).Write(v, 0)
	return strings.TrimSpace(written.Digits + " " + written.Symbol)
}

// Write rounds a value. A standard error above 0 sets its last digit.
func (n Notation) Write(v, stdErr float64) Figure {
	const (
		tiny = 1e-4
		huge = 1e18
	)
	if math.IsNaN(v) {
		return Figure{Digits: NoValue}
	}
	if v == 0 && !n.ladder.hasUnit {
		n.scale = unscaled
	}
	v /= n.scale.size
	stdErr /= n.scale.size
	size := math.Abs(v)
	hasError := stdErr > 0 && !math.IsInf(stdErr, 0)
	f := Figure{Symbol: n.scale.symbol}
	switch {
	case size >= huge || size > 0 && size < tiny:
		f.Digits = strconv.FormatFloat(v, 'e', 2+n.extraDigits, 64)
		if hasError {
			f.StdErr = strconv.FormatFloat(stdErr, 'e', 1, 64)
		}
	case hasError:
		places := n.placesWithError(size, stdErr)
		f.Digits = fixed(v, places+n.extraDigits)
		f.StdErr = errorDigits(stdErr, places)
	default:
		f.Digits = fixed(v, n.places(size)+n.extraDigits)
		if n.ladder.hasUnit && n.scale.symbol != "" {
			f.Digits = withoutTrailingZeros(f.Digits)
		}
	}
	return f
}

// places returns how many digits to show after the point, for a size that is not negative.
func (n Notation) places(size float64) int {
	isPercent := n.isPercent
	isScaled := n.scale.symbol != ""
	switch {
	case size >= 1000, n.isWholeCount(size), size == 0 && !isPercent:
		return 0
	case isScaled && size >= roundsToOne && size < 1:
		return 2 // 1.00 rather than 1.000
	case isScaled || size < 1 && !isPercent:
		return 2 - Exponent(size) // three significant digits
	case size >= 100, isPercent && (size >= 1 || size == 0):
		return 1
	case isPercent:
		return max(2, -Exponent(size)) // at least one significant digit
	}
	return 2
}

func (n Notation) isWholeCount(size float64) bool {
	return n.isAdditive && n.scale == unscaled && size == math.Trunc(size)
}

// placesWithError returns the place of the error's second digit, which is negative left of the
// point. The value keeps from one to six digits, and a count gets no fraction that it does not have.
func (n Notation) placesWithError(size, stdErr float64) int {
	const mostDigits = 6
	places := 1 - Exponent(stdErr)
	if size > 0 {
		first := -Exponent(size)
		places = min(max(places, first), first+mostDigits-1)
	}
	if n.isWholeCount(size) && stdErr >= 1 {
		return min(places, 0)
	}
	return places
}

// errorDigits rounds an error as its value was, unless that would make it 0.
func errorDigits(stdErr float64, places int) string {
	return fixed(stdErr, max(places, -Exponent(stdErr)))
}

// fixed rounds to that many places after the point, or to tens, hundreds and so on if they are negative.
func fixed(v float64, places int) string {
	if places < 0 {
		step := math.Pow10(-places)
		v = math.Round(v/step) * step
	}
	return phrase.Grouped(strconv.FormatFloat(v, 'f', max(places, 0), 64))
}

func withoutTrailingZeros(digits string) string {
	if !strings.Contains(digits, ".") {
		return digits
	}
	return strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
}

// Exponent returns the power of ten of a positive number's first digit.
func Exponent(v float64) int { return int(math.Floor(math.Log10(v))) }

// TellingApart returns the notation with as many more digits as two values need to look different.
// Values that differ too little for that get none.
func (n Notation) TellingApart(a, b *catalog.Result) Notation {
	const mostExtraDigits = 6
	for longer := n; longer.extraDigits <= mostExtraDigits; longer.extraDigits++ {
		first := longer.Write(a.Value, a.StdErr).Digits
		second := longer.Write(b.Value, b.StdErr).Digits
		if withoutTrailingZeros(first) != withoutTrailingZeros(second) {
			return longer
		}
	}
	return n
}

// Suiting returns the notation, or that of the value's own scale if the value would be a fraction in it.
func (n Notation) Suiting(v float64) Notation {
	own := n.ladder.scales[n.ladder.stepOf(math.Abs(v))]
	if v != 0 && own.size < n.scale.size {
		n.scale = own
		n.extraDigits = 0
	}
	return n
}
