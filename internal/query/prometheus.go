package query

import (
	"fmt"
	"maps"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/export"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/list"
)

func (e *exporter) prometheus(program *catalog.Program) (string, error) {
	opts := *e.spec.Prometheus
	opts.By = e.spec.Source.By
	if !e.spec.Source.Sums() {
		opts.By = []string{"instance"}
	}
	// The elapsed time of a sum is the window, so its series count as concurrent.
	declared := e.summedRepeats(e.spec.Source.Sequential, &opts)
	if declared != nil && usesElapsedTime(program) {
		return "", fmt.Errorf("--sequential %[1]s: elapsed time in Prometheus is the window, "+
			"so it cannot add over %[1]s; keep that label with --by, or pick one value with --match", declared[0])
	}
	if e.sample != nil {
		sampled := e.summedRepeats(e.sample.Labels(), &opts)
		if sampled != nil && usesElapsedTime(program) {
			e.spec.Source.Remark(fmt.Sprintf("elapsed time in Prometheus is the window, so it does not add over %s "+
				"as in eval; if your series have that label, keep it with --by", sampled[0]))
		}
	}
	text, err := program.PrometheusRules(opts)
	if err != nil {
		return "", err
	}
	for _, caveat := range export.WrapCaveats(text) {
		e.spec.Source.Remark(caveat + "; have the exporter add up the wraps")
	}
	return text, nil
}

// summedRepeats returns those of the labels over which elapsed time should add, and which the rules sum over.
func (e *exporter) summedRepeats(labels []string, opts *catalog.PrometheusOptions) []string {
	fixed := slices.AppendSeq(slices.Clone(opts.By), maps.Keys(opts.Match)) // they have one value in each sum
	var summed []string
	for _, name := range labels {
		if !list.ContainsFold(fixed, name) && e.role(name) == label.Repeat {
			summed = append(summed, name)
		}
	}
	return summed
}
