// Package run measures a program and evaluates its counts, in one step.
//
// It reads the host, plans the events of the selected metrics for it, has package
// launch run the program, and gives the tool's output to package job, just as eval
// would read it from a file. So counts that are saved give the same values later.
//
// perf counts the whole run, unless the job asks where in the program the cost lies. Then it samples.
package run

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"time"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/gate"
	"example.com/metricc.git/internal/host"
	"example.com/metricc.git/internal/job"
	"example.com/metricc.git/internal/launch"
	"example.com/metricc.git/internal/measure"
	"example.com/metricc.git/internal/phrase/flaglist"
	"example.com/metricc.git/internal/phrase/hint"
	"example.com/metricc.git/internal/profile"
	"example.com/metricc.git/internal/repeats"
	"example.com/metricc.git/internal/saved"
)

// The tools that can measure.
const (
	Perf       = "perf"
	Cachegrind = "cachegrind"
	Callgrind  = "callgrind"
)

// minInterval is the shortest that every version of perf takes.
const minInterval = 10 * time.Millisecond

// A Spec says what to measure. Remarks go to Job.Source.Remark.
type Spec struct {
	Job     job.Spec // what to compute and to judge; its Source names no input
	Program launch.Program

	Tool     string
	Drill    bool
	Repeat   int
	AllCPUs  bool
	Interval time.Duration

	Medians bool      // report the median and the spread of the repeats, and not each of them
	Save    io.Writer // takes the counts as a file for eval; it may be nil
}

// Flags returns the flags that say how the counts are made, and then those of the job.
func (s *Spec) Flags() flaglist.List {
	var flags flaglist.List
	flags.Add("--tool", s.Tool)
	flags.AddIf("--drill", s.Drill)
	flags.AddIf("--all-cpus", s.AllCPUs)
	if s.Repeat > 1 {
		flags.AddNumber("--repeat", s.Repeat)
	}
	flags.AddNumber("--interval", int(s.Interval.Milliseconds()))
	return append(flags, s.Job.Flags()...)
}

// An Outcome is what a run means for the exit code.
type Outcome struct {
	OK          bool // the program succeeded, the gates passed and the metrics have values; if not, a remark says why
	Interrupted bool
	Saved       bool // the whole file has been written to Spec.Save
}

// A runner is one use of the verb.
type runner struct {
	Spec
	host         *host.Host // nil under Valgrind, which simulates its own machine
	catalog      *catalog.Catalog
	params       map[string]float64 // to evaluate with
	metrics      []string           // that were planned, over all runs
	stdinAt      int64              // where standard input began, if it is a file
	savedCatalog saved.Catalog
	stackSink    analysis.StackSink // nil unless the format has stacks in place of rows
	request      profile.Request    // what the job asks of a profile
	isSampled    bool               // the run is under perf record, and not perf stat

	runs        int
	exit        launch.Exit // of the last run
	droppedLast bool        // its counts are left out
	interrupted bool
	isSaved     bool
	lacksNamed  bool // a metric that the user named cannot be measured here
}

// Run measures the program, and hands the result to sink.
func Run(spec Spec, sink analysis.Sink) (Outcome, error) {
	r := &runner{Spec: spec}
	r.stackSink, _ = sink.(analysis.StackSink)
	var err error
	r.request, err = r.profileRequest()
	if err != nil {
		return Outcome{}, err
	}
	r.isSampled = r.needsSamples()
	if err := r.check(); err != nil {
		return Outcome{}, err
	}
	if err := r.chooseCatalog(); err != nil {
		return Outcome{}, err
	}
	if err := r.describeCatalog(); err != nil {
		return Outcome{}, err
	}
	first, err := r.planFirst()
	if err != nil || first == nil {
		return Outcome{}, err
	}
	if !r.mayGoOn() {
		return Outcome{Interrupted: true}, nil
	}
	var ok bool
	switch {
	case r.isSampled:
		ok, err = r.sampleAndReport(first, sink)
	case r.Interval > 0 && r.Repeat == 1:
		ok, err = r.follow(first, sink)
	default:
		ok, err = r.measureAndReport(first, sink)
	}
	if why := r.whyUnfinished(); why != "" {
		r.remark(why)
	}
	ok = ok && r.exit.Failure == "" && !r.lacksNamed
	return Outcome{OK: ok, Interrupted: r.interrupted, Saved: r.isSaved}, err
}

func (r *runner) remark(text string) { r.Job.Source.Remark(text) }

// check finds what faults it can before the program has spent its time.
func (r *runner) check() error {
	needsPerf := r.Drill || r.AllCPUs || r.Interval > 0 || r.Repeat > 1 || r.Job.Select.Level > 0
	switch {
	case r.Tool != Perf && r.Tool != Cachegrind && r.Tool != Callgrind:
		err := fmt.Errorf("unknown --tool %q; there are perf, cachegrind and callgrind", r.Tool)
		return hint.With(err, hint.Choose("--tool", r.Tool, []string{Perf, Cachegrind, Callgrind}))
	case r.Repeat < 1:
		return hint.With(errors.New("--repeat must be at least 1"), hint.Drop("--repeat"))
	case r.Interval != 0 && r.Interval < minInterval:
		err := fmt.Errorf("--interval must be at least %d milliseconds", minInterval.Milliseconds())
		return hint.With(err, hint.Set("try", "--interval", fmt.Sprint(minInterval.Milliseconds())))
	case r.Tool != Perf && needsPerf:
		err := errors.New("--level, --drill, --repeat, --all-cpus and --interval need --tool perf; " +
			"Valgrind simulates one program, and gives the same counts each time")
		return hint.With(err, hint.Drop("--level", "--drill", "--repeat", "--all-cpus", "--interval"))
	case r.Drill && !r.isSampled && (r.Repeat > 1 || r.Interval > 0 || r.Job.Source.Sums()):
		err := errors.New("--drill makes one run for each level, so it cannot be used with " +
			"--repeat, --interval, --by, --total or --merge")
		return hint.With(err, hint.Drop("--drill"))
	case r.request.Overlaps() && r.Tool == Cachegrind:
		err := errors.New("--inclusive, --callers and --callees need calls, which Cachegrind does not record; " +
			"use --tool callgrind or perf")
		return hint.With(err, hint.Set("try", "--tool", Callgrind))
	}
	if err := r.checkJob(); err != nil {
		return err
	}
	if err := r.Program.Check(); err != nil {
		return err
	}
	if r.Tool == Perf {
		return launch.FindPerf()
	}
	_, err := launch.FindValgrind()
	return err
}

// checkJob finds the faults that evaluating the counts would find too late.
func (r *runner) checkJob() error {
	if err := r.Job.Source.Check(); err != nil {
		return err
	}
	if r.stackSink != nil {
		if err := r.Job.Stacks().Check(r.stackSink); err != nil {
			return err
		}
	}
	if err := gate.Check(r.Job.FailIf); err != nil {
		return err
	}
	if r.isSampled {
		return r.checkSampling()
	}
	return r.checkLabels()
}

// measureAndReport makes all the runs first, so that the report does not mix with the program's output.
func (r *runner) measureAndReport(first *step, sink analysis.Sink) (bool, error) {
	var counts bytes.Buffer
	var err error
	if r.Drill {
		err = r.drill(first, &counts)
		sink = repeats.Levels(sink)
	} else {
		err = r.repeat(first, &counts)
	}
	if err != nil {
		return false, err
	}
	if err := r.save(counts.Bytes()); err != nil {
		return false, err
	}
	if r.Medians && r.Repeat > 1 && r.Interval == 0 && r.Job.Order.Sort == "" && r.Job.Order.Top == 0 {
		sink = repeats.Medians(sink)
	}
	return job.Run(r.jobFor(io.MultiReader(bytes.NewReader(r.notes()), &counts)), sink)
}

func (r *runner) repeat(s *step, counts *bytes.Buffer) error {
	for r.runs < r.Repeat && r.mayGoOn() {
		if err := r.measureOrDrop(s, counts); err != nil {
			return err
		}
	}
	return nil
}

func (r *runner) mayGoOn() bool {
	r.interrupted = r.interrupted || r.Program.TakeInterrupt()
	return r.exit.Failure == "" && !r.interrupted
}

// follow reports each interval while the program still runs.
func (r *runner) follow(s *step, sink analysis.Sink) (bool, error) {
	fromPerf, toJob := io.Pipe()
	var counts io.Writer = toJob
	var kept bytes.Buffer // the saved file starts with how the run ended
	if r.Save != nil {
		counts = io.MultiWriter(&kept, toJob)
	}
	abort := make(chan struct{})
	r.Program.Abort = abort
	spec := r.jobFor(io.MultiReader(bytes.NewReader(r.notes()), fromPerf))
	measured := make(chan error, 1)
	go func() {
		err := r.measure(s, counts)
		toJob.CloseWithError(err)
		measured <- err
	}()
	ok, jobErr := job.Run(spec, sink)
	if jobErr != nil { // as when `head` has closed the output
		close(abort)
	}
	_, _ = io.Copy(io.Discard, fromPerf) // its fault comes from measure
	measureErr := <-measured
	if measureErr != nil {
		return false, measureErr
	}
	if err := r.save(kept.Bytes()); err != nil {
		return false, err
	}
	if jobErr != nil {
		r.exit = launch.Exit{} // it was ended from here
	}
	return ok, jobErr
}

// jobFor returns the job that evaluates the counts.
func (r *runner) jobFor(counts io.Reader) job.Spec {
	spec := r.Job
	spec.Source.Stdin = counts
	spec.Source.StdinName = r.commandLine()
	spec.Source.Watch = nil
	spec.Select.Params = r.params
	spec.Select.Default = r.metrics
	spec.IsPlanned = true
	if r.Drill { // the level must not add the nodes that the runs passed by
		spec.Select.Level = 0
		spec.Select.Extra = r.metrics
	}
	if r.showsClock() {
		spec.Select.Extra = []string{measure.SampledClock}
	}
	return spec
}
