package compare

import (
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/compare/side"
	"example.com/metricc.git/internal/compare/verdict"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/note"
)

// A match is the runs of both sides that have one set of labels.
type match struct {
	old, new []side.Run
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

// matchRuns gathers the runs of both sides, in the order in which their labels first come.
func (f *filePair) matchRuns() {
	indexes := make(map[string]int, len(f.old.Runs))
	find := func(s *side.Side, r side.Run) *match {
		key := side.Key(s.Matched(r.Labels))
		index, ok := indexes[key]
		if !ok {
			index = len(f.matches)
			indexes[key] = index
			f.matches = append(f.matches, match{})
		}
		return &f.matches[index]
	}
	for _, r := range f.old.Runs {
		found := find(f.old, r)
		found.old = append(found.old, r)
	}
	for _, r := range f.new.Runs {
		found := find(f.new, r)
		found.new = append(found.new, r)
	}
	f.old.Runs = nil
	f.new.Runs = nil
}

// matchTotals matches the totals of two profiles, if the files are such. Call it after matchRuns.
func (f *filePair) matchTotals() error {
	total := match{old: f.old.KeptTotal, new: f.new.KeptTotal, isTotal: true}
	switch {
	case f.isProfileAsOneRow():
		return f.reduceToTotal(total)
	case f.hasTotal() && !f.isInFolder():
		f.total = &total
	}
	return nil
}

// hasTotal reports whether the samples are parts of two profiles that add up to a whole.
func (f *filePair) hasTotal() bool { return f.old.KeptTotal != nil || f.new.KeptTotal != nil }

// labelsOf returns the labels of a match, without the name of the file.
func (f *filePair) labelsOf(m *match) []counts.Label {
	switch {
	case m.isTotal:
		return nil
	case m.old != nil:
		return f.old.Matched(m.old[0].Labels)
	}
	return f.new.Matched(m.new[0].Labels)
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
	before, err := f.old.Evaluate(m.old, f.spec.KeepBases)
	if err != nil {
		return nil, err
	}
	after, err := f.new.Evaluate(m.new, f.spec.KeepBases)
	if err != nil {
		return nil, err
	}
	pair.Violations = slices.Concat(
		onSide(analysis.OldSide, before.Violations),
		onSide(analysis.NewSide, after.Violations),
	)
	if f.spec.KeepBases {
		pair.Bases = &analysis.PairBases{Old: before.Bases, New: after.Bases}
	}
	unlike := f.likeness.differences(before.Programs, after.Programs)
	pair.Changes = make([]analysis.Change, len(f.metrics))
	isSuite := f.isSuite()
	for i := range f.metrics {
		if isSuite {
			verdict.UndoRounding(before.ByMetric[i], after.ByMetric[i])
		}
		criteria := verdict.Criteria{
			Metric:    &f.metrics[i],
			Unlike:    unlike[i],
			Tolerance: f.spec.Tolerance,
			IsSampled: f.isSampled,
		}
		oldRuns := verdict.Summarize(before.ByMetric[i], before.ToolRuns)
		newRuns := verdict.Summarize(after.ByMetric[i], after.ToolRuns)
		pair.Changes[i] = criteria.Compare(oldRuns, newRuns)
	}
	f.withdrawRateVerdicts(pair.Changes)
	reason := side.UnequalRepeats(f.old, f.new, labels)
	if reason != "" {
		f.doubtCounts(pair, reason)
	}
	f.setStanding(pair, labels)
	return pair, nil
}

func onSide(name string, violations []catalog.Violation) []analysis.SideViolation {
	var sided []analysis.SideViolation
	for _, violation := range violations {
		sided = append(sided, analysis.SideViolation{Side: name, Violation: violation})
	}
	return sided
}

// doubtCounts notes each change in a count, and withdraws its verdict.
func (f *filePair) doubtCounts(pair *analysis.Pair, reason string) {
	for i := range pair.Changes {
		change := &pair.Changes[i]
		if f.metrics[i].Additive && change.Status() == catalog.OK {
			change.Notes = append(change.Notes, catalog.Note{Code: note.Approximate, Message: reason})
			change.Verdict = analysis.Changed
		}
	}
}
