package counts

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/copies"
	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/model"
	packing "example.com/metricc.git/internal/plan"
)

// This file finds the groups of a record that has an event more than once.
// Neighbours that ran for different shares of the time are in different groups.
// Where that does not separate the copies, the catalog's plan or the order decides.

// A member is one count of a record that can be in a group.
type member struct {
	event    string // resolved
	from     source
	doubtful bool // it may belong to another group
}

// findGroups adds to each part of a new plan the counts of its groups.
func (ps *plans) findGroups(p *plan) {
	if p.same || ps.source == nil || ps.source.Profile {
		return
	}
	// Two names for one event are no sign of groups, unless the counters were multiplexed.
	isMultiplexed := func(r record.Record) bool { return r.Coverage != nil }
	if !copies.Repeats(p.raw) && !slices.ContainsFunc(ps.source.Shapes, isMultiplexed) {
		return
	}
	for _, part := range p.parts {
		members := part.members()
		if len(members) > copies.MaxEvents || !copies.Repeats(eventsOf(members)) {
			continue
		}
		stretches := ps.stretches(p.raw, members)
		part.addGroups(divide(stretches, ps.catalog), members)
	}
}

// members returns the counts in the record's order. It leaves out uncore events,
// which are added over their units, and software events that come only once.
func (p *part) members() []member {
	var members []member
	for event, column := range p.byName {
		box := p.columns[column][0]
		runsAlways := eventname.IsSoftware(event) && len(box.copies) == 1
		if box.name != "" || runsAlways || eventname.IsRunTime(event) {
			continue
		}
		for _, from := range box.copies {
			members = append(members, member{event: strings.TrimPrefix(event, keptApart), from: from})
		}
	}
	slices.SortFunc(members, func(a, b member) int { return cmp.Compare(a.from.index, b.from.index) })
	return members
}

func eventsOf(members []member) []string {
	events := make([]string, len(members))
	for i, m := range members {
		events[i] = m.event
	}
	return events
}

// stretches cuts the members wherever a record that is known at the start shows that neighbours ran apart.
func (ps *plans) stretches(raw []string, members []member) [][]member {
	isCut := make([]bool, len(members)) // before each member
	for i := range ps.source.Shapes {
		r := &ps.source.Shapes[i]
		if r.Counts == nil || !list.Same(r.Events, raw) && !slices.Equal(r.Events, raw) {
			continue
		}
		for at := 1; at < len(members); at++ {
			difference := timeShare(r, members[at-1].from) - timeShare(r, members[at].from)
			isCut[at] = isCut[at] || math.Abs(difference) > copies.Tolerance
		}
	}
	var stretches [][]member
	start := 0
	for end := 1; end <= len(members); end++ {
		if end == len(members) || isCut[end] {
			stretches = append(stretches, members[start:end])
			start = end
		}
	}
	return stretches
}

// timeShare returns the coverage of a count, which is 0 if it was not counted.
func timeShare(r *record.Record, from source) float64 {
	switch {
	case math.IsNaN(r.Counts[from.index]):
		return 0
	case r.Coverage == nil:
		return 1
	}
	return r.Coverage[from.index]
}

// divide turns stretches into groups, which have no event twice. cat may be nil.
func divide(stretches [][]member, cat *catalog.Catalog) [][]member {
	hasRepeats := func(stretch []member) bool { return copies.Repeats(eventsOf(stretch)) }
	if !slices.ContainsFunc(stretches, hasRepeats) {
		return stretches
	}
	all := slices.Concat(stretches...)
	arranged := arrangedGroups(eventsOf(all), cat)
	if arranged != nil {
		return pick(all, arranged)
	}
	needs, plan := consult(cat, list.Distinct(eventsOf(all)))
	planned := copies.Planned(eventsOf(all), plan, cat.Resolve)
	if planned != nil {
		return pick(all, planned)
	}
	var groups [][]member
	for _, stretch := range stretches {
		groups = append(groups, pick(stretch, copies.Infer(eventsOf(stretch), needs))...)
	}
	return groups
}

// arrangedGroups returns the groups of a command from `metricc events` or `metricc run`, or nil for any other.
func arrangedGroups(events []string, cat *catalog.Catalog) []copies.Group {
	if cat == nil {
		return nil
	}
	return copies.Planned(events, packing.Recognise(model.Of(cat), events), cat.Resolve)
}

// pick returns the members of each group.
func pick(members []member, groups []copies.Group) [][]member {
	picked := make([][]member, len(groups))
	for i, group := range groups {
		for _, m := range group {
			chosen := members[m.Index]
			chosen.doubtful = m.Doubtful
			picked[i] = append(picked[i], chosen)
		}
	}
	return picked
}

// consult returns the events of each metric that the events give, and the
// groups of the catalog's plan for all metrics if the events may be from it.
func consult(cat *catalog.Catalog, events []string) (needs, plan [][]string) {
	if cat == nil {
		return nil, nil
	}
	program, err := cat.Compile(events, nil)
	if err != nil {
		return nil, nil
	}
	lacking := 0
	for _, metric := range program.Metrics() {
		switch {
		case metric.Missing == nil:
			needs = append(needs, columnsOf(program, metric.Name))
		case !metric.Unbound:
			lacking++
		}
	}
	if !copies.MayBePlanned(len(needs), lacking) {
		return needs, nil
	}
	planned, err := cat.Plan(nil)
	if err != nil {
		return needs, nil
	}
	return needs, planned.Groups
}

// columnsOf returns the columns that one of the program's metrics reads.
func columnsOf(program *catalog.Program, metric string) []string {
	steps, _ := program.Explain(metric, nil) // it fails only for another metric
	var columns []string
	for _, step := range steps {
		if step.Column != "" {
			columns = append(columns, step.Column)
		}
	}
	return list.Distinct(columns)
}
