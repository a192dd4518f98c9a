package model

import (
	"cmp"
	"slices"
	"strings"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/fault"
	"example.com/metricc.git/internal/tomldoc"
)

// This file keeps the kinds of core of a hybrid processor apart. One name or
// encoding may be another event on each, so matching needs to know the kind.

// MainKind returns the first kind of core, which is the large one, or "" if the processor is not hybrid.
func (p *PMU) MainKind() string {
	if len(p.Cores) == 0 {
		return ""
	}
	return p.Cores[0].Name
}

// KindOf returns the one kind of core that has the event, or "" if it is not limited to one.
func (p *PMU) KindOf(event *Def) string {
	core, _ := p.Core(event.PMU)
	return core.Name
}

// IsOfOtherKind reports whether the event exists only on another kind of core than this one.
func (p *PMU) IsOfOtherKind(event *Def, kind string) bool {
	own := p.KindOf(event)
	return own != "" && own != kind
}

// onKind returns the definitions that a kind of core has, or nil. It changes defs.
func (c *Catalog) onKind(kind string, defs []*Def) []*Def {
	defs = slices.DeleteFunc(defs, func(def *Def) bool { return c.PMU.IsOfOtherKind(def, kind) })
	if len(defs) == 0 {
		return nil
	}
	return defs
}

// MatchOn is [Catalog.Match] for a count from one kind of core, whose name no longer says
// so. It finds only what that kind has. A kind that the catalog does not declare is ignored.
func (c *Catalog) MatchOn(kind, name string) []*Def {
	if _, ok := c.PMU.Core(kind); ok {
		return c.match(kind, name)
	}
	return c.Match(name)
}

// MatchIgnoringDashesOn is to [Catalog.MatchIgnoringDashes] as [Catalog.MatchOn] is to [Catalog.Match].
func (c *Catalog) MatchIgnoringDashesOn(kind, name string) []*Def {
	if _, ok := c.PMU.Core(kind); ok {
		return c.onKind(kind, c.matchDashless(name))
	}
	return c.MatchIgnoringDashes(name)
}

// inherits reads the list of the parents' events that a further kind of core
// has too. It leaves the parents' other events of the core to the first kind.
func (d *decoder) inherits(list *tomldoc.Value) {
	if len(d.PMU.Cores) == 0 {
		d.fail(list.KeyPos, fault.BadValue, "the first kind of core has all the parents' events; "+
			"put inherits in the table of another kind")
		return
	}
	shared := map[*Def]bool{}
	for _, name := range d.words(list) {
		shared[d.refer(name, Event, fault.UnknownName)] = true
	}
	for _, def := range d.Defs {
		if def.Kind == Event && !shared[def] && isOnAnyCore(def) {
			def.PMU = d.PMU.MainKind()
		}
	}
}

// isOnAnyCore reports whether an event takes a counter of the core, and names no kind.
func isOnAnyCore(event *Def) bool {
	pmu, _, isSpelled := strings.Cut(cmp.Or(event.Spelling, event.Name), "/")
	return !event.NeedsNoCounter() && event.PMU == "" && (!isSpelled || pmu == eventname.CorePMU)
}
