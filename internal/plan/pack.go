// Package plan packs events into groups that the hardware can count at once,
// and spells them for the tool that counts them.
//
// A group fits if the shared resources have enough slots for it, if no erratum
// forbids it, and if a bipartite matching gives a counter to each of its events, to
// the second half of each event that takes two, and to the NMI watchdog. The least
// number of groups is NP-hard to find, so Pack places each metric's events
// greedily, in many orders, and keeps the best result. The orders are always
// the same ones, so a plan is repeatable.
package plan

import (
	"math/rand/v2"
	"slices"

	"example.com/metricc.git/internal/model"
)

// The limits of the search for fewer groups.
const (
	maxOrders     = 500
	maxPlacements = 150_000 // over all the orders
	maxSizeClass  = 4       // sets that differ in size by this much always go largest first
)

// Pack returns few groups that hold all the events. A need is the events of one
// metric; they are in one group if they fit. An event may be in several groups.
func (m Machine) Pack(needs [][]*model.Def, all []*model.Def) [][]*model.Def {
	everything := withLeaders(all)
	if len(all) > 0 && m.Fits(everything) {
		return [][]*model.Def{everything}
	}
	groups := m.search(withoutSubsets(m.setsToPlace(needs, all)))
	for i, group := range groups {
		groups[i] = withLeaders(group)
	}
	return groups
}

// setsToPlace returns the needs that fit in a group, and each event by itself,
// so that the events of the other needs are counted too.
func (m Machine) setsToPlace(needs [][]*model.Def, all []*model.Def) [][]*model.Def {
	var sets [][]*model.Def
	for _, need := range needs {
		set := withLeaders(need)
		if len(need) == 1 || m.Fits(set) {
			sets = append(sets, set)
		}
	}
	for _, event := range all {
		sets = append(sets, withLeaders([]*model.Def{event}))
	}
	return sets
}

// withoutSubsets returns the sets that no other one contains, largest first. It reorders sets.
func withoutSubsets(sets [][]*model.Def) [][]*model.Def {
	sortBySize(sets, 1)
	var kept [][]*model.Def
	keptWith := map[*model.Def][][]*model.Def{}
	byRarity := func(a, b *model.Def) int { return len(keptWith[a]) - len(keptWith[b]) }
	for _, set := range sets {
		containsSet := func(other []*model.Def) bool { return lacking(other, set) == 0 }
		if len(set) == 0 {
			continue
		}
		rarest := slices.MinFunc(set, byRarity) // a set that contains this one has that event too
		if slices.ContainsFunc(keptWith[rarest], containsSet) {
			continue
		}
		kept = append(kept, set)
		for _, event := range set {
			keptWith[event] = append(keptWith[event], set)
		}
	}
	return kept
}

// sortBySize puts large sets first. Sizes are rounded down to a multiple of
// sizeClass, and sets that are then equal keep their order.
func sortBySize(sets [][]*model.Def, sizeClass int) {
	slices.SortStableFunc(sets, func(a, b []*model.Def) int { return len(b)/sizeClass - len(a)/sizeClass })
}

// search packs the sets in their own order and then in shuffled ones, and returns the fewest groups.
func (m Machine) search(sets [][]*model.Def) [][]*model.Def {
	packer := m.newPacker(sets)
	best := packer.packInOrder(sets)
	placementsPerOrder := 1 + len(sets)*len(best)
	random := rand.New(rand.NewPCG(1, 1))
	for range min(maxOrders, maxPlacements/placementsPerOrder) {
		if len(best) <= 1 {
			break
		}
		random.Shuffle(len(sets), func(i, j int) { sets[i], sets[j] = sets[j], sets[i] })
		sortBySize(sets, 1+random.IntN(maxSizeClass))
		groups := packer.packInOrder(sets)
		if len(groups) < len(best) {
			best = groups
		}
	}
	return best
}

// lacking counts the events of set that are not in group.
func lacking(group, set []*model.Def) int {
	n := 0
	for _, event := range set {
		if !slices.Contains(group, event) {
			n++
		}
	}
	return n
}

// union returns group and then the events of set that it lacks. It changes neither.
func union(group, set []*model.Def) []*model.Def {
	group = slices.Clip(group)
	for _, event := range set {
		if !slices.Contains(group, event) {
			group = append(group, event)
		}
	}
	return group
}

// withLeaders adds the group leaders that the events need. Leaders come first,
// then the events that they lead, and then the rest.
func withLeaders(events []*model.Def) []*model.Def {
	var leaders, led []*model.Def
	for _, event := range events {
		if event.Leader != nil {
			leaders = append(leaders, event.Leader)
			led = append(led, event)
		}
	}
	seen := map[*model.Def]bool{}
	return slices.DeleteFunc(slices.Concat(leaders, led, events), func(event *model.Def) bool {
		repeated := seen[event]
		seen[event] = true
		return repeated
	})
}
