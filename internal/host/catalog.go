package host

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/model"
)

// Contradicts reports whether the catalog, or else the nearest one that it extends
// and that lists any processor, lists only others. Its encodings may then mean other events here.
func (h *Host) Contradicts(cat *catalog.Catalog) bool {
	cpus := model.Of(cat).PMU.CPUs
	return cpus != nil && !h.IsIn(cpus)
}

// CannotCheck reports whether the catalog says too little to tell if it is for this
// machine: it lists no processor, or it lists every processor of this one's maker.
func (h *Host) CannotCheck(cat *catalog.Catalog) bool {
	cpus := model.Of(cat).PMU.CPUs
	if cpus == nil {
		return true
	}
	const noSuchNumber = -1 // only a table that leaves the field out has it
	return slices.ContainsFunc(h.processors, func(cpu model.CPU) bool {
		cpu.Model = noSuchNumber
		cpu.Part = noSuchNumber
		cpu.Family = noSuchNumber
		return cpus.Has(cpu)
	})
}

// CPUsKey returns the line of a catalog that lists this machine's processors, or "" if they are not known.
func (h *Host) CPUsKey() string {
	var tables []string
	for _, cpu := range h.processors {
		switch {
		case cpu.Vendor != "":
			const x86 = `{ vendor = %q, family = %d, model = "%#x" }`
			tables = append(tables, fmt.Sprintf(x86, cpu.Vendor, cpu.Family, cpu.Model))
		case cpu.Implementer != 0:
			tables = append(tables, fmt.Sprintf(`{ implementer = "%#x", part = "%#x" }`, cpu.Implementer, cpu.Part))
		}
	}
	if tables == nil {
		return ""
	}
	return "cpus = [" + strings.Join(list.Distinct(tables), ", ") + "]"
}

// IsIn reports whether the set has every kind of processor that the machine has.
func (h *Host) IsIn(cpus model.CPUSet) bool {
	for _, cpu := range h.processors {
		if !cpus.Has(cpu) {
			return false
		}
	}
	return len(h.processors) > 0
}

// Params returns the catalog's params that the host shows, and over them the ones that
// the user set, in a new map. The host does not show whether whole cores were measured.
func (h *Host) Params(cat *catalog.Catalog, set map[string]float64) map[string]float64 {
	definitions := model.Of(cat)
	params := map[string]float64{}
	for fact, value := range h.facts() {
		for _, name := range definitions.ParamsFor(fact) {
			params[name] = value
		}
	}
	knowsCPU := len(h.processors) > 0 && !h.Contradicts(cat)
	for _, param := range definitions.All(model.Param) {
		if param.CPUs != nil && knowsCPU {
			params[param.Name] = Truth(h.IsIn(param.CPUs))
		}
	}
	maps.Copy(params, set)
	return params
}

// facts returns those that are known.
func (h *Host) facts() map[model.Fact]float64 {
	facts := map[model.Fact]float64{model.FactSMT: Truth(h.SMT)}
	if h.CPUs > 0 {
		facts[model.FactCPUs] = float64(h.CPUs)
	}
	if h.CPUs > 0 && h.Cores > 0 && h.Sockets > 0 {
		facts[model.FactCores] = float64(h.Cores)
		facts[model.FactDies] = float64(h.Dies)
		facts[model.FactSockets] = float64(h.Sockets)
		facts[model.FactThreadsPerCore] = float64(h.CPUs) / float64(h.Cores)
		facts[model.FactCoresPerSocket] = float64(h.Cores) / float64(h.Sockets)
	}
	return facts
}

// Truth returns the value of a param that is true or false.
func Truth(isTrue bool) float64 {
	if isTrue {
		return 1
	}
	return 0
}
