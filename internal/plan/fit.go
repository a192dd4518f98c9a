package plan

import (
	"slices"

	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/number"
)

// A Machine is the counters that are free.
type Machine struct {
	General []string // none if the catalog does not say, and then all events fit at once
}

// countersOf returns the counters that can count an event. One with a name, such as fixed0, is always there.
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
	choices := make([][]string, len(events))
	settings := map[*model.Resource][]string{}
	var pinned []*model.Resource
	for i, event := range events {
		choices[i] = m.countersOf(event)
		r, setting := event.Resource, event.Setting
		if setting == "" {
			setting = "event " + event.Name
		}
		if r == nil || slices.Contains(settings[r], setting) {
			continue
		}
		if settings[r] = append(settings[r], setting); len(settings[r]) > r.Slots {
			return false
		}
		if r.Counter != "" && len(settings[r]) == 1 {
			pinned = append(pinned, r)
		}
	}
	return matchPinned(events, choices, pinned)
}

// matchPinned tries each event of a resource on the counter that the resource needs.
func matchPinned(events []*model.Def, choices [][]string, pinned []*model.Resource) bool {
	if len(pinned) == 0 {
		return match(choices)
	}
	for i, event := range events {
		if event.Resource == pinned[0] && slices.Contains(choices[i], pinned[0].Counter) {
			narrowed := slices.Clone(choices)
			narrowed[i] = []string{pinned[0].Counter}
			if matchPinned(events, narrowed, pinned[1:]) {
				return true
			}
		}
	}
	return false
}

// match reports whether each event can have a counter of its own, by augmenting paths.
func match(choices [][]string) bool {
	holder := map[string]int{}
	tried := map[string]int{}
	var place func(event, round int) bool
	place = func(event, round int) bool {
		for _, counter := range choices[event] {
			if _, taken := holder[counter]; !taken {
				holder[counter] = event
				return true
			}
		}
		for _, counter := range choices[event] {
			if tried[counter] == round {
				continue
			}
			if tried[counter] = round; place(holder[counter], round) {
				holder[counter] = event
				return true
			}
		}
		return false
	}
	for event := range choices {
		if !place(event, event+1) {
			return false
		}
	}
	return true
}
