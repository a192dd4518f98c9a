package bind

import (
	"cmp"
	"slices"

	"example.com/metricc.git/internal/copies"
	"example.com/metricc.git/internal/model"
)

// A group is columns that were counted at the same times. It knows each event by the first column that has it.
type group map[int]copies.Member

// count returns how many of the events the group has.
func (g group) count(events Set) int {
	count := 0
	for _, event := range events {
		if _, ok := g[int(event)]; ok {
			count++
		}
	}
	return count
}

// MayNeedGroups reports whether an event may come twice, although no column names a group.
func (c *Columns) MayNeedGroups() bool {
	return c.groups == nil && len(c.repeats)+len(c.adopted) > 0 && len(c.Names) <= copies.MaxEvents
}

// A Sequence is the events of the columns that can be in a group, in their order.
type Sequence struct {
	Events  []string // by the catalog's names, where it knows them
	columns []int
	firsts  []int // the first column of each event
}

// Sequence leaves out each software event that comes only once, since that runs all the time.
func (c *Columns) Sequence() Sequence {
	var s Sequence
	for column, event := range c.Names {
		first := slices.Index(c.Names, event)
		def := c.events[column]
		if def != nil {
			_, repeated := c.repeats[def]
			if def.NeedsNoCounter() && !repeated {
				continue
			}
			event = def.Name
			first = c.byDef[def]
		}
		s.Events = append(s.Events, event)
		s.columns = append(s.columns, column)
		s.firsts = append(s.firsts, first)
	}
	return s
}

// SetGroups says which events of the sequence ran together. A metric takes the first group that has its events.
func (c *Columns) SetGroups(s Sequence, groups []copies.Group) {
	if len(groups) > copies.MaxGroups {
		return
	}
	c.repeated = map[int]bool{}
	for i, first := range s.firsts {
		if first != s.columns[i] {
			c.repeated[first] = true
		}
	}
	for _, members := range groups {
		g := group{}
		for _, member := range members {
			g[s.firsts[member.Index]] = copies.Member{Index: s.columns[member.Index], Doubtful: member.Doubtful}
		}
		c.groups = append(c.groups, g)
	}
}

// addNamedGroups makes the groups of the columns that name one. A reader gives
// the events that several groups share a group of their own, which holds the
// best copies in each row. So the smallest groups come first.
func (c *Columns) addNamedGroups(cat *model.Catalog, columns []int) {
	firsts := map[string]int{}
	for column, name := range slices.Backward(c.Names) {
		firsts[name] = column
	}
	c.repeated = map[int]bool{}
	byName := map[string]group{}
	for _, column := range columns {
		named, _ := copies.Parse(c.Names[column])
		first, found := firsts[named.Event]
		defs := cat.Match(named.Event)
		if len(defs) > 0 {
			first, found = c.byDef[defs[0]]
		}
		if !found {
			continue
		}
		if byName[named.Group] == nil {
			byName[named.Group] = group{}
			c.groups = append(c.groups, byName[named.Group])
		}
		byName[named.Group][first] = copies.Member{Index: column}
		c.repeated[first] = c.repeated[first] || named.Repeated
		// Messages and queries show the event as the input spells it.
		c.Names[column] = c.Names[first]
		c.parts[column] = c.parts[first]
	}
	slices.SortStableFunc(c.groups, func(a, b group) int { return cmp.Compare(len(a), len(b)) })
}

// HasGroups reports whether an event has copies whose groups are known.
func (c *Columns) HasGroups() bool { return c.groups != nil }

// HardwareEvents returns the names of the events behind a binding that need a counter.
func (b *Binder) HardwareEvents(binding *Binding) []string {
	var events []string
	for _, column := range b.needOf(binding) {
		def := b.Columns.events[column]
		if def != nil {
			events = append(events, def.Name)
		}
	}
	return events
}
