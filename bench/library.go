package main

import (
	"fmt"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"example.com/metricc.git/catalog"
)

// The contenders that the summary compares.
const (
	evalName         = "Eval"
	parallelEvalName = "Eval on all CPUs"
	evalColumnsName  = "EvalColumns"
	paddedName       = "EvalColumns, padded"
	exprLangName     = "expr-lang"
	straightGoName   = "straight-line Go"
	cName            = "C"
	straightCName    = "straight-line C"
	exportedGoName   = "export --to go"
	exportedCName    = "export --to c"
)

// minMeasuringTime is how long the cached rows are evaluated over and over, for one measurement.
const minMeasuringTime = 200 * time.Millisecond

// nanosecondsPerRow times a function that evaluates all the cached rows.
func nanosecondsPerRow(evalAll func()) float64 {
	start := time.Now()
	passes := 0
	for time.Since(start) < minMeasuringTime {
		evalAll()
		passes++
	}
	return float64(time.Since(start).Nanoseconds()) / float64(passes*cachedRows)
}

// onOneCPU returns a contender that is measured in nanoseconds a row.
func onOneCPU(name string, evalAll func()) contender {
	return contender{name: name, measure: func() (float64, error) { return nanosecondsPerRow(evalAll), nil }}
}

// onAllCPUs is like onOneCPU, but runs a copy on each CPU. Its time is the slowest copy's, divided among the copies.
func onAllCPUs(name string, evalAll func()) contender {
	measure := func() (float64, error) {
		times := make([]float64, runtime.NumCPU())
		var group sync.WaitGroup
		for i := range times {
			group.Go(func() { times[i] = nanosecondsPerRow(evalAll) })
		}
		group.Wait()
		return slices.Max(times) / float64(len(times)), nil
	}
	return contender{name: name, measure: measure}
}

// library times the evaluation of rows that are already in memory.
func (s *suite) library() error {
	fmt.Printf("\nOne thread, %d metrics over %d counters, %d cached rows\n", len(s.metrics), len(s.events), cachedRows)
	own, err := s.ownContenders()
	if err != nil {
		return err
	}
	interpreted, err := s.interpretedContenders()
	if err != nil {
		return err
	}
	native, err := s.nativeContenders()
	if err != nil {
		return err
	}
	exported, err := s.exportedContenders()
	if err != nil {
		return err
	}
	contenders := slices.Concat(own, interpreted, native, exported)
	times, err := race(s.rounds, contenders)
	if err != nil {
		return err
	}

	for _, c := range contenders {
		speedup := times[exprLangName] / times[c.name]
		fmt.Printf("  %-22s %9.1f ns a row  %7.1fx expr-lang\n", c.name, times[c.name], speedup)
	}
	out := make([]float64, 0, len(s.metrics))
	allocations := testing.AllocsPerRun(100, func() { s.program.Eval(out, s.counts[0]) })
	fmt.Printf("  Eval allocates %v times, and takes %.2fx the time of straight-line Go\n",
		allocations, times[evalName]/times[straightGoName])
	fmt.Printf("  Eval on %d CPUs does %.2fx the rows of one\n",
		runtime.NumCPU(), times[evalName]/times[parallelEvalName])
	fmt.Printf("  %s takes %.2fx the time of straight-line Go\n",
		exportedGoName, times[exportedGoName]/times[straightGoName])
	if cTime, ok := times[straightCName]; ok {
		fmt.Printf("  %s takes %.2fx the time of straight-line C\n", exportedCName, times[exportedCName]/cTime)
	}
	if cTime, ok := times[cName]; ok {
		fmt.Printf("  EvalColumns takes %.2fx the time of C, and %.2fx with its columns padded as C's are\n",
			times[evalColumnsName]/cTime, times[paddedName]/cTime)
	}
	return nil
}

// ownContenders returns metricc's ways to evaluate, after checking that EvalColumns agrees with Eval.
func (s *suite) ownContenders() ([]contender, error) {
	columns := transpose(s.counts)
	results := make([][]float64, len(s.metrics))
	for i := range results {
		results[i] = make([]float64, cachedRows)
	}
	evalColumns := func() { s.program.EvalColumns(results, columns) }
	evalColumns()
	if err := agree(s.values(), slices.Concat(transpose(results)...)); err != nil {
		return nil, err
	}
	paddedResults := padded(results)
	paddedColumns := padded(columns)

	evalRows := func() {
		out := make([]float64, 0, len(s.metrics))
		for _, row := range s.counts {
			s.program.Eval(out, row)
		}
	}
	var report catalog.Report
	reportRows := func() {
		for _, row := range s.counts {
			s.program.ReportInto(&report, catalog.Reading{Counts: row})
		}
	}
	return []contender{
		onOneCPU(evalName, evalRows),
		onAllCPUs(parallelEvalName, evalRows),
		onOneCPU(evalColumnsName, evalColumns),
		onOneCPU(paddedName, func() { s.program.EvalColumns(paddedResults, paddedColumns) }),
		onOneCPU("ReportInto", reportRows),
	}, nil
}

// padded copies columns to one array, with a cache line between them as in the C program.
// Columns of cachedRows that are allocated one by one all start in the same set of the cache.
func padded(columns [][]float64) [][]float64 {
	const valuesPerCacheLine = 8
	const stride = cachedRows + valuesPerCacheLine
	memory := make([]float64, len(columns)*stride)
	copies := make([][]float64, len(columns))
	for i, column := range columns {
		copies[i] = memory[i*stride:][:cachedRows]
		copy(copies[i], column)
	}
	return copies
}

func transpose(rows [][]float64) [][]float64 {
	columns := make([][]float64, len(rows[0]))
	for _, row := range rows {
		for i, value := range row {
			columns[i] = append(columns[i], value)
		}
	}
	return columns
}
