package plan

import (
	"cmp"
	"slices"

	"example.com/metricc.git/internal/bind"
	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/model"
)

// A Machine is the counters of one kind of core, and the tool that drives them.
type Machine struct {
	Tool     string
	General  []string // none if the catalog does not say, and then all events fit at once
	Watchdog bool     // the NMI watchdog holds one of the general counters

	catalog *model.Catalog
	kind    string           // of core; "" for any
	errata  []*model.Erratum // that apply, and limit the counters of a group
}

// NewMachine describes a catalog's processor, with no watchdog. kind names one of its kinds of core,
// or is "". SMT is taken to be on unless params say that it is off.
func NewMachine(cat *model.Catalog, kind string, params map[string]float64) Machine {
	pmu := &cat.PMU
	m := Machine{Tool: cmp.Or(pmu.Tool, model.ToolPerf), General: pmu.Counters, catalog: cat, kind: kind}
	smt, isSet := params[pmu.SMTParam]
	smtMayBeOn := !isSet || smt == 1
	if smtMayBeOn && pmu.SMTCounters != nil {
		m.General = pmu.SMTCounters
	}
	core, ok := pmu.Core(kind)
	if ok && core.Counters != nil {
		m.General = core.Counters
	}
	m.errata = limitingErrata(cat, params, smtMayBeOn)
	return m
}

// limitingErrata returns the errata that limit a group, and that the params do not rule out.
func limitingErrata(cat *model.Catalog, params map[string]float64, smtMayBeOn bool) []*model.Erratum {
	values := map[*model.Def]float64{}
	for _, param := range cat.All(model.Param) {
		if value, ok := params[param.Name]; ok {
			values[param] = value
		}
		if param.Name == cat.PMU.SMTParam && smtMayBeOn {
			values[param] = 1
		}
	}
	binder := bind.New(&bind.Columns{}, values, 0)
	var errata []*model.Erratum
	for _, event := range cat.All(model.Event) {
		for _, erratum := range event.Errata {
			if erratum.MaxCounters > 0 && !slices.Contains(errata, erratum) && binder.MayApply(erratum) {
				errata = append(errata, erratum)
			}
		}
	}
	return errata
}

// Countable returns the events that the tool can count on this machine, in the catalog's order.
func (m Machine) Countable() []*model.Def {
	return slices.DeleteFunc(m.catalog.All(model.Event), func(event *model.Def) bool { return !m.canCount(event) })
}

func (m Machine) canCount(event *model.Def) bool {
	switch {
	case event.InputOnly:
		return false
	case m.IsOnCore(event):
		pmu := PMUOf(event)
		isOfThisKind := pmu == "" || m.kind == "" || pmu == m.kind
		return isOfThisKind && m.Fits([]*model.Def{event})
	case m.Tool == model.ToolPfmon:
		// Any clock can time a pfmon run. The time of a simulation under Valgrind means nothing.
		return event.Name == eventname.WallTime
	}
	return m.Tool == model.ToolPerf // only perf has the operating system's events, and other PMUs
}

// IsOnCore reports whether the event takes a counter of the core, and so belongs in a group.
func (m Machine) IsOnCore(event *model.Def) bool {
	if event.NeedsNoCounter() {
		return false
	}
	pmu := PMUOf(event)
	if pmu == "" || m.Tool != model.ToolPerf {
		return true
	}
	_, isDeclared := m.catalog.PMU.Core(pmu)
	return isDeclared || eventname.IsCoreKind(pmu)
}

// Divide separates the events that take a counter of the core from the others.
func (m Machine) Divide(events []*model.Def) (onCore, others []*model.Def) {
	for _, event := range events {
		if m.IsOnCore(event) {
			onCore = append(onCore, event)
		} else {
			others = append(others, event)
		}
	}
	return onCore, others
}
