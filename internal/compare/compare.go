// Package compare says how the results of two sets of runs differ, and whether that is more than noise.
package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"golang.org/x/perf/benchmath"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
)

const alpha = 0.05

// Presence says which inputs have a row.
type Presence string

// The presences.
const (
	Both    Presence = "both"
	Added   Presence = "added"
	Removed Presence = "removed"
)

// A Verdict is what a change amounts to. It is "" if a side has no value.
type Verdict string

// The verdicts.
const (
	Same    Verdict = "same"
	Noise   Verdict = "noise"   // within the spread of the runs
	Changed Verdict = "changed" // the metric has no better direction, or the sides are not alike
	Better  Verdict = "better"
	Worse   Verdict = "worse"
)

// A Row compares the samples that have one set of labels.
type Row struct {
	Labels   []counts.Label
	Presence Presence
	Changes  []Change
	IsPart   bool // of a profile
	IsTotal  bool // of a profile
}

// A Side is a metric in one input: the median of its runs.
type Side struct {
	catalog.Result
	Runs   int
	Spread float64 // of the runs, as the percentage that the farthest is from the median; NaN for one run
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

// Tested reports whether the sides have a spread.
func (c *Change) Tested() bool { return !math.IsNaN(c.P) }

// Incomparable reports whether the sides rest on different formulas, of which one is not exact.
func (c *Change) Incomparable() bool {
	has := func(notes []catalog.Note, codes ...string) bool {
		return slices.ContainsFunc(notes, func(note catalog.Note) bool { return slices.Contains(codes, note.Code) })
	}
	return has(c.Notes, "different-formula") && (has(c.Old.Notes, "partial", "approximate") || has(c.New.Notes, "partial", "approximate"))
}

// Status is OK if both sides have a value.
func (c *Change) Status() catalog.Status {
	if c.New.Status != catalog.OK {
		return c.New.Status
	}
	return c.Old.Status
}

// AllNotes returns the notes of the comparison and of both sides. One that only a side has says which.
func (c *Change) AllNotes() []catalog.Note {
	notes := slices.Clone(c.Notes)
	for _, note := range c.Old.Notes {
		if !slices.Contains(c.New.Notes, note) {
			note.Message = "old: " + note.Message
		}
		notes = append(notes, note)
	}
	for _, note := range c.New.Notes {
		if !slices.Contains(c.Old.Notes, note) {
			notes = append(notes, catalog.Note{Code: note.Code, Message: "new: " + note.Message})
		}
	}
	return notes
}

// Metric compares the runs of a metric. unlike is why the sides do not rest on the same formula, or "".
func Metric(m *catalog.Metric, before, after []catalog.Result, unlike string) Change {
	c := Change{Percent: math.NaN(), P: math.NaN()}
	var a, b *benchmath.Sample
	c.Old, a = summarize(before)
	c.New, b = summarize(after)
	if c.Status() != catalog.OK {
		return c
	}
	if unlike != "" {
		c.Notes = append(c.Notes, catalog.Note{Code: "different-formula", Message: unlike})
	}
	difference := c.New.Value - c.Old.Value
	switch {
	case difference == 0:
		c.Percent = 0
	case c.Old.Value == 0:
		c.Notes = append(c.Notes, catalog.Note{Code: "zero-divisor", Message: "a change from 0 has no percentage"})
	default:
		c.Percent = 100 * difference / math.Abs(c.Old.Value)
	}
	c.test(a, b)
	switch {
	case difference == 0:
		c.Verdict = Same
	case c.Tested() && !c.Significant:
		c.Verdict = Noise
	case m.Better == "" || unlike != "":
		c.Verdict = Changed
	case (m.Better == "higher") == (difference > 0):
		c.Verdict = Better
	default:
		c.Verdict = Worse
	}
	return c
}

func (c *Change) test(a, b *benchmath.Sample) {
	steady := func(side, other Side) bool { return side.Spread == 0 && (other.Spread == 0 || other.Runs == 1) }
	exact := steady(c.Old, c.New) || steady(c.New, c.Old)
	switch stdErr := math.Hypot(c.Old.StdErr, c.New.StdErr); {
	case exact: // as a simulator's counts are, so any change is real
	case c.Old.Runs > 1 || c.New.Runs > 1:
		if c.P = benchmath.AssumeNothing.Compare(a, b).P; c.P >= alpha && leastP(c.Old.Runs, c.New.Runs) >= alpha {
			c.Notes = append(c.Notes, catalog.Note{Code: "few-runs", Message: "too few runs to tell a change from noise; make 4 or more on each side"})
		}
	case stdErr > 0: // perf stat -r gives only a mean and its error
		c.P = math.Erfc(math.Abs(c.New.Value-c.Old.Value) / stdErr / math.Sqrt2)
	}
	c.Significant = c.P < alpha
}

// leastP is the p-value of two sets of runs that do not overlap: 2 of the C(m+n, m) ways to rank them.
// benchmath warns only if both sets are small, but one run against six can show no change either.
func leastP(m, n int) float64 {
	p := 2.0
	for i := 1; i <= m; i++ {
		p *= float64(i) / float64(n+i)
	}
	return p
}

func summarize(runs []catalog.Result) (Side, *benchmath.Sample) {
	side := Side{Result: catalog.Result{Value: math.NaN(), Status: catalog.Missing, Coverage: 1}, Spread: math.NaN()}
	var values []float64
	for _, run := range runs {
		if run.Status != catalog.OK {
			continue
		}
		if values = append(values, run.Value); len(values) == 1 {
			side.Result = run
			continue
		}
		side.Coverage, side.StdErr = min(side.Coverage, run.Coverage), 0
		for _, note := range run.Notes {
			if !slices.Contains(side.Notes, note) {
				side.Notes = append(slices.Clip(side.Notes), note)
			}
		}
	}
	if side.Runs = len(values); side.Runs == 0 {
		if len(runs) > 0 {
			side.Result = runs[0]
		}
		return side, nil
	}
	if side.Runs < len(runs) {
		side.Notes = append(slices.Clip(side.Notes), catalog.Note{Code: "partial", Message: fmt.Sprintf("partial: only %d of %d runs have a value", side.Runs, len(runs))})
	}
	sample := benchmath.NewSample(values, &benchmath.Thresholds{CompareAlpha: alpha})
	if side.Runs > 1 {
		side.Value = benchmath.AssumeNothing.Summary(sample, 1-alpha).Center
		if side.Spread = max(side.Value-sample.Values[0], sample.Values[side.Runs-1]-side.Value); side.Spread > 0 {
			side.Spread *= 100 / math.Abs(side.Value)
		}
		if math.IsInf(side.Spread, 0) {
			side.Spread = math.NaN()
		}
	}
	return side, sample
}

// Size is how large a change is, for ordering: the amount for a count, and
// otherwise the percentage. It is -1 where that is not known.
func (c *Change) Size(isCount bool) float64 {
	orZero := func(v float64) float64 {
		if math.IsNaN(v) {
			return 0
		}
		return v
	}
	switch {
	case isCount:
		return math.Abs(orZero(c.New.Value) - orZero(c.Old.Value))
	case c.Status() != catalog.OK:
		return -1
	case math.IsNaN(c.Percent):
		return math.Inf(1)
	}
	return math.Abs(c.Percent)
}

// ByChange returns the indexes of the changes, the largest percentage first and noise last.
func ByChange(changes []Change) []int {
	order := make([]int, len(changes))
	for i := range order {
		order[i] = i
	}
	rank := func(i int) float64 {
		if c := &changes[i]; c.Verdict != Noise {
			return c.Size(false)
		}
		return 0
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(rank(b), rank(a)) })
	return order
}
