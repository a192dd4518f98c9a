package job

import (
	"slices"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/analysis"
)

// offerTotals lets the sink form totals of its own, over rows and over calls, or says why the rows have none.
func (j *job) offerTotals(header *analysis.Header) {
	if j.spec.WithCalls && header.Profile {
		header.Calls = j.calls
	}
	if !j.spec.WithTotals {
		return
	}
	switch {
	case j.spec.Source.Overlaps():
		header.WhyNoTotals = analysis.OverlapsReason
	case j.spec.Source.Merge:
		header.WhyNoTotals = "the rows are means of several runs"
	default:
		header.Totaller = &analysis.Totaller{NewSum: j.newSumBy, Evaluate: j.selection.NewEvaluator().Evaluate}
	}
}

// newSumBy also keeps apart the samples whose labels give them different params.
func (j *job) newSumBy(labels []string) *counts.Sum {
	return j.inputs.NewSum(slices.Concat(labels, j.spec.Source.ParamLabels))
}
