//go:build !purego

package machine

import "example.com/metricc.git/internal/graph"

// stackRegisters is the size of the register file in the frame of runRowAVX.
const stackRegisters = 512

// The opcodes, under names that the assembler can see.
//
//nolint:unused // the linter does not read assembly
const (
	opNeg      = graph.Neg
	opAbs      = graph.Abs
	opAdd      = graph.Add
	opSub      = graph.Sub
	opMul      = graph.Mul
	opDiv      = graph.Div
	opMin      = graph.Min
	opMax      = graph.Max
	opLess     = graph.Less
	opLessEq   = graph.LessEq
	opEqual    = graph.Equal
	opNotEqual = graph.NotEqual
	opAnd      = graph.And
	opOr       = graph.Or
)

// runNative is run in assembly, which takes half the instructions. It returns false if it cannot run.
func (c *rowCode) runNative(dst, inputs []float64) bool {
	if !hasAVX2() || c.needsGo {
		return false
	}
	if c.registers <= stackRegisters {
		runRowAVX(c, dst, inputs, nil)
		return true
	}
	file := c.borrowFile()
	runRowAVX(c, dst, inputs, &(*file)[0])
	c.files.put(file)
	return true
}

//go:noescape
func runRowAVX(c *rowCode, dst, inputs []float64, file *float64)
