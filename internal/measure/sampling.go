package measure

import (
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/plan"
)

// SampledClock is the event that [Sample] always records, so that every function has its time.
const SampledClock = "cpu-clock"

// These are the reasons for a metric whose events do not fit beside those of the others, and do not fit at all.
const (
	noRoom = "more counters than the other metrics leave, and perf record cannot make up for multiplexing; " +
		"sample in a further run, with fewer metrics"
	tooManyEvents = "more events than the counters hold at once, and perf record cannot make up for multiplexing"
)

// Sample is [Count] for perf record, on one task. It sets no Runs and no Split.
//
// Each event takes its own samples. The events of a core form one group, because perf record does not scale
// a multiplexed event: its samples would cover an unknown part of the time. So the metrics are
// taken in the order of the selection, and one whose events no longer fit in the group is absent.
func Sample(request Request) (*Counting, error) {
	p := newPlanner(request)
	c := &Counting{Tool: p.anyCore.Tool, Params: p.Options.Params, Grouped: true}
	var parts []*part
	for _, core := range p.cores() {
		pt := &part{core: core, machine: p.machine(core)}
		events := slices.DeleteFunc(pt.machine.Countable(), func(event *model.Def) bool {
			return p.obstacleTo(event) != noObstacle || p.whyNotSampled(event) != ""
		})
		if err := p.compileWithOneClock(pt, events); err != nil {
			return nil, err
		}
		parts = append(parts, pt)
	}
	absent := c.fillGroups(parts)
	if err := p.explainUnsampled(c, parts[0], absent); err != nil {
		return nil, err
	}
	c.addEvents(parts)
	c.Args = p.recordArguments(parts)
	c.Remarks = p.remarks(parts)
	return c, nil
}

// compileWithOneClock leaves out task-clock unless a metric cannot do without it. It measures
// the same as [SampledClock], and the samples of the two would give a function two times.
func (p *planner) compileWithOneClock(pt *part, events []*model.Def) error {
	isOtherClock := func(event *model.Def) bool { return eventname.IsClock(event.Name) && event.Name != SampledClock }
	var err error
	pt.metrics, pt.needs, err = p.compile(slices.DeleteFunc(slices.Clone(events), isOtherClock), p.Options.Params)
	if err == nil && slices.ContainsFunc(neededAmong(events, pt.metrics), isOtherClock) {
		pt.metrics, pt.needs, err = p.compile(events, p.Options.Params)
	}
	return err
}

// whyNotSampled returns what follows an event's name in the Reason of an [Absence], or "" if it can be sampled.
func (p *planner) whyNotSampled(event *model.Def) string {
	pmu := plan.PMUOf(event)
	switch {
	case eventname.IsRunTime(event.Name):
		return "which is known only for a whole run"
	case event.Leader != nil: // as the top-down events of Intel are, which are fractions of slots
		return "which can be counted, but not sampled"
	case p.anyCore.IsPrivileged(event):
		return "which also counts the other thread of the core, and so belongs to no function"
	case !p.anyCore.IsOnCore(event) && pmu != "" && pmu != softwarePMU:
		return "which is counted outside the core's counters, and so belongs to no function"
	}
	return ""
}

// fillGroups gives each part the events of the metrics that fit. It returns the indexes of those that no part gives.
func (c *Counting) fillGroups(parts []*part) (absent []int) {
	taken := make([][]*model.Def, len(parts))
	for i, metric := range parts[0].metrics {
		if !slices.ContainsFunc(parts, func(pt *part) bool { return pt.metrics[i].Missing == nil }) {
			absent = append(absent, i)
			continue
		}
		grown, fits := withMetric(parts, taken, i)
		if fits {
			taken = grown
			c.Metrics = append(c.Metrics, metric.Name)
			continue
		}
		noneTaken := make([][]*model.Def, len(parts))
		_, fitsAlone := withMetric(parts, noneTaken, i)
		reason := tooManyEvents
		if fitsAlone {
			reason = noRoom
		}
		c.Absent = append(c.Absent, Absence{Metric: metric, Obstacle: NotSampled, Reason: reason})
	}
	for i, pt := range parts {
		pt.take(taken[i])
	}
	return absent
}

// withMetric adds the events of a metric to those that each part has taken, and reports whether they still fit.
func withMetric(parts []*part, taken [][]*model.Def, metric int) (grown [][]*model.Def, fits bool) {
	for i, pt := range parts {
		events := taken[i]
		if pt.metrics[metric].Missing == nil {
			isTaken := func(event *model.Def) bool { return slices.Contains(taken[i], event) }
			added := slices.DeleteFunc(slices.Clone(pt.needs.Each[metric]), isTaken)
			events = slices.Concat(events, added)
		}
		onCore, _ := pt.machine.Divide(events)
		if !pt.machine.Fits(onCore) {
			return nil, false
		}
		grown = append(grown, events)
	}
	return grown, true
}

// take makes these all the events of the part.
func (pt *part) take(events []*model.Def) {
	pt.needs.All = events
	onCore, others := pt.machine.Divide(events)
	pt.others = others
	if onCore != nil {
		pt.groups = [][]*model.Def{onCore}
		pt.machine.Arrange(pt.groups)
	}
}

// explainUnsampled adds the absences of the metrics with these indexes. Unless the machine
// lacks a metric altogether, an event that cannot be sampled is the reason, since it has no remedy.
func (p *planner) explainUnsampled(c *Counting, pt *part, absent []int) error {
	absences, err := p.explain(pt, absent)
	if err != nil {
		return err
	}
	ideal, needs, err := p.compile(p.anyCore.Countable(), p.Options.Params)
	if err != nil {
		return err
	}
	for i, absence := range absences {
		metric := absent[i]
		couldBeCounted := absence.Obstacle != NoCounters && ideal[metric].Missing == nil
		events := needs.Each[metric]
		index := slices.IndexFunc(events, func(event *model.Def) bool { return p.whyNotSampled(event) != "" })
		if couldBeCounted && index >= 0 {
			absence.Obstacle = NotSampled
			absence.Reason = events[index].Name + ", " + p.whyNotSampled(events[index])
		}
		c.Absent = append(c.Absent, absence)
	}
	return nil
}

// recordArguments returns an -e for the clock, for each group, and for each other event.
func (p *planner) recordArguments(parts []*part) []string {
	events := []string{SampledClock}
	for _, pt := range parts {
		for _, group := range pt.groups {
			events = append(events, braced(p.spell(pt, group)))
		}
		for _, event := range p.spell(pt, pt.others) {
			events = append(events, withPeriod(event))
		}
	}
	var args []string
	for _, event := range list.Distinct(events) {
		args = append(args, "-e", event)
	}
	return args
}

// withPeriod has every page fault or the like sampled. Such events come in bursts, so at
// a fixed frequency the period would lag behind, and one function would get the faults of another.
func withPeriod(event string) string {
	if eventname.IsSoftware(event) && !eventname.IsClock(event) {
		return event + "/period=1,name=" + event + "/"
	}
	return event
}

// KnowsCounters reports whether a catalog says which events its processor has room for at once.
func KnowsCounters(cat *catalog.Catalog) bool { return newPlanner(Request{Catalog: cat}).isGrouped() }
