package compare

import (
	"fmt"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/phrase/hint"
)

// A survey is the one pass over all the pairs, and what it keeps of them.
type survey struct {
	*comparer
	rows       []row
	means      []logMean // by column of the header, as is hasValue
	hasValue   []bool
	caveats    *analysis.CaveatFinder
	notes      analysis.Row // for caveats
	violations map[sighting]bool
	gates      gateTally
}

// A sighting is a broken invariant on one side.
type sighting struct{ side, invariant string }

func (c *comparer) compareAll() (*Outcome, error) {
	metrics := c.header.Metrics
	s := &survey{
		comparer:   c,
		means:      make([]logMean, len(metrics)),
		hasValue:   make([]bool, len(metrics)),
		caveats:    analysis.NewCaveatFinder(metrics),
		notes:      analysis.Row{Results: make([]catalog.Result, len(metrics))},
		violations: map[sighting]bool{},
	}
	c.summary.Counts = map[analysis.Standing]int{}
	result := &analysis.Comparison{Header: c.header}
	for _, f := range c.files {
		if f.total != nil {
			total, err := s.visitTotal(f)
			if err != nil {
				return nil, err
			}
			result.Total = total
		}
		s.rows = slices.Grow(s.rows, len(f.matches))
		for i := range f.matches {
			if err := s.visit(f, &f.matches[i]); err != nil {
				return nil, err
			}
		}
	}
	outcome := &Outcome{Comparison: result, HasValues: s.checkValues()}
	outcome.Failures = s.concludeGates()
	c.summary.Means = s.geometricMeans()
	result.Summary = c.summary
	result.Caveats = s.caveats.Take()
	c.arrange(result, s.rows)
	return outcome, nil
}

// visitTotal compares the totals of two profiles, which the gates are about unless the user chose other rows.
func (s *survey) visitTotal(f *filePair) (*analysis.Pair, error) {
	pair, err := f.compare(f.total)
	if err != nil {
		return nil, err
	}
	if f.gatesJudgeTotal() {
		pair.FailsGate = s.judge(f, f.total, pair)
	}
	s.findCaveats(f, pair)
	return s.present(f, f.total, pair), nil
}

func (s *survey) visit(f *filePair, m *match) error {
	pair, err := f.compare(m)
	if err != nil {
		return err
	}
	if !f.gatesJudgeTotal() {
		pair.FailsGate = s.judge(f, m, pair)
	}
	s.rows = append(s.rows, newRow(f, m, pair))
	s.summary.Counts[pair.Standing]++
	for i, column := range f.columns {
		change := &pair.Changes[i]
		if change.Status() == catalog.OK {
			s.hasValue[column] = true
			s.means[column].add(change)
		}
	}
	s.findCaveats(f, pair)
	s.remarkViolations(pair)
	return nil
}

func (s *survey) findCaveats(f *filePair, pair *analysis.Pair) {
	clear(s.notes.Results)
	for i, column := range f.columns {
		s.notes.Results[column].Notes = pair.Changes[i].AllNotes()
	}
	s.caveats.FindNotes(&s.notes)
}

// remarkViolations names each broken invariant once for each side, with the first pair that breaks it.
func (s *survey) remarkViolations(pair *analysis.Pair) {
	for _, violation := range pair.Violations {
		seen := sighting{side: violation.Side, invariant: violation.Name}
		if s.violations[seen] {
			continue
		}
		s.violations[seen] = true
		where := violation.Side
		if len(pair.Labels) > 0 {
			where += ", " + label.Describe(pair.Labels)
		}
		s.remark(where + ": " + phrase.OneLine(violation.String()))
	}
}

// checkValues is false if a file could not be compared, if there is nothing
// to compare, or if no pair has a value for a metric that the user named.
func (s *survey) checkValues() bool {
	allNamed := true
	for column, metric := range s.header.Metrics {
		isNamed := func(f *filePair) bool { return f.selection.IsNamed(metric.Name) }
		if !s.hasValue[column] && slices.ContainsFunc(s.files, isNamed) {
			message := fmt.Sprintf("no pair of samples has a value for %s on both sides", metric.Name)
			s.advise(message, hint.EachSide)
			allNamed = false
		}
	}
	if !allNamed {
		return false
	}
	if !slices.Contains(s.hasValue, true) {
		s.adviseOnMatching()
		return false
	}
	return !s.hasUnreadable
}

// adviseOnMatching says why there may be nothing that both sides have.
func (s *survey) adviseOnMatching() {
	if slices.ContainsFunc(s.files, (*filePair).differsInProcs) {
		s.remark("no benchmark is on both sides, since their names end in different numbers of CPUs; " +
			"run both with the same go test -cpu")
		return
	}
	if s.isFolder {
		s.advise("nothing has a value on both sides; files are matched by their names within the folders",
			hint.Shell("to see their files", "ls", "-R", "--", s.spec.Old, s.spec.New))
		return
	}
	s.advise("no metric has a value on both sides; samples are matched by their labels, which --by or --total can drop",
		hint.FirstOf(hint.Total, hint.EachSide))
}

// geometricMeans returns the means of the metrics that decide in some file, and then of the further ones.
func (s *survey) geometricMeans() []analysis.Mean {
	var deciding, further []int
	for _, f := range s.files {
		if f.total != nil {
			return nil // a function of ten instructions would count as much as one of a billion
		}
		deciding = append(deciding, f.inHeader(f.ranking.deciding)...)
		further = append(further, f.inHeader(f.ranking.further)...)
	}
	var means []analysis.Mean
	isListed := map[int]bool{}
	for _, column := range slices.Concat(deciding, further) {
		mean := &s.means[column]
		if mean.pairs > 0 && !isListed[column] {
			name := s.header.Metrics[column].Name
			means = append(means, analysis.Mean{Metric: name, Percent: mean.percent(), Pairs: mean.pairs})
		}
		isListed[column] = true
	}
	return means
}
