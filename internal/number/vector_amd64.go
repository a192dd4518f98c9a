//go:build !purego

package number

import (
	"slices"

	"golang.org/x/sys/cpu"
)

var canFormatVectors = cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512CD && cpu.X86.HasAVX512VL &&
	cpu.X86.HasAVX512IFMA && cpu.X86.HasAVX512VBMI && cpu.X86.HasAVX512VBMI2 && cpu.X86.HasBMI2

func appendCells(dst []byte, values []float64) []byte {
	if !canFormatVectors {
		return appendCellsPortable(dst, values)
	}
	const (
		longestCell = len("-0.0000019073486328125004,")
		vectorSize  = 64 // the assembly stores whole vectors
	)
	for len(values) > 0 {
		dst = slices.Grow(dst, len(values)*longestCell+vectorSize)
		cells, length := formatAVX512(dst[len(dst):cap(dst)], values)
		dst = dst[:len(dst)+length]
		if cells == len(values) {
			break
		}
		dst = appendRare(dst, values[cells])
		dst = append(dst, ',')
		values = values[cells+1:]
	}
	return dst
}

// formatAVX512 writes cells until a value is outside the fast path of Append, and is neither zero nor NaN.
// It returns how many it wrote, and their length in bytes.
//
//go:noescape
func formatAVX512(out []byte, values []float64) (cells, length int)

func addExactly(sums, terms []float64) int {
	added := 0
	if cpu.X86.HasAVX2 {
		added = addFoursAVX(sums, terms)
	}
	return added + addExactlyPortable(sums[added:], terms[added:])
}

// addFoursAVX is addExactly for four terms at a time. It adds all four or none.
//
//go:noescape
func addFoursAVX(sums, terms []float64) int
