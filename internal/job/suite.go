package job

import "example.com/metricc.git/internal/repeats"

// joinRunsOfBenchmarks makes the sink take medians, unless the user sums, sorts or cuts the rows.
// The gates still judge each run.
func (j *job) joinRunsOfBenchmarks() {
	areRowsAsRead := !j.spec.Source.Sums() && j.sortIndex == unsorted && j.top == 0
	if j.spec.JoinsRuns && areRowsAsRead && j.inputs.IsSuite() && j.inputs.HasRepeatedBenchmarks() {
		j.sink = repeats.BenchmarkMedians(j.sink)
	}
}

// failOnHiddenFailures fails the gates for each benchmark that failed, if the samples were summed.
// The sample of such a run has no counts, so it would fail every gate, but a sum hides it among the other runs.
func (j *job) failOnHiddenFailures() {
	if len(j.gates) == 0 || !j.spec.Source.Sums() {
		return
	}
	for _, each := range j.inputs.Unmeasured() {
		if !each.Skipped && j.inputs.MayKeep(each.Labels) {
			j.failures.Add("--fail-if cannot be decided, since " + each.Message)
		}
	}
}
