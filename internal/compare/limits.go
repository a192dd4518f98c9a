package compare

import "example.com/metricc.git/internal/failure"

const (
	// maxSamples is the most that one side may have.
	maxSamples = 500_000
	// maxValues is the most that rows times metrics may come to.
	maxValues = 2_000_000
)

func tooManySamples(path string) error {
	return failure.Errorf(failure.ErrLimit,
		"%s has more than the limit of %d samples to compare; sum them with --by", path, maxSamples)
}

func tooManyValues(values int) error {
	return failure.Errorf(failure.ErrLimit, "the rows times their metrics make %d values, "+
		"which is more than the limit of %d values to compare; choose fewer with -m or --by", values, maxValues)
}
