package side

import (
	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/failure"
	"example.com/metricc.git/internal/input/record"
)

// MaxSamples is the most that one side may have.
const MaxSamples = 500_000

// checkGrowingSum refuses an input as soon as it is certain to be past the limit, so that the rest need not be read.
func checkGrowingSum(sum *counts.Sum, path string) error {
	const summaryRows = 1000 // a sum may still leave some of its groups out
	if record.GroupsOf(sum) > MaxSamples+summaryRows {
		return TooManySamples(path)
	}
	return nil
}

// TooManySamples returns the error for an input that has more than [MaxSamples].
func TooManySamples(path string) error {
	return failure.Errorf(failure.ErrLimit,
		"%s has more than the limit of %d samples to compare; sum them with --by", path, MaxSamples)
}
