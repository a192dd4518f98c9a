package record

// A BatchAdder lets [AddAll] reach the way in which a counts.Sum, which embeds one, adds a batch. It has no exported
// method, so it adds nothing to the public API. S is counts.Sample, which this package cannot import.
type BatchAdder[S any] func(samples []S) error

func (add BatchAdder[S]) addBatch(samples []S) error { return add(samples) }

// AddAll does what calling Add of a *counts.Sum for each sample would do, but faster.
// A sample that a reader made must still have the counts that it gave.
func AddAll[S any](sum interface{ addBatch([]S) error }, samples []S) error {
	return sum.addBatch(samples)
}

// A GroupCounter lets [GroupsOf] reach the size of a counts.Sum, as a [BatchAdder] does its way of adding.
type GroupCounter func() int

func (count GroupCounter) countGroups() int { return count() }

// GroupsOf returns how many distinct sets of labels a *counts.Sum has so far.
func GroupsOf(sum interface{ countGroups() int }) int { return sum.countGroups() }
