package plan

import (
	"encoding/binary"
	"fmt"
	"slices"

	"example.com/metricc.git/internal/model"
)

// maxRemembered bounds the answers that a fitCache keeps.
const maxRemembered = 1 << 17

// A fitCache remembers the answers of [Machine.Fits]. Events with the same constraints are of one
// class, and an answer holds for all the groups with the same number of events in each class.
type fitCache struct {
	machine Machine
	classOf map[*model.Def]uint64
	answers map[string]bool   // by keyOf
	shapes  map[string]*shape // by keyOf

	classes []uint64 // this and key are reused, to save allocations
	key     []byte
}

// A shape stands for all the groups that have the same number of events in each class.
// There is one for each such key, so its address identifies it.
type shape struct {
	room int // the most general counters that they leave free
}

// A setting is a value of a resource, which events can share.
type setting struct {
	resource *model.Resource
	value    string
}

// newFitCache returns a cache for groups of these events, which are distinct.
func (m Machine) newFitCache(events []*model.Def) *fitCache {
	users := map[setting]int{}
	for _, event := range events {
		users[setting{resource: event.Resource, value: event.Setting}]++
	}
	c := &fitCache{
		machine: m,
		classOf: map[*model.Def]uint64{},
		answers: map[string]bool{},
		shapes:  map[string]*shape{},
	}
	classes := map[string]uint64{}
	for _, event := range events {
		shared := event.Setting
		if users[setting{resource: event.Resource, value: event.Setting}] == 1 {
			shared = "" // it takes a slot of its own, as an event without a setting does
		}
		constraints := m.constraints(event, shared)
		if _, ok := classes[constraints]; !ok {
			classes[constraints] = uint64(len(classes))
		}
		c.classOf[event] = classes[constraints]
	}
	return c
}

// constraints returns, as text, all that Fits reads of an event.
func (m Machine) constraints(event *model.Def, sharedSetting string) string {
	text := fmt.Sprintf("%q %d %p %q", m.countersOf(event), event.ExtraCounters, event.Resource, sharedSetting)
	for _, erratum := range event.Errata {
		text += fmt.Sprintf(" %p", erratum)
	}
	return text
}

// keyOf returns the sorted classes of the union of a group and a set. It is valid until the next call.
func (c *fitCache) keyOf(group, set []*model.Def) []byte {
	c.classes = c.classes[:0]
	for _, event := range group {
		c.classes = append(c.classes, c.classOf[event])
	}
	for _, event := range set {
		if !slices.Contains(group, event) {
			c.classes = append(c.classes, c.classOf[event])
		}
	}
	slices.Sort(c.classes)
	c.key = c.key[:0]
	for _, class := range c.classes {
		c.key = binary.AppendUvarint(c.key, class)
	}
	return c.key
}

// together reports whether the events of a group and of a set can all be counted at once.
func (c *fitCache) together(group, set []*model.Def) bool {
	key := c.keyOf(group, set)
	if fits, ok := c.answers[string(key)]; ok {
		return fits
	}
	fits := c.machine.Fits(union(group, set))
	if len(c.answers) < maxRemembered {
		c.answers[string(key)] = fits
	}
	return fits
}

func (c *fitCache) shapeOf(group []*model.Def) *shape {
	key := c.keyOf(group, nil)
	if known, ok := c.shapes[string(key)]; ok {
		return known
	}
	found := &shape{room: c.machine.roomBeside(group)}
	c.shapes[string(key)] = found
	return found
}
