package csv

import (
	"bytes"
	"slices"
	"strings"

	"example.com/metricc.git/internal/number"
)

// A row is a row of the head of an input.
type row struct {
	cells    []string
	line     int    // where it starts
	nextLine int    // the line after it, as a quoted cell may have several
	marked   []byte // its line, if that starts with the comment mark
}

// scanRows returns the first rows that are not blank, and the comments among them.
// It passes over lines that are not CSV, as a title may be.
func scanRows(head string, separator byte, limit int) []row {
	const mostComments = 10_000
	s := scanner{text: []byte(head), separator: separator}
	rows := make([]row, 0, min(limit, bytes.Count(s.text, newline)+1))
	line := 1
	faults := 0
	comments := 0 // they do not count towards the limit
	for len(rows) < limit+min(comments, mostComments) && faults < titleRows {
		previousEnd := s.pos
		if s.done() {
			break
		}
		start := s.pos
		r := row{line: line + start - previousEnd} // each empty line is one byte
		firstLine, _, _ := bytes.Cut(s.text[start:], newline)
		if startsWithMark(firstLine) {
			r.marked = firstLine
			r.cells = cellsOfLine(firstLine, separator)
			s.pos = start + len(firstLine) + 1
		} else {
			var err error
			r.cells, err = s.sampleRow()
			if err != nil {
				s.pos = start + len(firstLine) + 1
				faults++
			}
		}
		if r.isSurelyComment() {
			comments++
		}
		end := min(s.pos-1, len(head))
		r.nextLine = r.line + bytes.Count(s.text[start:end], newline) + 1
		if !isBlank(r.cells) {
			rows = append(rows, r)
		}
		line = r.nextLine
	}
	return rows
}

// cellsOfLine returns nil if the line is not a whole row.
func cellsOfLine(line []byte, separator byte) []string {
	s := scanner{text: line, separator: separator}
	cells, _ := s.row()
	return cells
}

func isBlank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" })
}

// isAbsent reports whether a cell is empty, or has what R, NumPy, a database or a spreadsheet writes for no value.
func isAbsent(cell string) bool {
	if len(cell) > len("NULL") {
		return false
	}
	switch strings.ToUpper(cell) {
	case "", "NA", "NAN", "NULL", "#N/A":
		return true
	}
	return false
}

// standInForCounts reports whether the cells have a word for an absent count, and nothing else.
func standInForCounts(cells []string) bool {
	return !isBlank(cells) && !slices.ContainsFunc(cells, func(cell string) bool { return !isAbsent(cell) })
}

// isMarker reports whether a cell has what perf prints in place of a count.
func isMarker(cell string) bool { return cell == "<not counted>" || cell == "<not supported>" }

func isCount(cell string) bool { return isMarker(cell) || number.Is(cell) }

func anyCount(cells []string) bool { return slices.ContainsFunc(cells, isCount) }

// allCounts reports whether there are cells, and each is a count.
func allCounts(cells []string) bool {
	return len(cells) > 0 && !slices.ContainsFunc(cells, func(cell string) bool { return !isCount(cell) })
}
