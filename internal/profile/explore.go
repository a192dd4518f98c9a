package profile

import (
	"cmp"
	"iter"
)

// This file has the questions that go beyond the rows of a request. Each says which
// [Needs] the profile must have been read with. Results are in the order of the input.

// A Function is one function of the program. File and Object are "" if the input does not name them.
type Function struct{ Name, File, Object string }

// ShownName returns the name of the function, or [Unknown] if it has none.
func (f Function) ShownName() string { return cmp.Or(f.Name, Unknown) }

func (p *Profile) functionAt(s Site) Function {
	return Function{Name: p.Names.Text(s.Function), File: p.Names.Text(s.Home), Object: p.Names.Text(s.Object)}
}

// A Frame is a place in a function. File is "" and Line is 0 if they are not known, or were not needed.
// File differs from that of the function for code that was inlined into it.
type Frame struct {
	Function Function
	File     string
	Line     int64
}

func (p *Profile) frameAt(s Site) Frame {
	return Frame{Function: p.functionAt(s), File: p.Names.Text(s.File), Line: s.Line}
}

// A FrameCost is the cost of a function, or of one of its lines.
type FrameCost struct {
	Frame
	Self Cost
	// Inclusive adds the cost of what is called from there. It equals Self unless the profile [Profile.HasCalls].
	Inclusive Cost
}

// Functions returns the cost of each function. It needs Calls or Lines.
func (p *Profile) Functions() []FrameCost { return p.frameCosts(functionGrain) }

// Lines returns the cost of each source line of each function. It needs Lines.
func (p *Profile) Lines() []FrameCost { return p.frameCosts(lineGrain) }

func (p *Profile) frameCosts(g Grain) []FrameCost {
	self := map[Site]Cost{}
	for site, cost := range p.Costs.self(g).all() {
		self[site] = cost
	}
	var costs []FrameCost
	for site, cost := range p.Costs.inclusive(g, nil).all() {
		costs = append(costs, FrameCost{Frame: p.frameAt(site), Self: self[site], Inclusive: cost})
	}
	return costs
}

// An Edge is the cost of all direct calls from one function to another, with all that those call in turn.
type Edge struct {
	Caller, Callee Function
	Cost           Cost
}

// Edges returns all edges, but none from a function to itself. It needs Calls.
func (p *Profile) Edges() []Edge {
	var edges []Edge
	for e, cost := range p.Costs.edges(functionGrain, functionGrain) {
		edges = append(edges, Edge{Caller: p.functionAt(e.caller), Callee: p.functionAt(e.callee), Cost: cost})
	}
	return edges
}

// A Stack is a chain of calls, with the cost that arose at its end.
type Stack struct {
	Frames []Frame // from the root to the leaf; there is at least one
	// Inlined is how many of the last frames perf found inlined into the frame before them, which has the self cost.
	Inlined int
	Cost    Cost
}

// Stacks yields stacks whose costs add up to the total. It needs Calls. Two stacks may have equal
// frames, as when they differ in their thread. Frames is valid until the next stack.
// See also [Profile.StacksAreEstimates].
func (p *Profile) Stacks() iter.Seq[Stack] {
	return func(yield func(Stack) bool) {
		var frames []Frame
		for s, cost := range p.Costs.stacks() {
			frames = frames[:0]
			for _, site := range s.sites {
				frames = append(frames, p.frameAt(site))
			}
			if !yield(Stack{Frames: frames, Inlined: s.inlined, Cost: cost}) {
				return
			}
		}
	}
}
