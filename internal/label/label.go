// Package label defines the labels that metricc knows by name, and what each means.
//
// A label is a name and a value that say where or when a sample was counted,
// such as cpu=CPU0. Its role says how the samples that differ in it relate in
// time, which decides how they are summed and compared.
package label

import (
	"slices"
	"strings"

	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/phrase"
)

// A Label is the same type as counts.Label.
type Label = struct{ Name, Value string }

// The labels that readers and the command give.
const (
	Time  = "time" // the end of an interval
	Date  = "date"
	Run   = "run"   // one of several runs of a workload
	Input = "input" // the file, where there are several

	Scope = "scope" // the privilege level, such as u for user mode
	PMU   = "pmu"   // the kind of core, on a hybrid CPU

	CPU      = "cpu"
	Core     = "core"
	CoreType = "core_type"
	Die      = "die"
	Socket   = "socket"
	Package  = "package"
	Node     = "node"
	Cache    = "cache"
	Cluster  = "cluster"
	Cgroup   = "cgroup"
	Thread   = "thread"
	TID      = "tid"
	Rank     = "rank"

	Region   = "region" // a stretch of code that the program marked
	Function = "function"
	File     = "file"
	Object   = "object"
	Line     = "line"
	Part     = "part" // one dump of a profile
)

// The labels of benchmark results.
const (
	Benchmark = "benchmark"
	Pkg       = "pkg" // the Go package
)

// A Role says how samples that differ in a label relate in time.
// Apart from Stage, its values are those of counts.Role.
type Role string

// The roles.
const (
	Unknown Role = ""
	Place   Role = "place"  // the samples ran side by side
	Moment  Role = "moment" // the samples are the intervals of one series
	Repeat  Role = "repeat" // the samples are runs of one workload
	Stage   Role = "stage"  // the samples of each place came one after another
)

// RoleOf returns the role that a label has by its name, in any letter case.
func RoleOf(name string) Role {
	switch strings.ToLower(name) {
	case CPU, Core, CoreType, Die, Socket, Package, Node, Cache, Cluster, Cgroup, Thread, TID, Rank:
		return Place
	case Time:
		return Moment
	case Run:
		return Repeat
	}
	return Unknown
}

// Roles has the labels of an input whose role is not the one that their name implies. It may be nil.
type Roles map[string]Role

// Of returns the role of a label in the input.
func (r Roles) Of(name string) Role {
	if role, ok := r[name]; ok {
		return role
	}
	return RoleOf(name)
}

// Overrule returns the role of a label for elapsed time, given the labels that the user
// says are concurrent and sequential. The intervals of a series are sequential already.
func Overrule(name string, role Role, concurrent, sequential []string) Role {
	switch {
	case list.ContainsFold(concurrent, name):
		return Place
	case list.ContainsFold(sequential, name) && role != Moment:
		return Repeat
	case role == Unknown && strings.EqualFold(name, Date): // 10:00 on two days is two times
		return Repeat
	}
	return role
}

// KeepsApart reports whether samples that differ in the label are never summed together.
func KeepsApart(name string) bool {
	return strings.EqualFold(name, Scope) || strings.EqualFold(name, PMU)
}

// Value returns the value of the named label, or "".
func Value(labels []Label, name string) string {
	for _, l := range labels {
		if l.Name == name {
			return l.Value
		}
	}
	return ""
}

// IndexOfMoment returns the index of the label time, in any letter case, or -1.
func IndexOfMoment(labels []Label) int {
	return slices.IndexFunc(labels, func(l Label) bool { return strings.EqualFold(l.Name, Time) })
}

// AppendKey appends bytes that are equal only for equal labels in the same order.
func AppendKey(key []byte, labels []Label) []byte {
	for _, l := range labels {
		key = append(key, l.Name...)
		key = append(key, 0)
		key = append(key, l.Value...)
		key = append(key, 0)
	}
	return key
}

// Describe names a sample by its labels, as in "cpu=CPU0, run=2".
func Describe(labels []Label) string {
	var pairs []string
	for _, l := range labels {
		if l.Value != "" {
			pairs = append(pairs, l.Name+"="+l.Value)
		}
	}
	return phrase.Printable(strings.Join(pairs, ", "))
}
