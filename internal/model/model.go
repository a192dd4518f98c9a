// Package model loads a catalog and the catalogs that it extends into
// definitions whose names are resolved and whose formulas are type-checked.
//
// Each file is a layer. A layer's formulas are resolved before the next layer
// is read, so a name that a child reuses shadows in the child alone, whereas an
// override rewrites the parent's definition in place, for every user of it.
package model

import (
	"strings"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/syntax"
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

func (k Kind) String() string { return [...]string{"param", "const", "event", "counter", "metric"}[k] }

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
	Pos         Pos
	Title       string
	Description string
	Unit        string
	UnitPos     Pos
	Source      string
	Allow       []string // warning codes

	// Events.
	Aliases   []string
	Encoding  eventname.Encoding
	Counters  []string // that can count it; nil for any general one, empty for none
	Errata    []*Erratum
	Spelling  string // for the tool that counts it, if not its name in lower case
	Hint      string // how to have it counted
	Resource  *Resource
	Setting   string // of the resource; events with one setting share a slot
	Leader    *Def   // must lead its group
	InputOnly bool   // read from input, but never planned

	// Params and consts.
	Value    float64
	HasValue bool
	Assumed  bool
	Boolean  bool

	// Counters and metrics.
	Alternatives []Alternative
	Declared     bool // false for a counter that only [bind] names
	Unbound      bool // no set of this catalog's events gives it

	// Metrics.
	Groups    []string
	Parent    *Def
	Threshold *Formula
	Advice    string
	Better    string
	Hidden    bool
	Additive  bool
	Range     *[2]float64

	aliasPos []Pos
}

// Label names the definition in a message.
func (d *Def) Label() string { return d.Kind.String() + " " + d.Name }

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
	Refs map[string]*Def
	Pos  Pos
}

// String returns the formula as it was written, on one line.
func (f *Formula) String() string {
	if strings.Contains(f.Text, "\n") {
		return strings.Join(strings.Fields(f.Text), " ")
	}
	return strings.TrimSpace(f.Text)
}

// An Erratum is a hardware fault that touches some events.
type Erratum struct {
	Name, Description string
	When              *Formula // over params; nil for always
}

// An Invariant is a relation that real counts obey.
type Invariant struct {
	Name, Description string
	Pos               Pos
	Left, Right       *Formula
	Relation          string
	Tolerance         float64
	Allow             []string
}

// A Group is a named set of metrics.
type Group struct{ Name, Title, Description string }

// A Source is a document that definitions cite.
type Source struct{ Name, Title, URL, License string }

// An Example is a set of counts with the results that they must give.
type Example struct {
	Name, Description string
	Pos               Pos
	Counts, Params    []Setting
	Want, Flagged     []Setting
	Tolerance         float64
}

// A Setting is a name with a number, or with a status in its place.
type Setting struct {
	Name   string
	Pos    Pos
	Value  float64
	Status string
}

// A Resource is something other than a counter that events compete for.
type Resource struct {
	Name    string
	Slots   int
	Counter string // one of its events must run here, if not ""
}

// PMU describes the counting hardware and the tool that drives it.
type PMU struct {
	Tool        string
	Counters    []string
	SMTCounters []string // while SMTParam is true
	SMTParam    string
	Layout      eventname.Layout
	Resources   map[string]*Resource
}

// A Catalog is a loaded catalog. Nothing changes it after Load.
type Catalog struct {
	Name, Version, Title, Description, Extends string

	VersionPos Pos
	Allow      []string
	Headline   []string
	Defs       []*Def // parents' first, shadowed ones too
	Groups     []*Group
	Sources    []*Source
	Invariants []*Invariant
	Examples   []*Example // of the last layer alone
	PMU        PMU
	Files      []*File // the layers, parents first

	names   map[string]*Def
	events  map[string]*Def
	errata  map[string]*Erratum
	groups  map[string]*Group
	inputs  map[string][]*Def // counters and additive metrics, by lower-case name
	indexes []*index
}

// Lookup returns what a formula in the last layer means by name, or nil.
func (c *Catalog) Lookup(name string) *Def {
	if def := c.names[name]; def != nil {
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
func (c *Catalog) Owns(pos Pos) bool { return pos.File == c.Files[len(c.Files)-1] }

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
