package catalog

import (
	"fmt"

	"example.com/metricc.git/internal/syntax"
)

// Status says whether a result has a value.
type Status string

// The statuses.
const (
	OK        Status = "ok"
	Missing   Status = "missing"   // an event or a param is absent
	Undefined Status = "undefined" // a divisor is zero, a step overflows, or there are too few samples
)

// Bound says on which side of the true value a result lies, if that is known.
// A result that is inexact in an unknown direction has no bound, but a note
// with the code "approximate".
type Bound string

// The bounds.
const (
	LowerBound Bound = "lower" // the true value is at least this
	UpperBound Bound = "upper" // the true value is at most this
)

// A Note is a caveat on a result, or the reason why it has no value.
type Note struct {
	Code    string // stable; docs/results.md lists them
	Message string // for people; the wording may change
}

// A Result is the value of one metric in one sample.
type Result struct {
	Value    float64 // the same bits as from [Program.Eval]; NaN unless Status is OK
	Status   Status
	Bound    Bound   // "" if exact or merely approximate
	Coverage float64 // the lowest coverage of its inputs, from 0 to 1
	StdErr   float64 // the standard error, taking those of the inputs as independent; 0 if they have none
	Flagged  bool    // its threshold holds
	Notes    []Note  // shared between results; do not change them

	// Incomplete says that a gap in the counts (see [Reading]) makes Value differ from
	// the true value: in the direction of Bound, or in either if Bound is "".
	// It is false if there is no value, and for a ratio of counts that have the same gap.
	Incomplete bool
}

// A Reading is one sample's counts, with what is known of their quality. Its
// slices follow the columns given to [Catalog.Compile].
type Reading struct {
	Counts []float64 // NaN for one that was not measured
	// Coverage is the share of the time that each event was counted, from 0 to
	// 1; nil means all of it. Counts must be scaled already.
	Coverage []float64
	StdErr   []float64 // of each count, in its unit; may be nil
	Notes    []ColumnNote

	// Samples is nil, unless the counts are estimates from a sampling profiler. Then it has the number
	// of samples behind each, or NaN where that is not known. A ratio that rests on fewer
	// than 10 has no value and the note "few-samples", and invariants are not checked.
	Samples []float64

	// Gaps is nil, or is not 0 for each count that lacks a part of what it should
	// cover, such as some rows of a total. Such a count is a lower bound. Counts
	// that lack the same part have the same number here, and their ratio is right
	// for the part that they have. Give the reason in Notes, with the code "partial".
	// For a gauge with the rule "min" a gap makes an upper bound, and with "mean" or "last" no bound.
	Gaps []uint64

	// IsTotal says that the counts are those of several samples, as from a counts.Sum. An
	// aggregate such as max_of(cycles) is then missing, unless the sum gave it a column.
	IsTotal bool
}

// A ColumnNote is a caveat on one count. Every result that rests on the count carries it.
type ColumnNote struct {
	Column  int
	Code    string
	Message string
}

// A Report holds the results for one sample. The zero value is ready for
// [Program.ReportInto].
type Report struct {
	Results    []Result    // in the order of [Program.Metrics]
	Violations []Violation // of the catalog's invariants

	scratch *scratch
}

// A Violation says that the counts break one of the catalog's invariants.
type Violation struct {
	Name        string
	Description string
	Relation    string // "==", "<=" or ">="
	Left, Right float64
}

// String gives the invariant and both numbers.
func (v Violation) String() string {
	left := syntax.FormatRounded(v.Left)
	right := syntax.FormatRounded(v.Right)
	text := fmt.Sprintf("invariant %s is broken: %s should be %s %s", v.Name, left, relationInWords(v.Relation), right)
	if v.Description != "" {
		text += ". " + v.Description
	}
	return text
}

func relationInWords(relation string) string {
	switch relation {
	case "==":
		return "about equal to"
	case "<=":
		return "at most"
	case ">=":
		return "at least"
	}
	return ""
}
