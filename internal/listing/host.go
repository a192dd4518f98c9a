package listing

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/metricc.git/internal/catalogs"
	"example.com/metricc.git/internal/host"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/syntax"
)

// A Host is what was found on this machine and chosen for it, as --format json has it.
type Host struct {
	*host.Host
	Catalog HostCatalog        `json:"catalog"`
	Params  map[string]float64 `json:"params"` // those of the catalog that the host sets

	importFault error
}

// A HostCatalog is the catalog that -c host stands for.
type HostCatalog struct {
	Name    string          `json:"name"`
	Version string          `json:"version"`
	Origin  catalogs.Origin `json:"origin"`
}

// DescribeHost reads the host.
func DescribeHost() (*Host, error) {
	found, err := catalogs.Detect()
	if err != nil {
		return nil, err
	}
	params := found.Host.Params(found.Catalog, nil)
	return &Host{
		Host:        found.Host,
		Catalog:     HostCatalog{Name: found.Catalog.Name(), Version: found.Catalog.Version(), Origin: found.Origin},
		Params:      params,
		importFault: found.ImportFault,
	}, nil
}

// Rows returns a row of text for each fact: its name, its value, and what follows from it.
func (h *Host) Rows() [][]string {
	topology := fmt.Sprintf("on %s in %s", phrase.Count(h.Cores, "core"), phrase.Count(h.Sockets, "socket"))
	if h.Cores == 0 {
		topology = ""
	}
	paranoid := "absent"
	if h.Paranoid != nil {
		paranoid = strconv.Itoa(*h.Paranoid)
	}
	rows := [][]string{
		{"cpu", cmp.Or(h.CPU, "unknown"), h.ModelName},
		{"cpus", strconv.Itoa(h.CPUs), topology},
		{"smt", either(h.SMT, "on", "off"), ""},
		{"nmi_watchdog", either(h.Watchdog, "on", "off"), either(h.Watchdog, "it holds a counter", "")},
		{"perf_event_paranoid", paranoid, h.permission()},
		{"privileged", either(h.Privileged, "yes", "no"), ""},
		{"core_pmus", orNone(h.CorePMUs), either(h.HasCounters(), "", "there are no hardware counters")},
		{"uncore_pmus", either(len(h.UncorePMUs) > 0, strconv.Itoa(len(h.UncorePMUs)), "none"), h.uncoreKinds()},
		{"catalog", h.Catalog.Name, h.reasonForCatalog()},
	}
	for _, name := range slices.Sorted(maps.Keys(h.Params)) {
		rows = append(rows, []string{"param", name + "=" + syntax.FormatNumber(h.Params[name]), "set by -c host"})
	}
	return rows
}

func either(condition bool, ifTrue, ifFalse string) string {
	if condition {
		return ifTrue
	}
	return ifFalse
}

func orNone(names []string) string { return cmp.Or(strings.Join(names, ", "), "none") }

func (h *Host) permission() string {
	switch {
	case h.Paranoid == nil:
		return "the kernel may lack perf events"
	case h.Allows(host.ParanoidForAllCPUs):
		return "you may count all CPUs"
	case h.Allows(host.ParanoidForKernel):
		return "you may count your own tasks"
	case h.Allows(host.ParanoidForTask):
		return "you may count your own tasks, in user mode"
	}
	return "the kernel may refuse to count anything for you"
}

// uncoreKinds lists the uncore PMUs without the numbers of their boxes.
func (h *Host) uncoreKinds() string {
	var kinds []string
	for _, pmu := range h.UncorePMUs {
		unnumbered, isBox := strings.CutSuffix(strings.TrimRight(pmu, "0123456789"), "_")
		kinds = append(kinds, either(isBox, unnumbered, pmu))
	}
	return strings.Join(list.Distinct(kinds), ", ")
}

func (h *Host) reasonForCatalog() string {
	switch {
	case h.Catalog.Origin == catalogs.FromBuiltin:
		return "the built-in for this CPU"
	case h.Catalog.Origin == catalogs.FromPerfList:
		return "imported from `perf list -j`, since no built-in fits this CPU"
	case h.importFault != nil:
		return "no built-in fits this CPU, and " + phrase.OneLine(h.importFault.Error())
	}
	return "no built-in fits this CPU"
}

// SetParams gives the entries of params the values that are set.
func SetParams(entries []Entry, values map[string]float64) {
	for i := range entries {
		entry := &entries[i]
		if value, ok := values[entry.Name]; ok {
			entry.Value = &value
			entry.Assumed = false
			entry.detail = formatParam(value, entry.isBoolean) + ", from the host"
		}
	}
}
