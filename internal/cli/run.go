package cli

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/cli/cmdline"
	"example.com/metricc.git/internal/hotspot"
	"example.com/metricc.git/internal/job"
	"example.com/metricc.git/internal/launch"
	"example.com/metricc.git/internal/outfile"
	"example.com/metricc.git/internal/report"
	"example.com/metricc.git/internal/run"
	"example.com/metricc.git/internal/selection"
)

type runFlags struct {
	reportFlags
	spec     run.Spec
	interval int // in milliseconds
	save     string
}

func (a *app) newRun() *cobra.Command {
	f := &runFlags{}
	cmd := &cobra.Command{
		Use:   "run [flags] -- COMMAND…",
		Short: "Measure a program, and show its metrics and its bottleneck",
		Long: `Run a program under perf, and show its elapsed time, its headline metrics and the top-down tree
with the bottleneck. metricc finds the processor, chooses its catalog and plans the events.

Without hardware counters, as in most containers, perf gives only the operating system's metrics.
--tool cachegrind then simulates instructions, caches and branches, by function.

It exits with 1 if the program fails. Ctrl-C ends the program, and still reports what was counted.`,
		Example: `  metricc run -- ./prog arg
  metricc run --drill -- ./prog
  metricc run --repeat 5 --save before.counts -- ./prog
  metricc run --all-cpus --interval 1000 -m ipc -- sleep 10
  metricc run --tool cachegrind -- ./prog`,
		RunE: func(_ *cobra.Command, command []string) error { return a.run(f, command) },
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false) // the flags after the program's name are its own
	flags.BoolVar(&f.spec.Drill, "drill", false,
		"run again for each level of top-down, going down only under the bottleneck, so that little is multiplexed")
	flags.IntVar(&f.spec.Repeat, "repeat", 1, "make `N` runs; text shows their median and spread")
	flags.BoolVar(&f.spec.AllCPUs, "all-cpus", false, "count the whole machine while the program runs")
	flags.IntVar(&f.interval, "interval", 0, "print a row every `MS` milliseconds, as it arrives")
	flags.StringVar(&f.spec.Tool, "tool", run.Perf, "the `TOOL` that measures: perf, cachegrind or callgrind")
	cmdline.CompleteWith(cmd, "tool", func() []string { return []string{run.Perf, run.Cachegrind, run.Callgrind} })
	flags.StringVar(&f.save, "save", "", "also keep the counts in `FILE`, for eval and diff on any machine")
	f.registerEval(cmd)
	f.registerWhere(cmd)
	flags.Lookup("metrics").Usage = "`NAMES` of metrics or counters, separated by commas " +
		"(default the headline metrics and top-down)"
	flags.Lookup("catalog").Usage = "`CATALOG`: a built-in's name or a .toml file (default that of this machine, " +
		"or kcachegrind under Valgrind)"
	return cmd
}

func (a *app) run(f *runFlags, command []string) error {
	if len(command) == 0 {
		return errors.New("name the program to measure, as in: metricc run -- ./prog arg")
	}
	r, err := a.parseReport(&f.reportFlags, nil)
	if err != nil {
		return err
	}
	if err := a.protectFromRun(f, command[0]); err != nil {
		return err
	}
	a.catchSignals()
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, launch.PassedSignals()...)
	defer signal.Stop(signals)
	// A closed output must give an error and not end metricc, which has a program to stop and files to finish.
	brokenPipes := make(chan os.Signal, 1)
	signal.Notify(brokenPipes, syscall.SIGPIPE)
	defer signal.Stop(brokenPipes)
	a.ownsSignals.Store(true)

	spec := f.spec
	spec.Job = f.job(r)
	spec.Interval = time.Duration(f.interval) * time.Millisecond
	spec.Medians = f.format().ForPeople()
	spec.Program = launch.Program{Args: command, Stdin: a.stdin, Stdout: a.stdout, Stderr: a.stderr, Signals: signals}
	if f.needsStdoutAlone() {
		spec.Program.Stdout = a.stderr
	}
	return a.runAndSave(f, spec)
}

func (f *runFlags) job(r request) job.Spec {
	spec := job.Spec{
		Source:      r.source,
		Select:      selection.Request{Options: r.opts, Level: f.catalog.level},
		Order:       f.order,
		FailIf:      f.failIf,
		AlwaysShare: f.format().ForPeople(),
		WithTotals:  f.format().DrawsTotals(),
		WithCalls:   f.format().DrawsCalls(),
	}
	if !f.topGiven() && f.format().IsBrief() {
		spec.Order.ProfileTop = hotspot.BriefRows
	}
	return spec
}

// needsStdoutAlone reports whether the program's output would spoil a report that is meant for a file or a program.
func (f *runFlags) needsStdoutAlone() bool {
	switch f.format() {
	case report.Text:
		return false
	case report.Markdown, report.HTML:
		return f.output.isStdout()
	default:
		return true
	}
}

// protectFromRun keeps -o and --save from each other, from the program, and from what metricc reads.
func (a *app) protectFromRun(f *runFlags, program string) error {
	if f.save == "-" || f.save != "" && filepath.Clean(f.save) == filepath.Clean(f.output.path) {
		return fmt.Errorf("--save needs a file of its own, and not %s", f.save)
	}
	read := outfile.Inputs{Paths: []string{program}, Catalogs: []string{f.catalog.choice.Name}, Stdin: a.stdin}
	return errors.Join(read.ProtectFrom("-o", f.output.path), read.ProtectFrom("--save", f.save))
}

func (a *app) runAndSave(f *runFlags, spec run.Spec) error {
	var saved *outfile.File
	if f.save != "" {
		var err error
		saved, err = outfile.Create(f.save)
		if err != nil {
			return err
		}
		defer saved.Discard()
		spec.Save = saved
	}
	var outcome run.Outcome
	err := a.write(&f.output, func(out output) error {
		opts := out.WithJournal(spec.Flags())
		spec.Job.Source.Remark = opts.Remark
		err := report.Write(out, opts, func(sink analysis.Sink) error {
			var err error
			outcome, err = run.Run(spec, sink)
			return err
		})
		return answer(outcome.OK, err)
	})
	// The counts may have taken long to make, so they are kept even if evaluating them failed.
	if saved != nil && outcome.Saved {
		if err := saved.Commit(); err != nil {
			return err
		}
	}
	if outcome.Interrupted {
		return errInterrupted
	}
	return f.unlessGatesWereCut(err)
}
