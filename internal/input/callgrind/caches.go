package callgrind

import (
	"slices"
	"strings"

	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/profile"
)

// simulatedCaches has the size, line size and associativity of each cache that Valgrind simulated.
// Unless it is told otherwise, Valgrind takes them from the machine, so two profiles may differ in them.
type simulatedCaches struct{ i1, d1, ll string }

// describe takes the value of a "desc:" line, such as "I1 cache: 32768 B, 64 B, 8-way associative".
func (c *simulatedCaches) describe(value string) {
	name, geometry, _ := strings.Cut(value, " cache:")
	geometry = strings.Join(strings.Fields(geometry), " ")
	switch name {
	case "I1":
		c.i1 = geometry
	case "D1":
		c.d1 = geometry
	case "LL", "L2": // as it was called before Valgrind 3.6
		c.ll = geometry
	}
}

// setup returns a setting for each cache. The last level sees the misses
// of both first-level caches, so its events depend on all three.
func (c *simulatedCaches) setup(events []profile.Event) []record.Setting {
	lastLevel := strings.Fields("ILmr DLmr DLmw ILdmr DLdmr DLdmw AcCost2 SpLoss2 I2mr D2mr D2mw")
	var setup []record.Setting
	add := func(name, geometry string, own ...string) {
		if geometry != "" {
			affected := withDerived(slices.Concat(own, lastLevel), events)
			setup = append(setup, record.SettingOf("simulated "+name+" cache", geometry, affected))
		}
	}
	add("I1", c.i1, "I1mr", "AcCost1", "SpLoss1")
	add("D1", c.d1, "D1mr", "D1mw", "AcCost1", "SpLoss1")
	add("LL", c.ll)
	return setup
}

// withDerived adds the events that the profile defines by a formula over any of the affected ones.
func withDerived(affected []string, events []profile.Event) []string {
	for _, event := range events {
		for column, weight := range event.Weights {
			if weight != 0 && slices.Contains(affected, events[column].Name) {
				affected = append(affected, event.Name)
				break
			}
		}
	}
	return affected
}
