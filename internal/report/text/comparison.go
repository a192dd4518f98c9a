package text

import (
	"io"

	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/report/sheet"
)

// WriteComparison writes a comparison as plain text: the verdict, and then the rows that are not folded.
func WriteComparison(out io.Writer, c *analysis.Comparison, terminal Terminal) error {
	table := sheet.NewChangeTable(c)
	// A part must hold at least one pair, which may have a row for every metric and some for its functions.
	partRows := heldRows + len(c.Header.Metrics)
	d := newPlainDrawing(terminal)
	d.drawVerdict(table.Sheet.Verdict)
	first := table.Part(partRows)
	if table.IsDone() {
		first.Total = table.End().Total
		new(sheet.Heads).Mark(first)
		d.drawFirstChanges(table.Sheet.Title, first)
	} else {
		heads := &sheet.Heads{InParts: true}
		heads.Mark(first)
		d.drawFirstChanges(table.Sheet.Title, first)
		if err := d.streamLaterChanges(out, table, heads, partRows); err != nil {
			return err
		}
	}
	d.drawEnd(table.Sheet)
	_, err := d.WriteTo(out)
	return err
}

// drawFirstChanges draws the first part of a table under its title, unless it has no rows.
func (d *plainDrawing) drawFirstChanges(title string, part *sheet.Table) {
	if !hasRows(part) {
		return
	}
	d.grid.writeEmptyLine()
	if title != "" {
		d.drawProse(title, "  ", sheet.Bold)
	}
	d.drawFirstPart(part)
}

// streamLaterChanges writes the further parts of a table one at a time, and then draws its totals.
func (d *plainDrawing) streamLaterChanges(out io.Writer, table *sheet.ChangeTable, heads *sheet.Heads, rows int) error {
	for !table.IsDone() {
		part := table.Part(rows)
		heads.Mark(part)
		d.drawPart(part)
		if _, err := d.WriteTo(out); err != nil {
			return err
		}
	}
	totals := table.End()
	heads.Mark(totals)
	d.drawPart(totals)
	return nil
}

func hasRows(t *sheet.Table) bool { return t != nil && len(t.Rows)+len(t.Total) > 0 }

func (d *plainDrawing) drawVerdict(v *sheet.Verdict) {
	d.drawProse(v.Headline, "  ", v.Style)
	if v.Change != "" {
		d.drawProse(v.Change, "  ", sheet.Plain)
	}
	for _, detail := range v.Details {
		d.drawProse("- "+detail, "  ", sheet.Plain)
	}
}
