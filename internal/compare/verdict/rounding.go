package verdict

import (
	"cmp"
	"math"
	"slices"

	"example.com/metricc.git/catalog"
)

// UndoRounding makes those values of two sides equal that differ only by rounding. A benchmark's time is
// multiplied by its operations and divided again, which must neither make a change nor break a tie in the test.
func UndoRounding(before, after []catalog.Result) {
	const rounding = 1e-14 // relative; some tens of the last bit
	var values []*float64
	for _, results := range [][]catalog.Result{before, after} {
		for i := range results {
			if results[i].Status == catalog.OK {
				values = append(values, &results[i].Value)
			}
		}
	}
	slices.SortFunc(values, func(a, b *float64) int { return cmp.Compare(*a, *b) })
	for i := 1; i < len(values); i++ {
		lower := *values[i-1]
		if *values[i]-lower <= rounding*math.Abs(lower) {
			*values[i] = lower
		}
	}
}
