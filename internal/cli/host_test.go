package cli_test

import (
	"strings"
	"testing"

	"example.com/metricc.git/internal/testenv"
	"example.com/metricc.git/internal/testenv/mockperf"
)

// wantOutput runs a command line whose words have no spaces, and looks for a text in all that it prints.
func wantOutput(t *testing.T, line, want string) {
	t.Helper()
	stdout, stderr, _ := run("", strings.Fields(line)...)
	if !strings.Contains(stdout+stderr, want) {
		t.Errorf("metricc %s does not print %q:\n%s%s", line, want, stdout, stderr)
	}
}

func TestEveryVerbKnowsTheHost(t *testing.T) {
	const team = "format = 1\nname = 'team'\nversion = '1.0.0'\nextends = 'common'\n"
	// Alone for half of its 2000 cycles, the thread has 6000 slots. With SMT off it has 8000.
	const counts = " -m tma_retiring --format csv --counts cycles=2000,UOPS_RETIRED.RETIRE_SLOTS=2400," +
		"CPU_CLK_UNHALTED.ONE_THREAD_ACTIVE=20,CPU_CLK_UNHALTED.REF_XCLK=40"
	mockperf.Machine{CPU: "skylakex", SMT: true, Watchdog: true, User: true}.Enter(t)
	wantOutput(t, "list host", "it holds a counter")
	wantOutput(t, "list host --format json", `"catalog":{"name":"skylakex",`)
	wantOutput(t, "list host --format json", `"origin":"built-in"},"params":{"smt":1}`)
	wantOutput(t, "list params -c host", "true, from the host")
	wantOutput(t, "eval -c host"+counts, "\n40\n")
	wantOutput(t, "eval -c host -p smt=false"+counts, "\n30\n")
	wantOutput(t, "eval --base host -c "+testenv.WriteFile(t, "team.toml", team)+counts, "\n40\n")
	wantOutput(t, "events -c host -m tma_retiring", "one_thread_active")
	wantOutput(t, "events -c host --all-cpus", "sysctl kernel.perf_event_paranoid=0")
	wantOutput(t, "export --to sql -c host -m tma_retiring", "THREAD_ANY")
	wantOutput(t, "check host", "ok;")
}

func TestEventsAddsAllCPUsOnlyForAMetricThatWasAskedFor(t *testing.T) {
	const events = "events -c ../measure/testdata/hybrid.toml"
	wantOutput(t, events+" -m ipc,requests", "counts.csv -a -e")
	wantOutput(t, events, "counts.csv -e")
	wantOutput(t, events, "requests needs --all-cpus")
}

func TestCountsThatMayBeMisreadAreLabelled(t *testing.T) {
	const eval = "eval -c ivybridge --counts CPU_CLK_UNHALTED.THREAD_ANY=2000,UOPS_RETIRED.RETIRE_SLOTS=2000 "
	wantOutput(t, eval+"-g topdown", "-p smt=true gives")
	wantOutput(t, eval+"-m tma_retiring", "-p smt=true gives it")
	wantOutput(t, eval+"-m tma_retiring -p smt=true", "only if both threads")
	wantOutput(t, eval+"-m tma_retiring -p smt=true,whole_cores=true --format json",
		`"tma_retiring":{"value":50,"unit":"%","status":"ok"}`)
	wantOutput(t, "eval -m frequency_ghz --counts task-clock=2e9,cycles=6e9", "task-clock (ns)")
}
