package compare

import (
	"cmp"
	"math"
	"regexp"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/input/format"
	"example.com/metricc.git/internal/label"
)

// isSuite reports whether both sides have the runs of benchmarks.
func (f *filePair) isSuite() bool { return f.old.inputs.IsSuite() && f.new.inputs.IsSuite() }

// findFailures returns a sentence for each benchmark that failed on the new side, and remembers their labels.
// One that failed only on the old side just has no old value. Call it when the samples are matched.
func (f *filePair) findFailures() []string {
	if f.new.isAbsent {
		return nil
	}
	var sentences []string
	f.failed = map[string]bool{}
	for _, each := range f.new.inputs.Unmeasured() {
		if !each.Skipped && f.new.inputs.MayKeep(each.Labels) {
			f.failed[matchKey(f.new.matched(each.Labels))] = true
			sentences = append(sentences, f.spec.New+": "+each.Message)
		}
	}
	return sentences
}

// hasFailed reports whether the benchmark of these labels failed in a run of the new side.
func (f *filePair) hasFailed(labels []counts.Label) bool {
	return len(f.failed) > 0 && f.failed[matchKey(labels)]
}

// mayBeCutOff reports whether a row of this presence may be absent only because the new output stopped early.
// If the old output lacks its closing line too, both have been through a filter such as grep.
func (f *filePair) mayBeCutOff(presence analysis.Presence) bool {
	return presence == analysis.Removed && f.new.inputs.MayLackBenchmarks() && !f.old.inputs.MayLackBenchmarks()
}

// differsInProcs reports whether an added and a removed benchmark differ only in Go's ending for GOMAXPROCS, as in -8.
func (f *filePair) differsInProcs() bool {
	if f.old.inputs.Format() != format.GoBench {
		return false
	}
	seen := map[string]analysis.Presence{}
	ending := regexp.MustCompile(`-\d+$`)
	for i := range f.matches {
		m := &f.matches[i]
		stem := ending.ReplaceAllString(label.Value(f.labelsOf(m), label.Benchmark), "")
		presence, isSeen := seen[stem]
		if isSeen && presence != m.presence() {
			return true
		}
		seen[stem] = m.presence()
	}
	return false
}

// keepRuns keeps each sample of a suite as it is. Its reader has numbered the runs, so there is nothing to sum.
func (s *side) keepRuns(path string) error {
	return s.inputs.Each(func(sample *counts.Sample) error {
		if len(s.runs) == maxSamples {
			return tooManySamples(path)
		}
		s.keep(sample.Clone())
		return nil
	})
}

// undoRounding makes those values of two sides equal that differ only by rounding. A benchmark's time is
// multiplied by its operations and divided again, which must neither make a change nor break a tie in the test.
func undoRounding(before, after []catalog.Result) {
	const rounding = 1e-14 // relative; some tens of the last bit
	var values []*float64
	for _, results := range [][]catalog.Result{before, after} {
		for i := range results {
			if results[i].Status == catalog.OK {
				values = append(values, &results[i].Value)
			}
		}
	}
	slices.SortFunc(values, func(a, b *float64) int { return cmp.Compare(*a, *b) })
	for i := 1; i < len(values); i++ {
		lower := *values[i-1]
		if *values[i]-lower <= rounding*math.Abs(lower) {
			*values[i] = lower
		}
	}
}
