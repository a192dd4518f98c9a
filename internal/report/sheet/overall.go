package sheet

import (
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/label"
)

const overallTitle = "Overall"

// cutOverall takes out the sample of the events that have no kind of core and no privilege level,
// such as the elapsed time, if the others differ only in those. It returns nil if there is no such sample.
func (l Layout) cutOverall(rows []*analysis.Row) (overall *analysis.Row, others []*analysis.Row) {
	isOtherLabel := func(name string) bool { return name != label.PMU && name != label.Scope }
	if len(l.Header.Labels) == 0 || slices.ContainsFunc(l.Header.Labels, isOtherLabel) {
		return nil, rows
	}
	for _, row := range rows {
		if LabelValues(row.Labels) != "" {
			others = append(others, row)
		} else {
			overall = row
		}
	}
	if len(others) == 0 || len(others) != len(rows)-1 {
		return nil, rows
	}
	return overall, others
}

// isOverall reports whether there is an overall sample, and it has the counts of a metric.
func isOverall(overall *analysis.Row, index int) bool {
	return overall != nil && overall.Results[index].Status != catalog.Missing
}

// isOnlyOverall reports whether the other samples add nothing to the overall value of a metric.
func isOnlyOverall(overall *analysis.Row, others []*analysis.Row, index int) bool {
	if !isOverall(overall, index) {
		return false
	}
	return !slices.ContainsFunc(others, func(row *analysis.Row) bool {
		result := &row.Results[index]
		return result.Status == catalog.OK && result.Value != overall.Results[index].Value
	})
}

// overallTable lists the metrics of the overall sample under one title. It returns nil if there are none.
func (l Layout) overallTable(s *Sheet, overall *analysis.Row) *Table {
	tables := l.sectionTables(s, []*analysis.Row{overall}, func(index int) bool { return isOverall(overall, index) })
	if tables == nil {
		return nil
	}
	table := &Table{Title: overallTitle, Columns: tables[0].Columns}
	for _, section := range tables {
		table.Rows = append(table.Rows, section.Rows...)
	}
	markListHeads([]*Table{table})
	return table
}
