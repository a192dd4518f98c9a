package sheet

import (
	"math"
	"strconv"
	"strings"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/phrase"
)

// noValue stands in place of a number that is absent.
const noValue = "–"

// A notation is how to write the numbers of a metric.
type notation struct {
	ladder      ladder
	scale       scale
	isPercent   bool
	isAdditive  bool
	extraDigits int // beyond the usual three or so
}

// notationOf takes the index of a scale in the metric's ladder.
func notationOf(metric *catalog.Metric, step int) notation {
	l := ladderOf(metric)
	return notation{ladder: l, scale: l.scales[step], isPercent: metric.Unit == "%", isAdditive: metric.Additive}
}

// percentDigits rounds a percentage that belongs to no metric, such as a change.
func percentDigits(percent float64) string {
	return notation{ladder: fixedLadder, scale: unscaled, isPercent: true}.write(percent, 0).digits
}

// A figure is a number as it is written.
type figure struct {
	digits string
	symbol string // of the scale, or ""
	stdErr string // in the same scale, or ""
}

func (f figure) String() string { return spaced(f.digits, f.symbol) }

// Scaled rounds a value in the scale that suits it, as in "1.24 G" or "3.1 ms". NaN becomes a dash.
func Scaled(metric *catalog.Metric, v float64) string {
	step := ladderOf(metric).stepOf(math.Abs(v))
	return notationOf(metric, step).write(v, 0).String()
}

// write rounds a value. A standard error above 0 sets its last digit.
func (n notation) write(v, stdErr float64) figure {
	const (
		tiny = 1e-4
		huge = 1e18
	)
	if math.IsNaN(v) {
		return figure{digits: noValue}
	}
	if v == 0 && !n.ladder.hasUnit {
		n.scale = unscaled
	}
	v /= n.scale.size
	stdErr /= n.scale.size
	size := math.Abs(v)
	hasError := stdErr > 0 && !math.IsInf(stdErr, 0)
	f := figure{symbol: n.scale.symbol}
	switch {
	case size >= huge || size > 0 && size < tiny:
		f.digits = strconv.FormatFloat(v, 'e', 2+n.extraDigits, 64)
		if hasError {
			f.stdErr = strconv.FormatFloat(stdErr, 'e', 1, 64)
		}
	case hasError:
		places := n.placesWithError(size, stdErr)
		f.digits = fixed(v, places+n.extraDigits)
		f.stdErr = errorDigits(stdErr, places)
	default:
		f.digits = fixed(v, n.places(size)+n.extraDigits)
		if n.ladder.hasUnit && n.scale.symbol != "" {
			f.digits = withoutTrailingZeros(f.digits)
		}
	}
	return f
}

// places returns how many digits to show after the point, for a size that is not negative.
func (n notation) places(size float64) int {
	isPercent := n.isPercent
	isScaled := n.scale.symbol != ""
	switch {
	case size >= 1000, n.isWholeCount(size), size == 0 && !isPercent:
		return 0
	case isScaled && size >= roundsToOne && size < 1:
		return 2 // 1.00 rather than 1.000
	case isScaled || size < 1 && !isPercent:
		return 2 - exponent(size) // three significant digits
	case size >= 100, isPercent && (size >= 1 || size == 0):
		return 1
	case isPercent:
		return max(2, -exponent(size)) // at least one significant digit
	}
	return 2
}

func (n notation) isWholeCount(size float64) bool {
	return n.isAdditive && n.scale == unscaled && size == math.Trunc(size)
}

// placesWithError returns the place of the error's second digit, which is negative left of the
// point. The value keeps from one to six digits, and a count gets no fraction that it does not have.
func (n notation) placesWithError(size, stdErr float64) int {
	const mostDigits = 6
	places := 1 - exponent(stdErr)
	if size > 0 {
		first := -exponent(size)
		places = min(max(places, first), first+mostDigits-1)
	}
	if n.isWholeCount(size) && stdErr >= 1 {
		return min(places, 0)
	}
	return places
}

// errorDigits rounds an error as its value was, unless that would make it 0.
func errorDigits(stdErr float64, places int) string {
	return fixed(stdErr, max(places, -exponent(stdErr)))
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

// exponent returns the power of ten of a positive number's first digit.
func exponent(v float64) int { return int(math.Floor(math.Log10(v))) }

// tellingApart returns the notation with as many more digits as two values need to look different.
// Values that differ too little for that get none.
func (n notation) tellingApart(a, b *catalog.Result) notation {
	const mostExtraDigits = 6
	for longer := n; longer.extraDigits <= mostExtraDigits; longer.extraDigits++ {
		first := longer.write(a.Value, a.StdErr).digits
		second := longer.write(b.Value, b.StdErr).digits
		if withoutTrailingZeros(first) != withoutTrailingZeros(second) {
			return longer
		}
	}
	return n
}

// suiting returns the notation, or that of the value's own scale if the value would be a fraction in it.
func (n notation) suiting(v float64) notation {
	own := n.ladder.scales[n.ladder.stepOf(math.Abs(v))]
	if v != 0 && own.size < n.scale.size {
		n.scale = own
		n.extraDigits = 0
	}
	return n
}
