package repeats

import (
	"fmt"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/list"
)

// A joiner makes one row of the rows that differ only in their run, and says how it did that.
type joiner struct {
	join   func(runs []*analysis.Row) *analysis.Row
	remark string // with %d for the number of runs
}

const spreadLegend = "and ± is how far the farthest run is from it."

// Medians returns a sink that hands next the median and the spread of each metric over the runs.
func Medians(next analysis.Sink) analysis.Sink {
	const remark = "Each value is the median of %d runs, " + spreadLegend
	return &joiningSink{next: next, joiner: joiner{join: medianRow, remark: remark}}
}

// Levels returns a sink that hands next each metric from the first run that measured it.
func Levels(next analysis.Sink) analysis.Sink {
	const remark = "The program ran %d times, once for each level of top-down, and the runs are taken to be alike."
	return &joiningSink{next: next, joiner: joiner{join: firstMeasuredRow, remark: remark}}
}

func medianRow(runs []*analysis.Row) *analysis.Row {
	row := runs[0]
	row.Spreads = make([]float64, len(row.Results))
	results := make([]catalog.Result, len(runs))
	for i := range row.Results {
		for k, run := range runs {
			results[k] = run.Results[i]
		}
		median, _ := Median(results)
		row.Results[i] = median.Result
		row.Spreads[i] = median.Spread
	}
	return row
}

func firstMeasuredRow(runs []*analysis.Row) *analysis.Row {
	row := runs[0]
	row.Unbound = slices.Clone(row.Unbound)
	for i := range row.Results {
		first := slices.IndexFunc(runs, func(run *analysis.Row) bool {
			return run.Results[i].Status != catalog.Missing
		})
		if first > 0 {
			row.Results[i] = runs[first].Results[i]
			row.Unbound[i] = false
		}
	}
	return row
}

// A joiningSink holds all the rows until the end.
type joiningSink struct {
	joiner
	next analysis.Sink
	rows analysis.Collector
}

func (s *joiningSink) Begin(header *analysis.Header) error {
	joined := *header
	joined.Labels = list.Without(header.Labels, []string{label.Run})
	joined.Totaller = nil
	joined.WhyNoTotals = "each row joins several runs"
	return s.next.Begin(&joined)
}

func (s *joiningSink) NewBuffer() analysis.Buffer { return s.rows.NewBuffer() }

func (s *joiningSink) End(footer analysis.Footer) error {
	buffer := s.next.NewBuffer()
	mostRuns := 0
	for _, runs := range groupRuns(s.rows.Rows) {
		mostRuns = max(mostRuns, len(runs))
		row := s.join(runs)
		for _, run := range runs[1:] {
			row.Violations = append(row.Violations, run.Violations...)
			row.Bases = append(row.Bases, run.Bases...)
		}
		buffer.Add(row)
	}
	if err := buffer.Flush(); err != nil {
		return err
	}
	if mostRuns > 1 {
		footer.Remarks = append(footer.Remarks, fmt.Sprintf(s.remark, mostRuns))
	}
	footer.Totals = nil // they are sums over the runs
	return s.next.End(footer)
}

// groupRuns removes the label run from the rows, and groups those that are then alike, in their order.
func groupRuns(rows []*analysis.Row) [][]*analysis.Row {
	var groups [][]*analysis.Row
	indexes := map[string]int{}
	for _, row := range rows {
		key := dropRun(row)
		index, seen := indexes[key]
		if !seen {
			index = len(groups)
			indexes[key] = index
			groups = append(groups, nil)
		}
		groups[index] = append(groups[index], row)
	}
	return groups
}

// dropRun removes the label run from a row, and returns the key of the labels that are left.
func dropRun(row *analysis.Row) string {
	row.Labels = slices.DeleteFunc(row.Labels, func(l label.Label) bool { return l.Name == label.Run })
	return string(label.AppendKey(nil, row.Labels))
}
