// Package analysis is the result of a job, in the one form that every output format draws.
//
// A result is a [Header], some [Row] values and a [Footer], or else a
// [Comparison]. The conclusions are reached here or before: which metrics form a
// tree, where its bottleneck is, and which caveats apply. A format only decides
// where to put them.
package analysis

import (
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/note"
)

// ShareMetric names the share that one part of a profile has of the whole.
const ShareMetric = "share_pct"

// A Header is what is known before the first row.
type Header struct {
	Catalog  string
	Version  string // of the catalog
	Inputs   []string
	Labels   []string
	Metrics  []catalog.Metric
	Groups   []catalog.Group
	Selected bool   // the user chose the metrics, so a table shows them all
	Profile  bool   // the rows are parts of one program
	Moment   string // the one of Labels that makes the rows a series in time, or ""
	SortedBy string // a metric, or ""

	// Setup has the settings that every input states alike, such as the CPU.
	Setup []label.Label

	Lacking []catalog.Metric // were selected too, but the input cannot give them
	// Averages has the columns of the input that a sum averages, though the catalog does not call them gauges.
	Averages map[string]bool
	// Totaller is nil unless the format draws totals and the rows can be added. WhyNoTotals may then say why not.
	Totaller    *Totaller
	WhyNoTotals string
	// Calls is nil unless the format draws the calls of a profile. Call it after the last row.
	Calls func() *Calls
}

// A Row is the results of one sample.
type Row struct {
	Labels  []label.Label
	Results []catalog.Result // one for each of Header.Metrics
	// Unbound marks the results that the sample's events cannot give, and that the user did not ask for by name.
	Unbound    []bool
	Violations []catalog.Violation
	// Spreads is nil, unless each result is a median of runs. Then it is as in [Side].
	Spreads []float64
	// Bases has the counts behind the results: one sample, or one for each run that was joined. It may be nil.
	Bases []Basis
}

// Clone returns a copy that outlives the evaluation of the next sample, and has no Bases.
// All its unbound results share one note, so that one footnote serves them.
func (r *Row) Clone() *Row {
	results := slices.Clone(r.Results)
	for i := range results {
		if r.Unbound[i] {
			results[i].Notes = []catalog.Note{{Code: note.MissingEvent, Message: "this sample lacks the events"}}
		} else {
			results[i].Notes = slices.Clone(results[i].Notes)
		}
	}
	return &Row{
		Labels:     slices.Clone(r.Labels),
		Results:    results,
		Unbound:    r.Unbound,
		Violations: slices.Clone(r.Violations),
		Spreads:    r.Spreads,
	}
}

// A Footer is what is known after the last row.
type Footer struct {
	Totals  []*Row   // of all samples, if they were summed as well
	LeftOut int      // how many rows --top left out
	Remarks []string // whole sentences, such as which metrics the input cannot give
}

// A Sink takes a result while it is being computed. Begin comes first and End last.
type Sink interface {
	Begin(header *Header) error
	// NewBuffer returns a buffer for one goroutine. It is safe for concurrent use.
	NewBuffer() Buffer
	End(footer Footer) error
}

// A Buffer gathers consecutive rows. Several buffers fill at once, and are
// flushed one at a time in the order of the input.
type Buffer interface {
	// Add takes a row, which is valid only during the call.
	Add(row *Row)
	// Flush hands the rows to the sink, and empties the buffer.
	Flush() error
}

// A ValueBuffer is a buffer for a format that shows only values, and says each caveat once.
type ValueBuffer interface {
	Buffer
	// AddValues takes the place of Add for a row of a long result that has full coverage, no gaps, and
	// no note that an earlier row of this buffer lacked. A value is NaN if there is none.
	AddValues(labels []label.Label, values []float64)
}
