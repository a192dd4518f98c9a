package importer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/metricc.git/internal/fault"
	"example.com/metricc.git/internal/importer/pmu"
	"example.com/metricc.git/internal/syntax"
)

// sourceName names the one source table of an imported catalog, which its metrics cite.
const sourceName = "vendor"

// A writer prints a draft as TOML.
type writer struct {
	*draft
	strings.Builder
	used    map[*def]bool // the definitions to print
	facts   map[*def]pmu.Facts
	errata  map[string]bool // the names of those to print
	claimed map[string]bool // the eventname.Key of each name, spelling and alias that an event has
}

// write returns the text of the catalog, and the names of its params that have no assumed value.
// skipped lists what was not converted, for the comment at the top.
func (d *draft) write(skipped []string) (text string, unset []string) {
	w := &writer{
		draft:   d,
		used:    map[*def]bool{},
		facts:   map[*def]pmu.Facts{},
		errata:  map[string]bool{},
		claimed: map[string]bool{},
	}
	w.findUsed()
	w.findFacts()
	w.findErrata()
	w.makeNamesUnique()

	w.writeHeader(skipped)
	w.writePMU()
	w.writeResources()
	w.writeErrata()
	w.writeGroups()
	for _, param := range w.all(paramDef) {
		w.writeParam(param)
		if param.assume == "" {
			unset = append(unset, param.name)
		}
	}
	w.writeEvents()
	for _, metric := range w.all(metricDef) {
		w.writeMetric(metric)
	}
	w.writeBindings()
	return w.String(), unset
}

// all returns the used definitions of a kind, in order of creation.
func (w *writer) all(kind defKind) []*def {
	var defs []*def
	for _, d := range w.defs {
		if d.kind == kind && w.used[d] {
			defs = append(defs, d)
		}
	}
	return defs
}

// findUsed marks the metrics that were converted, and the events and params that the catalog needs.
func (w *writer) findUsed() {
	if w.countersDependOnSMT() {
		w.used[w.smt()] = true
	}
	for _, m := range w.metrics {
		if m.fault != nil {
			continue
		}
		w.used[m] = true
		for _, used := range slices.Concat(w.uses(m.expr), w.uses(m.threshold)) {
			w.used[used] = true
		}
	}
	for _, b := range w.bindings {
		for _, a := range b.alternatives {
			for _, used := range w.uses(a.expr) {
				w.used[used] = true
			}
		}
	}
}

// makeNamesUnique adds _2, _3… to a name that is taken. Events go first, as their names must match the input.
func (w *writer) makeNamesUnique() {
	lastNumber := map[string]int{} // for each name that is taken
	for _, d := range slices.Concat(w.all(eventDef), w.all(metricDef), w.all(paramDef)) {
		wanted := d.name
		for lastNumber[d.name] > 0 {
			lastNumber[wanted]++
			d.name = fmt.Sprint(wanted, "_", lastNumber[wanted])
		}
		lastNumber[d.name] = 1
	}
}

func (w *writer) writeHeader(skipped []string) {
	w.comment("Converted by metricc import from " + strings.Join(w.files, ", ") + ".")
	w.comment("Source: " + w.url)
	w.comment("Licence: " + w.license + ". The definitions are their authors' work, and it still applies to them here.")
	for _, notice := range w.notices {
		w.comment(notice)
	}
	for _, line := range skipped {
		w.comment("Not converted: " + line)
	}
	for _, line := range w.remarks {
		w.comment(line)
	}
	w.WriteString("\nformat = 1\n")
	w.text("name", cmp.Or(clean(w.name), "imported"))
	w.text("version", "1.0.0")
	w.text("extends", commonName)
	w.text("title", w.title)
	if w.cpus != "" {
		fmt.Fprintf(w, "cpus = [%s]\n", w.cpus)
	}
	w.list("headline", w.headline())
	// A name that the source defines keeps its meaning, even if common has it too, or gains it later.
	w.list("allow", []string{fault.Shadow})

	w.table("source", sourceName)
	w.text("title", w.title)
	w.text("url", w.url)
	w.text("license", w.license)
}

// writeGroups describes the groups that have a member.
func (w *writer) writeGroups() {
	hasMember := map[string]bool{}
	for _, m := range w.all(metricDef) {
		for _, group := range m.groups {
			hasMember[group] = true
		}
	}
	for _, group := range slices.Sorted(maps.Keys(w.groups)) {
		if hasMember[group] {
			w.table("group", group)
			w.text("description", w.groups[group])
		}
	}
}

func (w *writer) writeParam(param *def) {
	w.table("param", param.name)
	w.text("description", param.description)
	if param.assume != "" {
		fmt.Fprintf(w, "assume = %s\n", param.assume)
	} else if param.boolean {
		w.text("type", "bool")
	}
	w.text("host", string(param.fact))
}

func (w *writer) writeMetric(m *def) {
	w.table("metric", m.name)
	w.text("title", m.title)
	w.text("description", m.description)
	w.text("expr", w.formula(m.expr, m))
	w.text("unit", m.unit)
	if m.threshold != nil {
		w.text("threshold", w.formula(m.threshold, nil))
	} else {
		w.text("threshold", m.commonThreshold)
	}
	w.text("advice", m.advice)
	w.text("better", m.better)
	w.writeRange(m)
	if m.parent != nil {
		w.text("parent", m.parent.name)
	}
	w.list("groups", m.groups)
	if m.hidden {
		w.WriteString("hidden = true\n")
	} else {
		w.text("source", sourceName)
	}
}

func (w *writer) writeBindings() {
	if w.bindings != nil {
		w.WriteString("\n[bind]\n")
	}
	for _, b := range w.bindings {
		fmt.Fprintf(w, "%s = [\n", b.counter)
		for _, a := range b.alternatives {
			fmt.Fprintf(w, "  %s,\n", w.alternative(a))
		}
		w.WriteString("]\n")
	}
}

// alternative returns one formula of a binding as TOML. It uses no stand-in, so that a counter rests on events alone.
func (w *writer) alternative(a alternative) string {
	expr := quote(a.expr.Format(func(part *syntax.Node) string {
		if part.Op == syntax.Name {
			return syntax.Quote(w.defOf(part).name)
		}
		return ""
	}))
	switch {
	case a.bound != "":
		return fmt.Sprintf("{ expr = %s, approx = %s, bound = %s }", expr, quote(a.approx), quote(a.bound))
	case a.approx != "":
		return fmt.Sprintf("{ expr = %s, approx = %s }", expr, quote(a.approx))
	}
	return expr
}

// formula prints n, with a stand-in for each subexpression that has one.
// It uses none that refers to owner, so that no metric is defined as itself. owner may be nil.
func (w *writer) formula(n *syntax.Node, owner *def) string {
	return n.Format(func(part *syntax.Node) string {
		if part.Op == syntax.Name {
			return syntax.Quote(w.defOf(part).name)
		}
		standIn, ok := w.standIns[part]
		if !ok || standIn.metric == owner {
			return "" // Format prints the part itself
		}
		text := w.formula(standIn.formula, owner)
		if standIn.formula.Op != syntax.Name {
			return "(" + text + ")"
		}
		return text
	})
}
