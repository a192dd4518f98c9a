// Package pmu collects what an import's source says about events, and works out how perf counts each.
//
// A [Table] is filled from a vendor's event files or from the output of `perf list -j`. [Table.Facts]
// then takes an event's name as a formula has it, with any terms, modifiers and PMU, finds the plain
// event in the table, and adds what known.toml says. A fact that neither gives is left empty.
package pmu

import (
	"maps"
	"slices"
	"strings"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/list"
)

// The PMUs of Intel's hybrid processors.
const (
	HybridPrefix = "cpu_"
	LargeCore    = HybridPrefix + "core"
	SmallCore    = HybridPrefix + "atom"
)

const (
	noCounter   = "none"  // a catalog's word for an event that needs no counter of the core
	fixedPrefix = "fixed" // of a catalog's names for fixed counters

	// The bits of each field in a raw event code.
	x86Layout = `{ event = "0-7,32-35", umask = "8-15", edge = "18", any = "21", inv = "23", cmask = "24-31", ` +
		`ignored = "16,17,20,22" }`
	armLayout = `{ event = "0-15" }`
)

// An event is what the source says about one event.
type event struct {
	description string
	offCore     bool   // it takes no counter of the core
	pmu         string // of such an event; "" for a software event
	encoding    eventname.Encoding
	fault       error // why it has no encoding
	counters    Counters
	register    Register
}

// A key has a lower-case name, and the kind of core if the processor is hybrid.
type key struct{ kind, name string }

// A Table has the events of one processor.
type Table struct {
	events     map[key]*event
	general    map[string]Counters // by kind of core
	kinds      map[string]bool
	onSomeKind map[string]bool // the names of the events that belong to a kind of core
	layout     string
	listed     bool   // the events are those that one perf knows on one machine
	foreign    string // the tool whose names the events have, if that is not perf
}

// NewTable returns a table with no events.
func NewTable() *Table {
	return &Table{
		events:     map[key]*event{},
		general:    map[string]Counters{},
		kinds:      map[string]bool{},
		onSomeKind: map[string]bool{},
	}
}

// AddKind records a kind of core, if unit is the PMU of one.
func (t *Table) AddKind(unit string) {
	if isKind(unit) {
		t.kinds[unit] = true
	}
}

// isKind reports whether a PMU is that of one kind of core of a hybrid Intel processor.
func isKind(unit string) bool {
	return strings.HasPrefix(unit, HybridPrefix) && eventname.IsCoreKind(unit)
}

func (t *Table) add(unit, name string, e *event) {
	k := key{name: strings.ToLower(name)}
	if isKind(unit) {
		t.AddKind(unit)
		k.kind = unit
	}
	t.events[k] = e
	if k.kind != "" {
		t.onSomeKind[k.name] = true
	}
}

// Add adds an event of Intel's or perf's event files.
func (t *Table) Add(entry *Entry) {
	e := &event{description: entry.BriefDescription}
	t.add(entry.Unit, entry.EventName, e)
	if entry.Unit != "" && !strings.HasPrefix(entry.Unit, eventname.CorePMU) {
		e.offCore = true
		e.pmu = uncoreNamed(entry.Unit)
		return
	}
	e.counters = entry.counters()
	e.encoding, e.register, e.fault = entry.encoding()
	if entry.UMask != "" {
		t.layout = x86Layout
	}
	general := t.general[entry.Unit]
	general.SMTOff = longerList(general.SMTOff, e.counters.SMTOff)
	general.SMTOn = longerList(general.SMTOn, e.counters.SMTOn)
	t.general[entry.Unit] = general
}

// AddArm adds an event of Arm's telemetry specification.
func (t *Table) AddArm(name, code, title string) {
	t.Add(&Entry{EventName: name, EventCode: Text(code), BriefDescription: title})
	t.layout = armLayout
}

// UseForeignNames says that the events have the names of another tool than perf.
func (t *Table) UseForeignNames(tool string) { t.foreign = tool }

// AddName adds an event of which only the name is known.
func (t *Table) AddName(name string) { t.add("", name, &event{}) }

// IsListed reports whether the events are all that one perf knows on one machine.
func (t *Table) IsListed() bool { return t.listed }

// Kinds returns the PMUs of a hybrid processor's kinds of core, the large core first. It is nil for any other.
func (t *Table) Kinds() []string {
	kinds := slices.Sorted(maps.Keys(t.kinds))
	if !t.kinds[LargeCore] {
		return kinds
	}
	return slices.Concat([]string{LargeCore}, list.Without(kinds, []string{LargeCore}))
}

// General returns the general-purpose counters of a kind of core, or with "" of the only kind.
// They are the longest lists that any of its events has.
func (t *Table) General(kind string) Counters { return t.general[kind] }

// KnowsCounters reports whether the source gives the general-purpose counters of every kind of core.
func (t *Table) KnowsCounters() bool {
	kinds := t.Kinds()
	if kinds == nil {
		kinds = []string{""}
	}
	return !slices.ContainsFunc(kinds, func(kind string) bool { return t.general[kind].SMTOn == "" })
}

// Layout returns the bits of a raw event code as TOML, or "" if they are not known.
func (t *Table) Layout() string { return t.layout }

// Style returns the value for a catalog's key spell, or "" to spell events by name. A vendor's
// file may have names that the installed perf lacks, so encodings are safer where they are known.
func (t *Table) Style() string {
	switch {
	case t.listed:
		return ""
	case t.layout == x86Layout:
		return "terms"
	case t.layout == armLayout:
		return "code"
	}
	return ""
}

// Gaps returns a sentence for each thing that planning needs, and that the source does not say.
func (t *Table) Gaps() []string {
	const ungrouped = "the source does not say which counters the processor has, so perf decides " +
		"which events count together, and may multiplex them"
	switch {
	case t.foreign != "":
		return []string{"the events have " + t.foreign + "'s names, which perf does not take, so `events` and " +
			"`run` can count only cycles, instructions and branches"}
	case len(t.events) == 0:
		return []string{ungrouped, "the source gives no encodings, so the installed perf must know each " +
			"event's name; import the processor's event files too if you have them"}
	case !t.KnowsCounters():
		return []string{ungrouped}
	}
	return nil
}
