//go:build !purego

package machine

import (
	"golang.org/x/sys/cpu"

	"example.com/metricc.git/internal/graph"
)

func hasAVX2() bool { return cpu.X86.HasAVX2 }

// A vectorCall is the argument of every kernel in vector_amd64.s.
type vectorCall struct {
	dst    *float64
	args   [maxArgs]*float64
	stride [maxArgs]uintptr // bytes a turn: 0 for a constant
	turns  int
	settle bool // apply graph.Settle to the results
}

// runVector runs s in AVX2, if its operation has a kernel. len(dst) is a multiple of lanes.
func runVector(s *columnStep, dst, a, b, c, d []float64) bool {
	var call vectorCall
	call.dst = &dst[0]
	call.turns = len(dst) / lanes
	call.settle = s.dst.space == outputSpace
	call.args[0], call.args[1], call.args[2], call.args[3] = &a[0], &b[0], &c[0], &d[0]
	for i := range s.args {
		if s.args[i].space != constantSpace {
			call.stride[i] = registerSize * lanes
		}
	}
	switch s.op {
	case move:
		moveAVX2(&call)
	case graph.Add:
		addAVX2(&call)
	case graph.Sub:
		subAVX2(&call)
	case graph.Mul:
		mulAVX2(&call)
	case graph.Div:
		divAVX2(&call)
	case graph.Min:
		minAVX2(&call)
	case graph.Max:
		maxAVX2(&call)
	case graph.Less:
		lessAVX2(&call)
	case graph.Select:
		selectAVX2(&call)
	case mulDiv:
		mulDivAVX2(&call)
	case mulAdd:
		mulAddAVX2(&call)
	case add3:
		add3AVX2(&call)
	case addMulDiv:
		addMulDivAVX2(&call)
	case subMulDiv:
		subMulDivAVX2(&call)
	default:
		return false
	}
	return true
}

//go:noescape
func moveAVX2(call *vectorCall)

//go:noescape
func addAVX2(call *vectorCall)

//go:noescape
func subAVX2(call *vectorCall)

//go:noescape
func mulAVX2(call *vectorCall)

//go:noescape
func divAVX2(call *vectorCall)

//go:noescape
func minAVX2(call *vectorCall)

//go:noescape
func maxAVX2(call *vectorCall)

//go:noescape
func lessAVX2(call *vectorCall)

//go:noescape
func selectAVX2(call *vectorCall)

//go:noescape
func mulDivAVX2(call *vectorCall)

//go:noescape
func mulAddAVX2(call *vectorCall)

//go:noescape
func add3AVX2(call *vectorCall)

//go:noescape
func addMulDivAVX2(call *vectorCall)

//go:noescape
func subMulDivAVX2(call *vectorCall)
