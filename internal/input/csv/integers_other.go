//go:build !amd64 || purego

package csv

func readIntegers(dst []float64, text []byte, separator byte) (cells, length int) {
	return readIntegersPortable(dst, text, separator)
}
