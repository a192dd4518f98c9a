package compare

import (
	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/failure"
	"example.com/metricc.git/internal/input/record"
)

const (
	// maxSamples is the most that one side may have.
	maxSamples = 500_000
	// maxValues is the most that rows times metrics may come to.
	maxValues = 2_000_000
)

// checkGrowingSum refuses an input as soon as it is certain to be past the limit, so that the rest need not be read.
func checkGrowingSum(sum *counts.Sum, path string) error {
	const summaryRows = 1000 // a sum may still leave some of its groups out
	if record.GroupsOf(sum) > maxSamples+summaryRows {
		return tooManySamples(path)
	}
	return nil
}

func tooManySamples(path string) error {
	return failure.Errorf(failure.ErrLimit,
		"%s has more than the limit of %d samples to compare; sum them with --by", path, maxSamples)
}

func tooManyValues(values int) error {
	return failure.Errorf(failure.ErrLimit, "the rows times their metrics make %d values, "+
		"which is more than the limit of %d values to compare; choose fewer with -m or --by", values, maxValues)
}
