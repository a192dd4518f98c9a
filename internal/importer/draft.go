package importer

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/importer/files"
	"example.com/metricc.git/internal/importer/formula"
	"example.com/metricc.git/internal/importer/pmu"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/syntax"
)

// The limits on names, in bytes.
const (
	maxEventNameLength = 300
	maxMadeNameLength  = 200 // of a name that validName makes
)

type defKind int

const (
	eventDef defKind = iota
	metricDef
	paramDef
)

// A def is an event, a param or a metric of a draft.
type def struct {
	kind        defKind
	index       int    // in draft.defs; a Name node has it as its Pos
	name        string // the writer adds a number if another def has it
	description string

	// Of an event:
	aliases  []string
	spelling string     // what perf stat takes, if that is not the name
	hint     string     // follows "record with", and says why perf cannot count it; or ""
	inCommon *model.Def // the same event in the built-in common, or nil

	// Of a param:
	boolean bool
	assume  string     // the value to assume, as TOML, or ""
	fact    model.Fact // about the host, that sets it; or ""

	// Of a metric:
	vendorName      string
	origin          string // the file, and perhaps the line
	title, unit     string
	expr, threshold *syntax.Node
	parent          *def
	groups          []string
	advice, better  string
	hidden          bool
	twin            *def   // the same top-down node under our name, or nil
	isOurs          bool   // it is none of the source's definitions
	isRoot          bool   // of the top-down tree
	commonThreshold string // that of the same node in common, for a source that has none
	duplicates      int    // how many more of the vendor's definitions were merged into this one
	fault           error  // why it cannot be converted
}

// A draft is a catalog while it is put together. Equal subexpressions of its formulas are one node.
type draft struct {
	*formula.Pool
	common *model.Catalog // the built-in that it extends
	pmu    *pmu.Table     // what the source says about events

	name, title, license, url string
	files, notices, remarks   []string // for the comment at the top of the catalog
	paths                     []string // of every file that was read
	cpus                      string   // TOML for the items of the key cpus, or "" if the source does not tell
	smtName                   string   // of the param that says whether SMT is on, or ""

	defs     []*def // in order of creation
	metrics  []*def
	events   map[string]*def // by eventname.Key
	params   map[string]*def // by lower-case name
	bindings []binding

	standIns map[*syntax.Node]standIn // see nameSharedParts
	groups   map[string]string        // the description of each group
}

func newDraft(name string, inputs []files.File, common *model.Catalog) *draft {
	d := &draft{
		Pool:     formula.NewPool(),
		common:   common,
		pmu:      pmu.NewTable(),
		name:     name,
		events:   map[string]*def{},
		params:   map[string]*def{},
		standIns: map[*syntax.Node]standIn{},
		groups:   map[string]string{},
	}
	for _, f := range inputs {
		d.files = append(d.files, f.Name())
		if !f.IsStream {
			d.paths = append(d.paths, f.Path)
		}
	}
	return d
}

// remark records something that a metric lost in the conversion.
func (d *draft) remark(m *def, loss string) {
	d.remarks = append(d.remarks, fmt.Sprintf("%s: %s %s", m.origin, m.vendorName, loss))
}

// ref returns the Name node that refers to a definition.
func (d *draft) ref(to *def) *syntax.Node {
	return d.Name(to.index, to.boolean)
}

// defOf returns the definition that a Name node refers to.
func (d *draft) defOf(name *syntax.Node) *def {
	return d.defs[name.Pos]
}

// uses returns the definitions that a formula names, each once, from left to right. The formula may be nil.
func (d *draft) uses(n *syntax.Node) []*def {
	var used []*def
	for _, id := range formula.Names(n) {
		used = append(used, d.defs[id])
	}
	return used
}

func (d *draft) add(created *def) *def {
	created.index = len(d.defs)
	d.defs = append(d.defs, created)
	return created
}

// newMetric adds a metric, even if another has the same name.
func (d *draft) newMetric(origin, vendorName string) *def {
	m := d.add(&def{kind: metricDef, origin: origin, vendorName: vendorName, name: validName(vendorName)})
	d.metrics = append(d.metrics, m)
	return m
}

// event returns the one event for all spellings of a name, and adds it if it is new.
func (d *draft) event(name string) (*def, error) {
	if !canNameEvent(name) {
		return nil, fmt.Errorf("%.40q cannot name an event", name)
	}
	inherited := d.commonEvent(name)
	if inherited != nil {
		name = inherited.Name
	}
	key := eventname.Key(name)
	if d.events[key] == nil {
		d.events[key] = d.add(&def{kind: eventDef, name: name, inCommon: inherited})
	}
	return d.events[key], nil
}

// commonEvent returns the event that the built-in common has under this name or alias, or nil.
func (d *draft) commonEvent(name string) *model.Def {
	for _, found := range d.common.Match(name) {
		if found.Kind == model.Event {
			return found
		}
	}
	return nil
}

// canNameEvent reports whether a formula can hold the name between backquotes.
func canNameEvent(name string) bool {
	if strings.TrimSpace(name) == "" || len(name) > maxEventNameLength {
		return false
	}
	return !strings.ContainsFunc(name, func(r rune) bool {
		return r == '`' || r == unicode.ReplacementChar || !unicode.IsPrint(r)
	})
}

func (d *draft) eventRef(name string) (*syntax.Node, error) {
	event, err := d.event(name)
	if err != nil {
		return nil, err
	}
	return d.ref(event), nil
}

// wallTime refers to the length of the interval, in seconds.
func (d *draft) wallTime() *syntax.Node {
	n, _ := d.eventRef(eventname.WallTime) // the name is valid
	return n
}

// param returns the param of this name, in any letter case. If it is new, it is made from the template.
func (d *draft) param(name string, template def) *def {
	key := strings.ToLower(name)
	if d.params[key] == nil {
		template.kind = paramDef
		template.name = validName(name)
		d.params[key] = d.add(&template)
	}
	return d.params[key]
}

func (d *draft) paramRef(name string, template def) *syntax.Node {
	return d.ref(d.param(name, template))
}

// smt returns the param that says whether SMT is on. The reader must have set smtName.
func (d *draft) smt() *def {
	return d.param(d.smtName, def{
		description: "Whether each core runs two threads.",
		boolean:     true,
		assume:      "false",
		fact:        model.FactSMT,
	})
}

const wholeCoresDescription = "Whether the counts are summed over both threads of each core, as with perf stat -a."

// wholeCores returns the param that says whether both threads of each core were measured.
func (d *draft) wholeCores() *def {
	return d.param("whole_cores", def{
		description: wholeCoresDescription,
		boolean:     true,
		assume:      "false",
		fact:        model.FactWholeCores,
	})
}

// retireLatency refers to the mean latency of an event. assume is its value as TOML, or "".
// It is a param and not an event, because a sum over samples must not add up means.
func (d *draft) retireLatency(event, assume string) *syntax.Node {
	return d.paramRef(event+".retire_latency", def{
		description: "The mean latency of " + event + " in cycles, from timed sampling.",
		assume:      assume,
	})
}

// validName keeps a name that a formula can use, and otherwise joins its words with underscores.
func validName(name string) string {
	if syntax.IsPlainName(name) {
		return name
	}
	name = phrase.Underscored(name)
	if !syntax.IsPlainName(name) {
		name = "m_" + name
	}
	return name[:min(len(name), maxMadeNameLength)]
}

// splitGroups returns the distinct groups of a list such as "Mem;TmaL1", without any commas in their names.
func splitGroups(list string) []string {
	var groups []string
	for group := range strings.SplitSeq(list, ";") {
		group = strings.ReplaceAll(clean(group), ",", "")
		if group != "" && !slices.Contains(groups, group) {
			groups = append(groups, group)
		}
	}
	return groups
}
