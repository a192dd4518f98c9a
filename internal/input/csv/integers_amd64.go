//go:build !purego

package csv

import "golang.org/x/sys/cpu"

func readIntegers(dst []float64, text []byte, separator byte) (cells, length int) {
	if cpu.X86.HasAVX2 {
		return readIntegersAVX(dst, text, separator)
	}
	return readIntegersPortable(dst, text, separator)
}

//go:noescape
func readIntegersAVX(dst []float64, text []byte, separator byte) (cells, length int)
