package compare

import (
	"cmp"
	"math"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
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
