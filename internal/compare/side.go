package compare

import (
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

// A side is one input, summed to a sample for each set of labels and each run.
type side struct {
	inputs    *source.Inputs       // closed
	selection *selection.Selection // with the params that its input was saved with
	labels    []string             // that samples are matched by
	isMatched map[string]bool      // true for each of those
	runs      []run                // until they are matched
	total     *counts.Sample       // of a profile, or nil
	keptTotal []run                // one run, the total of what --where keeps of a profile; nil if there is none
	isSplit   bool                 // the profile has several privilege levels or kinds of core; total is the first's
	isAbsent  bool                 // see absentTwin

	// These are memory that each evaluation reuses.
	report   catalog.Report
	byMetric [][]catalog.Result

	// These are set for a table without runs.
	tallies         map[string]tally // by matchKey
	moment          string           // the label of its times, or ""
	dropsOnlyMoment bool             // its sums drop no other label
}

func readSide(path string, reader io.Reader, spec source.Spec) (*side, error) {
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
	s := &side{inputs: inputs, labels: matchedLabels(inputs, &spec)}
	s.isMatched = list.Set(s.labels)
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
		if len(s.runs) == maxSamples {
			return nil, tooManySamples(path)
		}
		s.keep(sample)
	}
	return s, s.findKeptTotal(&spec, sums)
}

// keep takes over the sample.
func (s *side) keep(sample *counts.Sample) {
	r := runOf(sample)
	sample.Counts = nil // the run has them
	if len(s.runs) > 0 {
		previous := s.runs[len(s.runs)-1].shape
		if haveOneShape(previous, sample) {
			r.shape = previous
		}
	}
	s.runs = append(s.runs, r)
}

// absentTwin returns a side without samples, to stand for a file that the other folder lacks.
func (s *side) absentTwin() *side {
	return &side{inputs: s.inputs, labels: s.labels, isMatched: s.isMatched, isAbsent: true}
}

// eventLists returns the lists of events that the samples have. A list may come more than once.
func (s *side) eventLists() [][]string {
	var lists [][]string
	for _, r := range s.runs {
		if lists == nil || !list.Same(lists[len(lists)-1], r.shape.Events) {
			lists = append(lists, r.shape.Events)
		}
	}
	if s.total != nil { // a profile without functions still has its events
		lists = append(lists, s.total.Events)
	}
	return lists
}

func (s *side) isSeries() bool { return s.inputs.Moment(s.inputs.Labels()) != "" }

// sum reads the input, and sums it by the matched labels and the run.
func (s *side) sum(spec *source.Spec) (iter.Seq[*counts.Sample], error) {
	if spec.Merge {
		return s.inputs.SumBy(s.labels)
	}
	by := append(slices.Clone(s.labels), label.Run)
	return s.sumFindingRepeats(spec, by)
}

// sumFindingRepeats sums a table without the label run. Rows that have the same labels are
// numbered as runs, unless the user asked for sums. In that case they are only tallied.
func (s *side) sumFindingRepeats(spec *source.Spec, by []string) (iter.Seq[*counts.Sample], error) {
	sum := s.inputs.NewSum(by)
	check := func() error { return checkGrowingSum(sum, spec.Paths[0]) }
	hasRuns := list.ContainsFold(s.inputs.Labels(), label.Run)
	if hasRuns || !s.inputs.IsUserNamed() { // a tool numbers its own runs
		err := s.inputs.AddTo(sum, check)
		return sum.Samples(), err
	}
	counter := newRepeatCounter()
	s.tallies = map[string]tally{}
	s.moment = s.inputs.Moment(s.inputs.Labels())
	s.dropsOnlyMoment = len(list.Without(s.inputs.Labels(), s.labels)) == 1
	err := s.inputs.Each(func(sample *counts.Sample) error {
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

func (s *side) isDrilled() bool { return s.inputs.Saved() != nil && s.inputs.Saved().Drilled }

// matched returns those of a sample's labels that it is matched by.
func (s *side) matched(all []counts.Label) []counts.Label {
	var labels []counts.Label
	for _, l := range all {
		if s.isMatched[l.Name] {
			labels = append(labels, l)
		}
	}
	return labels
}

// findKeptTotal finds the cost of a profile, or of the part of it that --where keeps.
func (s *side) findKeptTotal(spec *source.Spec, parts iter.Seq[*counts.Sample]) error {
	// The inclusive costs of some functions overlap, so they have no total.
	filtersInclusive := spec.Where != nil && spec.Inclusive
	partsOverlap := filtersInclusive || spec.Callers != "" || spec.Callees != ""
	switch {
	case s.total == nil || s.isSplit || spec.Total || partsOverlap:
		return nil
	case spec.Where == nil:
		s.keptTotal = []run{runOf(s.total)}
	case s.runs == nil:
		s.keptTotal = s.absentRuns()
	default:
		sum := s.inputs.NewSum(nil)
		for part := range parts {
			if err := sum.Add(part); err != nil {
				return err
			}
		}
		for total := range sum.Samples() {
			s.keptTotal = append(s.keptTotal, runOf(total))
		}
	}
	return nil
}

// absentRuns returns the runs of something that the side lacks. A function that a profile
// lacks cost nothing in it, or at least nothing if the profile is cut off.
func (s *side) absentRuns() []run {
	if s.total == nil {
		return nil
	}
	zeros := catalog.Reading{Counts: make([]float64, len(s.total.Events)), Notes: s.total.Notes, Gaps: s.total.Gaps}
	zeros.IsTotal = true // of no samples, so it has no max_of or count_of
	return []run{runOf(&counts.Sample{Events: s.total.Events, Reading: zeros})}
}
