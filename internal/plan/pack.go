// Package plan packs events into groups that the hardware can count at once.
package plan

import (
	"math/rand/v2"
	"slices"

	"example.com/metricc.git/internal/model"
)

// effort bounds the placements that Pack tries over all its orders.
const effort = 150_000

// Pack returns few groups that hold all the events. Those of one need are in one group if they fit.
//
// The least number is NP-hard to find, so it packs greedily in many orders,
// always the same ones, and keeps the best.
func (m Machine) Pack(needs [][]*model.Def, all []*model.Def) [][]*model.Def {
	if len(all) > 0 && m.Fits(withLeaders(all)) {
		return [][]*model.Def{withLeaders(all)}
	}
	var sets [][]*model.Def
	for _, need := range slices.Concat(needs, slices.Collect(slices.Chunk(all, 1))) {
		if whole := withLeaders(need); len(need) == 1 || m.Fits(whole) {
			sets = append(sets, whole)
		}
	}
	slices.SortStableFunc(sets, func(a, b []*model.Def) int { return len(b) - len(a) })
	var largest [][]*model.Def
	for _, set := range sets {
		if len(set) > 0 && !slices.ContainsFunc(largest, func(other []*model.Def) bool { return lacking(other, set) == 0 }) {
			largest = append(largest, set)
		}
	}
	best := m.packInOrder(largest)
	random := rand.New(rand.NewPCG(1, 1))
	for range min(500, effort/(1+len(largest)*len(best))) {
		if len(best) < 2 {
			break
		}
		random.Shuffle(len(largest), func(i, j int) { largest[i], largest[j] = largest[j], largest[i] })
		slack := 1 + random.IntN(4) // how alike in size two sets must be to keep their random order
		slices.SortStableFunc(largest, func(a, b []*model.Def) int { return len(b)/slack - len(a)/slack })
		if groups := m.packInOrder(largest); len(groups) < len(best) {
			best = groups
		}
	}
	for i, group := range best {
		best[i] = withLeaders(group)
	}
	return best
}

// packInOrder puts each set in the group that it adds the fewest events to.
func (m Machine) packInOrder(sets [][]*model.Def) [][]*model.Def {
	var groups [][]*model.Def
	for _, set := range sets {
		at, fewest := -1, len(set)+1
		for i, group := range groups {
			if added := lacking(group, set); added < fewest && (added == 0 || m.Fits(union(group, set))) {
				at, fewest = i, added
			}
		}
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = union(groups[at], set)
	}
	return groups
}

func lacking(group, set []*model.Def) int {
	n := 0
	for _, event := range set {
		if !slices.Contains(group, event) {
			n++
		}
	}
	return n
}

func union(group, set []*model.Def) []*model.Def {
	group = slices.Clip(group)
	for _, event := range set {
		if !slices.Contains(group, event) {
			group = append(group, event)
		}
	}
	return group
}

// withLeaders puts first the events that must lead, and then those that they lead.
func withLeaders(events []*model.Def) []*model.Def {
	var leaders, led []*model.Def
	for _, event := range events {
		if event.Leader != nil {
			leaders, led = append(leaders, event.Leader), append(led, event)
		}
	}
	seen := map[*model.Def]bool{}
	return slices.DeleteFunc(slices.Concat(leaders, led, events), func(event *model.Def) bool {
		repeated := seen[event]
		seen[event] = true
		return repeated
	})
}
