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
	Summary Summary
	Pairs   Pairs // in the order to show them
	Folded  int   // how many of the last pairs are unchanged, and need not be in plain view
	Total   *Pair // of two profiles whose parts are the pairs, or nil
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

	Standing Standing
	// Leading has the metrics that matter most, as indexes in Changes. The first is the one that decided Standing.
	// After it come the others that the user chose, and those that matter and have moved.
	Leading   []int
	FailsGate bool
	Movers    []Mover // under a regression in a folder of profiles, largest first

	// Catalog and Version are set in a comparison of folders, where they may differ from those of the header.
	Catalog, Version string
}

// The names of the two inputs of a comparison.
const (
	OldSide = "old"
	NewSide = "new"
)

// A SideViolation is an invariant that the counts of one input break.
type SideViolation struct {
	catalog.Violation
	Side string // OldSide or NewSide
}

// A Verdict is what a change amounts to. It is "" if a side has no value.
type Verdict string

// The verdicts.
const (
	Same    Verdict = "same"
	Noise   Verdict = "noise"   // within the spread of the runs, or within the tolerance
	Changed Verdict = "changed" // no direction is better, the sides are not alike, or a gap could reverse it
	Better  Verdict = "better"
	Worse   Verdict = "worse"
)

// A Side is a metric in one input: the median of its runs.
type Side struct {
	catalog.Result
	Runs   int
	Values []float64 // of those runs, sorted; nil unless there are several
	Spread float64   // how far the farthest run is from the median, in percent; NaN for one run
}

// A Change compares one metric.
type Change struct {
	Old, New    Side
	Percent     float64 // NaN if a side has no value, or the old one is 0
	P           float64 // NaN if there is no spread to test against
	Significant bool
	Verdict     Verdict
	Notes       []catalog.Note // on the comparison itself
	// Foreign marks a metric that only other files of the folders have. It has no value and no notes.
	Foreign bool
}

// Side returns the side of this name, which is [OldSide] or [NewSide].
func (c *Change) Side(name string) *Side {
	if name == OldSide {
		return &c.Old
	}
	return &c.New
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

// ByChange returns the indexes of a pair's changes: the leading ones, and then the
// others with the largest percentage first. Noise counts as no change. Foreign ones are left out.
func (p *Pair) ByChange() []int {
	var others []int
	sizes := make([]float64, len(p.Changes))
	for i := range p.Changes {
		change := &p.Changes[i]
		if change.Foreign || slices.Contains(p.Leading, i) {
			continue
		}
		others = append(others, i)
		if change.Verdict != Noise {
			sizes[i] = change.RelativeSize()
		}
	}
	slices.SortStableFunc(others, func(a, b int) int { return cmp.Compare(sizes[b], sizes[a]) })
	return slices.Concat(p.Leading, others)
}
