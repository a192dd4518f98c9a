// Package suite has what the readers of benchmark results share.
//
// A reader gathers a [Result] for each run of each benchmark, with the values as
// its tool prints them, which is mostly for one operation. [Build] numbers the runs
// and multiplies each cost by the operations. The records then hold plain counts,
// so a sum over runs or benchmarks followed by a division is right. A value that
// cannot be turned into a count, such as a rate, stays as it is and is declared an average.
//
// json.go finds and walks the JSON of three tools, and prefix.go removes what a CI log puts before each line.
package suite

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/failure"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/note"
	"example.com/metricc.git/internal/phrase"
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

// A builder turns results into records.
type builder struct {
	ctx   *record.Context
	suite record.Suite

	records  []record.Record
	roles    map[string]label.Role
	runs     map[string]int      // so far, by the key of a benchmark's labels
	reported map[string]bool     // the benchmarks in suite.Unmeasured, by outcome and key
	lists    map[string][]string // of events, so that records share them
	meanings map[string]record.Meaning
	isOwn    map[string]bool // the names in suite.OwnCounters
}

// Build returns the source of the results. It warns of each benchmark that has a run without values.
// It uses up the results.
func Build(ctx *record.Context, results []Result, setup []record.Setting) (*record.Source, error) {
	if len(results) == 0 {
		return nil, errors.New("there are no results of benchmarks")
	}
	b := &builder{
		ctx:      ctx,
		records:  make([]record.Record, 0, len(results)),
		suite:    record.Suite{Averages: map[string]string{}},
		roles:    map[string]label.Role{},
		runs:     map[string]int{},
		reported: map[string]bool{},
		lists:    map[string][]string{},
		meanings: map[string]record.Meaning{},
		isOwn:    map[string]bool{},
	}
	for i := range results {
		b.add(&results[i])
		results[i] = Result{} // so that its values can be freed
		if len(b.lists) > maxEventLists {
			return nil, overLimit(maxEventLists, "different sets of counters")
		}
		if len(b.roles) > maxValues {
			return nil, overLimit(maxValues, "names of labels")
		}
	}
	source := record.Whole(b.records)
	source.Roles = b.roles
	source.Facts = record.Facts{Setup: setup, Suite: &b.suite}
	return source, nil
}

func (b *builder) add(result *Result) {
	key := string(label.AppendKey(nil, result.Labels))
	var r record.Record
	switch result.Outcome {
	case Measured:
		r = b.measured(result)
	case Skipped:
		b.reportUnmeasured(key, result)
		return
	case Failed, Lost:
		r = withoutCounts(b.reportUnmeasured(key, result))
	}
	for _, l := range result.Labels {
		b.roles[l.Name] = label.Stage // benchmarks run one after another, even if a param is named cpu or time
	}
	b.runs[key]++
	run := record.Label{Name: label.Run, Value: strconv.Itoa(b.runs[key])}
	r.Labels = slices.Concat(result.Labels, []record.Label{run})
	r.Events = b.sharedList(r.Events)
	b.records = append(b.records, r)
}

// sharedList returns the one copy of a list of events that all records with those events use.
func (b *builder) sharedList(events []string) []string {
	key := list.Key(events)
	if b.lists[key] == nil {
		b.lists[key] = slices.Clip(events)
	}
	return b.lists[key]
}

// reportUnmeasured warns of a run without values, once for each benchmark, and returns the warning.
func (b *builder) reportUnmeasured(key string, result *Result) string {
	message := subjectOf(result.Labels) + " " + string(result.Outcome)
	if result.Reason != "" {
		message += ": " + shortened(result.Reason)
	}
	outcomeAndKey := string(result.Outcome) + key
	if !b.reported[outcomeAndKey] {
		b.reported[outcomeAndKey] = true
		b.ctx.Warn("%s", message)
		unmeasured := record.Unmeasured{Labels: result.Labels, Skipped: result.Outcome == Skipped, Message: message}
		b.suite.Unmeasured = append(b.suite.Unmeasured, unmeasured)
	}
	return message
}

// subjectOf names a benchmark, as in "benchmark Join-2 (pkg=text)".
func subjectOf(labels []record.Label) string {
	name := label.Value(labels, label.Benchmark)
	if name == "" {
		return strings.TrimSpace("the run of " + phrase.Printable(label.Value(labels, label.Pkg)))
	}
	subject := "benchmark " + phrase.Printable(name)
	others := slices.DeleteFunc(slices.Clone(labels), func(l record.Label) bool {
		return l.Name == label.Benchmark || l.Value == name // a CSV may repeat it in the label name
	})
	if len(others) > 0 {
		subject += " (" + label.Describe(others) + ")"
	}
	return subject
}

// shortened makes a tool's message fit in a sentence of ours.
func shortened(message string) string {
	const longest = 200
	message = strings.Join(strings.Fields(message), " ")
	if len(message) > longest {
		message = strings.ToValidUTF8(message[:longest], "") + "…"
	}
	return phrase.Printable(message)
}

// withoutCounts returns the record of a run that failed. No gate can be decided on it.
func withoutCounts(why string) record.Record {
	r := record.Record{Events: []string{eventname.Operations, eventname.WallTime}}
	for column := range r.Events {
		r.Counts = append(r.Counts, math.NaN())
		r.Notes = append(r.Notes, note.OnColumn{Column: column, Code: note.MissingEvent, Message: why})
	}
	return r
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
