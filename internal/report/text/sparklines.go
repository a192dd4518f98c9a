package text

import (
	"slices"
	"strings"

	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/report/notation"
	"example.com/metricc.git/internal/report/series"
	"example.com/metricc.git/internal/report/sheet"
)

// How many characters a sparkline has.
const (
	longestSpark  = 48
	shortestSpark = 8
	besideSpark   = 56 // about the columns that the names and the range take
)

// sparklines follows the first few series of a table, to sum each of them up in a line for each metric.
type sparklines struct {
	header  *analysis.Header
	length  int // of a line, in points
	series  []*sparkSeries
	hasMore bool // there are further series, which are not followed
}

type sparkSeries struct {
	name   string
	traces []*series.Trace // one for each metric that is shown
}

func newSparklines(header *analysis.Header, terminalWidth int) *sparklines {
	return &sparklines{header: header, length: min(terminalWidth-besideSpark, longestSpark)}
}

// add takes the next row. shown has the indexes of the table's metrics, and is the same in every call.
func (s *sparklines) add(row *analysis.Row, shown []int) {
	followed := s.follow(series.Name(row.Labels, s.header.Moment), len(shown))
	if followed == nil {
		s.hasMore = true
		return
	}
	for column, index := range shown {
		followed.traces[column].Add(row.Results[index].Value)
	}
}

// follow returns the series of that name, which it starts if need be. It returns nil if there are too many.
func (s *sparklines) follow(name string, metrics int) *sparkSeries {
	at := slices.IndexFunc(s.series, func(known *sparkSeries) bool { return known.name == name })
	if at >= 0 {
		return s.series[at]
	}
	if len(s.series) == series.MaxShown {
		return nil
	}
	added := &sparkSeries{name: name}
	for range metrics {
		added.traces = append(added.traces, series.NewTrace(s.length))
	}
	s.series = append(s.series, added)
	return added
}

// lines returns the aligned lines of those traces that have a value and more than one point.
func (s *sparklines) lines(shown []int) []string {
	var rows [][]string
	for column, index := range shown {
		metric := &s.header.Metrics[index]
		for _, followed := range s.series {
			trace := followed.traces[column]
			extent := trace.Extent()
			if len(trace.Points) < 2 || extent.IsEmpty() {
				continue
			}
			lowToHigh := notation.Scaled(metric, extent.Low) + " to " + notation.Scaled(metric, extent.High)
			rows = append(rows, []string{metric.Name, followed.name, sparkline(trace.Points, extent), lowToHigh})
		}
	}
	if len(rows) == 0 {
		return nil
	}
	if s.hasMore {
		rows = append(rows, []string{"…"})
	}
	d := newPlainDrawing(Terminal{})
	d.drawFirstPart(plainTable(make([]sheet.Column, len(rows[0])), rows))
	return strings.Split(strings.TrimRight(d.grid.out.String(), "\n"), "\n")
}

// sparkline draws each point as a block whose height is that of the point's middle within the extent.
func sparkline(points []series.Span, extent series.Span) string {
	blocks := []rune("▁▂▃▄▅▆▇█")
	tallest := float64(len(blocks) - 1)
	var out strings.Builder
	for _, point := range points {
		middle := point.Low/2 + point.High/2
		height := (middle - extent.Low) / (extent.High - extent.Low)
		switch {
		case point.IsEmpty():
			out.WriteRune('·')
		case height >= 0 && height <= 1:
			out.WriteRune(blocks[int(height*tallest+0.5)])
		default: // all values are equal, so the height is NaN
			out.WriteRune('▄')
		}
	}
	return out.String()
}
