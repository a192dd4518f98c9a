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

// A columnFit is what a fitter knows and has decided of one column.
type columnFit struct {
	sheet.Column
	tableWidth  int
	full, brief size  // of its cells so far, as they are and abridged
	notes       []int // the footnotes of the column and of its cells

	isAbridged, isDropped bool
	room                  int // the width that it has been given
	names                 wrap.Shortener
}

// setColumn takes the head of the next part, whose footnotes may differ from those before.
func (c *columnFit) setColumn(column sheet.Column) {
	c.Column = column
	head := size{marks: spacedWidth(sheet.Marks(column.Notes))}
	c.full.include(head)
	c.brief.include(head)
	c.addNotes(column.Notes)
}

func (c *columnFit) measure(cell *sheet.Cell) {
	abridged := *cell
	abridged.Text = briefOf(cell)
	abridged.Spread = ""
	c.full.include(sizeOf(cell, &c.Column))
	c.brief.include(sizeOf(&abridged, &c.Column))
	c.addNotes(cell.Notes)
}

func (c *columnFit) addNotes(numbers []int) {
	for _, number := range numbers {
		if !slices.Contains(c.notes, number) {
			c.notes = append(c.notes, number)
		}
	}
}

func briefOf(cell *sheet.Cell) string { return strings.TrimSpace(cmp.Or(cell.Brief, cell.Text)) }

func (c *columnFit) size() size {
	if c.isAbridged {
		return c.brief
	}
	return c.full
}

// widthAt returns the width of the column if its texts, and its heading, are held to a limit.
func (c *columnFit) widthAt(limit int) int {
	cells := c.size()
	heading := max(wrap.Width(c.Title), wrap.Width(c.Unit))
	switch {
	case c.isDropped:
		return 0
	case c.Numeric:
		return max(cells.whole+cells.fraction, min(heading, limit)) + cells.marks
	}
	return min(max(cells.whole, heading), limit)
}

// natural is the width at which nothing is shortened.
func (c *columnFit) natural() int { return c.widthAt(max(c.tableWidth, leastName)) }

// least is the width once there is nothing left to sacrifice.
func (c *columnFit) least() int { return c.widthAt(leastName) }

// comfortable is the width below which a sacrifice is better than shorter names.
func (c *columnFit) comfortable() int {
	if c.Numeric {
		return c.widthAt(longestHeading)
	}
	share := cmp.Or(c.Share, usualShare) * float64(c.tableWidth)
	return c.widthAt(max(int(share), leastName))
}

func (c *columnFit) hasNames() bool { return !c.Numeric && !c.Wraps && !c.isDropped }

// nameOf returns the text of a cell, and the room that its indentation and its marks leave it.
func (c *columnFit) nameOf(cell *sheet.Cell) wrap.Name {
	text := cell.Text
	if c.isAbridged {
		text = briefOf(cell)
	}
	room := c.room - indentWidth*c.indentOf(cell) - spacedWidth(cell.Marks())
	return wrap.Name{Text: text, Columns: max(room, 1)}
}

// indentOf keeps a deep row of a tree from being all indentation.
func (c *columnFit) indentOf(cell *sheet.Cell) int {
	if c.room >= c.size().whole {
		return cell.Indent
	}
	return min(cell.Indent, c.room/2/indentWidth)
}
