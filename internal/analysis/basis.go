package analysis

import (
	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
)

// A Basis is the counts that some results were computed from, and the program that did it.
// With it, a format can show the formula of a result with its numbers.
type Basis struct {
	Sample  *counts.Sample
	Program *catalog.Program
}

// PairBases are the runs on each side of a [Pair].
type PairBases struct{ Old, New []Basis }

// CloneWithBases is [Row.Clone] for a reader that also wants the counts.
func (r *Row) CloneWithBases() *Row {
	clone := r.Clone()
	for _, basis := range r.Bases {
		clone.Bases = append(clone.Bases, Basis{Sample: basis.Sample.Clone(), Program: basis.Program})
	}
	return clone
}

// OverlapsReason is the [Header.WhyNoTotals] of inclusive costs, and of those of callers or callees.
const OverlapsReason = "these costs include what is called, so they overlap and cannot be added"

// A Totaller sums some of the samples of a result, and evaluates the sums, just as --by would.
// It is for one goroutine at a time.
type Totaller struct {
	NewSum   func(by []string) *counts.Sum
	Evaluate func(sample *counts.Sample) (*Row, error) // the row is valid until the next call
}
