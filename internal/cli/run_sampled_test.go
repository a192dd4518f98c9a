//go:build linux

package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/metricc.git/internal/testenv"
	"example.com/metricc.git/internal/testenv/mockperf"
)

// In toucher, touch has exactly 300 page faults, and burn has nearly all the time.
// With an argument it fails, after it has sent its parent the signal of that number.
const toucher = `#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
void touch(char *p) { for (int i = 0; i < 300; i++) p[i * 4096] = 1; }
void burn(void) { for (volatile int i = 0; i < 50000000; i++); }
int main(int argc, char **argv) {
	char *p = mmap(0, 300 * 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	madvise(p, 300 * 4096, MADV_NOHUGEPAGE);
	touch(p);
	burn();
	fputs("own output\n", stdout);
	if (argc > 1 && atoi(argv[1]) && !kill(getppid(), atoi(argv[1]))) pause();
	return argc > 1;
}
`

// buildToucher skips the test unless perf can sample here.
func buildToucher(t *testing.T) string {
	t.Helper()
	testenv.Need(t, "perf", "cc")
	source := testenv.WriteFile(t, "toucher.c", toucher)
	program := strings.TrimSuffix(source, ".c")
	probe := exec.Command("perf", "record", "-B", "-N", "--no-bpf-event",
		"-e", "cpu-clock", "-o", program+".data", "true")
	if output, err := probe.CombinedOutput(); err != nil {
		t.Skipf("perf cannot sample here: %s", output)
	}
	testenv.Output(t, exec.Command("cc", "-O0", "-g", "-fno-omit-frame-pointer", "-o", program, source))
	return program
}

// sampled runs `metricc run ARGS…` on this machine, and checks that it leaves no temporary file.
func sampled(t *testing.T, args ...string) measured {
	t.Helper()
	folder := t.TempDir()
	cmd := exec.Command("metricc", append([]string{"run", "-c", "generic", "--format", "json"}, args...)...)
	cmd.Dir = folder
	cmd.Env = append(os.Environ(), "TMPDIR="+folder)
	got := measure(t, cmd)
	if left := filesIn(t, folder); left != nil {
		t.Errorf("%v left %v", args, left)
	}
	return got
}

func rowWith(rows []measuredRow, label, value string) measuredRow {
	for _, row := range rows {
		if row.Labels[label] == value {
			return row
		}
	}
	return measuredRow{}
}

func TestRunSamplesByFunctionAndSavesTheSamples(t *testing.T) {
	t.Parallel()
	program := buildToucher(t)
	saved := filepath.Join(t.TempDir(), "saved")
	got := sampled(t, "--by", "function", "-m", "page-faults", "--save", saved, "--", program)
	rows := measuredRows(t, got)
	faults := rowWith(rows, "function", "touch").Metrics["page-faults"].Value
	time := rowWith(rows, "function", "burn").Metrics["cpu-clock"].Value
	if faults != 300 || time < 0.005 || !strings.Contains(got.stderr, "own output") {
		t.Errorf("touch has %v faults, and burn %v seconds: %+v", faults, time, got)
	}
	if err := os.Remove(program); err != nil {
		t.Fatal(err)
	}
	again := measuredRows(t, measure(t, exec.Command("metricc", "eval", saved, "--by", "function", "--format", "json")))
	for _, function := range []string{"touch", "burn"} {
		for metric, want := range rowWith(rows, "function", function).Metrics {
			if diff := cmp.Diff(want, rowWith(again, "function", function).Metrics[metric]); diff != "" {
				t.Errorf("%s of %s: %s", metric, function, diff)
			}
		}
	}
}

func TestRunSamplesStacksAndLines(t *testing.T) {
	t.Parallel()
	program := buildToucher(t)
	for _, c := range []struct{ flag, argument, label, value string }{
		{flag: "--callers", argument: "touch", label: "function", value: "main"},
		{flag: "--callees", argument: "main", label: "function", value: "touch"},
		{flag: "--by", argument: "line", label: "line", value: "6"},
	} {
		got := sampled(t, c.flag, c.argument, "-m", "page-faults", "--", program)
		if rowWith(measuredRows(t, got), c.label, c.value).Metrics["page-faults"].Value != 300 {
			t.Errorf("%+v: %+v", c, got)
		}
	}
	got := sampled(t, "--format", "folded", "-m", "page-faults", "--", program)
	if !strings.Contains(got.stdout, "main;touch 300\n") {
		t.Errorf("folded: %+v", got)
	}
}

func TestASampledProgramThatDoesNotEndWellIsStillReported(t *testing.T) {
	t.Parallel()
	program := buildToucher(t)
	for signal, want := range map[string]int{"0": 1, "15": 130} {
		got := sampled(t, "--by", "function", "-m", "cpu-clock", "--", program, signal)
		if got.code != want || !strings.Contains(got.stdout, `"burn"`) || !strings.Contains(got.stdout, `"partial"`) {
			t.Errorf("signal %s: %+v", signal, got)
		}
	}
}

func TestRunRefusesWhatDoesNotCombineWithSampling(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "perf")
	for flags, want := range map[string]string{
		"--by function --repeat 2 --all-cpus":       "drop --repeat and --all-cpus",
		"--inclusive --drill":                       "drop --drill",
		"--by function,time":                        `no label "time"`,
		"--inclusive --total":                       "cannot be summed",
		"--callers f --callees g":                   "not both",
		"--callers f --tool cachegrind":             "Cachegrind does not record",
		"--format folded --top 3":                   "drop --top",
		"--format pprof -e x=page_faults/cpu_clock": "does not add up",
	} {
		got := sampled(t, append(strings.Fields(flags), "--", "echo", "has run")...)
		hasRun := strings.Contains(got.stderr, "has run\n") // a hint repeats these words, but in quotes
		if got.code != 2 || !strings.Contains(got.stderr, want) || hasRun {
			t.Errorf("%s: %+v", flags, got)
		}
	}
}

// dryPerf stands in for perf, since the simulation cannot sample. It has the real one parse the
// command, and count the same events, which shows that their groups fit. Then it gives up.
const dryPerf = `#!/bin/bash
PATH=${PATH#*:}
while [ "$1" != --output ]; do
	[ "$1" = -e ] && events+=(-e "$2")
	words+=("$1")
	shift
done
perf "${words[@]}" --dry-run -- true >&2 && perf stat -x ';' "${events[@]}" -- true && echo accepted >&2
exit 1
`

func TestPerfAcceptsTheEventsToSample(t *testing.T) {
	t.Parallel()
	perf := testenv.WriteFile(t, "perf", dryPerf)
	if err := os.Chmod(perf, 0o700); err != nil {
		t.Fatal(err)
	}
	const script = `PATH=$0:$PATH exec metricc run --inclusive -m page-faults,ipc,l1d_load_mpki --level 1 -- true`
	for _, version := range mockperf.Versions() {
		for _, cpu := range []string{"skylakex", "sapphirerapids", "alderlake", "zen4", "neoverse-n1"} {
			machine := mockperf.Machine{Perf: version, CPU: cpu, Watchdog: true, User: cpu == "zen4"}
			got := measure(t, machine.Command(t, "sh", "-c", script, filepath.Dir(perf)))
			says := func(text string) bool { return strings.Contains(got.stderr, text) }
			if !says("\naccepted") || slices.ContainsFunc([]string{"<not", "ipc need", "topdown-"}, says) {
				t.Errorf("perf %s on %s: %s", version, cpu, got.stderr)
			}
		}
	}
}
