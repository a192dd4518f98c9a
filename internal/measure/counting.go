package measure

import (
	"fmt"
	"maps"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/host"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/plan"
)

// A Request says which metrics to count, and where.
type Request struct {
	Catalog *catalog.Catalog
	// Options select the metrics. Their Params are the user's, and win over the host's.
	Options catalog.Options
	// Host is the machine to plan for. If it is nil, the plan suits any machine with the catalog's
	// processor: it leaves a counter for the NMI watchdog, and takes SMT to be on unless a param says otherwise.
	Host *host.Host
	// AllCPUs measures the whole machine rather than one task. Uncore events are planned only then.
	AllCPUs bool
}

// A Counting is a plan for one machine. Events have the catalog's names.
type Counting struct {
	Tool string // model.ToolPerf, ToolPfmon or ToolValgrind, as the catalog says

	// Args are the tool's arguments that count everything in one run, as words for exec.
	//
	// For perf stat they are -a if all CPUs are measured, then "-e", GROUP for each group, and then
	// one -e for the other events. The caller adds -x, -o, -I, "--" and the program. Whichever
	// separator and version perf has, and with or without :u, the catalog reads the names back.
	// perf 7.3 prints 0 for a task's duration_time, user_time and system_time.
	//
	// For Valgrind they are the options that turn the events on, such as --cache-sim=yes, without
	// --tool. For pfmon, which cannot multiplex, they are nil. They are nil too if Events is empty.
	Args []string
	// Runs are the arguments of one run for each group, so that nothing is multiplexed.
	// Every run has the events that are in no group.
	Runs [][]string

	// Params are those to evaluate the counts with: the user's, the host's, and
	// whether whole cores were measured. The map is new, and is never nil.
	Params map[string]float64

	Metrics []string  // the selected metrics that the events give, in the order of the selection
	Split   []string  // those of them whose events fit in no one group
	Absent  []Absence // the other selected metrics, each with its reason

	Events   []string   // all that are counted
	Groups   [][]string // the events of the core, in groups that fit the counters at once
	Software []string   // the events in no group: the operating system's, and those of other PMUs
	// Grouped is false if Args leave the grouping to perf, because the catalog does
	// not know the counters or its processor may lack some of the events.
	Grouped bool

	// Remarks are what the user should know before trusting the counts. There are usually none.
	Remarks []string

	isMultiplexed bool // some kind of core has several groups; those of different kinds share no counters
}

// Count plans what a request asks for. On a hybrid processor it plans for each kind of core, and
// has a metric if one kind gives it. It is no error if no metric can be had: Metrics is then empty.
//
// It fails as [catalog.Catalog.Compile] does on a bad option, and if the host forbids measuring all CPUs.
// It does not fail above [host.ParanoidForTask], since only some kernels then refuse everything;
// if perf does fail, [host.Host.HowToAllow] has the remedy.
func Count(request Request) (*Counting, error) {
	p := newPlanner(request)
	if p.Host != nil && p.AllCPUs && !p.Host.Allows(host.ParanoidForAllCPUs) {
		remedy := p.Host.HowToAllow(host.ParanoidForAllCPUs)
		return nil, fmt.Errorf("counting on all CPUs needs privilege: %s", remedy)
	}
	var parts []*part
	for _, core := range p.cores() {
		part, err := p.planCore(core)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	c := &Counting{Tool: p.anyCore.Tool, Params: p.Options.Params, Grouped: p.isGrouped()}
	c.addEvents(parts)
	if err := p.addMetrics(c, parts); err != nil {
		return nil, err
	}
	c.Args, c.Runs = p.arguments(parts)
	c.Remarks = p.remarks(parts)
	return c, nil
}

// A planner holds a request whose Options have all the params in force.
type planner struct {
	Request
	model   *model.Catalog
	anyCore plan.Machine // for what is the same on every kind of core
}

func newPlanner(request Request) *planner {
	p := &planner{Request: request, model: model.Of(request.Catalog)}
	p.anyCore = plan.NewMachine(p.model, "", request.Options.Params)
	if p.anyCore.Tool != model.ToolPerf {
		p.Host = nil // the PMUs and the settings of a host are perf's
	}
	params := map[string]float64{}
	for _, name := range p.model.ParamsFor(model.FactWholeCores) {
		params[name] = host.Truth(p.AllCPUs)
	}
	maps.Copy(params, request.Options.Params)
	if p.Host != nil {
		params = p.Host.Params(p.Catalog, params)
	}
	p.Options.Params = params
	return p
}

func (p *planner) isGrouped() bool {
	knowsCounters := len(p.model.PMU.Counters) > 0 || len(p.model.PMU.Cores) > 0
	return knowsCounters && !p.model.PMU.Ungrouped
}

// A core is one kind of core to plan for.
type core struct {
	kind string // as the catalog has it; "" if that has only one
	pmu  string // that its events must name; "" if they need not
}

func (p *planner) cores() []core {
	var cores []core
	for _, declared := range p.model.PMU.Cores {
		if p.Host == nil || slices.Contains(p.Host.CorePMUs, declared.Name) {
			cores = append(cores, core{kind: declared.Name, pmu: declared.Name})
		}
	}
	switch {
	case cores != nil:
		return cores
	case len(p.model.PMU.Cores) > 0:
		// A model of a hybrid family that has no small cores has the usual one PMU.
		return []core{{kind: p.model.PMU.Cores[0].Name}}
	case p.Host == nil || len(p.Host.CorePMUs) < 2 || !p.isGrouped():
		// Outside a group, perf itself counts an event on each kind of core.
		return []core{{}}
	}
	for _, pmu := range p.Host.CorePMUs {
		cores = append(cores, core{kind: pmu, pmu: pmu})
	}
	return cores
}

// A part is the plan for one kind of core.
type part struct {
	core    core
	machine plan.Machine
	metrics []catalog.Metric // all that were selected
	needs   plan.Needs
	groups  [][]*model.Def
	others  []*model.Def // the events in no group
}

func (p *planner) planCore(c core) (*part, error) {
	pt := &part{core: c, machine: p.machine(c)}
	events := slices.DeleteFunc(pt.machine.Countable(), func(event *model.Def) bool {
		return p.obstacleTo(event) != noObstacle
	})
	var err error
	pt.metrics, pt.needs, err = p.compile(events, p.Options.Params)
	if err != nil {
		return nil, err
	}
	spare, err := p.spareForSMT(pt, events)
	if err != nil {
		return nil, err
	}
	var sets [][]*model.Def
	for _, need := range slices.Concat(pt.needs.Each, spare.Each) {
		onCore, _ := pt.machine.Divide(need)
		sets = append(sets, onCore)
	}
	onCore, others := pt.machine.Divide(slices.Concat(pt.needs.All, spare.All))
	pt.groups = pt.machine.Pack(sets, onCore)
	pt.machine.Arrange(pt.groups)
	pt.others = others
	return pt, nil
}

func (p *planner) machine(c core) plan.Machine {
	params := p.Options.Params
	if p.Host != nil && p.Host.SMT {
		params = p.paramsWithSMT() // a param can change the formulas, but not the hardware
	}
	machine := plan.NewMachine(p.model, c.kind, params)
	machine.Watchdog = machine.Tool == model.ToolPerf && (p.Host == nil || p.Host.Watchdog)
	return machine
}

func (p *planner) paramsWithSMT() map[string]float64 {
	params := maps.Clone(p.Options.Params)
	for _, name := range p.model.ParamsFor(model.FactSMT) {
		params[name] = 1
	}
	return params
}

// compile chooses the best formula of each selected metric, given that all the events can be counted.
func (p *planner) compile(events []*model.Def, params map[string]float64) ([]catalog.Metric, plan.Needs, error) {
	opts := p.Options
	opts.Params = params
	// The name of a parent's event may be a child's alias for another. It is then counted only if a metric needs it.
	used := slices.DeleteFunc(slices.Clone(events), p.isAlias)
	program, err := p.Catalog.Compile(plan.Names(used), &opts)
	if err != nil {
		return nil, plan.Needs{}, err
	}
	needed := neededAmong(events, program.Metrics())
	if needed != nil {
		used = append(used, needed...)
		program, err = p.Catalog.Compile(plan.Names(used), &opts)
		if err != nil {
			return nil, plan.Needs{}, err
		}
	}
	return program.Metrics(), plan.NeedsOf(program, used), nil
}

func (p *planner) isAlias(event *model.Def) bool {
	name, _ := p.Catalog.Resolve(event.Name)
	return name != event.Name
}

// neededAmong returns the events that one of the metrics lacks.
func neededAmong(events []*model.Def, metrics []catalog.Metric) []*model.Def {
	isMissing := map[string]bool{}
	for _, metric := range metrics {
		for _, name := range metric.Missing {
			isMissing[name] = true
		}
	}
	var needed []*model.Def
	for _, event := range events {
		if isMissing[event.Name] {
			needed = append(needed, event)
		}
	}
	return needed
}

// spareForSMT returns the further events that the formulas need with SMT on, if nothing says
// whether it is. The counts then serve either way. It adds none that would newly need privilege.
func (p *planner) spareForSMT(pt *part, events []*model.Def) (plan.Needs, error) {
	isUnset := func(name string) bool {
		_, isSet := p.Options.Params[name]
		return !isSet
	}
	if !slices.ContainsFunc(p.model.ParamsFor(model.FactSMT), isUnset) {
		return plan.Needs{}, nil
	}
	if !p.AllCPUs {
		events = slices.DeleteFunc(slices.Clone(events), pt.machine.IsPrivileged)
	}
	_, needs, err := p.compile(events, p.paramsWithSMT())
	if err != nil {
		return plan.Needs{}, err
	}
	planned := map[*model.Def]bool{}
	for _, event := range pt.needs.All {
		planned[event] = true
	}
	isPlanned := func(event *model.Def) bool { return planned[event] }
	for i, need := range needs.Each {
		needs.Each[i] = slices.DeleteFunc(need, isPlanned)
	}
	needs.All = slices.DeleteFunc(needs.All, isPlanned)
	return needs, nil
}

func (c *Counting) addEvents(parts []*part) {
	for _, pt := range parts {
		c.Software = append(c.Software, plan.Names(pt.others)...)
		c.isMultiplexed = c.isMultiplexed || len(pt.groups) > 1
		for _, group := range pt.groups {
			c.Groups = append(c.Groups, plan.Names(group))
		}
	}
	c.Software = list.Distinct(c.Software)
	c.Events = list.Distinct(slices.Concat(c.Software, slices.Concat(c.Groups...)))
}

// addMetrics sorts the selected metrics into those that some kind of core gives, and the rest.
func (p *planner) addMetrics(c *Counting, parts []*part) error {
	var absent []int
	for i, metric := range parts[0].metrics {
		gives := func(pt *part) bool { return pt.metrics[i].Missing == nil }
		splits := func(pt *part) bool {
			onCore, _ := pt.machine.Divide(pt.needs.Each[i])
			return !pt.machine.Fits(onCore)
		}
		if !slices.ContainsFunc(parts, gives) {
			absent = append(absent, i)
			continue
		}
		c.Metrics = append(c.Metrics, metric.Name)
		if c.Grouped && slices.ContainsFunc(parts, splits) {
			c.Split = append(c.Split, metric.Name)
		}
	}
	var err error
	c.Absent, err = p.explain(parts[0], absent)
	return err
}

func (p *planner) remarks(parts []*part) []string {
	var remarks []string
	if p.Host != nil && p.Host.HasCounters() && p.Host.Contradicts(p.Catalog) {
		remarks = append(remarks, fmt.Sprintf("catalog %s is not for this processor (%s), so perf may reject its "+
			"events and its formulas may be wrong; -c host chooses one that fits", p.Catalog.Name(), p.Host.CPU))
	}
	if p.countsUncheckedEncodings(parts) {
		remarks = append(remarks, fmt.Sprintf("catalog %s gives events by encoding and names no processor model, so "+
			"metricc cannot check that they mean the same here; if it is for this processor, put %s among its "+
			"top-level keys", p.Catalog.Name(), p.Host.CPUsKey()))
	}
	remarks = append(remarks, p.idleKinds(parts)...)
	needsPrivilege := slices.ContainsFunc(parts, func(pt *part) bool {
		return slices.ContainsFunc(pt.needs.All, pt.machine.IsPrivileged)
	})
	if p.Host == nil && p.anyCore.Tool == model.ToolPerf && (needsPrivilege || p.AllCPUs) {
		remarks = append(remarks, fmt.Sprintf("the command needs root, or kernel.perf_event_paranoid at %d or less",
			host.ParanoidForAllCPUs))
	}
	return remarks
}

// countsUncheckedEncodings reports whether perf gets encodings, which it counts on
// any processor, from a catalog that does not say which processor they are for.
func (p *planner) countsUncheckedEncodings(parts []*part) bool {
	if p.Host == nil || p.Host.CPUsKey() == "" || p.model.PMU.Style == model.ByName {
		return false
	}
	isEncoded := func(event *model.Def) bool { return len(event.Encoding) > 0 }
	hasEncoded := func(pt *part) bool { return slices.ContainsFunc(pt.needs.All, isEncoded) }
	return p.Host.CannotCheck(p.Catalog) && slices.ContainsFunc(parts, hasEncoded)
}

// idleKinds returns a remark for each kind of core on which nothing is counted,
// though something is on another. The results have no row for it that could say why.
func (p *planner) idleKinds(parts []*part) []string {
	counts := func(pt *part) bool { return slices.ContainsFunc(pt.needs.All, pt.machine.IsOnCore) }
	if !slices.ContainsFunc(parts, counts) {
		return nil
	}
	var remarks []string
	for _, pt := range parts {
		if !counts(pt) {
			remarks = append(remarks, fmt.Sprintf("nothing is counted on %s, for which catalog %s lacks the events "+
				"of the selected metrics, so the results leave out the work on those cores",
				pt.core.kind, p.Catalog.Name()))
		}
	}
	return remarks
}
