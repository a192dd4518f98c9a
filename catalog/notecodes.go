package catalog

import "example.com/metricc.git/internal/note"

// The codes of a [Note] or a [ColumnNote]. docs/results.md describes them. A later
// version may add codes, so a switch on them needs a default.
const (
	// NoteMissingEvent is "missing-event": the input or the sample lacks an event.
	NoteMissingEvent = note.MissingEvent
	// NoteMissingParam is "missing-param": a param has no value.
	NoteMissingParam = note.MissingParam
	// NoteZeroDivisor is "zero-divisor": a divisor is zero.
	NoteZeroDivisor = note.ZeroDivisor
	// NoteOutOfDomain is "out-of-domain": a function has no value for its arguments, as in log(0).
	NoteOutOfDomain = note.OutOfDomain
	// NoteOverflow is "overflow": a step is too large for a float64.
	NoteOverflow = note.Overflow
	// NoteApproximate is "approximate": a formula or a binding is not exact.
	NoteApproximate = note.Approximate
	// NotePartial is "partial": a term, some rows or the end of the input are absent.
	NotePartial = note.Partial
	// NoteAssumed is "assumed": the value rests on something that the user did not state.
	NoteAssumed = note.Assumed
	// NoteOutOfRange is "out-of-range": a value is outside the range that its catalog gives.
	NoteOutOfRange = note.OutOfRange
	// NoteErratum is "erratum": the hardware may miscount an event.
	NoteErratum = note.Erratum
	// NoteDuplicate is "duplicate": an event was counted more than once.
	NoteDuplicate = note.Duplicate
	// NoteWrap is "wrap": a counter has probably wrapped around.
	NoteWrap = note.Wrap
	// NoteReset is "reset": a cumulative counter fell, so its difference is not known.
	NoteReset = note.Reset
	// NoteNegative is "negative": a count is below 0.
	NoteNegative = note.Negative
	// NoteDifferentFormula is "different-formula": the sides of a comparison rest on different formulas.
	NoteDifferentFormula = note.DifferentFormula
	// NoteMaybeLastRun is "maybe-last-run": perf stat -r may have printed the last run's count, and not the mean.
	NoteMaybeLastRun = note.MaybeLastRun
	// NoteFewRuns is "few-runs": there are too few runs to tell a change from noise.
	NoteFewRuns = note.FewRuns
	// NoteFewSamples is "few-samples": a ratio would rest on too few samples of a profile.
	NoteFewSamples = note.FewSamples
	// NoteDifferentSetup is "different-setup": the sides of a comparison come from different machines or simulations.
	NoteDifferentSetup = note.DifferentSetup
)
