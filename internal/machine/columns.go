package machine

import (
	"fmt"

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

type columnStep struct {
	op   graph.Op
	dst  place
	args [4]place
}

// columnCode writes outputs in place and reuses scratch blocks, to stay in cache.
type columnCode struct {
	steps     []columnStep
	constants [][]float64 // a block of each; vector kernels read only its first lanes
	inputs    []int32     // the columns that are read
	blocks    int
	scratch   shelf[[]float64]
}

func newColumnCode(g *graph.Graph, steps []step, roots []graph.ID) *columnCode {
	c := &columnCode{}
	places := c.placeLeaves(g, roots)
	output := map[graph.ID]int32{}
	var moves []int32
	for i, root := range roots {
		if _, shared := output[root]; shared || len(g.Nodes[root].Operands()) == 0 {
			moves = append(moves, int32(i))
		} else {
			output[root] = int32(i)
		}
	}
	lastUse := make([]int, len(g.Nodes))
	for i, s := range steps {
		for _, arg := range s.args {
			lastUse[arg] = i
		}
	}
	var free []int32
	for i, s := range steps {
		out := columnStep{op: s.op}
		for j := range out.args {
			out.args[j] = places[s.args[min(j, len(s.args)-1)]]
		}
		for _, arg := range s.args {
			if places[arg].space == scratchSpace && lastUse[arg] == i {
				free, lastUse[arg] = append(free, places[arg].index), -1
			}
		}
		if index, ok := output[s.dst]; ok {
			out.dst = place{outputSpace, index}
		} else if last := len(free) - 1; last >= 0 {
			out.dst, free = place{scratchSpace, free[last]}, free[:last]
		} else {
			out.dst = place{scratchSpace, int32(c.blocks)}
			c.blocks++
		}
		places[s.dst] = out.dst
		c.steps = append(c.steps, out)
	}
	for _, i := range moves {
		from := places[roots[i]]
		c.steps = append(c.steps, columnStep{move, place{outputSpace, i}, [4]place{from, from, from, from}})
	}
	return c
}

func (c *columnCode) placeLeaves(g *graph.Graph, roots []graph.ID) []place {
	places := make([]place, len(g.Nodes))
	for _, id := range g.Live(roots) {
		switch n := g.Nodes[id]; n.Op {
		case graph.Input:
			places[id] = place{inputSpace, n.Index}
			c.inputs = append(c.inputs, n.Index)
		case graph.Const, graph.Absent:
			block := make([]float64, blockRows)
			for i := range block {
				block[i] = leafValue(n)
			}
			places[id] = place{constantSpace, int32(len(c.constants))}
			c.constants = append(c.constants, block)
		}
	}
	return places
}

// EvalColumns sets dst[i][row] to root i at each row. The rows are those of
// dst[0]. It panics if a column is missing or has another length.
func (m *Machine) EvalColumns(dst, columns [][]float64) {
	if len(dst) != m.outputs || len(columns) != m.inputs {
		panic(fmt.Sprintf("metricc: got %d output and %d input columns, want %d and %d", len(dst), len(columns), m.outputs, m.inputs))
	}
	if len(dst) == 0 {
		return
	}
	c := m.columns()
	rows := len(dst[0])
	for _, column := range dst {
		needRows(column, rows)
	}
	for _, index := range c.inputs {
		needRows(columns[index], rows)
	}
	scratch := c.scratch.get()
	if scratch == nil {
		scratch = new(make([]float64, c.blocks*blockRows))
	}
	for start := 0; start < rows; {
		n := min(blockRows, rows-start)
		if n > lanes {
			n -= n % lanes
		}
		c.runBlock(dst, columns, *scratch, start, n)
		start += n
	}
	c.scratch.put(scratch)
}

func needRows(column []float64, rows int) {
	if len(column) != rows {
		panic(fmt.Sprintf("metricc: columns differ in length: %d and %d", rows, len(column)))
	}
}

func (c *columnCode) runBlock(dst, columns [][]float64, scratch []float64, start, n int) {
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
		if n%lanes == 0 && runVector(s, out, a, b, x, y) {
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
