package counts

import (
	"cmp"
	"encoding/binary"
	"strconv"
	"strings"
	"time"

	"example.com/metricc.git/internal/delta"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/number"
)

// This file puts samples in order, for the gauges that have the rule "last".

// A moment orders samples by its fields, in their order. Those that have a time come after those that have none.
type moment struct {
	isTimed bool
	day     int64 // in seconds, if a time that is a number has a label for the date too
	run     run   // the zero run for a time in RFC 3339, since that does not start again in each run
	time    delta.Reading
	row     uint64 // the number of a sample that has no time

	clock delta.Clock // of time; it has no part in the order
}

func (m moment) compare(other moment) int {
	switch {
	case m.isTimed && !other.isTimed:
		return 1
	case !m.isTimed && other.isTimed:
		return -1
	}
	return cmp.Or(
		cmp.Compare(m.day, other.day),
		m.run.compare(other.run),
		m.time.Compare(other.time),
		cmp.Compare(m.row, other.row),
	)
}

// compareIgnoringRuns is compare for times that go on from one run to the next. The run only breaks a tie.
func (m moment) compareIgnoringRuns(other moment) int {
	if !m.isTimed || !other.isTimed {
		return m.compare(other)
	}
	return cmp.Or(cmp.Compare(m.day, other.day), m.time.Compare(other.time), m.run.compare(other.run))
}

// A run says which of several runs, one after another, a sample belongs to.
type run struct {
	// appearance counts, from 0 and in the order in which they first came, the combinations of an input and
	// the labels that are repeats. The label run is left out of those if it is a whole number.
	appearance int
	number     uint64 // the label run, if it is a whole number
}

func (r run) compare(other run) int {
	return cmp.Or(cmp.Compare(r.appearance, other.appearance), cmp.Compare(r.number, other.number))
}

// parseMoment reads a time that is a number or is in RFC 3339. date may be "".
func parseMoment(date, text string, in run) (moment, bool) {
	if strings.Contains(text, ",") {
		return moment{}, false // a sum does not know whether its input has a decimal comma
	}
	parsed, err := delta.ParseMoment(text, '.')
	if err != nil {
		return moment{}, false
	}
	if parsed.Clock == delta.Zoned || parsed.Clock == delta.Unzoned {
		return moment{isTimed: true, time: parsed.Reading, clock: parsed.Clock}, true
	}
	// Only the order of numbers matters here, so all of them are on one clock, whatever their size.
	m := moment{isTimed: true, run: in, time: parsed.Reading, clock: delta.InSeconds}
	if date == "" {
		return m, true
	}
	day, err := time.Parse(time.DateOnly, date)
	m.day = day.Unix()
	return m, err == nil
}

// momentOf returns the moment of the sample that is being added, and records in ls if it has no time.
func (s *Sum) momentOf(sample *Sample, ls *levels) (moment, error) {
	if sample.history != nil && sample.history.latest.isTimed {
		return sample.history.latest, nil
	}
	var in run
	if s.needsTimes {
		in = s.runOf(sample)
		if err := record.CheckSize(len(s.runs), 1); err != nil {
			return moment{}, err
		}
	}
	text := labelAt(sample.Labels, s.layout.time)
	if text != "" && s.needsTimes {
		if at, ok := parseMoment(labelAt(sample.Labels, s.layout.date), text, in); ok {
			return at, nil
		}
		ls.badTime = true
	}
	ls.untimed = true
	return moment{run: in, row: s.samples}, nil
}

// runOf returns the run of the sample that is being added.
func (s *Sum) runOf(sample *Sample) run {
	var r run
	s.key = s.key[:0]
	if !s.layout.inputIsPlace {
		s.key = binary.AppendUvarint(s.key, uint64(s.layout.input))
	}
	s.key = appendValues(s.key, s.layout.repeats, sample.Labels)
	name := labelAt(sample.Labels, s.layout.run)
	if whole, ok := wholeNumber(name); ok {
		r.number = whole
	} else {
		s.key = append(s.key, name...)
	}
	appearance, known := s.runs[string(s.key)]
	if !known {
		appearance = len(s.runs)
		s.runs[string(s.key)] = appearance
	}
	r.appearance = appearance
	return r
}

// wholeNumber looks at the digits first, since the error of a failed parse would allocate for each sample.
func wholeNumber(text string) (uint64, bool) {
	if !number.Digits(text) {
		return 0, false
	}
	whole, err := strconv.ParseUint(text, 10, 64)
	return whole, err == nil
}

func labelAt(labels []Label, index int) string {
	if index == noLabel {
		return ""
	}
	return labels[index].Value
}
