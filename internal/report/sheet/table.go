package sheet

import (
	"slices"
	"strings"

	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/report/notation"
)

// totalName stands in the first label's column of a row of totals.
const totalName = "(total)"

// A SampleTable has a row for each sample. It is laid out in parts, so that a long one need not be held in memory.
type SampleTable struct {
	Shown []int // the metrics that have a column, as indexes in the header

	layout  Layout
	sheet   *Sheet
	columns []Column
	moments moments
}

// NewSampleTable begins a table whose footnotes and remarks go to the sheet.
func (l Layout) NewSampleTable(s *Sheet) *SampleTable {
	shown := l.Headline()
	return &SampleTable{
		Shown:   shown,
		layout:  l,
		sheet:   s,
		columns: withLabels(l.Header, l.labelColumns(), metricColumns(l.Header, shown)),
	}
}

// metricColumns returns a column for each of the metrics. The later a metric is, the sooner it gives
// way. The one that orders the rows always stays, or else the first.
func metricColumns(header *analysis.Header, shown []int) []Column {
	ordersRows := func(index int) bool { return header.Metrics[index].Name == header.SortedBy }
	staying := max(slices.IndexFunc(shown, ordersRows), 0)
	var columns []Column
	for place, index := range shown {
		metric := &header.Metrics[index]
		column := Column{Title: phrase.Printable(metric.Name), Unit: notation.RestOfUnit(metric), Numeric: true}
		if place != staying {
			column.Drop = Sacrifice{Rank: 1 + place, What: column.Title}
		}
		columns = append(columns, column)
	}
	return columns
}

// Part lays out the next rows.
func (t *SampleTable) Part(rows []*analysis.Row) *Table {
	header := t.layout.Header
	for _, i := range t.Shown {
		t.sheet.shareScaleOfRows(&header.Metrics[i], rows, i)
	}
	if header.Moment != "" {
		t.moments.see(header, rows)
	}
	part := &Table{Columns: t.columns}
	for _, row := range rows {
		part.Rows = append(part.Rows, t.cells(row))
	}
	return part
}

// End returns the last part, which has only the totals, and adds the remarks to the sheet.
func (t *SampleTable) End(footer analysis.Footer) *Table {
	part := &Table{Columns: t.columns}
	for _, total := range footer.Totals {
		named := *total
		named.Labels = slices.Concat(t.layout.totalLabels(), total.Labels)
		part.Total = append(part.Total, t.cells(&named))
	}
	t.sheet.addRemarks(footer, len(t.layout.Header.Metrics)-len(t.Shown))
	return part
}

func (t *SampleTable) cells(row *analysis.Row) []Cell {
	header := t.layout.Header
	var numbers []Cell
	for _, i := range t.Shown {
		numbers = append(numbers, t.sheet.tableCell(&header.Metrics[i], row, i))
	}
	labels := t.layout.labelCells(row.Labels)
	if header.Moment != "" {
		time := &labels[slices.Index(header.Labels, header.Moment)]
		time.Text = t.moments.round(time.Text)
	}
	return withLabels(header, labels, numbers)
}

// withLabels puts the labels before the numbers or, in a profile, whose names are long, after them.
func withLabels[T Cell | Column](header *analysis.Header, labels, numbers []T) []T {
	if header.Profile {
		return slices.Concat(numbers, labels)
	}
	return slices.Concat(labels, numbers)
}

// labelColumns returns a column for each label. Those that only say where a row is from give way before any number.
func (l Layout) labelColumns() []Column {
	const (
		firstOriginRank = 1 << 20 // above that of any metric
		originShare     = 0.15
	)
	origins := l.originLabels()
	var columns []Column
	for _, name := range l.Header.Labels {
		column := Column{Title: phrase.Printable(name), IsLabel: true}
		place := slices.Index(origins, name)
		if place >= 0 {
			column.Drop = Sacrifice{Rank: firstOriginRank + place, What: name}
			column.Share = originShare
		}
		columns = append(columns, column)
	}
	return columns
}

// originLabels returns the labels that say where a function or a benchmark is from, the most useful first.
func (l Layout) originLabels() []string {
	labels := l.Header.Labels
	switch {
	case l.Header.Moment != "": // the rows that they would tell apart may be yet to come
		return nil
	case slices.Contains(labels, label.Benchmark):
		return []string{label.Input, label.Pkg}
	case l.Header.Profile && slices.Contains(labels, label.Function) && !slices.Contains(labels, label.Line):
		return []string{label.File, label.Object}
	}
	return nil
}

func (l Layout) labelCells(labels []label.Label) []Cell {
	var cells []Cell
	for _, name := range l.Header.Labels {
		value := label.Value(labels, name)
		if l.Header.Profile && name == label.Object {
			value = withoutDirectory(value)
		}
		cells = append(cells, Cell{Text: phrase.Printable(value)})
	}
	return cells
}

func withoutDirectory(path string) string {
	return path[strings.LastIndexByte(path, '/')+1:]
}

// totalLabels returns the labels that name a row of totals. There are none if the table has no column for them.
func (l Layout) totalLabels() []label.Label {
	if len(l.Header.Labels) == 0 {
		return nil
	}
	return []label.Label{{Name: l.Header.Labels[0], Value: totalName}}
}
