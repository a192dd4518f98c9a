// Package repeats turns the results of several runs into one: their median, or the
// levels of top-down that each run added.
package repeats

import (
	"fmt"
	"math"
	"slices"

	"golang.org/x/perf/benchmath"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/note"
)

// Median returns the median of the results that have a value, with all their notes, and those values, sorted.
func Median(results []catalog.Result) (analysis.Side, []float64) {
	median := analysis.Side{Spread: math.NaN()}
	median.Result = catalog.Result{Value: math.NaN(), Status: catalog.Missing, Coverage: 1}
	var values []float64
	flagged := 0
	for _, result := range results {
		if result.Status != catalog.OK {
			continue
		}
		add(&median, result)
		values = append(values, result.Value)
		if result.Flagged {
			flagged++
		}
	}
	if median.Runs == 0 {
		if len(results) > 0 {
			median.Result = results[0] // it has the reason
		}
		return median, nil
	}
	if median.Runs < len(results) {
		message := fmt.Sprintf("partial: only %d of %d runs have a value", median.Runs, len(results))
		addNote(&median.Result, catalog.Note{Code: note.Partial, Message: message})
	}
	slices.Sort(values)
	if median.Runs > 1 {
		const anyConfidence = 0.95 // only the centre is used
		sample := benchmath.NewSample(values, &benchmath.DefaultThresholds)
		median.Value = benchmath.AssumeNothing.Summary(sample, anyConfidence).Center
		median.Values = values
		median.Spread = spread(values, median.Value)
		median.Flagged = 2*flagged >= median.Runs
	}
	return median, values
}

func add(median *analysis.Side, result catalog.Result) {
	median.Runs++
	if median.Runs == 1 {
		median.Result = result
		return
	}
	addBound(&median.Result, result)
	median.Coverage = min(median.Coverage, result.Coverage)
	median.StdErr = 0 // the spread of the runs takes its place
	for _, n := range result.Notes {
		addNote(&median.Result, n)
	}
}

// addBound keeps a bound only if no run can be off the other way. The median is then off in that direction, if at all.
func addBound(median *catalog.Result, result catalog.Result) {
	switch {
	case isExact(*median):
		median.Bound = result.Bound
	case !isExact(result) && result.Bound != median.Bound:
		median.Bound = ""
		median.Incomplete = true
	}
	median.Incomplete = median.Incomplete || result.Incomplete
}

func isExact(result catalog.Result) bool { return result.Bound == "" && !result.Incomplete }

func addNote(result *catalog.Result, n catalog.Note) {
	if !slices.Contains(result.Notes, n) {
		result.Notes = append(slices.Clip(result.Notes), n) // results share their notes, so this must copy
	}
}

// spread returns how far the farthest of the sorted values is from their median, in percent of it.
func spread(sorted []float64, median float64) float64 {
	farthest := max(median-sorted[0], sorted[len(sorted)-1]-median)
	if farthest == 0 {
		return 0
	}
	percent := farthest * (100 / math.Abs(median))
	if math.IsInf(percent, 0) {
		return math.NaN()
	}
	return percent
}
