package perfevent

import (
	"math"
	"strings"
)

// The values of perf_event_attr.type, from include/uapi/linux/perf_event.h.
const (
	typeHardware = 0
	typeSoftware = 1
	typeCache    = 3
	typeRaw      = 4
	// typeNone is no PMU's type, since the kernel numbers them with positive ints.
	typeNone = math.MaxUint32
)

// Where the parts of a generic event's config start.
const (
	cacheOperationShift = 8
	cacheResultShift    = 16
	pmuTypeShift        = 32 // PERF_PMU_TYPE_SHIFT, which picks a kind of core
)

// A generic is an event that has the same numbers on every processor.
type generic struct {
	kind   uint32
	config uint64
}

// hardwareIDs is enum perf_hw_id, by perf's names.
var hardwareIDs = map[string]uint64{
	"cycles":                  0,
	"cpu-cycles":              0,
	"instructions":            1,
	"cache-references":        2,
	"cache-misses":            3,
	"branches":                4,
	"branch-instructions":     4,
	"branch-misses":           5,
	"bus-cycles":              6,
	"stalled-cycles-frontend": 7,
	"idle-cycles-frontend":    7,
	"stalled-cycles-backend":  8,
	"idle-cycles-backend":     8,
	"ref-cycles":              9,
}

// softwareIDs is the events of enum perf_sw_ids that count something.
var softwareIDs = map[string]uint64{
	"cpu-clock":        0,
	"task-clock":       1,
	"page-faults":      2,
	"faults":           2,
	"context-switches": 3,
	"cs":               3,
	"cpu-migrations":   4,
	"migrations":       4,
	"minor-faults":     5,
	"major-faults":     6,
	"alignment-faults": 7,
	"emulation-faults": 8,
	"cgroup-switches":  11,
}

// cacheIDs is enum perf_hw_cache_id.
var cacheIDs = map[string]uint64{
	"l1-dcache": 0,
	"l1-icache": 1,
	"llc":       2,
	"dtlb":      3,
	"itlb":      4,
	"branch":    5,
	"node":      6,
}

// cacheAccesses joins enum perf_hw_cache_op_id and enum perf_hw_cache_op_result_id.
var cacheAccesses = map[string]struct{ operation, result uint64 }{
	"loads":           {operation: 0, result: 0},
	"load-misses":     {operation: 0, result: 1},
	"stores":          {operation: 1, result: 0},
	"store-misses":    {operation: 1, result: 1},
	"prefetches":      {operation: 2, result: 0},
	"prefetch-misses": {operation: 2, result: 1},
}

// genericEvent looks up one of perf's names for the kernel's own events, in lower case.
func genericEvent(name string) (generic, bool) {
	if id, ok := hardwareIDs[name]; ok {
		return generic{kind: typeHardware, config: id}, true
	}
	if id, ok := softwareIDs[name]; ok {
		return generic{kind: typeSoftware, config: id}, true
	}
	for cache, id := range cacheIDs {
		rest, isOfCache := strings.CutPrefix(name, cache+"-")
		access, isAccess := cacheAccesses[rest]
		if isOfCache && isAccess {
			config := id | access.operation<<cacheOperationShift | access.result<<cacheResultShift
			return generic{kind: typeCache, config: config}, true
		}
	}
	return generic{}, false
}

// extraRegister returns the bits of a term that the kernel writes to a register of its own,
// and so is in no raw code. These are the formats of arch/x86/events/intel/core.c.
func extraRegister(term string) (field, bool) {
	const (
		latencyBits  = 16
		frontendBits = 24
	)
	switch term {
	case "offcore_rsp":
		return field{word: wordConfig1, bits: lowBits(wordSize)}, true
	case "ldlat":
		return field{word: wordConfig1, bits: lowBits(latencyBits)}, true
	case "frontend":
		return field{word: wordConfig1, bits: lowBits(frontendBits)}, true
	}
	return field{}, false
}
