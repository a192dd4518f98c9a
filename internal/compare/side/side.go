// Package side reads one input of a comparison, and keeps its runs in little memory.
//
// The input is summed to one sample for each set of labels and each run. Only the counts of those
// samples are kept, and they are evaluated again whenever their results are needed.
package side

import (
	"cmp"
	"io"
	"iter"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/selection"
	"example.com/metricc.git/internal/source"
)

// A Side is one input, summed to a sample for each set of labels and each run.
type Side struct {
	Inputs    *source.Inputs       // closed
	Selection *selection.Selection // to evaluate with, which the caller sets
	Labels    []string             // that samples are matched by
	Runs      []Run                // until they are matched
	KeptTotal []Run                // one run, the total of what --where keeps of a profile; nil if there is none
	IsAbsent  bool                 // see [Side.AbsentTwin]

	isMatched map[string]bool // true for each of Labels
	total     *counts.Sample  // of a profile, or nil
	isSplit   bool            // the profile has several privilege levels or kinds of core; total is the first's

	// These are memory that each evaluation reuses.
	report   catalog.Report
	byMetric [][]catalog.Result

	// These are set for a table without runs.
	tallies         map[string]tally // by Key
	moment          string           // the label of its times, or ""
	dropsOnlyMoment bool             // its sums drop no other label
}

// Read reads a whole input. If reader is nil, it opens the file at path.
func Read(path string, reader io.Reader, spec source.Spec) (*Side, error) {
	spec.Paths = []string{path}
	spec.Readers = []io.Reader{reader}
	// The inclusive costs of two functions of one name overlap, so only the reader can join them.
	if spec.Overlaps() && len(spec.By) == 0 {
		spec.By = []string{label.Function}
	}
	inputs, err := source.Open(spec)
	if err != nil {
		return nil, err
	}
	defer inputs.Release()
	s := &Side{Inputs: inputs, Labels: matchedLabels(inputs, &spec)}
	s.isMatched = list.Set(s.Labels)
	if inputs.IsProfile() {
		totals, err := inputs.ProfileTotals()
		if err != nil {
			return nil, err
		}
		s.total = totals[0]
		s.isSplit = len(totals) > 1
	}
	if inputs.IsSuite() && !spec.Sums() {
		return s, s.keepRuns(path)
	}
	sums, err := s.sum(&spec)
	if err != nil {
		return nil, err
	}
	for sample := range sums {
		if len(s.Runs) == MaxSamples {
			return nil, TooManySamples(path)
		}
		s.keep(sample)
	}
	return s, s.findKeptTotal(&spec, sums)
}

// keepRuns keeps each sample of a suite as it is. Its reader has numbered the runs, so there is nothing to sum.
func (s *Side) keepRuns(path string) error {
	return s.Inputs.Each(func(sample *counts.Sample) error {
		if len(s.Runs) == MaxSamples {
			return TooManySamples(path)
		}
		s.keep(sample.Clone())
		return nil
	})
}

// keep takes over the sample.
func (s *Side) keep(sample *counts.Sample) {
	r := runOf(sample)
	sample.Counts = nil // the run has them
	if len(s.Runs) > 0 {
		previous := s.Runs[len(s.Runs)-1].shape
		if haveOneShape(previous, sample) {
			r.shape = previous
		}
	}
	s.Runs = append(s.Runs, r)
}

// AbsentTwin returns a side without samples, to stand for a file that the other folder lacks.
func (s *Side) AbsentTwin() *Side {
	return &Side{Inputs: s.Inputs, Labels: s.Labels, isMatched: s.isMatched, IsAbsent: true}
}

// EventLists returns the lists of events that the samples have. A list may come more than once.
func (s *Side) EventLists() [][]string {
	var lists [][]string
	for _, r := range s.Runs {
		if lists == nil || !list.Same(lists[len(lists)-1], r.shape.Events) {
			lists = append(lists, r.shape.Events)
		}
	}
	if s.total != nil { // a profile without functions still has its events
		lists = append(lists, s.total.Events)
	}
	return lists
}

// IsSeries reports whether the samples were intervals in time before they were summed.
func (s *Side) IsSeries() bool { return s.Inputs.Moment(s.Inputs.Labels()) != "" }

// sum reads the input, and sums it by the matched labels and the run.
func (s *Side) sum(spec *source.Spec) (iter.Seq[*counts.Sample], error) {
	if spec.Merge {
		return s.Inputs.SumBy(s.Labels)
	}
	by := append(slices.Clone(s.Labels), label.Run)
	return s.sumFindingRepeats(spec, by)
}

// sumFindingRepeats sums a table without the label run. Rows that have the same labels are
// numbered as runs, unless the user asked for sums. In that case they are only tallied.
func (s *Side) sumFindingRepeats(spec *source.Spec, by []string) (iter.Seq[*counts.Sample], error) {
	sum := s.Inputs.NewSum(by)
	check := func() error { return checkGrowingSum(sum, spec.Paths[0]) }
	hasRuns := list.ContainsFold(s.Inputs.Labels(), label.Run)
	if hasRuns || !s.Inputs.IsUserNamed() { // a tool numbers its own runs
		err := s.Inputs.AddTo(sum, check)
		return sum.Samples(), err
	}
	counter := newRepeatCounter()
	s.tallies = map[string]tally{}
	s.moment = s.Inputs.Moment(s.Inputs.Labels())
	s.dropsOnlyMoment = len(list.Without(s.Inputs.Labels(), s.Labels)) == 1
	err := s.Inputs.Each(func(sample *counts.Sample) error {
		if err := check(); err != nil {
			return err
		}
		occurrence := counter.count(sample.Labels)
		if spec.Sums() {
			s.tallyRow(sample, occurrence)
			return sum.Add(sample)
		}
		if s.moment != "" && occurrence == 1 {
			s.tallyRow(sample, occurrence)
		}
		return sum.Add(counter.withRun(sample, occurrence))
	})
	return sum.Samples(), err
}

// matchedLabels returns the labels that are equal in the two samples of a pair.
func matchedLabels(inputs *source.Inputs, spec *source.Spec) []string {
	switch {
	case spec.Total || len(spec.By) > 0:
		return inputs.KeptLabels()
	case inputs.IsProfile() && !spec.Merge:
		apart := slices.DeleteFunc(inputs.Labels(), func(name string) bool { return !label.KeepsApart(name) })
		return append([]string{label.Function}, apart...) // files and objects have other paths in another build
	}
	return slices.DeleteFunc(inputs.KeptLabels(), func(name string) bool {
		role := inputs.DeclaredRole(name)
		return role == counts.Repeat || role == counts.Moment
	})
}

func (s *Side) isDrilled() bool { return s.Inputs.Saved() != nil && s.Inputs.Saved().Drilled }

// Matched returns those of a sample's labels that it is matched by.
func (s *Side) Matched(all []counts.Label) []counts.Label {
	var labels []counts.Label
	for _, l := range all {
		if s.isMatched[l.Name] {
			labels = append(labels, l)
		}
	}
	return labels
}

// Key is equal for equal labels, in whichever order they are.
func Key(labels []counts.Label) string {
	sorted := slices.Clone(labels)
	slices.SortFunc(sorted, func(a, b counts.Label) int { return cmp.Compare(a.Name, b.Name) })
	return string(label.AppendKey(nil, sorted))
}

// findKeptTotal finds the cost of a profile, or of the part of it that --where keeps.
func (s *Side) findKeptTotal(spec *source.Spec, parts iter.Seq[*counts.Sample]) error {
	// The inclusive costs of some functions overlap, so they have no total.
	filtersInclusive := spec.Where != nil && spec.Inclusive
	partsOverlap := filtersInclusive || spec.Callers != "" || spec.Callees != ""
	switch {
	case s.total == nil || s.isSplit || spec.Total || partsOverlap:
		return nil
	case spec.Where == nil:
		s.KeptTotal = []Run{runOf(s.total)}
	case s.Runs == nil:
		s.KeptTotal = s.absentRuns()
	default:
		sum := s.Inputs.NewSum(nil)
		for part := range parts {
			if err := sum.Add(part); err != nil {
				return err
			}
		}
		for total := range sum.Samples() {
			s.KeptTotal = append(s.KeptTotal, runOf(total))
		}
	}
	return nil
}

// absentRuns returns the runs of something that the side lacks. A function that a profile
// lacks cost nothing in it, or at least nothing if the profile is cut off.
func (s *Side) absentRuns() []Run {
	if s.total == nil {
		return nil
	}
	zeros := catalog.Reading{Counts: make([]float64, len(s.total.Events)), Notes: s.total.Notes, Gaps: s.total.Gaps}
	zeros.IsTotal = true // of no samples, so it has no max_of or count_of
	return []Run{runOf(&counts.Sample{Events: s.total.Events, Reading: zeros})}
}
