package cli

import (
	"io"

	"github.com/spf13/cobra"

	metricc "example.com/metricc.git"
)

func (a *app) newEval() *cobra.Command {
	f := &reportFlags{}
	cmd := &cobra.Command{
		Use:   "eval [FILE…]",
		Short: "Compute metrics from counts",
		Long: `Compute metrics from the counts in the files, or on standard input.

It reads CSV and the output of perf stat, Callgrind, Cachegrind, LIKWID, VTune, PAPI and pfmon, the
profiles of perf record, perf script, pprof and flame graph tools, and the benchmark results of Go,
Google Benchmark, JMH and hyperfine. Each may be plain or gzipped.

Each row, interval, CPU or function of the input is one sample, and gives one row of results. The
labels of a sample, such as cpu or time, say which one it is. The formulas come from a catalog;
'metricc list' shows the built-in ones.`,
		Example: `  metricc eval -c ivybridge -g dcache counts.csv
  perf stat -I 1000 -x, -a 2>&1 | metricc eval -m ipc
  metricc eval --by file callgrind.out.1234
  metricc eval --callers malloc perf.data
  metricc eval --counts cycles=200,instructions=300 --fail-if 'ipc < 1'`,
		RunE: func(_ *cobra.Command, paths []string) error { return a.eval(f, paths) },
	}
	f.registerEval(cmd)
	f.registerWhere(cmd)
	f.allowParamLabels(cmd)
	f.registerReading(cmd)
	f.registerDelta(cmd)
	f.registerCounts(cmd)
	return cmd
}

func (a *app) eval(f *reportFlags, paths []string) error {
	err := a.withLibraryCall(f, paths, func(w io.Writer, inputs []metricc.Input, opts *metricc.Options) error {
		return answer(metricc.Eval(w, inputs, opts))
	})
	return f.unlessGatesWereCut(err)
}
