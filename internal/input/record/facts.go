package record

import (
	"slices"
	"strings"

	"example.com/metricc.git/internal/eventname"
)

// Facts are what a reader knows of its input beyond the counts. They are complete
// once the input is open, and must not be changed.
type Facts struct {
	// Setup says what the input was measured on. Each name comes at most once.
	Setup []Setting
	// Suite is nil unless the records are the runs of benchmarks.
	Suite *Suite
	// UserNamed is that of the [Source].
	UserNamed bool
}

// A Setting is one part of the set-up of a measurement, such as the CPU. If two inputs
// have a setting with different values, the events that depend on it cannot be compared.
type Setting struct {
	Name  string // for a sentence, such as "CPU" or "simulated LL cache"
	Value string

	only   []string // the events that depend on it; if nil, all do
	except []string // the events that do not
}

// Affects reports whether an event depends on the setting. The event may be in any letter case.
func (s Setting) Affects(event string) bool {
	isEvent := func(name string) bool { return strings.EqualFold(name, event) }
	if s.only != nil {
		return slices.ContainsFunc(s.only, isEvent)
	}
	return !slices.ContainsFunc(s.except, isEvent)
}

// SettingOf returns a setting that only the given events depend on. There must be at least one.
func SettingOf(name, value string, events []string) Setting {
	return Setting{Name: name, Value: value, only: events}
}

// Hardware returns a setting of the machine, which everything but a program's allocations depends on.
func Hardware(name, value string) Setting {
	independent := []string{
		eventname.Operations, eventname.PerOpDivisor, eventname.AllocatedBytes, eventname.Allocations,
	}
	return Setting{Name: name, Value: value, except: independent}
}

// CPU returns the setting for the name of the processor's model.
func CPU(model string) Setting { return Hardware("CPU", strings.Join(strings.Fields(model), " ")) }

// Platform returns a setting that changes the code which runs, such as the architecture. Every cost depends on it.
func Platform(name, value string) Setting {
	return Setting{Name: name, Value: value, except: []string{eventname.Operations, eventname.PerOpDivisor}}
}

// A Suite describes records that are the runs of benchmarks. Their counts are totals over
// as many operations as the tool chose to make, so only ratios of them can be compared.
type Suite struct {
	// Unmeasured has each benchmark that failed or was skipped, once.
	Unmeasured []Unmeasured
	// OwnCounters are the events that no metric covers, and that are worth showing as they are.
	OwnCounters []string
	// Averages has the events that do not add up, such as rates. A sum takes
	// their mean, weighted by the event that they map to, or plain if that is "".
	Averages map[string]string
	// HasRepeats says that some benchmark has more than one run.
	HasRepeats bool
	// LacksEnd says that the tool's closing line is absent, so further benchmarks may have been cut off.
	LacksEnd bool
}

// An Unmeasured is a benchmark with a run that gave no result. If it failed, that run
// also has a record, which has no counts. If it was skipped, the run has no record.
type Unmeasured struct {
	// Labels are those of its records, without run. They lack benchmark if a whole Go package failed.
	Labels  []Label
	Skipped bool
	Message string // a sentence that names it, such as "benchmark Join-2 failed: no database"
}
