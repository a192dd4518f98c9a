// Package order is what --sort, --ascending and --top ask for, which eval and diff share.
package order

import (
	"cmp"
	"math"

	"example.com/metricc.git/internal/phrase/flaglist"
)

// A Spec says how to order rows, and how many to keep. The zero value keeps them all, as they come.
type Spec struct {
	Sort      string // a metric
	Ascending bool
	Top       int // 0 keeps all
	// ProfileTop takes the place of Top for the parts of a profile, unless it is 0.
	ProfileTop int
}

// Flags returns the flags that ask for the order.
func (s Spec) Flags() flaglist.List {
	var flags flaglist.List
	flags.Add("--sort", s.Sort)
	flags.AddIf("--ascending", s.Ascending)
	flags.AddNumber("--top", s.Top)
	return flags
}

// Names returns the metric to sort by, as a list that is empty if there is none.
func (s Spec) Names() []string {
	if s.Sort == "" {
		return nil
	}
	return []string{s.Sort}
}

// Rows returns how many rows to keep, or 0 for all.
func (s Spec) Rows(isProfile bool) int {
	if isProfile {
		return cmp.Or(s.ProfileTop, s.Top)
	}
	return s.Top
}

// Compare is negative if a row with the key a comes before one with the key b. NaN comes last either way.
func (s Spec) Compare(a, b float64) int {
	if s.Ascending && !math.IsNaN(a) && !math.IsNaN(b) {
		return cmp.Compare(a, b)
	}
	return cmp.Compare(b, a) // cmp.Compare takes NaN for the smallest
}
