package plan

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/metricc.git/internal/model"
)

// packPlainly is the definition of packInOrder. It tries every group for each set.
func (m Machine) packPlainly(sets [][]*model.Def) [][]*model.Def {
	var groups [][]*model.Def
	for _, set := range sets {
		best := -1
		fewest := math.MaxInt
		for i, group := range groups {
			added := lacking(group, set)
			if added < fewest && (added == 0 || m.Fits(union(group, set))) {
				best = i
				fewest = added
			}
		}
		if best < 0 {
			groups = append(groups, set)
		} else {
			groups[best] = union(groups[best], set)
		}
	}
	return groups
}

// randomEvents returns events with every kind of constraint, each of which the machine can count alone.
func randomEvents(random *rand.Rand, m Machine, count int) []*model.Def {
	counters := [][]string{nil, nil, nil, {"0", "1"}, {"2"}, {"fixed0"}, {"fixed1", "0", "3"}}
	resources := []*model.Resource{nil, nil, nil, {Slots: 2}, {Slots: 1}, {Slots: 3, Counter: "0"}}
	var events []*model.Def
	for len(events) < count {
		event := &model.Def{Name: fmt.Sprint("e", len(events))}
		event.Counters = counters[random.IntN(len(counters))]
		event.Resource = resources[random.IntN(len(resources))]
		if random.IntN(2) == 0 {
			event.Setting = fmt.Sprint(random.IntN(5))
		}
		switch random.IntN(10) {
		case 0:
			event.ExtraCounters = 1
		case 1:
			event.Errata = m.errata
		case 2:
			if len(events) > 0 {
				event.Leader = events[0]
			}
		}
		if m.Fits([]*model.Def{event}) {
			events = append(events, event)
		}
	}
	return events
}

func TestPackerChoosesAsIfItTriedEveryGroup(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for round := range 300 {
		m := Machine{
			General:  []string{"0", "1", "2", "3", "4", "5", "6", "7"}[:3+round%6],
			Watchdog: random.IntN(2) == 0,
			errata:   []*model.Erratum{{MaxCounters: 3}},
		}
		events := randomEvents(random, m, 5+random.IntN(40))
		var needs [][]*model.Def
		for range 60 {
			var need []*model.Def
			for range 1 + random.IntN(4) {
				need = union(need, []*model.Def{events[random.IntN(1+random.IntN(len(events)))]})
			}
			needs = append(needs, need)
		}
		sets := m.setsToPlace(needs, events)
		packer := m.newPacker(sets)
		for range 2 {
			random.Shuffle(len(sets), func(i, j int) { sets[i], sets[j] = sets[j], sets[i] })
			got := packer.packInOrder(sets)
			want := m.packPlainly(sets)
			if !slices.EqualFunc(got, want, slices.Equal) {
				t.Fatalf("round %d: got %d groups that differ from the right %d", round, len(got), len(want))
			}
		}
	}
}

// Trying every group would take many minutes for these.
func TestPackTakesManyMetricsOverOneEvent(t *testing.T) {
	const metrics = 40_000
	m := Machine{General: []string{"0", "1", "2", "3"}}
	for _, c := range []struct {
		counters []string
		groups   int
	}{
		{counters: nil, groups: (metrics + 2) / 3},
		{counters: []string{"2"}, groups: metrics},
	} {
		cycles := &model.Def{Name: "cycles"}
		all := []*model.Def{cycles}
		var needs [][]*model.Def
		for range metrics {
			event := &model.Def{Counters: c.counters}
			all = append(all, event)
			needs = append(needs, []*model.Def{cycles, event})
		}
		got := len(m.Pack(needs, all))
		if got != c.groups {
			t.Errorf("on the counters %v: got %d groups, want %d", c.counters, got, c.groups)
		}
	}
}
