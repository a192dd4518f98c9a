package source

import (
	"iter"
	"slices"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/syntax"
)

// Samples returns the stream of what the spec asks for, summed or not, and the
// lists of events that it is known to have.
func (in *Inputs) Samples() (Stream, [][]string, error) {
	if !in.spec.Sums() {
		return in.read, in.EventLists(), nil
	}
	sums, err := in.SumBy(in.KeptLabels())
	if err != nil {
		return nil, nil, err
	}
	return StreamOf(sums), eventListsOf(sums), nil
}

// Each reads all the samples, without summing them. A sample is valid only during its visit.
func (in *Inputs) Each(visit func(*counts.Sample) error) error { return Stream(in.read).Each(visit) }

// NewSum returns an empty sum by the labels, for samples of these inputs.
func (in *Inputs) NewSum(labels []string) *counts.Sum {
	return counts.NewSum(in.sumOptions(labels))
}

func (in *Inputs) sumOptions(labels []string) *counts.SumOptions {
	formulas := in.spec.Formulas
	if in.UsesSavedCatalog() {
		formulas = slices.Concat(formulas, in.Saved().Options.Formulas)
	}
	params, _ := in.Params(in.spec.Params) // whoever compiles the formulas reports the fault
	return &counts.SumOptions{
		Formulas:   formulas,
		Params:     params,
		By:         labels,
		Catalog:    in.catalog,
		Concurrent: in.spec.Concurrent,
		Sequential: in.spec.Sequential,
	}
}

// TotalOfParts returns a sum that SumBy will give every sample to, since the aggregates of all the samples
// cannot be had from their sums by labels. It is nil if nothing is summed that way, or no formula has an aggregate.
func (in *Inputs) TotalOfParts() *counts.Sum {
	if in.spec.Sums() && !in.spec.Merge && hasAggregates(in.sumOptions(nil)) {
		in.alsoTo = in.NewSum(in.spec.ParamLabels)
	}
	return in.alsoTo
}

func hasAggregates(opts *counts.SumOptions) bool {
	for _, formula := range opts.Formulas {
		root, fault := syntax.Parse(formula.Expr)
		if fault == nil && len(slices.Collect(root.Aggregates())) > 0 {
			return true
		}
	}
	return len(model.Of(opts.Catalog).Aggregates) > 0
}

// SumBy reads all the samples, and returns their sums by the labels. Under Spec.Merge it takes the mean over runs.
func (in *Inputs) SumBy(labels []string) (iter.Seq[*counts.Sample], error) {
	if in.spec.Merge {
		return in.mergeBy(labels)
	}
	if in.alsoTo == nil {
		return addUp(in.read, in.NewSum(labels))
	}
	sum := in.NewSum(labels)
	err := in.Each(func(sample *counts.Sample) error {
		if err := in.alsoTo.Add(sample); err != nil {
			return err
		}
		return sum.Add(sample)
	})
	return sum.Samples(), err
}

// AddTo reads all the samples into a sum. It calls check after each batch, and stops at its error.
func (in *Inputs) AddTo(sum *counts.Sum, check func() error) error {
	return Stream(in.read).eachBatch(func(batch []counts.Sample) error {
		if err := record.AddAll(sum, batch); err != nil {
			return err
		}
		return check()
	})
}

func addUp(samples Stream, sum *counts.Sum) (iter.Seq[*counts.Sample], error) {
	addAll := func(batch []counts.Sample) error { return record.AddAll(sum, batch) }
	if err := samples.eachBatch(addAll); err != nil {
		return nil, err
	}
	return sum.Samples(), nil
}

// mergeBy averages over runs, but never over the intervals, the places or the parts of one run. It first
// sums the intervals of each run, since two runs have other time stamps, and sums the places last.
func (in *Inputs) mergeBy(labels []string) (iter.Seq[*counts.Sample], error) {
	var withinRun, places []string
	for _, name := range list.Without(in.Labels(), labels) {
		role := in.DeclaredRole(name)
		switch {
		case role == counts.Moment, in.IsProfile() && name != label.Input:
			withinRun = append(withinRun, name)
		case role == counts.Place:
			places = append(places, name)
		}
	}
	samples := Stream(in.read)
	if withinRun != nil {
		ofEachRun := append(list.Without(in.Labels(), withinRun), label.Run)
		sums, err := addUp(samples, in.NewSum(ofEachRun))
		if err != nil {
			return nil, err
		}
		samples = StreamOf(sums)
	}
	mean := in.sumOptions(slices.Concat(labels, places))
	mean.Mean = true
	means, err := addUp(samples, counts.NewSum(mean))
	if err != nil || places == nil {
		return means, err
	}
	return addUp(StreamOf(means), in.NewSum(labels))
}

// eventListsOf returns the lists of events that the samples have. A list may come more than once.
func eventListsOf(samples iter.Seq[*counts.Sample]) [][]string {
	var lists [][]string
	for sample := range samples {
		if len(lists) == 0 || !list.Same(lists[len(lists)-1], sample.Events) {
			lists = append(lists, sample.Events)
		}
	}
	return lists
}
