// Package suite has what the readers of benchmark results share.
//
// A reader gathers a [Result] for each run of each benchmark, with the values as
// its tool prints them, which is mostly for one operation. A [Builder] numbers the runs
// and multiplies each cost by the operations. The records then hold plain counts,
// so a sum over runs or benchmarks followed by a division is right. A value that
// cannot be turned into a count, such as a rate, stays as it is and is declared an average.
//
// json.go finds and walks the JSON of three tools, and prefix.go removes what a CI log puts before each line.
package suite

import (
	"maps"
	"slices"
	"strings"

	"example.com/metricc.git/internal/failure"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/label"
)

// The limits on one input.
const (
	maxResults    = 1_000_000
	maxValues     = 1000 // of one result
	maxAllValues  = 10_000_000
	maxEventLists = 1000
)

// A Result is one run of one benchmark.
type Result struct {
	Labels     []record.Label // all but run
	Operations float64        // 0 if the tool gives only the means of an operation
	Values     []Value

	Outcome Outcome
	Reason  string // for an outcome other than Measured; it may be ""
}

// An Outcome says whether a run has values.
type Outcome string

// The outcomes. Each of those without values continues a sentence that starts with the benchmark's name.
const (
	Measured Outcome = ""
	Failed   Outcome = "failed"
	Skipped  Outcome = "was skipped"
	Lost     Outcome = "has no result"
)

// Results are those of one input. The zero value is empty.
type Results struct {
	List []Result
	size Size
}

// Add adds a result, and fails if that goes past a limit.
func (r *Results) Add(result Result) error {
	r.List = append(r.List, result)
	return r.size.Add(len(result.Values) + len(result.Labels))
}

// A Size counts the results of one input and their values, for the limits. The zero value is empty.
type Size struct{ results, values int }

// Add counts a result that has so many values, and fails if that goes past a limit.
func (s *Size) Add(values int) error {
	s.results++
	s.values += values
	if s.results > maxResults {
		return overLimit(maxResults, "results of benchmarks")
	}
	if err := CheckValues(values); err != nil {
		return err
	}
	if s.values > maxAllValues {
		return overLimit(maxAllValues, "values and labels of benchmarks")
	}
	return nil
}

// CheckValues refuses one result that has more values than the limit.
func CheckValues(values int) error {
	if values > maxValues {
		return overLimit(maxValues, "values and labels in one result")
	}
	return nil
}

func overLimit(limit int, what string) error {
	return failure.Errorf(failure.ErrLimit, "more than the limit of %d %s", limit, what)
}

// Param returns the label for a parameter that the benchmark's author named.
// A name that has a meaning of its own gets "param_" in front.
func Param(name, value string) record.Label {
	switch strings.ToLower(name) {
	case "", label.Benchmark, label.Run, label.Input, label.Scope, label.PMU:
		name = "param_" + name
	}
	return record.Label{Name: name, Value: value}
}

// Labels returns the labels of a benchmark: its name, and then its parameters in the order of their names.
func Labels(benchmark string, params map[string]string) []record.Label {
	labels := []record.Label{{Name: label.Benchmark, Value: benchmark}}
	for _, name := range slices.Sorted(maps.Keys(params)) {
		labels = append(labels, Param(name, params[name]))
	}
	return labels
}
