package counts

import (
	"fmt"
	"math"
	"slices"

	"example.com/metricc.git/catalog"
)

// A group is the running sum for one set of labels. Its slices follow the columns of the Sum.
type group struct {
	labels  []Label
	high    []float64
	tallies []tally
	first   [1]tally // the memory of tallies, while there is only one
	rare    *rareSums
	clock   clock
	claimed *[summaryKinds]*group // the rows that call themselves a summary
}

// A total is a sum, with the error of its rounding.
type total struct{ high, low float64 }

// add is Knuth's two-sum, which loses nothing.
func (t *total) add(v float64) {
	sum := t.high + v
	part := sum - t.high
	t.low += (t.high - (sum - part)) + (v - part)
	t.high = sum
}

func (t *total) value() float64 { return t.high + t.low }

// A tally counts the samples that had one list of events.
type tally struct {
	schema  *schema
	samples int
}

// rareSums holds what most inputs do not have.
type rareSums struct {
	low      []float64 // what rounding took from high
	gaps     []int
	coverage []float64 // the lowest; columns past its end are fully covered
	variance []float64
	notes    []catalog.ColumnNote
}

func (g *group) rarely() *rareSums {
	if g.rare == nil {
		g.rare = &rareSums{}
	}
	return g.rare
}

func widened[T int | float64](values []T, width int) []T {
	return append(values, make([]T, max(0, width-len(values)))...)
}

func orZero[T int | float64](values []T, i int) T {
	if i >= len(values) {
		return 0
	}
	return values[i]
}

func (g *group) addGaps(column, n int) {
	r := g.rarely()
	r.gaps = widened(r.gaps, len(g.high))
	r.gaps[column] += n
}

func (g *group) low(column int) float64 {
	if g.rare == nil {
		return 0
	}
	return orZero(g.rare.low, column)
}

func (g *group) total(column int) float64 { return g.high[column] + g.low(column) }

func (g *group) addTo(column int, v float64) {
	t := total{high: g.high[column]}
	if t.add(v); t.low != 0 {
		r := g.rarely()
		r.low = widened(r.low, len(g.high))
		r.low[column] += t.low
	}
	g.high[column] = t.high
}

func (g *group) count(sc *schema, samples int) {
	for i := range g.tallies {
		if g.tallies[i].schema == sc {
			g.tallies[i].samples += samples
			return
		}
	}
	if g.tallies == nil {
		g.tallies = g.first[:0]
	}
	g.tallies = append(g.tallies, tally{sc, samples})
}

func (g *group) add(s *Sample, sc *schema, width int) {
	if len(g.high) < width {
		g.high = widened(g.high, width)
	}
	g.count(sc, 1)
	for i := 0; i < len(s.Counts); i++ {
		if sc.direct {
			if i += addExactly(g.high[i:], s.Counts[i:]); i == len(s.Counts) {
				break
			}
		}
		if column, v := sc.columns[i], s.Counts[i]; math.IsNaN(v) {
			g.addGaps(column, 1)
		} else {
			g.addTo(column, v)
		}
	}
	for i, coverage := range s.Coverage {
		if coverage < 1 {
			g.rarely().cover(sc.columns[i], coverage)
		}
	}
	for i, stdErr := range s.StdErr {
		g.rarely().addVariance(sc.columns[i], stdErr*stdErr)
	}
	for _, note := range s.Notes {
		if note.Column = sc.columns[note.Column]; note.Code != "missing-event" {
			g.rarely().note(note)
		}
	}
}

// addExactly adds counts until one is missing or would be rounded, and returns how many it added.
func addExactly(sums, counts []float64) int {
	sums = sums[:len(counts)]
	for i, v := range counts {
		before := sums[i]
		sum := before + v
		if sum-before != v || sum-v != before { // taking away the larger one is exact
			return i
		}
		sums[i] = sum
	}
	return len(counts)
}

func (r *rareSums) cover(column int, coverage float64) {
	for len(r.coverage) <= column {
		r.coverage = append(r.coverage, 1)
	}
	r.coverage[column] = min(r.coverage[column], coverage)
}

func (r *rareSums) addVariance(column int, variance float64) {
	r.variance = widened(r.variance, column+1)
	r.variance[column] += variance
}

func (r *rareSums) note(note catalog.ColumnNote) {
	if !slices.Contains(r.notes, note) {
		r.notes = append(r.notes, note)
	}
}

func (g *group) merge(from *group) {
	g.high = widened(g.high, len(from.high))
	for column := range from.high {
		g.addTo(column, from.high[column])
		g.addTo(column, from.low(column))
	}
	for _, t := range from.tallies {
		g.count(t.schema, t.samples)
	}
	g.clock.ended.add(from.clock.value())
	if from.rare == nil {
		return
	}
	for column, gaps := range from.rare.gaps {
		g.addGaps(column, gaps)
	}
	for column, coverage := range from.rare.coverage {
		g.rarely().cover(column, coverage)
	}
	for column, variance := range from.rare.variance {
		g.rarely().addVariance(column, variance)
	}
	for _, note := range from.rare.notes {
		g.rarely().note(note)
	}
}

func (g *group) sample(s *Sum) *Sample {
	samples, listed := 0, make([]int, len(g.high))
	for _, t := range g.tallies {
		samples += t.samples
		for _, column := range t.schema.columns {
			listed[column] += t.samples
		}
	}
	rare := g.rare
	if rare == nil {
		rare = &rareSums{}
	}
	out := &Sample{Labels: g.labels, Events: make([]string, 0, len(g.high))}
	out.Counts = make([]float64, 0, len(g.high))
	for column := range g.high {
		if listed[column] == 0 {
			continue
		}
		event, counted := s.events[column], listed[column]-orZero(rare.gaps, column)
		note := func(code, message string) {
			out.Notes = append(out.Notes, catalog.ColumnNote{Column: len(out.Events), Code: code, Message: message})
		}
		count, stdErr := g.total(column), math.Sqrt(orZero(rare.variance, column))
		switch {
		case counted == 0:
			count = math.NaN()
		case s.mean:
			if count, stdErr = count/float64(counted), stdErr/float64(counted); counted < samples {
				note("approximate", "the counts come from separate runs, which are taken to be alike")
			}
		case counted < samples:
			note("partial", fmt.Sprintf("partial: the sum lacks %s in %d of its %d samples", event, samples-counted, samples))
		}
		if column == s.wall && counted > 0 && !s.mean {
			count = g.clock.value()
		}
		for _, n := range rare.notes {
			if n.Column == column {
				note(n.Code, n.Message)
			}
		}
		out.Events, out.Counts = append(out.Events, event), append(out.Counts, count)
		if column < len(rare.coverage) {
			out.Coverage = append(out.Coverage, rare.coverage[column])
		} else if len(rare.coverage) > 0 {
			out.Coverage = append(out.Coverage, 1)
		}
		if len(rare.variance) > 0 {
			out.StdErr = append(out.StdErr, stdErr)
		}
	}
	return out
}
