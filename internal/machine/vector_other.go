//go:build !amd64 || purego

package machine

func hasAVX2() bool { return false }

func hasAVX512() bool { return false }

func (*tileCode) run(_, _ [][]float64) { panic("metricc: tiles need AVX-512") }

func runVector(*columnStep, []float64, []float64, []float64, []float64, []float64) bool {
	return false
}

func (*rowCode) runNative([]float64, []float64) bool { return false }
