package compare

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/note"
	"example.com/metricc.git/internal/selection"
)

// maxChanges is the most that pairs times metrics may come to.
const maxChanges = 2_000_000

// A match is the runs of both sides that have one set of labels.
type match struct {
	labels   []counts.Label
	old, new []*counts.Sample
}

// A matcher gathers matches, in the order in which their labels first come.
type matcher struct {
	matches []*match
	byKey   map[string]*match
}

// matchKey is equal for equal labels, in whichever order they are.
func matchKey(labels []counts.Label) string {
	sorted := slices.Clone(labels)
	slices.SortFunc(sorted, func(a, b counts.Label) int { return cmp.Compare(a.Name, b.Name) })
	return string(label.AppendKey(nil, sorted))
}

func (m *matcher) find(labels []counts.Label) *match {
	key := matchKey(labels)
	found := m.byKey[key]
	if found == nil {
		found = &match{labels: labels}
		m.byKey[key] = found
		m.matches = append(m.matches, found)
	}
	return found
}

func (c *comparer) compareAll() ([]*analysis.Pair, error) {
	m := &matcher{byKey: map[string]*match{}}
	for _, sample := range c.old.samples {
		found := m.find(c.old.matched(sample))
		found.old = append(found.old, sample)
	}
	for _, sample := range c.new.samples {
		found := m.find(c.new.matched(sample))
		found.new = append(found.new, sample)
	}
	if len(m.matches)*len(c.metrics) > maxChanges {
		return nil, fmt.Errorf("%d rows of %d metrics are more than the limit of %d values to compare; "+
			"choose fewer with -m or --by", len(m.matches), len(c.metrics), maxChanges)
	}
	pairs := make([]*analysis.Pair, 0, len(m.matches))
	for _, each := range m.matches {
		pair, err := c.compareMatch(*each)
		if err != nil {
			return nil, err
		}
		pairs = append(pairs, pair)
	}
	return pairs, nil
}

// compareTotals returns nil unless the pairs are the parts of two profiles.
func (c *comparer) compareTotals() (*analysis.Pair, error) {
	// The inclusive costs of some functions overlap, so they have no total.
	picksOverlaps := c.spec.Source.Where != nil && c.spec.Source.Inclusive
	if !c.isProfile() || c.spec.Source.Total || picksOverlaps {
		return nil, nil
	}
	before, err := c.old.pickedTotal(&c.spec.Source)
	if err != nil {
		return nil, err
	}
	after, err := c.new.pickedTotal(&c.spec.Source)
	if err != nil {
		return nil, err
	}
	return c.compareMatch(match{old: before, new: after})
}

func (c *comparer) compareMatch(m match) (*analysis.Pair, error) {
	pair := &analysis.Pair{Labels: m.labels, Presence: analysis.Both}
	switch {
	case m.old == nil:
		pair.Presence = analysis.Added
		m.old = c.old.absentRuns()
	case m.new == nil:
		pair.Presence = analysis.Removed
		m.new = c.new.absentRuns()
	}
	before, err := c.evaluate(c.old, m.old)
	if err != nil {
		return nil, err
	}
	after, err := c.evaluate(c.new, m.new)
	if err != nil {
		return nil, err
	}
	pair.Violations = slices.Concat(onSide("old", before.violations), onSide("new", after.violations))
	if c.spec.KeepBases {
		pair.Bases = &analysis.PairBases{Old: before.bases, New: after.bases}
	}
	unlike := c.formulas.differences(before.programs, after.programs)
	pair.Changes = make([]analysis.Change, len(c.metrics))
	for i := range c.metrics {
		pair.Changes[i] = compareRuns(&c.metrics[i], before.runsOf(i), after.runsOf(i), unlike[i])
	}
	if reason := c.unequalRepeats(m.labels); reason != "" {
		c.doubtCounts(pair, reason)
	}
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
func (c *comparer) doubtCounts(pair *analysis.Pair, reason string) {
	for i := range pair.Changes {
		change := &pair.Changes[i]
		if c.metrics[i].Additive && change.Status() == catalog.OK {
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
func (e evaluated) runsOf(metric int) runs {
	r := summarize(e.byMetric[metric])
	r.toolRuns = e.toolRuns
	return r
}

// add takes a further run of a metric. The runs of a drill are no repeats, so only the first that has a value counts.
func (e *evaluated) add(metric int, result catalog.Result, isDrilled bool) {
	runs := e.byMetric[metric]
	switch {
	case !isDrilled || runs == nil:
		e.byMetric[metric] = append(runs, result)
	case runs[0].Status == catalog.Missing:
		runs[0] = result
	}
}

func (c *comparer) evaluate(s *side, runs []*counts.Sample) (evaluated, error) {
	e := evaluated{byMetric: make([][]catalog.Result, len(c.metrics))}
	for _, run := range runs {
		program, err := s.selection.ProgramFor(run)
		if err != nil {
			return e, err
		}
		e.toolRuns = run.Runs
		if c.spec.KeepBases {
			e.bases = append(e.bases, analysis.Basis{Sample: run, Program: program.Program})
		}
		if !slices.Contains(e.programs, program) {
			e.programs = append(e.programs, program)
		}
		report := program.Report(run.Reading)
		for i := range c.metrics {
			e.add(i, report.Results[i], s.isDrilled())
		}
		for _, violation := range report.Violations {
			isSame := func(other catalog.Violation) bool { return other.Name == violation.Name }
			if !slices.ContainsFunc(e.violations, isSame) {
				e.violations = append(e.violations, violation)
			}
		}
	}
	return e, nil
}
