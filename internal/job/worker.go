package job

import (
	"math"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/gate"
	"example.com/metricc.git/internal/selection"
	"example.com/metricc.git/internal/source"
)

// A pass says what the workers do with each sample.
type pass struct {
	judges   bool // tries the gates and the invariants, and adds it to the totals
	ranks    bool // offers it to the ranking
	delivers bool // hands its row to the sink
}

// A worker evaluates batches of samples for a job.
type worker struct {
	pass
	job         *job
	evaluator   *selection.Evaluator
	buffer      analysis.Buffer      // nil unless it delivers
	valueBuffer analysis.ValueBuffer // buffer again, if values are all that most rows need; or nil
	violations  *analysis.CaveatFinder
	valueless   []int // the shown metrics for which it has seen no value yet
	operands    []catalog.Result

	// These describe the batch that is prepared but not yet committed.
	samples  []counts.Sample
	keys     []float64 // to rank the samples by
	valued   []int     // the metrics that had their first value
	failures []failure
}

func (j *job) workers(p pass) func() source.Worker {
	return func() source.Worker {
		w := &worker{
			pass:       p,
			job:        j,
			evaluator:  j.selection.NewEvaluator(),
			violations: analysis.NewCaveatFinder(j.selection.Shown),
		}
		for i := range j.selection.Shown {
			w.valueless = append(w.valueless, i)
		}
		if p.delivers {
			w.buffer = j.sink.NewBuffer()
		}
		if j.gates == nil { // a gate needs the report of every row
			w.valueBuffer, _ = w.buffer.(analysis.ValueBuffer)
		}
		return w
	}
}

func (w *worker) Prepare(samples []counts.Sample) error {
	w.samples = samples
	w.keys = w.keys[:0]
	w.valued = nil
	w.failures = nil
	for len(samples) > 0 {
		// The first sample settles the program, and those after it that are alike may go by columns.
		if err := w.prepareRow(&samples[0]); err != nil {
			return err
		}
		var err error
		samples, err = w.prepareBlocks(samples[1:])
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *worker) prepareRow(sample *counts.Sample) error {
	row, err := w.evaluator.Evaluate(sample)
	if err != nil {
		return err
	}
	if w.judges {
		w.noticeValues(row)
		w.violations.FindViolations(row)
		w.tryGates(sample)
	}
	if w.ranks {
		w.keys = append(w.keys, w.sortKey())
	}
	if w.delivers {
		w.buffer.Add(row)
	}
	return nil
}

// prepareBlocks takes as many of the first samples by columns as it can, and returns the rest.
// Only a sample that may have something new to say goes through prepareRow.
func (w *worker) prepareBlocks(samples []counts.Sample) (rest []counts.Sample, err error) {
	if w.valueBuffer == nil {
		return samples, nil
	}
	for {
		block := w.evaluator.EvaluateBlock(samples)
		if block == nil {
			return samples, nil
		}
		for i := range block.Len() {
			if block.IsFamiliar(i) {
				w.valueBuffer.AddValues(samples[i].Labels, block.Values(i))
				continue
			}
			if err := w.prepareRow(&samples[i]); err != nil {
				return nil, err
			}
		}
		samples = samples[block.Len():]
	}
}

func (w *worker) noticeValues(row *analysis.Row) {
	w.valueless = slices.DeleteFunc(w.valueless, func(metric int) bool {
		hasValue := !math.IsNaN(row.Results[metric].Value)
		if hasValue {
			w.valued = append(w.valued, metric)
		}
		return hasValue
	})
}

func (w *worker) tryGates(sample *counts.Sample) {
	results := w.evaluator.Results()
	for _, g := range w.job.gates {
		w.operands = w.operands[:0]
		for _, index := range g.indexes {
			w.operands = append(w.operands, results[index])
		}
		verdict := g.Judge(w.operands)
		if verdict != gate.Passes {
			w.failures = append(w.failures, newFailure(sample, g.Describe(verdict, sample.Labels, w.operands)))
		}
	}
}

// sortKey is the same for all samples under --top without --sort, so the first ones are kept.
func (w *worker) sortKey() float64 {
	if w.job.sortIndex == unsorted {
		return 0
	}
	return w.evaluator.Results()[w.job.sortIndex].Value
}

func (w *worker) Commit() error {
	j := w.job
	if w.judges {
		if err := w.commitJudged(); err != nil {
			return err
		}
	}
	for i, key := range w.keys {
		if err := j.ranking.add(key, &w.samples[i]); err != nil {
			return err
		}
	}
	if w.delivers {
		if err := w.buffer.Flush(); err != nil {
			return err
		}
	}
	j.violations.Say(w.violations.Take())
	if j.header.Moment != "" { // a series may never end, so its failures cannot wait
		j.failures.Say(j.remark)
	}
	return nil
}

func (w *worker) commitJudged() error {
	j := w.job
	j.rows += len(w.samples)
	j.addFailures(w.failures)
	j.noticeData(w.samples)
	for _, metric := range w.valued {
		j.hasValue[metric] = true
	}
	if j.sum == nil {
		return nil
	}
	for i := range w.samples {
		if err := j.sum.Add(&w.samples[i]); err != nil {
			return err
		}
	}
	return nil
}
