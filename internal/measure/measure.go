// Package measure says how to count the events that some metrics need.
//
// [Count] plans for one machine. It drops the events that the machine or its settings
// rule out, compiles the metrics over the rest so that each takes its best formula, packs
// the events of each kind of core into groups, and spells those as the arguments of perf,
// pfmon or Valgrind. [Plan] prints the same as shell commands. Given counts that were
// already made, it also says which metrics they give, and which further events would add the most.
package measure

import (
	"fmt"
	"slices"
	"strings"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/catalogs"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/phrase/hint"
	"example.com/metricc.git/internal/plan"
	"example.com/metricc.git/internal/selection"
	"example.com/metricc.git/internal/source"
)

// A Spec says what to plan. Remarks go to Source.Remark.
type Spec struct {
	// Source has the catalog, and any counts that were already made. If its choice of
	// catalog has read the host, the plan is for that.
	Source   source.Spec
	Select   catalog.Options
	Workload []string // the command to measure; nil for a placeholder
	PerGroup bool     // run the workload once for each group of events
	Level    int      // if not 0, plan top-down to this depth, and nothing else unless Select asks for it
	AllCPUs  bool     // measure the whole machine, even if no metric that was asked for needs that
}

// A Result is a plan, as --format json has it.
type Result struct {
	Events    []string           `json:"events"`
	Groups    [][]string         `json:"groups"`
	Software  []string           `json:"software"`
	Metrics   []string           `json:"metrics"`
	Split     []string           `json:"split"`
	Commands  []string           `json:"commands"`
	Params    map[string]float64 `json:"params,omitempty"`   // to evaluate the counts with
	Available []string           `json:"available,omitzero"` // the metrics of the given counts; nil without any
	Unlock    []Unlock           `json:"unlock,omitzero"`

	Advice []string `json:"-"` // on running the commands, for people
}

// Plan returns the plan, or nil if no metric can be planned. ok is false if the plan
// is nil or lacks a metric that the user named. A remark then says why.
func Plan(spec Spec) (result *Result, ok bool, err error) {
	spec.Source.Columns = catalogs.NamesUsed(&spec.Select)
	cat, inputs, err := source.Peek(spec.Source)
	if err != nil {
		return nil, false, err
	}
	opts, err := spec.options(cat, inputs)
	if err != nil {
		return nil, false, catalogs.WithSteps(spec.Source.Catalog.WithHint(err, &spec.Select), cat)
	}
	request := Request{Catalog: cat, Options: opts, Host: spec.Source.Catalog.Host(), AllCPUs: spec.AllCPUs}
	counting, err := Count(request)
	if err == nil && callsForAllCPUs(counting, &spec.Select) {
		request.AllCPUs = true
		spec.Source.Remark("uncore events cannot be counted for one task, so every count is of the whole machine")
		counting, err = Count(request)
	}
	if err != nil {
		return nil, false, catalogs.WithSteps(spec.Source.Catalog.WithHint(err, &spec.Select), cat)
	}
	ok = remarkAbsent(cat.Name(), counting.Absent, len(counting.Metrics), &spec.Select, spec.Source.Remark)
	if len(counting.Metrics) == 0 {
		return nil, false, nil
	}
	result = &Result{
		Events:   list.OrEmpty(counting.Events),
		Groups:   list.OrEmpty(counting.Groups),
		Software: list.OrEmpty(counting.Software),
		Metrics:  counting.Metrics,
		Split:    list.OrEmpty(counting.Split),
		Commands: commandLines(counting, spec.Workload, spec.PerGroup),
		Params:   counting.Params,
	}
	if inputs == nil {
		result.Advice = advise(counting, &request, spec.PerGroup)
		return result, ok, nil
	}
	s, err := selection.New(cat, &opts, inputs.EventLists())
	if err != nil {
		return nil, false, err
	}
	result.Available, result.Unlock = survey(s, counting.Metrics)
	return result, ok, nil
}

// callsForAllCPUs reports whether a metric needs all CPUs, and either the user named it or there is no other.
func callsForAllCPUs(c *Counting, opts *catalog.Options) bool {
	return slices.ContainsFunc(c.Absent, func(absence Absence) bool {
		name := absence.Metric.Name
		isFormula := slices.ContainsFunc(opts.Formulas, func(f catalog.Formula) bool { return f.Name == name })
		isWanted := isFormula || list.ContainsFold(opts.Metrics, name) || len(c.Metrics) == 0
		return absence.Obstacle == NeedsAllCPUs && isWanted
	})
}

// options returns what to plan. inputs may be nil.
func (s *Spec) options(cat *catalog.Catalog, inputs *source.Inputs) (catalog.Options, error) {
	request := selection.Request{Options: s.Select, Level: s.Level}
	if s.Level > 0 {
		request.Default = selection.NewTree(cat).DownTo(s.Level)
		if request.Default == nil {
			err := fmt.Errorf("--level: catalog %s has no top-down metrics; try -c host", cat.Name())
			return catalog.Options{}, hint.With(err, hint.Drop("--level"))
		}
	}
	if inputs != nil {
		var err error
		request.Params, err = inputs.Params(request.Params)
		if err != nil {
			return catalog.Options{}, err
		}
	}
	return request.Expand(cat)
}

// Text gives the commands, or the survey if counts were given.
// Prose wraps at width unless that is 0. A command stays on one line.
func (r *Result) Text(width int) string {
	if r.Available != nil {
		return describeSurvey(r.Available, r.Unlock, width)
	}
	return strings.Join(r.Commands, "\n") + "\n"
}

// RemarkUnavailable names the metrics that the user would expect in the plan, but
// that are not. It returns false if the user named one of them.
func RemarkUnavailable(cat *catalog.Catalog, plan *catalog.Plan, opts *catalog.Options, remark func(string)) bool {
	var absent []Absence
	for _, metric := range plan.Unavailable {
		absent = append(absent, Absence{Metric: metric, Obstacle: NoEvents, Reason: phrase.List(metric.Missing)})
	}
	return remarkAbsent(cat.Name(), absent, len(plan.Metrics), opts, remark)
}

// remarkAbsent is [RemarkUnavailable] for a plan that has this many metrics. It also says what the machine rules out.
func remarkAbsent(catalogName string, absent []Absence, planned int, opts *catalog.Options, remark func(string)) bool {
	ok := true
	for _, absence := range absent {
		metric := absence.Metric
		named := list.ContainsFold(opts.Metrics, metric.Name)
		isInGroup := opts.Groups != nil && !metric.Unbound
		if absence.Obstacle == NoEvents && (named || isInGroup || planned == 0) {
			remark(fmt.Sprintf("catalog %s cannot plan %s, which needs %s", catalogName, metric.Name, absence.Reason))
		}
		if named {
			ok = false
		}
	}
	if opts.Metrics == nil && opts.Groups == nil && opts.Formulas == nil {
		needsHost := func(absence Absence) bool { return absence.Obstacle == NeedsHost }
		absent = slices.DeleteFunc(slices.Clone(absent), needsHost)
	}
	for _, sentence := range Obstacles(absent) {
		remark(sentence)
	}
	return ok
}

// Obstacles returns a sentence for each reason that lies in the machine or in how it is measured, such
// as "ipc and cpi need hardware counters, and this machine has none…". It skips the absences with [NoEvents].
func Obstacles(absent []Absence) []string {
	const mostNamed = 4
	var reasons []string
	metrics := map[string][]string{}
	for _, absence := range absent {
		if absence.Obstacle != NoEvents {
			reasons = append(reasons, absence.Reason)
			metrics[absence.Reason] = append(metrics[absence.Reason], absence.Metric.Name)
		}
	}
	var sentences []string
	for _, reason := range list.Distinct(reasons) {
		names := metrics[reason]
		subject := phrase.List(names) + " need "
		switch {
		case len(names) == 1:
			subject = names[0] + " needs "
		case len(names) > mostNamed:
			subject = phrase.Count(len(names), "metric") + " need "
		}
		sentences = append(sentences, subject+reason)
	}
	return sentences
}

func advise(c *Counting, request *Request, perGroup bool) []string {
	advice := []string{summarize(c, perGroup)}
	if c.Split != nil {
		advice = append(advice, "no one group can hold the events of "+phrase.List(c.Split))
	}
	if request.Host == nil && c.Tool == plan.ToolPerf && isEncodedForAnyCPU(model.Of(request.Catalog), c.Events) {
		advice = append(advice, "catalog "+request.Catalog.Name()+" gives events by encoding and names no processor, "+
			"so metricc cannot check where they are right; list its processors in the top-level key cpus, as in "+
			`cpus = [{ vendor = "GenuineIntel", family = 6, model = "0x8f" }]`)
	}
	if c.Tool == plan.ToolPfmon && c.Software != nil {
		advice = append(advice,
			"pfmon does not time the run; add a line such as '1.25 seconds time elapsed' to its output")
	}
	for _, name := range model.Of(request.Catalog).ParamsFor(model.FactWholeCores) {
		if c.Params[name] == 1 {
			advice = append(advice, "evaluate the counts with -p "+name+"=true")
		}
	}
	return slices.Concat(advice, c.Remarks)
}

func summarize(c *Counting, perGroup bool) string {
	events := phrase.Count(len(c.Events), "event")
	metrics := phrase.Count(len(c.Metrics), "metric")
	summary := fmt.Sprintf("%s in %s give %s", events, phrase.Count(max(len(c.Groups), 1), "group"), metrics)
	isLeftToPerf := c.Tool == plan.ToolPerf && (!c.Grouped || len(c.Groups) == 0)
	switch {
	case len(c.Groups) > 1 && (perGroup || c.Tool != plan.ToolPerf):
		return summary + "; evaluate the runs together with --merge"
	case isLeftToPerf && len(c.Groups) > 1:
		return events + " give " + metrics + "; perf may multiplex them, and --run-per-group avoids that"
	case isLeftToPerf:
		return events + " give " + metrics
	case len(c.Groups) > 1:
		return summary + "; the groups are multiplexed, and --run-per-group avoids that"
	}
	return summary
}

// isEncodedForAnyCPU reports whether perf gets one of the events by its encoding, from a catalog without cpus.
func isEncodedForAnyCPU(cat *model.Catalog, events []string) bool {
	if cat.PMU.CPUs != nil || cat.PMU.Style == model.ByName {
		return false
	}
	return slices.ContainsFunc(events, func(name string) bool {
		event := cat.Lookup(name)
		return event != nil && len(event.Encoding) > 0
	})
}
