package sheet

import (
	"slices"

	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/report/notation"
)

// Comparison lays out a whole comparison, in at most maxRows rows besides the totals. The folded rows
// get the room that the others leave. A remark says what did not fit.
func Comparison(c *analysis.Comparison, maxRows int) *Sheet {
	t := NewChangeTable(c)
	table := t.Part(maxRows)
	t.Sheet.Tables = []*Table{table}
	if t.only == nil && c.Folded > 0 && t.IsDone() {
		t.isUnfolded = true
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

	// A table of one pair uses these.
	only        *analysis.Pair // the pair that is the whole comparison, or nil
	metricsLeft []int          // that have no row yet, in order

	// A table of several pairs uses these.
	nextPair   int
	isUnfolded bool         // Part goes on to the folded pairs
	isShown    map[int]bool // by metric
}

// NewChangeTable begins the table of a comparison. It ends before the folded pairs.
func NewChangeTable(c *analysis.Comparison) *ChangeTable {
	t := &ChangeTable{
		Sheet:      &Sheet{Verdict: verdictOf(c)},
		comparison: c,
		layout:     Layout{Header: c.Header},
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
	t.metricsLeft = t.only.ByChange()
	return t
}

// shareScales gives each metric one scale, which suits the first pairs. That is for the
// parts of one program. Other rows, such as benchmarks, are not read against each other.
func (t *ChangeTable) shareScales() {
	const mostPairs = 50
	metrics := t.comparison.Header.Metrics
	values := make([][]float64, len(metrics))
	for i := range min(t.firstFolded(), mostPairs) {
		pair := t.comparison.Pairs.At(i)
		for _, index := range pair.Leading {
			values[index] = append(values[index], pair.Changes[index].Old.Value, pair.Changes[index].New.Value)
		}
	}
	for index := range metrics {
		t.Sheet.scales.Share(&metrics[index], values[index])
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

// firstFolded returns the index of the first folded pair, or the number of pairs if none is folded.
func (t *ChangeTable) firstFolded() int { return t.comparison.Pairs.Len() - t.comparison.Folded }

// IsDone reports whether Part has given every row.
func (t *ChangeTable) IsDone() bool {
	switch {
	case t.only != nil:
		return len(t.metricsLeft) == 0
	case t.isUnfolded:
		return t.nextPair == t.comparison.Pairs.Len()
	}
	return t.nextPair == t.firstFolded()
}

// Part lays out the next rows, at most maxRows of them. The rows of one pair stay together.
func (t *ChangeTable) Part(maxRows int) *Table {
	part := &Table{Columns: t.columns}
	for !t.IsDone() && len(part.Rows) < maxRows {
		if t.only != nil {
			part.Rows = append(part.Rows, t.metricRow(t.metricsLeft[0]))
			t.metricsLeft = t.metricsLeft[1:]
			continue
		}
		pair := t.comparison.Pairs.At(t.nextPair)
		if len(part.Rows)+len(pair.Leading)+len(pair.Movers) > maxRows {
			break
		}
		part.Rows = append(part.Rows, t.pairRows(pair)...)
		t.nextPair++
	}
	return part
}

// End returns the last part, which has only the totals, and adds the remarks to the sheet.
func (t *ChangeTable) End() *Table {
	c := t.comparison
	part := &Table{Columns: t.columns}
	if t.only != nil {
		t.remarkNoRoom(len(t.metricsLeft), "more metric")
		t.Sheet.addRemarks(c.Footer, 0)
		return part
	}
	if c.Total != nil {
		part.Total = t.pairRows(t.asTotal(c.Total))
	}
	t.remarkPairsLeft()
	hiddenMetrics := 0
	if len(t.isShown) > 0 { // a remark on "more metrics" makes no sense where none is shown
		hiddenMetrics = len(c.Header.Metrics) - len(t.isShown)
	}
	t.Sheet.addRemarks(c.Footer, hiddenMetrics)
	return part
}

// remarkPairsLeft counts the pairs that got no row, and says why.
func (t *ChangeTable) remarkPairsLeft() {
	left := t.comparison.Pairs.Len() - t.nextPair
	switch {
	case t.nextPair < t.firstFolded():
		t.remarkNoRoom(left, "more row")
	case t.isUnfolded:
		t.remarkNoRoom(left, "unchanged row")
	case left > 0:
		remark := phrase.Count(left, "unchanged row") + " not shown; --top 0 shows all."
		t.Sheet.Remarks = append(t.Sheet.Remarks, remark)
	}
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
	row := []Cell{{Text: titleOf(metric)}}
	row = append(row, t.Sheet.showChange(metric, &t.only.Changes[index], t.only.Presence).cells()...)
	row = append(row, Cell{Text: notation.RestOfUnit(metric), Style: Dim})
	return append(row, Cell{Text: phrase.Printable(metric.Name), Style: Dim})
}

// pairRows returns a row with the pair's labels for each leading metric. Its movers follow the first of them.
func (t *ChangeTable) pairRows(pair *analysis.Pair) [][]Cell {
	var rows [][]Cell
	for place, index := range pair.Leading {
		metric := &t.layout.Header.Metrics[index]
		change := t.Sheet.showChange(metric, &pair.Changes[index], pair.Presence)
		if pair.Standing == analysis.IsFailed {
			change.verdict = Cell{Text: string(analysis.IsFailed), Style: Bad}
		}
		cells := t.changeRow(index, change)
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
		change := t.Sheet.showChange(&t.layout.Header.Metrics[mover.Metric], &mover.Change, mover.Presence)
		rows = append(rows, slices.Concat(labels, t.changeRow(mover.Metric, change)))
	}
	return rows
}

// changeRow puts the name of a metric before its change, and notes that the metric is shown.
func (t *ChangeTable) changeRow(index int, change shownChange) []Cell {
	t.isShown[index] = true
	name := Cell{Text: phrase.Printable(t.layout.Header.Metrics[index].Name)}
	return slices.Concat([]Cell{name}, change.cells())
}
