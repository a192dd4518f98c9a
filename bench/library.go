package main

import (
	"fmt"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"github.com/casbin/govaluate"
	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/vm"

	"example.com/metricc.git/catalog"
)

// perRow times a function that takes all the cached rows, in nanoseconds a row.
func perRow(all func()) func() (float64, error) {
	return func() (float64, error) {
		start, passes := time.Now(), 0
		for ; time.Since(start) < 200*time.Millisecond; passes++ {
			all()
		}
		return float64(time.Since(start).Nanoseconds()) / float64(passes*cachedRows), nil
	}
}

func (s *session) library() error {
	fmt.Printf("\nOne thread, %d metrics over %d counters, %d cached rows\n", len(s.metrics), len(s.events), cachedRows)
	contenders, err := s.ownContenders()
	if err != nil {
		return err
	}
	for _, peer := range []struct {
		name    string
		compile compiler
	}{{"expr-lang", compileExpr}, {"cel-go", compileCEL}, {"govaluate", compileGovaluate}} {
		c, err := s.interpreted(peer.name, peer.compile)
		if err != nil {
			return fmt.Errorf("%s: %w", peer.name, err)
		}
		contenders = append(contenders, c)
	}
	native, err := s.nativeContenders()
	if err != nil {
		return err
	}
	contenders = append(contenders, native...)
	times, err := race(s.rounds, contenders)
	if err != nil {
		return err
	}
	for _, c := range contenders {
		fmt.Printf("  %-22s %9.1f ns a row  %7.1fx expr-lang\n", c.name, times[c.name], times["expr-lang"]/times[c.name])
	}
	out := make([]float64, 0, len(s.metrics))
	fmt.Printf("  Eval allocates %v times, and takes %.2fx the time of straight-line Go\n",
		testing.AllocsPerRun(100, func() { s.program.Eval(out, s.counts[0]) }), times["Eval"]/times["straight-line Go"])
	fmt.Printf("  Eval on %d CPUs does %.2fx the rows of one\n", runtime.NumCPU(), times["Eval"]/times["Eval on all CPUs"])
	if times["C"] > 0 {
		fmt.Printf("  EvalColumns takes %.2fx the time of C\n", times["EvalColumns"]/times["C"])
	}
	return nil
}

func (s *session) ownContenders() ([]contender, error) {
	columns, results := make([][]float64, len(s.events)), make([][]float64, len(s.metrics))
	for _, row := range s.counts {
		for i, count := range row {
			columns[i] = append(columns[i], count)
		}
	}
	for i := range results {
		results[i] = make([]float64, cachedRows)
	}
	s.program.EvalColumns(results, columns)
	var byRow []float64
	for row := range cachedRows {
		for _, column := range results {
			byRow = append(byRow, column[row])
		}
	}
	evalAll := func() {
		out := make([]float64, 0, len(s.metrics))
		for _, row := range s.counts {
			s.program.Eval(out, row)
		}
	}
	var report catalog.Report
	return []contender{
		{"Eval", perRow(evalAll)},
		{"Eval on all CPUs", func() (float64, error) {
			times := make([]float64, runtime.NumCPU())
			var group sync.WaitGroup
			for i := range times {
				group.Go(func() { times[i], _ = perRow(evalAll)() })
			}
			group.Wait()
			return slices.Max(times) / float64(len(times)), nil
		}},
		{"EvalColumns", perRow(func() { s.program.EvalColumns(results, columns) })},
		{"ReportInto", perRow(func() {
			for _, row := range s.counts {
				s.program.ReportInto(&report, catalog.Reading{Counts: row})
			}
		})},
	}, agree(s.values(), byRow)
}

// A compiler prepares a formula for a peer that reads its variables from a map.
type compiler func(formula string, variables map[string]any) (func() (any, error), error)

func (s *session) interpreted(name string, compile compiler) (contender, error) {
	variables := map[string]any{}
	var events, metrics []string
	for i := range s.events {
		events = append(events, fmt.Sprint("e", i))
		variables[events[i]] = 0.0
	}
	formulas := make([]func() (any, error), len(s.roots))
	for i, root := range s.roots {
		var err error
		if formulas[i], err = compile(s.translate(root, language{event: "e%d", metric: "m%d", number: "%s"}), variables); err != nil {
			return contender{}, err
		}
		metrics = append(metrics, fmt.Sprint("m", i))
		variables[metrics[i]] = 0.0
	}
	var values []float64
	var failure error
	all := func() {
		values = values[:0]
		for _, row := range s.counts {
			for i, count := range row {
				variables[events[i]] = count
			}
			for i, formula := range formulas {
				result, err := formula()
				v, ok := result.(float64)
				if err != nil || !ok {
					failure = fmt.Errorf("%s gave %v: %w", s.metrics[i], result, err)
				}
				variables[metrics[i]], values = result, append(values, v)
			}
		}
	}
	if all(); failure != nil {
		return contender{}, failure
	}
	return contender{name, perRow(all)}, agree(s.values(), values)
}

// compileExpr takes expr-lang at its fastest: a typed map and one reused VM.
func compileExpr(formula string, variables map[string]any) (func() (any, error), error) {
	program, err := expr.Compile(formula, expr.Env(variables))
	var machine vm.VM
	return func() (any, error) { return machine.Run(program, variables) }, err
}

func compileCEL(formula string, variables map[string]any) (func() (any, error), error) {
	function := func(name string, f func(a, b types.Double) types.Double) cel.EnvOption {
		return cel.Function(name, cel.Overload(name+"_double", []*cel.Type{cel.DoubleType, cel.DoubleType}, cel.DoubleType,
			cel.BinaryBinding(func(a, b ref.Val) ref.Val { return f(a.(types.Double), b.(types.Double)) })))
	}
	options := []cel.EnvOption{
		function("min", func(a, b types.Double) types.Double { return min(a, b) }),
		function("max", func(a, b types.Double) types.Double { return max(a, b) }),
	}
	for name := range variables {
		options = append(options, cel.Variable(name, cel.DoubleType))
	}
	env, err := cel.NewEnv(options...)
	if err != nil {
		return nil, err
	}
	tree, issues := env.Compile(formula)
	if issues.Err() != nil {
		return nil, issues.Err()
	}
	program, err := env.Program(tree, cel.EvalOptions(cel.OptOptimize))
	return func() (any, error) {
		result, _, err := program.Eval(variables)
		if err != nil {
			return nil, err
		}
		return result.Value(), nil
	}, err
}

func compileGovaluate(formula string, variables map[string]any) (func() (any, error), error) {
	program, err := govaluate.NewEvaluableExpressionWithFunctions(formula, map[string]govaluate.ExpressionFunction{
		"min": func(args ...any) (any, error) { return min(args[0].(float64), args[1].(float64)), nil },
		"max": func(args ...any) (any, error) { return max(args[0].(float64), args[1].(float64)), nil },
	})
	return func() (any, error) { return program.Evaluate(variables) }, err
}
