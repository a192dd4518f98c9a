// Package job evaluates inputs from start to end: read, select, sum, evaluate, judge and order.
//
// Without an order, each batch of rows goes to the sink as soon as it is
// evaluated, so a series can be followed live and a large file takes little
// memory. With an order there are two passes. The first judges every sample and
// keeps the best ones, and the second evaluates those again for the sink.
package job

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/catalogs"
	"example.com/metricc.git/internal/gate"
	"example.com/metricc.git/internal/hotspot"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/order"
	"example.com/metricc.git/internal/phrase/flaglist"
	"example.com/metricc.git/internal/repeats"
	"example.com/metricc.git/internal/selection"
	"example.com/metricc.git/internal/source"
	"example.com/metricc.git/internal/stacks"
)

// A Spec says what to evaluate. Remarks go to Source.Remark.
type Spec struct {
	Source source.Spec
	Select selection.Request
	Order  order.Spec
	FailIf []string // conditions that no sample may meet

	AlwaysShare bool // show share_pct for a profile, even beside metrics that the user chose
	WithTotals  bool // also sum the samples, for the footer
	WithCalls   bool // also read the calls of a profile, for the header
	JoinsRuns   bool // give each benchmark one row, with the medians of its runs
	IsPlanned   bool // the counts were made for this job, so what they lack has been explained already
}

// Flags returns the flags that ask for what the spec does, apart from the catalog and the output.
func (s *Spec) Flags() flaglist.List {
	flags := slices.Concat(s.Select.Flags(), s.Source.Flags(), s.Order.Flags())
	flags.Add("--fail-if", s.FailIf...)
	return flags
}

// JudgedNames returns the names that the gates and the order use.
func (s *Spec) JudgedNames() []string {
	return slices.Concat(catalogs.NamesUsed(&catalog.Options{}, s.FailIf...), s.Order.Names())
}

// Stacks returns what the spec asks of a format that has call stacks in place of rows.
func (s *Spec) Stacks() *stacks.Spec {
	return &stacks.Spec{Source: s.Source, Select: s.Select, Order: s.Order, FailIf: s.FailIf}
}

// A job is one run. Its workers change it only when they commit.
type job struct {
	spec      Spec
	inputs    *source.Inputs
	selection *selection.Selection
	gates     []sampleGate
	sortIndex int // the result to sort by, or unsorted
	top       int // how many rows to keep, or 0 for all

	sink          analysis.Sink
	header        *analysis.Header
	ranking       *ranking
	sum           *counts.Sum      // of all samples, if the footer needs it
	totalOfParts  *counts.Sum      // in place of sum, if the source has filled it already
	profileTotals []*counts.Sample // or nil

	rows       int
	hasValue   []bool           // for each shown metric, in some sample
	hasData    bool             // some row is certainly no summary
	unsure     []*counts.Sample // the first few rows, as long as each of them may be a summary
	failures   gate.Failures
	doubtful   []failure // of rows that may turn out to be summaries
	violations *analysis.CaveatLog
}

const unsorted = -1

// A sampleGate is a gate that knows where the results of its names are.
type sampleGate struct {
	*gate.Gate
	indexes []int
}

// Run evaluates the inputs, and hands the result to sink. ok is false, and a
// remark has said why, if a gate failed or something that was wanted has no value.
func Run(spec Spec, sink analysis.Sink) (ok bool, err error) {
	stackSink, wantsStacks := sink.(analysis.StackSink)
	if wantsStacks {
		return true, spec.Stacks().Write(stackSink)
	}
	spec.Source.Columns = spec.JudgedNames()
	if spec.WithCalls {
		spec.Source.ProfileNeeds.Calls = true
	}
	inputs, err := spec.Select.Open(spec.Source)
	if err != nil {
		return false, err
	}
	defer inputs.Close()
	var totalOfParts *counts.Sum
	if spec.WithTotals {
		totalOfParts = inputs.TotalOfParts()
	}
	samples, lists, err := inputs.Samples()
	if err != nil {
		return false, err
	}
	j := &job{spec: spec, inputs: inputs, sink: sink, sortIndex: unsorted, totalOfParts: totalOfParts}
	if inputs.UsesSavedCatalog() && inputs.Saved().Drilled && !spec.Source.Sums() {
		j.sink = repeats.Levels(j.sink)
	}
	if err := j.prepare(lists); err != nil {
		return false, inputs.WithSteps(err)
	}
	if len(j.selection.Shown) == 0 {
		return false, j.explainNothing(samples)
	}
	j.joinRunsOfBenchmarks()
	if err := j.run(samples); err != nil {
		return false, err
	}
	j.addFailures(j.doubtful) // the input has ended, so it is now certain which rows are summaries
	j.failOnHiddenFailures()
	passed := j.failures.Finish(j.remark)
	return j.checkValues() && passed, nil
}

func (j *job) remark(text string) { j.spec.Source.Remark(text) }

// prepare settles what to compute.
func (j *job) prepare(lists [][]string) error {
	isRanked := j.inputs.IsProfile() && !j.spec.Source.Total
	request := j.spec.Select
	namesShare := isRanked && slices.Contains(request.Metrics, analysis.ShareMetric)
	if namesShare { // it cannot be defined before the cost is chosen
		request.Metrics = list.Without(request.Metrics, []string{analysis.ShareMetric})
	}
	var err error
	j.selection, err = request.Select(j.inputs.Catalog(), lists)
	if err != nil {
		return j.spec.Source.Catalog.WithHint(err, &request.Options)
	}
	if j.inputs.IsProfile() {
		if err := hotspot.Fit(j.selection, j.inputs.Profiles()); err != nil {
			return err
		}
	}
	if j.inputs.IsSuite() {
		j.selection.LeadWithPerOp()
	}
	if err := j.selection.ShowOwnCounters(j.inputs.OwnCounters()); err != nil {
		return err
	}
	if isRanked {
		if err := j.rankProfile(namesShare || j.spec.AlwaysShare || !j.selection.Chosen); err != nil {
			return err
		}
	}
	if j.spec.Order.Sort != "" {
		j.sortIndex, err = j.selection.Need(j.spec.Order.Sort)
		if err != nil {
			return fmt.Errorf("--sort: %w", err)
		}
	}
	j.top = j.spec.Order.Rows(isRanked)
	return j.addGates()
}

// rankProfile sorts by the leading cost unless the user said otherwise, and gives each row its share.
func (j *job) rankProfile(showShare bool) error {
	cost, err := hotspot.RankingCost(j.selection, j.inputs.Profiles())
	if err != nil || cost == "" {
		return err
	}
	j.spec.Order.Sort = cmp.Or(j.spec.Order.Sort, cost)
	sortedBy, err := j.selection.Describe(j.spec.Order.Sort)
	if err == nil && sortedBy.Additive {
		cost = j.spec.Order.Sort
	}
	j.profileTotals, err = j.inputs.ProfileTotals()
	if err != nil {
		return err
	}
	share := hotspot.Share{Cost: cost, Totals: j.profileTotals, Profiles: j.inputs.Profiles(), Show: showShare}
	return hotspot.AddShare(j.selection, share)
}

func (j *job) addGates() error {
	for _, condition := range j.spec.FailIf {
		g, err := gate.New(condition)
		if err != nil {
			return err
		}
		located := sampleGate{Gate: g}
		for i, name := range g.Names() {
			index, err := j.selection.Need(name)
			if err != nil {
				return fmt.Errorf("--fail-if: %w", err)
			}
			located.indexes = append(located.indexes, index)
			if j.selection.MayBeNegative(name) {
				g.AllowNegative(i)
			}
		}
		j.gates = append(j.gates, located)
	}
	return nil
}

// explainNothing reads the input to its end first, since a fault in it may be the real cause.
func (j *job) explainNothing(samples source.Stream) error {
	isEmpty := true
	err := samples.Each(func(*counts.Sample) error {
		isEmpty = false
		return nil
	})
	if err != nil {
		return err
	}
	if isEmpty && j.spec.Source.Sums() { // then the sums have no events either
		j.remark(j.inputs.NoSamples())
		return nil
	}
	j.advise(j.selection.NothingComputable(), j.selection.WhatToCount)
	return nil
}
