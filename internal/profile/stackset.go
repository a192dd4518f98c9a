package profile

import (
	"encoding/binary"
	"iter"
	"slices"

	"example.com/metricc.git/internal/failure"
)

// The limits on a profile.
const (
	MaxEvents = 1000
	MaxDepth  = 100_000 // frames in one stack

	maxSites   = 2_000_000
	maxStacks  = 5_000_000   // distinct ones
	maxFrames  = 200_000_000 // in all distinct stacks
	maxTallies = 20_000_000  // distinct stacks times their events
)

// The errors for a stack of more than [MaxDepth] frames, and for more than [MaxEvents] events.
var (
	ErrTooDeep       = failure.Errorf(failure.ErrLimit, "a stack has more than the limit of %d frames", MaxDepth)
	ErrTooManyEvents = failure.Errorf(failure.ErrLimit, "more than the limit of %d events", MaxEvents)
)

// A SiteID stands for a site in a [StackSet].
type SiteID uint32

const siteIDSize = 4

// A Sample is one or more samples with the same stack.
type Sample struct {
	Frames  []SiteID // the leaf first; there must be at least one
	Inlined int      // as in [Stack]
	Thread  Name
	Cost    Cost
}

// A StackSet sums samples by their stacks.
type StackSet struct {
	detail     Grain
	keepsCalls bool
	sawCalls   bool // some sample had a caller

	sites  []Site
	bySite map[Site]SiteID

	distinct []stack
	byKey    map[stackKey]int // indexes distinct
	encoded  []byte           // memory for the frames of a key
	frames   int              // in distinct
	tallies  int              // in distinct
}

// A stackKey is what tells stacks apart.
type stackKey struct {
	frames  string // of SiteIDs in little-endian order, the leaf first
	thread  Name
	inlined int32
}

type stack struct {
	stackKey
	cost Cost
}

func (s *stack) depth() int { return len(s.frames) / siteIDSize }

// frame counts from the leaf.
func (s *stack) frame(i int) SiteID {
	return SiteID(binary.LittleEndian.Uint32([]byte(s.frames[i*siteIDSize:][:siteIDSize])))
}

// NewStackSet returns an empty set that keeps what the request needs.
func NewStackSet(r *Request) *StackSet {
	return &StackSet{
		detail:     r.Detail().with(functionGrain),
		keepsCalls: r.KeepsCalls(),
		bySite:     map[Site]SiteID{},
		byKey:      map[stackKey]int{},
	}
}

// Site returns the ID of a site. Its thread is left to [Sample].
func (set *StackSet) Site(s Site) (SiteID, error) {
	s = set.detail.of(s)
	if id, ok := set.bySite[s]; ok {
		return id, nil
	}
	if len(set.sites) == maxSites {
		return 0, failure.Errorf(failure.ErrLimit, "more than the limit of %d distinct functions or lines", maxSites)
	}
	id := SiteID(len(set.sites))
	set.bySite[s] = id
	set.sites = append(set.sites, s)
	return id, nil
}

// Add adds a sample, and keeps no part of it.
func (set *StackSet) Add(sample *Sample) error {
	if len(sample.Frames) > MaxDepth {
		return ErrTooDeep
	}
	frames := sample.Frames
	key := stackKey{thread: keep(sample.Thread, set.detail.Thread)}
	if set.keepsCalls {
		key.inlined = int32(sample.Inlined)
		set.sawCalls = set.sawCalls || len(frames) > 1
	} else {
		self := sample.Inlined // the frame that has the self cost
		frames = frames[self : self+1]
	}
	set.encoded = set.encoded[:0]
	for _, id := range frames {
		set.encoded = binary.LittleEndian.AppendUint32(set.encoded, uint32(id))
	}
	// A conversion inside the index expression makes no copy.
	at, ok := set.byKey[stackKey{frames: string(set.encoded), thread: key.thread, inlined: key.inlined}]
	if !ok {
		at = len(set.distinct)
		key.frames = string(set.encoded)
		set.byKey[key] = at
		set.distinct = append(set.distinct, stack{stackKey: key})
		set.frames += len(frames)
	}
	cost := &set.distinct[at].cost
	set.tallies += max(0, len(sample.Cost)-len(*cost))
	cost.Add(sample.Cost)
	return set.checkSize()
}

func (set *StackSet) checkSize() error {
	switch {
	case len(set.distinct) > maxStacks:
		return failure.Errorf(failure.ErrLimit, "more than the limit of %d distinct stacks", maxStacks)
	case set.frames > maxFrames:
		return failure.Errorf(failure.ErrLimit, "the distinct stacks have more than the limit of %d frames", maxFrames)
	case set.tallies > maxTallies:
		return failure.Errorf(failure.ErrLimit, "the distinct stacks have more than the limit of %d costs", maxTallies)
	}
	return nil
}

func (set *StackSet) siteAt(s *stack, frame int) Site {
	site := set.sites[s.frame(frame)]
	site.Thread = s.thread
	return site
}

func (set *StackSet) total() Cost {
	var total Cost
	for i := range set.distinct {
		total.Add(set.distinct[i].cost)
	}
	return total
}

func (set *StackSet) decreases() Cost {
	var decreases Cost
	for i := range set.distinct {
		for event, tally := range set.distinct[i].cost {
			decreases.addIfNegative(event, tally.Sum)
		}
	}
	return decreases
}

func (set *StackSet) hasCalls() bool { return set.sawCalls }

// A grouping gives each frame the row of its site at a grain. Most frames need no lookup in a map.
type grouping struct {
	table[Site]
	set   *StackSet
	grain Grain
	last  []lastRow // by SiteID
}

// A lastRow is the row that a site got the last time. It holds only for the same thread.
type lastRow struct {
	isKnown bool
	thread  Name
	row     int
}

func (set *StackSet) groupBy(g Grain) *grouping {
	return &grouping{set: set, grain: g, last: make([]lastRow, len(set.sites))}
}

func (g *grouping) rowAt(s *stack, frame int) int {
	last := &g.last[s.frame(frame)]
	if !last.isKnown || last.thread != s.thread {
		row := g.rowOf(g.grain.of(g.set.siteAt(s, frame)))
		*last = lastRow{isKnown: true, thread: s.thread, row: row}
	}
	return last.row
}

func (set *StackSet) self(g Grain) siteCosts {
	rows := set.groupBy(g)
	for i := range set.distinct {
		s := &set.distinct[i]
		rows.addOnce(rows.rowAt(s, int(s.inlined)), s)
	}
	return costsOf(&rows.table)
}

// inclusive counts a stack once for a row, however often recursion puts the row in it.
func (set *StackSet) inclusive(g Grain, _ *Names) siteCosts {
	rows := set.groupBy(g)
	for i := range set.distinct {
		s := &set.distinct[i]
		for frame := range s.depth() {
			rows.addOnce(rows.rowAt(s, frame), s)
		}
	}
	return costsOf(&rows.table)
}

// edges counts a stack once for an edge.
func (set *StackSet) edges(callerGrain, calleeGrain Grain) iter.Seq2[edge, Cost] {
	functions := set.groupBy(functionGrain)
	callers := set.groupBy(callerGrain)
	callees := set.groupBy(calleeGrain)
	var arcs table[arc]
	for i := range set.distinct {
		s := &set.distinct[i]
		for callee := range s.depth() - 1 {
			caller := callee + 1
			if functions.rowAt(s, caller) != functions.rowAt(s, callee) {
				ends := arc{caller: callers.rowAt(s, caller), callee: callees.rowAt(s, callee)}
				arcs.addOnce(arcs.rowOf(ends), s)
			}
		}
	}
	return func(yield func(edge, Cost) bool) {
		for ends, cost := range arcs.all() {
			if !yield(edge{caller: callers.rows[ends.caller].key, callee: callees.rows[ends.callee].key}, cost) {
				return
			}
		}
	}
}

func (set *StackSet) stacks() iter.Seq2[stackOfSites, Cost] {
	return func(yield func(stackOfSites, Cost) bool) {
		var sites []Site
		for i := range set.distinct {
			s := &set.distinct[i]
			sites = sites[:0]
			for frame := s.depth() - 1; frame >= 0; frame-- {
				sites = append(sites, set.siteAt(s, frame))
			}
			if !yield(stackOfSites{sites: sites, inlined: int(s.inlined)}, slices.Clone(s.cost)) {
				return
			}
		}
	}
}
