package text

import (
	"fmt"
	"io"
	"slices"

	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/report/sheet"
	"example.com/metricc.git/internal/wrap"
)

// A plainDrawing draws aligned text for a terminal or a log.
type plainDrawing struct {
	grid    grid
	width   int       // of the terminal, or 0
	fitters []*fitter // one for each table so far; none without a terminal
}

func newPlainDrawing(terminal Terminal) *plainDrawing {
	return &plainDrawing{width: terminal.Width, grid: grid{color: terminal.Color, isFitted: terminal.Width > 0}}
}

func (d *plainDrawing) WriteTo(w io.Writer) (int64, error) { return d.grid.out.WriteTo(w) }

func (d *plainDrawing) drawSheet(s *sheet.Sheet) {
	if s.IsList {
		d.drawLists(s)
	} else {
		d.drawFirstPart(s.Tables[0])
	}
	d.drawEnd(s)
}

// begin starts a grid for tables that have the same columns, and returns them as they fit the terminal.
func (d *plainDrawing) begin(margin int, tables ...*sheet.Table) []*sheet.Table {
	if d.width > 0 {
		f := newFitter(tables[0].Columns, max(d.width-margin, 1))
		d.fitters = append(d.fitters, f)
		tables = f.fit(tables...)
	}
	d.grid.begin(tables[0].Columns, margin)
	for _, t := range tables {
		d.grid.measure(t)
	}
	return tables
}

func (d *plainDrawing) drawFirstPart(t *sheet.Table) {
	t = d.begin(0, t)[0]
	d.grid.writeHeader()
	d.grid.writeTable(t)
}

func (d *plainDrawing) drawPart(t *sheet.Table) {
	if d.width > 0 {
		current := d.fitters[len(d.fitters)-1]
		t = current.fit(t)[0]
	}
	if t.HasNewHead {
		d.grid.writeEmptyLine()
		d.grid.begin(t.Columns, 0)
	}
	d.grid.measure(t)
	if t.HasNewHead {
		d.grid.writeHeader()
	}
	d.grid.writeTable(t)
}

func (d *plainDrawing) drawLists(s *sheet.Sheet) {
	if s.Overall != nil {
		d.drawList([]*sheet.Table{s.Overall})
	}
	if s.Tables == nil {
		return
	}
	if s.Overall != nil {
		d.grid.writeEmptyLine()
	}
	if s.Title != "" {
		d.drawProse(s.Title, "  ", sheet.Bold)
		d.grid.writeEmptyLine()
	}
	for i, block := range inBlocks(s.Tables, d.width) {
		if i > 0 {
			d.grid.writeEmptyLine()
		}
		d.drawList(block)
	}
}

// drawList aligns the tables of all sections together, each under its title.
func (d *plainDrawing) drawList(tables []*sheet.Table) {
	first := *tables[0]
	// One sample is named by the title above, so its column needs a head only for footnotes.
	firstSample := first.Columns[1] // after the metrics' titles
	hasHead := firstSample.Title != sheet.ValueTitle || len(firstSample.Notes) > 0
	first.Columns = withListTitles(first.Columns, hasHead)
	margin := 0
	if first.Title != "" {
		margin = indentWidth
	}
	tables = d.begin(margin, slices.Concat([]*sheet.Table{&first}, tables[1:])...)
	if hasHead {
		d.grid.writeHeader()
	}
	for _, t := range tables {
		if t.Title != "" {
			d.drawProse(t.Title, "", sheet.Bold)
		}
		d.grid.writeTable(t)
	}
}

// withListTitles returns a copy of the columns in which only those of numbers have a title, or none has.
func withListTitles(columns []sheet.Column, hasHead bool) []sheet.Column {
	columns = slices.Clone(columns)
	for i := range columns {
		if !columns[i].Numeric || !hasHead {
			columns[i].Title = ""
		}
	}
	return columns
}

// drawProse writes text that is not part of the columns. The lines after its first start with indent.
func (d *plainDrawing) drawProse(text, indent string, style sheet.Style) {
	d.grid.writeLine(wrap.Tight(text, d.width, indent), style)
}

func (d *plainDrawing) drawEnd(s *sheet.Sheet) {
	if len(s.Advice) > 0 {
		d.grid.writeEmptyLine()
	}
	for _, advice := range s.Advice {
		d.drawProse(advice, "  ", sheet.Plain)
	}
	remarks := slices.Concat(d.remarksOnRoom(), s.Remarks)
	if len(s.Notes) > 0 || len(remarks) > 0 {
		d.grid.writeEmptyLine()
	}
	for i, note := range s.Notes {
		d.drawProse(fmt.Sprintf("[%d] %s", i+1, note), "    ", sheet.Plain)
	}
	for _, remark := range remarks {
		d.drawProse(remark, "  ", sheet.Dim)
	}
}

// remarksOnRoom returns the remark on the columns that have given way, or none.
func (d *plainDrawing) remarksOnRoom() []string {
	var leftOut []string
	for _, f := range d.fitters {
		leftOut = append(leftOut, f.leftOut()...)
	}
	if leftOut == nil {
		return nil
	}
	return []string{noRoomRemark(list.Distinct(leftOut))}
}
