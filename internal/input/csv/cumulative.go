package csv

import (
	"math"
	"slices"

	"example.com/metricc.git/internal/delta"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/number"
)

// reading returns all the digits of a cell that gave this count.
func (t *table) reading(cell []byte, count float64) delta.Reading {
	if math.IsNaN(count) {
		return delta.Absent()
	}
	_, digits := leadingInteger(cell)
	if digits == len(cell) && digits <= maxDigits {
		return delta.Whole(uint64(count))
	}
	return delta.Parse(number.Plain(string(cell), t.decimal))
}

// exactRow scans again the row at start, which was decoded into counts, and keeps its digits.
func (w *wide) exactRow(s *scanner, start int, counts []float64) *record.ExactRow {
	exact := &record.ExactRow{Line: s.lineOf(start), Readings: make([]delta.Reading, len(counts))}
	s.pos = start
	for i, column := range w.columns {
		cell, _, _ := s.cell(i) // the first scan found no fault
		if column.event != noColumn {
			exact.Readings[column.event] = w.reading(cell, counts[column.event])
		}
	}
	last := w.columns[len(w.columns)-1].event
	if s.pos > len(s.text) && last != noColumn {
		exact.Unended = []int{last}
	}
	return exact
}

// exactRows keeps the digits of a long table's counts, by the labels of their record.
type exactRows struct {
	byLabels map[string]*record.ExactRow
	columns  map[string]int // of each event, in the order in which they first came, as in a record.Table
}

func newExactRows() *exactRows {
	return &exactRows{byLabels: map[string]*record.ExactRow{}, columns: map[string]int{}}
}

func (e *exactRows) add(labels []record.Label, event string, line int, reading delta.Reading, isUnended bool) {
	column, known := e.columns[event]
	if !known {
		column = len(e.columns)
		e.columns[event] = column
	}
	key := string(label.AppendKey(nil, labels))
	if e.byLabels[key] == nil {
		e.byLabels[key] = &record.ExactRow{Line: line}
	}
	exact := e.byLabels[key]
	e.widen(exact)
	exact.Readings[column] = reading
	if isUnended {
		exact.Unended = []int{column}
	}
}

func (e *exactRows) widen(exact *record.ExactRow) {
	for len(exact.Readings) < len(e.columns) {
		exact.Readings = append(exact.Readings, delta.Absent())
	}
}

// attach gives the records their digits, and sorts them by time. They may be out of
// order even if each event's rows are in order, as when the first event lacks a time.
func (e *exactRows) attach(records []record.Record, decimal byte) {
	moments := make(map[*record.ExactRow]delta.Reading, len(records))
	for i := range records {
		r := &records[i]
		r.Exact = e.byLabels[string(label.AppendKey(nil, r.Labels))]
		e.widen(r.Exact)
		at := label.IndexOfMoment(r.Labels)
		if at >= 0 {
			moment, _ := delta.ParseMoment(r.Labels[at].Value, decimal) // package counts reports a bad time
			moments[r.Exact] = moment.Reading
		}
	}
	slices.SortStableFunc(records, func(a, b record.Record) int { return moments[a.Exact].Compare(moments[b.Exact]) })
}
