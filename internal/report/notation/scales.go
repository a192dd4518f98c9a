package notation

import (
	"math"

	"example.com/metricc.git/catalog"
)

// Scales remembers the scale that the values of each metric share. The zero value is ready.
type Scales struct {
	steps map[string]int // by metric, an index in its ladder
}

// IsShared reports whether the scale of a metric has been decided.
func (s *Scales) IsShared(metric *catalog.Metric) bool {
	_, ok := s.steps[metric.Name]
	return ok
}

// Share has a metric shown in one scale from now on, which suits these values. The first call decides.
func (s *Scales) Share(metric *catalog.Metric, values []float64) {
	if s.IsShared(metric) {
		return
	}
	step, ok := ladderOf(metric).sharedStep(values)
	if !ok {
		return
	}
	if s.steps == nil {
		s.steps = map[string]int{}
	}
	s.steps[metric.Name] = step
}

// For returns the notation for one value of a metric.
func (s *Scales) For(metric *catalog.Metric, v float64) Notation {
	l := ladderOf(metric)
	if shared, ok := s.steps[metric.Name]; ok {
		return notationOf(metric, l.stepNear(shared, v))
	}
	return notationOf(metric, l.stepOf(math.Abs(v)))
}

// ForBoth returns the notation for two values that are compared, which suits the larger one.
func (s *Scales) ForBoth(metric *catalog.Metric, a, b float64) Notation {
	l := ladderOf(metric)
	ofBoth, hasSize := l.sharedStep([]float64{a, b})
	if hasSize && l.scales[ofBoth] == unscaled { // as in a column, 199,893 must not look larger than 4.33 M
		return notationOf(metric, ofBoth)
	}
	if math.IsNaN(a) || math.Abs(b) > math.Abs(a) {
		return s.For(metric, b)
	}
	return s.For(metric, a)
}
