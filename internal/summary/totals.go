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
func totalOf(values ...float64) columnTotal {
	t := newTally()
	for _, v := range values {
		t.add(0, v)
	}
	return t.total(0)
}

func (c columnTotal) mean() float64 { return c.sum / float64(c.count) }

func (c columnTotal) sampleVariance() float64 { return c.squares / float64(c.count-1) }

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
	sampleVariance := c.sampleVariance()
	populationVariance := c.squares / n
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
		return isRounded(stated, sampleVariance) || isRounded(stated, populationVariance)
	case deviation:
		return isRounded(stated, math.Sqrt(sampleVariance)) || isRounded(stated, math.Sqrt(populationVariance))
	case variation: // as a fraction, or in percent
		fraction := math.Sqrt(sampleVariance) / c.mean()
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
	if s != deviation && s != variance {
		return false
	}
	const lost = 1e-3
	spread := c.sampleVariance()
	if s == deviation {
		spread = math.Sqrt(spread)
	}
	return math.Abs(stated-spread) <= lost*spread
}

// trackedColumns is how many columns the running totals follow. That is proof
// enough, and following all of them would slow the reading of a wide table.
const trackedColumns = 8

// totals sums up the first columns of some rows. The zero value has no rows.
type totals [trackedColumns]columnTotal

// totalsOfUnclaimed sums up the records that have no claimant. claimants may be nil.
func totalsOfUnclaimed(records []record.Record, claimants []*claimant) totals {
	running := newTally()
	for i := range records {
		if claimants == nil || claimants[i] == nil {
			running.addRow(records[i].Counts)
		}
	}
	var t totals
	for column := range t {
		t[column] = running.total(column)
	}
	return t
}

func tracked(counts []float64) []float64 { return counts[:min(len(counts), trackedColumns)] }

func (t *totals) addRow(counts []float64) {
	for column, v := range tracked(counts) {
		if !math.IsNaN(v) {
			t[column].add(totalOf(v))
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
