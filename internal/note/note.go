// Package note defines the codes of the notes on a result.
//
// A note is a caveat on a value, or the reason why there is none. Programs read
// the codes, so a code never changes once it is released. docs/results.md lists them.
package note

// The codes. They are untyped, because the public API has them as plain strings.
const (
	MissingEvent     = "missing-event"     // the input or the sample lacks an event
	MissingParam     = "missing-param"     // a param has no value
	ZeroDivisor      = "zero-divisor"      // a divisor is zero
	OutOfDomain      = "out-of-domain"     // a function has no value for its arguments, as in log(0)
	Overflow         = "overflow"          // a step is too large for a float64
	Approximate      = "approximate"       // a formula or a binding is not exact
	Partial          = "partial"           // a term, some rows or the end of the input are absent
	Assumed          = "assumed"           // the value rests on something that the user did not state
	OutOfRange       = "out-of-range"      // a value is outside the range that its catalog gives
	Erratum          = "erratum"           // the hardware may miscount an event
	Duplicate        = "duplicate"         // an event was counted more than once
	Wrap             = "wrap"              // a counter has probably wrapped around
	Reset            = "reset"             // a cumulative counter fell, so its difference is not known
	Negative         = "negative"          // a count is below 0
	DifferentFormula = "different-formula" // the sides of a comparison rest on different formulas
	MaybeLastRun     = "maybe-last-run"    // perf stat -r may have printed the last run's count, and not the mean
	FewRuns          = "few-runs"          // there are too few runs to tell a change from noise
	FewSamples       = "few-samples"       // a ratio would rest on too few samples of a profile
	DifferentSetup   = "different-setup"   // the sides of a comparison come from different machines or simulations
)

// A Note has the fields of catalog.Note, for the packages that catalog imports.
type Note struct {
	Code    string
	Message string
}

// OnColumn has the fields of catalog.ColumnNote, for the readers.
type OnColumn struct {
	Column  int
	Code    string
	Message string
}

// Has reports whether one of the notes has the code.
func Has[N ~struct{ Code, Message string }](notes []N, code string) bool {
	for _, n := range notes {
		if Note(n).Code == code {
			return true
		}
	}
	return false
}
