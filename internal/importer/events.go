package importer

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/number"
)

//go:embed spellings.toml
var spellingsTOML string

type knownEvent struct {
	Aliases                          []string
	Spelling, Unit, Counters, Leader string
}

type register struct {
	Name, Term string
	Slots      int
}

type spellings struct {
	Event    map[string]knownEvent
	Register map[string]register
	Unit     map[string]string
}

var known = sync.OnceValue(func() (s spellings) {
	if _, err := toml.Decode(spellingsTOML, &s); err != nil {
		panic(err) // the file is part of the program, and any test of an import finds this
	}
	for name, event := range maps.Clone(s.Event) {
		s.Event[strings.ToLower(name)] = event
		if event.Spelling != "" {
			s.Event[event.Spelling] = knownEvent{Counters: event.Counters, Leader: event.Leader}
		}
	}
	return s
})

func (m *def) setUnit(vendorUnit string) {
	word := strings.ToLower(strings.TrimSpace(vendorUnit))
	if strings.HasPrefix(word, "percent") || strings.HasPrefix(word, "%") {
		word = "%"
	}
	if m.unit = known().Unit[word]; m.unit == "" && word != "" {
		m.description = strings.TrimSpace(m.description + " [" + vendorUnit + "]")
	}
}

// looseText is a JSON string, or the text of any other value.
type looseText string

func (t *looseText) UnmarshalJSON(data []byte) error {
	if *t = looseText(data); data[0] == '"' {
		return json.Unmarshal(data, (*string)(t))
	}
	return nil
}

// An eventInfo is an entry of Intel's or perf's event files.
type eventInfo struct {
	EventName, BriefDescription, Unit                            string
	EventCode, UMask, CounterMask, Invert, EdgeDetect, AnyThread looseText
	Counter, CounterHTOff, MSRIndex, MSRValue                    looseText
}

func (e *eventInfo) isCore() bool { return e.Unit == "" || strings.HasPrefix(e.Unit, "cpu") }

// first reads a field such as "0x2A,0x2B".
func first(field looseText) uint64 {
	text, _, _ := strings.Cut(string(field), ",")
	v, _ := strconv.ParseUint(strings.TrimSpace(text), 0, 64) // an absent field is 0
	return v
}

func (e *eventInfo) register() register {
	return known().Register["0x"+strconv.FormatUint(first(e.MSRIndex), 16)]
}

func (e *eventInfo) encoding() eventname.Encoding {
	terms := eventname.Encoding{"umask": first(e.UMask), "cmask": first(e.CounterMask), "inv": first(e.Invert), "edge": first(e.EdgeDetect), "any": first(e.AnyThread)}
	if r := e.register(); r.Term != "" {
		terms[r.Term] = first(e.MSRValue)
	}
	maps.DeleteFunc(terms, func(_ string, v uint64) bool { return v == 0 })
	terms["event"] = first(e.EventCode)
	return terms
}

// counterList reads "0,1,2,3" or "Fixed counter 1". It returns "" for anything else.
func counterList(field looseText) string {
	text := strings.ReplaceAll(strings.ToLower(string(field)), " ", "")
	if fixed, ok := strings.CutPrefix(text, "fixedcounter"); ok && number.Digits(fixed) {
		return "fixed" + fixed
	}
	if slices.ContainsFunc(strings.Split(text, ","), func(counter string) bool { return !number.Digits(counter) || len(counter) > 2 }) {
		return ""
	}
	return text
}

// generalCounters returns the counters that the event files name, with SMT off and on.
func (d *draft) generalCounters() (off, on string) {
	longest := func(a, b string) string {
		if strings.HasPrefix(b, "fixed") || len(b) < len(a) || len(b) == len(a) && a < b {
			return a
		}
		return b
	}
	for _, info := range d.eventInfo {
		if info.Unit == "" {
			off, on = longest(off, counterList(cmp.Or(info.CounterHTOff, info.Counter))), longest(on, counterList(info.Counter))
		}
	}
	return off, on
}

// eventFacts is what is known of an event beyond its name.
type eventFacts struct {
	knownEvent
	description, encoding string
	register              register
}

func (d *draft) factsOf(event *def) eventFacts {
	name := eventname.Split(event.name)
	base, terms := eventname.Terms(name.Event)
	var facts eventFacts
	if len(terms) == 0 && name.Scope == "" {
		facts.knownEvent = known().Event[base]
	}
	if name.PMU != "" {
		facts.Spelling, facts.Leader, facts.Aliases = "", "", slices.Clone(facts.Aliases)
		for i, alias := range facts.Aliases {
			facts.Aliases[i] = name.PMU + "/" + alias + "/"
		}
	}
	if strings.HasPrefix(base, "unc_") || strings.Contains(base, "/") {
		facts.Counters = "none"
	}
	info := d.eventInfo[base]
	if info == nil {
		return facts
	}
	if facts.description = info.BriefDescription; !info.isCore() {
		facts.Counters = "none"
		return facts
	}
	facts.Counters, facts.register = cmp.Or(facts.Counters, counterList(cmp.Or(info.CounterHTOff, info.Counter))), info.register()
	if name.Scope == "" && name.PMU == "" && (info.EventCode != "" || info.UMask != "") {
		encoding := info.encoding()
		maps.Copy(encoding, terms)
		facts.encoding = encoding.String()
	}
	return facts
}
