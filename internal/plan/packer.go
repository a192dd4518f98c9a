package plan

import (
	"cmp"
	"math"
	"slices"

	"example.com/metricc.git/internal/model"
)

// A packer puts each set of events in the best group so far, without looking at every group.
//
// It looks up the groups that have the set's rarest event, then those that have the next, and so on.
// The more common events are in many groups, but a group that lacks the rarer ones needs room for them.
// The groups are filed by their shape, so one test passes over all those that have no such room.
type packer struct {
	fits     *fitCache
	setsWith map[*model.Def]int     // the number of sets that have each event
	groups   [][]*model.Def         // of the current order
	holders  map[*model.Def]shelves // the groups that have each event
	all      shelves
}

// shelves hold the indexes of some groups, by their shape and then in rising order. No shelf is empty.
type shelves map[*shape][]int

func (s shelves) add(key *shape, group int) {
	at, _ := slices.BinarySearch(s[key], group)
	s[key] = slices.Insert(s[key], at, group)
}

func (s shelves) remove(key *shape, group int) {
	if len(s[key]) == 1 {
		delete(s, key)
		return
	}
	at, _ := slices.BinarySearch(s[key], group)
	s[key] = slices.Delete(s[key], at, at+1)
}

// newPacker returns a packer for these sets, in any order.
func (m Machine) newPacker(sets [][]*model.Def) *packer {
	p := &packer{setsWith: map[*model.Def]int{}, holders: map[*model.Def]shelves{}, all: shelves{}}
	var events []*model.Def
	for _, set := range sets {
		for _, event := range set {
			if p.setsWith[event] == 0 {
				events = append(events, event)
				p.holders[event] = shelves{}
			}
			p.setsWith[event]++
		}
	}
	p.fits = m.newFitCache(events)
	return p
}

// packInOrder puts each set in the best group so far, or in a new one.
func (p *packer) packInOrder(sets [][]*model.Def) [][]*model.Def {
	p.groups = nil
	clear(p.all)
	for _, holders := range p.holders {
		clear(holders)
	}
	for _, set := range sets {
		best := p.bestGroup(set)
		switch {
		case best == noGroup:
			p.groups = append(p.groups, slices.Clone(set))
			p.update(len(p.groups)-1, shelves.add)
		case best.added == 0:
			// A group has the whole set already.
		default:
			p.update(best.group, shelves.remove)
			p.groups[best.group] = union(p.groups[best.group], set)
			p.update(best.group, shelves.add)
		}
	}
	return p.groups
}

// update adds a group to all the shelves that it belongs on, or removes it from them.
func (p *packer) update(group int, change func(s shelves, key *shape, group int)) {
	key := p.fits.shapeOf(p.groups[group])
	change(p.all, key, group)
	for _, event := range p.groups[group] {
		change(p.holders[event], key, group)
	}
}

// A choice is a group for a set, and the number of events that the set adds to it.
type choice struct{ added, group int }

var noGroup = choice{added: math.MaxInt}

func (c choice) isBetter(than choice) bool {
	return c.added < than.added || c.added == than.added && c.group < than.group
}

// bestGroup finds, among the groups that the set fits in, the first that it adds the fewest events to.
func (p *packer) bestGroup(set []*model.Def) choice {
	rarestFirst := slices.Clone(set)
	slices.SortFunc(rarestFirst, func(a, b *model.Def) int { return cmp.Compare(p.setsWith[a], p.setsWith[b]) })
	best := noGroup
	for i, event := range rarestFirst {
		best = p.improve(best, set, p.holders[event], rarestFirst[:i])
	}
	return p.improve(best, set, p.all, set)
}

// improve returns the best of best and the candidates. It may pass over a
// candidate that has one of the lacked events, since that has been tried already.
func (p *packer) improve(best choice, set []*model.Def, candidates shelves, lacked []*model.Def) choice {
	if len(lacked) > best.added {
		return best
	}
	roomNeeded := generalTaken(lacked)
	for key, shelf := range candidates { // the best choice does not depend on their order
		example := p.groups[shelf[0]] // all the groups of a shape have room for the same events
		hasRoom := len(lacked) == 0 || key.room >= roomNeeded && p.fits.together(example, lacked)
		if hasRoom {
			best = p.improveFrom(best, set, shelf, len(lacked))
		}
	}
	return best
}

// improveFrom is improve for one shelf, to whose groups the set adds at least leastAdded events.
func (p *packer) improveFrom(best choice, set []*model.Def, shelf []int, leastAdded int) choice {
	for _, group := range shelf {
		atBest := choice{added: leastAdded, group: group}
		if !atBest.isBetter(best) {
			break
		}
		c := choice{added: lacking(p.groups[group], set), group: group}
		if c.isBetter(best) && (c.added == 0 || p.fits.together(p.groups[group], set)) {
			best = c
		}
	}
	return best
}
