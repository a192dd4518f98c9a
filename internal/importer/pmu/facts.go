package pmu

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/metricc.git/internal/eventname"
)

// Facts are what is known of an event beyond its name, as the values for the keys of its table in a catalog.
type Facts struct {
	Aliases                         []string
	Description, Spelling, Encoding string
	Counters, Leader, PMU           string
	Register                        Register
	HalvesCounters                  bool   // with SMT on, a group that has it gets half of the general counters
	Hint                            string // what to record it with, and why perf cannot count it; or ""
	Fault                           error  // why the source's encoding was left out
}

// IsOnCore reports whether the event takes a counter of the core.
func (f *Facts) IsOnCore() bool { return f.Counters != noCounter }

// A reference is an event as a formula names it.
type reference struct {
	eventname.Name
	base  string // in lower case, and after "pmu/" if it names a PMU other than the core's
	terms eventname.Encoding
	// startsWithEvent is true for perf's form EVENT/terms/, and false for PMU/terms/.
	startsWithEvent bool
}

func (t *Table) parse(name string) reference {
	r := reference{Name: eventname.Split(name)}
	r.base, r.terms = eventname.Terms(r.Event)
	r.base, _, _ = strings.Cut(r.base, ".cpu=") // the term that picks the CPUs, as in msr/tsc,cpu=cpu_atom/
	first, _, isSlashed := strings.Cut(r.Event, "/")
	if isSlashed && first != eventname.CorePMU && !strings.Contains(r.base, "/") {
		looksLikeEvent := strings.Contains(r.base, ".") || uncoreOfEvent(r.base) != ""
		r.startsWithEvent = looksLikeEvent || t.find(r) != nil || t.onSomeKind[r.base]
		if !r.startsWithEvent {
			r.base += "/"
		}
	}
	return r
}

// find returns the source's event, or nil.
func (t *Table) find(r reference) *event {
	return cmp.Or(t.events[key{kind: r.PMU, name: r.base}], t.events[key{name: r.base}])
}

// Has reports whether the source has the event, whatever terms and modifiers the name adds.
func (t *Table) Has(name string) bool { return t.find(t.parse(name)) != nil }

// Specific returns the source's own name for one of Linux's generic events, such as INST_RETIRED.ANY
// for instructions. It keeps the kind of core. Any other name comes back as it is.
func (t *Table) Specific(name string) string {
	parts := eventname.Split(name)
	if parts.Scope != "" {
		return name
	}
	for _, candidate := range known().byAlias[parts.Event] {
		parts.Event = candidate
		if t.Has(parts.String()) {
			return t.Specific(parts.String()) // cpu-cycles may lead to cycles, which is generic too
		}
	}
	return name
}

// InCoreForm turns perf's form EVENT/terms/ into cpu/EVENT,terms/, so that a kind of core can take the place of cpu.
func (t *Table) InCoreForm(name string) string {
	if !t.parse(name).startsWithEvent {
		return name
	}
	return eventname.CorePMU + "/" + strings.Replace(name, "/", ",", 1)
}

// Facts combines what known.toml and the source say about an event.
func (t *Table) Facts(name string) Facts {
	r := t.parse(name)
	general := known().Event[r.base]
	facts := Facts{Counters: general.Counters, PMU: general.PMU, Hint: general.Hint}
	if len(r.terms) == 0 && r.Scope == "" {
		t.addNames(&facts, r, general)
	}
	facts.PMU = cmp.Or(facts.PMU, uncoreOfEvent(r.base))
	if facts.PMU != "" || strings.Contains(r.base, "/") {
		facts.Counters = noCounter
	}
	source := t.find(r)
	if source != nil {
		facts.addSource(source, r, general)
		facts.HalvesCounters = t.halvesCounters(source)
	}
	if r.startsWithEvent && facts.IsOnCore() {
		facts.PMU = eventname.CorePMU // or else the event's name would be taken for a PMU
	}
	facts.Hint = cmp.Or(facts.Hint, t.obstacle(r, &facts))
	return facts
}

// addNames sets the aliases, the spelling and the leader, on the event's own kind of core.
func (t *Table) addNames(facts *Facts, r reference, general knownEvent) {
	qualify := func(name string) string {
		if name == "" {
			return ""
		}
		return eventname.Name{Event: name, PMU: r.PMU}.String()
	}
	for _, alias := range general.Aliases {
		facts.Aliases = append(facts.Aliases, qualify(alias))
	}
	facts.Spelling = qualify(general.Spelling)
	if general.Leader == "" {
		return
	}
	// A small core has top-down events of the same names, but no slots. They take general counters there.
	lacksSlots := r.PMU != "" && r.PMU != LargeCore || t.listed && !t.Has(qualify("slots"))
	if lacksSlots {
		facts.Counters = ""
	} else {
		facts.Leader = qualify(general.Leader)
	}
}

func (f *Facts) addSource(source *event, r reference, general knownEvent) {
	f.Description = source.description
	if source.offCore {
		f.Counters = noCounter
		if !strings.Contains(r.base, "/") {
			f.PMU = source.pmu
		}
		return
	}
	f.Counters = cmp.Or(f.Counters, source.counters.SMTOff)
	f.Register = source.register
	f.Fault = source.fault
	// A column matches an encoding only if it has no modifier and names no kind of core.
	if source.encoding == nil || r.Scope != "" || r.PMU != "" {
		return
	}
	encoding := maps.Clone(source.encoding)
	if general.Encoding != "" && encoding["event"] == 0 {
		encoding, _ = eventname.ParseEncoding(general.Encoding) // known.toml is valid
	}
	maps.Copy(encoding, r.terms)
	f.Encoding = encoding.String()
}

func (t *Table) halvesCounters(source *event) bool {
	erratum := known().Halving
	isAffected := slices.Contains(erratum.Codes, source.encoding["event"])
	return isAffected && t.KnowsCounters() && t.Has(erratum.Has) && !t.Has(erratum.Lacks)
}

// obstacle returns the hint for an event whose name perf would reject, or "". A hint follows the words "record with".
func (t *Table) obstacle(r reference, facts *Facts) string {
	spelled := r
	if facts.Spelling != "" {
		spelled = t.parse(facts.Spelling)
	}
	switch {
	case t.foreign != "" && facts.Spelling == "":
		return t.foreign + ", since perf does not know " + t.foreign + "'s names for events"
	case !t.listed && known().Event[r.base].Optional:
		return "a catalog imported from perf list -j, since only some machines have this event"
	case t.listed && spelled.base != "" && t.find(spelled) == nil:
		return "another machine or a newer perf, since perf does not list this event on the machine " +
			"that the catalog was imported from"
	}
	return ""
}

// SpellWithTerms returns what perf takes for an event of Intel's that has modifiers such as :c1.
func SpellWithTerms(base string, terms eventname.Encoding) string {
	uncore := uncoreOfEvent(base)
	if uncore == "" {
		return eventname.CorePMU + "/" + base + "," + terms.String() + "/"
	}
	renamed := eventname.Encoding{}
	for term, value := range terms {
		switch {
		case term == "opc" || term == "tid":
			term = "filter_" + term
		case term == "cmask" && uncore != "uncore_arb": // only a client's uncore has cmask
			term = "thresh"
		}
		renamed[term] = value
	}
	return base + "/" + renamed.String() + "/"
}
