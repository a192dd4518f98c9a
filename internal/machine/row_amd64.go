//go:build !purego

package machine

import (
	"golang.org/x/sys/cpu"

	"example.com/metricc.git/internal/graph"
)

// stackRegisters is the size of the register file in the frame of runRowAVX.
const stackRegisters = 512

// The opcodes, under names that the assembler can see.
//
//nolint:unused // the linter does not read assembly
const (
	opNeg, opAbs, opAdd, opSub, opMul, opDiv = graph.Neg, graph.Abs, graph.Add, graph.Sub, graph.Mul, graph.Div
	opMin, opMax, opLess, opLessEq, opEqual  = graph.Min, graph.Max, graph.Less, graph.LessEq, graph.Equal
	opNotEqual, opAnd, opOr                  = graph.NotEqual, graph.And, graph.Or
)

// runNative is run in assembly, which takes half the instructions. It returns false if the CPU cannot.
func (c *rowCode) runNative(dst, inputs []float64) bool {
	if !cpu.X86.HasAVX2 {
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
