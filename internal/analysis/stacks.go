package analysis

import (
	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/label"
)

// A StackSink is a [Sink] that takes the call stacks of a profile, in place of rows.
type StackSink interface {
	Sink
	// StackFormat returns the name of the format, and whether it has room for several metrics.
	StackFormat() (name string, takesSeveral bool)
	WriteStacks(stacks *Stacks) error
}

// Stacks are the distinct call stacks of a program, with the additive metrics of each.
type Stacks struct {
	Columns []StackColumn // the leading cost comes first
	Frames  []StackFrame  // each once
	Stacks  []Stack
	Caveats []string // whole sentences, which hold for all the stacks
}

// A StackColumn is one metric. If the events were recorded apart for several privilege
// levels or kinds of core, the metric has a column for each, and Labels tell those apart.
type StackColumn struct {
	Metric catalog.Metric
	Labels []label.Label
}

// A StackFrame is a function, or one of its lines. What is not known is "" or 0.
type StackFrame struct {
	Function, File, Object string
	Line                   int64
}

// A Stack is a chain of calls, with the cost that arose at its end.
type Stack struct {
	Frames  []int     // indexes in Stacks.Frames, from the root to the leaf
	Inlined int       // how many of the last frames were inlined into the frame before them
	Values  []float64 // a finite number for each column
}
