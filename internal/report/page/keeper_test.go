package page

import (
	"math"
	"slices"
	"testing"
)

// recordAt has three metrics, of which only the last varies.
func recordAt(series, time int, value float64) *record {
	return &record{
		series: series,
		time:   float64(time),
		values: []float64{7, 7, value},
		marks:  make([]int32, 3),
		runs:   []run{{Counts: []float64{1}}},
	}
}

func TestALongSeriesKeepsItsPeaksItsGapsAndItsEnd(t *testing.T) {
	const length = 20_000
	special := map[int]float64{17: 500, 9000: 300, 12_345: -40, 15_000: math.NaN(), length - 1: 100}
	k := newSeriesKeeper(3, []int{2}, maxNumbers)
	k.maxRows = 200
	for time := range length {
		value, isSpecial := special[time]
		if !isSpecial {
			value = float64(time % 10)
		}
		k.add(recordAt(0, time, 1000)) // a series whose values are higher must not hide those of the other
		k.add(recordAt(1, time, value))
	}
	k.fit()
	if len(k.records) > 200 || len(k.records) < 100 || k.leftOut > 0 || len(k.remarks()) != 2 {
		t.Errorf("kept %d, left out %d, and said %q", len(k.records), k.leftOut, k.remarks())
	}
	for time := range special {
		isIt := func(r *record) bool { return r.series == 1 && r.time == float64(time) }
		if !slices.ContainsFunc(k.records, isIt) {
			t.Errorf("the row at %d is lost", time)
		}
	}
}

func TestALargeTableLosesMetricsBeforeRows(t *testing.T) {
	// A record has 4 numbers when it is whole, and 1 when it has only the main metric.
	for _, c := range []struct{ rows, kept, metrics, remarks int }{
		{rows: 10, kept: 10, metrics: 3, remarks: 0},
		{rows: 11, kept: 11, metrics: 1, remarks: 1},
		{rows: 45, kept: 40, metrics: 1, remarks: 2},
	} {
		k := newKeeper(3, []int{2}, 40)
		for i := range c.rows {
			k.add(recordAt(0, 0, float64(i)))
		}
		k.fit()
		columns := tableOf(k.records, nil, k.metrics).Columns
		values := columns[2].Values
		isRight := len(values) == c.kept && values[c.kept-1] == float64(c.kept-1) && k.leftOut == c.rows-c.kept
		if !isRight || len(columns) != c.metrics || len(k.remarks()) != c.remarks {
			t.Errorf("%d rows: got %d metrics, the values %v and %q", c.rows, len(columns), values, k.remarks())
		}
	}
}
