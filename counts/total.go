package counts

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/bind"
	"example.com/metricc.git/internal/copies"
	"example.com/metricc.git/internal/graph"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/note"
	"example.com/metricc.git/internal/phrase"
)

// A columnTotal is one count of a finished sum.
type columnTotal struct {
	count    float64
	coverage float64
	stdErr   float64
	gap      uint64
	notes    []note.Note

	isSampled bool
	samples   float64 // of a profile, if isSampled
}

func (t *columnTotal) addNote(code, message string) {
	n := note.Note{Code: code, Message: message}
	if !slices.Contains(t.notes, n) {
		t.notes = append(t.notes, n)
	}
}

// sampleOf finishes a group. The sample has the events that one of the group's samples listed.
// It works in the memory of scratch, and keeps none of that.
func (s *Sum) sampleOf(g *group, scratch []columnTotal) *Sample {
	events, totals := s.totalsOf(g, scratch)
	if s.aggregator != nil && !s.isJoined {
		names, aggregates := s.aggregatesOf(g, events)
		events = append(events, names...)
		totals = append(totals, aggregates...)
	}
	out := &Sample{Events: events, Reading: readingOf(totals), history: s.historyOf(g)}
	out.IsTotal = s.isTotal(g)
	if len(g.labels) > 0 {
		out.Labels = slices.Clone(g.labels)
	}
	if g.rare != nil {
		out.Runs = g.rare.runs
	}
	return out
}

// isTotal reports whether a group may stand for more than one sample.
func (s *Sum) isTotal(g *group) bool {
	return s.hasTotals || s.isJoined || len(g.tallies) > 1 || g.tallies[0].samples.count > 1
}

// totalsOf returns the events of a group, and the total of each, in the memory of buffer if that has room.
func (s *Sum) totalsOf(g *group, buffer []columnTotal) (events []string, totals []columnTotal) {
	totals = slices.Grow(buffer[:0], len(g.sums))
	var all sampleSet
	listing := make([]sampleSet, len(g.sums))
	for _, t := range g.tallies {
		all.add(t.samples)
		for _, column := range t.schema.columns {
			listing[column].add(t.samples)
		}
	}
	events = make([]string, 0, len(g.sums))
	for column := range g.sums {
		if bind.IsAggregateColumn(s.events[column]) {
			continue // those of other totals do not add up
		}
		// A group of events that only some inputs have would hide the counts of the others.
		_, isInGroup := copies.Parse(s.events[column])
		hidesCounts := isInGroup && !s.opts.Mean && listing[column].count < all.count
		if listing[column].count > 0 && !hidesCounts {
			events = append(events, s.events[column])
			totals = append(totals, s.totalOf(g, column, all, listing[column]))
		}
	}
	return events, totals
}

// totalOf finishes one column. listing is the samples that have this column.
func (s *Sum) totalOf(g *group, column int, all, listing sampleSet) columnTotal {
	event := s.events[column]
	if inGroup, ok := copies.Parse(event); ok {
		event = inGroup.Event
	}
	detail := g.detailOf(column)
	counted := listing.without(detail.empty)
	lacking := all.without(counted)
	t := columnTotal{count: g.sums[column] + detail.roundoff, coverage: 1, stdErr: math.Sqrt(detail.variance)}
	t.isSampled = detail.isSampled
	t.samples = detail.samples
	if detail.multiplexed {
		t.coverage = detail.coverage
	}
	gaps := detail.innerGaps
	level, rule := s.levelIn(g, column)
	if rule == model.GaugeLast && g.rare.levels.isUpToDate(level) {
		lacking = sampleSet{} // earlier samples make no difference
	}
	switch {
	case counted.count == 0:
		t.count = math.NaN()
	case s.opts.Mean:
		t.count /= float64(counted.count)
		t.stdErr /= float64(counted.count)
		if lacking.count > 0 {
			t.addNote(note.Approximate, "the counts come from separate runs, which are taken to be alike")
		}
	case lacking.count > 0:
		gaps.add(lacking)
		t.addNote(note.Partial,
			fmt.Sprintf("partial: the sum lacks %s in %d of its %d samples", event, lacking.count, all.count))
	}
	if level != nil {
		t.finishGauge(event, rule, level, g.rare.levels)
	}
	for i, reason := range s.cutOff {
		gaps.add(sampleSet{count: 1, fingerprint: scramble(^uint64(i))})
		t.addNote(note.Partial, reason)
	}
	if gaps.count > 0 {
		t.gap = gaps.fingerprint | 1 // never 0
		if level != nil && s.gauges[s.slots[column]].isAverage {
			t.gap = bind.MeanGap(t.gap)
		}
	}
	if column == s.wall && g.clock != nil && level == nil {
		t.count = g.clock.Seconds()
		if assumed := g.clock.Assumed(); assumed != nil {
			t.addNote(note.Assumed, assumedElapsed(assumed))
		}
	}
	if counted.count > 0 && level == nil && !graph.Finite(t.count) {
		t.addNote(note.Overflow, "the sum of "+event+" is too large for a 64-bit float")
	}
	if detail.hasNegatives && t.count >= 0 && level == nil { // a sum below 0 is noted when it is evaluated
		t.addNote(note.Negative, "the sum of "+event+" includes a negative count")
	}
	if g.rare != nil {
		t.noteSteps(g.rare.steps, level != nil)
		for _, n := range g.rare.notes {
			if n.Column == column {
				t.addNote(n.Code, n.Message)
			}
		}
	}
	return t
}

func assumedElapsed(labels []string) string {
	value := strings.Join(labels, ",")
	if strings.ContainsAny(value, " ()[]") {
		value = "'" + value + "'"
	}
	return fmt.Sprintf("elapsed time is added over %s, assuming that those rows ran one after another; "+
		"say so with --sequential %[2]s, or use --concurrent %[2]s if they ran side by side",
		phrase.List(labels), value)
}

// readingOf leaves out each list that would say nothing.
func readingOf(totals []columnTotal) catalog.Reading {
	reading := catalog.Reading{Counts: make([]float64, len(totals))}
	for i, t := range totals {
		reading.Counts[i] = t.count
		if t.coverage < 1 {
			if reading.Coverage == nil {
				reading.Coverage = slices.Repeat([]float64{1}, len(totals))
			}
			reading.Coverage[i] = t.coverage
		}
		if t.stdErr > 0 {
			reading.StdErr = list.Widened(reading.StdErr, len(totals))
			reading.StdErr[i] = t.stdErr
		}
		if t.isSampled {
			if reading.Samples == nil {
				reading.Samples = slices.Repeat([]float64{math.NaN()}, len(totals))
			}
			reading.Samples[i] = t.samples
		}
		if t.gap != 0 {
			reading.Gaps = list.Widened(reading.Gaps, len(totals))
			reading.Gaps[i] = t.gap
		}
		for _, n := range t.notes {
			reading.Notes = append(reading.Notes, catalog.ColumnNote{Column: i, Code: n.Code, Message: n.Message})
		}
	}
	return reading
}
