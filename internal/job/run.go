package job

import (
	"fmt"
	"slices"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/phrase/hint"
	"example.com/metricc.git/internal/source"
)

// run takes the samples to the sink.
func (j *job) run(samples source.Stream) error {
	j.hasValue = make([]bool, len(j.selection.Shown))
	j.violations = analysis.NewCaveatLog(j.remark)
	if j.spec.WithTotals && j.profileTotals == nil && j.totalOfParts == nil && !j.spec.Source.Merge {
		j.sum = j.inputs.NewSum(j.spec.Source.ParamLabels)
	}
	j.header = j.newHeader()
	if err := j.sink.Begin(j.header); err != nil {
		return err
	}
	leftOut, err := j.deliver(samples)
	if err != nil {
		return err
	}
	totals, err := j.totals()
	if err != nil {
		return err
	}
	return j.sink.End(analysis.Footer{Totals: totals, LeftOut: leftOut, Remarks: j.remarks()})
}

func (j *job) newHeader() *analysis.Header {
	header := j.selection.Header()
	header.Inputs = j.inputs.Names()
	header.Labels = j.inputs.KeptLabels()
	header.Setup = source.SharedSetup(j.inputs)
	header.Averages = j.inputs.Averages()
	header.Profile = j.inputs.IsProfile()
	header.Moment = j.inputs.Moment(header.Labels)
	if j.sortIndex != unsorted {
		header.SortedBy = j.selection.Computed()[j.sortIndex]
	}
	j.offerTotals(header)
	return header
}

// deliver returns how many rows it left out.
func (j *job) deliver(samples source.Stream) (int, error) {
	if j.sortIndex == unsorted && j.top == 0 {
		return 0, samples(j.workers(pass{judges: true, delivers: true}))
	}
	j.ranking = &ranking{order: j.spec.Order, top: j.top}
	if err := samples(j.workers(pass{judges: true, ranks: true})); err != nil {
		return 0, err
	}
	best := j.ranking.best()
	err := source.StreamOf(slices.Values(best))(j.workers(pass{delivers: true}))
	return j.rows - len(best), err
}

// totals returns the rows of the footer. One row is its own total, so it gets none.
func (j *job) totals() ([]*analysis.Row, error) {
	var samples []*counts.Sample
	switch {
	case j.rows < 2:
		return nil, nil
	case j.profileTotals != nil:
		samples = j.profileTotals
	case j.totalOfParts != nil:
		samples = slices.Collect(j.totalOfParts.Samples())
	case j.sum != nil:
		samples = slices.Collect(j.sum.Samples())
	}
	var rows []*analysis.Row
	evaluator := j.selection.NewEvaluator()
	for _, sample := range samples {
		row, err := evaluator.Evaluate(sample)
		if err != nil {
			return nil, err
		}
		rows = append(rows, row.CloneWithBases())
	}
	return rows, nil
}

func (j *job) remarks() []string {
	lacking := j.selection.LackingRemark(j.spec.Source.Command)
	// The notes on a profile's costs already name the options that would add more, and benchmarks seldom count events.
	lacksAsUsual := (j.inputs.IsProfile() || j.inputs.IsSuite()) && !j.selection.Chosen
	if lacking == "" || j.spec.IsPlanned || lacksAsUsual {
		return nil
	}
	level := j.spec.Select.Level
	if level > 0 && !j.selection.ShowsTree() {
		noTree := fmt.Sprintf("--level %d shows no tree, since this input gives none of its nodes.", level)
		return []string{noTree, lacking}
	}
	return []string{lacking}
}

// checkValues is false if there is no value at all, or none for a metric that the user named.
func (j *job) checkValues() bool {
	var lacking, otherwiseEmpty []string
	for i, metric := range j.selection.Shown {
		if j.hasValue[i] || !j.selection.IsNamed(metric.Name) {
			continue
		}
		if metric.Missing == nil {
			otherwiseEmpty = append(otherwiseEmpty, metric.Name)
		} else {
			lacking = append(lacking, fmt.Sprintf("%s (lacks %s)", metric.Name, j.selection.Lacks(metric)))
		}
	}
	empty := slices.Concat(lacking, otherwiseEmpty) // a reason at the end would seem to be that of all
	switch {
	case j.rows == 0:
		j.remark(j.inputs.NoSamples())
	case j.gates != nil && !j.judgedData():
		j.advise("--fail-if judged nothing, since every row that --where keeps is a summary of other rows",
			hint.Drop("--where"))
	case empty != nil:
		j.advise("no sample has a value for "+phrase.List(empty), j.stepForAbsent())
	case !slices.Contains(j.hasValue, true):
		j.advise("no metric has a value in any sample", j.stepForAbsent())
	default:
		return true
	}
	return false
}

// advise makes a remark, with the command to try next.
func (j *job) advise(text string, next hint.Step) { j.remark(j.spec.Source.Command.Advise(text, next)) }

// stepForAbsent says what to count if a metric without a value lacks events, and otherwise how to see its numbers.
func (j *job) stepForAbsent() hint.Step {
	at := slices.Index(j.hasValue, false)
	if at < 0 || j.selection.Shown[at].Missing != nil {
		return j.selection.WhatToCount
	}
	return hint.Explain(j.selection.Shown[at].Name)
}
