package run

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/catalogs"
	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/host"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/measure"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/phrase/hint"
	"example.com/metricc.git/internal/selection"
	"example.com/metricc.git/internal/source"
	"example.com/metricc.git/internal/stacks"
)

const (
	// busyCPUs is always the number of CPUs when they are all counted, since perf's clock also runs on an idle one.
	busyCPUs        = "cpus_utilized"
	valgrindCatalog = "kcachegrind"
	// defaultLevel tells memory from core and latency from bandwidth, with little multiplexing.
	defaultLevel = 2
)

// A step is the plan for one run of the program.
type step = measure.Counting

// checkLabels refuses a label that the counts will not have. Valgrind's are checked when its profile is read.
func (r *runner) checkLabels() error {
	filtered, err := source.FilteredLabels(r.Job.Source.Where)
	if err != nil || r.Tool != Perf {
		return err
	}
	if err := checkLabelsOfPerf("--by", r.Job.Source.By); err != nil {
		return err
	}
	return checkLabelsOfPerf("--where", filtered)
}

func checkLabelsOfPerf(flag string, names []string) error {
	ofPerf := []string{label.Run, label.Time, label.PMU, label.Scope, label.Input}
	for _, name := range names {
		if !list.ContainsFold(ofPerf, name) {
			err := fmt.Errorf("%s: a run under perf has no label %q, but at most run, time, pmu and scope; "+
				"for a profile, use function, file, line, object or thread", flag, name)
			return hint.With(err, hint.DropUses(name, flag))
		}
	}
	return nil
}

// chooseCatalog takes the host's catalog, or Valgrind's, unless the user chose one.
func (r *runner) chooseCatalog() error {
	choice := &r.Job.Source.Catalog
	if r.Tool == Perf {
		choice.Name = cmp.Or(choice.Name, catalogs.HostName)
	} else {
		choice.Name = cmp.Or(choice.Name, valgrindCatalog)
	}
	if err := choice.Detect(); err != nil {
		return err
	}
	var err error
	r.catalog, err = choice.Load()
	if err != nil || r.Tool != Perf {
		return err
	}
	r.host = choice.Host()
	if r.host == nil {
		r.host, err = host.Read()
	}
	return err
}

// planFirst plans the first run, and says what cannot be measured here. It returns nil if nothing can.
func (r *runner) planFirst() (*step, error) {
	request := r.Job.Select
	request.Metrics = list.Without(request.Metrics, []string{analysis.ShareMetric}) // it needs no event
	request.Default = r.defaultMetrics()
	if r.showsClock() {
		request.Extra = []string{measure.SampledClock}
	}
	if r.Drill {
		request.Level = 1
	}
	opts, err := request.Expand(r.catalog)
	if err != nil {
		return nil, err
	}
	s, err := r.plan(opts)
	if err != nil {
		return nil, err
	}
	if err := r.checkAdditive(s); err != nil {
		return nil, err
	}
	r.explainAbsences(s)
	if len(s.Metrics) == 0 {
		const message = "no selected metric can be measured here, so the program was not run"
		r.remark(r.Job.Source.Command.Advise(message, hint.FirstOf(usualMetrics, thisHost)))
		return nil, nil
	}
	if r.isSampled {
		r.explainSampling(s)
	}
	r.params = s.Params
	r.metrics = r.shown(opts, s)
	return s, nil
}

// checkAdditive refuses a named metric that a format with stacks could not write, before the program has run.
func (r *runner) checkAdditive(s *step) error {
	if r.stackSink == nil || !r.Job.Select.IsChosen() {
		return nil
	}
	opts := r.Job.Select.Options
	opts.Params = s.Params
	program, err := r.catalog.Compile(s.Events, &opts)
	if err != nil {
		return err
	}
	named := slices.Clone(opts.Metrics)
	for _, formula := range opts.Formulas {
		named = append(named, formula.Name)
	}
	return stacks.CheckAdditive(program, len(s.Events), named)
}

// defaultMetrics returns the elapsed time, the headline metrics and the top of the tree. Without
// hardware counters few of those are left, so it returns every metric, and the plan keeps those of the system.
func (r *runner) defaultMetrics() []string {
	if r.isSampled {
		return r.defaultSampled()
	}
	var names []string
	_, knowsElapsed := r.catalog.Resolve(eventname.WallTime)
	if knowsElapsed && r.Tool == Perf && r.Interval == 0 {
		names = append(names, eventname.WallTime)
	}
	everything, err := r.catalog.Compile(nil, nil)
	if err != nil {
		return nil
	}
	all := everything.Metrics()
	hasHeadline := slices.ContainsFunc(all, func(metric catalog.Metric) bool { return metric.Headline > 0 })
	takesAll := !hasHeadline || r.host != nil && !r.host.HasCounters()
	tree := selection.NewTree(r.catalog)
	top := tree.DownTo(defaultLevel)
	for _, metric := range all {
		if takesAll || metric.Headline > 0 || slices.Contains(top, metric.Name) {
			names = append(names, metric.Name)
		}
	}
	if r.AllCPUs {
		return list.Without(names, []string{busyCPUs})
	}
	return names
}

// plan plans the metrics of opts, and those that the gates and the order need.
func (r *runner) plan(opts catalog.Options) (*step, error) {
	opts.Metrics = list.Distinct(slices.Concat(opts.Metrics, r.judgedMetrics()))
	planFor := measure.Count
	if r.isSampled {
		planFor = measure.Sample
	}
	s, err := planFor(measure.Request{Catalog: r.catalog, Options: opts, Host: r.host, AllCPUs: r.AllCPUs})
	if err != nil {
		return nil, err
	}
	wantedTool := model.ToolValgrind
	if r.Tool == Perf {
		wantedTool = model.ToolPerf
	}
	if s.Tool != wantedTool {
		err := fmt.Errorf("the events of catalog %s are counted by %s, and not by --tool %s",
			r.catalog.Name(), s.Tool, r.Tool)
		return nil, hint.With(err, hint.Drop("-c", "--base"))
	}
	return s, nil
}

func (r *runner) judgedMetrics() []string {
	return list.Without(r.Job.JudgedNames(), []string{analysis.ShareMetric})
}

// shown returns the metrics of a plan, without those that only a gate or the order needs.
func (r *runner) shown(opts catalog.Options, s *step) []string {
	onlyJudged := list.Without(r.judgedMetrics(), opts.Metrics)
	if opts.Groups != nil {
		onlyJudged = nil // a group may have them
	}
	return list.Without(s.Metrics, onlyJudged)
}

// explainAbsences says why metrics that the user would expect are not measured.
func (r *runner) explainAbsences(s *step) {
	var expected []measure.Absence
	for _, absence := range s.Absent {
		isNamed := list.ContainsFold(r.Job.Select.Metrics, absence.Metric.Name)
		r.lacksNamed = r.lacksNamed || isNamed
		switch {
		case absence.Obstacle == measure.NoEvents && (isNamed || len(s.Metrics) == 0):
			r.remark(fmt.Sprintf("%s needs %s", absence.Metric.Name, absence.Reason))
		case r.isSampled && !r.Job.Select.IsChosen() && r.Job.Select.Level == 0:
			// The default is those headline metrics that can be sampled together.
		case r.Job.Select.IsChosen() || absence.Metric.Headline > 0 || absence.Metric.Parent != "":
			expected = append(expected, absence)
		}
	}
	switch {
	case r.host == nil || r.host.HasCounters() || r.Job.Select.IsChosen():
		r.remarkAll(measure.Obstacles(expected))
	case r.isSampled:
		r.remark(noCountersToSample)
	default:
		r.remark(noCounters)
	}
	r.remarkAll(s.Remarks)
	if r.AllCPUs && slices.Contains(s.Metrics, busyCPUs) {
		r.remark("with --all-cpus, " + busyCPUs + " is the number of CPUs, busy or not")
	}
	wantsTree := r.Drill || r.Job.Select.Level > 0
	if wantsTree && selection.NewTree(r.catalog).DownTo(1) == nil {
		r.remark(fmt.Sprintf("catalog %s has no top-down metrics; see `metricc list host`", r.catalog.Name()))
	}
}

const noCounters = "this machine has no hardware counters, as in most containers and virtual machines, so only " +
	"the operating system's metrics are shown. For instructions, cache misses and branch mispredictions " +
	"by function, use --tool cachegrind"

func (r *runner) remarkAll(remarks []string) {
	for _, text := range remarks {
		r.remark(text)
	}
}

// usualMetrics is the step of running the program without the flags that choose metrics.
func usualMetrics(typed hint.Command) string {
	return hint.Edit("to measure what this machine can", func(c hint.Command) hint.Command {
		return c.Without("-c", "--base", "-m", "-g", "-e", "-p", "--level", "--drill", "--sort", "--fail-if")
	})(typed)
}

func thisHost(typed hint.Command) string {
	return hint.Shell("to see what this machine has", "metricc", "list", "host")(typed)
}
