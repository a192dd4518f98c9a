package page

import (
	"math"
	"slices"
	"strconv"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/number"
	"example.com/metricc.git/internal/phrase"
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

// A table is records by column. A column in which all the rows are alike may have only one entry.
type table struct {
	Size     int            `json:"size"`
	Labels   []labelColumn  `json:"labels"`
	Columns  map[int]column `json:"columns"` // by metric; it may lack some
	Verdicts []int32        `json:"verdicts"`
	Runs     [][]run        `json:"runs,omitempty"`
	Apart    []int          `json:"apart,omitempty"` // the rows that sums leave out

	Series []int        `json:"series,omitempty"`
	Times  exactNumbers `json:"times,omitempty"`
}

type labelColumn struct {
	Name   string   `json:"name"`
	Values []string `json:"values"`
}

type column struct {
	Values  roundedNumbers `json:"values"`
	Marks   []int32        `json:"marks"`
	StdErrs roundedNumbers `json:"stdErrs,omitempty"`
	Spreads roundedNumbers `json:"spreads,omitempty"`
}

// tableOf takes the names of the labels to show, and the metrics that the records have.
func tableOf(records []*record, labels []string, metrics []int) *table {
	t := &table{Size: len(records), Labels: []labelColumn{}, Columns: map[int]column{}}
	for _, name := range labels {
		values := columnOf(records, func(r *record) string { return phrase.Printable(label.Value(r.labels, name)) })
		t.Labels = append(t.Labels, labelColumn{Name: phrase.Printable(name), Values: values})
	}
	for i, metric := range metrics {
		t.Columns[metric] = column{
			Values:  columnOf(records, func(r *record) float64 { return r.values[i] }),
			Marks:   columnOf(records, func(r *record) int32 { return r.marks[i] }),
			StdErrs: optionalColumnOf(records, i, func(r *record) []float64 { return r.stdErrs }),
			Spreads: optionalColumnOf(records, i, func(r *record) []float64 { return r.spreads }),
		}
	}
	t.Verdicts = columnOf(records, func(r *record) int32 { return r.verdict })
	hasRuns := slices.ContainsFunc(records, func(r *record) bool { return r.runs != nil })
	for i, r := range records {
		if hasRuns {
			t.Runs = append(t.Runs, r.runs)
		}
		if r.isApart() {
			t.Apart = append(t.Apart, i)
		}
	}
	return t
}

// columnOf returns an entry for each row, or only one if they are all alike.
func columnOf[Row any, T comparable](rows []Row, entry func(Row) T) []T {
	entries := make([]T, len(rows))
	for i, row := range rows {
		entries[i] = entry(row)
	}
	if slices.ContainsFunc(entries, func(each T) bool { return each != entries[0] }) {
		return entries
	}
	return entries[:min(1, len(entries))]
}

// optionalColumnOf returns nil if no record has the numbers.
func optionalColumnOf(records []*record, index int, numbersOf func(*record) []float64) []float64 {
	if !slices.ContainsFunc(records, func(r *record) bool { return numbersOf(r) != nil }) {
		return nil
	}
	return columnOf(records, func(r *record) float64 {
		if numbersOf(r) == nil {
			return math.NaN()
		}
		return numbersOf(r)[index]
	})
}

// exactNumbers are written with all their digits, and NaN as null.
type exactNumbers []float64

func (n exactNumbers) MarshalJSON() ([]byte, error) { return encodeNumbers(n, number.Append), nil }

// roundedNumbers are written with a few more digits than a page shows, which halves its size.
type roundedNumbers []float64

func (n roundedNumbers) MarshalJSON() ([]byte, error) { return encodeNumbers(n, appendRounded), nil }

func appendRounded(dst []byte, v float64) []byte {
	const (
		digits       = 7
		hasAllDigits = 1e7
	)
	if math.Abs(v) >= hasAllDigits || v == math.Trunc(v) {
		return number.Append(dst, math.Round(v))
	}
	return strconv.AppendFloat(dst, v, 'g', digits, 64)
}

func encodeNumbers(numbers []float64, appendOne func([]byte, float64) []byte) []byte {
	encoded := []byte{'['}
	for i, v := range numbers {
		if i > 0 {
			encoded = append(encoded, ',')
		}
		if math.IsNaN(v) || math.IsInf(v, 0) {
			encoded = append(encoded, "null"...)
		} else {
			encoded = appendOne(encoded, v)
		}
	}
	return append(encoded, ']')
}

// indexes returns 0 to n-1.
func indexes(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}
