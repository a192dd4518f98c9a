package measure

import (
	"math"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/host"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/plan"
)

// An Obstacle is why a metric cannot be had. If there are several, the one that is hardest to remove is given.
type Obstacle uint8

// The obstacles, from the easiest to remove.
const (
	noObstacle     Obstacle = iota
	NeedsAllCPUs            // an uncore event, which cannot be counted for one task
	NeedsPrivilege          // perf_event_paranoid forbids an event
	NeedsHost               // only some machines have an event, and the plan is for none in particular
	NotListed               // the host's kernel does not list an event that only some machines have
	NoPMU                   // the host lacks the PMU of an event
	NotSampled              // an event cannot be sampled, or has no room in the one group that is
	NoCounters              // the host has no hardware counters at all
	NoEvents                // the catalog has no countable events for it, or a param lacks a value
)

// An Absence is a selected metric that cannot be had here.
type Absence struct {
	// Metric describes it. Its Unbound is true if the catalog never has it, which is
	// worth saying only if the user asked for it by name.
	Metric   catalog.Metric
	Obstacle Obstacle
	// Reason follows the word "needs", and includes the remedy if there is one. Metrics
	// with the same cause have the same Reason, so that a message can list them together.
	Reason string
}

// Linux's PMUs that count for a task on every machine that has them.
const (
	msrPMU      = "msr" // it cannot leave out the kernel, as an unprivileged count must
	softwarePMU = "software"
	toolPMU     = "tool" // perf's own, which is not in sysfs
)

// countsTasks reports whether a PMU other than the core's can count for one task.
func (p *planner) countsTasks(pmu string) bool {
	if p.Host != nil {
		return !p.Host.IsUncore(pmu)
	}
	return pmu == msrPMU || pmu == softwarePMU || pmu == toolPMU
}

func (p *planner) obstacleTo(event *model.Def) Obstacle {
	pmu := plan.PMUOf(event)
	onCore := p.anyCore.IsOnCore(event)
	isUncore := pmu != "" && !onCore && !p.countsTasks(pmu)
	switch {
	case p.Host == nil && event.HostOnly:
		return NeedsHost
	case p.Host == nil:
		// Without a host, none of the cases below can be checked.
	case onCore && !p.Host.HasCounters():
		return NoCounters
	case p.lacksPMU(event):
		return NoPMU
	case p.isUnlisted(event):
		return NotListed
	case !p.Host.Allows(p.paranoidFor(event)):
		return NeedsPrivilege
	}
	if isUncore && !p.AllCPUs {
		return NeedsAllCPUs
	}
	return noObstacle
}

// lacksPMU reports whether the host lacks the PMU that an event names. The kinds of core
// that the catalog declares are left to [planner.cores].
func (p *planner) lacksPMU(event *model.Def) bool {
	pmu := plan.PMUOf(event)
	if _, ok := p.model.PMU.Core(pmu); ok {
		return !slices.ContainsFunc(p.cores(), func(c core) bool { return c.kind == pmu })
	}
	return pmu != "" && pmu != toolPMU && !p.Host.HasPMU(pmu)
}

// paranoidFor returns the highest perf_event_paranoid at which an unprivileged user may count the event.
func (p *planner) paranoidFor(event *model.Def) int {
	pmu := plan.PMUOf(event)
	switch {
	case p.anyCore.IsPrivileged(event) || pmu != "" && p.Host.IsUncore(pmu):
		return host.ParanoidForAllCPUs
	case pmu == msrPMU:
		return host.ParanoidForKernel
	}
	return math.MaxInt // only some kernels have a value that forbids it, so let perf try
}

// explain finds why the selected metrics with these indexes are absent. It compiles them as if
// nothing stood in the way, and looks at the events that they then need.
func (p *planner) explain(pt *part, absent []int) ([]Absence, error) {
	if absent == nil {
		return nil, nil
	}
	absences, err := p.explainWith(pt, absent, p.anyCore.Countable())
	if err != nil || p.Host == nil {
		return absences, err
	}
	// Where the first formula has an event that this machine lacks, a later one may only need --all-cpus.
	listed := slices.DeleteFunc(p.anyCore.Countable(), p.isUnlisted)
	withListed, err := p.explainWith(pt, absent, listed)
	for i, absence := range withListed {
		if absence.Obstacle < absences[i].Obstacle {
			absences[i] = absence
		}
	}
	return absences, err
}

func (p *planner) isUnlisted(event *model.Def) bool {
	return event.HostOnly && !p.Host.ListsEvent(p.anyCore.Name(event))
}

func (p *planner) explainWith(pt *part, absent []int, events []*model.Def) ([]Absence, error) {
	ideal, needs, err := p.compile(events, p.Options.Params)
	if err != nil {
		return nil, err
	}
	var absences []Absence
	for _, i := range absent {
		absence := Absence{Metric: pt.metrics[i]}
		for _, event := range needs.Each[i] {
			obstacle := p.obstacleTo(event)
			if obstacle > absence.Obstacle {
				absence.Obstacle = obstacle
				absence.Reason = p.reason(obstacle, event)
			}
		}
		if absence.Obstacle == noObstacle {
			if ideal[i].Missing != nil {
				absence.Metric = ideal[i]
			}
			absence.Obstacle = NoEvents
			absence.Reason = p.whatIsMissing(absence.Metric)
		}
		absences = append(absences, absence)
	}
	return absences, nil
}

// whatIsMissing names what the metric lacks. One that has no formula on this processor lacks only itself.
func (p *planner) whatIsMissing(metric catalog.Metric) string {
	if slices.Equal(metric.Missing, []string{metric.Name}) {
		return "events that catalog " + p.Catalog.Name() + " does not have"
	}
	return phrase.List(metric.Missing) + p.whyNotCounted(metric.Missing)
}

// whyNotCounted returns the hint, in parentheses, of the first of the events that is only for input; or "".
func (p *planner) whyNotCounted(missing []string) string {
	for _, name := range missing {
		event := p.model.Lookup(name)
		if event != nil && event.InputOnly && event.Hint != "" {
			return " (record with " + event.Hint + ")"
		}
	}
	return ""
}

func (p *planner) reason(obstacle Obstacle, event *model.Def) string {
	pmu := plan.PMUOf(event)
	switch {
	case obstacle == NoCounters:
		return "hardware counters, and this machine has none, like most virtual machines"
	case obstacle == NoPMU:
		return "the PMU " + pmu + ", which this machine lacks"
	case obstacle == NotListed:
		return "the event " + event.Name + ", which this machine lacks"
	case obstacle == NeedsHost:
		return "-c host and --all-cpus, since only some machines have the events"
	case obstacle == NeedsAllCPUs:
		return "--all-cpus, since uncore events cannot be counted for one task"
	case pmu != "" && p.Host.IsUncore(pmu):
		return "--all-cpus and privilege: " + p.Host.HowToAllow(p.paranoidFor(event))
	}
	return "privilege: " + p.Host.HowToAllow(p.paranoidFor(event))
}
