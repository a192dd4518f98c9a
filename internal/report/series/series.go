// Package series reduces a metric over time to the few points that a chart or a sparkline has.
//
// A [Trace] has a limit on its points. When it reaches the limit it merges them
// in pairs, and each point then keeps the lowest and the highest value that it
// covers. So a series of any length takes constant memory, and no peak is lost.
//
// The HTML page keeps whole rows instead. A [Clock] reads their times, and [Thin] chooses those that have the peaks.
package series

import (
	"math"

	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/report/sheet"
)

// MaxShown is how many series of one input get sparklines.
const MaxShown = 8

// Name tells apart the series of one input, such as those of each CPU. moment is the label that gives the time.
func Name(labels []label.Label, moment string) string {
	var others []label.Label
	for _, l := range labels {
		if l.Name != moment {
			others = append(others, l)
		}
	}
	return sheet.LabelValues(others)
}

// A Span is the range of some values. Both ends are NaN if there was no value.
type Span struct{ Low, High float64 }

// IsEmpty reports whether there was no value.
func (s Span) IsEmpty() bool { return math.IsNaN(s.Low) }

// Union returns the span that covers both.
func (s Span) Union(other Span) Span {
	switch {
	case s.IsEmpty():
		return other
	case other.IsEmpty():
		return s
	}
	return Span{Low: min(s.Low, other.Low), High: max(s.High, other.High)}
}

// A Trace is one metric over time.
type Trace struct {
	Points []Span

	limit    int
	perPoint int // how many values a full point covers
	room     int // for further values in the last point
}

// NewTrace returns a trace of at most limit points, which must be an even number.
func NewTrace(limit int) *Trace { return &Trace{limit: limit, perPoint: 1} }

// Add appends the next value, which is NaN if there is none.
func (t *Trace) Add(v float64) {
	value := Span{Low: v, High: v}
	if t.room > 0 {
		last := len(t.Points) - 1
		t.Points[last] = t.Points[last].Union(value)
		t.room--
		return
	}
	if len(t.Points) == t.limit {
		t.mergePairs()
	}
	t.Points = append(t.Points, value)
	t.room = t.perPoint - 1
}

func (t *Trace) mergePairs() {
	half := len(t.Points) / 2
	for i := range half {
		t.Points[i] = t.Points[2*i].Union(t.Points[2*i+1])
	}
	t.Points = t.Points[:half]
	t.perPoint *= 2
}

// Extent returns the span of all the values.
func (t *Trace) Extent() Span {
	all := Span{Low: math.NaN(), High: math.NaN()}
	for _, point := range t.Points {
		all = all.Union(point)
	}
	return all
}
