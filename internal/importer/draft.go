// Package importer turns the metric definitions of Intel, Linux perf, Arm and
// LIKWID into a catalog.
package importer

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/syntax"
)

var readers = map[string]func(*draft, []file) error{"intel": readIntel, "perf": readPerf, "arm": readArm, "likwid": readLikwid}

// Kinds returns the kinds of definitions that Import reads.
func Kinds() []string { return slices.Sorted(maps.Keys(readers)) }

// A Result is an imported catalog.
type Result struct {
	TOML      string
	Converted int      // definitions
	Skipped   []string // each with its reason
	Remarks   []string // on thresholds and parents that were lost
	Unset     []string // params that have no value
}

// Import reads the files and folders at paths. name is the catalog's, or "" to derive one.
func Import(kind string, paths []string, name string) (*Result, error) {
	read := readers[kind]
	if read == nil {
		return nil, fmt.Errorf("unknown kind %q; there are %s", kind, strings.Join(Kinds(), ", "))
	}
	files, err := readFiles(paths, map[bool]string{false: ".json", true: ".txt"}[kind == "likwid"], kind == "intel")
	if err != nil {
		return nil, err
	}
	d := &draft{name: cmp.Or(name, stem(paths[0])), byKey: map[string]*def{}, nodes: map[nodeKey]*syntax.Node{}, groups: map[string]string{}, eventInfo: map[string]*eventInfo{}}
	for _, f := range files {
		d.files = append(d.files, f.name())
	}
	if err := read(d, files); err != nil {
		return nil, err
	}
	d.dropDependents()
	result := &Result{Remarks: d.remarks}
	for _, m := range d.metrics {
		if m.fault != nil {
			result.Skipped = append(result.Skipped, fmt.Sprintf("%s: %s: %v", m.origin, m.vendorName, m.fault))
		} else if !m.hidden {
			result.Converted += 1 + m.merged
		}
	}
	if result.Converted == 0 {
		return nil, errors.New(strings.Join(append([]string{"found no metric that can be converted in " + strings.Join(paths, ", ")}, result.Skipped[:min(len(result.Skipped), 10)]...), "\n"))
	}
	result.TOML, result.Unset = d.write(result.Skipped)
	return result, nil
}

type defKind int

const (
	eventDef defKind = iota
	metricDef
	paramDef
)

// A def is an event, a param or a metric of the catalog to be.
type def struct {
	kind                     defKind
	index                    int    // in draft.defs; a Name node has it as its Pos
	name, vendorName         string // name is a wish until the draft is written
	title, description, unit string

	aliases  []string
	spelling string

	boolean bool
	assume  string // as TOML, or ""

	origin          string // the file, and perhaps the line
	expr, threshold *syntax.Node
	parent          *def
	groups          []string
	advice          string
	hidden          bool
	merged          int   // further definitions that are the same
	fault           error // why it cannot be converted
}

// A draft is a catalog while it is put together. Equal parts of its formulas are one node.
type draft struct {
	name, title, license, url string
	files, notices, remarks   []string
	rawLayout                 string // as TOML
	smt                       func() *def

	defs, metrics []*def
	byKey         map[string]*def
	nodes         map[nodeKey]*syntax.Node
	groups        map[string]string     // their descriptions
	eventInfo     map[string]*eventInfo // by lower-case name
	stands        map[*syntax.Node]*syntax.Node
}

type nodeKey struct {
	op    syntax.Op
	pos   int
	value float64
	args  [3]*syntax.Node
}

func (d *draft) intern(n syntax.Node) *syntax.Node {
	key := nodeKey{op: n.Op, pos: n.Pos, value: n.Value}
	if copy(key.args[:], n.Args); d.nodes[key] == nil {
		d.nodes[key] = &syntax.Node{Op: n.Op, Pos: n.Pos, Value: n.Value, Args: slices.Clone(n.Args)}
	}
	return d.nodes[key]
}

func (d *draft) node(op syntax.Op, args ...*syntax.Node) *syntax.Node {
	return d.intern(syntax.Node{Op: op, Args: args})
}

func (d *draft) number(v float64) *syntax.Node {
	return d.intern(syntax.Node{Op: syntax.Number, Value: v})
}

func (d *draft) ref(to *def) *syntax.Node {
	return d.intern(syntax.Node{Op: syntax.Name, Pos: to.index})
}

func (d *draft) add(created *def) *def {
	created.index, d.defs = len(d.defs), append(d.defs, created)
	if created.kind == metricDef {
		d.metrics = append(d.metrics, created)
	}
	return created
}

func (d *draft) metric(origin, vendorName string) *def {
	return d.add(&def{kind: metricDef, origin: origin, vendorName: vendorName, name: validName(vendorName)})
}

// event returns the one event for all spellings of a name.
func (d *draft) event(name string) (*def, error) {
	if strings.TrimSpace(name) == "" || len(name) > 300 || strings.ContainsFunc(name, func(r rune) bool { return r == '`' || r == unicode.ReplacementChar || !unicode.IsPrint(r) }) {
		return nil, fmt.Errorf("%.40q cannot name an event", name)
	}
	key := "event " + eventname.Key(name)
	if d.byKey[key] == nil {
		d.byKey[key] = d.add(&def{kind: eventDef, name: name})
	}
	return d.byKey[key], nil
}

func (d *draft) eventRef(name string) (*syntax.Node, error) {
	event, err := d.event(name)
	if err != nil {
		return nil, err
	}
	return d.ref(event), nil
}

func (d *draft) wallTime() *syntax.Node {
	n, _ := d.eventRef(eventname.WallTime) // the name is valid
	return n
}

// param returns the param of this name, which like describes if it is new.
func (d *draft) param(name string, like def) *def {
	key := "param " + strings.ToLower(name)
	if d.byKey[key] == nil {
		like.kind, like.name = paramDef, validName(name)
		d.byKey[key] = d.add(&like)
	}
	return d.byKey[key]
}

// validName keeps a name that a formula can use, and otherwise joins its words with underscores.
func validName(name string) string {
	if syntax.IsPlainName(name) {
		return name
	}
	name = strings.Join(strings.FieldsFunc(name, func(r rune) bool {
		return r > unicode.MaxASCII || r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}), "_")
	if !syntax.IsPlainName(name) {
		name = "m_" + name
	}
	return name[:min(len(name), 200)]
}

// uses calls visit with each definition that n names, without going through a node twice.
func (d *draft) uses(n *syntax.Node, seen map[*syntax.Node]bool, visit func(*def)) {
	if n == nil || seen[n] {
		return
	}
	if seen[n] = true; n.Op == syntax.Name {
		visit(d.defs[n.Pos])
	}
	for _, arg := range n.Args {
		d.uses(arg, seen, visit)
	}
}

// dropDependents gives a fault to each metric that rests on one with a fault, or on itself.
func (d *draft) dropDependents() {
	const open, done = 1, 2
	state := map[*def]int{}
	var check func(m *def)
	check = func(m *def) {
		state[m] = open
		d.uses(m.expr, map[*syntax.Node]bool{}, func(used *def) {
			if used.kind == metricDef && state[used] == 0 {
				check(used)
			}
			if state[used] == open {
				m.fault = fmt.Errorf("it refers to itself through %s", used.vendorName)
			} else if used.fault != nil && m.fault == nil {
				m.fault = fmt.Errorf("it uses %s, which cannot be converted", used.vendorName)
			}
		})
		state[m] = done
	}
	for _, m := range d.metrics {
		if state[m] == 0 {
			check(m)
		}
	}
	for _, m := range d.metrics {
		d.uses(m.threshold, map[*syntax.Node]bool{}, func(used *def) {
			if used.fault != nil && m.threshold != nil {
				d.loseThreshold(m, fmt.Errorf("it uses %s, which cannot be converted", used.vendorName))
			}
		})
		const deepest = 100
		above := m.parent
		for depth := 0; above != nil && above != m && depth < deepest; depth++ {
			above = above.parent
		}
		if above != nil || m.parent != nil && m.parent.fault != nil {
			m.parent = nil
			d.remarks = append(d.remarks, fmt.Sprintf("%s: %s loses its parent, which is in a cycle or cannot be converted", m.origin, m.vendorName))
		}
	}
}

func (d *draft) loseThreshold(m *def, why error) {
	if m.threshold = nil; m.fault == nil {
		d.remarks = append(d.remarks, fmt.Sprintf("%s: %s loses its threshold: %v", m.origin, m.vendorName, why))
	}
}

// markTree puts the metrics that have a parent or a child first in the group topdown.
func (d *draft) markTree(alsoRoots func(*def) bool) {
	inTree := map[*def]bool{}
	for _, m := range d.metrics {
		if m.parent != nil {
			inTree[m], inTree[m.parent] = true, true
		}
	}
	for _, m := range d.metrics {
		if inTree[m] || alsoRoots(m) {
			m.groups, d.groups["topdown"] = slices.Insert(m.groups, 0, "topdown"), "The top-down tree."
		}
	}
}
