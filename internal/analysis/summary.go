package analysis

// A Standing is what the changes of a pair amount to, taken together.
type Standing string

// The standings.
const (
	IsFailed    Standing = "failed" // a side should have the pair, but its benchmark failed or its file is unreadable
	IsWorse     Standing = "worse"
	IsChanged   Standing = "changed" // it may have changed, but is not known to be better or worse
	IsBetter    Standing = "better"
	IsUnknown   Standing = "without a value" // both sides have the pair, but one lacks the metrics that matter
	IsRemoved   Standing = "removed"
	IsAdded     Standing = "added"
	IsUnchanged Standing = "unchanged" // the same, or noise
)

// Standings returns all the standings, worst first.
func Standings() []Standing {
	return []Standing{IsFailed, IsWorse, IsChanged, IsBetter, IsUnknown, IsRemoved, IsAdded, IsUnchanged}
}

// A Summary is the verdict on a whole comparison. It covers the pairs that are left out too.
// Its text may quote an input, and is not yet safe to print.
type Summary struct {
	Counts map[Standing]int // of pairs
	Means  []Mean           // the most important first; none for the parts of two profiles
	Gate   *GateResult      // nil if there is no condition
	// Problems has a sentence for each benchmark that failed, and for each file that could not be compared.
	Problems []string
	// Skipped names the files in the folders that hold no counts, such as a README.
	Skipped []string
}

// A Mean is the geometric mean of the ratios of new to old in one metric.
type Mean struct {
	Metric  string
	Percent float64 // by which it is above 1
	Pairs   int     // that have a ratio
}

// A GateResult is the outcome of all the conditions together.
type GateResult struct {
	Passed bool
	// Reasons has at least one sentence. Those of a gate that failed are its first few failures, worst first.
	Reasons []string
}

// A Mover is one of the functions whose cost changed most, in a pair that stands for two whole profiles.
type Mover struct {
	Function string
	Presence Presence
	Metric   int // in the header
	Change   Change
}
