//go:build !amd64 || purego

package machine

func runVector(*columnStep, []float64, []float64, []float64, []float64, []float64) bool {
	return false
}

func (*rowCode) runNative([]float64, []float64) bool { return false }
