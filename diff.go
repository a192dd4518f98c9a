package metricc

import (
	"cmp"
	"io"
	"iter"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/compare"
	"example.com/metricc.git/internal/report"
)

// A Comparison is how the metrics of two inputs differ.
type Comparison struct {
	// OK is false where the command exits with 1: a gate failed, a metric that
	// was asked for has no value, or a file in the folders could not be compared.
	// A change for the worse does not make it false, unless it fails a gate.
	OK bool
	// Failures says, for the first few rows that failed a gate, which condition that was and with what values.
	Failures []string

	result *analysis.Comparison // nil if the inputs give no metric
	output report.Options
}

// A Verdict is what a change amounts to. It is "" if a side has no value.
type Verdict string

// The verdicts. A later version may add more, so a switch on them needs a default.
const (
	Same    Verdict = "same"    // the values are equal
	Noise   Verdict = "noise"   // within the spread of the runs, or within Options.Tolerance
	Changed Verdict = "changed" // no direction is better, the sides are not alike, or a gap could reverse it
	Better  Verdict = "better"  // it moved in the direction of the metric's Better
	Worse   Verdict = "worse"   // it moved against that direction
)

// A Change is one metric of the samples that have one set of labels. Its slices are shared; do not change them.
//
// It may hold NaN, which encoding/json refuses. For JSON, write the comparison in the format [JSON].
type Change struct {
	Labels []counts.Label
	Metric string // its name
	// Old and New are in the metric's unit, and are the medians if there are repeats. If an input lacks the
	// row, its side is Missing, and a note says so. A function that a profile lacks has a cost of 0 instead.
	Old, New catalog.Result
	Percent  float64 // of the old value; NaN if a side has no value, or the old one is 0
	P        float64 // the p-value; NaN if there was no spread to test against
	Verdict  Verdict
	Notes    []catalog.Note // on the comparison itself
}

// Diff reads an old and a new input, compares their metrics, and judges the conditions of FailIf. opts may be nil.
// The inputs may be two folders, named without a Reader. Their files are paired by name, under the label input.
func Diff(before, after Input, opts *Options) (*Comparison, error) {
	opts = cmp.Or(opts, &Options{})
	output, err := opts.Output.options()
	if err != nil {
		return nil, err
	}
	reading, err := opts.source([]Input{before, after}, output)
	if err != nil {
		return nil, err
	}
	spec := compare.Spec{
		Old:           before.Name,
		New:           after.Name,
		OldReader:     before.Reader,
		NewReader:     after.Reader,
		Source:        reading,
		Select:        opts.request(),
		Order:         opts.order(output.Format),
		FailIf:        opts.FailIf,
		Tolerance:     opts.Tolerance,
		AllowAdded:    opts.AllowAdded,
		AllowRemoved:  opts.AllowRemoved,
		WorstFirst:    output.Format.ForPeople(),
		HideUnchanged: output.Format.ForPeople() && opts.Top == 0,
		KeepBases:     output.Format.ShowsFormulas(),
	}
	output = output.WithJournal(spec.Flags())
	spec.Source.Remark = output.Remark
	outcome, err := compare.Run(spec)
	if err != nil {
		return nil, err
	}
	output.NoteFailures(outcome.Failures)
	return &Comparison{
		OK:       outcome.Failures == nil && outcome.HasValues,
		Failures: outcome.Failures,
		result:   outcome.Comparison,
		output:   output,
	}, nil
}

// Write writes the comparison as Options.Output says. It writes nothing if the inputs give no metric.
func (c *Comparison) Write(w io.Writer) error {
	if c.result == nil {
		return nil
	}
	return report.WriteComparison(w, c.output, c.result)
}

// Changes yields each metric of each row that Options.Top keeps, so set that to [AllRows] to be sure of every row.
// The rows come in the order of Write. The total of two profiles comes last, without labels.
func (c *Comparison) Changes() iter.Seq[Change] {
	return func(yield func(Change) bool) {
		if c.result == nil {
			return
		}
		for pair := range c.result.Pairs.All() {
			if !c.yieldPair(pair, yield) {
				return
			}
		}
		if c.result.Total != nil {
			c.yieldPair(c.result.Total, yield)
		}
	}
}

func (c *Comparison) yieldPair(pair *analysis.Pair, yield func(Change) bool) bool {
	for i, change := range pair.Changes {
		if change.Foreign {
			continue
		}
		goesOn := yield(Change{
			Labels:  pair.Labels,
			Metric:  c.result.Header.Metrics[i].Name,
			Old:     withReason(change.Old.Result, pair.Presence == analysis.Added, "the old input lacks this row"),
			New:     withReason(change.New.Result, pair.Presence == analysis.Removed, "the new input lacks this row"),
			Percent: change.Percent,
			P:       change.P,
			Verdict: Verdict(change.Verdict),
			Notes:   change.Notes,
		})
		if !goesOn {
			return false
		}
	}
	return true
}

// withReason says why the absent side of a pair has no value. The formats show the pair's presence instead.
func withReason(side catalog.Result, isAbsent bool, reason string) catalog.Result {
	if isAbsent && side.Status == catalog.Missing && len(side.Notes) == 0 {
		side.Notes = []catalog.Note{{Code: catalog.NoteMissingEvent, Message: reason}}
	}
	return side
}
