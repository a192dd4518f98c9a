package cli

import (
	"math"
	"slices"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/report"
)

// A task is what a worker does with each sample. Rows that are sorted are judged first, and printed later.
type task int

const (
	judges task = 1 << iota
	prints
)

// An evalWorker evaluates batches for an evalRun.
type evalWorker struct {
	evaluator
	run     *evalRun
	task    task
	encoder report.Encoder // nil for the formats that have a writer
	caveats *caveatFinder
	valued  []bool
	pending int // of valued, how many are still false

	samples  []counts.Sample
	keys     []float64
	failures []string
	text     []byte
	rows     []*report.Row
}

func (r *evalRun) newWorker(t task) func() worker {
	return func() worker {
		return &evalWorker{
			evaluator: evaluator{selection: r.selection}, run: r, task: t, encoder: r.newEncoder(),
			caveats: newCaveatFinder(r.shown), valued: make([]bool, len(r.shown)), pending: len(r.shown),
		}
	}
}

func (w *evalWorker) prepare(samples []counts.Sample) error {
	w.samples, w.keys, w.failures, w.text, w.rows, w.caveats.found = samples, w.keys[:0], nil, w.text[:0], nil, nil
	for i := range samples {
		row, err := w.evaluate(&samples[i])
		if err != nil {
			return err
		}
		if w.task&judges != 0 {
			w.judge(row)
		}
		if w.task&prints == 0 {
			continue
		}
		if w.encoder == nil {
			w.rows = append(w.rows, cloneRow(row))
			continue
		}
		if w.text = w.encoder.AppendRow(w.text, row); w.run.output.format == "csv" {
			w.caveats.findNotes(row)
		}
	}
	return nil
}

func (w *evalWorker) judge(row *report.Row) {
	for i := 0; w.pending > 0 && i < len(row.Results); i++ {
		if !w.valued[i] && !math.IsNaN(row.Results[i].Value) {
			w.valued[i] = true
			w.pending--
		}
	}
	w.caveats.findViolations(row)
	for _, g := range w.run.gates {
		if reason := g.judge(row.Labels, w.report.Results); reason != "" {
			w.failures = append(w.failures, reason)
		}
	}
	if key := 0.0; w.task == judges {
		if w.run.key >= 0 {
			key = w.report.Results[w.run.key].Value
		}
		w.keys = append(w.keys, key)
	}
}

func (w *evalWorker) commit() error {
	r := w.run
	if w.task&judges != 0 {
		if err := w.commitJudged(); err != nil {
			return err
		}
	}
	defer r.said.add(w.caveats.found)
	if slices.Contains(r.header.Labels, "time") { // a series may never end
		defer r.failures.say()
	}
	r.coverage = min(r.coverage, w.caveats.coverage)
	switch {
	case w.task&prints == 0 || len(w.samples) == 0:
		return nil
	case w.encoder == nil:
		return r.writer.Write(w.rows)
	}
	_, err := r.out.Write(w.text)
	return err
}

func (w *evalWorker) commitJudged() error {
	r := w.run
	r.rows += len(w.samples)
	r.failures.add(w.failures...)
	for i, valued := range w.valued {
		r.valued[i] = r.valued[i] || valued
	}
	for i, key := range w.keys {
		if err := r.ranking.add(key, &w.samples[i]); err != nil {
			return err
		}
	}
	for i := 0; r.totals != nil && i < len(w.samples); i++ {
		if err := r.totals.Add(&w.samples[i]); err != nil {
			return err
		}
	}
	if len(w.samples) == 0 || r.warned || r.output.format == "json" {
		return nil
	}
	for i, label := range w.samples[len(w.samples)-1].Labels {
		if (i >= len(r.header.Labels) || r.header.Labels[i] != label.Name) && !slices.Contains(r.header.Labels, label.Name) {
			r.remark("the label %s came after the table began, so it has no column; --format json has it", label.Name)
			r.warned = true
		}
	}
	return nil
}
