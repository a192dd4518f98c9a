package counts

import (
	"cmp"
	"math"
	"slices"

	"example.com/metricc.git/internal/graph"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/note"
	"example.com/metricc.git/internal/number"
)

// This file forms the totals of gauges, which are events that are levels rather than counts.

// A gaugeColumn is a gauge among the events of a schema.
type gaugeColumn struct {
	index int // among the events
	slot  int // in Sum.gauges
	// weight is the index of the event that its mean is weighted by, or noColumn.
	weight int
}

// A gauge is one of the columns of a Sum that have a rule.
type gauge struct {
	column int
	rule   string // as in model.Def.Gauge
	// isAverage says that a benchmark has declared it, and not the catalog.
	isAverage bool
}

// A level is the running total of one gauge. Under every rule it is the mean of the values that decide it.
type level struct {
	sum      number.Sum // of those values, each times its weight
	variance float64    // of sum
	weight   float64    // how many values they stand for; 0 if there is none yet
	value    float64    // one of them
	differ   bool       // they are not all equal

	at      moment // of those values, under the rule "last"
	samples int    // that gave them
}

// join takes in the values of another level.
func (l *level) join(rule string, other level) {
	if other.weight == 0 {
		return
	}
	rank := 0 // above 0 if other replaces l, and below 0 if l stays as it is
	// Of two equal extremes the one with the larger standard error wins, and a full tie keeps l.
	switch {
	case l.weight == 0:
		rank = 1
	case rule == model.GaugeMax:
		rank = cmp.Or(cmp.Compare(other.value, l.value), cmp.Compare(other.stdErr(), l.stdErr()), -1)
	case rule == model.GaugeMin:
		rank = cmp.Or(cmp.Compare(l.value, other.value), cmp.Compare(other.stdErr(), l.stdErr()), -1)
	case rule == model.GaugeLast:
		rank = other.at.compare(l.at)
	}
	switch {
	case rank > 0:
		*l = other
	case rank == 0:
		l.sum.Add(other.sum.High)
		l.sum.Add(other.sum.Low)
		l.variance += other.variance
		l.weight += other.weight
		l.differ = l.differ || other.differ || l.value != other.value
		l.samples += other.samples
	}
}

// levelOf returns the level of one value, which stands for as many as its weight.
func levelOf(value, stdErr, weight float64) level {
	spread := stdErr * weight
	sum := number.Sum{High: value * weight}
	return level{sum: sum, variance: spread * spread, weight: weight, value: value, samples: 1}
}

func (l *level) mean() float64 {
	if !l.differ {
		return l.value
	}
	return l.sum.Value() / l.weight
}

func (l *level) stdErr() float64 { return math.Sqrt(l.variance) / l.weight }

// levels are the gauges of one group.
type levels struct {
	bySlot      []level
	latest      moment // of any sample, even one that lacks a gauge
	atLatest    int    // the samples of that moment
	largestTime moment // the latest, if the order of the runs is ignored
	untimed     bool   // a sample has no time that can be read
	badTime     bool   // a sample has a time that cannot be read
	mixedClocks bool   // the times are written in ways that cannot be compared
}

// see records that so many samples have this moment.
func (ls *levels) see(at moment, samples int) {
	if at.isTimed && ls.latest.isTimed && at.clock != ls.latest.clock {
		ls.mixedClocks = true
	}
	ls.seeTime(at)
	order := at.compare(ls.latest)
	switch {
	case order > 0 || ls.atLatest == 0:
		ls.latest = at
		ls.atLatest = samples
	case order == 0:
		ls.atLatest += samples
	}
}

func (ls *levels) seeTime(at moment) {
	if at.isTimed && at.compareIgnoringRuns(ls.largestTime) > 0 {
		ls.largestTime = at
	}
}

// assumesOrderOfRuns reports whether a run with a later time is taken to be earlier only because it was read first.
func (ls *levels) assumesOrderOfRuns() bool {
	return ls.latest.isTimed && ls.largestTime.run.appearance != ls.latest.run.appearance
}

func (ls *levels) merge(from *levels, gauges []gauge) {
	ls.bySlot = list.Widened(ls.bySlot, len(from.bySlot))
	for slot, l := range from.bySlot {
		ls.bySlot[slot].join(gauges[slot].rule, l)
	}
	ls.see(from.latest, from.atLatest)
	ls.seeTime(from.largestTime)
	ls.mixedClocks = ls.mixedClocks || from.mixedClocks
	ls.untimed = ls.untimed || from.untimed
	ls.badTime = ls.badTime || from.badTime
}

func (g *group) ensureLevels() *levels {
	rare := g.ensureRare()
	if rare.levels == nil {
		rare.levels = &levels{}
	}
	return rare.levels
}

// A gaugeHistory is what a total remembers of its gauges, so that a sum of totals equals the sum of their samples.
type gaugeHistory struct {
	latest  moment
	byEvent map[string]level
	// averages has those of the events that a benchmark has declared. Their weights are in their levels.
	averages map[string]string
}

// addGauge enters one of a sample's events in its schema, if that event is a gauge.
func (s *Sum) addGauge(sc *schema, sample *Sample, index, column int) {
	event := sample.Events[index]
	found := gauge{column: column, rule: s.names.gaugeOf(event)}
	weight := noColumn
	weightedBy, isAverage := sample.averages()[event]
	if isAverage && found.rule == "" {
		found.rule = model.GaugeMean
		found.isAverage = true
		weight = slices.Index(sample.Events, weightedBy)
	}
	if found.rule != "" {
		s.hasGauges = true
		sc.gauges = append(sc.gauges, gaugeColumn{index: index, slot: s.slotOf(found), weight: weight})
	}
}

// averages returns the events of a benchmark that do not add up, as record.Suite has them.
func (s *Sample) averages() map[string]string {
	switch {
	case s.history != nil:
		return s.history.averages
	case s.origin != nil:
		return s.origin.averages
	}
	return nil
}

// weightIn returns how much the gauge's value in a sample counts towards a mean. past is its level, if it is a total.
func (c gaugeColumn) weightIn(sample *Sample, past level) float64 {
	switch {
	case past.weight > 0:
		return past.weight
	case c.weight != noColumn && sample.Counts[c.weight] > 0:
		return sample.Counts[c.weight]
	}
	return 1
}

// slotOf returns the slot of a gauge. It makes one the first time.
func (s *Sum) slotOf(g gauge) int {
	slot, known := s.slots[g.column]
	if !known {
		slot = len(s.gauges)
		s.slots[g.column] = slot
		s.gauges = append(s.gauges, g)
	}
	return slot
}

// addLevels gives a group the gauges of a sample.
func (s *Sum) addLevels(g *group, sample *Sample) error {
	ls := g.ensureLevels()
	at, err := s.momentOf(sample, ls)
	if err != nil {
		return err
	}
	ls.see(at, 1)
	ls.bySlot = list.Widened(ls.bySlot, len(s.gauges))
	for _, each := range s.schema.gauges {
		value := sample.Counts[each.index]
		if !graph.Finite(value) {
			continue
		}
		stdErr := 0.0
		if len(sample.StdErr) > 0 {
			stdErr = sample.StdErr[each.index]
		}
		past := sample.history.find(sample.Events[each.index])
		l := levelOf(value, stdErr, each.weightIn(sample, past))
		l.at = at
		if past.at.isTimed {
			l.at = past.at
		}
		ls.bySlot[each.slot].join(s.gauges[each.slot].rule, l)
	}
	return nil
}

// find returns the zero level for a sample that is no total.
func (h *gaugeHistory) find(event string) level {
	if h == nil {
		return level{}
	}
	return h.byEvent[event]
}

// finishGauge puts the value of a gauge in place of its sum.
func (t *columnTotal) finishGauge(event, rule string, l *level, ls *levels) {
	t.count = l.mean()
	t.stdErr = l.stdErr()
	if rule == model.GaugeNone && l.weight > 1 {
		t.count = math.NaN()
		t.stdErr = 0
		t.addNote(note.MissingEvent, event+" is a level that has no rule for its total; "+
			"give the events that it is computed from")
	}
	if rule != model.GaugeLast {
		return
	}
	if l.differ {
		t.addNote(note.Approximate, event+" differs among the samples of the last time; this is their mean")
	}
	switch {
	case ls.untimed && ls.latest.isTimed:
		t.addNote(note.Assumed, "some samples have no time, and are taken to come before the last value of "+event)
	case ls.badTime:
		t.addNote(note.Assumed, "the times are neither numbers nor RFC 3339, so the last row is taken for the last "+
			"value of "+event)
	case ls.mixedClocks:
		t.addNote(note.Assumed, "the times are written in several ways, so the last value of "+event+
			" may not be the latest")
	case ls.assumesOrderOfRuns():
		t.addNote(note.Assumed, "the last value of "+event+" is that of the last file or run in the input, "+
			"although an earlier one has a later time")
	}
}

// isUpToDate reports whether every sample of the last moment gave a value to a gauge with the rule "last".
func (ls *levels) isUpToDate(l *level) bool { return l.at == ls.latest && l.samples == ls.atLatest }

// levelIn returns the level of a column in a group, and its rule. The level is nil unless it is a gauge with a value.
func (s *Sum) levelIn(g *group, column int) (*level, string) {
	slot, isGauge := s.slots[column]
	if !isGauge || g.rare == nil || g.rare.levels == nil || slot >= len(g.rare.levels.bySlot) {
		return nil, ""
	}
	l := &g.rare.levels.bySlot[slot]
	if l.weight == 0 {
		return nil, ""
	}
	return l, s.gauges[slot].rule
}

// historyOf returns nil if the group has no gauge.
func (s *Sum) historyOf(g *group) *gaugeHistory {
	if len(s.gauges) == 0 || g.rare == nil || g.rare.levels == nil {
		return nil
	}
	history := &gaugeHistory{latest: g.rare.levels.latest, byEvent: map[string]level{}}
	for _, each := range s.gauges {
		l, _ := s.levelIn(g, each.column)
		if l != nil {
			history.byEvent[s.events[each.column]] = *l
		}
		if each.isAverage {
			if history.averages == nil {
				history.averages = map[string]string{}
			}
			history.averages[s.events[each.column]] = "" // no event weights it, since its level has the weight
		}
	}
	return history
}
