// Package gbench reads the JSON and the CSV of Google Benchmark.
//
// Both have a row for each repetition of each benchmark, with the times of one
// iteration in the row's own unit, and the benchmark's counters. json.go and csv.go
// turn them into rows. The tool's aggregates, such as the mean, are rows too, and are
// left out. Only newer JSON marks them, so otherwise their names tell (aggregates.go).
//
// The CSV is also a plain table. A command that uses it as one is left to package csv (see [Judge]).
package gbench

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/input/format"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/input/suite"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/list"
)

// The names that the keys of the JSON and the columns of the CSV share.
const (
	keyName       = "name"
	keyIterations = "iterations"
	keyRealTime   = "real_time"
	keyCPUTime    = "cpu_time"
	keyTimeUnit   = "time_unit"
	keyLabel      = "label"
	keyError      = "error_occurred"
	keyMessage    = "error_message"
)

// Judge matches Google Benchmark's JSON. It matches its CSV too, unless the command uses that as a plain table.
func Judge(head format.Head, ctx *record.Context) format.Match {
	header := findHeader(head.Text)
	switch {
	case header == nil:
		return dialect.Match(head, readJSON)
	case !head.Chosen && usesPlainTable(header.columns, ctx):
		return format.Match{}
	}
	// If perf's counts follow, their judge is as sure, and wins. A plain table would not wait for them either.
	return format.Match{Confidence: format.Certain, Open: header.read}
}

// A row is one repetition of a benchmark, or an aggregate of them.
type row struct {
	name       string
	iterations float64 // 0 if the row has none
	realTime   float64 // of one iteration, in timeUnit; NaN if the row has none
	cpuTime    float64
	timeUnit   string
	counters   []suite.Value

	outcome suite.Outcome
	reason  string

	isMarked    bool   // the file says whether it is an aggregate
	aggregateOf string // the name of the benchmark, if it is one
}

func newRow() row { return row{realTime: math.NaN(), cpuTime: math.NaN()} }

// check refuses a row that should have a measurement, and lacks a part of it.
func (r *row) check() error {
	switch {
	case r.name == "":
		return errors.New("a row has no name")
	case r.outcome != suite.Measured || r.aggregateOf != "" || r.isComplexity():
		return nil
	case r.iterations < 1 || math.IsNaN(r.iterations):
		return fmt.Errorf("the benchmark %s has no number of iterations", record.Excerpt(r.name))
	case r.timeUnit != "" && eventname.PerSecond(r.timeUnit) == 0:
		return fmt.Errorf("the benchmark %s has the time unit %s, and not ns, us, ms or s",
			record.Excerpt(r.name), record.Excerpt(r.timeUnit))
	}
	return nil
}

// addCounter adds a value that is none of the usual ones.
func (r *row) addCounter(name string, number float64) {
	value := suite.Value{Kind: suite.Other, Name: name, Number: number}
	switch {
	case name == "allocs_per_iter": // from a MemoryManager
		value.Kind = suite.Cost
		value.Name = eventname.Allocations
	case eventname.CostOf(name) == eventname.AllocatedBytes, eventname.CostOf(name) == eventname.Allocations:
		value.Kind = suite.Cost
		value.Name = eventname.CostOf(name)
	case strings.HasSuffix(name, eventname.PerOpSuffix):
		value.Kind = suite.PerOp
		value.Name = strings.TrimSuffix(name, eventname.PerOpSuffix)
	}
	r.counters = append(r.counters, value)
}

// A table is the rows of one input.
type table struct {
	ctx       *record.Context
	rows      []row
	size      suite.Size
	setup     []record.Setting
	keepsName bool // the rows have the label name too
}

func (t *table) add(r row) error {
	if err := t.size.Add(len(r.counters)); err != nil {
		return err
	}
	t.rows = append(t.rows, r)
	return r.check()
}

// source returns a record for each repetition.
func (t *table) source() (*record.Source, error) {
	markAggregates(t.rows)
	hasRuns := map[string]bool{} // by the name of a benchmark
	for _, r := range t.rows {
		if r.aggregateOf == "" {
			hasRuns[r.name] = true
		}
	}
	const remedy = "as with --benchmark_report_aggregates_only; record the repetitions too"
	if len(hasRuns) == 0 && len(t.rows) > 0 {
		return nil, errors.New("there are only aggregates such as the mean, " + remedy)
	}
	var results []suite.Result
	isReported := map[string]bool{}
	for i := range t.rows {
		r := &t.rows[i]
		if r.aggregateOf == "" {
			results = append(results, t.resultOf(r))
			continue
		}
		if hasRuns[r.aggregateOf] || isReported[r.aggregateOf] || r.isComplexity() {
			continue
		}
		isReported[r.aggregateOf] = true
		results = append(results, suite.Result{
			Labels:  t.labelsOf(r.aggregateOf),
			Outcome: suite.Lost,
			Reason:  "there are only its aggregates, " + remedy,
		})
	}
	return suite.Build(t.ctx, results, t.setup)
}

func (t *table) labelsOf(name string) []record.Label {
	labels := []record.Label{{Name: label.Benchmark, Value: name}}
	if t.keepsName {
		labels = append(labels, record.Label{Name: keyName, Value: name})
	}
	return labels
}

func (t *table) resultOf(r *row) suite.Result {
	result := suite.Result{Labels: t.labelsOf(r.name), Outcome: r.outcome, Reason: r.reason}
	if r.outcome != suite.Measured {
		return result
	}
	perSecond := 1e9 // the oldest versions give no unit
	if r.timeUnit != "" {
		perSecond = eventname.PerSecond(r.timeUnit)
	}
	result.Operations = r.iterations
	result.Values = slices.Concat([]suite.Value{
		{Kind: suite.Cost, Name: eventname.WallTime, Number: r.realTime / perSecond},
		{Kind: suite.Cost, Name: eventname.CPUTime, Number: r.cpuTime / perSecond},
	}, r.counters)
	// A formula may use these two as the file has them.
	if t.isAskedFor(keyRealTime) {
		result.Values = append(result.Values, suite.Value{Kind: suite.Level, Name: keyRealTime, Number: r.realTime})
	}
	if t.isAskedFor(keyIterations) {
		result.Values = append(result.Values, suite.Value{Kind: suite.Level, Name: keyIterations, Number: r.iterations})
	}
	return result
}

func (t *table) isAskedFor(name string) bool {
	return list.ContainsFold(t.ctx.Request.Names, name)
}

// setMachine records what tells machines apart. Google Benchmark does not name the CPU,
// and the frequency that it gives is that of one moment. cpus is 0 if it is not known.
func (t *table) setMachine(cpus int, caches []string) {
	t.setup = nil
	if cpus > 0 {
		t.setup = append(t.setup, record.Hardware("number of CPUs", fmt.Sprint(cpus)))
	}
	if len(caches) > 0 {
		t.setup = append(t.setup, record.Hardware("CPU caches", strings.Join(caches, ", ")))
	}
}
