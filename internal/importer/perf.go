package importer

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.com/metricc.git/internal/importer/files"
	"example.com/metricc.git/internal/importer/formula"
	"example.com/metricc.git/internal/importer/pmu"
	"example.com/metricc.git/internal/syntax"
)

var (
	perfFileType = files.Type{
		Kind:        files.Perf,
		Description: "a file of Linux perf's pmu-events or of perf list -j",
	}
	perfGroupsFileType = files.Type{Kind: files.Perf, Description: "a list of perf's metric groups"}
)

// A perfEntry is an event or a metric of Linux's pmu-events, or of `perf list -j`. Its Unit is the name of a PMU.
type perfEntry struct {
	pmu.Entry
	EventType, EventAlias, Encoding string // only in the output of perf list -j
	ArchStdEvent                    string // the architecture's standard entry that this one is based on
	MetricName, MetricExpr          string
	MetricGroup, MetricThreshold    string
	ScaleUnit                       string // a factor and a unit, such as "100%"
}

func (e perfEntry) definesSomething() bool {
	return e.EventName != "" || e.MetricExpr != "" || e.ArchStdEvent != ""
}

func (e perfEntry) inherits() bool { return e.ArchStdEvent != "" }

// A perfMetric is a metric of the draft, with the entry that it comes from.
type perfMetric struct {
	*def
	perfEntry
	scale float64 // the factor of its ScaleUnit, or 1
	lacks string  // an event that its formula asks for with has_event(), and that perf does not list
}

// kind returns the kind of core whose events the metric counts, or "" if it names none.
func (m *perfMetric) kind() string {
	if strings.HasPrefix(m.Unit, pmu.HybridPrefix) {
		return m.Unit
	}
	return ""
}

// A perfKey identifies a metric. On a hybrid processor, each PMU may have its own metric of a name.
type perfKey struct{ pmu, name string }

type perfImport struct {
	*draft
	all      []*perfMetric
	byKey    map[perfKey]*perfMetric
	standard map[string]perfEntry // the entries that an ArchStdEvent may name, by lower-case name
	searched map[string]bool      // the folders that were read for such entries
}

func readPerf(d *draft, inputs []files.File) error {
	d.title = "Linux perf's metrics for " + d.name
	d.url = "https://github.com/torvalds/linux/tree/master/tools/perf/pmu-events"
	d.license = "that of the files, which is GPL-2.0 for Linux's and BSD-3-Clause for those in Intel's perfmon"
	d.smtName = "SMT_on"
	d.findProcessors(inputs)
	in := &perfImport{
		draft:    d,
		byKey:    map[perfKey]*perfMetric{},
		standard: map[string]perfEntry{},
		searched: map[string]bool{},
	}
	for _, f := range inputs {
		if err := in.read(f); err != nil {
			return err
		}
	}
	// A formula may name a metric of a later file, so none is parsed until all are read.
	for _, m := range in.all {
		m.readScale()
		in.describe(m)
	}
	for _, m := range in.all {
		if m.fault == nil {
			in.parseFormulas(m)
		}
	}
	return nil
}

func (in *perfImport) read(f files.File) error {
	if f.Name() == "metricgroups.json" {
		return in.readGroups(f)
	}
	entries, err := files.Decode[[]perfEntry](f, perfFileType)
	if err != nil {
		return err
	}
	if !f.InFolder && !slices.ContainsFunc(entries, perfEntry.definesSomething) {
		return f.IsNot(perfFileType)
	}
	if slices.ContainsFunc(entries, perfEntry.isListed) {
		in.readList(f.Name(), entries)
		return nil
	}
	fileHasMetrics := f.Contains("MetricExpr")
	for _, entry := range entries {
		fault := in.inherit(&entry, f)
		isMetric := entry.MetricExpr != "" || entry.MetricName != ""
		// Without its standard entry, only the rest of the file hints at what an entry is.
		mayBeMetric := fault != nil && fileHasMetrics
		if isMetric || mayBeMetric {
			in.addMetric(f.Name(), entry, fault)
		} else if entry.EventName != "" {
			in.pmu.Add(&entry.Entry)
		}
	}
	return nil
}

func (in *perfImport) readGroups(f files.File) error {
	descriptions, err := files.Decode[map[string]string](f, perfGroupsFileType)
	if err != nil {
		return err
	}
	maps.Copy(in.groups, descriptions)
	return nil
}

// inherit replaces an entry with the standard one that it names, if it names one.
// The entry keeps the fields that it has itself.
func (in *perfImport) inherit(entry *perfEntry, f files.File) error {
	if !entry.inherits() {
		return nil
	}
	merged, found := in.findStandard(entry.ArchStdEvent, f)
	if !found {
		return fmt.Errorf("its ArchStdEvent %s is in no file beside it or in the two folders above", entry.ArchStdEvent)
	}
	merged.ArchStdEvent = strings.ToLower(entry.ArchStdEvent)
	merged.Entry = entry.Over(&merged.Entry)
	merged.MetricName = cmp.Or(entry.MetricName, merged.MetricName)
	merged.MetricExpr = cmp.Or(entry.MetricExpr, merged.MetricExpr)
	merged.MetricThreshold = cmp.Or(entry.MetricThreshold, merged.MetricThreshold)
	merged.MetricGroup = cmp.Or(entry.MetricGroup, merged.MetricGroup)
	merged.ScaleUnit = cmp.Or(entry.ScaleUnit, merged.ScaleUnit)
	*entry = merged
	return nil
}

// findStandard looks for a standard entry in the folder of a file, and then in the folders above it.
func (in *perfImport) findStandard(name string, from files.File) (perfEntry, bool) {
	const levels = 3 // the folders of the processor, the vendor and the architecture
	if from.IsStream {
		return perfEntry{}, false
	}
	key := strings.ToLower(name)
	folder, _ := filepath.Abs(filepath.Dir(from.Path)) // on failure, the search finds nothing
	for range levels {
		if _, found := in.standard[key]; found {
			break
		}
		in.readStandards(folder)
		folder = filepath.Dir(folder)
	}
	entry, found := in.standard[key]
	return entry, found
}

// readStandards reads a folder once. It ignores errors, as the user did not name the folder, and anything may be in it.
func (in *perfImport) readStandards(folder string) {
	if in.searched[folder] {
		return
	}
	in.searched[folder] = true
	inputs, _ := files.Read([]string{folder}, files.Search{Extension: ".json"})
	for _, f := range inputs {
		in.paths = append(in.paths, f.Path)
		entries, _ := files.Decode[[]perfEntry](f, perfFileType)
		for _, entry := range entries {
			name := strings.ToLower(cmp.Or(entry.EventName, entry.MetricName))
			if name != "" && !entry.inherits() {
				in.standard[name] = entry
			}
		}
	}
}

// addMetric adds a metric without its formulas. fault is the error from inherit.
func (in *perfImport) addMetric(origin string, entry perfEntry, fault error) {
	in.pmu.AddKind(entry.Unit)
	if fault != nil && entry.MetricName == "" && entry.MetricExpr != "" {
		entry.MetricName = entry.ArchStdEvent // the name that it would have inherited
	}
	key := perfKey{pmu: entry.Unit, name: entry.MetricName}
	other := in.byKey[key]
	if other != nil && other.inherits() != entry.inherits() {
		// The file with the standard entry was given too. The processor's own version wins.
		other.duplicates++
		if entry.inherits() {
			other.perfEntry = entry
		}
		return
	}

	if fault == nil && in.mergeRepeat(entry) {
		return
	}

	name := cmp.Or(entry.MetricName, entry.ArchStdEvent)
	m := &perfMetric{def: in.newMetric(origin, name), perfEntry: entry}
	m.fault = fault
	if fault == nil && entry.MetricName == "" {
		m.fault = errors.New("it has no MetricName")
	}
	if other == nil {
		in.byKey[key] = m
	}
	in.all = append(in.all, m)
}

// readScale takes the factor and the unit from ScaleUnit.
func (m *perfMetric) readScale() {
	factor, unit := formula.CutNumber(m.ScaleUnit)
	m.description = m.BriefDescription
	m.setUnit(unit)
	m.scale = 1
	scale, err := strconv.ParseFloat(factor, 64)
	if err == nil && scale > 0 {
		m.scale = scale
	} else if m.ScaleUnit != "" {
		m.fault = fmt.Errorf("its ScaleUnit %q does not start with a positive number", m.ScaleUnit)
	}
}

// lookup finds a metric for the same PMU as from, or else one that names no PMU. It returns nil if there is none.
func (in *perfImport) lookup(from *perfMetric, name string) *perfMetric {
	if m, ok := in.byKey[perfKey{pmu: from.Unit, name: name}]; ok {
		return m
	}
	return in.byKey[perfKey{name: name}]
}

// describe sets a metric's name, its groups and its place in the tree.
func (in *perfImport) describe(m *perfMetric) {
	// Where kinds of core share a name, the large core keeps it, and the others get a suffix such as _atom.
	coreKind, hybrid := strings.CutPrefix(m.Unit, pmu.HybridPrefix)
	_, nameIsShared := in.byKey[perfKey{pmu: pmu.LargeCore, name: m.MetricName}]
	if hybrid && m.Unit != pmu.LargeCore && nameIsShared {
		m.name = validName(m.name + "_" + coreKind)
	}

	// The children of the metric x are the members of the group x_group.
	m.groups = splitGroups(m.MetricGroup)
	isLevel1 := slices.Contains(m.groups, "TopdownL1") || slices.Contains(m.groups, "PipelineL1")
	m.isRoot = isLevel1 && m.unit == percentUnit
	for _, group := range m.groups {
		name, namesParent := strings.CutSuffix(group, "_group")
		parent := in.lookup(m, name)
		if namesParent && parent != nil {
			m.parent = parent.def
		}
	}
}

func (in *perfImport) parseFormulas(m *perfMetric) {
	inFormula := perfScope{perfImport: in, owner: m}
	m.expr, m.fault = in.ParseNumber(m.MetricExpr, inFormula.dialect())
	in.checkLacking(m)
	if m.fault == nil && m.scale != 1 {
		m.expr = in.Node(syntax.Mul, in.Number(m.scale), m.expr)
	}
	if m.MetricThreshold == "" {
		return
	}
	inThreshold := perfScope{perfImport: in, owner: m, seesOwner: true}
	threshold, err := in.ParseCondition(m.MetricThreshold, inThreshold.dialect())
	if err != nil {
		in.loseThreshold(m.def, err)
		return
	}
	m.threshold = threshold
}
