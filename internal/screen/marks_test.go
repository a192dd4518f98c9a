package screen

import (
	"math"
	"slices"
	"testing"
)

func TestMark(t *testing.T) {
	values := []float64{math.Inf(-1), -1e-300, math.Copysign(0, -1), 0, 5, 5.5, math.Inf(1), math.NaN()}
	want := []uint64{0b10110, 0b10110, 0b10100, 0b10100, 0b10100, 0b10101, 0b10101, 0b10111}
	for _, twin := range []func([]uint64, []float64, float64, float64){mark, markPortable} {
		words := slices.Repeat([]uint64{0b101}, 2*len(values))
		twin(words, slices.Repeat(values, 2), 0, 5)
		if !slices.Equal(words, slices.Repeat(want, 2)) {
			t.Errorf("got %b", words)
		}
	}
}
