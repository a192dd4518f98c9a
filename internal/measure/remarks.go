package measure

import (
	"fmt"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/phrase"
)

// This file words what a plan lacks, and how to run it.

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
	if request.Host == nil && c.Tool == model.ToolPerf && isEncodedForAnyCPU(model.Of(request.Catalog), c.Events) {
		advice = append(advice, "catalog "+request.Catalog.Name()+" gives events by encoding and names no processor, "+
			"so metricc cannot check where they are right; list its processors in the top-level key cpus, as in "+
			`cpus = [{ vendor = "GenuineIntel", family = 6, model = "0x8f" }]`)
	}
	if c.Tool == model.ToolPfmon && c.Software != nil {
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
	verb := "give"
	if len(c.Events) == 1 {
		verb = "gives"
	}
	metrics := phrase.Count(len(c.Metrics), "metric")
	groups := phrase.Count(max(len(c.Groups), 1), "group")
	withGroups := fmt.Sprintf("%s in %s %s %s", events, groups, verb, metrics)
	withoutGroups := fmt.Sprintf("%s %s %s", events, verb, metrics)
	isLeftToPerf := c.Tool == model.ToolPerf && (!c.Grouped || len(c.Groups) == 0)
	switch {
	case len(c.Groups) > 1 && (perGroup || c.Tool != model.ToolPerf):
		return withGroups + "; evaluate the runs together with --merge"
	case isLeftToPerf && c.isMultiplexed:
		return withoutGroups + "; perf may multiplex them, and --run-per-group avoids that"
	case isLeftToPerf:
		return withoutGroups
	case c.isMultiplexed:
		return withGroups + "; the groups are multiplexed, and --run-per-group avoids that"
	}
	return withGroups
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
