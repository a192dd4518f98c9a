package text

import (
	"bytes"
	"strings"

	"example.com/metricc.git/internal/report/sheet"
	"example.com/metricc.git/internal/wrap"
)

// Widths, in the columns of a terminal.
const (
	longestLabel = 60 // keeps one C++ name from stretching a whole column of piped output
	columnGap    = 2
	indentWidth  = 2
)

// A grid aligns cells of text. Its columns only grow, so rows can come in parts.
type grid struct {
	columns  []sheet.Column
	sizes    []size // of each column
	margin   int    // the spaces before each row
	color    bool
	isFitted bool // the cells have been made to fit a terminal
	out      bytes.Buffer
}

// A size is the width of a cell or a column. Numbers line up at the decimal point, and have their marks to the right.
type size struct {
	whole    int // before the point, or all of a text
	fraction int // from the point on
	marks    int // with the space before them
}

func (s size) total() int { return s.whole + s.fraction + s.marks }

// include widens a column to hold a cell.
func (s *size) include(cell size) {
	s.whole = max(s.whole, cell.whole)
	s.fraction = max(s.fraction, cell.fraction)
	s.marks = max(s.marks, cell.marks)
}

func sizeOf(cell *sheet.Cell, column *sheet.Column) size {
	s := size{whole: indentWidth*cell.Indent + wrap.Width(cell.Text)}
	if !column.Numeric { // the marks follow the text directly
		s.whole += spacedWidth(cell.Marks())
		return s
	}
	point := strings.IndexByte(cell.Text, '.')
	if point >= 0 {
		s.fraction = wrap.Width(cell.Text[point:])
		s.whole -= s.fraction
	}
	s.fraction += spacedWidth(cell.Symbol)
	s.marks = spacedWidth(cell.Marks())
	return s
}

// spacedWidth returns the width of a text with the space before it, or 0 for "".
func spacedWidth(text string) int {
	if text == "" {
		return 0
	}
	return 1 + wrap.Width(text)
}

// begin starts a table with these columns, and with margin spaces before each row.
func (g *grid) begin(columns []sheet.Column, margin int) {
	g.columns = columns
	g.sizes = make([]size, len(columns))
	g.margin = margin
}

// measure widens the columns to hold the rows.
func (g *grid) measure(t *sheet.Table) {
	g.measureRows(t.Rows)
	g.measureRows(t.Total)
}

func (g *grid) measureRows(rows [][]sheet.Cell) {
	for _, row := range rows {
		for i := range row {
			needed := sizeOf(&row[i], &g.columns[i])
			if !g.isFitted {
				needed.whole = min(needed.whole, longestLabel)
			}
			g.sizes[i].include(needed)
		}
	}
}

// writeHeader widens the columns to hold their titles and units, and writes those. Call it before writeTable.
func (g *grid) writeHeader() {
	var titles, units []sheet.Cell
	for i, column := range g.columns {
		title := sheet.Cell{Text: column.Title, Notes: column.Notes, Style: sheet.Bold}
		titles = append(titles, title)
		units = append(units, sheet.Cell{Text: column.Unit, Style: sheet.Dim})
		needed := max(wrap.Width(column.Title), wrap.Width(column.Unit))
		room := &g.sizes[i]
		room.include(size{whole: needed - room.fraction, marks: spacedWidth(title.Marks())})
	}
	g.writeHeadings(titles)
	g.writeHeadings(units)
}

// writeHeadings writes a line that has a heading over each column, unless all of them are blank.
func (g *grid) writeHeadings(headings []sheet.Cell) {
	start := g.out.Len()
	g.pad(g.margin)
	for i := range headings {
		heading := &headings[i]
		room := g.sizes[i]
		used := size{whole: wrap.Width(heading.Text)}
		if g.columns[i].Numeric { // it ends where the numbers do
			used.marks = spacedWidth(heading.Marks())
			g.writeNumber(heading, used, size{whole: room.whole + room.fraction, marks: room.marks})
		} else {
			g.writeText(heading, used, room)
		}
	}
	g.trimSpaces()
	if g.out.Len() > start {
		g.out.WriteByte('\n')
	}
}

func (g *grid) writeTable(t *sheet.Table) {
	g.writeRows(t.Rows)
	g.writeRows(t.Total)
}

func (g *grid) writeRows(rows [][]sheet.Cell) {
	for _, row := range rows {
		g.pad(g.margin)
		for i := range row {
			used := sizeOf(&row[i], &g.columns[i])
			if g.columns[i].Numeric {
				g.writeNumber(&row[i], used, g.sizes[i])
			} else {
				g.writeText(&row[i], used, g.sizes[i])
			}
		}
		g.trimSpaces()
		g.out.WriteByte('\n')
	}
}

func (g *grid) writeText(cell *sheet.Cell, used, room size) {
	g.pad(indentWidth * cell.Indent)
	g.write(cell.Text, cell.Style)
	g.writeMarks(cell)
	if room.whole > 0 { // an empty column needs no gap
		g.pad(room.whole - used.whole)
		g.pad(columnGap)
	}
}

func (g *grid) writeNumber(cell *sheet.Cell, used, room size) {
	g.pad(room.whole - used.whole)
	g.write(cell.Shown(), cell.Style)
	g.pad(room.fraction - used.fraction)
	g.writeMarks(cell)
	g.pad(room.marks - used.marks + columnGap)
}

func (g *grid) writeMarks(cell *sheet.Cell) {
	marks := cell.Marks()
	if marks != "" {
		g.pad(1)
		g.write(marks, sheet.Dim)
	}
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
