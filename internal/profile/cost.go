package profile

import (
	"cmp"
	"iter"
	"math"

	"example.com/metricc.git/internal/list"
)

// A Tally is the cost of one event. Only Sum has a meaning unless the event is sampled.
type Tally struct {
	Sum     float64 // of the periods, in the tool's own unit
	Samples float64
	Squares float64 // the sum of the squared periods, which estimates the variance of Sum
}

// TallyOf returns the tally of so many samples that have equal periods, and this sum of them.
func TallyOf(sum, samples float64) Tally {
	samples = math.Abs(samples) // the difference of two profiles has negative ones
	if samples == 0 {
		return Tally{Sum: sum}
	}
	return Tally{Sum: sum, Samples: samples, Squares: sum * sum / samples}
}

func (t *Tally) add(other Tally) {
	t.Sum += other.Sum
	t.Samples += other.Samples
	t.Squares += other.Squares
}

// A Cost has a tally for each recorded event, or fewer if the rest are 0.
type Cost []Tally

// Add adds another cost, which must not share a sample with c.
func (c *Cost) Add(other Cost) {
	*c = list.Widened(*c, len(other))
	for i, tally := range other {
		(*c)[i].add(tally)
	}
}

func (c *Cost) addIfNegative(event int, sum float64) {
	if sum < 0 {
		*c = list.Widened(*c, event+1)
		(*c)[event].Sum += sum
	}
}

// A Reading is a cost in the units of the profile's events, with a value for each.
type Reading struct {
	Counts  []float64
	StdErr  []float64 // nil if no event is sampled
	Samples []float64 // likewise; NaN for an event that is not sampled
}

// Read converts a cost, and works out the derived events. The samples are taken to be a Poisson
// process, so the standard error of a count is the root of the sum of its squared periods.
func (p *Profile) Read(cost Cost) Reading {
	r := Reading{Counts: make([]float64, len(p.Events))}
	for i, event := range p.Events {
		var tally Tally
		if i < len(cost) {
			tally = cost[i]
		}
		perUnit := cmp.Or(event.PerUnit, 1)
		r.Counts[i] = tally.Sum / perUnit
		for k, weight := range event.Weights {
			// The conversion forbids a fused multiply-add, so that all CPUs round alike.
			r.Counts[i] += float64(weight * r.Counts[k])
		}
		if event.CountsSamples {
			r.makeRoomForErrors()
			period := cmp.Or(event.Period, 1)
			r.StdErr[i] = math.Sqrt(tally.Squares*period) / perUnit
			r.Samples[i] = tally.Samples / period
		}
	}
	return r
}

func (r *Reading) makeRoomForErrors() {
	if r.StdErr != nil {
		return
	}
	r.StdErr = make([]float64, len(r.Counts))
	r.Samples = make([]float64, len(r.Counts))
	for i := range r.Samples {
		r.Samples[i] = math.NaN()
	}
}

// A table sums costs by a key, and keeps the keys in the order in which they came. The zero value is empty.
type table[K comparable] struct {
	rows  []tableRow[K]
	byKey map[K]int
}

type tableRow[K comparable] struct {
	key       K
	cost      Cost
	lastStack *stack // the last one that addOnce added
}

// rowOf returns the index of a key's row, and makes the row if there is none.
func (t *table[K]) rowOf(key K) int {
	row, ok := t.byKey[key]
	if ok {
		return row
	}
	if t.byKey == nil {
		t.byKey = map[K]int{}
	}
	row = len(t.rows)
	t.byKey[key] = row
	t.rows = append(t.rows, tableRow[K]{key: key})
	return row
}

func (t *table[K]) add(key K, cost Cost) {
	row := t.rowOf(key)
	t.rows[row].cost.Add(cost)
}

// addOnce adds the cost of a stack to a row, unless it has just been added there.
func (t *table[K]) addOnce(row int, s *stack) {
	r := &t.rows[row]
	if r.lastStack != s {
		r.lastStack = s
		r.cost.Add(s.cost)
	}
}

func (t *table[K]) all() iter.Seq2[K, Cost] {
	return func(yield func(K, Cost) bool) {
		for _, row := range t.rows {
			if !yield(row.key, row.cost) {
				return
			}
		}
	}
}

// siteCosts is a list whose costs are made only when they are asked for, since all at once would take much memory.
type siteCosts struct {
	length int
	at     func(i int) (Site, Cost)
}

func costsOf(t *table[Site]) siteCosts {
	rows := t.rows
	return siteCosts{length: len(rows), at: func(i int) (Site, Cost) { return rows[i].key, rows[i].cost }}
}

func (c siteCosts) all() iter.Seq2[Site, Cost] {
	return func(yield func(Site, Cost) bool) {
		for i := range c.length {
			if !yield(c.at(i)) {
				return
			}
		}
	}
}
