package pmu

import (
	"strings"

	"example.com/metricc.git/internal/eventname"
)

// A Listed is an event as `perf list -j` prints it. Its Unit is perf's name for a PMU.
type Listed struct {
	EventName, EventAlias, EventType string
	BriefDescription, Unit, Encoding string
}

// AddListed adds an event of `perf list -j`. It ignores the entries that only explain perf's syntax.
func (t *Table) AddListed(entry *Listed) {
	e := &event{description: entry.BriefDescription}
	switch entry.EventType {
	case "Raw event descriptor", "Hardware breakpoint":
		return
	case "Software event", "Tool event", "Tracepoint event", "SDT event":
		e.offCore = true
	}
	t.listed = true
	switch {
	case entry.Unit == "software" || entry.Unit == "tool":
		e.offCore = true
	case entry.Unit != "" && !isCorePMU(entry.Unit):
		e.offCore = true
		e.pmu = withoutBox(entry.Unit)
	case !e.offCore:
		t.readEncoding(e, entry)
	}
	for _, name := range []string{entry.EventName, entry.EventAlias} {
		if name != "" {
			t.add(entry.Unit, plainName(name), e)
		}
	}
	if e.pmu != "" {
		// A formula may name the PMU too, or nothing but the PMU and some terms.
		short := strings.TrimPrefix(e.pmu, "uncore_")
		t.add("", short+"/"+plainName(entry.EventName), e)
		t.add("", short+"/", &event{offCore: true, pmu: e.pmu})
	}
}

// isCorePMU reports whether perf's name for a PMU is that of a core's.
func isCorePMU(unit string) bool {
	return unit == eventname.CorePMU || unit == "default_core" || eventname.IsCoreKind(unit)
}

// withoutBox turns uncore_imc_0 into uncore_imc. Split takes only whole events, so the PMU goes in front of one.
func withoutBox(pmu string) string {
	general, _, _ := strings.Cut(eventname.Split(pmu+"/event/").Event, "/")
	return general
}

// plainName returns the middle of a name such as msr/tsc/, and any other name as it is.
func plainName(name string) string {
	_, rest, isSlashed := strings.Cut(name, "/")
	if !isSlashed {
		return name
	}
	return strings.TrimSuffix(rest, "/")
}

// readEncoding reads text such as cpu/event=0x3c,period=2000003/. One of Linux's generic events has no code.
func (t *Table) readEncoding(e *event, entry *Listed) {
	text := plainName(entry.Encoding)
	if !strings.Contains(text, "event=") {
		return
	}
	terms, err := eventname.ParseEncoding(text)
	if err != nil {
		e.fault = err
		return
	}
	delete(terms, "period")
	e.encoding = withoutZeros(terms)
	switch {
	case terms["umask"] != 0:
		t.layout = x86Layout
	case strings.HasPrefix(entry.Unit, "armv"):
		t.layout = armLayout
	}
}
