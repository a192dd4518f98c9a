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
	"example.com/metricc.git/internal/syntax"
)

const x86Layout = `{ event = "0-7,32-35", umask = "8-15", edge = "18", any = "21", inv = "23", cmask = "24-31", ignored = "16,17,20,22" }`

// An intelFile is a file of metrics, of events or of retire latencies.
type intelFile struct {
	Header  struct{ Copyright, Info, Version looseText }
	Metrics []intelMetric
	Events  []eventInfo
	Data    map[string]struct{ Mean *float64 }
}

type intelMetric struct {
	MetricName, LegacyName, BriefDescription, UnitOfMeasure string
	Formula, Category, MetricGroup, ParentCategory          string
	Events, Constants                                       []struct{ Name, Alias string }
	Threshold                                               struct {
		Formula          string
		ThresholdMetrics []struct{ Alias, Value string }
	}
}

type intelImport struct {
	*draft
	latencies map[string]float64
	byLegacy  map[string]*def
}

var intelName = pattern(`#NA|[A-Za-z_]\w*(?:\[0\])?`)

func readIntel(d *draft, files []file) error {
	const what = "a file of Intel's perfmon metrics, events or retire latencies"
	in := &intelImport{draft: d, latencies: map[string]float64{}, byLegacy: map[string]*def{}}
	d.url, d.license = "https://github.com/intel/perfmon", "BSD-3-Clause"
	d.smt = func() *def { return d.smtParam("HYPERTHREADING_ON") }
	var metrics []intelMetric
	var origin string
	for _, f := range files {
		content, err := decode[intelFile](f, what)
		switch {
		case err != nil:
			return err
		case content.Metrics != nil && metrics != nil:
			return fmt.Errorf("both %s and %s have metrics; import one processor's at a time", origin, f.name())
		case content.Metrics != nil:
			metrics, origin = content.Metrics, f.name()
			d.title, d.notices = strings.TrimSuffix(string(content.Header.Info), "0"), []string{string(content.Header.Copyright), "Version " + string(content.Header.Version) + "."}
		case content.Events == nil && content.Data == nil && !f.inFolder:
			return f.foreign(what)
		}
		for i, event := range content.Events {
			d.eventInfo[strings.ToLower(event.EventName)], d.rawLayout = &content.Events[i], x86Layout
		}
		for name, latency := range content.Data {
			if latency.Mean != nil {
				in.latencies[name] = *latency.Mean
			}
		}
	}
	if metrics == nil {
		return errors.New(`none of the files has "Metrics"; give a metrics file, and any event files beside it`)
	}
	in.convert(origin, metrics)
	return nil
}

func (d *draft) smtParam(name string) *def {
	return d.param(name, def{boolean: true, assume: "false", description: "Whether each core runs two threads."})
}

func (in *intelImport) convert(origin string, metrics []intelMetric) {
	byName := map[string]*def{}
	for i := range metrics {
		source := &metrics[i]
		m := in.metric(origin, source.MetricName)
		m.description, m.groups = source.BriefDescription, splitGroups(source.MetricGroup)
		if m.setUnit(source.UnitOfMeasure); m.groups == nil {
			m.groups = splitGroups(source.Category)
		}
		m.expr, m.fault = in.parse(source.Formula, dialect{name: intelName, resolve: func(alias string) (*syntax.Node, error) { return in.resolve(source, alias) }}, false)
		byName[source.MetricName], in.byLegacy[source.LegacyName] = m, m
	}
	for i, source := range metrics {
		m := in.metrics[i]
		if m.parent = byName[source.ParentCategory]; source.ParentCategory == "" {
			m.parent = nil
		} else if m.parent == nil {
			in.remarks = append(in.remarks, fmt.Sprintf("%s: %s loses its parent, as there is no %s", origin, m.vendorName, source.ParentCategory))
		}
		if strings.TrimSpace(source.Threshold.Formula) != "" {
			var err error
			if m.threshold, err = in.threshold(&source); err != nil {
				in.loseThreshold(m, err)
			}
		}
	}
	in.markTree(func(m *def) bool { return m.unit == "%" && slices.Contains(m.groups, "TmaL1") })
	in.nameSharedParts()
}

func splitGroups(list string) []string {
	var groups []string
	for group := range strings.SplitSeq(list, ";") {
		if group = strings.ReplaceAll(clean(group), ",", ""); group != "" && !slices.Contains(groups, group) {
			groups = append(groups, group)
		}
	}
	return groups
}

func (in *intelImport) resolve(m *intelMetric, alias string) (*syntax.Node, error) {
	alias, firstUnit := strings.CutSuffix(alias, "[0]")
	for _, event := range m.Events {
		if event.Alias == alias && firstUnit {
			return in.intelEvent(event.Name + ":one_unit")
		} else if event.Alias == alias {
			return in.intelEvent(event.Name)
		}
	}
	for _, constant := range m.Constants {
		if constant.Alias == alias && !firstUnit {
			return in.constant(m, constant.Name), nil
		}
	}
	switch alias {
	case "#NA":
		return in.noValue(), nil
	case "DURATIONTIMEINSECONDS", "DURATIONTIMEINMILLISECONDS":
		return in.constant(m, alias), nil
	}
	return nil, fmt.Errorf("the formula uses %s, which is none of its events or constants", alias)
}

func (in *intelImport) intelEvent(name string) (*syntax.Node, error) {
	name = strings.Replace(name, ":perf_metrics", "", 1)
	if base, ok := strings.CutSuffix(name, ":retire_latency"); ok {
		latency, given := in.latencies[base]
		return in.retireLatency(base, latency, given), nil
	}
	event, err := in.event(name)
	if err != nil {
		return nil, err
	}
	parts := eventname.Split(name)
	switch base, terms := eventname.Terms(parts.Event); {
	case strings.HasSuffix(name, ":one_unit"):
		event.description, event.aliases = "The count of the first unit alone, not the sum over all.", []string{strings.TrimSuffix(name, ":one_unit") + " [UNIT0]"}
	case len(terms) > 0 && strings.HasPrefix(base, "unc_"):
		event.spelling = base + "/" + terms.String() + "/"
	case len(terms) > 0:
		event.spelling = "cpu/" + base + "," + terms.String() + "/" + parts.Scope
	case parts.Scope != "":
		event.spelling = base + ":" + parts.Scope
	default:
		event.aliases = []string{name + "_PS"} // VTune's precise sampling of it
	}
	return in.ref(event), nil
}

// retireLatency is a param, as it is a mean: no total may add it up.
func (d *draft) retireLatency(event string, mean float64, given bool) *syntax.Node {
	like := def{description: "The mean latency of " + event + " in cycles, from timed sampling."}
	if given {
		like.assume = syntax.FormatNumber(mean)
	}
	return d.ref(d.param(event+".retire_latency", like))
}

func (in *intelImport) constant(m *intelMetric, name string) *syntax.Node {
	if v, err := strconv.ParseFloat(name, 64); err == nil && v >= 0 && v*0 == 0 {
		return in.number(v)
	}
	switch name {
	case "DURATIONTIMEINSECONDS":
		return in.wallTime()
	case "DURATIONTIMEINMILLISECONDS":
		return in.node(syntax.Mul, in.wallTime(), in.number(1000))
	case "HYPERTHREADING_ON":
		return in.ref(in.smt())
	case "system.sockets[0].cpus.count * system.socket_count":
		return in.ref(in.param("CPU_COUNT", def{description: "The number of logical CPUs in the system."}))
	case "SYSTEM_TSC_FREQ":
		hertz := in.ref(in.param(name, def{description: "The frequency of the time stamp counter, in Hz."}))
		if m.Category == "TMA" { // these mean its ticks over the interval
			return in.node(syntax.Mul, hertz, in.wallTime())
		}
		return hertz
	}
	return in.ref(in.param(name, def{description: "A fact about the machine, as Intel's formulas name it."}))
}

// threshold reads both dialects: aliases, with percentages; and legacy names in the text, with fractions.
func (in *intelImport) threshold(m *intelMetric) (*syntax.Node, error) {
	text, legacy := m.Threshold.Formula, map[string]string{}
	for _, used := range m.Threshold.ThresholdMetrics {
		legacy[used.Alias] = used.Value
	}
	inlined := len(legacy) == 0
	if inlined {
		for _, name := range slices.SortedFunc(maps.Keys(in.byLegacy), func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) }) {
			if alias := fmt.Sprint("m", len(legacy)); len(name) > len("metric_") && strings.Contains(text, name) {
				text, legacy[alias] = strings.ReplaceAll(text, name, " "+alias+" "), name
			}
		}
	}
	return in.parse(text, dialect{name: intelName, resolve: func(alias string) (*syntax.Node, error) {
		used := in.byLegacy[legacy[alias]]
		switch {
		case used == nil || legacy[alias] == "":
			return nil, fmt.Errorf("it uses %s, which names no metric", cmp.Or(legacy[alias], alias))
		case inlined && used.unit == "%":
			return in.node(syntax.Div, in.ref(used), in.number(100)), nil
		}
		return in.ref(used), nil
	}}, true)
}
