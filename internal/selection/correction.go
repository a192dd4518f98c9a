package selection

import (
	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
)

// A Correction changes the results of a sample of a sampled profile, once they have been
// evaluated. They are in the order of [Selection.Computed]. It must be safe for concurrent use.
type Correction func(sample *counts.Sample, results []catalog.Result)

// Correct has every evaluator apply a correction.
func (s *Selection) Correct(c Correction) { s.correction = c }

// Result computes one metric for a sample, whether it is selected or not.
func (s *Selection) Result(name string, sample *counts.Sample) (catalog.Result, error) {
	program, err := s.compile(sample.Events, []string{name})
	if err != nil {
		return catalog.Result{}, err
	}
	return program.Report(sample.Reading).Results[0], nil
}
