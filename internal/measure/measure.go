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
	"example.com/metricc.git/internal/phrase/hint"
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
