//go:build !amd64 || purego

package summary

func (t *tally) addRow(counts []float64) { t.addRowPortable(counts) }
