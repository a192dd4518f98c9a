// Package verdict says whether the change in one metric is noise, or for the better or the worse.
//
// Repeated runs are compared by their medians and a Mann-Whitney U test. Single results that have a standard
// error get a z-test if they come from sampled profiles, and otherwise Welch's t-test.
package verdict

import (
	"fmt"
	"math"
	"slices"

	"golang.org/x/perf/benchmath"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/note"
	"example.com/metricc.git/internal/repeats"
)

// The values of catalog.Metric.Better.
const (
	LowerIsBetter  = "lower"
	HigherIsBetter = "higher"
)

// alpha is the p-value below which a change is more than noise.
const alpha = 0.05

// A Summary has the results of one metric on one side.
type Summary struct {
	analysis.Side
	values []float64 // sorted
	// toolRuns is how many runs the tool made to find StdErr, or 0 if that is not known.
	toolRuns int
}

// Criteria are what the comparison of one metric rests on, besides its runs.
type Criteria struct {
	Metric    *catalog.Metric
	Unlike    []catalog.Note // why the sides are not alike, or nil
	Tolerance float64        // in percent
	IsSampled bool           // the sides are sampled profiles
}

// Compare gives the change between two sides its percentage, its p-value and its verdict.
func (c Criteria) Compare(oldRuns, newRuns Summary) analysis.Change {
	change := analysis.Change{Old: oldRuns.Side, New: newRuns.Side, Percent: math.NaN(), P: math.NaN()}
	if change.Status() != catalog.OK {
		return change
	}
	change.Notes = slices.Clip(c.Unlike)
	difference := change.New.Value - change.Old.Value
	switch {
	case difference == 0:
		change.Percent = 0
	case change.Old.Value == 0:
		addNote(&change, note.ZeroDivisor, "a change from 0 has no percentage")
	default:
		change.Percent = 100 * difference / math.Abs(change.Old.Value)
	}
	c.setPValue(&change, oldRuns, newRuns)
	if hasTooFewRuns(&change) && !c.tolerates(&change) {
		addNote(&change, note.FewRuns, "too few runs to tell a change from noise; make 4 or more on each side")
	}
	change.Verdict = c.verdictOf(&change)
	return change
}

// verdictOf takes a change that has both values, and its p-value if there is one.
func (c Criteria) verdictOf(change *analysis.Change) analysis.Verdict {
	hasRisen := change.New.Value > change.Old.Value
	switch {
	case change.New.Value == change.Old.Value:
		return analysis.Same
	case c.isNoise(change):
		return analysis.Noise
	case c.Metric.Better == "" || c.Unlike != nil || !isDirectionSure(change):
		return analysis.Changed
	case hasRisen && c.Metric.Better == HigherIsBetter, !hasRisen && c.Metric.Better == LowerIsBetter:
		return analysis.Better
	}
	return analysis.Worse
}

// isNoise reports whether a change is within the tolerance, or was tested and is not significant.
func (c Criteria) isNoise(change *analysis.Change) bool {
	return c.tolerates(change) || change.Tested() && !change.Significant
}

func (c Criteria) tolerates(change *analysis.Change) bool {
	return math.Abs(change.Percent) < c.Tolerance
}

// hasTooFewRuns reports whether the runs were tested, and no values of theirs could have been significant.
func hasTooFewRuns(change *analysis.Change) bool {
	hasRepeats := change.Old.Runs > 1 || change.New.Runs > 1
	return hasRepeats && change.P >= alpha && leastP(change.Old.Runs, change.New.Runs) >= alpha
}

// isDirectionSure is false if a gap in the data could turn a rise into a fall, or a fall into a rise.
func isDirectionSure(change *analysis.Change) bool {
	lower, higher := change.Old, change.New
	if higher.Value < lower.Value {
		lower, higher = higher, lower
	}
	cannotRise := !lower.Incomplete || lower.Bound == catalog.UpperBound
	cannotFall := !higher.Incomplete || higher.Bound == catalog.LowerBound
	return cannotRise && cannotFall
}

func addNote(change *analysis.Change, code, message string) {
	change.Notes = append(change.Notes, catalog.Note{Code: code, Message: message})
}

// setPValue gives the change its p-value, if the sides have a spread to test it against.
func (c Criteria) setPValue(change *analysis.Change, before, after Summary) {
	switch {
	case isDeterministic(before, after):
		return // any change is real
	case before.Runs > 1 || after.Runs > 1:
		change.P = uTest(before, after)
		noteUnevenTies(change, before, after)
	case before.StdErr == 0 && after.StdErr == 0:
		return // there is no spread to test against
	case c.IsSampled:
		change.P = zTest(before, after)
	default: // perf stat -r gives only a mean and its error
		change.P = welch(before, after)
	}
	change.Significant = change.P < alpha
}

// uTest returns benchstat's p-value of the Mann-Whitney U test.
func uTest(first, second Summary) float64 {
	p := benchmath.AssumeNothing.Compare(first.sample(), second.sample()).P
	return min(p, 1) // with many ties, doubling the tail can give more than 1
}

// noteUnevenTies adds a note if benchstat's p-value and the exact one are on different sides of alpha. With ties and
// unequal numbers of runs, benchstat's is exact only if the lower side comes first. So a fall is tested again, swapped.
func noteUnevenTies(change *analysis.Change, before, after Summary) {
	if before.Runs == after.Runs || after.Value >= before.Value {
		return
	}
	exact := uTest(after, before)
	isSignificant := change.P < alpha
	shouldBeSignificant := exact < alpha
	if isSignificant != shouldBeSignificant {
		message := fmt.Sprintf("the sides have tied values and unequal numbers of runs, so the p-value is rough; "+
			"an exact test gives p=%.3f", exact)
		addNote(change, note.Approximate, message)
	}
}

// isDeterministic reports whether there are repeats, and those of each side are all equal, as a simulator's are.
func isDeterministic(before, after Summary) bool {
	hasRepeats := before.Runs > 1 || after.Runs > 1
	return hasRepeats && !before.varies() && !after.varies()
}

func (r Summary) varies() bool { return r.Runs > 1 && r.Spread != 0 }

// leastP is the p-value of two sets of runs that do not overlap: 2 of the C(m+n, m) ways to rank them.
// benchmath warns only if both sets are small, but one run against six cannot show a change either.
func leastP(m, n int) float64 {
	p := 2.0
	for i := 1; i <= m; i++ {
		p *= float64(i) / float64(n+i)
	}
	return p
}

// Summarize takes the median of the results of one metric. toolRuns is Sample.Runs, or 0.
func Summarize(results []catalog.Result, toolRuns int) Summary {
	median, values := repeats.Median(results)
	return Summary{Side: median, values: values, toolRuns: toolRuns}
}

func (r Summary) sample() *benchmath.Sample {
	return benchmath.NewSample(r.values, &benchmath.Thresholds{CompareAlpha: alpha})
}
