package compare

import (
	"regexp"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/compare/side"
	"example.com/metricc.git/internal/input/format"
	"example.com/metricc.git/internal/label"
)

// isSuite reports whether both sides have the runs of benchmarks.
func (f *filePair) isSuite() bool { return f.old.Inputs.IsSuite() && f.new.Inputs.IsSuite() }

// findFailures returns a sentence for each benchmark that failed on the new side, and remembers their labels.
// One that failed only on the old side just has no old value. Call it when the samples are matched.
func (f *filePair) findFailures() []string {
	if f.new.IsAbsent {
		return nil
	}
	var sentences []string
	f.failed = map[string]bool{}
	for _, each := range f.new.Inputs.Unmeasured() {
		if !each.Skipped && f.new.Inputs.MayKeep(each.Labels) {
			f.failed[side.Key(f.new.Matched(each.Labels))] = true
			sentences = append(sentences, f.spec.New+": "+each.Message)
		}
	}
	return sentences
}

// hasFailed reports whether the benchmark of these labels failed in a run of the new side.
func (f *filePair) hasFailed(labels []counts.Label) bool {
	return len(f.failed) > 0 && f.failed[side.Key(labels)]
}

// mayBeCutOff reports whether a row of this presence may be absent only because the new output stopped early.
// If the old output lacks its closing line too, both have been through a filter such as grep.
func (f *filePair) mayBeCutOff(presence analysis.Presence) bool {
	return presence == analysis.Removed && f.new.Inputs.MayLackBenchmarks() && !f.old.Inputs.MayLackBenchmarks()
}

// differsInProcs reports whether an added and a removed benchmark differ only in Go's ending for GOMAXPROCS, as in -8.
func (f *filePair) differsInProcs() bool {
	if f.old.Inputs.Format() != format.GoBench {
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
