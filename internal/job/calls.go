package job

import (
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/hotspot"
)

// calls returns the call tree and the call graph of the input.
func (j *job) calls() *analysis.Calls {
	profiles := j.inputs.Profiles()
	switch {
	case len(profiles) != 1:
		return &analysis.Calls{WhyNone: "it needs exactly one profile as the input"}
	case len(j.spec.Select.ParamLabels) > 0:
		return &analysis.Calls{WhyNone: "a param is taken from a label, which a stack does not have"}
	}
	calls := hotspot.Calls(profiles[0].Opened)
	calls.IsUnfiltered = len(j.spec.Source.Where) > 0
	calls.Evaluate = j.selection.NewEvaluator().Evaluate
	return calls
}
