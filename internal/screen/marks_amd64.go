//go:build !purego

package screen

import "golang.org/x/sys/cpu"

func mark(words []uint64, values []float64, low, high float64) {
	if cpu.X86.HasAVX2 {
		markAVX(words, values, low, high)
	} else {
		markPortable(words, values, low, high)
	}
}

// markAVX takes a multiple of eight values, and as many words.
//
//go:noescape
func markAVX(words []uint64, values []float64, low, high float64)
