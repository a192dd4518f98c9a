package measure_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/catalogs"
	"example.com/metricc.git/internal/cli"
	"example.com/metricc.git/internal/host"
	"example.com/metricc.git/internal/measure"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/note"
	"example.com/metricc.git/internal/testenv"
	"example.com/metricc.git/internal/testenv/mockperf"
)

func hostOf(t *testing.T, m mockperf.Machine) *host.Host {
	t.Helper()
	variables := m.Variables(t)
	return testenv.Must(host.ReadFS(os.DirFS(variables["PROC_PATH"]), os.DirFS(variables["SYSFS_PATH"])))(t)
}

// realTimes finds the only counts that the simulation does not make up. They may be 0 or absent.
var realTimes = regexp.MustCompile(`(?m)^.*;(duration|user|system)_time.*\n`)

// record runs perf stat, and returns its counts with each of the real times set to a second.
func record(t *testing.T, m mockperf.Machine, args []string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "counts")
	words := slices.Concat([]string{"perf", "stat", "-x;", "-o", path}, args, []string{"--", "true"})
	testenv.Output(t, m.Command(t, words...))
	text := testenv.Must(os.ReadFile(path))(t)
	counts := realTimes.ReplaceAllString(string(text), "")
	for _, event := range []string{"duration_time", "user_time", "system_time"} {
		counts += "1000000000;ns;" + event + ";1000000000;100.00;;\n"
	}
	return counts
}

type result struct {
	Value  float64
	Status string
	Notes  []struct{ Code string }
}

func (r result) has(code string) bool {
	return slices.ContainsFunc(r.Notes, func(n struct{ Code string }) bool { return n.Code == code })
}

// results are the values of eval, by the label pmu and then by metric. Only those with status ok are there.
type results map[string]map[string]result

func (r results) find(metric string) (found []result) {
	for _, metrics := range r {
		if value, ok := metrics[metric]; ok {
			found = append(found, value)
		}
	}
	return found
}

func evaluate(t *testing.T, catalogName string, params map[string]float64, counts string) results {
	t.Helper()
	args := []string{"eval", "-c", catalogName, "--format", "json"}
	for name, value := range params {
		args = append(args, "-p", fmt.Sprintf("%s=%v", name, value))
	}
	var stdout, stderr bytes.Buffer
	code := cli.Run(context.Background(), args, strings.NewReader(counts), &stdout, &stderr)
	if code != 0 || strings.Contains(stderr.String(), "does not know") {
		t.Fatalf("eval exits with %d: %s", code, &stderr)
	}
	found := results{}
	for line := range strings.Lines(stdout.String()) {
		var sample struct {
			Labels  struct{ PMU string }
			Metrics map[string]result
		}
		if err := json.Unmarshal([]byte(line), &sample); err != nil {
			t.Fatal(err)
		}
		if found[sample.Labels.PMU] == nil {
			found[sample.Labels.PMU] = map[string]result{}
		}
		for name, value := range sample.Metrics {
			if value.Status == "ok" {
				found[sample.Labels.PMU][name] = value
			}
		}
	}
	return found
}

// Each built-in that lists processors must be found on a simulated one, so a new built-in is tested too.
func TestEveryBuiltinCountsOnItsCPU(t *testing.T) {
	var found []string
	for _, cpu := range mockperf.CPUs(t) {
		h := hostOf(t, mockperf.Machine{CPU: cpu})
		isForOthers := func(cat *catalog.Catalog) bool { return !h.IsIn(model.Of(cat).CPUs) }
		fitting := slices.DeleteFunc(catalogs.Builtins(), isForOthers)
		if len(fitting) > 1 {
			t.Errorf("%s and %s both fit %s", fitting[0].Name(), fitting[1].Name(), cpu)
		}
		if len(fitting) == 0 {
			continue
		}
		found = append(found, fitting[0].Name())
		for _, m := range []mockperf.Machine{
			{CPU: cpu},
			{CPU: cpu, SMT: true},
			{CPU: cpu, Watchdog: true},
			{CPU: cpu, SMT: true, Watchdog: true},
			{CPU: cpu, SMT: true, Watchdog: true, User: true},
		} {
			t.Run(fmt.Sprintf("%s,smt=%t,watchdog=%t,user=%t", cpu, m.SMT, m.Watchdog, m.User), func(t *testing.T) {
				t.Parallel()
				checkEveryPerf(t, m, measure.Request{Catalog: fitting[0], Host: hostOf(t, m)})
			})
		}
	}
	for _, cat := range catalogs.Builtins() {
		if model.Of(cat).CPUs != nil && !slices.Contains(found, cat.Name()) {
			t.Errorf("%s fits no simulated processor", cat.Name())
		}
	}
}

// checkEveryPerf wants a value for each planned metric, and the same one from each perf.
func checkEveryPerf(t *testing.T, m mockperf.Machine, request measure.Request) {
	t.Helper()
	counting := testenv.Must(measure.Count(request))(t)
	var first results
	for _, version := range mockperf.Versions() {
		m.Perf = version
		counts := record(t, m, counting.Args)
		if strings.Contains(counts, "<not ") {
			t.Errorf("perf %s does not count everything:\n%s", version, counts)
		}
		got := evaluate(t, request.Catalog.Name(), counting.Params, counts)
		checkPlanned(t, counting, got)
		for pmu, metrics := range first {
			for name, want := range metrics {
				value := got[pmu][name].Value
				if !testenv.Near(value, want.Value, 1e-9) {
					t.Errorf("%s is %v with perf %s, and %v with the oldest", name, value, version, want.Value)
				}
			}
		}
		if first == nil {
			first = got
		}
	}
}

func checkPlanned(t *testing.T, counting *measure.Counting, got results) {
	t.Helper()
	if !slices.Contains(counting.Metrics, "ipc") {
		t.Errorf("ipc is not among the planned metrics %v", counting.Metrics)
	}
	for _, metric := range counting.Metrics {
		values := got.find(metric)
		if values == nil {
			t.Errorf("%s has no value", metric)
		}
		for _, value := range values {
			if value.has(note.Duplicate) && !slices.Contains(counting.Split, metric) {
				t.Errorf("%s is not read from its own group", metric)
			}
		}
	}
}

func wantValue(t *testing.T, got map[string]result, metric string, want float64) {
	t.Helper()
	if !testenv.Near(got[metric].Value, want, 1e-6) {
		t.Errorf("%s: got %+v, want %v", metric, got[metric], want)
	}
}

func TestAPlanForAnyHostCountsOnTheMostCrowded(t *testing.T) {
	for _, name := range []string{"ivybridge", "skylakex", "zen4"} {
		m := mockperf.Machine{CPU: name, SMT: true, Watchdog: true, User: true}
		checkEveryPerf(t, m, measure.Request{Catalog: testenv.Must(catalog.Builtin(name))(t)})
	}
}

func TestTheGenericPlanAbortsNowhere(t *testing.T) {
	generic := testenv.Must(catalog.Builtin("generic"))(t)
	args := testenv.Must(measure.Count(measure.Request{Catalog: generic}))(t).Args
	for _, version := range mockperf.Versions() {
		on := func(m mockperf.Machine) results {
			m.Perf = version
			return evaluate(t, "generic", nil, record(t, m, args))
		}
		wantValue(t, on(mockperf.Machine{CPU: "skylakex", VM: true})[""], "page_faults_per_sec", 500)
		wantValue(t, on(mockperf.Machine{CPU: "zen3", Watchdog: true})[""], "branch_miss_pct", 1)
		wantValue(t, on(mockperf.Machine{CPU: "neoverse-n1", User: true})[""], "ipc", 1.5)
		hybrid := on(mockperf.Machine{CPU: "alderlake", Watchdog: true, User: true})
		wantValue(t, hybrid["cpu_core"], "ipc", 4.5/3)
		wantValue(t, hybrid["cpu_atom"], "ipc", 2.4/2)
	}
}

// The values are those of `perf stat -M TopdownL1`, with and without -a.
func TestTopDownUnderSMT(t *testing.T) {
	lone := []string{"MOCK_COUNTS=" + mockperf.Path(t, "lone-thread.counts")}
	for _, c := range []struct {
		machine  mockperf.Machine
		allCPUs  bool
		noHost   bool
		retiring float64
	}{
		{machine: mockperf.Machine{CPU: "ivybridge", Env: lone}, retiring: 25},
		{machine: mockperf.Machine{CPU: "skylakex", Env: lone}, retiring: 25},
		{machine: mockperf.Machine{CPU: "skylakex", Env: lone}, allCPUs: true, retiring: 50},
		{machine: mockperf.Machine{CPU: "skylakex", User: true}, retiring: 100 * 4.8 / 10.8},
		{machine: mockperf.Machine{CPU: "skylakex", User: true}, noHost: true, retiring: 100 * 4.8 / 10.8},
	} {
		c.machine.SMT = true
		request := measure.Request{
			Catalog: testenv.Must(catalog.Builtin(c.machine.CPU))(t),
			Options: catalog.Options{Groups: []string{"topdown"}},
			AllCPUs: c.allCPUs,
		}
		if !c.noHost {
			request.Host = hostOf(t, c.machine)
		}
		counting := testenv.Must(measure.Count(request))(t)
		counting.Params["smt"] = 1
		got := evaluate(t, c.machine.CPU, counting.Params, record(t, c.machine, counting.Args))[""]
		wantValue(t, got, "tma_retiring", c.retiring)
		lacksAnyThread := got["tma_bad_speculation"].has(note.Approximate)
		if got["tma_retiring"].has(note.Approximate) || lacksAnyThread != c.machine.User {
			t.Errorf("%+v: the notes are wrong: %+v", c, got)
		}
	}
}

func TestEachKindOfCoreAndTheUncore(t *testing.T) {
	const path = "testdata/hybrid.toml"
	m := mockperf.Machine{CPU: "alderlake", Watchdog: true}
	request := measure.Request{Catalog: testenv.Must(catalog.LoadFile(path))(t), Host: hostOf(t, m), AllCPUs: true}
	counting := testenv.Must(measure.Count(request))(t)
	for _, version := range mockperf.Versions() {
		m.Perf = version
		got := evaluate(t, path, nil, record(t, m, counting.Args))
		wantValue(t, got["cpu_core"], "ipc", 4.5/3)
		wantValue(t, got["cpu_atom"], "ipc", 2.4/2)
		wantValue(t, got["cpu_core"], "tma_retiring", 40)
		wantValue(t, got["cpu_atom"], "tma_retiring", 30)
		if got.find("requests") == nil {
			t.Errorf("perf %s: the uncore event has no value", version)
		}
	}
}
