package plan

import (
	"slices"

	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/number"
)

// countersOf returns the counters that can count an event. A numbered counter
// must be among the general ones; one with a name, such as fixed0, is always there.
func (m Machine) countersOf(event *model.Def) []string {
	if event.Counters == nil {
		return m.General
	}
	return slices.DeleteFunc(slices.Clone(event.Counters), func(counter string) bool {
		return number.Digits(counter) && !slices.Contains(m.General, counter)
	})
}

// Fits reports whether the events can all be counted at once.
func (m Machine) Fits(events []*model.Def) bool {
	if len(m.General) == 0 {
		return true
	}
	// Most of the groups that a search tries are simply too large, which is quick to see.
	if m.roomBeside(events) < 0 {
		return false
	}
	pinned, ok := claimResources(events)
	if !ok {
		return false
	}
	choices := make([][]string, len(events))
	for i, event := range events {
		choices[i] = m.countersOf(event)
	}
	for range m.heldBesides(events) {
		choices = append(choices, m.General)
	}
	return m.obeysErrata(events, choices) && matchPinned(events, choices, pinned)
}

// roomBeside returns the most general counters that a group can leave free. It is negative if the group is too large.
func (m Machine) roomBeside(events []*model.Def) int {
	return len(m.General) - m.heldBesides(nil) - generalTaken(events)
}

// generalTaken counts the general counters that the events take in any group.
func generalTaken(events []*model.Def) int {
	isNamed := func(counter string) bool { return !number.Digits(counter) }
	n := 0
	for _, event := range events {
		n += event.ExtraCounters
		if !slices.ContainsFunc(event.Counters, isNamed) { // it has no counter with a name to fall back on
			n++
		}
	}
	return n
}

// heldBesides counts the general counters that are taken besides one for each event.
func (m Machine) heldBesides(events []*model.Def) int {
	held := 0
	if m.Watchdog {
		held++
	}
	for _, event := range events {
		held += event.ExtraCounters
	}
	return held
}

// obeysErrata reports whether a group uses no more general counters than the errata of its events allow.
func (m Machine) obeysErrata(events []*model.Def, choices [][]string) bool {
	for _, erratum := range m.errata {
		isAffected := func(event *model.Def) bool { return slices.Contains(event.Errata, erratum) }
		if slices.ContainsFunc(events, isAffected) && m.mostGeneral(choices) > erratum.MaxCounters {
			return false
		}
	}
	return true
}

// mostGeneral counts the choices that may fall on a general counter.
func (m Machine) mostGeneral(choices [][]string) int {
	isGeneral := func(counter string) bool { return slices.Contains(m.General, counter) }
	n := 0
	for _, counters := range choices {
		if slices.ContainsFunc(counters, isGeneral) {
			n++
		}
	}
	return n
}

// claimResources reports whether each resource has a slot for every setting that
// the events need. It returns the resources in use that are pinned to a counter.
func claimResources(events []*model.Def) (pinned []*model.Resource, ok bool) {
	settings := map[*model.Resource][]string{}
	for _, event := range events {
		resource := event.Resource
		if resource == nil {
			continue
		}
		setting := event.Setting
		if setting == "" {
			setting = "event " + event.Name // it shares a slot with no other event
		}
		inUse := settings[resource]
		if slices.Contains(inUse, setting) {
			continue
		}
		if len(inUse) >= resource.Slots {
			return nil, false
		}
		if len(inUse) == 0 && resource.Counter != "" {
			pinned = append(pinned, resource)
		}
		settings[resource] = append(inUse, setting)
	}
	return pinned, true
}

// matchPinned is match where each pinned resource needs one of its events on its
// counter. It tries each such event in turn.
func matchPinned(events []*model.Def, choices [][]string, pinned []*model.Resource) bool {
	if len(pinned) == 0 {
		return match(choices)
	}
	resource := pinned[0]
	for i, event := range events {
		if event.Resource != resource || !slices.Contains(choices[i], resource.Counter) {
			continue
		}
		narrowed := slices.Clone(choices)
		narrowed[i] = []string{resource.Counter}
		if matchPinned(events, narrowed, pinned[1:]) {
			return true
		}
	}
	return false
}

// match reports whether each event can have a counter of its own, where
// choices[i] are those that event i can use. This is bipartite matching by
// augmenting paths.
func match(choices [][]string) bool {
	m := matching{choices: choices, holder: map[string]int{}, tried: map[string]bool{}}
	for event := range choices {
		clear(m.tried)
		if !m.place(event) {
			return false
		}
	}
	return true
}

// A matching gives counters to events, which it knows by their indexes.
type matching struct {
	choices [][]string
	holder  map[string]int  // the event on each counter that is taken
	tried   map[string]bool // the counters that the current search has tried to free
}

// place gives the event a free counter, or one whose holder can move to another.
func (m *matching) place(event int) bool {
	for _, counter := range m.choices[event] {
		if _, ok := m.holder[counter]; !ok {
			m.holder[counter] = event
			return true
		}
	}
	for _, counter := range m.choices[event] {
		if m.tried[counter] {
			continue
		}
		m.tried[counter] = true
		if m.place(m.holder[counter]) {
			m.holder[counter] = event
			return true
		}
	}
	return false
}
