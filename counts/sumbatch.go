package counts

import (
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/number"
)

// This file is tuned code, which adds a batch of samples as [Sum.Add] would add each.
//
// Most of the time of a sum by labels is spent waiting for memory, since the core that
// added the last batch has the groups in its cache. Here the groups of many samples are
// found first, and the counts are added afterwards, so that those waits overlap.

// Sum embeds a batchAdder, under a name that is not exported.
type batchAdder = record.BatchAdder[Sample]

const (
	groupsAhead = 32       // that are found before any is added to
	maxByValue  = 16 << 10 // bounds the memory of labelLayout.byValue
)

func (s *Sum) addAll(samples []Sample) error {
	var groups [groupsAhead]*group
	for len(samples) > 0 {
		found := s.findGroups(groups[:0], samples[:min(len(samples), groupsAhead)])
		if len(found) == 0 {
			if err := s.Add(&samples[0]); err != nil {
				return err
			}
			samples = samples[1:]
			continue
		}
		for _, g := range found {
			number.Prefetch(g.sums)
		}
		for i, g := range found {
			if err := s.addToGroup(g, &samples[i]); err != nil {
				return err
			}
		}
		samples = samples[len(found):]
	}
	return nil
}

// findGroups appends the groups of the first samples, until one is unlike the last that was added, or has a new group.
func (s *Sum) findGroups(groups []*group, samples []Sample) []*group {
	if s.schema == nil || s.schema.shared == nil || s.layout.origin == nil {
		return groups
	}
	for i := range samples {
		sample := &samples[i]
		isAlike := sample.nestedBy == "" && list.Same(s.schema.shared, sample.Events) && s.layout.fits(sample)
		if !isAlike {
			break
		}
		g := s.knownGroupOf(sample)
		if g == nil {
			break
		}
		groups = append(groups, g)
	}
	return groups
}

// knownGroupOf returns nil if the group is new. The value of a lone label is looked up as it is, with no key to build.
func (s *Sum) knownGroupOf(sample *Sample) *group {
	layout := s.layout
	if len(layout.kept) != 1 {
		return s.lookUp(sample)
	}
	value := sample.Labels[layout.kept[0].index].Value
	g := layout.byValue[value]
	if g != nil {
		return g
	}
	g = s.lookUp(sample)
	if g != nil && len(layout.byValue) < maxByValue {
		if layout.byValue == nil {
			layout.byValue = map[string]*group{}
		}
		layout.byValue[value] = g
	}
	return g
}
