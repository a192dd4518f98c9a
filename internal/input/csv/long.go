package csv

import (
	"errors"
	"io"
	"slices"

	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/number"
)

// long reads a table that has a row for each event. The rows of one record may
// be far apart, so it reads them all.
type long struct {
	*table
	valueColumns []int
	labelColumns []int
	unitColumn   int // or noColumn
	units        *unitReader
	columnUnits  []string // that the header of each of valueColumns gives, or ""

	// If the columns of values stand for runs or CPUs, each gives a label to its counts.
	runLabel string
	runs     []string // the value of runLabel for each of valueColumns, or nil

	gathered record.Table
	counts   int // gathered so far
	last     lastCount
	exact    *exactRows // nil unless the counts are cumulative
}

func readLong(t *table) (*record.Source, error) {
	l := &long{table: t, unitColumn: slices.IndexFunc(t.names, namesUnits)}
	l.assignColumns()
	if len(l.valueColumns) == 0 {
		return nil, record.Errorf(max(1, t.firstLine-1),
			`the table has a column of events, but none of counts; give the counts the header "value"`)
	}
	l.units = newUnitReader(t.Context, t.sample(t.eventColumn))
	for _, column := range l.valueColumns {
		l.columnUnits = append(l.columnUnits, unitOfValues(l.names[column]))
	}
	if t.Cumulative {
		l.exact = newExactRows()
	}
	var batch record.Batch
	for {
		err := t.chunks.next(&batch)
		if errors.Is(err, io.EOF) {
			return l.finish(), nil
		}
		if err != nil {
			return nil, err
		}
		s := t.scannerOf(&batch)
		for !s.done() {
			if err := l.readRow(s); err != nil {
				return nil, err
			}
		}
	}
}

func (l *long) finish() *record.Source {
	records := l.gathered.Take(0)
	for i := range records {
		records[i].Tabular = true
	}
	l.noteCut(records)
	if l.exact != nil {
		l.exact.attach(records, l.decimal)
	}
	oneCountEach := len(records) == l.counts
	if oneCountEach && len(records) > 1 && len(records[0].Events) > 1 {
		l.Warn("no two rows have the same labels, so each event is a sample of its own; " +
			"use --by or --total to put the events together")
	}
	return record.Whole(records)
}

// assignColumns decides which columns hold counts and which hold labels.
func (l *long) assignColumns() {
	headedValue := slices.IndexFunc(l.names, namesValues)
	for column := range l.names {
		cells := l.sample(column)
		switch {
		case column == l.eventColumn || column == l.unitColumn:
		case l.names[column] == "" && len(cells) == 0:
		case namesProse(l.names[column]):
		case column == headedValue:
			l.valueColumns = append(l.valueColumns, column)
		case headedValue == noColumn && l.looksLikeValues(column, cells):
			l.valueColumns = append(l.valueColumns, column)
		case column == 0 && l.names[column] == "" && number.Digits(cells[0]): // a data frame's row numbers
		default:
			l.labelColumns = append(l.labelColumns, column)
		}
	}
	l.decideDecimal(l.valueColumns) // to compare the columns
	l.findParameters()
	l.dropStatistics()
	l.decideDecimal(l.valueColumns) // by the counts alone
	if l.unitColumnIsLabel() {
		l.labelColumns = append(l.labelColumns, l.unitColumn)
		l.unitColumn = noColumn
	}
	slices.Sort(l.labelColumns)
	isPlainValue := len(l.valueColumns) == 1 && (headedValue != noColumn || l.header == nil)
	if !isPlainValue {
		l.nameRuns()
	}
}

// looksLikeValues reports whether a column with these first cells holds counts.
// Counts come after the event, unless that is the last column.
func (l *long) looksLikeValues(column int, cells []string) bool {
	name := l.names[column]
	eventIsLast := l.eventColumn == len(l.names)-1
	inPosition := column > l.eventColumn || eventIsLast && name != ""
	return inPosition && !l.isLabel(name) && (len(cells) == 0 || anyCount(cells))
}

func (l *long) readRow(s *scanner) error {
	start := s.pos
	cells, err := s.row()
	switch {
	case err != nil:
		return err
	case l.skips(cells):
		return nil
	case len(cells) != len(l.names):
		return l.wrongWidth(s, start, len(cells))
	case cells[l.eventColumn] == "":
		return s.errorf(start, l.eventColumn, "the row names no event")
	}
	for column, cell := range cells {
		if err := s.checkText(start, column, cell); err != nil {
			return err
		}
	}
	return l.addCounts(s, start, cells)
}

// addCounts gathers the counts of the row that begins at start.
func (l *long) addCounts(s *scanner, start int, cells []string) error {
	var labels []record.Label
	for _, column := range l.labelColumns {
		labels = append(labels, record.Label{Name: labelName(l.names[column], column), Value: cells[column]})
	}
	for i, column := range l.valueColumns {
		name := cells[l.eventColumn]
		count, err := l.count(s, start, column, name, cells[column])
		if err != nil {
			return err
		}
		event, err := l.eventOf(cells, l.columnUnits[i])
		if err != nil {
			return s.errorf(start, max(l.unitColumn, l.eventColumn), "%v", err)
		}
		if l.runs != nil {
			labels = append(labels[:len(l.labelColumns)], record.Label{Name: l.runLabel, Value: l.runs[i]})
		}
		l.counts++
		repeated, err := l.gathered.Add(labels, event, record.Exact(count))
		if err != nil {
			return s.errorf(start, column, "%v", err)
		}
		if repeated {
			return s.errorf(start, l.eventColumn,
				"%s comes twice with the same labels; add a column that tells the rows apart", record.Excerpt(name))
		}
		isUnended := column == len(cells)-1 && s.pos > len(s.text) // the row has no line end
		if l.exact != nil {
			l.exact.add(labels, event, s.lineOf(start), l.reading([]byte(cells[column]), count), isUnended)
		}
		if isUnended {
			l.last = lastCount{labels: labels, event: event, cells: cells, line: s.firstLine}
		}
	}
	return nil
}

// eventOf returns the row's event, with a unit in its name if the counts need converting.
// columnUnit is the one that the header of the counts gives, or "".
func (l *long) eventOf(cells []string, columnUnit string) (string, error) {
	event := cells[l.eventColumn]
	if l.unitColumn == noColumn || isNoUnit(cells[l.unitColumn]) {
		return l.units.eventOf(event, columnUnit)
	}
	unit := cells[l.unitColumn]
	if columnUnit != "" && columnUnit != unit {
		return "", twoUnits(event, unit, columnUnit)
	}
	return l.units.eventOf(event, unit)
}

// unitColumnIsLabel reports whether the column called unit names parts of the machine, such as core0.
// That is so if it has no unit that we know, and the rows of an event differ in it alone.
func (l *long) unitColumnIsLabel() bool {
	if l.unitColumn == noColumn || slices.ContainsFunc(l.sample(l.unitColumn), isUnit) {
		return false
	}
	if l.isLabel(l.names[l.unitColumn]) {
		return true
	}
	unitOf := map[string]string{}
	for _, cells := range l.wholeRows() {
		key := []string{cells[l.eventColumn]}
		for _, column := range l.labelColumns {
			key = append(key, cells[column])
		}
		other, isRepeated := unitOf[list.Key(key)]
		if isRepeated && other != cells[l.unitColumn] {
			return true
		}
		unitOf[list.Key(key)] = cells[l.unitColumn]
	}
	return false
}
