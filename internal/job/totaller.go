package job

import (
	"slices"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/analysis"
)

// offerTotals lets the sink form totals of its own, or says why the rows have none.
func (j *job) offerTotals(header *analysis.Header) {
	switch {
	case !j.spec.WithTotals:
	case j.spec.Source.Inclusive:
		header.WhyNoTotals = "inclusive costs overlap, so they cannot be added"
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
