package sheet

import (
	"math"
	"strconv"
	"strings"

	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/report/notation"
)

// Places after the point of a time in seconds.
const (
	millisecondPlaces = 3
	microsecondPlaces = 6 // as many as a float has of the seconds since 1970
)

// moments rounds the times of a series, which perf gives to the nanosecond, to the digits that tell them apart.
type moments struct {
	places int // only grows, so that a later time cannot look like an earlier one
	last   float64
}

// see takes the next rows into account, in their order.
func (m *moments) see(header *analysis.Header, rows []*analysis.Row) {
	const (
		stepsOfLastDigit = 5 // in the shortest interval
		longestInterval  = 1 // so that there is always a digit after the point
	)
	if header.SortedBy != "" { // the neighbours of these rows are not known
		m.places = max(m.places, millisecondPlaces)
	}
	for _, row := range rows {
		time, ok := parseSeconds(label.Value(row.Labels, header.Moment))
		if !ok {
			continue
		}
		interval := math.Abs(time - m.last)
		if interval > 0 {
			resolution := min(interval, longestInterval) / stepsOfLastDigit
			m.places = max(m.places, -notation.Exponent(resolution))
		}
		m.last = time
	}
}

// round cuts a time to the places that it needs. It leaves alone a time that is no plain
// number, one that has at most milliseconds, and all times if they need more than microseconds.
func (m *moments) round(text string) string {
	time, ok := parseSeconds(text)
	_, fraction, _ := strings.Cut(text, ".")
	if !ok || len(fraction) <= max(m.places, millisecondPlaces) || m.places > microsecondPlaces {
		return text
	}
	return strconv.FormatFloat(time, 'f', m.places, 64)
}

func parseSeconds(text string) (float64, bool) {
	if strings.Trim(text, "0123456789.") != "" {
		return 0, false
	}
	seconds, err := strconv.ParseFloat(text, 64)
	return seconds, err == nil
}
