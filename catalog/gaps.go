package catalog

import (
	"math"
	"slices"

	"example.com/metricc.git/internal/bind"
	"example.com/metricc.git/internal/note"
)

var unknownDirectionNote = Note{
	Code:    note.Approximate,
	Message: "a part of the counts is absent, so the true value may be higher or lower",
}

// A gapMark is an output that the gaps of a row make incomplete.
type gapMark struct {
	output int
	bound  Bound
}

// A gapCache remembers the marks for each pattern of gaps. A pattern also has the
// branches that the row takes and the ranges that it breaks, since the marks depend on those.
type gapCache struct {
	patternCache[[]gapMark]
	distinct  []uint64 // the gaps of the current row
	rebounder bind.Rebounder
}

func (in *Reading) hasGap(column int) bool { return in.Gaps != nil && in.Gaps[column] != 0 }

// applyGaps sets Incomplete and Bound in the results that the gaps decide, and returns their marks.
func (r *reporter) applyGaps(dst *Report, gaps []uint64) []gapMark {
	isGap := func(column int) bool { return gaps[column] != 0 }
	if !slices.ContainsFunc(r.read, isGap) {
		return nil
	}
	s := dst.scratch
	r.prepare(s)
	r.describeGaps(s, gaps)
	marks, ok := s.gaps.get()
	if !ok {
		marks = r.gapMarks(s, gaps)
		s.gaps.put(marks)
	}
	for _, mark := range marks {
		result := &dst.Results[mark.output]
		if !math.IsNaN(result.Value) {
			result.Incomplete = true
			result.Bound = mark.bound
		}
	}
	return marks
}

// describeGaps gives the cache the pattern of the row.
func (r *reporter) describeGaps(s *scratch, gaps []uint64) {
	cache := &s.gaps
	cache.begin(r)
	// Only which gaps are equal matters, so they are numbered in order, with 0 for none.
	cache.distinct = append(cache.distinct[:0], 0)
	for _, column := range r.read {
		number := slices.Index(cache.distinct, gaps[column])
		if number < 0 {
			number = len(cache.distinct)
			cache.distinct = append(cache.distinct, gaps[column])
		}
		cache.addNumber(number)
		// The gap of an aggregate or of a mean has a direction of its own.
		cache.addNumber(int(r.binder.Columns.GapBound(column, gaps[column])))
	}
	for _, condition := range r.conditions {
		// A condition with no value is neither.
		cache.addTruth(s.values[condition] == 1)
		cache.addTruth(s.values[condition] == 0)
	}
	for _, broken := range s.ranges.broken {
		if broken.negative {
			cache.addNumber(broken.check)
		}
	}
}

// gapMarks finds the outputs that the gaps make incomplete in this row.
func (r *reporter) gapMarks(s *scratch, gaps []uint64) []gapMark {
	rebounder := &s.gaps.rebounder
	rebounder.Run(r.binder, bind.Row{Gaps: gaps, Conditions: s.values, Negative: r.negativeBindings(s.ranges.broken)})
	var marks []gapMark
	for i, output := range r.outputs {
		if rebounder.IsIncomplete(output.Value) {
			marks = append(marks, gapMark{output: i, bound: publicBound(rebounder.Bound(output.Value))})
		}
	}
	return marks
}

// noteUnknownDirections gives a note to each incomplete result that has no bound.
func noteUnknownDirections(dst *Report, marks []gapMark) {
	for _, mark := range marks {
		result := &dst.Results[mark.output]
		if result.Incomplete && result.Bound == "" {
			result.Notes = dst.scratch.withNotes(result.Notes, unknownDirectionNote)
		}
	}
}
