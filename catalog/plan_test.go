package catalog_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/testenv"
)

// assignable tries every way to give each event a counter of its own.
func assignable(choices [][]string, taken ...string) bool {
	return len(choices) == 0 || slices.ContainsFunc(choices[0], func(counter string) bool {
		return !slices.Contains(taken, counter) && assignable(choices[1:], append(slices.Clip(taken), counter)...)
	})
}

// An intelEvent is an entry of one of Intel's event files.
type intelEvent struct{ EventName, Counter, CounterHTOff, MSRIndex string }

func readIntelEvents(t *testing.T, directory, name string) []intelEvent {
	t.Helper()
	path := testenv.Shared(t, "vendor/perfmon/"+directory+"/events/"+name+"_core.json")
	var file struct{ Events []intelEvent }
	if err := json.Unmarshal(testenv.Must(os.ReadFile(path))(t), &file); err != nil {
		t.Fatal(err)
	}
	return file.Events
}

// canCountAtOnce gives each event a counter, and each offcore event one of the two registers for it.
func canCountAtOnce(events []intelEvent, smtOff bool) bool {
	var choices [][]string
	offcore := 0
	for _, event := range events {
		counters := event.Counter
		if smtOff {
			counters = event.CounterHTOff
		}
		choices = append(choices, strings.Split(counters, ","))
		if strings.Contains(strings.ToLower(event.MSRIndex), "1a6") {
			offcore++
		}
	}
	return assignable(choices) && offcore <= 2
}

func TestPlansObeyIntelsEventFiles(t *testing.T) {
	directories := map[string]string{"ivybridge": "IVB", "skylakex": "SKX", "icelakex": "ICX", "sapphirerapids": "SPR"}
	for name, directory := range directories {
		events := readIntelEvents(t, directory, name)
		cat := builtin(t, name)
		variants := []map[string]float64{nil}
		if events[0].CounterHTOff != "" {
			variants = append(variants, map[string]float64{"smt": 0}, map[string]float64{"smt": 1})
		}
		for _, params := range variants {
			smt, isSet := params["smt"]
			checked := 0
			for _, group := range testenv.Must(cat.Plan(&catalog.Options{Params: params}))(t).Groups {
				members := slices.DeleteFunc(slices.Clone(events), func(event intelEvent) bool {
					return !slices.Contains(group, event.EventName)
				})
				checked += len(members)
				if !canCountAtOnce(members, isSet && smt == 0) {
					t.Errorf("%s %v: %v cannot be counted at once", name, params, group)
				}
			}
			if checked < 15 {
				t.Errorf("%s: only %d events are in Intel's file", name, checked)
			}
		}
	}
}

// metricsFrom returns the metrics that some of a plan's events give, with its software events, as its tool spells them.
func metricsFrom(t *testing.T, cat *catalog.Catalog, plan *catalog.Plan, events []string) []string {
	t.Helper()
	var columns []string
	for _, event := range slices.Concat(events, plan.Software) {
		if plan.Tool != "valgrind" {
			event = plan.Spellings[event]
		}
		columns = append(columns, event)
	}
	var given []string
	for _, metric := range testenv.Must(cat.Compile(columns, nil))(t).Metrics() {
		if metric.Missing == nil {
			given = append(given, metric.Name)
		}
	}
	return given
}

func TestPlannedEventsGiveTheMetrics(t *testing.T) {
	for _, name := range catalog.BuiltinNames() {
		cat := builtin(t, name)
		plan := testenv.Must(cat.Plan(nil))(t)
		fromAll := metricsFrom(t, cat, plan, plan.Events)
		fromOneGroup := metricsFrom(t, cat, plan, nil)
		for _, group := range plan.Groups {
			fromOneGroup = append(fromOneGroup, metricsFrom(t, cat, plan, group)...)
		}
		for _, metric := range plan.Metrics {
			given := fromOneGroup
			if slices.Contains(plan.Split, metric) {
				given = fromAll
			}
			if !slices.Contains(given, metric) {
				t.Errorf("%s: no group gives %s, as the tool spells its events", name, metric)
			}
		}
	}
}

// perf aborts on an event that the machine lacks, and counts an uncore event only with -a.
func TestOnlyASelectionPlansEventsOfTheWholeMachine(t *testing.T) {
	for name, event := range map[string]string{
		"generic":  "power/energy-pkg/",
		"skylakex": "UNC_M_CAS_COUNT.RD",
		"zen4":     "umc_cas_cmd.rd",
	} {
		cat := builtin(t, name)
		byDefault := testenv.Must(cat.Plan(nil))(t)
		selected := testenv.Must(cat.Plan(&catalog.Options{Groups: []string{"memory", "power"}}))(t)
		if slices.Contains(byDefault.Events, event) || !slices.Contains(selected.Events, event) {
			t.Errorf("%s: by default %q; for memory and power %q", name, byDefault.Events, selected.Events)
		}
	}
}

func TestPlanConstraints(t *testing.T) {
	const pmu = header + `[param.smt]
assume = false
[pmu]
counters = "0-3"
smt_counters = "0-1"
smt_param = "smt"
[pmu.resource.set]
slots = 1
counter = "1"
`
	for _, c := range []struct {
		events []string
		smt    float64
		groups int
	}{
		{[]string{"", "", "", ""}, 0, 1},
		{[]string{"", "", "", ""}, 1, 2},
		{[]string{"", "", `counters = "fixed0"`, `counters = "none"`}, 1, 1},
		{[]string{`counters = "2"`, `counters = "2"`, "", ""}, 0, 2},
		{[]string{"", `counters = "0"`, `counters = "0-1"`, `counters = "0-2"`}, 0, 1},
		{[]string{"resource = 'set'\nsetting = 'x'", "resource = 'set'\nsetting = 'x'"}, 0, 1},
		{[]string{"resource = 'set'\nsetting = 'x'", "resource = 'set'\nsetting = 'y'"}, 0, 2},
		{[]string{"resource = 'set'", `counters = "1"`}, 0, 2},
	} {
		text := pmu
		for i, keys := range c.events {
			name := string(rune('a' + i))
			text += "[event." + name + "]\n" + keys + "\n[metric.m" + name + "]\nexpr = '" + name + "'\n"
		}
		opts := &catalog.Options{Params: map[string]float64{"smt": c.smt}}
		plan := testenv.Must(load(t, text).Plan(opts))(t)
		if len(plan.Groups) != c.groups || len(plan.Events) != len(c.events) {
			t.Errorf("%q, smt %v: got %v, want %d groups", c.events, c.smt, plan.Groups, c.groups)
		}
	}
}
