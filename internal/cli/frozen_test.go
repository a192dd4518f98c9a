package cli_test

import (
	"encoding/csv"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/metricc.git/internal/testenv"
)

const (
	frozenCatalogs = "../../catalog/testdata/format1/"
	frozenCounts   = "../../counts/testdata/saved1/"
)

// A frozenResult is what eval must print in every later release.
type frozenResult struct {
	flags  string
	labels map[string][]string  // some of the columns, with a cell for each row
	values map[string][]float64 // worked out from the counts in the file
	remark string
}

func (want frozenResult) check(t *testing.T, args ...string) {
	t.Helper()
	args = slices.Concat([]string{"eval", "--format", "csv"}, args, strings.Fields(want.flags))
	stdout, stderr, code := run("", args...)
	if code != 0 || !strings.Contains(stderr, want.remark) {
		t.Fatalf("%s: exit %d, with the remarks %q", args, code, stderr)
	}
	rows := testenv.Must(csv.NewReader(strings.NewReader(stdout)).ReadAll())(t)
	columns := map[string][]string{}
	for _, row := range rows[1:] {
		for i, name := range rows[0] {
			columns[name] = append(columns[name], row[i])
		}
	}
	for name, labels := range want.labels {
		if !slices.Equal(columns[name], labels) {
			t.Errorf("%s: %s is %q, want %q", args, name, columns[name], labels)
		}
	}
	for name, values := range want.values {
		if !slices.EqualFunc(columns[name], values, cellHas) {
			t.Errorf("%s: %s is %q, want %v", args, name, columns[name], values)
		}
	}
}

func cellHas(cell string, want float64) bool {
	got, err := strconv.ParseFloat(cell, 64)
	return err == nil && testenv.Near(got, want, 1e-12)
}

// These are the keys whose meaning shows only over several rows. The catalog's own examples have the rest.
func TestFrozenCatalogsKeepTheirTotals(t *testing.T) {
	for _, want := range []frozenResult{
		{
			flags: "--total -m served,memory,queue,free,workers,busiest,idlest,typical,places",
			values: map[string][]float64{
				"served":  {200 + 10 + 4 + 50},
				"memory":  {4096.0 / 1024},
				"queue":   {(1 + 2 + 3 + 10) / 4.0},
				"free":    {6},
				"workers": {3},
				"busiest": {2 * (200 + 4)},
				"idlest":  {10 + 50},
				"typical": {(204 + 60) / 2.0},
				"places":  {2},
			},
		},
		{
			flags:  "--delta -m served,memory",
			labels: map[string][]string{"cpu": {"0", "1"}},
			values: map[string][]float64{"served": {4 + 256 - 200, 50 - 10}, "memory": {2, 3}},
		},
	} {
		want.check(t, "-c", frozenCatalogs+"fleet.toml", frozenCatalogs+"fleet.csv")
	}
}

func TestFrozenCatalogsKeepTheirKindsOfCore(t *testing.T) {
	const rows = "5,,cpu_core/event=0x10/,1,100.00,,\n7,,cpu_atom/event=0x10/,1,100.00,,\n"
	counts := testenv.WriteFile(t, "perf.csv", rows)
	want := frozenResult{
		flags:  "-m either_core",
		labels: map[string][]string{"pmu": {"cpu_core", "cpu_atom"}},
		values: map[string][]float64{"either_core": {5, 2 * 7}},
	}
	want.check(t, "-c", frozenCatalogs+"fleet.toml", counts)
}

const samplePeriod = 250e-6 // seconds

var savedResults = map[string]frozenResult{
	"perf.counts": {values: map[string][]float64{
		"weighted":     {4 * 4500.0 / 3000},
		"tma_retiring": {100 * 2000.0 / (4 * 4000 / 2)},
	}},
	"cachegrind.counts": {values: map[string][]float64{"CEst": {1000 + 10*20 + 100*3}}, remark: "interrupted"},
	"simulated-plain.counts": {values: map[string][]float64{
		"duration_time":      {614858e-9},
		"ipc":                {4500.0 / 3000},
		"l2_load_mpki":       {1000 * 18.0 / 4500},
		"tma_frontend_bound": {100 * (2700.0 - 90) / 18000},
		"tma_retiring":       {100 * 7200.0 / 18000},
		"tma_memory_bound":   {100 * 4000.0 / 18000},
	}},
	"simulated-drill.counts": {values: map[string][]float64{ // three runs make one row
		"duration_time":     {85968728e-9},
		"tma_backend_bound": {100 * 6300.0 / 18000},
		"tma_memory_bound":  {100 * 4000.0 / 18000},
		"tma_l1_bound":      {100 * (800.0 - 600) / 3000},
		"tma_dram_bound":    {100 * 330.0 / 3000},
	}},
	"simulated-repeat.counts": {
		labels: map[string][]string{"run": {"1", "2", "3"}},
		values: map[string][]float64{"ipc": {1.5, 1.5, 1.5}, "duration_time": {23073291e-9, 412926e-9, 6434658e-9}},
	},
	"simulated-interval.counts": {
		labels: map[string][]string{"time": {"0.502836774", "1.012227738", "1.333276391"}},
		values: map[string][]float64{
			"ipc":           {1.5, 1.5, 1.5},
			"duration_time": {523101584e-9, 514131168e-9, 315293150e-9},
		},
	},
	"simulated-hybrid.counts": {
		labels: map[string][]string{"pmu": {"cpu_core", "cpu_atom"}},
		values: map[string][]float64{"ipc": {4500.0 / 3000, 2400.0 / 2000}},
	},
	"simulated-failed.counts":      {values: map[string][]float64{"ipc": {1.5}}, remark: "exit status 1"},
	"simulated-own-catalog.counts": {values: map[string][]float64{"weighted": {4 * 1.5}, "own": {4*1.5 + 1}}},
	"sampled-lines.counts": {
		flags:  "--by function,line",
		labels: map[string][]string{"function": {"work", "leaf"}, "line": {"3", "2"}},
		values: map[string][]float64{"cpu-clock": {12 * samplePeriod, 11 * samplePeriod}},
	},
	"sampled-stacks.counts": {
		flags:  "--inclusive --where function=work",
		values: map[string][]float64{"cpu-clock": {22 * samplePeriod}, "share_pct": {100 * 22.0 / 23}},
	},
	"cachegrind-run.counts": {
		labels: map[string][]string{"function": {"leaf", "work", "(below main)"}},
		values: map[string][]float64{
			"CEst": {8012 + 10*10 + 10*2 + 100*2, 7016 + 10*10 + 10*2 + 100*2, 7 + 10*2 + 100*2},
		},
	},
	"callgrind-run.counts": {
		flags:  "--inclusive",
		labels: map[string][]string{"function": {"(below main)", "work", "leaf"}},
		values: map[string][]float64{"Ir": {4 + 15028, 7 + 7009 + 8012, 8012}},
	},
}

func TestFrozenSavedCountsKeepTheirResults(t *testing.T) {
	for name, want := range savedResults {
		t.Run(name, func(t *testing.T) { want.check(t, frozenCounts+name) })
	}
	for _, path := range testenv.Must(filepath.Glob(frozenCounts + "*.counts"))(t) {
		if savedResults[filepath.Base(path)].values == nil {
			t.Errorf("%s has no results here", path)
		}
	}
}
