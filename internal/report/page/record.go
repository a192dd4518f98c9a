package page

import (
	"slices"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/list"
)

// A record is a row in the little memory that a page needs for it.
type record struct {
	labels  []label.Label
	values  []float64 // by metric, as the next three are
	marks   []int32
	stdErrs []float64 // nil if it has none
	spreads []float64 // likewise
	verdict int32
	runs    []run

	maybeSummary *counts.Sample // nil unless it may turn out to be a summary of other rows
	isNested     bool
	series       int
	time         float64 // NaN if it has none
	ordinal      int     // its place in the input
}

// A run is the counts behind a row, and the program that was run on them.
type run struct {
	Program int          `json:"program"`
	Counts  exactNumbers `json:"counts"`
}

// newRecord copies a row. It leaves out the counts if their program would be one more than mostPrograms.
func (g *glossary) newRecord(row *analysis.Row, mostPrograms int) *record {
	r := &record{
		labels:  slices.Clone(row.Labels),
		values:  make([]float64, len(row.Results)),
		marks:   make([]int32, len(row.Results)),
		spreads: row.Spreads,
		verdict: g.verdictOf(row),
	}
	results := g.resultsWithInvariants(row)
	for i := range results {
		result := &results[i]
		r.values[i] = result.Value
		r.marks[i] = g.markOf(i, result)
		if result.StdErr > 0 {
			if r.stdErrs == nil {
				r.stdErrs = make([]float64, len(row.Results))
			}
			r.stdErrs[i] = result.StdErr
		}
	}
	for _, basis := range row.Bases {
		if program, ok := g.programOf(basis.Program, mostPrograms); ok {
			r.runs = append(r.runs, run{Program: program, Counts: slices.Clone(basis.Sample.Counts)})
		}
	}
	return r
}

// size is how many numbers the record adds to the page.
func (r *record) size() int {
	size := len(r.values)
	for _, each := range r.runs {
		size += len(each.Counts)
	}
	return size
}

// keepOnly drops the counts, and all but these metrics.
func (r *record) keepOnly(metrics []int) {
	r.values = list.Pick(r.values, metrics)
	r.marks = list.Pick(r.marks, metrics)
	r.stdErrs = list.Pick(r.stdErrs, metrics)
	r.spreads = list.Pick(r.spreads, metrics)
	r.runs = nil
}

// isApart reports whether sums leave the row out. It is certain only when the input has ended.
func (r *record) isApart() bool {
	if r.maybeSummary == nil {
		return r.isNested
	}
	isSummary, _ := r.maybeSummary.IsSummary()
	return isSummary
}
