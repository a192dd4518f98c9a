//go:build !amd64 || purego

package screen

func mark(words []uint64, values []float64, low, high float64) {
	markPortable(words, values, low, high)
}
