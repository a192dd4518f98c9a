package machine

import (
	"fmt"
	"slices"

	"example.com/metricc.git/internal/graph"
)

const (
	// blockRows keeps the temporaries of a block in the first two cache levels.
	blockRows = 512
	// lanes is the number of rows that a vector kernel takes in one turn.
	lanes = 16
	// move copies a leaf, or a value that two outputs share, to an output.
	move = opcodes
)

// A space is the kind of memory that holds a column.
type space uint8

const (
	constantSpace space = iota
	inputSpace
	outputSpace
	scratchSpace
)

// A place is a column of the current block.
type place struct {
	space space
	index int32
}

// A columnStep is one instruction over a block of rows.
type columnStep struct {
	op   graph.Op
	dst  place
	args [maxArgs]place // an operation with fewer repeats its last, so that kernels can load all
}

// columnCode writes outputs in place and reuses scratch blocks, to stay in cache.
type columnCode struct {
	steps     []columnStep
	constants [][]float64 // a block of each; vector kernels read only its first lanes
	inputs    []int32     // the columns that are read
	blocks    int         // of scratch memory
	scratch   shelf[[]float64]
}

func newColumnCode(g *graph.Graph, steps []step, roots []graph.ID) *columnCode {
	places, found := placeLeaves(g, roots)
	c := &columnCode{inputs: found.inputs}
	for _, value := range found.constants {
		c.constants = append(c.constants, slices.Repeat([]float64{value}, blockRows))
	}
	outputOf, copied := assignOutputs(g, roots)
	scratch := newBlockAllocator(steps, len(g.Nodes))
	for i, s := range steps {
		// The operands are released first, so that a result can overwrite one of them.
		scratch.release(i, s.args, places)
		if output, ok := outputOf[s.dst]; ok {
			places[s.dst] = place{space: outputSpace, index: output}
		} else {
			places[s.dst] = place{space: scratchSpace, index: scratch.take()}
		}
		c.addStep(s.op, places[s.dst], s.args, places)
	}
	for _, output := range copied {
		dst := place{space: outputSpace, index: output}
		c.addStep(move, dst, []graph.ID{roots[output]}, places)
	}
	c.blocks = int(scratch.blocks)
	return c
}

func (c *columnCode) addStep(op graph.Op, dst place, args []graph.ID, places []place) {
	s := columnStep{op: op, dst: dst}
	last := len(args) - 1
	for i := range s.args {
		s.args[i] = places[args[min(i, last)]]
	}
	c.steps = append(c.steps, s)
}

// assignOutputs returns the output that each root is computed straight into, and
// the outputs that need a copy: leaves, and roots that an earlier output has.
func assignOutputs(g *graph.Graph, roots []graph.ID) (outputOf map[graph.ID]int32, copied []int32) {
	outputOf = map[graph.ID]int32{}
	for i, root := range roots {
		_, taken := outputOf[root]
		if taken || g.Nodes[root].IsLeaf() {
			copied = append(copied, int32(i))
		} else {
			outputOf[root] = int32(i)
		}
	}
	return outputOf, copied
}

// A blockAllocator hands out scratch blocks, and takes each back after the last step that reads it.
type blockAllocator struct {
	lastUse []int // by node, the index of that step
	free    []int32
	blocks  int32 // handed out so far
}

func newBlockAllocator(steps []step, nodes int) *blockAllocator {
	a := &blockAllocator{lastUse: make([]int, nodes)}
	for i, s := range steps {
		for _, arg := range s.args {
			a.lastUse[arg] = i
		}
	}
	return a
}

// release frees the blocks of the operands that no step after this one reads.
func (a *blockAllocator) release(stepIndex int, args []graph.ID, places []place) {
	const released = -1 // a step may have the same operand twice
	for _, arg := range args {
		if places[arg].space == scratchSpace && a.lastUse[arg] == stepIndex {
			a.free = append(a.free, places[arg].index)
			a.lastUse[arg] = released
		}
	}
}

// take prefers the block that was freed last, which is the most likely to be in cache.
func (a *blockAllocator) take() int32 {
	if len(a.free) == 0 {
		block := a.blocks
		a.blocks++
		return block
	}
	last := len(a.free) - 1
	block := a.free[last]
	a.free = a.free[:last]
	return block
}

// leaves are the inputs and the constants that some roots need.
type leaves struct {
	inputs    []int32   // the columns that are read
	constants []float64 // by the index of their place
}

// placeLeaves returns a place for every node, with those of the inputs and constants filled in.
func placeLeaves(g *graph.Graph, roots []graph.ID) ([]place, leaves) {
	places := make([]place, len(g.Nodes))
	var found leaves
	for _, id := range g.Live(roots) {
		n := g.Nodes[id]
		switch n.Op {
		case graph.Input:
			places[id] = place{space: inputSpace, index: n.Index}
			found.inputs = append(found.inputs, n.Index)
		case graph.Const, graph.Absent:
			places[id] = place{space: constantSpace, index: int32(len(found.constants))}
			found.constants = append(found.constants, leafValue(n))
		}
	}
	return places, found
}

// EvalColumns sets dst[i][row] to root i at each row. The rows are those of
// dst[0]. It panics if a column is missing or has another length.
func (m *Machine) EvalColumns(dst, columns [][]float64) {
	if len(dst) != m.outputs || len(columns) != m.inputs {
		panic(fmt.Sprintf("metricc: got %d output and %d input columns, want %d and %d",
			len(dst), len(columns), m.outputs, m.inputs))
	}
	if len(dst) == 0 {
		return
	}
	if m.fitsTiles(len(dst[0])) {
		m.tiles().run(dst, columns)
		return
	}
	m.columns().run(dst, columns, hasAVX2())
}

// fitsTiles reports whether the AVX-512 interpreter can evaluate this many rows.
func (m *Machine) fitsTiles(rows int) bool {
	return hasAVX512() && rows >= tileRows && !m.row.needsGo
}

// countRows returns the length of the columns. It panics unless dst and the inputs that are read all have it.
func countRows(dst, columns [][]float64, inputs []int32) int {
	rows := len(dst[0])
	for _, column := range dst {
		needRows(column, rows)
	}
	for _, index := range inputs {
		needRows(columns[index], rows)
	}
	return rows
}

func needRows(column []float64, rows int) {
	if len(column) != rows {
		panic(fmt.Sprintf("metricc: columns differ in length: %d and %d", rows, len(column)))
	}
}

// run evaluates all the rows, block by block.
func (c *columnCode) run(dst, columns [][]float64, useAVX2 bool) {
	rows := countRows(dst, columns, c.inputs)
	scratch := c.scratch.get()
	if scratch == nil {
		scratch = new(make([]float64, c.blocks*blockRows))
	}
	for start := 0; start < rows; {
		n := min(blockRows, rows-start)
		if n > lanes {
			n -= n % lanes // the rows left over make a last block, for the portable kernel
		}
		fillsLanes := n%lanes == 0
		c.runBlock(dst, columns, *scratch, start, n, useAVX2 && fillsLanes)
		start += n
	}
	c.scratch.put(scratch)
}

// runBlock runs every step over the n rows from start.
func (c *columnCode) runBlock(dst, columns [][]float64, scratch []float64, start, n int, useAVX2 bool) {
	at := func(p place) []float64 {
		switch p.space {
		case constantSpace:
			return c.constants[p.index][:n]
		case inputSpace:
			return columns[p.index][start : start+n]
		case outputSpace:
			return dst[p.index][start : start+n]
		}
		return scratch[int(p.index)*blockRows:][:n]
	}
	for i := range c.steps {
		s := &c.steps[i]
		out, a, b, x, y := at(s.dst), at(s.args[0]), at(s.args[1]), at(s.args[2]), at(s.args[3])
		if useAVX2 && runVector(s, out, a, b, x, y) {
			continue
		}
		runPortable(s.op, out, a, b, x, y)
		if s.dst.space == outputSpace {
			for i, v := range out {
				out[i] = graph.Settle(v)
			}
		}
	}
}
