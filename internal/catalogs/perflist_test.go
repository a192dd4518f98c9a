package catalogs_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/catalogs"
	"example.com/metricc.git/internal/testenv"
)

// listingPerf prints a list only in the C locale.
const listingPerf = `[ "$LC_ALL" = C ] && echo '[
{"Unit": "cpu", "EventName": "ex_ret_instr", "EventType": "Kernel PMU event", "Encoding": "cpu/event=0xc0/"},
{"MetricName": "millions", "MetricExpr": "ex_ret_instr / 1e6 / #num_cpus"}]'`

// enterUnknownHost makes the test's host one that no built-in fits. perf is the body of a shell script.
func enterUnknownHost(t *testing.T, pmu, perf string) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for perf is a shell script")
	}
	root := t.TempDir()
	for name, content := range map[string]string{
		"proc/cpuinfo": "processor : 0\nvendor_id : MadeUp\ncpu family : 1\nmodel : 1\nstepping : 1\n",
		"sys/bus/event_source/devices/" + pmu + "/type": "4\n",
		"bin/perf": "#!/bin/sh\n" + perf + "\n",
	} {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o700); err != nil { //nolint:gosec // perf must run
			t.Fatal(err)
		}
	}
	t.Setenv("PROC_PATH", filepath.Join(root, "proc"))
	t.Setenv("SYSFS_PATH", filepath.Join(root, "sys"))
	t.Setenv("PATH", filepath.Join(root, "bin"))
	t.Setenv("LC_ALL", "de_DE.UTF-8")
}

func TestHostIsImportedFromPerfList(t *testing.T) {
	enterUnknownHost(t, "cpu", listingPerf)
	found := testenv.Must(catalogs.Detect())(t)
	if found.Origin != catalogs.FromPerfList || found.Host.Params(found.Catalog, nil)["num_cpus"] != 1 {
		t.Fatalf("got %+v, want an import whose num_cpus the host sets", found)
	}
	again := testenv.Must(catalogs.LoadText(found.Text, "saved"))(t)
	if again.Name() != catalogs.HostName {
		t.Errorf("the text is that of catalog %s", again.Name())
	}

	team := testenv.WriteFile(t, "team.toml", `format = 1
name = "team"
version = "1.0.0"
extends = "common"
[metric.twice]
expr = "2 * instructions"`)
	cat := testenv.Must(catalogs.Choice{Name: team, Base: catalogs.HostName}.Load())(t)
	program := testenv.Must(cat.Compile([]string{"ex_ret_instr"}, &catalog.Options{Metrics: []string{"twice"}}))(t)
	got := program.Eval(nil, []float64{21})
	if got[0] != 42 {
		t.Errorf("twice is %v on --base host, want 42", got)
	}
}

func TestHostFallsBackToGeneric(t *testing.T) {
	for _, c := range []struct{ name, pmu, perf, fault string }{
		{name: "no counters", pmu: "software", perf: listingPerf},
		{name: "old perf", pmu: "cpu", perf: "exit 129", fault: "perf 6.2 or later"},
		{name: "endless", pmu: "cpu", perf: "while :; do printf '%65536s' ''; done", fault: "limit of 32 MiB"},
		{name: "cut off", pmu: "cpu", perf: "echo '[{'", fault: "not valid JSON"},
		{
			name:  "no metrics",
			pmu:   "cpu",
			perf:  `echo '[{"EventName": "cycles", "EventType": "Hardware event"}]'`,
			fault: "found no metric",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			enterUnknownHost(t, c.pmu, c.perf)
			found := testenv.Must(catalogs.Detect())(t)
			fault := ""
			if found.ImportFault != nil {
				fault = found.ImportFault.Error()
			}
			isGeneric := found.Origin == catalogs.FromFallback && found.Catalog.Name() == catalogs.Default
			if !isGeneric || found.Text != "" || !strings.Contains(fault, c.fault) {
				t.Errorf("got %+v, want generic and the fault %q", found, c.fault)
			}
		})
	}
}
