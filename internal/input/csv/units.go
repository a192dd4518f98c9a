package csv

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/input/record"
)

// cutTag splits a name such as "cycles (M)" or "cycles [M]". The tag is "" if there is none.
func cutTag(name string) (base, tag string) {
	if !strings.HasSuffix(name, ")") && !strings.HasSuffix(name, "]") {
		return name, ""
	}
	open := strings.LastIndexAny(name, "([")
	if open <= 0 {
		return name, ""
	}
	return strings.TrimSpace(name[:open]), strings.TrimSpace(name[open+1 : len(name)-1])
}

func hasTag(name string) bool {
	_, tag := cutTag(name)
	return tag != ""
}

// placeTag matches what perf, VTune and LIKWID put in brackets after an event: a PMU, or a numbered uncore unit.
var placeTag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\[(\d+|[A-Za-z_]{2,}\d\w*|(cpu|uncore|arm|apple|amd|cstate|ibs)(_\w+)?|` +
		`software|hardware|tool|msr|power|tracepoint)\]$`)
})

func isUnit(word string) bool {
	_, ok := eventname.ParseUnit(word)
	return ok
}

// isNoUnit reports whether a cell says that a count has no unit.
func isNoUnit(cell string) bool {
	return isAbsent(cell) || oneOf(cell, "", "1", "#", "none", "n/a", "–", "—")
}

// isRate reports whether a unit makes its column a metric, which is another quantity than its event.
func isRate(unit string) bool {
	unit = strings.ToLower(unit)
	return strings.ContainsAny(unit, "%/") || strings.HasPrefix(unit, "per") || strings.Contains(unit, " per ")
}

// namesKnownEvent reports whether the catalog has an event, whatever unit follows its name.
func namesKnownEvent(name string, ctx *record.Context) bool {
	base, tag := cutTag(name)
	return ctx.Knows(name) || tag != "" && !isRate(tag) && ctx.Knows(base)
}

// unitOfValues returns the unit in the header of a column of counts, or "".
// Other words in brackets are part of the name of a run.
func unitOfValues(header string) string {
	_, tag := cutTag(header)
	if isUnit(tag) || namesValues(header) || tag == "%" {
		return tag
	}
	return ""
}

// A unitReader checks the units of one table against its events.
type unitReader struct {
	*record.Context
	names     []string // of the table's events, as far as they are known at the start
	events    map[nameAndUnit]string
	unapplied map[string]string // the unit of each event whose counts are taken as they are
}

type nameAndUnit struct{ name, unit string }

func newUnitReader(ctx *record.Context, names []string) *unitReader {
	return &unitReader{Context: ctx, names: names, events: map[nameAndUnit]string{}, unapplied: map[string]string{}}
}

// eventOf returns the name to give to counts, so that package counts converts them.
// name may end in a unit. given is the unit that the table has for it elsewhere, or "".
func (u *unitReader) eventOf(name, given string) (string, error) {
	if given == "" && !hasTag(name) {
		return name, nil
	}
	key := nameAndUnit{name: name, unit: given}
	if event, ok := u.events[key]; ok {
		return event, nil
	}
	event, err := u.resolve(name, given)
	if err == nil {
		u.events[key] = event
	}
	return event, err
}

func (u *unitReader) resolve(name, given string) (string, error) {
	base, tag := cutTag(name)
	if !u.endsInUnit(name) {
		return u.apply(name, given)
	}
	if given != "" && !haveSameScale(tag, given) {
		return "", twoUnits(base, tag, given)
	}
	event, err := u.apply(base, tag)
	if err == nil && hasScale(name) { // the catalog may have this very name
		return name, nil
	}
	return event, err
}

func hasScale(name string) bool { return eventname.Split(name).Scale.IsGiven() }

// endsInUnit reports whether the words in brackets after an event are meant as the unit of its counts.
func (u *unitReader) endsInUnit(name string) bool {
	base, tag := cutTag(name)
	switch {
	case hasScale(name):
		return true
	case tag == "" || isRate(tag) || placeTag().MatchString(name) || !u.Knows(base):
		return false
	case eventname.Split(name).Event == eventname.Split(base).Event: // the tag would be dropped
		return true
	}
	// Beside "cycles", a name such as "cycles (stddev)" is that of something else.
	return !u.Knows(name) && !slices.Contains(u.names, base)
}

func haveSameScale(a, b string) bool {
	first, firstOK := eventname.ParseUnit(a)
	second, secondOK := eventname.ParseUnit(b)
	return a == b || firstOK && secondOK && first.Scale == second.Scale
}

func twoUnits(event, a, b string) error {
	return fmt.Errorf("%s has two units, %s and %s; give only one", event, record.Excerpt(a), record.Excerpt(b))
}

// apply returns the name for counts of an event that are in a unit.
func (u *unitReader) apply(event, word string) (string, error) {
	declared := ""
	if u.UnitOf != nil {
		declared = u.UnitOf(event)
	}
	unit, isKnown := eventname.ParseUnit(word)
	switch {
	case eventname.IsOwnUnit(word, declared):
		return event, nil
	case isNoUnit(word) || !isKnown && (word == declared || isPartOfName(word, event, declared)):
		return event, nil
	case declared == "" && (unit.IsPhysical() || !isKnown && !u.Knows(event)):
		return event, u.leaveUnapplied(event, word)
	case !isKnown:
		return "", fmt.Errorf("cannot apply the unit %s to %s; "+
			"give a time such as ms, a multiple such as K, M or G, or the event's own unit, or remove it",
			record.Excerpt(word), event)
	case !unit.Fits(declared):
		return "", fmt.Errorf("cannot apply the unit %s to %s, whose unit is %s",
			record.Excerpt(word), event, record.Excerpt(declared))
	}
	isPlain := unit.Scale.Apply(1) == 1
	needsNoConversion := isPlain && unit.Quantity != eventname.Seconds && unit.Scale.Into(event, declared).Apply(1) == 1
	if needsNoConversion || isPlain && unit.Quantity == eventname.Occurrences {
		return event, nil
	}
	return eventname.WithScale(event, unit.Scale), nil
}

// isPartOfName reports whether a unit only repeats what a plain count is of, as "packets" does for rx_packets.
func isPartOfName(word, event, declared string) bool {
	const shortest = 4
	isPlainCount := declared == "" || declared == string(eventname.Occurrences)
	return isPlainCount && len(word) >= shortest && strings.Contains(normalise(event), normalise(word))
}

// leaveUnapplied accepts a unit for an event that has none to convert into, as long as all its counts have that unit.
func (u *unitReader) leaveUnapplied(event, word string) error {
	other, isRepeated := u.unapplied[event]
	if isRepeated && !haveSameScale(word, other) {
		return twoUnits(event, other, word)
	}
	u.unapplied[event] = word
	u.Warn("the counts of %s stay in the unit %s, as the catalog gives no unit to convert them into",
		event, record.Excerpt(word))
	return nil
}
