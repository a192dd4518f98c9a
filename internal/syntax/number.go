package syntax

import (
	"math"
	"strconv"
	"strings"
)

var shortExponent = strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-")

// FormatNumber prints a finite number in full, as a formula would spell it. It
// uses an exponent for a very small or large number, and for a round one such as 1e6.
func FormatNumber(v float64) string {
	const (
		smallestPlain = 1e-4
		largestPlain  = 1e15
		longestRound  = len("100000")
	)
	size := math.Abs(v)
	if v == 0 || size >= smallestPlain && size < largestPlain {
		plain := strconv.FormatFloat(v, 'f', -1, 64)
		isRound := len(strings.TrimRight(plain, "0")) <= 1 // one digit, and then zeros
		if !isRound || len(plain) <= longestRound {
			return plain
		}
	}
	return shortExponent.Replace(strconv.FormatFloat(v, 'e', -1, 64))
}

// FormatRounded is FormatNumber for people. It rounds to six significant
// digits, or to a whole number from a million up.
func FormatRounded(v float64) string {
	const digits = 6
	if math.Abs(v) >= 1e6 {
		return strconv.FormatFloat(math.Round(v), 'f', -1, 64)
	}
	text := strconv.FormatFloat(v, 'g', digits, 64)
	rounded, _ := strconv.ParseFloat(text, 64) // strconv reads whatever it prints
	return FormatNumber(rounded)
}
