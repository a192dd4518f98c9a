// Package explain shows a metric's formula down to its events, with the numbers of some counts filled in.
package explain

import (
	"fmt"
	"slices"
	"strings"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/catalogs"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/phrase/hint"
	"example.com/metricc.git/internal/selection"
	"example.com/metricc.git/internal/source"
	"example.com/metricc.git/internal/wrap"
)

// A Spec says what to explain.
type Spec struct {
	Source source.Spec       // the catalog, and the counts if there are any
	Select selection.Request // has the one metric
	Width  int               // of the text, in columns
}

// Explain returns the text. next is nil unless there are counts that give the metric no value. It then says what to do.
func Explain(spec Spec) (text string, next hint.Step, err error) {
	cat, samples, err := samplesOf(&spec)
	if err != nil {
		return "", nil, err
	}
	w := &writer{width: spec.Width}
	for i, sample := range samples {
		opts := spec.Select.Options
		opts.Params, err = spec.Select.ParamsOf(sample.Labels)
		if err != nil {
			return "", nil, err
		}
		program, err := cat.Compile(sample.Events, &opts)
		if err != nil {
			err = catalogs.WithSteps(spec.Source.Catalog.WithHint(err, &spec.Select.Options), cat)
			return "", nil, withMention(err, cat, spec.Select.Metrics[0], spec.Width)
		}
		if i == 0 {
			w.introduce(program.Metrics()[0])
		}
		status := w.explain(program, sample)
		if sample.Counts != nil && status != catalog.OK {
			next = whatToCount(cat, opts, sample)
		}
	}
	return w.text.String(), next, nil
}

// whatToCount is the step after a sample gave no value to the one metric of opts.
func whatToCount(cat *catalog.Catalog, opts catalog.Options, sample *counts.Sample) hint.Step {
	return func(typed hint.Command) string {
		s, err := selection.New(cat, &opts, [][]string{sample.Events})
		if err != nil {
			return "" // the same options have just compiled, and a step is only a hint
		}
		return s.WhatToCount(typed.With("-m", opts.Metrics[0]))
	}
}

// samplesOf returns the totals to explain. Without an input, that is one sample
// with no counts, which has the events that the catalog would choose.
func samplesOf(spec *Spec) (*catalog.Catalog, []*counts.Sample, error) {
	if spec.Source.IsGiven() {
		return readSamples(spec)
	}
	cat, err := spec.Source.Catalog.Load()
	if err != nil {
		return nil, nil, err
	}
	sample := &counts.Sample{}
	if plan, err := cat.Plan(&spec.Select.Options); err == nil { // if not, compiling says why
		sample.Events = plan.Events
	}
	return cat, []*counts.Sample{sample}, nil
}

// readSamples also adds to spec the params that the counts were saved with.
func readSamples(spec *Spec) (*catalog.Catalog, []*counts.Sample, error) {
	named, err := source.EqualLabels(spec.Source.Where) // they head the explanation
	if err != nil {
		return nil, nil, err
	}
	spec.Source.By = list.Distinct(slices.Concat(spec.Source.By, named, spec.Source.ParamLabels))
	inputs, err := spec.Select.Open(spec.Source)
	if err != nil {
		return nil, nil, err
	}
	defer inputs.Close()
	sums, err := inputs.SumBy(inputs.By())
	if err != nil {
		return nil, nil, err
	}
	samples := slices.Collect(sums)
	if samples == nil {
		return nil, nil, inputs.NoSamplesError()
	}
	return inputs.Catalog(), samples, nil
}

// withMention adds to the error for an unknown name, such as L2D, the description that quotes that name.
func withMention(err error, cat *catalog.Catalog, name string, width int) error {
	definitions := slices.Concat(cat.Counters(), cat.Metrics())
	for _, event := range cat.Events() {
		definitions = append(definitions, catalog.Metric{Name: event.Name, Description: event.Description})
	}
	quoted := `"` + strings.ToLower(name) + `"`
	for _, each := range definitions {
		if strings.Contains(strings.ToLower(each.Description), quoted) {
			mention := phrase.OneLine("See " + each.Name + ": " + each.Description)
			return fmt.Errorf("%w\n%s", err, wrap.Text(mention, width, "  "))
		}
	}
	return err
}
