package verdict

import (
	"cmp"
	"math"

	"github.com/aclements/go-moremath/stats"

	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/note"
)

// fewestRuns gives the degrees of freedom where the tool does not say how many runs it made.
// With more runs than this, the test only errs towards noise.
const fewestRuns = 3

// An estimate is a value with its standard error, in the form that a t-test takes.
type estimate struct {
	value, stdErr float64
	runs          int // that the error was found from
}

func (e estimate) Weight() float64   { return float64(e.runs) }
func (e estimate) Mean() float64     { return e.value }
func (e estimate) Variance() float64 { return e.stdErr * e.stdErr * float64(e.runs) }

// welch returns the p-value of Welch's t-test on two single results, of which at least one has a standard error.
func welch(before, after Summary) float64 {
	result, err := stats.TwoSampleWelchTTest(before.estimate(after), after.estimate(before), stats.LocationDiffers)
	if err != nil { // the errors are too small to square
		return math.NaN()
	}
	return result.P
}

func (r Summary) estimate(other Summary) estimate {
	e := estimate{value: r.Value, stdErr: r.StdErr, runs: r.runsForTest()}
	switch {
	case r.StdErr == 0 && r.toolRuns == 0:
		// A single run is taken to vary as the runs of the other side do.
		e.stdErr = other.StdErr * record.OneRunFactor(other.toolRuns)
		e.runs = other.runsForTest()
	case note.Has(r.Notes, note.MaybeLastRun):
		e.stdErr *= record.OneRunFactor(r.toolRuns)
	}
	return e
}

func (r Summary) runsForTest() int {
	const fewestForASpread = 2
	return max(cmp.Or(r.toolRuns, fewestRuns), fewestForASpread)
}
