package verdict

import (
	"math"
)

// zTest returns the two-sided p-value of the change between two sampled results, of which at least one
// has a standard error. Unlike an error from a few runs, that of a Poisson count is known, so no t-test is needed.
func zTest(before, after Summary) float64 {
	spread := math.Hypot(before.samplingError(after), after.samplingError(before))
	return math.Erfc(math.Abs(after.Value-before.Value) / spread / math.Sqrt2)
}

// samplingError returns the standard error, or borrows from the other side if there is none.
func (r Summary) samplingError(other Summary) float64 {
	switch {
	case r.StdErr > 0:
		return r.StdErr
	case r.Value == 0 && other.Value != 0:
		// To have no samples is no proof of no cost, so it gets the error of one: the other side's period.
		return other.StdErr * other.StdErr / math.Abs(other.Value)
	}
	return other.StdErr
}
