package analysis

import (
	"cmp"
	"math"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/label"
)

// A Comparison is the result of comparing an old input with a new one.
type Comparison struct {
	Header  *Header
	Pairs   []*Pair // in the order to show them
	Total   *Pair   // of two profiles whose parts are the pairs, or nil
	Footer  Footer
	Caveats []*Caveat // every note of every pair, once, also of those that are left out
}

// Presence says which inputs have a pair's labels.
type Presence string

// The presences.
const (
	Both    Presence = "both"
	Added   Presence = "added"
	Removed Presence = "removed"
)

// A Pair compares the samples of the two inputs that have one set of labels.
type Pair struct {
	Labels     []label.Label
	Presence   Presence
	Changes    []Change // one for each of Header.Metrics
	Violations []SideViolation
	Bases      *PairBases // nil unless the format shows formulas with their numbers
}

// A SideViolation is an invariant that the counts of one input break.
type SideViolation struct {
	catalog.Violation
	Side string // "old" or "new"
}

// A Verdict is what a change amounts to. It is "" if a side has no value.
type Verdict string

// The verdicts.
const (
	Same    Verdict = "same"
	Noise   Verdict = "noise"   // within the spread of the runs
	Changed Verdict = "changed" // no direction is better, the sides are not alike, or a gap could reverse it
	Better  Verdict = "better"
	Worse   Verdict = "worse"
)

// A Side is a metric in one input: the median of its runs.
type Side struct {
	catalog.Result
	Runs   int
	Spread float64 // how far the farthest run is from the median, in percent; NaN for one run
}

// A Change compares one metric.
type Change struct {
	Old, New    Side
	Percent     float64 // NaN if a side has no value, or the old one is 0
	P           float64 // NaN if there is no spread to test against
	Significant bool
	Verdict     Verdict
	Notes       []catalog.Note // on the comparison itself
}

// Tested reports whether there is a p-value.
func (c *Change) Tested() bool { return !math.IsNaN(c.P) }

// Status is OK if both sides have a value.
func (c *Change) Status() catalog.Status {
	if c.New.Status != catalog.OK {
		return c.New.Status
	}
	return c.Old.Status
}

// AllNotes returns the notes of the comparison and of both sides. A note that only one side has says which.
func (c *Change) AllNotes() []catalog.Note {
	notes := slices.Clone(c.Notes)
	for _, n := range c.Old.Notes {
		if !slices.Contains(c.New.Notes, n) {
			n.Message = "old: " + n.Message
		}
		notes = append(notes, n)
	}
	for _, n := range c.New.Notes {
		if !slices.Contains(c.Old.Notes, n) {
			n.Message = "new: " + n.Message
			notes = append(notes, n)
		}
	}
	return notes
}

// AbsoluteSize is how far a count moved. A side that has no value is taken as 0.
func (c *Change) AbsoluteSize() float64 {
	return math.Abs(orZero(c.New.Value) - orZero(c.Old.Value))
}

func orZero(v float64) float64 {
	if math.IsNaN(v) {
		return 0
	}
	return v
}

// RelativeSize is how far a value moved, in percent. It is infinite for a
// change from 0, and -1 if a side has no value, so that such changes sort first and last.
func (c *Change) RelativeSize() float64 {
	switch {
	case c.Status() != catalog.OK:
		return -1
	case math.IsNaN(c.Percent):
		return math.Inf(1)
	}
	return math.Abs(c.Percent)
}

// ByChange returns the indexes of a pair's changes, the largest percentage first. Noise counts as no change.
func (p *Pair) ByChange() []int {
	order := make([]int, len(p.Changes))
	sizes := make([]float64, len(p.Changes))
	for i := range p.Changes {
		order[i] = i
		if p.Changes[i].Verdict != Noise {
			sizes[i] = p.Changes[i].RelativeSize()
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(sizes[b], sizes[a]) })
	return order
}
