package sheet

import (
	"slices"

	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/phrase"
)

// Comparison lays out a whole comparison, in at most maxRows rows besides the totals. The folded rows
// get the room that the others leave. A remark says what did not fit.
func Comparison(c *analysis.Comparison, maxRows int) *Sheet {
	t := NewChangeTable(c)
	table := t.Part(maxRows)
	t.Sheet.Tables = []*Table{table}
	if c.Folded > 0 && t.IsDone() {
		t.unfold()
		t.Sheet.Folded = t.Part(maxRows - len(table.Rows))
		new(Heads).Mark(t.Sheet.Folded)
		t.Sheet.Folded.Title = grouped(c.Folded) + " unchanged"
	}
	table.Total = t.End().Total
	new(Heads).Mark(table)
	return t.Sheet
}

// A ChangeTable lays out the rows of a comparison in parts, so that a long one need not be held in memory.
// One pair has a row for each metric. Several have a row for each pair and each of its leading metrics.
type ChangeTable struct {
	Sheet *Sheet // has the verdict, and gets the footnotes and remarks

	comparison *analysis.Comparison
	layout     Layout
	columns    []Column
	only       *analysis.Pair // the pair that is the whole comparison, or nil
	metrics    []int          // of that pair, in order
	next, end  int            // among the pairs, or among those metrics
	isShown    map[int]bool   // by metric
}

// NewChangeTable begins the table of a comparison. It ends before the folded pairs.
func NewChangeTable(c *analysis.Comparison) *ChangeTable {
	t := &ChangeTable{
		Sheet:      &Sheet{Verdict: verdictOf(c)},
		comparison: c,
		layout:     Layout{Header: c.Header},
		end:        c.Pairs.Len() - c.Folded,
		isShown:    map[int]bool{},
	}
	t.only = t.onlyPair()
	if t.only == nil {
		numbers := slices.Concat([]Column{{Title: "Metric"}}, changeColumns())
		t.columns = withLabels(c.Header, t.layout.labelColumns(), numbers)
		if c.Header.Profile {
			t.shareScales()
		}
		return t
	}
	t.Sheet.Title = label.Describe(t.only.Labels)
	last := []Column{unitsColumn(spareChangeUnits), namesColumn}
	t.columns = slices.Concat([]Column{titlesColumn}, changeColumns(), last)
	t.metrics = t.only.ByChange()
	t.end = len(t.metrics)
	return t
}

// shareScales gives each metric one scale, which suits the first pairs. That is for the
// parts of one program. Other rows, such as benchmarks, are not read against each other.
func (t *ChangeTable) shareScales() {
	const mostPairs = 50
	metrics := t.comparison.Header.Metrics
	values := make([][]float64, len(metrics))
	for i := range min(t.end, mostPairs) {
		pair := t.comparison.Pairs.At(i)
		for _, index := range pair.Leading {
			values[index] = append(values[index], pair.Changes[index].Old.Value, pair.Changes[index].New.Value)
		}
	}
	for index := range metrics {
		t.Sheet.shareScale(&metrics[index], values[index])
	}
}

// onlyPair returns the pair that is the whole comparison, or nil if there is none.
// That is the total of two profiles if none of their parts is shown.
func (t *ChangeTable) onlyPair() *analysis.Pair {
	c := t.comparison
	var pair *analysis.Pair
	switch {
	case c.Total == nil && c.Pairs.Len() == 1:
		pair = c.Pairs.At(0)
	case c.Total != nil && c.Pairs.Len() == 0:
		pair = t.asTotal(c.Total)
	default:
		return nil
	}
	if pair.Presence != analysis.Both || pair.Movers != nil || c.Footer.LeftOut > 0 {
		return nil
	}
	return pair
}

// asTotal returns a copy of the pair that is labelled as the total.
func (t *ChangeTable) asTotal(pair *analysis.Pair) *analysis.Pair {
	total := *pair
	total.Labels = t.layout.totalLabels()
	return &total
}

// IsDone reports whether Part has given every row.
func (t *ChangeTable) IsDone() bool { return t.next == t.end }

// unfold lets Part go on to the folded pairs.
func (t *ChangeTable) unfold() { t.end = t.comparison.Pairs.Len() }

// Part lays out the next rows, at most maxRows of them. The rows of one pair stay together.
func (t *ChangeTable) Part(maxRows int) *Table {
	part := &Table{Columns: t.columns}
	for ; t.next < t.end && len(part.Rows) < maxRows; t.next++ {
		if t.only != nil {
			part.Rows = append(part.Rows, t.metricRow(t.metrics[t.next]))
			continue
		}
		pair := t.comparison.Pairs.At(t.next)
		if len(part.Rows)+len(pair.Leading)+len(pair.Movers) > maxRows {
			break
		}
		part.Rows = append(part.Rows, t.pairRows(pair)...)
	}
	return part
}

// End returns the last part, which has only the totals, and adds the remarks to the sheet.
func (t *ChangeTable) End() *Table {
	c := t.comparison
	part := &Table{Columns: t.columns}
	if t.only != nil {
		t.remarkNoRoom(t.end-t.next, "more metric")
		t.Sheet.addRemarks(c.Footer, 0)
		return part
	}
	if c.Total != nil {
		part.Total = t.pairRows(t.asTotal(c.Total))
	}
	firstFolded := c.Pairs.Len() - c.Folded
	switch {
	case t.next == firstFolded && t.end == firstFolded && c.Folded > 0:
		unchanged := phrase.Count(c.Folded, "unchanged row")
		t.Sheet.Remarks = append(t.Sheet.Remarks, unchanged+" not shown; --top 0 shows all.")
	case t.next >= firstFolded:
		t.remarkNoRoom(c.Pairs.Len()-t.next, "unchanged row")
	default:
		t.remarkNoRoom(c.Pairs.Len()-t.next, "more row")
	}
	hiddenMetrics := len(c.Header.Metrics) - len(t.isShown)
	if len(t.isShown) == 0 { // without a table, no metric is more hidden than another
		hiddenMetrics = 0
	}
	t.Sheet.addRemarks(c.Footer, hiddenMetrics)
	return part
}

func (t *ChangeTable) remarkNoRoom(count int, noun string) {
	if count > 0 {
		remark := phrase.Count(count, noun) + " left out for lack of room; --format csv has all."
		t.Sheet.Remarks = append(t.Sheet.Remarks, remark)
	}
}

// metricRow returns the row of one metric of the only pair.
func (t *ChangeTable) metricRow(index int) []Cell {
	metric := &t.layout.Header.Metrics[index]
	row := []Cell{{Text: Title(metric)}}
	row = append(row, t.Sheet.changeCells(metric, &t.only.Changes[index], t.only.Presence)...)
	row = append(row, Cell{Text: unitAfterCells(metric), Style: Dim})
	return append(row, Cell{Text: phrase.Printable(metric.Name), Style: Dim})
}

// pairRows returns a row with the pair's labels for each leading metric. Its movers follow the first of them.
func (t *ChangeTable) pairRows(pair *analysis.Pair) [][]Cell {
	var rows [][]Cell
	for place, index := range pair.Leading {
		cells := t.changeRow(index, &pair.Changes[index], pair.Presence)
		if pair.Standing == analysis.IsFailed {
			cells[len(cells)-1] = Cell{Text: string(analysis.IsFailed), Style: Bad}
		}
		rows = append(rows, withLabels(t.layout.Header, t.layout.labelCells(pair.Labels), cells))
		if place == 0 {
			rows = append(rows, t.moverRows(pair.Movers)...)
		}
	}
	return rows
}

// moverRows names each function in the first column, which is that of the file.
func (t *ChangeTable) moverRows(movers []analysis.Mover) [][]Cell {
	var rows [][]Cell
	for _, mover := range movers {
		labels := t.layout.labelCells(nil)
		labels[0] = Cell{Text: phrase.Printable(mover.Function), Indent: 1}
		rows = append(rows, slices.Concat(labels, t.changeRow(mover.Metric, &mover.Change, mover.Presence)))
	}
	return rows
}

func (t *ChangeTable) changeRow(index int, change *analysis.Change, presence analysis.Presence) []Cell {
	t.isShown[index] = true
	metric := &t.layout.Header.Metrics[index]
	cells := []Cell{{Text: phrase.Printable(metric.Name)}}
	return append(cells, t.Sheet.changeCells(metric, change, presence)...)
}
