// Package profile is the one model of a profile: where in a program the cost lies.
//
// A cost arises at a [Site], which is a function, a source line or the like. A sampling
// profiler gives the costs of call stacks, which a [StackSet] keeps once each. Callgrind
// gives the self cost of each site and the cost of the calls between them, which a [Graph]
// keeps. A [Profile] holds either, and answers the same questions of both: self and inclusive
// cost, cost by source line, the edges between functions, and stacks.
//
// A reader keeps only the detail that its [Request] asks for, so memory follows the
// distinct sites or stacks, and not the size of the file.
package profile

import (
	"iter"

	"example.com/metricc.git/internal/note"
)

// Unknown is the name of a function that has no symbol, as perf spells it.
const Unknown = "[unknown]"

// SamplesEvent is the event of a profile that counts samples, and does not say what one stands for.
const SamplesEvent = "samples"

// CutInsideLine is the reason why a profile is partial if its last line is not whole.
const CutInsideLine = "the profile is cut off: it ends inside a line"

// A Profile is the costs of one program. It is not safe for concurrent use.
type Profile struct {
	Names  *Names
	Events []Event         // the recorded ones, and then the derived ones
	Notes  []note.OnColumn // that every cost of an event has, by its index in Events
	Costs  Costs

	// Labels are those that the input can tell apart, such as function and thread.
	Labels []string
	// HasHomes and HasObjects say that the input names the source file, and the object file, of a function.
	HasHomes, HasObjects bool
}

// An Event is one kind of cost.
type Event struct {
	Name string // as the tool spells it
	Unit string // of its counts, as a catalog would spell it; "" if the input does not say
	// PerUnit is how much of a [Tally]'s Sum makes one of Unit, such as 1e9 for nanoseconds. 0 stands for 1.
	PerUnit float64
	// CountsSamples says that the number of samples behind each cost is known, and so is its error.
	CountsSamples bool
	// Period is 0 if the tallies count the samples. Otherwise they take each unit
	// of Sum for a sample, and Period is how many of those units one sample stands for.
	Period float64
	// Weights is nil for a recorded event. A derived one is the sum of the recorded ones times these.
	Weights []float64
}

// Costs is a [*StackSet] or a [*Graph]. What its methods yield is the caller's to keep.
type Costs interface {
	total() Cost
	decreases() Cost
	hasCalls() bool
	self(g Grain) siteCosts
	// inclusive adds a row for each cycle of a Graph, and its name to cycleNames, unless that is nil.
	inclusive(g Grain, cycleNames *Names) siteCosts
	// edges leaves out the calls of a function to itself. Each end is summed to its own grain.
	edges(caller, callee Grain) iter.Seq2[edge, Cost]
	// stacks yields sites from the root to the leaf. They are valid until the next stack.
	stacks() iter.Seq2[stackOfSites, Cost]
}

// An edge joins a caller to a function that it calls directly.
type edge struct{ caller, callee Site }

type stackOfSites struct {
	sites   []Site
	inlined int // as in Stack
}

// Total returns the cost of the whole program.
func (p *Profile) Total() Cost { return p.Costs.total() }

// Decreases returns the sum of the negative self costs, which the difference of two profiles has, or nil.
func (p *Profile) Decreases() Cost { return p.Costs.decreases() }

// HasCalls reports whether the input records calls or stacks, and they were asked for.
func (p *Profile) HasCalls() bool { return p.Costs.hasCalls() }

// IsSampled reports whether the input comes from a sampling profiler, and not from a simulator.
func (p *Profile) IsSampled() bool {
	_, isStacks := p.Costs.(*StackSet)
	return isStacks
}

// StacksAreEstimates reports whether [Profile.Stacks] has to estimate them, since the input records only arcs.
func (p *Profile) StacksAreEstimates() bool { return !p.IsSampled() && p.HasCalls() }

// Outline returns a profile of the same kind and with the same events, but without costs, so that those can be freed.
func (p *Profile) Outline() *Profile {
	outline := &Profile{Names: &Names{}, Events: p.Events, Costs: &Graph{}}
	if p.IsSampled() {
		outline.Costs = &StackSet{}
	}
	return outline
}
