package side

import (
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/selection"
)

// Evaluate computes all the metrics of the selection for the runs of one match, which are nil if the side lacks it.
// The results are valid until the next call. Their notes stay valid.
func (s *Side) Evaluate(runs []Run, keepsBases bool) (Results, error) {
	if runs == nil {
		runs = s.absentRuns()
	}
	metrics := len(s.Selection.Computed())
	results := Results{ByMetric: s.emptyResults(metrics)}
	for _, r := range runs {
		sample := r.sample()
		program, err := s.Selection.ProgramFor(sample)
		if err != nil {
			return results, err
		}
		results.ToolRuns = sample.Runs
		if keepsBases {
			results.Bases = append(results.Bases, analysis.Basis{Sample: sample, Program: program.Program})
		}
		if !slices.Contains(results.Programs, program) {
			results.Programs = append(results.Programs, program)
		}
		report := &s.report
		program.ReportInto(report, sample.Reading)
		for i := range metrics {
			results.add(i, report.Results[i], s.isDrilled())
		}
		results.addViolations(report.Violations)
	}
	return results, nil
}

// Results are those of one side of a match.
type Results struct {
	ByMetric   [][]catalog.Result   // and then by run
	Programs   []*selection.Program // of the runs, each once
	Violations []catalog.Violation  // each invariant once, from the first run that breaks it
	Bases      []analysis.Basis     // of the runs, if they are to be kept
	ToolRuns   int                  // Sample.Runs of the last run
}

// add takes a further run of a metric. The runs of --drill count different events
// and are not repeats, so of those only the first that has a value is kept.
func (r *Results) add(metric int, result catalog.Result, isDrilled bool) {
	result.Notes = slices.Clone(result.Notes) // the next report overwrites them
	runs := r.ByMetric[metric]
	switch {
	case !isDrilled || len(runs) == 0:
		r.ByMetric[metric] = append(runs, result)
	case runs[0].Status == catalog.Missing:
		runs[0] = result
	}
}

// addViolations keeps the first violation of each invariant.
func (r *Results) addViolations(violations []catalog.Violation) {
	for _, violation := range violations {
		isSame := func(other catalog.Violation) bool { return other.Name == violation.Name }
		if !slices.ContainsFunc(r.Violations, isSame) {
			r.Violations = append(r.Violations, violation)
		}
	}
}

// emptyResults returns an empty list for each metric, in the memory of the side's last evaluation.
func (s *Side) emptyResults(metrics int) [][]catalog.Result {
	if s.byMetric == nil {
		s.byMetric = make([][]catalog.Result, metrics)
	}
	for i := range s.byMetric {
		s.byMetric[i] = s.byMetric[i][:0]
	}
	return s.byMetric
}
