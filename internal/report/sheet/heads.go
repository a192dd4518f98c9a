package sheet

import (
	"slices"

	"example.com/metricc.git/internal/report/notation"
)

// Heads moves the footnotes that all the values of a column have to its head. The zero value is for a whole table.
//
// The head of a table that comes in parts is written before the later rows are known. It takes the footnotes
// of the first part. If a later part has a value without one of them, the table goes on under a new head.
type Heads struct {
	InParts bool

	columns []Column
	shared  []sharedNotes // of each column
}

// sharedNotes are the footnotes that some cells have in common.
type sharedNotes struct {
	numbers []int
	// ofValues says that only the cells with a value count, since the others have their own reason to be absent.
	ofValues bool
}

// Mark takes the next part of the table. It sets its Columns, and HasNewHead if they differ from those before.
func (h *Heads) Mark(t *Table) {
	isFirst := h.columns == nil
	if isFirst {
		h.columns = t.Columns
		h.shared = make([]sharedNotes, len(t.Columns))
	}
	h.columns = slices.Clone(h.columns)
	for i := range h.columns {
		if !isFirst && len(h.shared[i].numbers) == 0 {
			continue
		}
		cells := columnCells(i, t)
		if isFirst {
			h.shared[i] = notesSharedBy(cells, h.fewestCells())
		} else {
			h.shared[i].narrowTo(cells)
			t.HasNewHead = t.HasNewHead || len(h.shared[i].numbers) < len(h.columns[i].Notes)
		}
		h.columns[i].Notes = h.shared[i].takeFrom(cells)
	}
	t.Columns = h.columns
}

// fewestToShare is how many cells must have a footnote for its mark to move to their head.
const fewestToShare = 2

func (h *Heads) fewestCells() int {
	if h.InParts { // more rows are to come
		return 1
	}
	return fewestToShare
}

// columnCells returns the cells of a column that are not blank.
func columnCells(column int, tables ...*Table) []*Cell {
	var cells []*Cell
	for _, t := range tables {
		for _, row := range slices.Concat(t.Rows, t.Total) {
			if row[column].Text != "" {
				cells = append(cells, &row[column])
			}
		}
	}
	return cells
}

// notesSharedBy returns the footnotes of all the values, or of all the cells if there are too few values.
func notesSharedBy(cells []*Cell, fewest int) sharedNotes {
	values := slices.DeleteFunc(slices.Clone(cells), func(cell *Cell) bool { return cell.Text == notation.NoValue })
	shared := sharedNotes{ofValues: len(values) >= fewest}
	if shared.ofValues {
		cells = values
	}
	if len(cells) >= fewest {
		shared.numbers = cells[0].Notes
		shared.narrowTo(cells)
	}
	return shared
}

// narrowTo keeps the footnotes that these cells have too.
func (s *sharedNotes) narrowTo(cells []*Cell) {
	s.numbers = slices.Clone(s.numbers)
	for _, cell := range cells {
		if s.ofValues && cell.Text == notation.NoValue {
			continue
		}
		s.numbers = slices.DeleteFunc(s.numbers, func(number int) bool { return !slices.Contains(cell.Notes, number) })
	}
}

// takeFrom removes the footnotes from the cells, and returns them.
func (s sharedNotes) takeFrom(cells []*Cell) []int {
	for _, cell := range cells {
		cell.Notes = slices.DeleteFunc(cell.Notes, func(number int) bool { return slices.Contains(s.numbers, number) })
	}
	return s.numbers
}

// takeShared removes the footnotes that the cells have in common, and returns them.
func takeShared(cells []*Cell) []int { return notesSharedBy(cells, fewestToShare).takeFrom(cells) }

// markListHeads marks a footnote of a list as few times as it can: in the title of a
// section, over a sample's column, or after the title of a metric. The tables share their columns.
func markListHeads(tables []*Table) {
	columns := tables[0].Columns
	var samples []int
	for i := range columns {
		if columns[i].Numeric {
			samples = append(samples, i)
		}
	}
	isOneSection := len(tables) == 1 && tables[0].Title != ""
	titleCoversColumn := isOneSection && len(samples) <= 1
	if !titleCoversColumn {
		for _, i := range samples {
			columns[i].Notes = takeShared(columnCells(i, tables...))
		}
	}
	for _, t := range tables {
		markSectionTitle(t, samples)
		markMetricTitles(t, samples)
	}
}

// markSectionTitle moves the footnotes that all the values have to the table's title. samples are their columns.
func markSectionTitle(t *Table, samples []int) {
	if t.Title == "" || len(t.Rows) < fewestToShare {
		return
	}
	var cells []*Cell
	for _, i := range samples {
		cells = append(cells, columnCells(i, t)...)
	}
	t.Title = spaced(t.Title, Marks(takeShared(cells)))
}

// markMetricTitles moves the footnotes that all the values of a row have to its first cell.
func markMetricTitles(t *Table, samples []int) {
	for _, row := range t.Rows {
		var cells []*Cell
		for _, i := range samples {
			cells = append(cells, &row[i])
		}
		row[0].Notes = takeShared(cells)
	}
}
