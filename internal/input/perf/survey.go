package perf

import (
	"strings"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/number"
)

// A survey is a sink that only takes note of what comes, so that notations can be compared.
type survey struct {
	*record.Context
	rows    int
	shifted int // rows whose cgroup is a number, and so more likely their run time

	hasKnownEvent bool
	hasLowerCase  bool // in the name of an event
	hasStamps     bool
	hasFooter     bool
	hasAnnotation bool // on a row that names something like an event
}

func (s *survey) addRow(r row) error {
	s.rows++
	if !s.hasKnownEvent {
		s.hasKnownEvent = isKnown(s.Context, eventname.Split(r.event).Event)
	}
	if r.event != strings.ToUpper(r.event) {
		s.hasLowerCase = true
	}
	if number.Digits(r.cgroup) {
		s.shifted++
	}
	if !s.hasAnnotation && r.style == textStyle {
		s.hasAnnotation = r.isAnnotated() && looksLikeEvent(s.Context, r.event)
	}
	if r.stamp != "" {
		s.hasStamps = true
	}
	return nil
}

func (*survey) amendRow(float64, float64) error { return nil }
func (s *survey) setFooter(string, record.Cell) { s.hasFooter = true }
func (*survey) startRun(int)                    {}
func (*survey) startOutput()                    {}

// soundRows returns how many rows had their fields in the right places.
func (s *survey) soundRows() int { return s.rows - s.shifted }
