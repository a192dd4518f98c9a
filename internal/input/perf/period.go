package perf

import (
	"slices"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/label"
)

// A heldRow is a row with the result of its cell method.
type heldRow struct {
	row   row
	event string
	cell  record.Cell
}

func (s *series) startRun(runs int) {
	if s.run.isFollowedByTotals() {
		s.endPeriod()
		s.run.summarizing = true
		return
	}
	s.nextRun()
	s.run.hasBanner = true
	s.repeats.runs = runs
}

func (s *series) startOutput() {
	s.nextRun()
	s.timeline.hasStart = true
}

// nextRun ends the run, if one has begun.
func (s *series) nextRun() {
	s.checkRunIsWhole()
	s.endPeriod()
	if s.run.hasRows {
		s.timeline.check(s.Context)
		s.timeline = timeline{}
		s.table = record.Table{} // the next run may count other events
		s.boxes = boxSurvey{}
		s.runNumber++
	}
	s.run = run{}
	s.previousRows = 0
}

func (s *series) addRow(r row) error {
	if s.run.isOverAt(&r) {
		s.nextRun()
	}
	if s.run.isTotal(&r) { // the totals after the intervals are left out, or a sum would count everything twice
		s.endPeriod()
		return nil
	}
	event, cell, err := r.cell()
	if err != nil {
		return err
	}
	if r.stamp != s.run.stamp {
		s.endPeriod()
	}
	s.storeLast()
	s.last = heldRow{row: r, event: s.withUnit(event, r.unit), cell: cell}
	s.holding = true
	s.run.add(&r)
	s.rows++
	s.byThread = r.place.Name == label.Thread
	return nil
}

func (s *series) amendRow(variance, running float64) error {
	if !s.holding {
		return nil
	}
	s.last.row.amend(variance, running)
	_, cell, err := s.last.row.cell()
	if err != nil {
		return err
	}
	s.last.cell = cell
	return nil
}

// withUnit returns the name under which package counts converts a size or an energy into the catalog's unit.
func (s *series) withUnit(event, unit string) string {
	if unit == "" || s.UnitOf == nil || eventname.PerSecond(unit) > 0 {
		return event
	}
	if scale, ok := eventname.Conversion(unit, s.UnitOf(event)); ok {
		return eventname.WithScale(event, scale)
	}
	return event
}

func (s *series) setFooter(event string, cell record.Cell) {
	s.storeLast()
	if event == eventname.WallTime {
		s.run.hasFooter = true
	}
	if s.rows > 0 && !s.run.hasIntervals {
		s.times[event] = cell
	}
}

// storeLast puts the row that was held back where it belongs.
func (s *series) storeLast() {
	if !s.holding {
		return
	}
	s.holding = false
	last := &s.last
	if last.row.value == notSupported {
		s.noteUnsupported(last.event)
		return
	}
	if s.run.hasIntervals {
		s.timeline.observe(last)
	} else {
		s.repeats.observe(last)
	}
	parts := eventname.Split(last.event)
	name := parts.Event
	if eventname.IsRunTime(name) { // perf shows it on one CPU only, but it is the whole period's
		_, taken := s.times[name]
		if !taken && last.cell.Absence == "" {
			s.times[name] = last.cell
		}
		return
	}
	_, err := s.table.Add(s.labels(last.row.place, last.row.cgroup), last.event, last.cell)
	if err != nil {
		s.failOnLine(err)
		return
	}
	s.boxes.observe(last.event, parts)
}

func (s *series) noteUnsupported(event string) {
	const mostListed = 20
	if len(s.unsupported) < mostListed && !slices.Contains(s.unsupported, event) {
		s.unsupported = append(s.unsupported, event)
	}
}

// labels returns the labels of a row in this period, without those that are empty.
func (s *series) labels(place record.Label, cgroup string) []record.Label {
	labels := []record.Label{
		{Name: label.Time, Value: withDot(s.run.stamp)},
		place,
		{Name: label.Cgroup, Value: cgroup},
	}
	return slices.DeleteFunc(labels, func(l record.Label) bool { return l.Value == "" })
}

// endPeriod turns the rows so far into records, if there are any.
func (s *series) endPeriod() {
	s.storeLast()
	if s.rows == 0 {
		s.repeats = repeats{}
		return
	}
	records := s.takeRecords()
	if s.isCut {
		markCut(records)
	}
	s.ready = append(s.ready, period{run: s.runNumber, records: records})
	s.readyRecords += len(records)
	if err := record.CheckSize(s.readyRecords, 1); err != nil {
		s.fail(err)
	}

	s.previousRows = s.rows
	s.rows = 0
	s.isCut = false
	clear(s.times)
}

// takeRecords returns the records of the period.
func (s *series) takeRecords() []record.Record {
	s.periods++
	s.storeLeftOutBoxes()
	if s.run.hasIntervals {
		return s.takeInterval()
	}
	s.storeTimes()
	records := s.table.Take(s.periods)
	s.repeats.apply(records, s.run.hasFooter, s.Context)
	s.repeats = repeats{}
	return records
}

// takeInterval returns the records of an interval. Its elapsed time is from the stamps, unless a row gave it.
func (s *series) takeInterval() []record.Record {
	length := s.timeline.lengthTo(s.run.end)
	_, isGiven := s.times[eventname.WallTime]
	if !isGiven && length > 0 {
		s.times[eventname.WallTime] = record.Exact(length)
	}
	s.storeTimes()
	records := s.table.Take(s.periods)
	if length == 0 && s.previousRows > 0 {
		s.Warn("the input paused inside the interval at %s, so that interval is split in two", s.run.stamp)
		s.rows += s.previousRows // so that the next interval is waited for in full
		return records
	}
	s.timeline.add(interval{end: s.run.end, length: length, rows: s.rows, isTimed: isGiven, records: records})
	return records
}

// storeTimes gives the elapsed time to every place. CPU time belongs to no one place, so it is kept only if
// there is just one.
func (s *series) storeTimes() {
	places := s.table.Labels()
	if len(places) == 0 { // the period had only times and unsupported events
		whole := s.labels(record.Label{}, "")
		s.table.Touch(whole)
		places = append(places, whole)
	}
	for _, event := range []string{eventname.WallTime, eventname.UserTime, eventname.SystemTime} {
		cell, ok := s.times[event]
		if !ok || len(places) > 1 && event != eventname.WallTime {
			continue
		}
		for _, labels := range places {
			_, err := s.table.Add(labels, event, cell)
			if err != nil {
				s.fail(err)
			}
		}
	}
}
