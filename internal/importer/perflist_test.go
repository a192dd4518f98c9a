package importer_test

import (
	"io"
	"slices"
	"strings"
	"testing"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/importer"
	"example.com/metricc.git/internal/measure"
	"example.com/metricc.git/internal/note"
	"example.com/metricc.git/internal/testenv"
)

func hasNote(result catalog.Result, code string) bool {
	return slices.ContainsFunc(result.Notes, func(n catalog.Note) bool { return n.Code == code })
}

func expectValues(t *testing.T, got map[string]catalog.Result, want values) {
	t.Helper()
	for name, value := range want {
		if got[name].Status != catalog.OK || !testenv.Near(got[name].Value, value, 1e-9) {
			t.Errorf("%s is %+v, want %v", name, got[name], value)
		}
	}
}

func metricNamed(t *testing.T, cat *catalog.Catalog, name string) catalog.Metric {
	t.Helper()
	for _, m := range cat.Metrics() {
		if m.Name == name {
			return m
		}
	}
	t.Fatalf("there is no metric %s", name)
	return catalog.Metric{}
}

func TestPerfListValues(t *testing.T) {
	cat, result := imported(t, "perf", "testdata/list.json")
	counts := values{
		"cycles": 1000, "instructions": 2000, "r10d1": 8, "l2_rqsts.all_code_rd": 4, "topdown-be-bound": 1200,
		"cpu/stalls.any,cmask=2/": 50, "UOPS.UNLISTED": 3000, "power/energy-pkg/": 30, "unc_m_cas_count.rd": 1e6,
		"duration_time": 2,
	}
	params := values{"SMT_on": 1, "core_wide": 0, "num_packages": 2, "source_count_UNC_M_CAS_COUNT.RD": 4}
	got := evaluate(t, cat, counts, params)
	expectValues(t, got, values{
		// Those of common:
		"ipc": 2, "l2_load_mpki": 4, "l1i_mpki": 2, "package_power": 15, "memory_read_bandwidth": 32,
		"tma_retiring": 75,
		// Those of the source. Its cpi is in cycles per 1000 instructions.
		"cpi": 500, "tma_backend_bound": 30, "tma_memory_bound": 10_000, "retiring": 75, "watts": 15,
		"per_channel": 125_000,
	})
	if hasNote(got["ipc"], note.Approximate) || got["l1i_mpki"].Bound != catalog.UpperBound {
		t.Errorf("ipc is %+v and l1i_mpki is %+v; want one exact, and one an upper bound", got["ipc"], got["l1i_mpki"])
	}
	if !hasNote(got["tma_memory_bound"], note.OutOfRange) {
		t.Errorf("10,000%% has no note: %+v", got["tma_memory_bound"])
	}
	if !got["tma_retiring"].Flagged {
		t.Error("75% retiring is not flagged, though common's threshold is 70%")
	}
	wantSkipped := []string{"aborted: it needs cpu/cycles-t/"}
	if result.Converted != 6 || !slices.EqualFunc(result.Skipped, wantSkipped, strings.Contains) {
		t.Errorf("converted %d and skipped %q, want 6 and %q", result.Converted, result.Skipped, wantSkipped)
	}
}

// 30 joules in 2 seconds are 15 watts. perf's formula gives 0.000915.
func TestPerfsMisscaledPowerIsNoted(t *testing.T) {
	const source = `[{"MetricName": "tma_info_system_power",
		"MetricExpr": "power@energy\\-pkg@ * 61 / (duration_time * 1e6)"}]`
	cat, _ := importedAs(t, "perf", "m.json", source)
	got := evaluate(t, cat, values{"power/energy-pkg/": 30, "duration_time": 2}, nil)["tma_info_system_power"]
	if !hasNote(got, note.OutOfRange) {
		t.Errorf("there is no note: %+v", got)
	}
}

func TestPerfListTree(t *testing.T) {
	cat, _ := imported(t, "perf", "testdata/list.json")
	groups := metricNamed(t, cat, "tma_backend_bound").Groups
	if !slices.Equal(groups, []string{"topdown", "Default", "TopdownL1"}) {
		t.Errorf("the groups of a repeated metric are %q", groups)
	}
	if metricNamed(t, cat, "tma_memory_bound").Parent != "tma_backend_bound" {
		t.Error("tma_memory_bound is not under tma_backend_bound")
	}
	inTree := func(name string) bool { return slices.Contains(metricNamed(t, cat, name).Groups, "topdown") }
	if !inTree("tma_retiring") || inTree("retiring") {
		t.Error("the tree should have retiring once, under our name")
	}
}

func TestPerfListPlan(t *testing.T) {
	cat, result := imported(t, "perf", "testdata/list.json")
	selected := []string{"tma_backend_bound", "tma_memory_bound", "retiring", "memory_read_bandwidth"}
	plan := testenv.Must(measure.Count(measure.Request{Catalog: cat, Options: catalog.Options{Metrics: selected}}))(t)
	want := "-e {slots,topdown-be-bound} -e cpu_clk_unhalted.thread,STALLS.ANY/cmask=2/"
	got := strings.Join(plan.Args, " ")
	if plan.Grouped || got != want {
		t.Errorf("got %s, grouped %t; want %s, not grouped", got, plan.Grouped, want)
	}
	if len(plan.Absent) != 2 {
		t.Fatalf("the absent metrics are %+v, want two", plan.Absent)
	}
	isUnlisted := strings.Contains(plan.Absent[0].Reason, "perf does not list")
	if !isUnlisted || plan.Absent[1].Obstacle != measure.NeedsAllCPUs {
		t.Errorf("the absent metrics are %+v, want an unlisted event and an uncore event", plan.Absent)
	}
	if !strings.Contains(strings.Join(result.Remarks, "\n"), "does not say which counters") {
		t.Errorf("the remarks are %q, want one on the counters", result.Remarks)
	}
}

// spaces is an endless stream.
type spaces struct{}

func (spaces) Read(buffer []byte) (int, error) {
	for i := range buffer {
		buffer[i] = ' '
	}
	return len(buffer), nil
}

func TestBadStreams(t *testing.T) {
	for want, source := range map[string]io.Reader{
		"larger than the limit of 32 MiB": spaces{},
		"pipe:1: not valid JSON":          strings.NewReader(`[{"EventName": "cycles", "EventTy`),
		"found no metric":                 strings.NewReader(`[{"EventName": "cs", "EventType": "Software event"}]`),
	} {
		_, err := importer.ImportStream("perf", source, "pipe", "")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzPerfList(f *testing.F)       { fuzzKind(f, "perf", "list.json") }
func FuzzHybridPerfList(f *testing.F) { fuzzKind(f, "perf", "hybrid.json") }
