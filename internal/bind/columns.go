package bind

import (
	"fmt"
	"slices"
	"strings"

	"example.com/metricc.git/internal/copies"
	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/model"
)

// Columns says which input column gives each event or counter.
type Columns struct {
	Names []string
	// IsTotal says that the counts are those of several samples. Match sets it if a column holds an aggregate.
	IsTotal bool

	catalog *model.Catalog
	gauges  map[int]string     // the rule of each column that is read as a gauge
	parts   []eventname.Name   // of each name
	events  []*model.Def       // what each column holds, or nil
	byDef   map[*model.Def]int // the first column that gives it
	repeats map[*model.Def]int // a further column for the same definition
	adopted map[int]*model.Def // by column
	pmu     *model.PMU         // of the catalog
	kind    string             // of core, that the columns are from; "" unless the processor is hybrid

	lowerNames map[string]bool // made by Has

	groups   []group      // nil unless an event has copies in several
	repeated map[int]bool // whether the event of a first column has copies; set along with groups
}

// A domain is the privilege level and the kind of core that a column was counted in.
type domain struct{ scope, pmu string }

// A matcher fills in Columns.
type matcher struct {
	*Columns
	catalog     *model.Catalog
	first       int // the first column that has a domain
	firstDomain domain
}

// Match finds what each column holds. It refuses columns that were counted in
// different scopes or on different kinds of core, which no formula may mix.
func Match(cat *model.Catalog, names []string) (*Columns, error) {
	c := &Columns{
		Names:   slices.Clone(names),
		catalog: cat,
		parts:   make([]eventname.Name, len(names)),
		events:  make([]*model.Def, len(names)),
		byDef:   map[*model.Def]int{},
		repeats: map[*model.Def]int{},
		adopted: map[int]*model.Def{},
		pmu:     &cat.PMU,
	}
	m := matcher{Columns: c, catalog: cat, first: NoColumn}
	var unknown, inGroups []int
	for column, name := range names {
		if IsAggregateColumn(name) {
			c.IsTotal = true
			continue
		}
		if _, ok := copies.Parse(name); ok {
			inGroups = append(inGroups, column)
			continue
		}
		c.parts[column] = eventname.Split(name)
		defs, countedIn := matchColumn(cat.MatchOn, name, c.parts[column])
		if len(defs) == 0 {
			unknown = append(unknown, column)
		} else if err := m.take(column, defs, countedIn); err != nil {
			return nil, err
		}
	}
	m.matchDashes(unknown)
	c.kind = m.kindOfCore()
	if inGroups != nil {
		c.addNamedGroups(cat, inGroups)
	}
	return c, nil
}

// A matchFunc finds what a name stands for on a kind of core, which is "" if that is not known.
type matchFunc func(kind, name string) []*model.Def

// matchColumn looks for the whole name of a column, and then for the event without its modifiers.
func matchColumn(match matchFunc, name string, parts eventname.Name) ([]*model.Def, domain) {
	defs := match("", name)
	// The count of one uncore unit must not pass for that of the whole event.
	if len(defs) > 0 || parts.Box != "" || parts.Event == name {
		return defs, domain{}
	}
	return match(parts.PMU, parts.Event), domain{scope: eventname.SortScope(parts.Scope), pmu: parts.PMU}
}

// take records what a column holds, unless it was counted in another domain than those before it.
func (m *matcher) take(column int, defs []*model.Def, countedIn domain) error {
	switch {
	case eventname.IsRunTime(defs[0].Name) || eventname.IsClock(defs[0].Name):
		// A time is the same in every domain.
	case countedIn == (domain{}) && defs[0].Uncore() != "":
		// Energy and memory traffic belong to no privilege level, and to no kind of core.
	case m.first == NoColumn:
		m.first = column
		m.firstDomain = countedIn
	case countedIn != m.firstDomain:
		return fmt.Errorf("%q and %q differ in privilege level or kind of core, and must not be mixed; "+
			"compile a program for each", m.Names[m.first], m.Names[column])
	}
	m.events[column] = defs[0]
	m.assign(column, defs)
	return nil
}

// matchDashes matches the columns that have "_" where an event has "-", or the
// reverse. Such a column stays unknown if it conflicts with one that matches without that.
func (m *matcher) matchDashes(unknown []int) {
	for _, column := range unknown {
		name := m.Names[column]
		defs, countedIn := matchColumn(m.catalog.MatchIgnoringDashesOn, name, m.parts[column])
		hasOtherColumn := func(def *model.Def) bool {
			other, ok := m.byDef[def]
			return ok && m.Names[other] != name
		}
		if len(defs) > 0 && !slices.ContainsFunc(defs, hasOtherColumn) {
			_ = m.take(column, defs, countedIn) // another domain is such a conflict
		}
	}
}

// kindOfCore returns the kind that the columns name, or else that one of their events needs, or else the main one.
func (m *matcher) kindOfCore() string {
	if core, ok := m.pmu.Core(m.firstDomain.pmu); ok {
		return core.Name
	}
	for _, event := range m.events {
		if event != nil && m.pmu.KindOf(event) != "" {
			return m.pmu.KindOf(event)
		}
	}
	return m.pmu.MainKind()
}

// isOfOtherKind reports whether only another kind of core than that of the columns can count the event.
func (c *Columns) isOfOtherKind(event *model.Def) bool {
	return c.kind != "" && c.pmu.IsOfOtherKind(event, c.kind)
}

// assign gives the column to each definition that has none yet.
func (c *Columns) assign(column int, defs []*model.Def) {
	for _, def := range defs {
		if _, ok := c.byDef[def]; ok {
			c.repeats[def] = column
		} else {
			c.byDef[def] = column
		}
	}
}

// caveat says why a column's name shows that it is not exactly a count of def, or returns "".
func (c *Columns) caveat(def *model.Def, column int) string {
	name := c.parts[column]
	if eventname.IsHiddenByScope(def.Name, name.Scope) {
		return eventname.HiddenByScopeMessage(def.Name)
	}
	if def.AliasApprox == nil {
		return ""
	}
	if reason, ok := def.AliasApprox[eventname.Key(name.Event)]; ok {
		return def.Name + " is approximate: " + name.Event + " " + reason
	}
	return ""
}

// Has reports whether a column has this name, in any letter case.
func (c *Columns) Has(name string) bool {
	if c.lowerNames == nil {
		c.lowerNames = make(map[string]bool, len(c.Names))
		for _, own := range c.Names {
			c.lowerNames[strings.ToLower(own)] = true
		}
	}
	return c.lowerNames[strings.ToLower(name)]
}

// Adopt returns an event for the column of this name, which the catalog does not know, or nil.
func (c *Columns) Adopt(name string) *model.Def {
	column := slices.Index(c.Names, name)
	if column < 0 {
		column = slices.IndexFunc(c.Names, func(other string) bool { return strings.EqualFold(name, other) })
	}
	if column < 0 {
		return nil
	}
	if c.adopted[column] == nil {
		def := &model.Def{Kind: model.Event, Name: name}
		c.adopted[column] = def
		c.byDef[def] = column
	}
	return c.adopted[column]
}
