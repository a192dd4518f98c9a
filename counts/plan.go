package counts

import (
	"slices"
	"strings"
	"sync"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/eventname"
)

// names says what is known of the names of events.
type names struct {
	catalog *catalog.Catalog // may be nil
	extra   []string
}

// resolve returns a name that is the same for all spellings of an event, and whether it is known as it stands.
func (n *names) resolve(event string) (string, bool) {
	if n.catalog != nil {
		if name, ok := n.catalog.Resolve(event); ok {
			return name, true
		}
	}
	return event, slices.ContainsFunc(n.extra, func(extra string) bool { return strings.EqualFold(extra, event) })
}

// known reports whether the event is known, with or without its modifiers.
func (n *names) known(event string) bool {
	_, ok := n.resolve(event)
	if bare := eventname.Split(event).Event; !ok && bare != event {
		_, ok = n.resolve(bare)
	}
	return ok
}

// units returns the unit of each event that the catalog has.
func (n *names) units() map[string]string {
	units := map[string]string{}
	if n.catalog != nil {
		for _, event := range n.catalog.Events() {
			units[event.Name] = event.Unit
		}
	}
	return units
}

// convert returns the event of a column whose name gives a unit, and what turns its counts into that event's.
func (n *names) convert(column string, parts eventname.Name, units map[string]string) (string, eventname.Scale) {
	event, known := n.resolve(column)
	if !known {
		event, _ = n.resolve(parts.Event)
	}
	scale := parts.Scale.Into(event, units[event])
	if eventname.Split(event).Scale != (eventname.Scale{}) { // the unit is part of its name
		return event, scale
	}
	return parts.Event, scale
}

// A plan turns the records with one list of raw events into samples.
type plan struct {
	names *names
	raw   []string
	parts []*part
	same  bool // the one part's counts are the record's
}

// A part makes the sample for one privilege level and kind of core.
type part struct {
	scope, pmu string
	labels     []Label
	events     []string
	columns    []column
	byName     map[string]int
}

// A column is the sum over boxes of the best copy in each.
type column []box

type box struct {
	name   string
	copies []source
}

type source struct {
	index int
	scale eventname.Scale
}

// plans makes each plan once, for all batches.
type plans struct {
	*names
	mutex sync.Mutex
	byRaw map[string]*plan
}

func (ps *plans) of(raw []string) *plan {
	ps.mutex.Lock()
	defer ps.mutex.Unlock()
	key := strings.Join(raw, "\x00")
	if ps.byRaw[key] == nil {
		const most = 1000 // an endless series may keep changing its events
		if ps.byRaw == nil || len(ps.byRaw) == most {
			ps.byRaw = map[string]*plan{}
		}
		ps.byRaw[key] = newPlan(raw, ps.names)
	}
	p := *ps.byRaw[key]
	p.raw = raw
	return &p
}

// isAmbient reports whether an event is the same whatever was counted beside it.
func isAmbient(event string) bool {
	return event == eventname.WallTime || event == "user_time" || event == "system_time"
}

func newPlan(raw []string, known *names) *plan {
	p := &plan{names: known, raw: raw}
	split := make([]eventname.Name, len(raw))
	pmus := map[string]bool{}
	for i, event := range raw {
		if split[i] = eventname.Split(event); split[i].Scale == (eventname.Scale{}) && split[i].Box == "" {
			if _, whole := known.resolve(event); whole {
				split[i] = eventname.Name{Event: event}
			}
		}
		if split[i].PMU != "" {
			pmus[split[i].PMU] = true
		}
	}
	ambient := func(i int) bool { name, _ := known.resolve(split[i].Event); return isAmbient(name) }
	for i := range split {
		for pmu := range pmus {
			if len(pmus) == 1 { // the operating system's events ran on that kind of core too
				split[i].PMU = pmu
			}
		}
		if !ambient(i) {
			p.partFor(split[i])
		}
	}
	if p.parts == nil {
		p.partFor(eventname.Name{})
	}
	units := sync.OnceValue(known.units)
	for i, name := range split {
		from := source{i, eventname.Scale{Times: 1, Over: 1}}
		if name.Scale != (eventname.Scale{}) {
			name.Event, from.scale = known.convert(raw[i], name, units())
		}
		if ambient(i) {
			for _, part := range p.parts {
				part.add(name.Event, "", from, known)
			}
			continue
		}
		p.partFor(name).add(name.Event, name.Box, from, known)
		if _, whole := known.resolve(raw[i]); whole && name.Box != "" {
			p.partFor(name).add(raw[i], "", from, known)
		}
	}
	first := p.parts[0]
	p.same = len(p.parts) == 1 && len(first.columns) == len(raw) && !slices.ContainsFunc(first.columns, func(c column) bool {
		return len(c) > 1 || len(c[0].copies) > 1 || c[0].copies[0].scale.Apply(1) != 1
	})
	return p
}

func (p *plan) partFor(name eventname.Name) *part {
	for _, part := range p.parts {
		if part.scope == name.Scope && part.pmu == name.PMU {
			return part
		}
	}
	labels := slices.DeleteFunc([]Label{{Name: "pmu", Value: name.PMU}, {Name: "scope", Value: name.Scope}}, func(label Label) bool { return label.Value == "" })
	p.parts = append(p.parts, &part{scope: name.Scope, pmu: name.PMU, labels: labels, byName: map[string]int{}})
	return p.parts[len(p.parts)-1]
}

func (p *part) add(event, boxName string, from source, known *names) {
	name, _ := known.resolve(event)
	at, ok := p.byName[name]
	if !ok {
		at = len(p.columns)
		p.byName[name], p.events, p.columns = at, append(p.events, event), append(p.columns, nil)
	}
	c := &p.columns[at]
	if i := slices.IndexFunc(*c, func(b box) bool { return b.name == boxName }); i >= 0 {
		(*c)[i].copies = append((*c)[i].copies, from)
		return
	}
	switch { // a column without a box is the sum of all boxes already
	case boxName == "":
		*c = column{{copies: []source{from}}}
	case len(*c) == 0 || (*c)[0].name != "":
		*c = append(*c, box{boxName, []source{from}})
	}
}
