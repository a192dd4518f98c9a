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

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/label"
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
	return label.Value(s.Labels, name)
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

// IsSummary reports whether the sample is a row of a table that summarises other
// rows, such as a total, a subtotal or a mean. Such a row should not be added to the
// others, or judged as one of them.
//
// A label such as host=Total only raises the question, and the numbers decide it. So
// for such a row, certain is false until its reader has ended; a [Sample.Clone] can
// be asked then. For any other sample the answer is false and certain at once.
func (s *Sample) IsSummary() (isSummary, certain bool) {
	if s.claim == nil {
		return false, true
	}
	if !s.claim.IsFinal() {
		return false, false
	}
	return s.claim.Verdict(), true
}
