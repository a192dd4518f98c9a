package run

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/input/perfscript"
	"example.com/metricc.git/internal/job"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/launch"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/measure"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/phrase/flaglist"
	"example.com/metricc.git/internal/profile"
	"example.com/metricc.git/internal/selection"
	"example.com/metricc.git/internal/source"
)

// This file has the runs that make a profile with perf record.

const (
	noCountersToSample = "this machine has no hardware counters, as in most containers and virtual machines, " +
		"so only the time of each function is shown. For instructions, cache misses and branch mispredictions " +
		"by function, use --tool cachegrind"
	needsFramePointers = "the stacks follow frame pointers, so callers are missing wherever code was built " +
		"without them; compile with -fno-omit-frame-pointer"
	skid = "a hardware event is sampled some instructions after it happened, so its cost may stand at a later line"
)

// placeLabels returns the labels that only a profile has.
func placeLabels() []string {
	return []string{label.Function, label.File, label.Line, label.Object, label.Thread}
}

// profileRequest returns what the job will ask of the profile.
func (r *runner) profileRequest() (profile.Request, error) {
	reading := &r.Job.Source
	filtered, err := source.FilteredLabels(reading.Where)
	if err != nil {
		return profile.Request{}, err
	}
	request := reading.ProfileRequest()
	request.By = slices.Concat(request.By, filtered)
	request.Needs.Calls = r.stackSink != nil
	return request, request.Check()
}

// needsSamples reports whether the job asks perf where in the program the cost lies.
func (r *runner) needsSamples() bool {
	isPlace := func(name string) bool { return list.ContainsFold(placeLabels(), name) }
	return r.Tool == Perf && (r.request.KeepsCalls() || slices.ContainsFunc(r.request.By, isPlace))
}

// showsClock reports whether each row gets the time of its function, whichever metrics the user chose.
func (r *runner) showsClock() bool { return r.isSampled && r.stackSink == nil }

// checkSampling refuses the flags that are for counting.
func (r *runner) checkSampling() error {
	var given flaglist.List
	given.AddIf("--drill", r.Drill)
	given.AddIf("--repeat", r.Repeat > 1)
	given.AddIf("--interval", r.Interval > 0)
	given.AddIf("--all-cpus", r.AllCPUs)
	given.AddIf("--merge", r.Job.Source.Merge)
	if given != nil {
		return fmt.Errorf("a profile by function, line or stack is sampled from one whole run of one program; drop %s",
			phrase.List(given))
	}
	known := append(placeLabels(), label.PMU, label.Scope)
	for _, name := range r.request.By {
		if !list.ContainsFold(known, name) {
			return fmt.Errorf("a sampled run has no label %q, but at most %s", name, phrase.List(known))
		}
	}
	return nil
}

// defaultSampled returns the clock and the headline metrics, the most important first, as that is the order in
// which they get the counters. If the catalog does not know how many fit, it takes only the first.
func (r *runner) defaultSampled() []string {
	names := []string{measure.SampledClock}
	everything, err := r.catalog.Compile(nil, nil)
	if err != nil || !r.host.HasCounters() || r.stackSink != nil {
		return names
	}
	topDown := selection.NewTree(r.catalog).DownTo(defaultLevel) // a part of it would take all the counters
	headline := slices.DeleteFunc(everything.Metrics(), func(metric catalog.Metric) bool {
		return metric.Headline == 0 || slices.Contains(topDown, metric.Name)
	})
	slices.SortStableFunc(headline, selection.CompareHeadlines)
	if !measure.KnowsCounters(r.catalog) {
		headline = headline[:min(len(headline), 1)]
	}
	for _, metric := range headline {
		names = append(names, metric.Name)
	}
	return names
}

// explainSampling says how far to trust what a plan will sample.
func (r *runner) explainSampling(s *step) {
	if r.request.KeepsCalls() {
		r.remark(needsFramePointers)
	}
	if r.request.Detail().Line && s.Groups != nil {
		r.remark(skid)
	}
}

// sampleAndReport records one run, and evaluates the text that perf script makes of it. That text is what is saved.
func (r *runner) sampleAndReport(s *step, sink analysis.Sink) (bool, error) {
	recording, exit, err := launch.Record(&r.Program, launch.PerfRecord{Args: s.Args, Request: r.request})
	r.exit = exit
	r.interrupted = exit.Interrupted
	if err != nil {
		return false, r.withPerfRemedy(err)
	}
	defer recording.Close()
	if r.Program.TakeInterrupt() { // a second copy of the signal that ended the program must not stop the report
		r.interrupted = true
	}
	fromPerf, toJob := io.Pipe()
	written := make(chan error, 1)
	go func() {
		err := r.writeSamples(recording, toJob)
		toJob.CloseWithError(err)
		written <- err
	}()
	spec := r.jobFor(io.MultiReader(bytes.NewReader(r.notes()), fromPerf))
	spec.Source.Format = string(counts.PerfScript) // a short run has no samples to recognise it by
	ok, jobErr := job.Run(spec, sink)
	_, _ = io.Copy(io.Discard, fromPerf) // its fault comes from writeSamples
	writeErr := <-written
	switch {
	case errors.Is(writeErr, launch.ErrInterrupted):
		r.interrupted = true
		r.remark(writeErr.Error())
		return false, nil
	case writeErr != nil:
		return false, writeErr
	case errors.Is(jobErr, perfscript.ErrNoSamples):
		r.remark(r.Program.Args[0] + " ended before perf had taken a sample")
		return false, nil
	}
	r.isSaved = r.Save != nil
	return ok, jobErr
}

// writeSamples writes the text of a recording to out, and to the saved file.
func (r *runner) writeSamples(recording *launch.Recording, out io.Writer) error {
	if r.Save != nil {
		if err := r.saveHeader(); err != nil {
			return err
		}
		out = io.MultiWriter(r.Save, out)
	}
	return recording.WriteText(out, r.Program.Signals)
}
