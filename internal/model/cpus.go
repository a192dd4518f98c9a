package model

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/metricc.git/internal/fault"
	"example.com/metricc.git/internal/tomldoc"
)

// A CPU is the identity of a processor. An x86 has a Vendor and the next three fields, and an Arm has the last four.
type CPU struct {
	Vendor                               string
	Family, Model, Stepping              int
	Implementer, Part, Variant, Revision int
}

// String returns the identity as perf writes it: GenuineIntel-6-8F-8, or the MIDR 0x410fd4f1. It is "" if unknown.
func (c CPU) String() string {
	const architecture = 0xf // in every MIDR since Armv7
	switch {
	case c.Vendor != "":
		return fmt.Sprintf("%s-%d-%X-%X", c.Vendor, c.Family, c.Model, c.Stepping)
	case c.Implementer != 0:
		return fmt.Sprintf("%#08x", c.Implementer<<24|c.Variant<<20|architecture<<16|c.Part<<4|c.Revision)
	}
	return ""
}

// field returns the number that a key of a cpus table stands for.
func (c CPU) field(key string) int {
	switch key {
	case "family":
		return c.Family
	case "model":
		return c.Model
	case "stepping":
		return c.Stepping
	case "implementer":
		return c.Implementer
	case "part":
		return c.Part
	case "variant":
		return c.Variant
	}
	return c.Revision
}

// A CPUSet is the processors that a cpus key lists. The zero value has none.
type CPUSet []cpuPattern

// A cpuPattern is one table of a cpus key. A field that it does not name may have any value.
type cpuPattern struct {
	vendor string
	fields map[string][]span
}

// A span is the numbers from low to high, both included.
type span struct{ low, high int }

// Has reports whether the processor is in the set.
func (s CPUSet) Has(cpu CPU) bool {
	return slices.ContainsFunc(s, func(pattern cpuPattern) bool { return pattern.matches(cpu) })
}

func (p cpuPattern) matches(cpu CPU) bool {
	for key, spans := range p.fields {
		value := cpu.field(key)
		if !slices.ContainsFunc(spans, func(s span) bool { return s.low <= value && value <= s.high }) {
			return false
		}
	}
	return p.vendor == cpu.Vendor
}

// cpus reads a table that describes processors, or an array of them.
func (d *decoder) cpus(v *tomldoc.Value) CPUSet {
	var set CPUSet
	for _, table := range oneOrMany(v) {
		if d.is(table, tomldoc.Table) {
			set = append(set, d.cpuPattern(table))
		}
	}
	return set
}

func (d *decoder) cpuPattern(table *tomldoc.Value) cpuPattern {
	pattern := cpuPattern{fields: map[string][]span{}}
	var isX86, isArm bool
	for field := range d.fields(table, "cpu") {
		switch field.Key {
		case "vendor":
			pattern.vendor = d.text(field)
			isX86 = true
		case "family", "model", "stepping":
			pattern.fields[field.Key] = d.spans(field)
			isX86 = true
		default:
			pattern.fields[field.Key] = d.spans(field)
			isArm = true
		}
	}
	hasMaker := pattern.vendor != "" || pattern.fields["implementer"] != nil
	if !hasMaker || isX86 == isArm {
		d.fail(table.Pos, fault.BadValue, "each of cpus must have either vendor, with any of family, model and "+
			"stepping, or implementer, with any of part, variant and revision")
	}
	return pattern
}

// spans reads a number, or a string of numbers and ranges such as "0x10-0x1f,0x60".
func (d *decoder) spans(v *tomldoc.Value) []span {
	text := v.Text
	if v.Kind == tomldoc.Number {
		text = strconv.FormatFloat(v.Number, 'f', -1, 64)
	}
	var spans []span
	for part := range strings.SplitSeq(strings.ReplaceAll(text, " ", ""), ",") {
		from, to, isRange := strings.Cut(part, "-")
		if !isRange {
			to = from
		}
		low, lowOK := parseCPUNumber(from)
		high, highOK := parseCPUNumber(to)
		if !lowOK || !highOK || low > high {
			d.fail(v.Pos, fault.BadValue, `%s must be a number, or a list such as "0x10-0x1f,0x60"`, v.Key)
			return []span{}
		}
		spans = append(spans, span{low: low, high: high})
	}
	return spans
}

// parseCPUNumber reads a decimal number, or a hexadecimal one after 0x.
func parseCPUNumber(text string) (int, bool) {
	base := 10
	if digits, ok := strings.CutPrefix(text, "0x"); ok {
		text = digits
		base = 16
	}
	value, err := strconv.ParseUint(text, base, 16)
	return int(value), err == nil
}
