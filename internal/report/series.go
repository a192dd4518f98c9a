package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/metricc.git/counts"
)

const (
	sparkWidth = 48
	maxSeries  = 8
)

// A trace is one metric over time, in a bounded number of points. When they
// run out it halves them, and each then keeps the range of what it covers.
type trace struct {
	points   []span
	each, in int // samples in a point, and in the last one
}

type span struct{ low, high float64 } // NaN if there was no value

func (s span) with(other span) span {
	switch {
	case math.IsNaN(s.low):
		return other
	case math.IsNaN(other.low):
		return s
	}
	return span{min(s.low, other.low), max(s.high, other.high)}
}

func (t *trace) add(v float64, limit int) {
	if t.in < t.each {
		last := &t.points[len(t.points)-1]
		*last, t.in = last.with(span{v, v}), t.in+1
		return
	}
	if t.each = max(t.each, 1); len(t.points) == limit {
		for i := range limit / 2 {
			t.points[i] = t.points[2*i].with(t.points[2*i+1])
		}
		t.points, t.each = t.points[:limit/2], 2*t.each
	}
	t.points, t.in = append(t.points, span{v, v}), 1
}

func (t *trace) extent() span {
	all := span{math.NaN(), math.NaN()}
	for _, point := range t.points {
		all = all.with(point)
	}
	return all
}

// seriesName tells apart the series of one input, such as those of each CPU.
func seriesName(labels []counts.Label) string {
	return labelValues(slices.DeleteFunc(slices.Clone(labels), func(label counts.Label) bool { return label.Name == "time" }))
}

// sparklines follows the first few series of a table.
type sparklines struct {
	names  []string
	traces [][]trace // by series and column
	more   bool
}

func (s *sparklines) add(row *Row, shown []int) {
	name := seriesName(row.Labels)
	at := slices.Index(s.names, name)
	if at < 0 {
		if len(s.names) == maxSeries {
			s.more = true
			return
		}
		at, s.names, s.traces = len(s.names), append(s.names, name), append(s.traces, make([]trace, len(shown)))
	}
	for k, i := range shown {
		s.traces[at][k].add(row.Results[i].Value, sparkWidth)
	}
}

func (s *sparklines) lines(h *Header, shown []int) []string {
	rows := [][]string{{"", "", "", ""}}
	for k, i := range shown {
		for at, name := range s.names {
			t, m := &s.traces[at][k], &h.Metrics[i]
			if all := t.extent(); len(t.points) > 1 && !math.IsNaN(all.low) {
				rows = append(rows, []string{m.Name, name, t.spark(all), fmt.Sprintf("%s to %s", Number(m, all.low), Number(m, all.high))})
			}
		}
	}
	if len(rows) == 1 {
		return nil
	}
	if s.more {
		rows = append(rows, []string{"…"})
	}
	return strings.Split(strings.TrimRight(string(Columns(rows, false)), "\n"), "\n")
}

func (t *trace) spark(all span) string {
	var out strings.Builder
	for _, point := range t.points {
		level := (point.low/2 + point.high/2 - all.low) / (all.high - all.low)
		switch {
		case math.IsNaN(point.low):
			out.WriteRune('·')
		case !(level >= 0 && level <= 1): // a flat line
			out.WriteRune('▄')
		default:
			out.WriteRune([]rune("▁▂▃▄▅▆▇█")[int(level*7+0.5)])
		}
	}
	return out.String()
}
