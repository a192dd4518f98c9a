package counts

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/copies"
	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/model"
)

// names says what is known of the names of events.
type names struct {
	catalog *catalog.Catalog // may be nil
	extra   []string         // further events, from Options.Events
}

// resolve returns a name that is the same for all spellings of an event, and whether it is known as it stands.
func (n *names) resolve(event string) (string, bool) {
	if _, ok := copies.Parse(event); ok {
		return event, true
	}
	if n.catalog != nil {
		if name, ok := n.catalog.Resolve(event); ok {
			return name, true
		}
	}
	return event, list.ContainsFold(n.extra, event)
}

// gaugeRules returns the rules of the catalog's gauges, or nil if there is no gauge.
func (n *names) gaugeRules() []string {
	if n.catalog == nil {
		return nil
	}
	return model.Of(n.catalog).GaugeRules
}

// gaugeOf returns the rule of an event that is a gauge, or "".
func (n *names) gaugeOf(event string) string {
	if n.gaugeRules() == nil {
		return ""
	}
	if inGroup, ok := copies.Parse(event); ok {
		event = inGroup.Event
	}
	return model.Of(n.catalog).GaugeOf(event)
}

// known reports whether the event is known, with or without its modifiers.
func (n *names) known(event string) bool {
	if n.knownAsIs(event) {
		return true
	}
	parts := eventname.Split(event)
	return parts.Event != event && n.knownAsIs(n.onKind(parts))
}

// onKind returns a name for an event of a hybrid processor that means the same without its kind of core. That is
// the event as it is spelled, unless the catalog would take that spelling for an event of another kind.
func (n *names) onKind(name eventname.Name) string {
	if n.catalog == nil || name.PMU == "" {
		return name.Event
	}
	definitions := model.Of(n.catalog)
	defs := definitions.MatchOn(name.PMU, name.Event)
	if defs == nil {
		defs = definitions.MatchIgnoringDashesOn(name.PMU, name.Event)
	}
	withoutKind, isKnown := n.catalog.Resolve(name.Event)
	switch {
	case defs != nil && defs[0].Name != withoutKind:
		return defs[0].Name
	case defs == nil && isKnown:
		return eventname.Name{Event: name.Event, PMU: name.PMU}.String() // so that it stays unknown
	}
	return name.Event
}

func (n *names) knownAsIs(event string) bool {
	_, ok := n.resolve(event)
	return ok
}

// isNewCounter reports whether the name is that of a counter which a built-in has gained since the first release.
func (n *names) isNewCounter(name string) bool {
	cat := model.Of(n.catalog)
	matches := cat.Match(name)
	return len(matches) > 0 && cat.IsAdded(matches[0])
}

// split takes an event's name apart. A name that is known as it stands keeps
// its modifiers, unless it has a unit to convert or an uncore unit to sum over.
// It still belongs to its kind of core, if the catalog declares that kind.
func (n *names) split(event string) eventname.Name {
	parts := eventname.Split(event)
	if !parts.Scale.IsGiven() && parts.Box == "" && n.knownAsIs(event) {
		return eventname.Name{Event: event, PMU: n.declaredKind(parts.PMU)}
	}
	parts.Scope = eventname.SortScope(parts.Scope)
	return parts
}

// declaredKind returns pmu if the catalog declares it as a kind of core, and otherwise "".
func (n *names) declaredKind(pmu string) string {
	if n.catalog == nil || pmu == "" {
		return ""
	}
	core, _ := model.Of(n.catalog).PMU.Core(pmu)
	return core.Name
}

// differsInDashes reports whether the catalog knows the event only if "-" and "_" are taken for the same.
func (n *names) differsInDashes(event string) bool {
	if n.catalog == nil || !strings.ContainsAny(event, "-_") {
		return false
	}
	dashless := strings.ReplaceAll(event, "-", "_")
	differs := false
	for _, known := range n.catalog.Events() {
		for _, spelling := range slices.Concat(known.Aliases, []string{known.Name}) {
			if strings.EqualFold(spelling, event) {
				return false
			}
			differs = differs || strings.EqualFold(strings.ReplaceAll(spelling, "-", "_"), dashless)
		}
	}
	return differs
}

// units returns the unit of each event that the catalog has.
func (n *names) units() map[string]string {
	units := map[string]string{}
	if n.catalog != nil {
		for _, event := range model.Of(n.catalog).All(model.Event) {
			units[event.Name] = event.InputUnit()
		}
	}
	return units
}

// unitFinder returns a function that gives the unit of an event or a counter
// in any spelling, or "" if the catalog declares none.
func (n *names) unitFinder() func(event string) string {
	units := sync.OnceValue(func() map[string]string {
		units := map[string]string{}
		for _, counter := range model.Of(n.catalog).All(model.Counter) {
			units[counter.Name] = counter.InputUnit()
		}
		maps.Copy(units, n.units())
		return units
	})
	return func(event string) string {
		name, isKnown := n.resolve(event)
		if !isKnown {
			name, _ = n.resolve(eventname.Split(event).Event)
		}
		return units()[name]
	}
}

// convert returns the event of a column whose name gives a unit, and what turns its counts into that event's.
func (n *names) convert(column string, parts eventname.Name, units map[string]string) (string, eventname.Scale) {
	event, known := n.resolve(column)
	if !known {
		event, _ = n.resolve(parts.Event)
	}
	scale := parts.Scale.Into(event, units[event])
	if eventname.Split(event).Scale.IsGiven() { // the catalog's own name has the unit
		return event, scale
	}
	return parts.Event, scale
}

// showsLayout reports whether a name is that of a known event, so that it shows which cells of a table name events.
// A benchmark's counter such as operations shows that only if the user names it, since many tables have it as a label.
func (n *names) showsLayout(event string) bool {
	if eventname.IsBenchmarkCounter(event) && n.isNewCounter(event) {
		return list.ContainsFold(n.extra, event)
	}
	return n.known(event)
}

// meaningOf says what the catalog's built-ins take a name for. The user's own definitions
// do not count, since they may be there for the very counter that has this name.
func (n *names) meaningOf(name string) record.Meaning {
	cat := model.Of(n.catalog)
	defs := cat.MatchLoosely(name)
	if def := cat.Lookup(name); def != nil {
		defs = append(slices.Clip(defs), def)
	}
	switch {
	case len(defs) == 0 || !defs[0].Pos.File.Builtin:
		return record.FreeName
	case defs[0].Kind == model.Event && !eventname.IsRunTime(defs[0].Name) && !eventname.IsClock(defs[0].Name):
		return record.CountedEvent
	}
	return record.TakenName
}
