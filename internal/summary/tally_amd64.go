//go:build !purego

package summary

import "golang.org/x/sys/cpu"

func (t *tally) addRow(counts []float64) {
	if cpu.X86.HasAVX2 && len(counts) >= trackedColumns {
		addRowAVX(t, (*[trackedColumns]float64)(counts))
	} else {
		t.addRowPortable(counts)
	}
}

//go:noescape
func addRowAVX(t *tally, counts *[trackedColumns]float64)
