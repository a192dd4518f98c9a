package text

import (
	"cmp"
	"slices"
	"strings"

	"example.com/metricc.git/internal/report/sheet"
	"example.com/metricc.git/internal/wrap"
)

// How narrow a column may get.
const (
	usualShare     = 0.35 // of the terminal, which a column of names gets before anything is sacrificed
	longestHeading = 24   // of a column of numbers, likewise
	leastName      = 7    // columns, once there is nothing left to sacrifice
)

// A place is what a fitter knows and has decided of one column.
type place struct {
	sheet.Column
	tableWidth  int
	full, brief size  // of its cells so far, as they are and abridged
	notes       []int // the footnotes of the column and of its cells

	isAbridged, isDropped bool
	room                  int
	names                 wrap.Shortener
}

// setColumn takes the head of the next part, whose footnotes may differ from those before.
func (p *place) setColumn(column sheet.Column) {
	p.Column = column
	head := size{marks: marksWidth(sheet.Marks(column.Notes))}
	p.full.include(head)
	p.brief.include(head)
	p.addNotes(column.Notes)
}

func (p *place) measure(cell *sheet.Cell) {
	abridged := *cell
	abridged.Text = briefOf(cell)
	abridged.Spread = ""
	p.full.include(sizeOf(cell, &p.Column))
	p.brief.include(sizeOf(&abridged, &p.Column))
	p.addNotes(cell.Notes)
}

func (p *place) addNotes(numbers []int) {
	for _, number := range numbers {
		if !slices.Contains(p.notes, number) {
			p.notes = append(p.notes, number)
		}
	}
}

func briefOf(cell *sheet.Cell) string { return strings.TrimSpace(cmp.Or(cell.Brief, cell.Text)) }

func (p *place) size() size {
	if p.isAbridged {
		return p.brief
	}
	return p.full
}

// widthAt returns the width of the column if its texts, and its heading, are held to a limit.
func (p *place) widthAt(limit int) int {
	cells := p.size()
	heading := max(wrap.Width(p.Title), wrap.Width(p.Unit))
	switch {
	case p.isDropped:
		return 0
	case p.Numeric:
		return max(cells.whole+cells.fraction, min(heading, limit)) + cells.marks
	}
	return min(max(cells.whole, heading), limit)
}

func (p *place) natural() int { return p.widthAt(max(p.tableWidth, leastName)) }

func (p *place) least() int { return p.widthAt(leastName) }

func (p *place) comfortable() int {
	if p.Numeric {
		return p.widthAt(longestHeading)
	}
	share := cmp.Or(p.Share, usualShare) * float64(p.tableWidth)
	return p.widthAt(max(int(share), leastName))
}

func (p *place) hasNames() bool { return !p.Numeric && !p.Wraps && !p.isDropped }

// nameOf returns the text of a cell, and the room that its indentation and its marks leave it.
func (p *place) nameOf(cell *sheet.Cell) wrap.Name {
	text := cell.Text
	if p.isAbridged {
		text = briefOf(cell)
	}
	return wrap.Name{Text: text, Columns: max(p.room-indentWidth*p.indentOf(cell)-marksWidth(cell.Marks()), 1)}
}

// indentOf keeps a deep row of a tree from being all indentation.
func (p *place) indentOf(cell *sheet.Cell) int {
	if p.room >= p.size().whole {
		return cell.Indent
	}
	return min(cell.Indent, p.room/2/indentWidth)
}
