package summary

import (
	"math"

	"example.com/metricc.git/internal/input/record"
)

// A columnTotal holds all that most statistics need to know of some values. The zero value has none.
type columnTotal struct {
	count           int
	sum             float64
	squares         float64 // the sum of the squared deviations from the mean
	lowest, highest float64
}

// totalOf takes values that are not NaN.
func totalOf(values []float64) columnTotal {
	if len(values) == 0 {
		return columnTotal{}
	}
	// Deviations are first taken from one of the values, so that large and close ones lose no digits.
	origin := values[0]
	lowest := origin
	highest := origin
	var sum, offsets, squares float64
	for _, v := range values {
		offset := v - origin
		sum += v
		offsets += offset
		squares += offset * offset
		if v < lowest {
			lowest = v
		}
		if v > highest {
			highest = v
		}
	}
	squares -= offsets * offsets / float64(len(values))
	return columnTotal{count: len(values), sum: sum, squares: max(squares, 0), lowest: lowest, highest: highest}
}

func (c columnTotal) mean() float64 { return c.sum / float64(c.count) }

func (c *columnTotal) add(other columnTotal) {
	if other.count == 0 {
		return
	}
	if c.count == 0 {
		*c = other
		return
	}
	apart := other.mean() - c.mean()
	weight := float64(c.count) * float64(other.count) / float64(c.count+other.count)
	c.squares += other.squares + apart*apart*weight
	c.count += other.count
	c.sum += other.sum
	c.lowest = min(c.lowest, other.lowest)
	c.highest = max(c.highest, other.highest)
}

// gives reports whether stated is the statistic of the values, allowing for rounding.
// It is false for a statistic that takes more than a columnTotal holds.
func (c columnTotal) gives(s statistic, stated float64) bool {
	n := float64(c.count)
	ofSample := c.squares / (n - 1) // the variance
	ofPopulation := c.squares / n
	switch s {
	case total:
		return isRounded(stated, c.sum)
	case mean:
		return isRounded(stated, c.mean())
	case minimum:
		return stated == c.lowest
	case maximum:
		return stated == c.highest
	case variance:
		return isRounded(stated, ofSample) || isRounded(stated, ofPopulation)
	case deviation:
		return isRounded(stated, math.Sqrt(ofSample)) || isRounded(stated, math.Sqrt(ofPopulation))
	case variation: // as a fraction, or in percent
		fraction := math.Sqrt(ofSample) / c.mean()
		return isRounded(stated, fraction) || isRounded(stated, 100*fraction)
	case rowCount:
		return stated == n
	}
	return false
}

// isStatisticOf reports whether the claiming rows of a long table, taken together, are the statistic of its data.
func (c columnTotal) isStatisticOf(data columnTotal, s statistic) bool {
	switch s {
	case total, rowCount:
		return data.gives(s, c.sum)
	case mean: // the means of groups of one size have the mean of all
		return data.gives(s, c.mean())
	}
	return c.count == 1 && (data.gives(s, c.sum) || data.hasSpreadNear(s, c.sum))
}

// hasSpreadNear allows for the digits that a program loses if it works out a variance from sums of squares.
func (c columnTotal) hasSpreadNear(s statistic, stated float64) bool {
	const lost = 1e-3
	spread := c.squares / float64(c.count-1)
	if s == deviation {
		spread = math.Sqrt(spread)
	}
	return (s == deviation || s == variance) && math.Abs(stated-spread) <= lost*spread
}

// trackedColumns is how many columns the running totals follow. That is proof
// enough, and following all of them would slow the reading of a wide table.
const trackedColumns = 8

// totals sums up the first columns of some rows. The zero value has no rows.
type totals [trackedColumns]columnTotal

// totalsOfUnclaimed sums up the records that have no claimant. claimants may be nil.
func totalsOfUnclaimed(records []record.Record, claimants []*claimant) totals {
	// A block of rows at a time is turned into columns, which are quick to sum up.
	const blockRows = 128
	var t totals
	var block [trackedColumns][blockRows]float64
	for start := 0; start < len(records); start += blockRows {
		var filled [trackedColumns]int
		for i := start; i < min(start+blockRows, len(records)); i++ {
			if claimants != nil && claimants[i] != nil {
				continue
			}
			for column, v := range tracked(records[i].Counts) {
				if !math.IsNaN(v) {
					block[column][filled[column]] = v
					filled[column]++
				}
			}
		}
		for column := range t {
			t[column].add(totalOf(block[column][:filled[column]]))
		}
	}
	return t
}

func tracked(counts []float64) []float64 { return counts[:min(len(counts), trackedColumns)] }

func (t *totals) addRow(counts []float64) {
	for column, v := range tracked(counts) {
		if !math.IsNaN(v) {
			t[column].add(totalOf([]float64{v}))
		}
	}
}

func (t *totals) add(other *totals) {
	for column := range other {
		t[column].add(other[column])
	}
}

// areStatisticOf reports whether the rows of t, taken together, are the statistic of the data.
func (t *totals) areStatisticOf(data *totals, s statistic, elapsed []bool) bool {
	var proof evidence
	for i, stated := range t {
		if stated.count > 0 && !elapsed[i] {
			proof.weigh(stated.sum, data[i].count > 0 && stated.isStatisticOf(data[i], s))
		}
	}
	return proof.isProved()
}
