package summary

import "math"

// A tally works out the columnTotal of each tracked column from one row after another.
// It runs for every row of a table, so it is laid out for vector instructions.
type tally struct {
	count, sum      [trackedColumns]float64
	lowest, highest [trackedColumns]float64

	// offsets and squares sum each value's distance from the first value, and its square.
	// Squaring the values themselves would lose the digits in which large and close ones differ.
	first, offsets, squares [trackedColumns]float64
}

func newTally() *tally {
	t := &tally{}
	for column := range trackedColumns {
		t.lowest[column] = math.Inf(1)
		t.highest[column] = math.Inf(-1)
	}
	return t
}

// addRowPortable is the twin of the assembly.
func (t *tally) addRowPortable(counts []float64) {
	for column, v := range tracked(counts) {
		if !math.IsNaN(v) {
			t.add(column, v)
		}
	}
}

func (t *tally) add(column int, v float64) {
	if t.count[column] == 0 {
		t.first[column] = v
	}
	offset := v - t.first[column]
	t.count[column]++
	t.sum[column] += v
	t.offsets[column] += offset
	t.squares[column] += float64(offset * offset) // the conversion rules out a fused multiply-add
	if v < t.lowest[column] {
		t.lowest[column] = v
	}
	if v > t.highest[column] {
		t.highest[column] = v
	}
}

func (t *tally) total(column int) columnTotal {
	count := t.count[column]
	if count == 0 {
		return columnTotal{}
	}
	return columnTotal{
		count:   int(count),
		sum:     t.sum[column],
		squares: max(t.squares[column]-t.offsets[column]*t.offsets[column]/count, 0),
		lowest:  t.lowest[column],
		highest: t.highest[column],
	}
}
