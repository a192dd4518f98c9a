package page

import (
	"math"
	"slices"

	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/phrase"
)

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
