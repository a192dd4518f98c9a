package counts

import (
	"encoding/binary"

	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/prefetch"
)

// This file is tuned code, which adds a batch of samples as [Sum.Add] would add each.
//
// Most of the time of a sum by labels is spent waiting for memory, since the core that
// added the last batch has the groups in its cache. Here the groups of many samples are
// found first, and the counts are added afterwards, so that those waits overlap.

// Sum embeds these, under names that are not exported.
type (
	batchAdder   = record.BatchAdder[Sample]
	groupCounter = record.GroupCounter
)

const (
	// groupsAhead is how many groups are found before counts are added to any of them.
	groupsAhead = 32
	// entriesAhead is how many samples early an entry of the groupCache is prefetched.
	entriesAhead = 8
	// minSamplesForCache keeps a small sum from paying for the memory of a groupCache.
	minSamplesForCache = 5000
	// cacheIndexBits gives a groupCache 8,192 entries.
	cacheIndexBits = 13
	// maxShortText is the most bytes that the two words of a shortText hold.
	maxShortText = 16
)

func (s *Sum) addAll(samples []Sample) error {
	var groups [groupsAhead]*group
	for len(samples) > 0 {
		found := s.findGroups(groups[:0], samples)
		if len(found) == 0 {
			if err := s.Add(&samples[0]); err != nil {
				return err
			}
			samples = samples[1:]
			continue
		}
		for _, g := range found {
			prefetch.ToChange(g.sums)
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

// findGroups appends the groups of up to groupsAhead samples. It stops at a sample that needs
// a new group, or whose events or names of labels differ from those of the last sample added.
func (s *Sum) findGroups(groups []*group, samples []Sample) []*group {
	if s.schema == nil || s.schema.shared == nil || s.layout.origin == nil {
		return groups
	}
	for i := range min(len(samples), groupsAhead) {
		if s.cache != nil && i+entriesAhead < len(samples) {
			s.prefetchEntry(&samples[i+entriesAhead])
		}
		sample := &samples[i]
		isAlike := sample.nestedBy == "" && list.Same(s.schema.shared, sample.Events) && s.layout.fits(sample)
		if !isAlike {
			break
		}
		g := s.knownGroupOf(sample)
		if g == nil {
			break
		}
		prefetch.ToChange(g.first[:])
		groups = append(groups, g)
	}
	return groups
}

// knownGroupOf returns nil if the group is new.
func (s *Sum) knownGroupOf(sample *Sample) *group {
	kept := s.layout.kept
	if len(kept) != 1 || s.samples < minSamplesForCache {
		return s.lookUp(sample)
	}
	if s.cache == nil {
		s.cache = &groupCache{label: kept[0].lower}
	}
	value := sample.Labels[kept[0].index].Value
	if len(value) > maxShortText || s.cache.label != kept[0].lower {
		return s.lookUp(sample)
	}
	key := shortTextOf(value)
	entry := &s.cache.entries[key.place()]
	if entry.group == nil {
		entry.value = key
		entry.group = s.lookUp(sample)
	}
	if entry.value != key {
		return s.lookUp(sample)
	}
	return entry.group
}

// prefetchEntry fetches the entry that knownGroupOf will want, if the sample proves to be like the last.
func (s *Sum) prefetchEntry(sample *Sample) {
	kept := s.layout.kept
	if len(kept) == 1 && kept[0].index < len(sample.Labels) {
		place := shortTextOf(sample.Labels[kept[0].index].Value).place()
		prefetch.ToRead(s.cache.entries[place : place+1])
	}
}

// A groupCache finds a group by the value of its one label, with one access to memory where a map takes three.
// Each value hashes to one entry. An entry is never replaced, so the cores soon only read the cache.
type groupCache struct {
	entries [1 << cacheIndexBits]struct {
		value shortText
		group *group
	}
	label string // in lower case
}

// A shortText holds a text of up to maxShortText bytes. Its head and tail may overlap.
type shortText struct {
	head, tail uint64
	length     int
}

func shortTextOf(text string) shortText {
	const wordSize = 8
	short := shortText{length: len(text)}
	if len(text) >= wordSize {
		short.head = binary.LittleEndian.Uint64([]byte(text[:wordSize]))
		short.tail = binary.LittleEndian.Uint64([]byte(text[len(text)-wordSize:]))
		return short
	}
	for i := range len(text) {
		short.head = short.head<<8 | uint64(text[i])
	}
	return short
}

// place returns the index of the text's entry in a groupCache.
func (t shortText) place() uint64 { return scramble(t.head+t.tail<<1) >> (64 - cacheIndexBits) }
