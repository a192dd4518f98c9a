package csv

import (
	"bytes"
	"slices"

	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/note"
)

const cutInsideCount = "the input is probably cut off: its last line has no line end, " +
	"and ends in a number that is much shorter than the others of its event"

// cutNotes returns the notes for a record whose count in the column cut has lost digits.
// That column gets a second note, as it lacks more than the later rows that all columns lack.
func cutNotes(columns, cut int) []note.OnColumn {
	return append(record.PartialNotes(cutInsideCount, columns),
		note.OnColumn{Column: cut, Code: note.Partial, Message: "partial: the last count has probably lost digits"})
}

// missingDigits is how much shorter than all its peers a count must be to look cut.
// Editors save files without a last line end too, so that alone means nothing.
const missingDigits = 3

// looksCut reports whether a cell is much shorter than its peers, which are all of about one length.
func looksCut(cell string, peers []string) bool {
	if len(peers) < 2 || !allCounts(peers) || !isCount(cell) || cell == "0" {
		return false
	}
	shortest, longest := lengths(peers)
	return longest-shortest <= 1 && len(cell) <= shortest-missingDigits
}

func lengths(cells []string) (shortest, longest int) {
	shortest = len(cells[0])
	for _, cell := range cells {
		shortest = min(shortest, len(cell))
		longest = max(longest, len(cell))
	}
	return shortest, longest
}

// above returns the cells of a column in the first rows that come before a line and pass the test.
func (t *table) above(line, column int, test func(cells []string) bool) []string {
	var cells []string
	for _, r := range t.rows {
		if r.line < line && t.isWhole(r.cells) && test(r.cells) {
			cells = append(cells, r.cells[column])
		}
	}
	return cells
}

// endsInsideCount reports whether a chunk is a last row without a line end, of which only the last count is short.
func (w *wide) endsInsideCount(b *record.Batch) bool {
	last := len(w.columns) - 1
	if bytes.HasSuffix(b.Text, newline) || w.columns[last].event == noColumn || w.comments.isComment(b.Text) {
		return false
	}
	cells := cellsOfLine(b.Text, w.separator)
	if len(cells) != len(w.columns) {
		return false
	}
	isShort := func(column int) bool {
		return looksCut(cells[column], w.above(b.Line, column, func([]string) bool { return true }))
	}
	for i, column := range w.columns[:last] {
		if column.event != noColumn && isShort(i) { // so it is a small sample
			return false
		}
	}
	return isShort(last)
}

// A lastCount is the count that a long table ends in, if no line end follows it.
type lastCount struct {
	labels []record.Label
	event  string
	cells  []string // of its row; nil if there is no such count
	line   int
}

// noteCut marks the record of the last count, if that is much shorter than the others of its event.
func (l *long) noteCut(records []record.Record) {
	cells := l.last.cells
	if cells == nil {
		return
	}
	column := len(cells) - 1
	peers := l.above(l.last.line, column, func(other []string) bool {
		return other[l.eventColumn] == cells[l.eventColumn]
	})
	for _, run := range without(l.valueColumns, column) {
		peers = append(peers, cells[run])
	}
	if !looksCut(cells[column], peers) {
		return
	}
	l.Warn("%s", cutInsideCount)
	for i := range records {
		r := &records[i]
		if slices.Equal(r.Labels, l.last.labels) {
			r.Notes = cutNotes(len(r.Events), slices.Index(r.Events, l.last.event))
		}
	}
}
