package gobench

import (
	"cmp"
	"strings"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchunit"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/input/suite"
)

// printedUnit returns the unit of a value as the line has it.
func printedUnit(v benchfmt.Value) string { return cmp.Or(v.OrigUnit, v.Unit) }

// valueOf says what a value is, by its unit.
func valueOf(v benchfmt.Value) suite.Value {
	number, unit := benchunit.Tidy(v.Value, v.Unit) // benchfmt leaves the unit of a 0 as it is
	if v.OrigUnit == "ns/op" {
		number = v.OrigValue / 1e9 // this rounds once, and multiplying by 1e-9 rounds twice
	}
	if cost := costOf(unit); cost != "" {
		return suite.Value{Kind: suite.Cost, Name: cost, Number: number}
	}
	if name, ok := strings.CutSuffix(unit, "/op"); ok {
		return suite.Value{Kind: suite.PerOp, Name: name, Number: number}
	}
	switch {
	case unit == "B/s":
		return suite.Value{Kind: suite.Rate, Name: "bytes_per_second", Number: number}
	case strings.HasSuffix(unit, "/s"), strings.HasSuffix(unit, "/sec"):
		return suite.Value{Kind: suite.Rate, Name: suite.PlainName(unit), Number: number}
	}
	return suite.Value{Kind: suite.Level, Name: suite.PlainName(unit), Number: number}
}

// costOf returns the event that a tidied unit is the cost of for one operation, or "".
func costOf(unit string) string {
	switch unit {
	case "sec/op":
		return eventname.WallTime
	case "cpu-sec/op":
		return eventname.CPUTime
	case "B/op":
		return eventname.AllocatedBytes
	case "allocs/op":
		return eventname.Allocations
	}
	return ""
}
