// Package model loads a catalog and the catalogs that it extends into
// definitions whose names are resolved and whose formulas are type-checked.
//
// Each file is a layer, and the layers are read from the first parent to the
// last child. Reading a layer declares its names, and then resolves its formulas,
// before the next layer is read. So if a child reuses a parent's name, it shadows
// that name in the child alone: the parent's formulas keep the parent's
// definition. An override instead rewrites the parent's definition in place, for
// every formula that uses it. After the last layer, the whole catalog is checked
// for types and cycles.
//
// If a file has several parents, each layer is still read once, and sees only its
// own ancestors; inherit.go says how their definitions are merged.
package model

import (
	"io/fs"
	"strings"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/fault"
	"example.com/metricc.git/internal/syntax"
	"example.com/metricc.git/internal/tomldoc"
	"example.com/metricc.git/internal/unit"
)

// Kind says what a Def defines.
type Kind uint8

// The kinds, in the order in which a file's tables are read.
const (
	Param Kind = iota
	Const
	Event
	Counter
	Metric
)

// String returns the name of the kind's tables, as in [metric.NAME].
func (k Kind) String() string {
	switch k {
	case Param:
		return "param"
	case Const:
		return "const"
	case Event:
		return "event"
	case Counter:
		return "counter"
	}
	return "metric"
}

// hasFormulas reports whether definitions of the kind are computed from others.
func (k Kind) hasFormulas() bool { return k == Counter || k == Metric }

// IsMeasured reports whether definitions of the kind take their values from counts.
func (k Kind) IsMeasured() bool { return k != Param && k != Const }

// Bound says how a value relates to the true one.
type Bound uint8

// The bounds. Approximate has no known direction.
const (
	Exact Bound = iota
	Lower
	Upper
	Approximate
)

// A Def is something that a formula can name.
type Def struct {
	Kind        Kind
	Name        string
	Pos         fault.Pos
	Title       string
	Description string
	Unit        string
	UnitPos     fault.Pos
	Source      string
	Allow       []string // the codes of the warnings to suppress
	IsLevel     bool     // it is a gauge, or rests on one or on an aggregate, so it does not add up over samples

	// Events.
	Aliases       []string
	AliasApprox   map[string]string // why a count under an alias is not exactly the event's, by eventname.Key
	Encoding      eventname.Encoding
	Counters      []string // the hardware counters that can count it; nil for any general one, empty for none
	Errata        []*Erratum
	Spelling      string // for the tool that counts it, if not its name in lower case
	Hint          string // how to have it counted
	Resource      *Resource
	Setting       string // of the resource; events with one setting share a slot
	Leader        *Def   // the event that must lead its group
	InputOnly     bool   // read from input, but never planned
	HostOnly      bool   // planned only for a host whose kernel lists it
	PMU           string // that counts it: a kind of core or an uncore unit; "" for any core
	ExtraCounters int    // the general counters that it takes besides its own
	Gauge         string // for a level, how its total is formed: one of the Gauge constants; "" for a count
	Width         int    // the counter wraps at 2^Width; 0 if that is not known

	// Params and consts.
	Value    float64 // 1 or 0 if Boolean
	HasValue bool
	Assumed  bool // Value is a guess about the machine
	Boolean  bool
	Fact     Fact   // that sets a param where it is known, or ""
	CPUs     CPUSet // the processors on which a param is true, or nil

	// Counters and metrics.
	Alternatives []Alternative // in order of preference
	Declared     bool          // false for a counter that only [bind] names
	Unbound      bool          // it cannot be computed even with all of this catalog's events

	// Metrics.
	Groups    []string
	Parent    *Def
	Threshold *Formula
	Advice    string
	Better    string // "higher", "lower" or ""
	Hidden    bool
	Additive  bool
	Range     *[2]float64 // the lowest and the highest plausible value, or nil
	RangeHint string      // the likely cause of a value outside Range

	aliasPos     []fault.Pos // of each of Aliases
	expandedUnit string      // see InputUnit
}

// Label names the definition in a message.
func (d *Def) Label() string { return d.Kind.String() + " " + d.Name }

// NeedsNoCounter reports whether an event takes no counter of the core.
func (d *Def) NeedsNoCounter() bool { return d.Counters != nil && len(d.Counters) == 0 }

// Formulas returns the formulas of def's alternatives, and then its threshold.
func (d *Def) Formulas() []*Formula {
	formulas := make([]*Formula, 0, len(d.Alternatives)+1)
	for _, alternative := range d.Alternatives {
		formulas = append(formulas, alternative.Formula)
	}
	if d.Threshold != nil {
		formulas = append(formulas, d.Threshold)
	}
	return formulas
}

// An Alternative is one way to compute a counter or a metric.
type Alternative struct {
	Formula *Formula
	Bound   Bound
	Approx  string // why it is not exact
}

// A Formula is a parsed formula. Root is nil only in a catalog that has errors.
type Formula struct {
	Text string
	Root *syntax.Node
	Refs map[string]*Def // what each name means; nil for an unknown name
	Pos  fault.Pos
}

// String returns the formula as it was written, on one line.
func (f *Formula) String() string {
	if strings.Contains(f.Text, "\n") {
		return strings.Join(strings.Fields(f.Text), " ")
	}
	return strings.TrimSpace(f.Text)
}

// At returns the position in the file of a byte of the formula.
func (f *Formula) At(index int) fault.Pos {
	file := f.Pos.File
	if file.IsFormula {
		return file.At(index)
	}
	return file.At(tomldoc.Offset(file.Text, f.Pos.Offset, index))
}

// An Erratum is a hardware fault that can make some events miscount.
type Erratum struct {
	Name, Description string
	When              *Formula // over params; nil for always
	MaxCounters       int      // the general counters that a group with one of its events can use; 0 for all
}

// An Invariant is a relation that real counts obey.
type Invariant struct {
	Name, Description string
	Pos               fault.Pos
	Left, Right       *Formula
	Relation          string // "==", "<=" or ">="
	Tolerance         float64
	Allow             []string
}

// A Group is a named set of metrics.
type Group struct{ Name, Title, Description string }

// A Source is a document that definitions cite.
type Source struct{ Name, Title, URL string }

// An Example is a set of counts with the results that they must give.
type Example struct {
	Name           string
	Pos            fault.Pos
	Counts, Params []Setting
	Want, Flagged  []Setting
	Tolerance      float64
}

// A Setting is a name with a number, or with a status in its place.
type Setting struct {
	Name   string
	Pos    fault.Pos
	Value  float64
	Status string
}

// A Resource is something other than a counter that events compete for.
type Resource struct {
	Name    string
	Slots   int
	Counter string // one of its events must run here, if not ""
}

// The tools that a [pmu] table can name.
const (
	ToolPerf     = "perf"
	ToolPfmon    = "pfmon"
	ToolValgrind = "valgrind"
)

// A Style is a way to tell perf which event to count.
type Style uint8

// The styles.
const (
	ByName  Style = iota // ls_not_halted_cyc
	ByTerms              // cpu/event=0x76,name=ls_not_halted_cyc/
	ByCode               // r76/name=ls_not_halted_cyc/, for a PMU whose name differs between machines
)

// A Core is one kind of core of a hybrid processor.
type Core struct {
	Name     string   // of its PMU
	Counters []string // its general counters; nil for those of the [pmu] table
}

// PMU describes the counting hardware and the tool that drives it.
type PMU struct {
	Tool            string
	Counters        []string
	SMTCounters     []string // while SMTParam is true
	SMTParam        string
	Layout          eventname.Layout
	Resources       map[string]*Resource
	Cores           []Core // none unless the processor is hybrid
	Style           Style
	Ungrouped       bool     // a processor may lack any of the events, which perf tolerates only outside a group
	PrivilegedTerms []string // of an encoding, that only a privileged user may set
	CPUs            CPUSet   // that the encodings are for: those of the last layer that lists any
}

// Core returns the kind of core that has this name.
func (p *PMU) Core(name string) (Core, bool) {
	for _, core := range p.Cores {
		if core.Name == name {
			return core, true
		}
	}
	return Core{}, false
}

// A Catalog is a loaded catalog. Nothing changes it after Load.
type Catalog struct {
	Name, Version, Title, Description string

	VersionPos fault.Pos
	Allow      []string
	Headline   []string
	CPUs       CPUSet // that the last layer itself says it fits
	Defs       []*Def // in the order of declaration, including shadowed ones
	Groups     []*Group
	Sources    []*Source
	Invariants []*Invariant
	Examples   []*Example // of the last layer alone
	PMU        PMU
	Units      unit.Table     // that the layers define
	Files      []*fault.File  // the layers, each after those that it extends
	Aggregates []*syntax.Node // the calls of max_of and its like, in all the formulas
	GaugeRules []string       // those that its gauges have, each once; nil if it has no gauge

	names    map[string]*Def // the visible definitions other than events
	events   map[string]*Def // apart from names, since a counter may have the name of an event
	errata   map[string]*Erratum
	groups   map[string]*Group
	unitDefs map[string]*unitDef
	inputs   map[string][]*Def // counters and additive metrics, by lower-case name
	builtins fs.FS             // of the loader that made it
	indexes  []*index          // one for each of Files
}

// Lookup returns what a formula in the last layer means by name, or nil.
func (c *Catalog) Lookup(name string) *Def {
	if def, ok := c.names[name]; ok {
		return def
	}
	return c.events[name]
}

// Visible reports whether def is not shadowed.
func (c *Catalog) Visible(def *Def) bool {
	return c.names[def.Name] == def || c.events[def.Name] == def
}

// All returns the visible definitions of a kind.
func (c *Catalog) All(kind Kind) []*Def {
	var defs []*Def
	for _, def := range c.Defs {
		if def.Kind == kind && c.Visible(def) {
			defs = append(defs, def)
		}
	}
	return defs
}

// Owns reports whether pos is in the catalog's own file, not in a parent.
func (c *Catalog) Owns(pos fault.Pos) bool { return pos.File == c.Files[len(c.Files)-1] }
