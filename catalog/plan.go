package catalog

import (
	"maps"
	"slices"

	"example.com/metricc.git/internal/bind"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/plan"
)

// The command plans for a real machine, which takes more than the public API gives. Catalog and
// Program embed these handles for that, under names that are not exported.
type (
	modelHandle = model.Handle
	bindHandle  = bind.Handle
	rebaser     = model.Rebaser[*Catalog]
)

// A Plan says what to count for some metrics. Events have the catalog's names.
type Plan struct {
	Tool string // "perf", "pfmon" or "valgrind"
	// Counters is the number of general-purpose hardware counters that the plan
	// assumes. It is 0 if the catalog does not say, and then there is one group.
	Counters int
	Events   []string   // all that are needed
	Groups   [][]string // the hardware events, in groups that can be counted at once
	Software []string   // the events that need no counter of the core, and are in no group
	// Spellings gives what Tool takes for each event: a name, or for Valgrind an option or "".
	Spellings map[string]string

	Metrics     []string // that the events give
	Split       []string // those of them whose events fit in no one group
	Unavailable []Metric // that no events give; Missing says why
}

// Plan chooses the best events for the selected metrics, and packs them into
// few groups, each metric's together where they fit. Unless a param says that
// SMT is off, it uses only the counters that remain with it on. Unless one says
// that a single task is measured, it chooses the events for whole cores. It leaves
// no counter for the NMI watchdog, and on a hybrid processor it plans for the
// catalog's first kind of core. opts may be nil.
//
// If opts selects no metric, the plan leaves out the events that only some hosts
// have or that count the whole machine, such as energy and memory traffic.
func (c *Catalog) Plan(opts *Options) (*Plan, error) {
	opts = c.forWholeCores(opts)
	kind := ""
	if len(c.model.PMU.Cores) > 0 {
		kind = c.model.PMU.Cores[0].Name
	}
	machine := plan.NewMachine(c.model, kind, opts.Params)

	// Compiling for every event that can be counted chooses the best formula of each metric.
	events := machine.Countable()
	selectsNothing := len(opts.Metrics)+len(opts.Groups)+len(opts.Formulas) == 0
	if selectsNothing {
		events = slices.DeleteFunc(events, func(event *model.Def) bool {
			countsWholeMachine := event.PMU != "" && !machine.IsOnCore(event)
			return event.HostOnly || countsWholeMachine
		})
	}
	program, err := c.compileUngrouped(plan.Names(events), opts)
	if err != nil {
		return nil, err
	}
	p := planner{
		Plan:    &Plan{Tool: machine.Tool, Counters: len(machine.General), Spellings: map[string]string{}},
		machine: machine,
	}
	// With the program itself in an interface, the linker would keep all its methods.
	p.fill(program.Metrics(), plan.NeedsOf(program.bindHandle, events))
	return p.Plan, nil
}

// forWholeCores returns a copy of opts in which whole cores are measured, unless opts says otherwise.
func (c *Catalog) forWholeCores(opts *Options) *Options {
	var changed Options
	if opts != nil {
		changed = *opts
	}
	params := map[string]float64{}
	for _, name := range c.model.ParamsFor(model.FactWholeCores) {
		params[name] = 1
	}
	maps.Copy(params, changed.Params)
	changed.Params = params
	return &changed
}

// A planner fills in a Plan.
type planner struct {
	*Plan
	machine plan.Machine
}

func (p *planner) fill(metrics []Metric, needs plan.Needs) {
	var sets [][]*model.Def
	for i, metric := range metrics {
		if metric.Missing != nil {
			p.Unavailable = append(p.Unavailable, metric)
			continue
		}
		hardware, software := p.machine.Divide(needs.Each[i])
		p.addSoftware(software)
		sets = append(sets, hardware)
		p.Metrics = append(p.Metrics, metric.Name)
		if !p.machine.Fits(hardware) {
			p.Split = append(p.Split, metric.Name)
		}
	}
	// A metric's own set stops at bind.MaxSet events, so the whole may hold more.
	hardware, software := p.machine.Divide(needs.All)
	p.addSoftware(software)
	for _, group := range p.machine.Pack(sets, hardware) {
		p.Groups = append(p.Groups, plan.Names(group))
		for _, event := range group {
			p.addEvent(event)
		}
	}
}

func (p *planner) addSoftware(events []*model.Def) {
	for _, event := range events {
		if _, isListed := p.Spellings[event.Name]; !isListed {
			p.Software = append(p.Software, event.Name)
		}
		p.addEvent(event)
	}
}

// addEvent lists an event and its spelling, unless the plan has it already.
func (p *planner) addEvent(event *model.Def) {
	if _, ok := p.Spellings[event.Name]; ok {
		return
	}
	p.Events = append(p.Events, event.Name)
	p.Spellings[event.Name] = p.machine.Name(event)
}
