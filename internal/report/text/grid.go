package text

import (
	"bytes"
	"strings"

	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/report/sheet"
	"example.com/metricc.git/internal/wrap"
)

// Widths, in the columns of a terminal.
const (
	longestLabel = 60 // keeps one C++ name from stretching a whole column
	columnGap    = 2
	indentWidth  = 2
)

// A grid aligns cells of text. Its columns only grow, so rows can come in parts.
type grid struct {
	columns []sheet.Column
	sizes   []size // of each column
	margin  int    // the spaces before each row
	color   bool
	out     bytes.Buffer
}

// A size is the width of a cell or a column. Numbers line up at the decimal point, and have their marks to the right.
type size struct {
	whole    int // before the point, or all of a text
	fraction int // from the point on
	marks    int // with the space before them
}

func (s size) total() int { return s.whole + s.fraction + s.marks }

func sizeOf(cell sheet.Cell, column sheet.Column) size {
	s := size{whole: indentWidth*cell.Indent + wrap.Width(cell.Text)}
	if !column.Numeric {
		return s
	}
	point := strings.IndexByte(cell.Text, '.')
	if point < 0 && strings.HasSuffix(cell.Text, "s") { // a whole number of seconds, such as "3 ms"
		point = strings.LastIndexByte(cell.Text, ' ')
	}
	if point >= 0 {
		s.fraction = wrap.Width(cell.Text[point:])
		s.whole -= s.fraction
	}
	if cell.Marks != "" {
		s.marks = 1 + wrap.Width(cell.Marks)
	}
	return s
}

func newGrid(columns []sheet.Column, color bool) *grid {
	return &grid{columns: columns, sizes: make([]size, len(columns)), color: color}
}

// measure widens the columns to hold the rows.
func (g *grid) measure(rows [][]sheet.Cell) {
	for _, row := range rows {
		for i, cell := range row {
			needed := sizeOf(cell, g.columns[i])
			room := &g.sizes[i]
			room.whole = max(room.whole, min(needed.whole, longestLabel))
			room.fraction = max(room.fraction, needed.fraction)
			room.marks = max(room.marks, needed.marks)
		}
	}
}

// writeHeader widens the columns to hold their titles and units, and writes those. Call it before writeRows.
func (g *grid) writeHeader() {
	var titles, units []string
	for i, column := range g.columns {
		titles = append(titles, column.Title)
		units = append(units, column.Unit)
		needed := max(wrap.Width(column.Title), wrap.Width(column.Unit))
		room := &g.sizes[i]
		room.whole = max(room.whole, needed-room.fraction)
	}
	g.writeHeadings(titles, sheet.Bold)
	g.writeHeadings(units, sheet.Dim)
}

// writeHeadings writes a line that has a heading over each column, unless all of them are blank.
func (g *grid) writeHeadings(headings []string, style sheet.Style) {
	start := g.out.Len()
	g.pad(g.margin)
	for i, heading := range headings {
		room := g.sizes[i]
		spare := room.total() - wrap.Width(heading)
		if g.columns[i].Numeric { // it ends where the numbers do
			g.pad(spare - room.marks)
			spare = room.marks
		}
		g.write(heading, style)
		g.pad(spare + columnGap)
	}
	g.trimSpaces()
	if g.out.Len() > start {
		g.out.WriteByte('\n')
	}
}

func (g *grid) writeRows(rows [][]sheet.Cell) {
	for _, row := range rows {
		g.pad(g.margin)
		for i, cell := range row {
			used := sizeOf(cell, g.columns[i])
			if g.columns[i].Numeric {
				g.writeNumber(cell, used, g.sizes[i])
			} else {
				g.writeText(cell, used, g.sizes[i])
			}
		}
		g.trimSpaces()
		g.out.WriteByte('\n')
	}
}

func (g *grid) writeText(cell sheet.Cell, used, room size) {
	g.pad(indentWidth * cell.Indent)
	g.write(cell.Text, cell.Style)
	if room.whole > 0 { // an empty column needs no gap
		g.pad(room.whole - used.whole)
		g.pad(columnGap)
	}
}

func (g *grid) writeNumber(cell sheet.Cell, used, room size) {
	g.pad(room.whole - used.whole)
	g.write(cell.Text, cell.Style)
	g.pad(room.fraction - used.fraction)
	if cell.Marks != "" {
		g.pad(1)
		g.write(cell.Marks, sheet.Dim)
	}
	g.pad(room.marks - used.marks + columnGap)
}

// writeLine writes text that is not part of the columns.
func (g *grid) writeLine(text string, style sheet.Style) {
	g.write(text, style)
	g.out.WriteByte('\n')
}

func (g *grid) writeEmptyLine() { g.out.WriteByte('\n') }

func (g *grid) write(text string, style sheet.Style) {
	const reset = "\x1b[0m"
	escape := ansiEscape(style)
	if g.color && escape != "" && text != "" {
		text = escape + text + reset
	}
	g.out.WriteString(text)
}

func ansiEscape(style sheet.Style) string {
	switch style {
	case sheet.Bold:
		return "\x1b[1m"
	case sheet.Dim:
		return "\x1b[2m"
	case sheet.Bad:
		return "\x1b[31m" // red
	case sheet.Good:
		return "\x1b[32m" // green
	}
	return ""
}

// pad writes n spaces, or none if n is negative.
func (g *grid) pad(n int) { g.out.WriteString(strings.Repeat(" ", max(n, 0))) }

func (g *grid) trimSpaces() { g.out.Truncate(len(bytes.TrimRight(g.out.Bytes(), " "))) }

// Columns aligns rows of plain text, the first of which has the titles.
func Columns(rows [][]string, color bool) []byte {
	var columns []sheet.Column
	for _, title := range rows[0] {
		columns = append(columns, sheet.Column{Title: title})
	}
	cells := make([][]sheet.Cell, len(rows)-1)
	for i, row := range rows[1:] {
		for _, text := range row {
			cells[i] = append(cells[i], sheet.Cell{Text: phrase.OneLine(text)})
		}
	}
	g := newGrid(columns, color)
	g.measure(cells)
	g.writeHeader()
	g.writeRows(cells)
	return g.out.Bytes()
}
