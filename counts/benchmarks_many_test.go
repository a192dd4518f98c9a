package counts_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/label"
)

// Two benchmarks with unequal numbers of values take turns, over several batches, and one run fails late.
func TestManyRunsKeepTheirNumbersAndCounts(t *testing.T) {
	const rounds = 1500
	var input strings.Builder
	for round := 1; round <= rounds; round++ {
		fmt.Fprintf(&input, "BenchmarkA %d 0 ns/op\nBenchmarkB %[1]d 0 ns/op 3 B/op\n", round)
	}
	input.WriteString("--- FAIL: BenchmarkA\n    no disk\nFAIL\n")
	samples := read(t, input.String(), counts.Options{})
	if len(samples) != 2*rounds+1 {
		t.Fatalf("got %d samples", len(samples))
	}
	for i, sample := range samples[:2*rounds] {
		round := i/2 + 1
		isB := label.Value(sample.Labels, label.Benchmark) == "B"
		hasRun := label.Value(sample.Labels, label.Run) == strconv.Itoa(round)
		hasCounts := sample.Counts[0] == float64(round) && (!isB || sample.Counts[2] == float64(3*round))
		if !hasRun || !hasCounts || sample.Notes != nil {
			t.Fatalf("sample %d is %v %v %v", i, sample.Labels, sample.Counts, sample.Notes)
		}
	}
	failed := samples[2*rounds]
	if len(failed.Notes) == 0 || failed.Notes[0].Message != "benchmark A failed: no disk" {
		t.Errorf("the failed run has the notes %v", failed.Notes)
	}
}
