// Package machine runs a graph as flat register code, over one row or over
// blocks of columns.
//
// Compile fuses common shapes into single instructions and orders them into
// runs of one opcode, so that the row loop dispatches once a run. Fused
// instructions round each step, as the graph does.
//
// Registers may hold an infinity where the graph has no value. Sums, products
// and dividends pass it on by themselves. The operations that could turn it
// back into a number (divisors, min, max, comparisons, functions) check for it, and
// outputs are settled last.
//
// Columns run in one of two ways. With AVX-512, an interpreter in assembly takes
// tiles of 64 rows through the whole program, and keeps intermediates in registers
// (tiles.go). Otherwise each instruction is a loop over a block of 512 rows, in AVX2
// or in Go (columns.go).
//
// The mathematical functions have no assembly. A row of a program that has one runs
// in Go throughout. Its columns run in blocks, with only the function's own step in Go.
package machine

import (
	"sync"

	"example.com/metricc.git/internal/graph"
)

// The fused opcodes follow those of the graph.
const (
	mulDiv    = graph.OpCount + iota // a*b/c
	mulAdd                           // a*b+c
	add3                             // a+b+c
	addMulDiv                        // (a+b)*c/d
	subMulDiv                        // (a-b)*c/d
	opcodes                          // the number of opcodes
)

// maxArgs is the number of operands of the longest fused instruction.
const maxArgs = 4

// A step is one instruction, in terms of graph nodes.
type step struct {
	op   graph.Op
	dst  graph.ID
	args []graph.ID
}

// A Machine is compiled code. It is safe for concurrent use.
type Machine struct {
	inputs, outputs int
	row             rowCode
	columns         func() *columnCode // compiles on the first call
	tiles           func() *tileCode   // likewise
}

// Compile returns the code that computes roots from a vector of inputs.
func Compile(g *graph.Graph, roots []graph.ID, inputs int) *Machine {
	m := &Machine{inputs: inputs, outputs: len(roots)}
	steps := fuse(g, roots)
	m.row.init(g, schedule(steps, len(g.Nodes)), roots, inputs)
	m.columns = sync.OnceValue(func() *columnCode { return newColumnCode(g, steps, roots) })
	m.tiles = sync.OnceValue(func() *tileCode { return newTileCode(g, roots, inputs) })
	return m
}

// leafValue returns the value of a Const or an Absent.
func leafValue(n graph.Node) float64 {
	if n.Op == graph.Absent {
		return graph.NoValue()
	}
	return n.Value
}

// A shelf lends scratch memory to concurrent calls without allocating.
type shelf[T any] struct {
	pool sync.Pool
}

// get returns nil if the shelf is empty.
func (s *shelf[T]) get() *T {
	item, _ := s.pool.Get().(*T)
	return item
}

func (s *shelf[T]) put(item *T) { s.pool.Put(item) }
