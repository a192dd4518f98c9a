// Package perfevent works out the numbers that Linux's perf_event_open takes for a catalog's events.
//
// An event with an encoding is packed term by term. On the core, a term goes where the catalog's
// raw layout says, or in config1 if it is one of Intel's extra registers. Any other term goes where
// the PMU's format file in sysfs says. An event without an encoding is looked up among the kernel's
// generic events, and then among the events that its PMU lists in sysfs. If any part of an event
// cannot be placed, the event gets an error and no numbers.
package perfevent

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"strings"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/failure"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/plan"
)

// An Event has the fields of catalog.PerfEvent.
type Event struct {
	Name                       string
	PMU                        string
	Type                       uint32
	Config, Config1            uint64
	ExcludeUser, ExcludeKernel bool
	Scale                      float64
	Err                        error
}

// refused returns an event without numbers. Zeros would not do, as they count cycles.
func refused(name, pmu string, err error) Event {
	return Event{Name: name, PMU: pmu, Type: typeNone, Scale: math.NaN(), Err: fmt.Errorf("%s: %w", name, err)}
}

// An Encoder encodes the events of one catalog for one machine.
type Encoder struct {
	machine plan.Machine
	pmu     *model.PMU
	events  map[string]*model.Def
	devices devices
}

// NewEncoder returns an encoder that reads what it needs from a folder like [DevicesPath].
func NewEncoder(cat *model.Catalog, folder fs.FS) *Encoder {
	e := &Encoder{
		machine: plan.NewMachine(cat, "", nil),
		pmu:     &cat.PMU,
		events:  map[string]*model.Def{},
		devices: devices{files: folder},
	}
	for _, event := range cat.All(model.Event) {
		e.events[event.Name] = event
	}
	return e
}

// Encode returns the event of this name, once for each unit of its PMU. There is always at least one.
func (e *Encoder) Encode(name string) []Event {
	r, err := e.describe(name)
	if err != nil {
		return []Event{refused(name, "", err)}
	}
	if r.onCore || r.pmu == "" {
		return []Event{e.encodeOn(r, r.pmu)}
	}
	units, err := e.devices.unitsOf(r.pmu)
	if err != nil {
		return []Event{refused(name, r.pmu, err)}
	}
	var events []Event
	for _, unit := range units {
		events = append(events, e.encodeOn(r, unit))
	}
	return events
}

// A request is an event of the catalog, taken apart.
type request struct {
	def    *model.Def
	base   string             // the name that perf would look up, in lower case; "" for bare terms
	terms  eventname.Encoding // the catalog's encoding, and the terms of the spelling
	scope  string             // "", "u" or "k"
	pmu    string             // "" for software, and for a core that is not hybrid
	onCore bool
}

func (e *Encoder) describe(name string) (request, error) {
	def, ok := e.events[name]
	switch {
	case !ok:
		return request{}, failure.Errorf(failure.ErrUnknownName, "the catalog has no such event")
	case e.machine.Tool != model.ToolPerf:
		return request{}, failure.Errorf(errors.ErrUnsupported, "the catalog is for %s, not for perf", e.machine.Tool)
	case eventname.IsRunTime(name):
		return request{}, failure.Errorf(errors.ErrUnsupported,
			"perf_event_open does not count it; take it, in seconds, from a clock or from getrusage")
	}
	spelling := e.machine.Name(def)
	parts := eventname.Split(spelling)
	isLatency := strings.HasSuffix(parts.Event, ":R") || strings.HasSuffix(parts.Event, "/R")
	isKnownScope := parts.Scope == "" || parts.Scope == "u" || parts.Scope == "k"
	if isLatency || !isKnownScope {
		return request{}, fmt.Errorf("%s has a modifier other than :u or :k", spelling)
	}

	r := request{def: def, terms: eventname.Encoding{}, scope: parts.Scope, onCore: e.machine.IsOnCore(def)}
	base, spelled := eventname.Terms(withoutPMU(parts.Event))
	r.base = base
	maps.Copy(r.terms, def.Encoding)
	maps.Copy(r.terms, spelled)
	r.pmu = plan.PMUOf(def)
	if parts.Box != "" && strings.HasPrefix(spelling, r.pmu+"_"+parts.Box+"/") {
		r.pmu += "_" + parts.Box // the spelling picks one unit of the PMU
	}
	if r.onCore && r.pmu == "" && len(e.pmu.Cores) > 0 {
		r.pmu = e.pmu.Cores[0].Name
	}
	return r, nil
}

// withoutPMU spells pmu/body/ as an event of the core, for which eventname.Terms gives the bare name.
func withoutPMU(event string) string {
	if strings.Count(event, "/") != 2 {
		return event
	}
	_, body, _ := strings.Cut(event, "/")
	return eventname.CorePMU + "/" + body
}

// encodeOn encodes an event for one PMU, or for "".
func (e *Encoder) encodeOn(r request, pmu string) Event {
	event := Event{
		Name:          r.def.Name,
		PMU:           pmu,
		ExcludeUser:   r.scope == "k",
		ExcludeKernel: r.scope == "u",
		Scale:         1,
	}
	var err error
	generic, isGeneric := genericEvent(r.base)
	isOfOtherPMU := !r.onCore && pmu != ""
	switch {
	case isGeneric && len(r.terms) == 0 && !isOfOtherPMU:
		err = e.setGeneric(&event, r, generic)
	case r.onCore || isOfOtherPMU:
		err = e.setRaw(&event, r)
	default:
		err = errors.New("the kernel has no such software event, and the catalog names no PMU for it")
	}
	if err != nil {
		return refused(r.def.Name, pmu, err)
	}
	return event
}

func (e *Encoder) setGeneric(event *Event, r request, generic generic) (err error) {
	event.Type = generic.kind
	event.Config = generic.config
	switch {
	case eventname.IsClock(r.base):
		event.PMU = ""
		event.Scale, err = scaleBetween("ns", cmp.Or(r.def.Unit, string(eventname.Seconds)))
	case generic.kind == typeSoftware:
		event.PMU = ""
	case event.PMU != "":
		var core uint32
		core, err = e.devices.typeOf(event.PMU)
		event.Config |= uint64(core) << pmuTypeShift
	}
	return err
}

// setRaw encodes an event by its terms.
func (e *Encoder) setRaw(event *Event, r request) error {
	event.Type = typeRaw
	if event.PMU != "" {
		dynamic, err := e.devices.typeOf(event.PMU)
		if err != nil {
			return err
		}
		event.Type = dynamic
	}
	pmu := cmp.Or(event.PMU, eventname.CorePMU)
	named, err := e.lookUp(r, pmu)
	if err != nil {
		return err
	}
	event.Scale, err = named.scaleTo(r.def.Unit)
	if err != nil {
		return err
	}
	maps.Copy(named.terms, r.terms)
	return pack(event, named.terms, func(term string) (field, error) {
		if place, ok := e.knownField(r, term); ok {
			return place, nil
		}
		return e.devices.fieldOf(pmu, term)
	})
}

// lookUp returns what the event's name stands for. That is nothing if the catalog gives the encoding.
func (e *Encoder) lookUp(r request, pmu string) (listing, error) {
	if len(r.def.Encoding) > 0 || r.base == "" {
		return listing{terms: eventname.Encoding{}, scale: 1}, nil
	}
	code, isRaw := eventname.RawCode(r.base)
	if isRaw && strings.ContainsAny(r.base, "0123456789") { // a name such as "read" is no code
		return listing{terms: eventname.Encoding{wordConfig: code}, scale: 1}, nil
	}
	listed, err := e.devices.eventOf(pmu, r.base)
	if err != nil {
		return listing{}, fmt.Errorf("the catalog gives no encoding, and the kernel lists none: %w", err)
	}
	return listed, nil
}

// knownField returns the bits of a term, if they are known without asking the machine.
func (e *Encoder) knownField(r request, term string) (field, bool) {
	if term == wordConfig || term == wordConfig1 {
		return field{word: term, bits: lowBits(wordSize)}, true
	}
	if !r.onCore {
		return field{}, false
	}
	bits, ok := e.pmu.Layout[term]
	if ok && term != "ignored" {
		return field{word: wordConfig, bits: bits}, true
	}
	return extraRegister(term)
}
