//go:build !amd64 || purego

package number

func appendCells(dst []byte, values []float64) []byte { return appendCellsPortable(dst, values) }

func addExactly(sums, terms []float64) int { return addExactlyPortable(sums, terms) }
