package screen

import "example.com/metricc.git/internal/machine"

// A Plan says what the reports of one program depend on. A slot is an index into the results of its Code.
type Plan struct {
	Code    *machine.Machine
	Columns int   // of counts, that Code takes
	Read    []int // those of them that it reads
	Slots   int
	Outputs int // the first slots

	// A row has a fault if it fails one of these.
	Counts []Test // of columns
	Values []Test // of the outputs that can have a value

	// Watched tests the divisors, arguments and conditions. They decide the cause of a fault, and what it affects.
	Watched []Test
	Bases   []int // those of them that are raised to a power

	Ranges     []Test // NaN counts as in range
	Invariants []Invariant
}

// A Test asks whether a column or a slot is below an interval, in it, above it, or NaN.
type Test struct {
	Index     int
	Low, High float64 // both are in it
}

// An Invariant compares two slots.
type Invariant struct {
	Left, Right int
	IsBroken    func(left, right float64) bool
}

// A Handle lets [PlanOf] reach the plan of a catalog.Program, which embeds one. It has
// no exported field or method, so it adds nothing to the public API.
type Handle struct{ plan func() *Plan }

// NewHandle takes a function that makes the plan.
func NewHandle(plan func() *Plan) Handle { return Handle{plan: plan} }

func (h *Handle) screenPlan() *Plan { return h.plan() }

// A Program is a type that embeds a [Handle].
type Program interface{ screenPlan() *Plan }

// PlanOf returns the plan of a *catalog.Program, which must have made a report of a sample that is no total.
// Only that sets its handle, so that a program that makes no reports does not link them.
func PlanOf(program Program) *Plan { return program.screenPlan() }
