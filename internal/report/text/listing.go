package text

import (
	"io"

	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/report/sheet"
)

// WriteListing writes rows of a name, a detail and a description, without titles. On a terminal the descriptions
// wrap. If spareDetails is not "", it says what the details are, and they give way before names are shortened.
func WriteListing(out io.Writer, rows [][]string, spareDetails string, terminal Terminal) error {
	const proseShare = 0.3
	details := sheet.Column{}
	if spareDetails != "" {
		details = sheet.Column{Share: 1, Drop: sheet.Sacrifice{Rank: 1, What: spareDetails}}
	}
	table := plainTable([]sheet.Column{{Share: 1}, details, {Wraps: true, Share: proseShare}}, rows)
	d := newPlainDrawing(terminal)
	d.drawSheet(&sheet.Sheet{Tables: []*sheet.Table{table}})
	_, err := d.WriteTo(out)
	return err
}

// plainTable makes a table of texts, of which a row may have fewer than there are columns.
func plainTable(columns []sheet.Column, rows [][]string) *sheet.Table {
	table := &sheet.Table{Columns: columns}
	for _, row := range rows {
		cells := make([]sheet.Cell, len(columns))
		for i, text := range row {
			cells[i].Text = phrase.OneLine(text)
		}
		table.Rows = append(table.Rows, cells)
	}
	return table
}
