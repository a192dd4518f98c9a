package importer

import (
	"fmt"
	"slices"
	"strings"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/importer/formula"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/syntax"
)

// As in perf's lexer, but some files leave an = between the @ signs unescaped.
var perfName = formula.Pattern(`#?(?:@(?:[\w.:?=]|\\[-,=])*@|[\w.:@?]|\\[-,=])+`)

// spellEvent turns an event of a formula into what perf stat takes and prints.
var spellEvent = strings.NewReplacer(`\`, "", "@", "/").Replace

// A perfScope gives meaning to the names in one formula or threshold of a perf metric.
type perfScope struct {
	*perfImport
	owner *perfMetric
	// In a threshold, the owner's name means the metric. In the owner's formula, it means an event of that name.
	seesOwner bool
}

func (s perfScope) dialect() formula.Dialect {
	return formula.Dialect{NameLength: perfName, Resolve: s.resolve, Call: s.call, Xor: true}
}

func (s perfScope) resolve(name string) (*syntax.Node, error) {
	metric := s.lookup(s.owner, name)
	if metric == s.owner && !s.seesOwner {
		metric = nil
	}
	switch {
	case metric != nil:
		return s.unscaled(metric), nil
	case name == "NaN":
		return s.NoValue(), nil
	case strings.HasPrefix(name, "#"):
		return s.resolveLiteral(name[1:]), nil
	}
	if err := s.otherKindsMetric(name); err != nil {
		return nil, err
	}
	return s.resolveEvent(name)
}

// unscaled refers to a metric as perf's formulas see it: before the factor of its ScaleUnit.
func (s perfScope) unscaled(m *perfMetric) *syntax.Node {
	if m.scale == 1 {
		return s.ref(m.def)
	}
	return s.Node(syntax.Div, s.ref(m.def), s.Number(m.scale))
}

// resolveLiteral returns the param for a fact that perf reads from the machine, such as #num_cpus.
func (s perfScope) resolveLiteral(name string) *syntax.Node {
	param := def{description: "What perf gives as #" + name + " on the machine that was measured."}
	param.fact = factOf(name)
	switch strings.ToLower(name) {
	case "smt_on":
		return s.ref(s.smt())
	case "core_wide":
		return s.coreWide(name)
	case "target_cpu":
		param.boolean = true
		param.assume = "false"
		param.fact = model.FactWholeCores
	case "has_pmem":
		param.assume = "0"
	}
	return s.paramRef(name, param)
}

// coreWide refers to whether every thread of each core was measured.
func (s perfScope) coreWide(name string) *syntax.Node {
	param := def{
		description: wholeCoresDescription,
		boolean:     true,
		assume:      "true",
		fact:        model.FactWholeCores,
	}
	if s.pmu.IsListed() {
		param.assume = "false" // the catalog is for this machine, where a task is what is usually measured
	}
	// Without SMT, a task has its core to itself. The formula for a task gives the same then, from more events.
	return s.Node(syntax.Or, s.Node(syntax.Not, s.ref(s.smt())), s.paramRef(name, param))
}

// call returns the param for a function that asks about the machine, or nil for any other function.
func (s perfScope) call(function, argument string) *syntax.Node {
	event := spellEvent(argument)
	switch function {
	case "has_event":
		if s.pmu.IsListed() {
			return s.isListed(event)
		}
		return s.paramRef("has_"+event, def{
			description: "Whether the machine has the event " + event + ".",
			boolean:     true,
			assume:      "true",
		})
	case "source_count", "aggr_nr":
		return s.paramRef(function+"_"+event, def{
			description: "The number of units whose counts are summed into " + event + ".",
		})
	case "strcmp_cpuid_str":
		return s.paramRef("cpuid_"+argument, def{
			description: "Whether perf matches the processor to the ID " + argument + ".",
			boolean:     true,
		})
	}
	return nil
}

func (s perfScope) resolveEvent(inFormula string) (*syntax.Node, error) {
	name := spellEvent(inFormula)
	printed := printedName(name)
	if strings.HasPrefix(name, "software/"+printed+",") {
		name = printed // software/task-clock,name=task-clock/ is plain task-clock
	}
	parts := eventname.Split(name)
	if base, ok := strings.CutSuffix(parts.Event, ":R"); ok {
		return s.retireLatency(base, ""), nil
	}
	name = s.onKind(name, s.owner.kind())
	event, err := s.event(name)
	if err != nil {
		return nil, err
	}
	if printed != "" && printed != name && !slices.Contains(event.aliases, printed) {
		event.aliases = append(event.aliases, printed)
	}

	factor := s.countsPerUnit(event)
	if factor != 1 {
		return s.Node(syntax.Mul, s.Number(factor), s.ref(event)), nil
	}
	if strings.Contains(name, "?") {
		if parts.Event == name {
			return nil, fmt.Errorf("perf fills in the ? of %s only as it runs", name)
		}
		event.description = "The sum over the chips or cores in the input. " +
			"Put each one's number in place of the question mark."
	}
	return s.ref(event), nil
}

// kernelEnergyPrefix starts the names of the kernel's RAPL events.
const kernelEnergyPrefix = "power/energy-"

// countsPerUnit returns the factor from what our readers give for an event to the kernel's count,
// which is what perf's formulas have.
func (s perfScope) countsPerUnit(event *def) float64 {
	const (
		nanosecondsPerSecond = 1e9
		countsPerJoule       = 1 << 32
		transfersPerMiB      = 1 << 14 // of 64 bytes
	)
	switch {
	case eventname.IsClock(eventname.Split(event.name).Event):
		return nanosecondsPerSecond
	case s.pmu.IsListed() && strings.HasPrefix(event.name, kernelEnergyPrefix):
		return countsPerJoule
	case s.pmu.IsListed() && event.inCommon != nil && event.inCommon.Unit == "MiB":
		return transfersPerMiB
	}
	return 1
}

// printedName returns the value of an event's name= term, which perf stat prints in place of the event, or "".
func printedName(event string) string {
	_, name, _ := strings.Cut(event, ",name=")
	end := strings.IndexAny(name, ",/")
	if end < 0 {
		return name
	}
	return name[:end]
}
