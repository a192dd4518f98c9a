package importer

import (
	"slices"
	"strings"
)

// The errata that an imported catalog may have.
const (
	bothThreadsErratum = "both_threads"
	halvingErratum     = "smt_corruption"
)

// errataOf returns the names of an event's errata.
func (w *writer) errataOf(event *def) []string {
	switch {
	case w.facts[event].HalvesCounters:
		return []string{halvingErratum}
	case w.smtName == intelSMT && event.name == "CPU_CLK_UNHALTED.THREAD_ANY":
		// perf's formulas ask #core_wide before they use this event, but Intel's do not.
		return []string{bothThreadsErratum}
	}
	return nil
}

// findErrata marks the errata of the used events, and the params of their conditions.
func (w *writer) findErrata() {
	for _, event := range w.all(eventDef) {
		for _, name := range w.errataOf(event) {
			w.errata[name] = true
		}
	}
	if w.errata[bothThreadsErratum] {
		w.used[w.wholeCores()] = true
	}
	if w.errata[halvingErratum] {
		w.used[w.smt()] = true
	}
}

func (w *writer) writeErrata() {
	if w.errata[bothThreadsErratum] {
		w.table("erratum", bothThreadsErratum)
		w.text("description", "It counts both threads of a core. Intel's formulas halve it, which holds "+
			"only if whole cores are measured, as with perf stat -a.")
		w.text("when", "not "+w.wholeCores().name)
	}
	if w.errata[halvingErratum] {
		w.table("erratum", halvingErratum)
		w.text("description", "With SMT on, a memory event can add to a counter of the core's other thread. "+
			"Linux avoids that, but other tools may not.")
		w.text("when", w.smt().name)
		w.WriteString("max_counters = 2\n")
	}
}

// misscaledPower is a metric whose formula in perf takes energy in units of 61 microjoules. The kernel
// counts in 2^-32 joules, and perf stat prints joules, so the result is far from any number of watts.
const misscaledPower = "tma_info_system_power"

// writeRange gives a metric the range outside which its source must be wrong, if one is known.
func (w *writer) writeRange(m *def) {
	switch {
	case m.hidden:
	case m.unit == percentUnit:
		w.WriteString("range = [0, 100]\n")
		w.text("range_hint", "the source's formula may be wrong, or only an estimate")
	case m.vendorName == misscaledPower && w.usesKernelEnergy(m):
		w.WriteString("range = [0.1, 5000]\n")
		w.text("range_hint", "perf's formula takes energy in another unit than the kernel's; use package_power")
	}
}

func (w *writer) usesKernelEnergy(m *def) bool {
	isEnergy := func(used *def) bool { return strings.HasPrefix(used.name, kernelEnergyPrefix) }
	return slices.ContainsFunc(w.uses(m.expr), isEnergy)
}
