package measure_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/host"
	"example.com/metricc.git/internal/measure"
	"example.com/metricc.git/internal/testenv"
)

// twoCounters has room for two of the events a, b and c.
const twoCounters = smallCatalog + `
[event.a]
encoding = "event=1"
[event.b]
encoding = "event=2"
[event.c]
encoding = "event=3"
[event.led]
encoding = "event=5"
leader = "core"
[event.page-faults]
counters = "none"
[event.duration_time]
counters = "none"
[metric.ab]
expr = "a / b"
[metric.bc]
expr = "b / c"
[metric.abc]
expr = "a + b + c"
[metric.either]
expr = ["led", "b"]
`

func TestSampleFillsOneGroupInTheOrderOfTheMetrics(t *testing.T) {
	cat := testenv.Must(catalog.LoadFile(testenv.WriteFile(t, "two.toml", twoCounters)))(t)
	machine := &host.Host{CorePMUs: []string{"cpu"}, UncorePMUs: []string{"uncore_imc_0"}, Privileged: true}
	metrics := []string{"abc", "ab", "bc", "either", "page-faults", "led", "both", "traffic", "duration_time"}
	request := measure.Request{Catalog: cat, Options: catalog.Options{Metrics: metrics}, Host: machine}
	got := testenv.Must(measure.Sample(request))(t)
	wantArgs := []string{
		"-e", "cpu-clock",
		"-e", "{cpu/event=0x1,name=a/,cpu/event=0x2,name=b/}",
		"-e", "page-faults/period=1,name=page-faults/",
	}
	if diff := cmp.Diff(wantArgs, got.Args); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]string{"ab", "either", "page-faults"}, got.Metrics); diff != "" {
		t.Error(diff)
	}
	reasons := map[string]string{
		"abc":           "more events than the counters hold",
		"bc":            "more counters than the other metrics leave",
		"led":           "not sampled",
		"both":          "the other thread",
		"traffic":       "outside the core",
		"duration_time": "a whole run",
	}
	for _, absence := range got.Absent {
		want, ok := reasons[absence.Metric.Name]
		if !ok || absence.Obstacle != measure.NotSampled || !strings.Contains(absence.Reason, want) {
			t.Errorf("%s needs %q, want %q", absence.Metric.Name, absence.Reason, want)
		}
	}
	if len(got.Absent) != len(reasons) {
		t.Errorf("%d metrics are absent, want %d", len(got.Absent), len(reasons))
	}
}

func TestSampleTakesASecondClockOnlyIfItIsNeeded(t *testing.T) {
	cat := testenv.Must(catalog.Builtin("generic"))(t)
	for metric, want := range map[string]string{
		"cpu_time":   "-e cpu-clock",
		"task-clock": "-e cpu-clock -e task-clock",
	} {
		opts := catalog.Options{Metrics: []string{metric}}
		request := measure.Request{Catalog: cat, Options: opts, Host: &host.Host{}}
		got := strings.Join(testenv.Must(measure.Sample(request))(t).Args, " ")
		if got != want {
			t.Errorf("%s: got %s, want %s", metric, got, want)
		}
	}
}
