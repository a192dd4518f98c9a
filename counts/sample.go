// Package counts reads performance counts from the files that tools write, and sums them.
//
// A [Reader] recognises the format from the content and gives a [Sample] for
// each interval, CPU, function or row. Whatever the format, a sample's events go
// to [catalog.Catalog.Compile] and its reading to [catalog.Program.Report]:
//
//	r, err := counts.NewReader(file, &counts.Options{Catalog: cat})
//	sample, err := r.Read()
//	prog, err := cat.Compile(sample.Events, nil)
//	report := prog.Report(sample.Reading)
//
// If an event was counted twice, the sample has the copy with the higher
// coverage. If the copies were in groups, as in perf's {cycles,A},{cycles,B},
// the sample also has each group's counts, under names such as "cycles (copy in
// group 5a3c19e0)", and Compile takes each metric from its own group.
//
// The counts of an uncore event are added over its units, such as memory
// channels. [Reader.Describe] says what the samples are.
//
// docs/inputs.md describes the formats.
package counts

import (
	"slices"
	"strconv"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/summary"
)

// A Label says where or when a sample was counted, such as cpu=CPU0.
type Label = struct{ Name, Value string }

// A Sample is the counts of one place and time. Times are in seconds, and
// elapsed time is the event duration_time.
//
// Counts from different privilege levels or kinds of core are never in one
// sample: the labels scope and pmu tell them apart, and the names of the events
// do not have those modifiers.
type Sample struct {
	Labels []Label
	// Events names the counts. Samples with the same events mostly share the
	// slice, so it must not be changed.
	Events []string
	catalog.Reading
	// Runs is how many runs the tool made to find StdErr, as with perf stat -r. It is 0 if that is not known.
	Runs int

	origin   *origin        // nil if no reader made it
	claim    *summary.Claim // nil unless it is a row of a table that calls itself a summary
	span     *stepSpan      // nil unless it is the difference of two cumulative readings that have times
	nestedBy string         // if another sample includes these counts, the label that tells the two apart
	inOrder  bool           // its time cannot come again in the same run, once a later one has come

	history *gaugeHistory // nil unless it is a total that has gauges
}

// Label returns the value of a label, or "".
func (s *Sample) Label(name string) string {
	for _, label := range s.Labels {
		if label.Name == name {
			return label.Value
		}
	}
	return ""
}

// Clone returns a copy that stays valid when the reader moves on.
func (s *Sample) Clone() *Sample {
	c := *s
	c.Labels = slices.Clone(s.Labels)
	c.Notes = slices.Clone(s.Notes)
	c.Counts = slices.Clone(s.Counts)
	c.Coverage = slices.Clone(s.Coverage)
	c.StdErr = slices.Clone(s.StdErr)
	c.Samples = slices.Clone(s.Samples)
	c.Gaps = slices.Clone(s.Gaps)
	return &c
}

// sameSlice reports whether a and b are one list in memory, which is how samples say that they have the same events.
func sameSlice(a, b []string) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }

// An Error is a fault in the input.
type Error struct {
	File    string // Options.Name
	Line    int    // from 1; 0 if the fault is in no one line
	Column  int    // the cell of a table's row, from 1; or 0
	Message string

	cause error
}

// Error returns "file:line:column: message", without the parts that are not known.
func (e *Error) Error() string {
	place := e.File
	for _, n := range []int{e.Line, e.Column} {
		if n > 0 {
			place += ":" + strconv.Itoa(n)
		}
	}
	return place + ": " + e.Message
}

// Unwrap returns the cause, such as [ErrLimit] or the error of the underlying reader, or nil.
func (e *Error) Unwrap() error { return e.cause }
