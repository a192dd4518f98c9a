package importer

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/syntax"
)

// A perfEntry is an event or a metric of Linux's pmu-events.
type perfEntry struct {
	eventInfo
	ArchStdEvent, MetricName, MetricExpr    string
	MetricGroup, MetricThreshold, ScaleUnit string
}

type perfMetric struct {
	*def
	perfEntry
	scale float64
}

type perfImport struct {
	*draft
	all      []*perfMetric
	byName   map[[2]string]*perfMetric // by PMU and name
	standard map[string]perfEntry      // by lower-case name
	searched map[string]bool           // folders
}

// As in perf's lexer, but some files leave an = between the @ signs unescaped.
var perfName = pattern(`#?(?:@(?:[\w.:?=]|\\[-,=])*@|[\w.:@?]|\\[-,=])+`)

func readPerf(d *draft, files []file) error {
	in := &perfImport{draft: d, byName: map[[2]string]*perfMetric{}, standard: map[string]perfEntry{}, searched: map[string]bool{}}
	d.title, d.url = "Linux perf's metrics for "+d.name, "https://github.com/torvalds/linux/tree/master/tools/perf/pmu-events"
	d.license = "that of the files, which is GPL-2.0 for Linux's and BSD-3-Clause for those in Intel's perfmon"
	d.smt = func() *def { return d.smtParam("SMT_on") }
	for _, f := range files {
		if err := in.read(f); err != nil {
			return err
		}
	}
	for _, m := range in.all {
		in.convert(m)
	}
	d.markTree(func(m *def) bool { return m.unit == "%" && slices.Contains(m.groups, "TopdownL1") })
	return nil
}

func (in *perfImport) read(f file) error {
	if f.name() == "metricgroups.json" {
		groups, err := decode[map[string]string](f, "a list of perf's metric groups")
		for name, description := range groups {
			in.groups[name] = description
		}
		return err
	}
	const what = "a file of Linux perf's pmu-events"
	entries, err := decode[[]perfEntry](f, what)
	if err != nil {
		return err
	}
	if !f.inFolder && !slices.ContainsFunc(entries, func(e perfEntry) bool { return e.EventName+e.MetricExpr+e.ArchStdEvent != "" }) {
		return f.foreign(what)
	}
	for _, entry := range entries {
		fault := in.inherit(&entry, f)
		if entry.MetricExpr != "" || entry.MetricName != "" || fault != nil && bytes.Contains(f.data, []byte("MetricExpr")) {
			in.addMetric(f, entry, fault)
		} else if entry.EventName != "" {
			in.eventInfo[strings.ToLower(entry.EventName)] = &entry.eventInfo
			if entry.UMask != "" {
				in.rawLayout = x86Layout
			}
		}
	}
	return nil
}

// inherit fills in an entry from the standard one that it names, in a folder above its own.
func (in *perfImport) inherit(entry *perfEntry, f file) error {
	if entry.ArchStdEvent == "" {
		return nil
	}
	key := strings.ToLower(entry.ArchStdEvent)
	folder, _ := filepath.Abs(filepath.Dir(f.path)) // on failure, the search finds nothing
	for range 3 {
		if _, found := in.standard[key]; !found && !in.searched[folder] {
			in.readStandards(folder)
		}
		folder = filepath.Dir(folder)
	}
	std, found := in.standard[key]
	if !found {
		entry.MetricName = cmp.Or(entry.MetricName, map[bool]string{true: entry.ArchStdEvent}[entry.MetricExpr != ""])
		return fmt.Errorf("its ArchStdEvent %s is in no file beside it or in the two folders above", entry.ArchStdEvent)
	}
	std.MetricExpr, std.MetricThreshold = cmp.Or(entry.MetricExpr, std.MetricExpr), cmp.Or(entry.MetricThreshold, std.MetricThreshold)
	std.MetricGroup, std.ScaleUnit = cmp.Or(entry.MetricGroup, std.MetricGroup), cmp.Or(entry.ScaleUnit, std.ScaleUnit)
	std.MetricName, std.BriefDescription = cmp.Or(entry.MetricName, std.MetricName), cmp.Or(entry.BriefDescription, std.BriefDescription)
	*entry = std
	entry.ArchStdEvent = key
	return nil
}

// readStandards passes over files that are not perf's, as anything may lie in those folders.
func (in *perfImport) readStandards(folder string) {
	in.searched[folder] = true
	files, _ := readFiles([]string{folder}, ".json", false)
	for _, f := range files {
		entries, _ := decode[[]perfEntry](f, "")
		for _, entry := range entries {
			if name := strings.ToLower(cmp.Or(entry.EventName, entry.MetricName)); name != "" && entry.ArchStdEvent == "" {
				in.standard[name] = entry
			}
		}
	}
}

func (in *perfImport) addMetric(f file, entry perfEntry, fault error) {
	key := [2]string{entry.Unit, entry.MetricName}
	if other := in.byName[key]; other != nil && (other.ArchStdEvent == "") != (entry.ArchStdEvent == "") { // the standard's file was given too
		if other.merged++; entry.ArchStdEvent != "" {
			other.perfEntry = entry
		}
		return
	}
	m := &perfMetric{def: in.metric(f.name(), cmp.Or(entry.MetricName, entry.ArchStdEvent)), perfEntry: entry, scale: 1}
	if m.fault = fault; fault == nil && entry.MetricName == "" {
		m.fault = errors.New("it has no MetricName")
	}
	length := numberLength(entry.ScaleUnit)
	if scale, err := strconv.ParseFloat(entry.ScaleUnit[:length], 64); err == nil && scale > 0 {
		m.scale = scale
	} else if entry.ScaleUnit != "" {
		m.fault = fmt.Errorf("its ScaleUnit %q does not start with a positive number", entry.ScaleUnit)
	}
	if in.byName[key] == nil {
		in.byName[key] = m
	}
	in.all = append(in.all, m)
}

// lookup finds a metric for the same PMU, or for any.
func (in *perfImport) lookup(from *perfMetric, name string) *perfMetric {
	return cmp.Or(in.byName[[2]string{from.Unit, name}], in.byName[[2]string{"", name}])
}

func (in *perfImport) convert(m *perfMetric) {
	m.description, m.groups = m.BriefDescription, splitGroups(m.MetricGroup)
	m.setUnit(m.ScaleUnit[numberLength(m.ScaleUnit):])
	if kind, hybrid := strings.CutPrefix(m.Unit, "cpu_"); hybrid && kind != "core" && in.byName[[2]string{"cpu_core", m.MetricName}] != nil {
		m.name = validName(m.name + "_" + kind)
	}
	for _, group := range m.groups {
		if name, ok := strings.CutSuffix(group, "_group"); ok && in.lookup(m, name) != nil {
			m.parent = in.lookup(m, name).def
		}
	}
	if m.fault != nil {
		return
	}
	if m.expr, m.fault = in.parse(m.MetricExpr, in.dialectOf(m, false), false); m.fault == nil && m.scale != 1 {
		m.expr = in.node(syntax.Mul, in.number(m.scale), m.expr)
	}
	if m.MetricThreshold != "" {
		var err error
		if m.threshold, err = in.parse(m.MetricThreshold, in.dialectOf(m, true), true); err != nil {
			in.loseThreshold(m.def, err)
		}
	}
}

func (in *perfImport) dialectOf(m *perfMetric, inThreshold bool) dialect {
	return dialect{name: perfName, xor: true, call: in.call, resolve: func(name string) (*syntax.Node, error) {
		// A formula sees another metric before its ScaleUnit.
		switch used := in.lookup(m, name); {
		case used != nil && (used != m || inThreshold) && used.scale == 1:
			return in.ref(used.def), nil
		case used != nil && (used != m || inThreshold):
			return in.node(syntax.Div, in.ref(used.def), in.number(used.scale)), nil
		case name == "NaN":
			return in.noValue(), nil
		case name[0] == '#':
			return in.ref(in.literal(name[1:])), nil
		}
		return in.perfEvent(m, name)
	}}
}

func (in *perfImport) literal(name string) *def {
	like := def{description: "What perf gives as #" + name + " on the machine that was measured."}
	switch strings.ToLower(name) {
	case "smt_on":
		return in.smt()
	case "core_wide":
		like.assume = "1"
	case "has_pmem", "target_cpu":
		like.assume = "0"
	}
	return in.param(name, like)
}

func (in *perfImport) call(function, argument string) *syntax.Node {
	event := spellEvent(argument)
	switch function {
	case "has_event":
		return in.ref(in.param("has_"+event, def{boolean: true, assume: "true", description: "Whether the machine has the event " + event + "."}))
	case "source_count", "aggr_nr":
		return in.ref(in.param(function+"_"+event, def{description: "The number of units whose counts are summed into " + event + "."}))
	case "strcmp_cpuid_str":
		return in.ref(in.param("cpuid_"+argument, def{boolean: true, description: "Whether perf matches the processor to the ID " + argument + "."}))
	}
	return nil
}

// spellEvent turns an event of a formula into what perf stat takes and prints.
var spellEvent = strings.NewReplacer(`\`, "", "@", "/").Replace

func (in *perfImport) perfEvent(m *perfMetric, name string) (*syntax.Node, error) {
	name = spellEvent(name)
	_, printed, _ := strings.Cut(name, ",name=")
	printed, _, _ = strings.Cut(strings.ReplaceAll(printed, "/", ","), ",")
	if strings.HasPrefix(name, "software/"+printed+",") {
		name = printed
	}
	parts := eventname.Split(name)
	if base, ok := strings.CutSuffix(parts.Event, ":R"); ok {
		return in.retireLatency(base, 0, false), nil
	}
	// perf counts a hybrid metric's plain events on that metric's kind of core.
	if facts := in.factsOf(&def{name: name}); strings.HasPrefix(m.Unit, "cpu_") && !strings.Contains(name, "/") && facts.Counters != "none" {
		parts.PMU = m.Unit
		name = parts.String()
	}
	event, err := in.event(name)
	if err != nil {
		return nil, err
	}
	if printed != "" && printed != name && !slices.Contains(event.aliases, printed) {
		event.aliases = append(event.aliases, printed)
	}
	if parts.Event == "task-clock" || parts.Event == "cpu-clock" { // a formula has them in nanoseconds, and a reader in seconds
		return in.node(syntax.Mul, in.number(1e9), in.ref(event)), nil
	}
	if strings.Contains(name, "?") {
		if parts.Event == name {
			return nil, fmt.Errorf("perf fills in the ? of %s only as it runs", name)
		}
		event.description = "The sum over the chips or cores in the input. Put each one's number in place of the question mark."
	}
	return in.ref(event), nil
}
