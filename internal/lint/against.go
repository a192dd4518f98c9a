package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/unit"
)

// The parts of a semantic version, in the order of model.ParseVersion.
const (
	major = iota
	minor
	patch
)

var levelNames = [...]string{"major", "minor", "patch"}

// A Change is one difference between two versions. Its fields are those of catalog.Change.
type Change struct {
	Level   string
	Message string
}

type comparison struct {
	changes [3][]Change
}

func (c *comparison) add(level int, format string, args ...any) {
	c.changes[level] = append(c.changes[level], Change{levelNames[level], fmt.Sprintf(format, args...)})
}

// Against lists what changed since old, gravest first, and adds an error to
// faults if the version does not say as much.
func Against(current, old *model.Catalog, faults *model.Faults) []Change {
	var c comparison
	for kind := model.Param; kind <= model.Metric; kind++ {
		before := map[string]*model.Def{}
		for _, def := range old.All(kind) {
			before[def.Name] = def
		}
		for _, def := range current.All(kind) {
			if was := before[def.Name]; was != nil {
				c.compare(was, def)
			} else {
				c.add(minor, "%s was added", def.Label())
			}
			delete(before, def.Name)
		}
		for _, def := range old.All(kind) {
			if before[def.Name] != nil {
				c.add(major, "%s was removed", def.Label())
			}
		}
	}
	c.sets("invariant", minor, invariants(old), invariants(current))
	if old.Name != current.Name {
		c.add(major, "the catalog was renamed from %s to %s", old.Name, current.Name)
	}
	c.checkVersion(current, old, faults)
	return slices.Concat(c.changes[:]...)
}

func (c *comparison) checkVersion(current, old *model.Catalog, faults *model.Faults) {
	was, _ := model.ParseVersion(old.Version) // both catalogs have loaded
	is, _ := model.ParseVersion(current.Version)
	if slices.Compare(is[:], was[:]) < 0 {
		faults.Add(current.VersionPos, model.CodeVersion, "version %s is older than %s", current.Version, old.Version)
		return
	}
	for level := major; level <= minor; level++ {
		if len(c.changes[level]) == 0 {
			continue
		}
		var least [3]int
		copy(least[:], was[:level+1])
		if least[level]++; slices.Compare(is[:], least[:]) < 0 {
			faults.Add(current.VersionPos, model.CodeVersion, "version %s after %s must be at least %d.%d.%d, a %s step: %s",
				current.Version, old.Version, least[0], least[1], least[2], levelNames[level], c.changes[level][0].Message)
		}
		return
	}
}

func (c *comparison) compare(old, def *model.Def) {
	differs := func(level int, what, was, is string) {
		if was != is {
			c.add(level, "%s: %s changed from %s to %s", def.Label(), what, cmp.Or(was, "none"), cmp.Or(is, "none"))
		}
	}
	was, wasErr := unit.Parse(old.Unit)
	is, isErr := unit.Parse(def.Unit)
	switch {
	case old.Unit == "":
		differs(minor, "unit", old.Unit, def.Unit)
	case wasErr == nil && isErr == nil && was == is:
		differs(patch, "unit's spelling", old.Unit, def.Unit)
	default:
		differs(major, "unit", old.Unit, def.Unit)
	}
	differs(major, "type", map[bool]string{true: "bool", false: "number"}[old.Boolean], map[bool]string{true: "bool", false: "number"}[def.Boolean])
	differs(minor, "formula", formulas(old), formulas(def))
	differs(levelOfLoss(old.HasValue && !def.HasValue), "value", value(old), value(def))
	differs(levelOfLoss(!old.Hidden), "hidden", fmt.Sprint(old.Hidden), fmt.Sprint(def.Hidden))
	differs(levelOfLoss(old.Additive), "additive", fmt.Sprint(old.Additive), fmt.Sprint(def.Additive))
	differs(minor, "encoding", old.Encoding.String(), def.Encoding.String())
	differs(minor, "counters", strings.Join(old.Counters, ","), strings.Join(def.Counters, ","))
	differs(minor, "better", old.Better, def.Better)
	for i, what := range []string{"threshold", "parent", "range"} {
		differs(minor, what, judgement(old)[i], judgement(def)[i])
	}
	c.sets(def.Label()+": alias", major, old.Aliases, def.Aliases)
	c.sets(def.Label()+": group", major, old.Groups, def.Groups)
	if old.Title != def.Title || old.Description != def.Description || old.Advice != def.Advice || old.Source != def.Source {
		c.add(patch, "%s: wording changed", def.Label())
	}
}

func levelOfLoss(lost bool) int {
	if lost {
		return major
	}
	return minor
}

func (c *comparison) sets(what string, removal int, old, current []string) {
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

// formulas prints from the tree, so that spacing and spare parentheses are no change.
func formulas(def *model.Def) string {
	var texts []string
	for _, alternative := range def.Alternatives {
		texts = append(texts, alternative.Formula.Root.String()+[...]string{"", " (lower bound)", " (upper bound)", " (approximate)"}[alternative.Bound])
	}
	return strings.Join(texts, ", else ")
}

func value(def *model.Def) string {
	switch {
	case !def.HasValue:
		return ""
	case def.Assumed:
		return fmt.Sprint(def.Value, " (assumed)")
	}
	return fmt.Sprint(def.Value)
}

// judgement returns a metric's threshold, parent and range as text.
func judgement(def *model.Def) (texts [3]string) {
	if def.Threshold != nil {
		texts[0] = def.Threshold.Root.String()
	}
	if def.Parent != nil {
		texts[1] = def.Parent.Name
	}
	if def.Range != nil {
		texts[2] = fmt.Sprint(*def.Range)
	}
	return texts
}

func invariants(cat *model.Catalog) []string {
	var texts []string
	for _, i := range cat.Invariants {
		texts = append(texts, fmt.Sprintf("%s (%v %s %v within %v)", i.Name, i.Left.Root, i.Relation, i.Right.Root, i.Tolerance))
	}
	return texts
}
