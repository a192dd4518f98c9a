package compare

import (
	"cmp"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/note"
	"example.com/metricc.git/internal/selection"
)

// A match is the runs of both sides that have one set of labels.
type match struct {
	old, new []run
	isTotal  bool             // of two profiles
	movers   []analysis.Mover // of a total in a folder, with the metrics of its file
}

func (m *match) presence() analysis.Presence {
	switch {
	case m.old == nil:
		return analysis.Added
	case m.new == nil:
		return analysis.Removed
	}
	return analysis.Both
}

// matchKey is equal for equal labels, in whichever order they are.
func matchKey(labels []counts.Label) string {
	sorted := slices.Clone(labels)
	slices.SortFunc(sorted, func(a, b counts.Label) int { return cmp.Compare(a.Name, b.Name) })
	return string(label.AppendKey(nil, sorted))
}

// matchRuns gathers the runs of both sides, in the order in which their labels first come.
func (f *filePair) matchRuns() {
	indexes := make(map[string]int, len(f.old.runs))
	find := func(s *side, r run) *match {
		key := matchKey(s.matched(r.labels))
		index, ok := indexes[key]
		if !ok {
			index = len(f.matches)
			indexes[key] = index
			f.matches = append(f.matches, match{})
		}
		return &f.matches[index]
	}
	for _, r := range f.old.runs {
		found := find(f.old, r)
		found.old = append(found.old, r)
	}
	for _, r := range f.new.runs {
		found := find(f.new, r)
		found.new = append(found.new, r)
	}
	f.old.runs = nil
	f.new.runs = nil
}

// matchTotals matches the totals of two profiles, if the files are such. Call it after matchRuns.
func (f *filePair) matchTotals() error {
	total := match{old: f.old.keptTotal, new: f.new.keptTotal, isTotal: true}
	switch {
	case f.isProfileAsOneRow():
		return f.reduceToTotal(total)
	case f.hasTotal() && !f.isInFolder():
		f.total = &total
	}
	return nil
}

// hasTotal reports whether the samples are parts of two profiles that add up to a whole.
func (f *filePair) hasTotal() bool { return f.old.keptTotal != nil || f.new.keptTotal != nil }

// labelsOf returns the labels of a match, without the name of the file.
func (f *filePair) labelsOf(m *match) []counts.Label {
	switch {
	case m.isTotal:
		return nil
	case m.old != nil:
		return f.old.matched(m.old[0].labels)
	}
	return f.new.matched(m.new[0].labels)
}

// withFileName puts the label input first, if the files are in folders.
func (f *filePair) withFileName(own []counts.Label) []counts.Label {
	if !f.isInFolder() {
		return own
	}
	labels := []counts.Label{{Name: label.Input, Value: f.name}}
	for _, l := range own {
		if l.Name == label.Input {
			labels[0].Value += ": " + l.Value // the file has a column of that name too
		} else {
			labels = append(labels, l)
		}
	}
	return labels
}

// compare returns a pair that has a change for each of f.metrics.
func (f *filePair) compare(m *match) (*analysis.Pair, error) {
	labels := f.labelsOf(m)
	pair := &analysis.Pair{Labels: f.withFileName(labels), Presence: m.presence()}
	before, err := f.evaluate(f.old, m.old)
	if err != nil {
		return nil, err
	}
	after, err := f.evaluate(f.new, m.new)
	if err != nil {
		return nil, err
	}
	pair.Violations = slices.Concat(
		onSide(analysis.OldSide, before.violations),
		onSide(analysis.NewSide, after.violations),
	)
	if f.spec.KeepBases {
		pair.Bases = &analysis.PairBases{Old: before.bases, New: after.bases}
	}
	unlike := f.likeness.differences(before.programs, after.programs)
	pair.Changes = make([]analysis.Change, len(f.metrics))
	isSuite := f.isSuite()
	for i := range f.metrics {
		if isSuite {
			undoRounding(before.byMetric[i], after.byMetric[i])
		}
		c := criteria{metric: &f.metrics[i], unlike: unlike[i], tolerance: f.spec.Tolerance, isSampled: f.isSampled}
		pair.Changes[i] = c.compareRuns(before.runsOf(i), after.runsOf(i))
	}
	f.withdrawRateVerdicts(pair.Changes)
	reason := f.unequalRepeats(labels)
	if reason != "" {
		f.doubtCounts(pair, reason)
	}
	f.setStanding(pair, labels)
	return pair, nil
}

func onSide(side string, violations []catalog.Violation) []analysis.SideViolation {
	var sided []analysis.SideViolation
	for _, violation := range violations {
		sided = append(sided, analysis.SideViolation{Side: side, Violation: violation})
	}
	return sided
}

// doubtCounts notes each change in a count, and withdraws its verdict.
func (f *filePair) doubtCounts(pair *analysis.Pair, reason string) {
	for i := range pair.Changes {
		change := &pair.Changes[i]
		if f.metrics[i].Additive && change.Status() == catalog.OK {
			addNote(change, note.Approximate, reason)
			change.Verdict = analysis.Changed
		}
	}
}

// evaluated holds the results of one side of a match.
type evaluated struct {
	byMetric   [][]catalog.Result   // and then by run
	programs   []*selection.Program // of the runs, each once
	violations []catalog.Violation  // each invariant once, from the first run that breaks it
	bases      []analysis.Basis     // of the runs, if they are to be kept
	toolRuns   int                  // Sample.Runs of the last run
}

// runsOf summarises the results of one metric.
func (e evaluated) runsOf(metric int) runSummary {
	r := summarize(e.byMetric[metric])
	r.toolRuns = e.toolRuns
	return r
}

// add takes a further run of a metric. The runs of --drill count different events
// and are not repeats, so of those only the first that has a value is kept.
func (e *evaluated) add(metric int, result catalog.Result, isDrilled bool) {
	result.Notes = slices.Clone(result.Notes) // the next report overwrites them
	runs := e.byMetric[metric]
	switch {
	case !isDrilled || len(runs) == 0:
		e.byMetric[metric] = append(runs, result)
	case runs[0].Status == catalog.Missing:
		runs[0] = result
	}
}

// addViolations keeps the first violation of each invariant.
func (e *evaluated) addViolations(violations []catalog.Violation) {
	for _, violation := range violations {
		isSame := func(other catalog.Violation) bool { return other.Name == violation.Name }
		if !slices.ContainsFunc(e.violations, isSame) {
			e.violations = append(e.violations, violation)
		}
	}
}

// emptyResults returns an empty list for each metric, in the memory of the side's last evaluation.
func (s *side) emptyResults(metrics int) [][]catalog.Result {
	if s.byMetric == nil {
		s.byMetric = make([][]catalog.Result, metrics)
	}
	for i := range s.byMetric {
		s.byMetric[i] = s.byMetric[i][:0]
	}
	return s.byMetric
}

// evaluate returns results that are valid until the next call for that side. Their notes stay valid.
func (f *filePair) evaluate(s *side, runs []run) (evaluated, error) {
	if runs == nil {
		runs = s.absentRuns()
	}
	e := evaluated{byMetric: s.emptyResults(len(f.metrics))}
	for _, r := range runs {
		sample := r.sample()
		program, err := s.selection.ProgramFor(sample)
		if err != nil {
			return e, err
		}
		e.toolRuns = sample.Runs
		if f.spec.KeepBases {
			e.bases = append(e.bases, analysis.Basis{Sample: sample, Program: program.Program})
		}
		if !slices.Contains(e.programs, program) {
			e.programs = append(e.programs, program)
		}
		report := &s.report
		program.ReportInto(report, sample.Reading)
		for i := range f.metrics {
			e.add(i, report.Results[i], s.isDrilled())
		}
		e.addViolations(report.Violations)
	}
	return e, nil
}
