package eventname

import "strings"

// The counters of the built-in catalogs that the readers of benchmarks fill.
const (
	Operations       = "operations"
	PerOpDivisor     = "per_op_divisor" // stands in for Operations where a tool gives only means
	AllocatedBytes   = "allocated_bytes"
	Allocations      = "allocations"
	CPUTime          = "cpu_time"
	CycleCount       = "cycles"
	InstructionCount = "instructions"
)

// PerOpSuffix ends the name of a mean for one operation.
const PerOpSuffix = "_per_op"

// The metrics of the built-in catalogs that give the cost of one operation.
const (
	TimePerOp         = "time_per_op"
	CPUTimePerOp      = "cpu_time_per_op"
	BytesPerOp        = "bytes_per_op"
	AllocsPerOp       = "allocs_per_op"
	CyclesPerOp       = "cycles_per_op"
	InstructionsPerOp = "instructions_per_op"
)

// CostOf returns the event that a built-in metric such as time_per_op divides
// by the operations. It returns "" for any other name. Letter case is ignored.
func CostOf(metric string) string {
	switch strings.ToLower(metric) {
	case TimePerOp:
		return WallTime
	case CPUTimePerOp:
		return CPUTime
	case BytesPerOp:
		return AllocatedBytes
	case AllocsPerOp:
		return Allocations
	case CyclesPerOp:
		return CycleCount
	case InstructionsPerOp:
		return InstructionCount
	}
	return ""
}

// IsBenchmarkCounter reports whether a name, in any letter case, is a counter that only the per-op metrics use.
func IsBenchmarkCounter(name string) bool {
	switch strings.ToLower(name) {
	case Operations, PerOpDivisor, AllocatedBytes, Allocations:
		return true
	}
	return false
}
