package record

import "example.com/metricc.git/internal/profile"

// The public types of package counts embed these handles, through which only the packages of this module
// can reach more of them. A handle has no exported field or method, so it adds nothing to the public API.

// A Handle carries the facts of an input in a counts.Reader.
type Handle struct{ known Facts }

// NewHandle returns the handle of an input's facts.
func NewHandle(facts Facts) Handle { return Handle{known: facts} }

func (h Handle) facts() Facts { return h.known }

// FactsOf returns the facts of a *counts.Reader.
func FactsOf[R interface{ facts() Facts }](reader R) Facts { return reader.facts() }

// A Purpose is what a job wants of an input, beyond what counts.Options can say.
type Purpose struct {
	ProfileNeeds profile.Needs
	Compares     bool // the input is one side of a comparison
}

// A PurposeHandle carries a [Purpose] in a counts.Options.
type PurposeHandle struct{ stated Purpose }

func (h *PurposeHandle) purpose() *Purpose { return &h.stated }

type purposeHolder interface{ purpose() *Purpose }

// SetPurpose puts the purpose in a *counts.Options.
func SetPurpose(options purposeHolder, purpose Purpose) { *options.purpose() = purpose }

// PurposeOf returns the purpose in a *counts.Options, which is the zero value unless it was set.
func PurposeOf(options purposeHolder) Purpose { return *options.purpose() }

// A BatchAdder is the way in which a counts.Sum adds a batch. S is counts.Sample, which this package cannot import.
type BatchAdder[S any] func(samples []S) error

func (add BatchAdder[S]) addBatch(samples []S) error { return add(samples) }

// AddAll does what calling Add of a *counts.Sum for each sample would do, but faster.
// A sample that a reader made must still have the counts that it gave.
func AddAll[S any](sum interface{ addBatch([]S) error }, samples []S) error {
	return sum.addBatch(samples)
}

// A GroupCounter gives the size of a counts.Sum.
type GroupCounter func() int

func (count GroupCounter) countGroups() int { return count() }

// GroupsOf returns how many distinct sets of labels a *counts.Sum has so far.
func GroupsOf(sum interface{ countGroups() int }) int { return sum.countGroups() }
