package text

import (
	"cmp"
	"slices"
	"strings"

	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/report/sheet"
	"example.com/metricc.git/internal/wrap"
)

// A fitter makes tables fit the width of a terminal. First long names are shortened to their share of
// it, then sacrifices are made, and last the names are shortened further. A table may come in parts.
type fitter struct {
	width int // less the margin
	fits  []columnFit
}

func newFitter(columns []sheet.Column, width int) *fitter {
	f := &fitter{width: width, fits: make([]columnFit, len(columns))}
	for i := range f.fits {
		f.fits[i].tableWidth = width
	}
	return f
}

// total returns the width of a table whose columns have these widths.
func (f *fitter) total(widthOf func(*columnFit) int) int {
	total := -columnGap
	for i := range f.fits {
		width := widthOf(&f.fits[i])
		if width > 0 {
			total += width + columnGap
		}
	}
	return total
}

// fit returns the tables as they fit, all with the same columns. The next call takes further parts of them.
// Such a part HasNewHead if it does not fit under the head before.
func (f *fitter) fit(tables ...*sheet.Table) []*sheet.Table {
	var rows [][]sheet.Cell
	for _, t := range tables {
		rows = slices.Concat(rows, t.Rows, t.Total)
	}
	f.measure(tables[0].Columns, rows)
	hasSacrificed := f.sacrifice(rows)
	hasShrunk := f.shareOut()
	columns := f.columns()
	for i := range f.fits {
		f.addNames(i, rows)
	}
	var fitted []*sheet.Table
	for _, t := range tables {
		fitted = append(fitted, &sheet.Table{
			Title:      t.Title,
			Columns:    columns,
			Rows:       f.rows(t.Rows),
			Total:      f.rows(t.Total),
			HasNewHead: t.HasNewHead || hasSacrificed || hasShrunk,
		})
	}
	return fitted
}

func (f *fitter) measure(columns []sheet.Column, rows [][]sheet.Cell) {
	for i := range f.fits {
		c := &f.fits[i]
		c.setColumn(columns[i])
		for _, row := range rows {
			c.measure(&row[i])
		}
	}
}

// An offer is a sacrifice that can still be made.
type offer struct {
	rank   int
	column int
	isDrop bool
}

// offers returns the sacrifices that would save room, in the order in which to make them.
func (f *fitter) offers() []offer {
	var offers []offer
	for i := range f.fits {
		c := &f.fits[i]
		if c.Abridge.Rank > 0 && !c.isAbridged && !c.isDropped && c.brief.total() < c.full.total() {
			offers = append(offers, offer{rank: c.Abridge.Rank, column: i})
		}
		if c.Drop.Rank > 0 && !c.isDropped && c.natural() > 0 {
			offers = append(offers, offer{rank: c.Drop.Rank, column: i, isDrop: true})
		}
	}
	slices.SortStableFunc(offers, func(a, b offer) int { return cmp.Compare(b.rank, a.rank) })
	return offers
}

// sacrifice goes on until the columns have their comfortable widths. It reports whether it made any sacrifice.
func (f *fitter) sacrifice(rows [][]sheet.Cell) bool {
	lastRank := 0
	for _, o := range f.offers() {
		if o.rank != lastRank && f.total((*columnFit).comfortable) <= f.width { // those of one rank go together
			break
		}
		c := &f.fits[o.column]
		switch {
		case !o.isDrop:
			c.isAbridged = true
		case c.IsLabel && f.identifies(o.column, rows):
			continue
		default:
			c.isDropped = true
		}
		lastRank = o.rank
	}
	return lastRank != 0
}

// identifies reports whether, without a column of labels, some row would have no label or those of another row.
func (f *fitter) identifies(column int, rows [][]sheet.Cell) bool {
	texts := map[string]string{} // of the column, by the other labels
	for _, row := range rows {
		var labels []string
		for i := range f.fits {
			if f.fits[i].IsLabel && !f.fits[i].isDropped && i != column {
				labels = append(labels, row[i].Text)
			}
		}
		others := strings.Join(labels, "\n")
		text := row[column].Text
		earlier, isSeen := texts[others]
		isOnlyLabel := text != "" && strings.TrimSpace(others) == ""
		if isOnlyLabel || isSeen && earlier != text {
			return true
		}
		texts[others] = text
	}
	return false
}

// shareOut sets the room of each column, and narrows the widest until all fit.
// It reports whether one has less than it had.
func (f *fitter) shareOut() bool {
	before := make([]int, len(f.fits))
	for i := range f.fits {
		before[i] = f.fits[i].room
		f.fits[i].room = f.fits[i].natural()
	}
	f.shrinkTo((*columnFit).comfortable)
	f.shrinkTo((*columnFit).least)
	hasShrunk := false
	for i := range f.fits {
		c := &f.fits[i]
		hasShrunk = hasShrunk || c.room < before[i]
		if c.room != before[i] {
			c.names = wrap.Shortener{}
		}
	}
	return hasShrunk
}

// shrinkTo narrows the columns until they fit, but none below its floor.
func (f *fitter) shrinkTo(floor func(*columnFit) int) {
	excess := f.total(func(c *columnFit) int { return c.room }) - f.width
	for ; excess > 0; excess-- {
		var widest *columnFit
		for i := range f.fits {
			c := &f.fits[i]
			if c.room > floor(c) && (widest == nil || c.room > widest.room) {
				widest = c
			}
		}
		if widest == nil {
			return
		}
		widest.room--
	}
}

// columns returns the columns that are shown, with headings that fit.
func (f *fitter) columns() []sheet.Column {
	var titles wrap.Shortener
	var names []wrap.Name
	var columns []sheet.Column
	for i := range f.fits {
		c := &f.fits[i]
		if !c.isDropped {
			columns = append(columns, c.Column)
			names = append(names, wrap.Name{Text: c.Title, Columns: max(c.room-c.size().marks, 1)})
		}
	}
	titles.Add(names)
	for i, name := range names {
		columns[i].Title = titles.Of(name)
		columns[i].Unit = wrap.Shorten(columns[i].Unit, name.Columns)
	}
	return columns
}

func (f *fitter) addNames(column int, rows [][]sheet.Cell) {
	c := &f.fits[column]
	if !c.hasNames() {
		return
	}
	names := make([]wrap.Name, len(rows))
	for i, row := range rows {
		names[i] = c.nameOf(&row[column])
	}
	c.names.Add(names)
}

func (f *fitter) rows(rows [][]sheet.Cell) [][]sheet.Cell {
	var fitted [][]sheet.Cell
	for _, row := range rows {
		fitted = append(fitted, f.lines(row)...)
	}
	return fitted
}

// lines returns a row as it fits. That takes further rows if it has prose that wraps.
func (f *fitter) lines(row []sheet.Cell) [][]sheet.Cell {
	var first []sheet.Cell
	var prose []string
	proseColumn := 0
	for i, cell := range row {
		c := &f.fits[i]
		switch {
		case c.isDropped:
			continue
		case c.hasNames():
			cell.Text = c.names.Of(c.nameOf(&cell))
			cell.Indent = c.indentOf(&cell)
		case c.Numeric && c.isAbridged:
			cell.Spread = ""
		case c.Wraps:
			lines := strings.Split(wrap.Tight(cell.Text, c.room, ""), "\n")
			cell.Text = lines[0]
			prose = lines[1:]
			proseColumn = len(first)
		}
		first = append(first, cell)
	}
	lines := [][]sheet.Cell{first}
	for _, text := range prose {
		line := make([]sheet.Cell, len(first))
		line[proseColumn].Text = text
		lines = append(lines, line)
	}
	return lines
}

// leftOut names what has been sacrificed. A column's footnotes follow its name, since no cell refers to them.
func (f *fitter) leftOut() []string {
	var names []string
	for i := range f.fits {
		c := &f.fits[i]
		switch {
		case c.isDropped:
			names = append(names, strings.TrimSpace(c.Drop.What+" "+sheet.Marks(c.notes)))
		case c.isAbridged:
			names = append(names, c.Abridge.What)
		}
	}
	return names
}

func noRoomRemark(leftOut []string) string {
	return "No room for " + phrase.List(leftOut) + "; pipe to less -S to see all."
}
