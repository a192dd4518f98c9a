package lint

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"example.com/metricc.git/internal/fault"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/unit"
)

// A level is the part of a semantic version that a change must raise.
type level string

const (
	major level = "major"
	minor level = "minor"
	patch level = "patch"
)

// A Change is one difference between two versions. Its fields are those of catalog.Change.
type Change struct {
	Level   string
	Message string
}

// A comparison collects the changes of each level, in the order in which they are found.
type comparison map[level][]Change

func (c comparison) add(l level, format string, args ...any) {
	c[l] = append(c[l], Change{Level: string(l), Message: fmt.Sprintf(format, args...)})
}

// Against lists what changed since old, the major changes first. It adds an
// error to faults if the version has not risen as much as the changes require.
func Against(current, old *model.Catalog, faults *fault.List) []Change {
	c := comparison{}
	c.compareUnits(old.Units, current.Units)
	units := unitTables{old: old.Units, current: current.Units}
	for kind := model.Param; kind <= model.Metric; kind++ {
		c.compareDefs(old.All(kind), current.All(kind), units)
	}
	c.compareSets("invariant", minor, invariantTexts(old), invariantTexts(current))
	if !reflect.DeepEqual(old.CPUs, current.CPUs) {
		c.add(minor, "cpus changed")
	}
	if old.Name != current.Name {
		c.add(major, "the catalog was renamed from %s to %s", old.Name, current.Name)
	}
	c.checkVersion(current, old, faults)
	return slices.Concat(c[major], c[minor], c[patch])
}

func (c comparison) checkVersion(current, old *model.Catalog, faults *fault.List) {
	was, _ := model.ParseVersion(old.Version) // both catalogs have loaded
	is, _ := model.ParseVersion(current.Version)
	if is.Before(was) {
		faults.Add(current.VersionPos, fault.Version, "version %s is older than %s", current.Version, old.Version)
		return
	}
	var least model.Version
	var reason Change
	switch {
	case len(c[major]) > 0:
		least = model.Version{Major: was.Major + 1}
		reason = c[major][0]
	case len(c[minor]) > 0:
		least = model.Version{Major: was.Major, Minor: was.Minor + 1}
		reason = c[minor][0]
	default:
		return
	}
	if is.Before(least) {
		faults.Add(current.VersionPos, fault.Version,
			"version %s after %s must be at least %v, because of a %s change: %s",
			current.Version, old.Version, least, reason.Level, reason.Message)
	}
}

// compareDefs pairs the definitions of one kind by name.
func (c comparison) compareDefs(old, current []*model.Def, units unitTables) {
	unpaired := map[string]*model.Def{}
	for _, def := range old {
		unpaired[def.Name] = def
	}
	for _, def := range current {
		if was, ok := unpaired[def.Name]; ok {
			c.compareDef(was, def, units)
		} else {
			c.add(minor, "%s was added", def.Label())
		}
		delete(unpaired, def.Name)
	}
	for _, def := range old {
		if unpaired[def.Name] != nil {
			c.add(major, "%s was removed", def.Label())
		}
	}
}

// compareDef finds the changes to one definition. One that can break a user of it is major.
func (c comparison) compareDef(old, def *model.Def, units unitTables) {
	differs := func(l level, what, was, is string) {
		if was != is {
			c.add(l, "%s: %s changed from %s to %s", def.Label(), what, cmp.Or(was, "none"), cmp.Or(is, "none"))
		}
	}
	switch {
	case old.Unit == "":
		differs(minor, "unit", old.Unit, def.Unit)
	case units.same(old.Unit, def.Unit):
		differs(patch, "unit's spelling", old.Unit, def.Unit)
	default:
		differs(major, "unit", old.Unit, def.Unit)
	}
	differs(major, "type", typeText(old), typeText(def))
	differs(minor, "formula", formulaText(old), formulaText(def))
	differs(majorIf(old.HasValue && !def.HasValue), "value", valueText(old), valueText(def))
	differs(majorIf(def.Hidden), "hidden", fmt.Sprint(old.Hidden), fmt.Sprint(def.Hidden))
	differs(majorIf(!def.Additive), "additive", fmt.Sprint(old.Additive), fmt.Sprint(def.Additive))
	differs(minor, "encoding", old.Encoding.String(), def.Encoding.String())
	differs(minor, "counters", strings.Join(old.Counters, ","), strings.Join(def.Counters, ","))
	if def.Kind == model.Event { // any other definition has these from its formula
		differs(major, "gauge", old.Gauge, def.Gauge) // every total of the event changes
		differs(minor, "width", widthText(old), widthText(def))
	}
	differs(minor, "host", string(old.Fact), string(def.Fact))
	if !reflect.DeepEqual(old.CPUs, def.CPUs) {
		c.add(minor, "%s: cpus changed", def.Label())
	}
	differs(minor, "alias_approx", approximateAliases(old), approximateAliases(def))
	differs(minor, "pmu", old.PMU, def.PMU)
	differs(minor, "extra_counters", fmt.Sprint(old.ExtraCounters), fmt.Sprint(def.ExtraCounters))
	differs(minor, "host_only", fmt.Sprint(old.HostOnly), fmt.Sprint(def.HostOnly))

	// A higher level for these three would fail catalogs that check --against has accepted.
	differs(patch, "input_only", fmt.Sprint(old.InputOnly), fmt.Sprint(def.InputOnly))
	differs(patch, "spelling", old.Spelling, def.Spelling)
	differs(patch, "errata", errataText(old), errataText(def))

	differs(minor, "better", old.Better, def.Better)
	differs(minor, "threshold", thresholdText(old), thresholdText(def))
	differs(minor, "parent", parentText(old), parentText(def))
	differs(minor, "range", rangeText(old), rangeText(def))
	c.compareSets(def.Label()+": alias", major, old.Aliases, def.Aliases)
	c.compareSets(def.Label()+": group", major, old.Groups, def.Groups)
	if !sameWording(old, def) {
		c.add(patch, "%s: wording changed", def.Label())
	}
}

// majorIf returns the level of a change that is major if it takes something away, and otherwise minor.
func majorIf(lost bool) level {
	if lost {
		return major
	}
	return minor
}

// compareSets adds a change of the level removal for each name that is gone, and a minor one for each new name.
func (c comparison) compareSets(what string, removal level, old, current []string) {
	for _, name := range old {
		if !slices.Contains(current, name) {
			c.add(removal, "%s %s was removed", what, name)
		}
	}
	for _, name := range current {
		if !slices.Contains(old, name) {
			c.add(minor, "%s %s was added", what, name)
		}
	}
}

// unitTables holds the units that each version defines.
type unitTables struct{ old, current unit.Table }

// same reports whether both texts are understood, each in its version, and mean the same unit.
func (t unitTables) same(old, current string) bool {
	was, oldErr := t.old.Parse(old)
	is, currentErr := t.current.Parse(current)
	return oldErr == nil && currentErr == nil && sameUnit(was, is)
}

func sameUnit(a, b unit.Unit) bool { return a.SameDimensions(b) && a.SameSize(b) }

// compareUnits finds the changes to the units that a catalog defines.
func (c comparison) compareUnits(old, current unit.Table) {
	oldNames := slices.Sorted(maps.Keys(old))
	c.compareSets("unit", major, oldNames, slices.Sorted(maps.Keys(current)))
	for _, name := range oldNames {
		is, isKept := current[name]
		if isKept && !sameUnit(old[name], is) {
			c.add(major, "unit %s changed from %v to %v", name, old[name], is)
		}
	}
}

func sameWording(a, b *model.Def) bool {
	wording := func(def *model.Def) []string {
		return []string{def.Title, def.Description, def.Advice, def.Source, def.Hint, def.RangeHint}
	}
	return slices.Equal(wording(a), wording(b))
}

func approximateAliases(def *model.Def) string {
	return strings.Join(slices.Sorted(maps.Keys(def.AliasApprox)), ",")
}

func errataText(def *model.Def) string {
	var names []string
	for _, erratum := range def.Errata {
		names = append(names, erratum.Name)
	}
	slices.Sort(names)
	return strings.Join(names, ",")
}

func typeText(def *model.Def) string {
	if def.Boolean {
		return "bool"
	}
	return "number"
}

// formulaText prints from the tree, so that spacing and spare parentheses are no change.
func formulaText(def *model.Def) string {
	var texts []string
	for _, alternative := range def.Alternatives {
		text := alternative.Formula.Root.String()
		switch alternative.Bound {
		case model.Lower:
			text += " (lower bound)"
		case model.Upper:
			text += " (upper bound)"
		case model.Approximate:
			text += " (approximate)"
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, ", else ")
}

func valueText(def *model.Def) string {
	switch {
	case !def.HasValue:
		return ""
	case def.Assumed:
		return fmt.Sprint(def.Value, " (assumed)")
	}
	return fmt.Sprint(def.Value)
}

func widthText(def *model.Def) string {
	if def.Width == 0 {
		return ""
	}
	return fmt.Sprint(def.Width)
}

func thresholdText(def *model.Def) string {
	if def.Threshold == nil {
		return ""
	}
	return def.Threshold.Root.String()
}

func parentText(def *model.Def) string {
	if def.Parent == nil {
		return ""
	}
	return def.Parent.Name
}

func rangeText(def *model.Def) string {
	if def.Range == nil {
		return ""
	}
	return fmt.Sprintf("[%v, %v]", def.Range[0], def.Range[1])
}

func invariantTexts(cat *model.Catalog) []string {
	var texts []string
	for _, i := range cat.Invariants {
		text := fmt.Sprintf("%s (%v %s %v within %v)", i.Name, i.Left.Root, i.Relation, i.Right.Root, i.Tolerance)
		texts = append(texts, text)
	}
	return texts
}
