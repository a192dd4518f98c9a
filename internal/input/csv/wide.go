package csv

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"sync"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/input/record"
)

// vendorStyle matches names that are an event's even if the catalog lacks it, such as A.B and A_B.
var vendorStyle = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[A-Za-z]\w+[.:/][\w.:/=,-]+$|^[A-Z][A-Z0-9]+(_[A-Z0-9]+)+$`)
})

// A wideColumn holds an event, a label, or both (see isCounterOfBenchmarks). With neither, its cells must be empty.
type wideColumn struct {
	event    int    // its index among the counts, or noColumn
	adjacent int    // how many columns in a row hold events, from this one on
	label    string // or ""
}

func (c *wideColumn) isOnlyEvent() bool { return c.event != noColumn && c.label == "" }

func (c *wideColumn) isOnlyLabel() bool { return c.label != "" && c.event == noColumn }

// wide reads a table that has a column for each event.
type wide struct {
	*table
	columns []wideColumn
	events  []string
	scales  []float64 // of each event; nil if all are 1

	timeInRowUnit int // the event whose unit each row gives, or noColumn
}

func openWide(t *table) (*record.Source, error) {
	w := &wide{table: t, columns: make([]wideColumn, len(t.names))}
	source, err := w.assignColumns()
	if err != nil {
		return nil, err
	}
	if err := w.checkUnitColumn(); err != nil {
		return nil, err
	}
	w.countAdjacentEvents()
	w.timeInRowUnit = w.findTimeInRowUnit()
	if !slices.ContainsFunc(w.scales, func(scale float64) bool { return scale != 1 }) {
		w.scales = nil
	}
	if w.Cumulative && w.scales != nil && !w.fromVTune {
		return nil, errors.New("--delta is for a table of cumulative readings, and these are VTune's counts of one run")
	}
	decode := w.decode // a method value allocates, so make it once
	source.Next = func(b *record.Batch) error {
		b.Decode = decode
		if err := t.chunks.next(b); err != nil {
			return err
		}
		w.makeRoom(b, t.chunks.line-b.Line)
		if w.endsInsideCount(b) {
			w.Warn("%s", cutInsideCount)
		}
		return nil
	}
	return source, nil
}

// assignColumns decides which columns hold counts and which hold labels, and returns a source that says so.
func (w *wide) assignColumns() (*record.Source, error) {
	units := newUnitReader(w.Context, w.names)
	source := &record.Source{}
	var labels []record.Label
	var eventColumns []int
	for i, name := range w.names {
		column := &w.columns[i]
		column.event = noColumn
		event, scale, fromVTune := vtuneEvent(name)
		if !fromVTune && w.mayHoldCounts(i) {
			var err error
			event, err = units.eventOf(name, "")
			if err != nil {
				return nil, w.headerError(i, err)
			}
		}
		known := fromVTune || w.Knows(event) && !w.staysLabel(i)
		numeric := !known && name != "" && !w.isLabel(name) && allCounts(w.sample(i))
		hasCatalog := w.Known != nil
		isCounter := numeric && w.isCounterOfBenchmarks(name)

		isEvent := known || isCounter || numeric && (!hasCatalog || vendorStyle().MatchString(name))
		if isEvent {
			column.event = len(w.events)
			w.events = append(w.events, event)
			w.scales = append(w.scales, scale)
			source.Headers = append(source.Headers, name)
		}
		switch {
		case isCounter && !w.wantsPerOp(): // it is a label too
			column.label = name
			labels = append(labels, record.Label{Name: name})
		case isEvent:
			eventColumns = append(eventColumns, i)
		case name != "" || w.isUnnamedLabel(i):
			column.label = labelName(name, i)
			labels = append(labels, record.Label{Name: column.label})
			if numeric {
				source.Numeric = append(source.Numeric, name)
			}
		}
	}
	w.decideDecimal(eventColumns)
	source.Shapes = []record.Record{{Labels: labels, Events: w.events}}
	source.FirstRows = w.firstLabels()
	return source, nil
}

// firstLabels returns a record for each of the first rows, with only its labels.
func (w *wide) firstLabels() []record.Record {
	rows := w.wholeRows()
	records := make([]record.Record, len(rows))
	for i, cells := range rows {
		for k, column := range w.columns {
			if column.label != "" {
				records[i].Labels = append(records[i].Labels, record.Label{Name: column.label, Value: cells[k]})
			}
		}
	}
	return records
}

// staysLabel reports whether a column is meant as a label, though a built-in now has a counter of its name.
func (w *wide) staysLabel(column int) bool {
	name := w.names[column]
	if w.IsNewCounter == nil || !w.IsNewCounter(name) {
		return false
	}
	cells := w.sample(column)
	return w.isLabel(name) || len(cells) > 0 && !anyCount(cells)
}

// mayHoldCounts reports whether a column is a known event's, or has nothing to show that it is a label.
func (w *wide) mayHoldCounts(column int) bool {
	name := w.names[column]
	if !hasTag(name) || w.Knows(name) {
		return true
	}
	cells := w.sample(column)
	return !w.isLabel(name) && (len(cells) == 0 || anyCount(cells))
}

// checkUnitColumn refuses a column of multiples or times, as nothing says which events they are for.
// If the table has other numbers, the column is taken to be about those.
func (w *wide) checkUnitColumn() error {
	column := slices.IndexFunc(w.names, namesUnits)
	if column == noColumn || w.isLabel(w.names[column]) {
		return nil
	}
	cells := w.sample(column)
	scaled := slices.IndexFunc(cells, func(cell string) bool { return eventname.ScaleOf(cell).IsGiven() })
	if scaled < 0 {
		return nil
	}
	for i, other := range w.columns {
		if other.label != "" && allCounts(w.sample(i)) {
			w.Warn("the column %s is a label, and its units such as %s are not applied to the events; "+
				"give the unit of an event in its header",
				record.Excerpt(w.names[column]), record.Excerpt(cells[scaled]))
			return nil
		}
	}
	return w.headerError(column, fmt.Errorf("cannot apply the unit %s to a row of events; "+
		`give the unit of each event in its header, as in "cycles (M)"`, record.Excerpt(cells[scaled])))
}

// isUnnamedLabel reports whether a column without a header has cells, and is not past the last header.
func (w *wide) isUnnamedLabel(column int) bool {
	return len(w.sample(column)) > 0 && !isBlank(w.names[column:])
}

func (w *wide) countAdjacentEvents() {
	adjacent := 0
	for i, column := range slices.Backward(w.columns) {
		if column.isOnlyEvent() {
			adjacent++
		} else {
			adjacent = 0
		}
		w.columns[i].adjacent = adjacent
	}
}

// makeRoom sizes the memory of a batch at once. Growing it row by row would leave several times as much garbage.
func (w *wide) makeRoom(b *record.Batch, lines int) {
	rows := min(lines, len(b.Text)/len(w.columns)) + 1 // each cell takes a byte at least
	if rows <= cap(b.Records) {
		return
	}
	rows += rows / 8 // the next chunk may have a few more
	b.Records = make([]record.Record, 0, rows)
	b.Counts = slices.Grow(b.Counts[:0], rows*len(w.events))
}

// decode turns a batch's text into records. It may run for several batches at once.
func (w *wide) decode(b *record.Batch) error {
	s := w.scannerOf(b)
	b.Records = b.Records[:0]
	b.Counts = b.Counts[:0]
	b.Labels = b.Labels[:0]
	for !s.done() {
		start := s.pos
		firstLabel := len(b.Labels)
		firstCount := len(b.Counts)
		endCount := firstCount + len(w.events)
		b.Counts = slices.Grow(b.Counts, len(w.events))
		counts := b.Counts[firstCount:endCount:endCount]

		err := w.decodeRow(s, b, counts)
		// Rows that are not data are rare, so they are looked for only where one could be.
		if err != nil || allMissing(counts) {
			skip, err := w.reexamine(s, start, err)
			if err != nil {
				return err
			}
			if skip {
				b.Labels = b.Labels[:firstLabel]
				continue
			}
		}
		for i, scale := range w.scales {
			counts[i] *= scale
		}
		if w.timeInRowUnit != noColumn {
			counts[w.timeInRowUnit], err = toSeconds(counts[w.timeInRowUnit], b.Labels[firstLabel:])
			if err != nil {
				return record.Errorf(s.lineOf(start), "%w", err)
			}
		}
		b.Counts = b.Counts[:endCount]
		b.Records = append(b.Records, record.Record{}) // filling it in place spares a copy
		r := &b.Records[len(b.Records)-1]
		r.Labels = slices.Clip(b.Labels[firstLabel:])
		r.Events = w.events
		r.Counts = counts
		r.Tabular = true
		if w.Cumulative {
			r.Exact = w.exactRow(s, start, counts)
		}
	}
	if len(b.Records) == 1 && w.endsInsideCount(b) {
		b.Records[0].Notes = cutNotes(len(w.events), len(w.events)-1)
	}
	return nil
}

func allMissing(counts []float64) bool {
	return !slices.ContainsFunc(counts, func(v float64) bool { return !math.IsNaN(v) })
}

// reexamine scans again the row at start, which gave no counts or gave
// decodeErr. It says whether to skip the row, or else what is wrong with it, if anything.
func (w *wide) reexamine(s *scanner, start int, decodeErr error) (skip bool, err error) {
	s.pos = start
	cells, scanErr := s.row()
	if scanErr == nil && w.skips(cells) {
		return true, nil
	}
	if scanErr == nil && len(cells) != len(w.columns) {
		return false, w.wrongWidth(s, start, len(cells))
	}
	return false, decodeErr
}

// decodeRow fills counts from the next row, and appends its labels to those of b.
func (w *wide) decodeRow(s *scanner, b *record.Batch, counts []float64) error {
	i := 0
	for more := true; more; i++ {
		if i < len(w.columns) && w.columns[i].adjacent > 0 {
			first := &w.columns[i]
			taken, goesOn := s.integers(counts[first.event : first.event+first.adjacent])
			i += taken
			if !goesOn {
				break
			}
		}
		if i >= len(w.columns) {
			return w.wrongWidth(s, s.cellStart, i+1)
		}
		column := &w.columns[i]
		if column.isOnlyLabel() {
			if word, ok := s.word(); ok {
				b.Labels = append(b.Labels, record.Label{Name: column.label, Value: string(word)})
				continue
			}
		}
		var cell []byte
		var err error
		cell, more, err = s.cell(i)
		if err != nil {
			return err
		}
		switch {
		case column.isOnlyEvent():
			count, digits := leadingInteger(cell)
			if digits < len(cell) || digits > maxDigits {
				count, err = w.count(s, s.cellStart, i, w.names[i], string(cell))
			}
			counts[column.event] = count
		case column.label != "":
			value := string(cell)
			b.Labels = append(b.Labels, record.Label{Name: column.label, Value: value})
			err = s.checkText(s.cellStart, i, value)
			if column.event != noColumn {
				counts[column.event] = w.number(value)
			}
		case len(cell) > 0:
			err = s.errorf(s.cellStart, i, "%s is in a column that has no header", record.Excerpt(cell))
		}
		if err != nil {
			return err
		}
	}
	if i < len(w.columns) {
		return w.wrongWidth(s, s.cellStart, i)
	}
	return nil
}
