package catalog

import (
	"cmp"
	"slices"
	"strings"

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
	var columns []string
	for _, event := range c.model.All(model.Event) {
		if !event.InputOnly && (isSoftware(event) || machine.Fits([]*model.Def{event})) {
			columns = append(columns, event.Name)
		}
	}
	program, err := c.Compile(columns, opts)
	if err != nil {
		return nil, err
	}
	p := &Plan{Tool: cmp.Or(pmu.Tool, "perf"), Counters: len(machine.General), Spellings: map[string]string{}}
	var needs [][]*model.Def
	for i, metric := range program.Metrics() {
		if metric.Missing != nil {
			p.Unavailable = append(p.Unavailable, metric)
			continue
		}
		var need []*model.Def
		for _, column := range program.inputsOf(i) {
			if event := c.model.Match(columns[column])[0]; !isSoftware(event) {
				need = append(need, event)
			} else if p.add(event) {
				p.Software = append(p.Software, event.Name)
			}
		}
		if needs, p.Metrics = append(needs, need), append(p.Metrics, metric.Name); !machine.Fits(need) {
			p.Split = append(p.Split, metric.Name)
		}
	}
	for _, group := range machine.Pack(needs) {
		var names []string
		for _, event := range group {
			p.add(event)
			names = append(names, event.Name)
		}
		p.Groups = append(p.Groups, names)
	}
	return p, nil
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

// inputsOf returns the columns that an output reads.
func (p *Program) inputsOf(output int) []int {
	var columns []int
	for _, binding := range p.binder.Reach(p.outputs[output]) {
		if binding.Column >= 0 {
			columns = append(columns, binding.Column)
		}
	}
	slices.Sort(columns)
	return slices.Compact(columns)
}
