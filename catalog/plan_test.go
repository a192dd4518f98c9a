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

func TestPlansObeyIntelsEventFiles(t *testing.T) {
	for name, path := range map[string]string{"ivybridge": "IVB", "skylakex": "SKX", "icelakex": "ICX", "sapphirerapids": "SPR"} {
		var file struct {
			Events []struct{ EventName, Counter, CounterHTOff, MSRIndex string }
		}
		if err := json.Unmarshal(testenv.Must(os.ReadFile(testenv.Shared(t, "vendor/perfmon/"+path+"/events/"+name+"_core.json")))(t), &file); err != nil {
			t.Fatal(err)
		}
		cat := builtin(t, name)
		variants := []map[string]float64{nil}
		if file.Events[0].CounterHTOff != "" {
			variants = append(variants, map[string]float64{"smt": 0}, map[string]float64{"smt": 1})
		}
		for _, params := range variants {
			checked := 0
			for _, group := range testenv.Must(cat.Plan(&catalog.Options{Params: params}))(t).Groups {
				var choices [][]string
				offcore := 0
				for _, event := range file.Events {
					if !slices.Contains(group, event.EventName) {
						continue
					}
					if smt, set := params["smt"]; set && smt == 0 {
						event.Counter = event.CounterHTOff
					}
					if checked, choices = checked+1, append(choices, strings.Split(event.Counter, ",")); strings.Contains(strings.ToLower(event.MSRIndex), "1a6") {
						offcore++
					}
				}
				if !assignable(choices) || offcore > 2 {
					t.Errorf("%s %v: %v cannot be counted at once", name, params, group)
				}
			}
			if checked < 15 {
				t.Errorf("%s: only %d events are in Intel's file", name, checked)
			}
		}
	}
}

func TestPlannedEventsGiveTheMetrics(t *testing.T) {
	for _, name := range catalog.BuiltinNames() {
		cat := builtin(t, name)
		plan := testenv.Must(cat.Plan(nil))(t)
		given := map[string]bool{}
		for _, group := range append(plan.Groups, nil, plan.Events) {
			var columns []string
			for _, event := range slices.Concat(group, plan.Software) {
				if plan.Tool != "valgrind" {
					event = plan.Spellings[event]
				}
				columns = append(columns, event)
			}
			for _, m := range testenv.Must(cat.Compile(columns, nil))(t).Metrics() {
				given[m.Name] = given[m.Name] || m.Missing == nil && (len(group) < len(plan.Events) || slices.Contains(plan.Split, m.Name)) || m.Missing == nil && len(plan.Groups) == 1
			}
		}
		for _, metric := range plan.Metrics {
			if !given[metric] {
				t.Errorf("%s: no group gives %s, as the tool spells its events", name, metric)
			}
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
		{[]string{"", "", "", ""}, 0, 1}, {[]string{"", "", "", ""}, 1, 2}, {[]string{"", "", `counters = "fixed0"`, `counters = "none"`}, 1, 1},
		{[]string{`counters = "2"`, `counters = "2"`, "", ""}, 0, 2}, {[]string{"", `counters = "0"`, `counters = "0-1"`, `counters = "0-2"`}, 0, 1},
		{[]string{"resource = 'set'\nsetting = 'x'", "resource = 'set'\nsetting = 'x'"}, 0, 1}, {[]string{"resource = 'set'\nsetting = 'x'", "resource = 'set'\nsetting = 'y'"}, 0, 2},
		{[]string{"resource = 'set'", `counters = "1"`}, 0, 2},
	} {
		text := pmu
		for i, keys := range c.events {
			name := string(rune('a' + i))
			text += "[event." + name + "]\n" + keys + "\n[metric.m" + name + "]\nexpr = '" + name + "'\n"
		}
		if plan := testenv.Must(load(t, text).Plan(&catalog.Options{Params: map[string]float64{"smt": c.smt}}))(t); len(plan.Groups) != c.groups || len(plan.Events) != len(c.events) {
			t.Errorf("%q, smt %v: got %v, want %d groups", c.events, c.smt, plan.Groups, c.groups)
		}
	}
}
