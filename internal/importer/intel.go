package importer

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/graph"
	"example.com/metricc.git/internal/importer/files"
	"example.com/metricc.git/internal/importer/formula"
	"example.com/metricc.git/internal/importer/pmu"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/syntax"
)

var intelFileType = files.Type{
	Kind:        files.Intel,
	Description: "a file of Intel's perfmon metrics, events or retire latencies",
}

var intelName = formula.Pattern(`#NA|[A-Za-z_]\w*(?:\[0\])?`)

// Names that have a meaning of their own in Intel's files.
const (
	intelSeconds      = "DURATIONTIMEINSECONDS"
	intelMilliseconds = "DURATIONTIMEINMILLISECONDS"
	intelSMT          = "HYPERTHREADING_ON"
	oneUnitSuffix     = ":one_unit" // an uncore event on its first unit alone
)

// An intelFile is a file of metrics, of events or of retire latencies.
type intelFile struct {
	Header  struct{ Copyright, Info, Version pmu.Text }
	Metrics []intelMetric
	Events  []pmu.Entry
	Data    map[string]struct{ Mean *float64 } // the retire latency of each event
}

// An intelMetric has a formula over short aliases, and lists of what each alias stands for.
type intelMetric struct {
	MetricName, LegacyName, BriefDescription, UnitOfMeasure string
	Formula, Category, MetricGroup, ParentCategory          string
	Events, Constants                                       []struct{ Name, Alias string }
	Threshold                                               intelThreshold
}

type intelThreshold struct {
	Formula          string
	ThresholdMetrics []struct{ Alias, Value string } // Value is a metric's LegacyName
}

type intelImport struct {
	*draft
	sources      []intelMetric
	origin       string            // the file that has the metrics
	latencies    map[string]string // the mean of each event, as TOML
	byName       map[string]*def
	byLegacyName map[string]*def
}

func readIntel(d *draft, inputs []files.File) error {
	d.url = "https://github.com/intel/perfmon"
	d.license = "BSD-3-Clause"
	d.smtName = intelSMT
	d.findProcessors(inputs)
	in := &intelImport{
		draft:        d,
		latencies:    map[string]string{},
		byName:       map[string]*def{},
		byLegacyName: map[string]*def{},
	}
	for _, f := range inputs {
		if err := in.read(f); err != nil {
			return err
		}
	}
	if in.sources == nil {
		return errors.New(`none of the files has "Metrics"; give a metrics file, and any event files beside it`)
	}

	// Parents and thresholds may name later metrics, so they need a second pass.
	converted := make([]*def, len(in.sources))
	for i := range in.sources {
		converted[i] = in.addMetric(&in.sources[i])
	}
	for i, m := range converted {
		in.setParent(m, in.sources[i].ParentCategory)
		in.setThreshold(m, in.sources[i].Threshold)
	}
	d.nameSharedParts()
	return nil
}

func (in *intelImport) read(f files.File) error {
	content, err := files.Decode[intelFile](f, intelFileType)
	if err != nil {
		return err
	}
	hasNothing := content.Metrics == nil && content.Events == nil && content.Data == nil
	if hasNothing && !f.InFolder {
		return f.IsNot(intelFileType)
	}
	if content.Metrics != nil {
		if in.sources != nil {
			return fmt.Errorf("both %s and %s have metrics; import one processor's at a time", in.origin, f.Name())
		}
		in.sources = content.Metrics
		in.origin = f.Name()
		header := content.Header
		in.title = strings.TrimSuffix(string(header.Info), "0") // Intel's titles end in a stray 0
		in.notices = []string{string(header.Copyright), "Version " + string(header.Version) + "."}
	}
	for i := range content.Events {
		in.pmu.Add(&content.Events[i])
	}
	for name, latency := range content.Data {
		if latency.Mean != nil {
			in.latencies[name] = syntax.FormatNumber(*latency.Mean)
		}
	}
	return nil
}

func (in *intelImport) addMetric(source *intelMetric) *def {
	m := in.newMetric(in.origin, source.MetricName)
	m.description = source.BriefDescription
	m.setUnit(source.UnitOfMeasure)
	m.groups = splitGroups(source.MetricGroup)
	if m.groups == nil {
		m.groups = splitGroups(source.Category)
	}
	m.isRoot = m.unit == percentUnit && slices.Contains(m.groups, "TmaL1")
	resolve := func(alias string) (*syntax.Node, error) { return in.resolve(source, alias) }
	m.expr, m.fault = in.ParseNumber(source.Formula, formula.Dialect{NameLength: intelName, Resolve: resolve})
	in.byName[source.MetricName] = m
	in.byLegacyName[source.LegacyName] = m
	return m
}

func (in *intelImport) setParent(m *def, parent string) {
	if parent == "" {
		return
	}
	m.parent = in.byName[parent]
	if m.parent == nil {
		in.remark(m, "loses its parent, as there is no "+parent)
	}
}

// resolve returns what an alias stands for in a metric's formula. "a[0]" is the event a on its first unit.
func (in *intelImport) resolve(source *intelMetric, alias string) (*syntax.Node, error) {
	alias, firstUnit := strings.CutSuffix(alias, "[0]")
	for _, event := range source.Events {
		if event.Alias != alias {
			continue
		}
		if firstUnit {
			return in.resolveEvent(event.Name + oneUnitSuffix)
		}
		return in.resolveEvent(event.Name)
	}
	for _, constant := range source.Constants {
		if constant.Alias == alias && !firstUnit {
			return in.resolveConstant(source, constant.Name), nil
		}
	}
	switch alias {
	case "#NA":
		return in.NoValue(), nil
	case intelSeconds, intelMilliseconds:
		return in.resolveConstant(source, alias), nil
	}
	return nil, fmt.Errorf("the formula uses %s, which is none of its events or constants", alias)
}

// resolveEvent keeps Intel's name for an event, and records how other tools spell it.
func (in *intelImport) resolveEvent(name string) (*syntax.Node, error) {
	name = strings.Replace(name, ":perf_metrics", "", 1)
	if base, ok := strings.CutSuffix(name, ":retire_latency"); ok {
		return in.retireLatency(base, in.latencies[base]), nil
	}
	event, err := in.event(name)
	if err != nil {
		return nil, err
	}
	parts := eventname.Split(name)
	base, terms := eventname.Terms(parts.Event)
	switch {
	case strings.HasSuffix(name, oneUnitSuffix):
		event.description = "The count of the first unit alone, not the sum over all."
		event.aliases = []string{strings.TrimSuffix(name, oneUnitSuffix) + " [UNIT0]"}
		event.hint = "another tool, since perf has no name for the count of one uncore unit"
	case len(terms) > 0:
		event.spelling = pmu.SpellWithTerms(base, terms) + parts.Scope
		if terms["umask"] != 0 && in.pmu.Facts(name).Encoding == "" {
			// perf would add the mask's bits to those of the named event, and not replace them.
			event.hint = "a catalog imported with the processor's event files, since perf needs its encoding"
		}
	case parts.Scope != "":
		event.spelling = base + ":" + parts.Scope
	default:
		event.aliases = []string{name + "_PS"} // VTune's name for the event when it is sampled precisely
	}
	return in.ref(event), nil
}

// resolveConstant returns a number, the wall time, or a param for a fact about the machine.
func (in *intelImport) resolveConstant(source *intelMetric, name string) *syntax.Node {
	const millisecondsPerSecond = 1000
	v, err := strconv.ParseFloat(name, 64)
	if err == nil && v >= 0 && graph.Finite(v) {
		return in.Number(v)
	}
	switch name {
	case intelSeconds:
		return in.wallTime()
	case intelMilliseconds:
		return in.Node(syntax.Mul, in.wallTime(), in.Number(millisecondsPerSecond))
	case intelSMT:
		return in.ref(in.smt())
	case "system.sockets[0].cpus.count * system.socket_count":
		return in.paramRef("CPU_COUNT", def{
			description: "The number of logical CPUs in the system.",
			fact:        model.FactCPUs,
		})
	case "SYSTEM_TSC_FREQ":
		hertz := in.paramRef(name, def{description: "The frequency of the time stamp counter, in Hz."})
		if source.Category == "TMA" {
			// The top-down formulas use this name for the counter's ticks over the interval.
			return in.Node(syntax.Mul, hertz, in.wallTime())
		}
		return hertz
	}
	const description = "A fact about the machine, as Intel's formulas name it."
	return in.paramRef(name, def{description: description, fact: factOf(name)})
}

func (in *intelImport) setThreshold(m *def, source intelThreshold) {
	if strings.TrimSpace(source.Formula) == "" {
		return
	}
	threshold, err := in.parseThreshold(source)
	if err != nil {
		in.loseThreshold(m, err)
		return
	}
	m.threshold = threshold
}

// parseThreshold reads a threshold in either of Intel's two styles. One lists
// aliases for the metrics, and compares percentages. The other has the metrics'
// legacy names in the formula itself, and compares fractions.
func (in *intelImport) parseThreshold(source intelThreshold) (*syntax.Node, error) {
	text := source.Formula
	legacyNames := map[string]string{} // by alias
	for _, used := range source.ThresholdMetrics {
		legacyNames[used.Alias] = used.Value
	}
	comparesFractions := len(legacyNames) == 0
	if comparesFractions {
		text, legacyNames = in.aliasLegacyNames(text)
	}
	resolve := func(alias string) (*syntax.Node, error) {
		name := legacyNames[alias]
		used := in.byLegacyName[name]
		switch {
		case used == nil || name == "":
			return nil, fmt.Errorf("it uses %s, which names no metric", cmp.Or(name, alias))
		case comparesFractions && used.unit == percentUnit:
			return in.Node(syntax.Div, in.ref(used), in.Number(percent)), nil
		}
		return in.ref(used), nil
	}
	return in.ParseCondition(text, formula.Dialect{NameLength: intelName, Resolve: resolve})
}

// aliasLegacyNames replaces the legacy names in a formula with aliases, and returns the name for each alias.
// The lexer could not find where such a name ends, since it may hold spaces, dots and parentheses.
func (in *intelImport) aliasLegacyNames(text string) (string, map[string]string) {
	// One name may be part of another.
	longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) }
	legacyNames := map[string]string{}
	for _, name := range slices.SortedFunc(maps.Keys(in.byLegacyName), longestFirst) {
		if len(name) > len("metric_") && strings.Contains(text, name) {
			alias := fmt.Sprint("m", len(legacyNames))
			legacyNames[alias] = name
			text = strings.ReplaceAll(text, name, " "+alias+" ")
		}
	}
	return text, legacyNames
}
