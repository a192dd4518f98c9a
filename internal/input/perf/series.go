package perf

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/input/text"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/list"
)

const (
	// batchRecords is about how many records of a series are held at once.
	batchRecords = 1024
	// batchWait is how long finished records wait for more input before they are handed on.
	batchWait = 10 * time.Millisecond
	// firstPause is how long a pipe must be silent for the first interval of a run to count as whole.
	// Nothing else shows how many rows it has.
	firstPause = time.Second
)

// A series reads rows and gathers them into records, a period at a time. period.go has its methods as a sink.
type series struct {
	*record.Context
	input    *text.Reader
	notation notation
	err      error // the first, or io.EOF

	// The period that is being read.
	table    record.Table
	boxes    boxSurvey // of the events in table
	last     heldRow   // held back, as the next line may amend it
	holding  bool
	rows     int
	byThread bool
	isCut    bool                   // the input lacks the end of it
	times    map[string]record.Cell // of the whole period, not of one place
	repeats  repeats

	// The periods before it.
	periods      int
	previousRows int
	unsupported  []string // events

	// The run that is being read.
	run       run
	runNumber int // from 1
	timeline  timeline

	ready        []period // finished, but not handed on
	readyRecords int
	labelRuns    bool // the records get the number of their run
	unlabelled   bool // some have been handed on without it
}

// A period is the records of an interval, or of a run that has none.
type period struct {
	run     int
	records []record.Record
}

// open reads the first batch, to learn the labels and events.
func (l *layout) open(input *text.Reader, ctx *record.Context) (*record.Source, error) {
	s := &series{
		Context:   ctx,
		input:     input,
		notation:  newMixture(l.newNotation(), ctx),
		times:     map[string]record.Cell{},
		runNumber: 1,
	}
	if l.hasStamps { // the first intervals are handed on before a second run is met
		s.labelRuns = list.ContainsFold(ctx.By, label.Run) || hasSecondRun(input, newMixture(l.newNotation(), ctx))
	}
	first := s.gather()
	if len(first) == 0 {
		if errors.Is(s.err, io.EOF) {
			return nil, errNoCounts
		}
		return nil, s.err
	}
	next := func(b *record.Batch) error {
		if first != nil {
			b.Records = first
			first = nil
			return nil
		}
		b.Records = s.gather()
		if len(b.Records) == 0 {
			return s.err
		}
		return nil
	}
	return &record.Source{Shapes: first, Next: next}, nil
}

// gather reads on until it has a batch of intervals or the input pauses. It
// reads runs without intervals to the end, to learn whether there are several.
func (s *series) gather() []record.Record {
	for s.err == nil && !s.batchIsDue() {
		if s.intervalIsOver() {
			s.endPeriod()
		} else {
			s.readLine()
		}
	}
	if s.unsupported != nil {
		s.Warn("perf shows %s as %s", strings.Join(s.unsupported, ", "), notSupported)
	}
	return s.takeReady()
}

// batchIsDue reports whether the finished intervals should be handed on now. It may wait for input.
func (s *series) batchIsDue() bool {
	if !s.run.hasIntervals || len(s.ready) == 0 {
		return false
	}
	isFull := s.readyRecords >= batchRecords && s.timeline.isSettled()
	return isFull || !s.input.Ready(batchWait)
}

// intervalIsOver reports whether a pause shows that the current interval is whole, as perf writes each in
// one burst. A pause inside a line, or while the interval has fewer rows than the one before, is only a
// slow read. It may wait for input.
func (s *series) intervalIsOver() bool {
	if !s.run.hasIntervals || s.rows == 0 || s.rows < s.previousRows {
		return false
	}
	pause := text.Pause
	if s.previousRows == 0 {
		pause = firstPause
	}
	return !s.input.Ready(pause) && !s.input.InLine()
}

// takeReady hands over the finished records. Once there are several runs, each gets the number of its run.
func (s *series) takeReady() []record.Record {
	s.timeline.check(s.Context)
	isLater := func(p period) bool { return p.run > 1 }
	if s.runNumber > 1 && s.run.hasRows || slices.ContainsFunc(s.ready, isLater) {
		s.labelRuns = true
	}
	switch {
	case !s.labelRuns:
		s.unlabelled = true
	case s.unlabelled:
		s.Warn("the input goes on with a second run, but the first was passed on without the label run; " +
			"to label it too, read a file or use --by run")
	}
	records := make([]record.Record, 0, s.readyRecords)
	for _, p := range s.ready {
		for _, r := range p.records {
			if s.labelRuns {
				r.Labels = slices.Insert(r.Labels, 0, record.Label{Name: label.Run, Value: strconv.Itoa(p.run)})
			}
			records = append(records, r)
		}
	}
	s.ready = nil
	s.readyRecords = 0
	return records
}

func (s *series) readLine() {
	bytes, err := s.input.Next()
	if errors.Is(err, io.EOF) {
		s.endInput()
	}
	if err != nil {
		s.fail(err)
		return
	}
	line := unquote(string(bytes))
	if s.input.Unended && s.notation.isCut(line) {
		s.dropCutLine()
		return
	}
	if err := s.notation.parse(line, s); err != nil {
		s.failOnLine(err)
	}
}

func (s *series) endInput() {
	if err := s.notation.finish(s); err != nil {
		s.failOnLine(err)
	}
	s.nextRun()
}

// fail ends the reading. The first error is the one that is reported.
func (s *series) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

func (s *series) failOnLine(err error) { s.fail(record.Errorf(s.input.Line, "%w", err)) }
