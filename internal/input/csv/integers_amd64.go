//go:build !purego

package csv

import "golang.org/x/sys/cpu"

var canReadVectors = cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VL &&
	cpu.X86.HasAVX512VBMI && cpu.X86.HasAVX512VBMI2 && cpu.X86.HasBMI2

func readIntegers(dst []float64, text []byte, separator byte) (cells, length int) {
	if !cpu.X86.HasAVX2 {
		return readIntegersPortable(dst, text, separator)
	}
	const worthVectors = 3 // cells
	if canReadVectors && len(dst) >= worthVectors {
		cells, length = readIntegersAVX512(dst, text, separator)
		if cells == len(dst) || endsRow(text[:length]) {
			return cells, length
		}
	}
	moreCells, moreLength := readIntegersAVX(dst[cells:], text[length:], separator)
	return cells + moreCells, length + moreLength
}

// readIntegersAVX takes one cell at a time.
//
//go:noescape
func readIntegersAVX(dst []float64, text []byte, separator byte) (cells, length int)

// readIntegersAVX512 takes several cells at a time, and may stop before readIntegersAVX would.
//
//go:noescape
func readIntegersAVX512(dst []float64, text []byte, separator byte) (cells, length int)
