package text

import (
	"slices"

	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/report/sheet"
)

// inBlocks splits a list whose samples do not fit side by side into lists of the same metrics, to be
// drawn one under the other. Each has as many samples as fit the width. A width of 0 is no limit.
func inBlocks(tables []*sheet.Table, width int) [][]*sheet.Table {
	if width == 0 {
		return [][]*sheet.Table{tables}
	}
	var blocks [][]*sheet.Table
	for {
		crowdedOut := crowdedOutSamples(tables, width)
		isCrowdedOut := func(column int) bool { return slices.Contains(crowdedOut, column) }
		blocks = append(blocks, withoutSamples(tables, isCrowdedOut))
		if crowdedOut == nil {
			return blocks
		}
		tables = withoutSamples(tables, func(column int) bool { return !isCrowdedOut(column) })
	}
}

// crowdedOutSamples returns the indexes of the columns of numbers that a fitter would drop.
func crowdedOutSamples(tables []*sheet.Table, width int) []int {
	trial := newFitter(tables[0].Columns, max(width-indentWidth, 1))
	trial.fit(tables...)
	var columns []int
	for i := range trial.fits {
		if trial.fits[i].Numeric && trial.fits[i].isDropped {
			columns = append(columns, i)
		}
	}
	return columns
}

// withoutSamples returns copies of the tables that lack some columns of numbers.
// The first such column that is left never gives way.
func withoutSamples(tables []*sheet.Table, isLeftOut func(column int) bool) []*sheet.Table {
	var kept []int
	for i, column := range tables[0].Columns {
		if !column.Numeric || !isLeftOut(i) {
			kept = append(kept, i)
		}
	}
	var copies []*sheet.Table
	for _, t := range tables {
		narrower := &sheet.Table{Title: t.Title, Columns: list.Pick(t.Columns, kept)}
		first := slices.IndexFunc(narrower.Columns, func(c sheet.Column) bool { return c.Numeric })
		narrower.Columns[first].Drop = sheet.Sacrifice{}
		for _, row := range t.Rows {
			narrower.Rows = append(narrower.Rows, list.Pick(row, kept))
		}
		copies = append(copies, narrower)
	}
	return copies
}
