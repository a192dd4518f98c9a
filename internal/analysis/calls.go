package analysis

import "example.com/metricc.git/counts"

// Calls are the call tree and the call graph of a profile. They hold counts, and a reader evaluates what it needs.
type Calls struct {
	// WhyNone says why there are no frames or edges, or is "".
	WhyNone string

	Functions []Function
	Frames    []Frame // the root first, which is the whole profile; each comes after its parent
	Edges     []Edge  // the most expensive first
	// LeftOut is how many frames are left out as the smallest. Their cost is still in the frames above them.
	LeftOut int

	IsFlat       bool // the profile has no calls, so each function hangs from the root
	AreEstimates bool // the input has arcs and not stacks, so a frame's share of its function's cost is estimated
	IsUnfiltered bool // --where chose among the rows, but not here

	// Evaluate returns the results of a frame's or an edge's cost. They are valid until the next call.
	Evaluate func(cost *counts.Sample) (*Row, error)
}

// A Function is one function of a profile. File and Object are "" if the input does not name them.
type Function struct{ Name, File, Object string }

// NoParent is the Parent and the Function of the root frame.
const NoParent = -1

// A Frame is one function at the end of one chain of calls, with the cost of all that it calls there.
type Frame struct {
	Function int // in Calls.Functions
	Parent   int // in Calls.Frames
	Cost     *counts.Sample
}

// An Edge is all direct calls from one function to another, with the cost of all that those call in turn.
type Edge struct {
	Caller, Callee int // in Calls.Functions
	Cost           *counts.Sample
}
