package machine

import "example.com/metricc.git/internal/graph"

// This file compiles a graph for the AVX-512 interpreter in tiles_amd64.s, which has the design.

// tileRows is the number of rows that eight 512-bit registers hold.
const tileRows = 64

// A tileOp is an operation on the accumulator. In the comments, x is the
// accumulator, and a, b and factor are the fields of the instruction.
type tileOp uint32

const (
	tileEnd       tileOp = iota // goes on to the next tile
	tileLoad                    // x = a
	tileStore                   // a = x
	tileOutput                  // a = graph.Settle(x)
	tileLoadTimes               // x = a * factor
	tileTimes                   // x = x * factor
	tileAbs                     // x = abs(x)
	tileNot                     // x = 1 - x
	tileAdd                     // x = x + a
	tileSub                     // x = x - a
	tileSubFrom                 // x = a - x
	tileMul                     // x = x * a
	tileDiv                     // x = x / a, and a stays in registers as the held divisor
	tileDivAgain                // x = x / the held divisor
	tileDivInto                 // x = a / x
	tileMin                     // x = min(x, a)
	tileMax                     // x = max(x, a)
	tileLess                    // x = x < a
	tileGreater                 // x = x > a
	tileLessEq                  // x = x <= a
	tileGreaterEq               // x = x >= a
	tileEqual                   // x = x == a
	tileNotEqual                // x = x != a
	tileAnd                     // x = x && a
	tileOr                      // x = x || a
	tileSelect                  // x = x ? a : b
)

// binaryTileOps has the instruction for a binary operation whose left operand is
// in the accumulator, and that for one whose right operand is.
var binaryTileOps = [graph.OpCount]struct{ onLeft, onRight tileOp }{
	graph.Add:      {onLeft: tileAdd, onRight: tileAdd},
	graph.Sub:      {onLeft: tileSub, onRight: tileSubFrom},
	graph.Mul:      {onLeft: tileMul, onRight: tileMul},
	graph.Div:      {onLeft: tileDiv, onRight: tileDivInto},
	graph.Min:      {onLeft: tileMin, onRight: tileMin},
	graph.Max:      {onLeft: tileMax, onRight: tileMax},
	graph.Less:     {onLeft: tileLess, onRight: tileGreater},
	graph.LessEq:   {onLeft: tileLessEq, onRight: tileGreaterEq},
	graph.Equal:    {onLeft: tileEqual, onRight: tileEqual},
	graph.NotEqual: {onLeft: tileNotEqual, onRight: tileNotEqual},
	graph.And:      {onLeft: tileAnd, onRight: tileAnd},
	graph.Or:       {onLeft: tileOr, onRight: tileOr},
}

// A slot is an index in the table of addresses. The table has the input columns,
// the output columns, a tile for each constant, and the scratch tiles, in that order.
type slot uint32

// A tileInstruction is one operation over a tile.
type tileInstruction struct {
	op     tileOp
	a, b   slot
	factor float64
}

// tileCode evaluates columns tile by tile. It has no mathematical functions.
type tileCode struct {
	leaves
	code         []tileInstruction // ends with tileEnd
	columnSlots  int               // of the inputs and the outputs
	scratchTiles int
	memory       shelf[tileMemory]
}

// tileMemory is what one call needs for itself.
type tileMemory struct {
	addresses []uintptr // by slot; the assembly fills in those of the columns
	tiles     []float64 // the constants and the scratch tiles
}

// noNode stands for registers that hold nothing yet.
const noNode graph.ID = -1

// A tileCompiler emits the code of each node in the graph's order, where the last
// operand of an operation comes just before it and so is still in the accumulator.
type tileCompiler struct {
	*tileCode
	graph       *graph.Graph
	firstOutput int     // the slot of output 0
	places      []place // by node, once it is in memory
	accumulator graph.ID
	heldDivisor graph.ID
}

func newTileCode(g *graph.Graph, roots []graph.ID, inputs int) *tileCode {
	places, found := placeLeaves(g, roots)
	c := &tileCompiler{
		tileCode:    &tileCode{leaves: found, columnSlots: inputs + len(roots)},
		graph:       g,
		firstOutput: inputs,
		places:      places,
		accumulator: noNode,
		heldDivisor: noNode,
	}
	steps := unfusedSteps(g, roots)
	uses := g.Uses(roots)
	outputOf, copied := assignOutputs(g, roots)
	scratch := newBlockAllocator(steps, len(g.Nodes))
	for i, s := range steps {
		c.compute(s)
		scratch.release(i, s.args, places)
		output, isOutput := outputOf[s.dst]
		onlyFeedsNext := uses[s.dst] == 1 && i+1 < len(steps) && steps[i+1].canStartFrom(s.dst)
		switch {
		case isOutput:
			places[s.dst] = place{space: outputSpace, index: output}
			c.emitWith(tileOutput, s.dst)
		case !onlyFeedsNext:
			places[s.dst] = place{space: scratchSpace, index: scratch.take()}
			c.emitWith(tileStore, s.dst)
		}
	}
	for _, output := range copied {
		c.load(roots[output])
		c.emit(tileInstruction{op: tileOutput, a: c.slotAt(place{space: outputSpace, index: output})})
	}
	c.emit(tileInstruction{op: tileEnd})
	c.scratchTiles = int(scratch.blocks)
	return c.tileCode
}

// unfusedSteps returns a step for each live operation, operands first.
func unfusedSteps(g *graph.Graph, roots []graph.ID) []step {
	var steps []step
	for _, id := range g.Live(roots) {
		n := &g.Nodes[id]
		if !n.IsLeaf() {
			steps = append(steps, step{op: n.Op, dst: id, args: n.Operands()})
		}
	}
	return steps
}

// canStartFrom reports whether the step can take this operand from the accumulator.
func (s step) canStartFrom(operand graph.ID) bool {
	isBinary := len(s.args) == 2
	return s.args[0] == operand || isBinary && s.args[1] == operand
}

// compute emits the code that leaves the result of s in the accumulator.
func (c *tileCompiler) compute(s step) {
	first := s.args[0]
	switch s.op {
	case graph.Neg:
		c.times(first, -1)
	case graph.Abs:
		c.load(first)
		c.emit(tileInstruction{op: tileAbs})
	case graph.Not:
		c.load(first)
		c.emit(tileInstruction{op: tileNot})
	case graph.Select:
		c.load(first)
		c.emit(tileInstruction{op: tileSelect, a: c.slotOf(s.args[1]), b: c.slotOf(s.args[2])})
	case graph.Mul:
		c.multiply(first, s.args[1])
	case graph.Div:
		c.divide(first, s.args[1])
	default:
		c.binary(s.op, first, s.args[1])
	}
	c.accumulator = s.dst
}

func (c *tileCompiler) binary(op graph.Op, left, right graph.ID) {
	if c.accumulator == right {
		c.emitWith(binaryTileOps[op].onRight, left)
		return
	}
	c.load(left)
	c.emitWith(binaryTileOps[op].onLeft, right)
}

// multiply puts a constant factor in the instruction, which saves reading a tile of it.
func (c *tileCompiler) multiply(left, right graph.ID) {
	if factor, known := c.graph.Known(left); known {
		c.times(right, factor)
		return
	}
	if factor, known := c.graph.Known(right); known {
		c.times(left, factor)
		return
	}
	c.binary(graph.Mul, left, right)
}

func (c *tileCompiler) times(operand graph.ID, factor float64) {
	if c.accumulator == operand {
		c.emit(tileInstruction{op: tileTimes, factor: factor})
		return
	}
	c.emit(tileInstruction{op: tileLoadTimes, a: c.slotOf(operand), factor: factor})
}

// divide reuses the held divisor if it can: neighbouring metrics mostly divide by the same count.
func (c *tileCompiler) divide(dividend, divisor graph.ID) {
	if c.heldDivisor == divisor {
		c.load(dividend)
		c.emit(tileInstruction{op: tileDivAgain})
		return
	}
	if c.accumulator != divisor {
		c.heldDivisor = divisor
	}
	c.binary(graph.Div, dividend, divisor)
}

// load puts a node in the accumulator, unless it is there.
func (c *tileCompiler) load(id graph.ID) {
	if c.accumulator != id {
		c.emitWith(tileLoad, id)
		c.accumulator = id
	}
}

func (c *tileCompiler) emit(instruction tileInstruction) { c.code = append(c.code, instruction) }

func (c *tileCompiler) emitWith(op tileOp, operand graph.ID) {
	c.emit(tileInstruction{op: op, a: c.slotOf(operand)})
}

func (c *tileCompiler) slotOf(id graph.ID) slot { return c.slotAt(c.places[id]) }

func (c *tileCompiler) slotAt(p place) slot {
	first := 0
	switch p.space {
	case outputSpace:
		first = c.firstOutput
	case constantSpace:
		first = c.columnSlots
	case scratchSpace:
		first = c.columnSlots + len(c.constants)
	}
	return slot(first + int(p.index))
}
