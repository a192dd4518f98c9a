package counts

import (
	"slices"
	"sync"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/list"
)

// A plan turns the records that have one list of raw events into samples.
//
// A record has events as the tool named them. The plan splits them into a part
// for each privilege level and kind of core, and joins those that are one event
// into one column. Names are examined only here, so applying a plan is only arithmetic.
type plan struct {
	names *names
	raw   []string
	parts []*part
	same  bool // there is one part, and its counts are the record's
}

// A part makes the sample for one privilege level and kind of core.
type part struct {
	scope, pmu string
	labels     []Label  // scope and pmu, where they are not empty
	events     []string // those of columns, and then those of the groups
	columns    []column
	byName     map[string]int // indexes columns by resolved name
	borrowed   []int          // the record's counts that are clocks of another part, or of none
	rivals     []*part        // those for other kinds of core that borrow the same clock
	keepsKind  bool           // its events have the kind of core in their names, as an imported catalog's do
	groups     []sharedEvents // nil unless an event was counted in several groups
}

// A column is one event of a sample. Its count is the sum over its boxes of the best copy in each.
type column []box

// A box is one uncore unit, such as a memory channel. Any other event has one box, with no name.
type box struct {
	name   string
	copies []source // several if the event was counted more than once
}

// A source is one count of a record.
type source struct {
	index int
	scale eventname.Scale // converts it to the unit of the event

	allScopes bool // it has no scope, but joins the part of one
	hidden    bool // it is 0 because its scope leaves out the kernel
}

// plans makes each plan once, for all batches. It is safe for concurrent use.
type plans struct {
	*names
	source *record.Source // its shapes show which events ran together
	mutex  sync.Mutex
	byRaw  map[string]*plan
}

// of returns the plan for these events. Its raw is the very slice given, so that list.Same can match it.
func (ps *plans) of(raw []string) *plan {
	const most = 1000 // an endless series may keep changing its events
	ps.mutex.Lock()
	defer ps.mutex.Unlock()
	key := list.Key(raw)
	if ps.byRaw[key] == nil {
		if ps.byRaw == nil || len(ps.byRaw) == most {
			ps.byRaw = map[string]*plan{}
		}
		ps.byRaw[key] = newPlan(raw, ps.names)
		ps.findGroups(ps.byRaw[key])
	}
	p := *ps.byRaw[key]
	p.raw = raw
	return &p
}

// A rawEvent is one count of a record, with its name taken apart.
type rawEvent struct {
	eventname.Name        // its Event has no unit
	resolved       string // the same for all spellings of the event
	from           source
}

func newPlan(raw []string, known *names) *plan {
	p := &plan{names: known, raw: raw}
	events := known.examine(raw)
	shareOnlyPMU(events)
	shareOnlyScope(events)
	p.makeParts(events)
	for _, event := range events {
		for _, part := range p.parts {
			p.offer(part, event)
		}
	}
	p.same = p.changesNothing()
	return p
}

// examine takes the names of a record's events apart.
func (n *names) examine(columns []string) []rawEvent {
	units := sync.OnceValue(n.units)
	events := make([]rawEvent, len(columns))
	for i, raw := range columns {
		event := &events[i]
		event.Name = n.split(raw)
		event.from = source{index: i, scale: eventname.Scale{Times: 1, Over: 1}}
		if event.Scale.IsGiven() {
			event.Event, event.from.scale = n.convert(raw, event.Name, units())
		}
		event.Event = n.onKind(event.Name)
		event.resolved, _ = n.resolve(event.Event)
		event.from.hidden = eventname.IsHiddenByScope(event.resolved, event.Scope)
	}
	keepDashesApart(events, n)
	return events
}

// keptApart starts a resolved name that no other spelling shares.
const keptApart = "\x00"

// keepDashesApart leaves a column such as cache_misses an event of its own if the input has cache-misses too.
func keepDashesApart(events []rawEvent, known *names) {
	first := make(map[string]string, len(events)) // spellings, by resolved name
	mixed := map[string]bool{}                    // the events that have several
	for _, event := range events {
		if spelling, ok := first[event.resolved]; ok {
			mixed[event.resolved] = mixed[event.resolved] || spelling != event.Event
		} else {
			first[event.resolved] = event.Event
		}
	}
	for i := range events {
		event := &events[i]
		if mixed[event.resolved] && known.differsInDashes(event.Event) {
			event.resolved = keptApart + event.Event
		}
	}
}

// offer adds the event to the part, if it belongs there.
func (p *plan) offer(part *part, event rawEvent) {
	switch {
	case eventname.IsRunTime(event.resolved):
		event.Box = ""
		part.add(event)
	case part.holds(event.Name):
		part.add(event)
		raw := p.raw[event.from.index]
		if event.Box != "" && p.names.knownAsIs(raw) { // the catalog wants this box on its own too
			resolved, _ := p.names.resolve(raw)
			part.add(rawEvent{Name: eventname.Name{Event: raw}, resolved: resolved, from: event.from})
		}
	case slices.Contains(part.borrowed, event.from.index):
		part.add(event)
	case part.keepsKind && isOffCore(event) && !isEnergy(event):
		// The vendors' formulas for one kind of core also use the time stamp counter and the uncore.
		part.add(event)
	}
}

// changesNothing reports whether a record's counts can be a sample's as they are.
func (p *plan) changesNothing() bool {
	if len(p.parts) != 1 || len(p.parts[0].columns) != len(p.raw) {
		return false
	}
	for _, boxes := range p.parts[0].columns {
		copies := boxes[0].copies
		needsNote := copies[0].allScopes || copies[0].hidden
		if len(boxes) > 1 || len(copies) > 1 || copies[0].scale.Apply(1) != 1 || needsNote {
			return false
		}
	}
	return true
}

// partFor returns the part that an event belongs in, and makes it if there is none.
func (p *plan) partFor(name eventname.Name) *part {
	for _, part := range p.parts {
		if part.holds(name) {
			return part
		}
	}
	added := &part{scope: name.Scope, pmu: name.PMU, byName: map[string]int{}}
	if name.PMU != "" {
		added.labels = append(added.labels, Label{Name: label.PMU, Value: name.PMU})
	}
	if name.Scope != "" {
		added.labels = append(added.labels, Label{Name: label.Scope, Value: name.Scope})
	}
	p.parts = append(p.parts, added)
	return added
}

func (p *part) holds(name eventname.Name) bool { return p.scope == name.Scope && p.pmu == name.PMU }

// add makes a count of the record a source of an event. The event keeps the first spelling that it comes in.
func (p *part) add(event rawEvent) {
	at, ok := p.byName[event.resolved]
	if !ok {
		at = len(p.columns)
		p.byName[event.resolved] = at
		p.events = append(p.events, event.Event)
		p.columns = append(p.columns, nil)
	}
	p.columns[at] = p.columns[at].with(event.Box, event.from)
}

// with returns the column with one more source. A count that names no box is
// the sum over all boxes already, so it takes the place of those that do.
func (c column) with(boxName string, from source) column {
	for i := range c {
		if c[i].name == boxName {
			c[i].copies = append(c[i].copies, from)
			return c
		}
	}
	added := box{name: boxName, copies: []source{from}}
	hasSum := len(c) > 0 && c[0].name == ""
	switch {
	case boxName == "":
		return column{added}
	case hasSum:
		return c
	}
	return append(c, added)
}
