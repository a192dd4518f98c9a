package eventname

import "strings"

// The counters of the built-in catalogs that the readers of benchmarks fill.
const (
	Operations       = "operations"
	OperationWeight  = "operation_weight" // stands in for Operations where a tool gives only means
	AllocatedBytes   = "allocated_bytes"
	Allocations      = "allocations"
	CPUTime          = "cpu_time"
	CycleCount       = "cycles"
	InstructionCount = "instructions"
)

// CostOf returns the event that a built-in metric such as time_per_op divides
// by the operations. It returns "" for any other name. Letter case is ignored.
func CostOf(metric string) string {
	switch strings.ToLower(metric) {
	case "time_per_op":
		return WallTime
	case "cpu_time_per_op":
		return CPUTime
	case "bytes_per_op":
		return AllocatedBytes
	case "allocs_per_op":
		return Allocations
	case "cycles_per_op":
		return CycleCount
	case "instructions_per_op":
		return InstructionCount
	}
	return ""
}

// IsBenchmarkCounter reports whether a name, in any letter case, is a counter that only the per-op metrics use.
func IsBenchmarkCounter(name string) bool {
	switch strings.ToLower(name) {
	case Operations, OperationWeight, AllocatedBytes, Allocations:
		return true
	}
	return false
}
