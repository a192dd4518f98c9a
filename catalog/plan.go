package catalog

import (
	"cmp"
	"slices"
	"strings"

	"example.com/metricc.git/internal/bind"
	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/plan"
)

// A Plan says what to count for some metrics. Events have the catalog's names.
type Plan struct {
	Tool     string     // "perf", "pfmon" or "valgrind"
	Counters int        // the general ones that it counts on; 0 if the catalog does not say, and then there is one group
	Events   []string   // all that are needed
	Groups   [][]string // the hardware events, in groups that can be counted at once
	Software []string   // the events that need no counter, and are in no group
	// Spellings gives what Tool takes for each event: a name, or for Valgrind an option or "".
	Spellings map[string]string

	Metrics     []string // that the events give
	Split       []string // those of them whose events fit in no one group
	Unavailable []Metric // that no events give; Missing says why
}

// Plan chooses the best events for the selected metrics, and packs them into
// few groups, each metric's together where they fit. Unless a param says that
// SMT is off, it uses only the counters that remain with it on. opts may be nil.
func (c *Catalog) Plan(opts *Options) (*Plan, error) {
	opts = cmp.Or(opts, &Options{})
	pmu := &c.model.PMU
	machine := plan.Machine{General: pmu.Counters}
	if smt, set := opts.Params[pmu.SMTParam]; pmu.SMTCounters != nil && (!set || smt == 1) {
		machine.General = pmu.SMTCounters
	}
	tool := cmp.Or(pmu.Tool, "perf")
	var columns []string
	var events []*model.Def
	for _, event := range c.model.All(model.Event) {
		if !event.InputOnly && canCount(tool, &machine, event) {
			columns, events = append(columns, event.Name), append(events, event)
		}
	}
	program, err := c.Compile(columns, opts)
	if err != nil {
		return nil, err
	}
	p := &Plan{Tool: tool, Counters: len(machine.General), Spellings: map[string]string{}}
	inputs, all := program.inputs()
	hardware := func(bindings bind.Set) (need []*model.Def) {
		var columns []int
		for _, index := range bindings {
			columns = append(columns, program.binder.Bindings[index].Column)
		}
		slices.Sort(columns) // into the catalog's order
		for _, column := range slices.Compact(columns) {
			if event := events[column]; !isSoftware(event) {
				need = append(need, event)
			} else if p.add(event) {
				p.Software = append(p.Software, event.Name)
			}
		}
		return need
	}
	var needs [][]*model.Def
	for i, metric := range program.Metrics() {
		if metric.Missing != nil {
			p.Unavailable = append(p.Unavailable, metric)
			continue
		}
		need := hardware(inputs[program.outputs[i].Index])
		if needs, p.Metrics = append(needs, need), append(p.Metrics, metric.Name); !machine.Fits(need) {
			p.Split = append(p.Split, metric.Name)
		}
	}
	for _, group := range machine.Pack(needs, hardware(all)) {
		var names []string
		for _, event := range group {
			p.add(event)
			names = append(names, event.Name)
		}
		p.Groups = append(p.Groups, names)
	}
	return p, nil
}

// canCount knows that only perf has the operating system's events. Any clock can time a run, but not a simulated one.
func canCount(tool string, machine *plan.Machine, event *model.Def) bool {
	if isSoftware(event) {
		return tool == "perf" || tool == "pfmon" && event.Name == eventname.WallTime
	}
	return machine.Fits([]*model.Def{event})
}

func isSoftware(event *model.Def) bool { return event.Counters != nil && len(event.Counters) == 0 }

// add reports whether the event is new to the plan.
func (p *Plan) add(event *model.Def) bool {
	if _, planned := p.Spellings[event.Name]; planned {
		return false
	}
	spelling := event.Spelling
	if spelling == "" && p.Tool != "valgrind" {
		if spelling = event.Name; p.Tool == "perf" && spelling == strings.ToUpper(spelling) {
			spelling = strings.ToLower(spelling)
		}
	}
	p.Events, p.Spellings[event.Name] = append(p.Events, event.Name), spelling
	return true
}

// inputs returns the bindings of the columns that each binding reads, up to
// bind.MaxSet, and all those that the outputs with a value read.
func (p *Program) inputs() (each []bind.Set, all bind.Set) {
	var arena bind.Arena
	each = make([]bind.Set, len(p.binder.Bindings))
	for _, binding := range p.binder.Reach(slices.DeleteFunc(slices.Clone(p.outputs), func(output *bind.Binding) bool { return output.Never })...) {
		if binding.Column >= 0 {
			each[binding.Index], all = arena.Of(binding.Index), append(all, int32(binding.Index))
		} else if binding.Formula != nil {
			for _, used := range binding.Formula.Uses {
				each[binding.Index] = arena.Union(each[binding.Index], each[used.Index])
			}
		}
	}
	return each, all
}
