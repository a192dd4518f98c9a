//go:build linux

package cli_test

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/metricc.git/internal/testenv"
	"example.com/metricc.git/internal/testenv/mockperf"
)

// A measured is what `metricc run` did, as a process of its own.
type measured struct {
	stdout, stderr string
	code           int
}

func measure(t *testing.T, cmd *exec.Cmd) measured {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	err := cmd.Run()
	_, hasExited := errors.AsType[*exec.ExitError](err)
	if err != nil && !hasExited {
		t.Fatal(err)
	}
	return measured{stdout: stdout.String(), stderr: stderr.String(), code: cmd.ProcessState.ExitCode()}
}

// runOn returns `metricc run ARGS…` on a simulated machine, in a folder of its own that is also its TMPDIR.
func runOn(t *testing.T, machine mockperf.Machine, args ...string) *exec.Cmd {
	t.Helper()
	cmd := machine.Command(t, append([]string{"metricc", "run"}, args...)...)
	cmd.Dir = t.TempDir()
	cmd.Env = append(cmd.Environ(), "TMPDIR="+cmd.Dir)
	return cmd
}

// A measuredRow is one line of --format json.
type measuredRow struct {
	Labels  map[string]string
	Metrics map[string]struct {
		Value    float64
		Coverage float64
		Notes    []struct{ Code string }
	}
}

func measuredRows(t *testing.T, m measured) []measuredRow {
	t.Helper()
	if m.code != 0 {
		t.Fatalf("exit %d: %s", m.code, m.stderr)
	}
	var rows []measuredRow
	for line := range strings.Lines(m.stdout) {
		var row measuredRow
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		rows = append(rows, row)
	}
	return rows
}

func (r measuredRow) has(metric string) bool {
	_, ok := r.Metrics[metric]
	return ok
}

func filesIn(t *testing.T, folder string) []string {
	t.Helper()
	var names []string
	for _, entry := range testenv.Must(os.ReadDir(folder))(t) {
		names = append(names, entry.Name())
	}
	return names
}

// The simulated counts are 3e9 cycles, 4.5e9 instructions, and 9e6 mispredictions in 9e8 branches.
// The top-down values are those that perf stat -M gives on the same machine.
func TestRunShowsTheHeadlinesAndTheBottleneck(t *testing.T) {
	t.Parallel()
	for _, version := range mockperf.Versions() {
		cmd := runOn(t, mockperf.Machine{Perf: version, CPU: "sapphirerapids", Watchdog: true}, "--", "true")
		got := measure(t, cmd)
		words := strings.Join(strings.Fields(got.stdout), " ")
		for _, want := range []string{
			"s duration_time", "Instructions per cycle 1.50", "Branches mispredicted 1.0",
			"Front-end bound 14.5", "Bottleneck: Back-end bound › Memory bound (22.2%). ",
		} {
			if !strings.Contains(words, want) {
				t.Errorf("perf %s: %q is not in\n%s%s", version, want, got.stdout, got.stderr)
			}
		}
		if got.code != 0 || filesIn(t, cmd.Dir) != nil {
			t.Errorf("perf %s: exit %d, and left %v", version, got.code, filesIn(t, cmd.Dir))
		}
	}
}

func TestRunGoesDownOnlyAsFarAsItIsTold(t *testing.T) {
	t.Parallel()
	machine := mockperf.Machine{CPU: "ivybridge"}
	for _, c := range []struct {
		flags        string
		has, hasNone string
		runs         int
	}{
		{flags: "--level 1", has: "tma_backend_bound", hasNone: "tma_memory_bound", runs: 1},
		{flags: "--level 3", has: "tma_dram_bound tma_icache_misses", runs: 1},
		{flags: "-m ipc --level 1", has: "ipc tma_retiring", hasNone: "cpus_utilized tma_core_bound", runs: 1},
		// The back end is the largest flagged node, and memory the largest under it.
		{flags: "--drill", has: "tma_retiring tma_dram_bound", hasNone: "tma_fetch_latency tma_divider", runs: 3},
		{flags: "--drill --level 2", has: "tma_core_bound", hasNone: "tma_dram_bound", runs: 2},
	} {
		args := append(strings.Fields(c.flags), "--format", "json", "--", "sh", "-c", "echo ran")
		got := measure(t, runOn(t, machine, args...))
		rows := measuredRows(t, got)
		if len(rows) != 1 || strings.Count(got.stderr, "ran\n") != c.runs {
			t.Fatalf("%s: %d rows, and %s", c.flags, len(rows), got.stderr)
		}
		for _, metric := range strings.Fields(c.has + " " + c.hasNone) {
			want := slices.Contains(strings.Fields(c.has), metric)
			if rows[0].has(metric) != want {
				t.Errorf("%s: has %s is %t", c.flags, metric, !want)
			}
		}
	}
}

func TestARunThatFailsAfterTheFirstGivesNoRow(t *testing.T) {
	t.Parallel()
	cmd := runOn(t, mockperf.Machine{CPU: "zen4"}, "-m", "ipc", "--repeat", "3", "--format", "json", "--", "mkdir", "d")
	got := measure(t, cmd)
	if got.code != 1 || strings.Count(got.stdout, "\n") != 1 {
		t.Errorf("want exit 1 and the first run's row, got exit %d and\n%s", got.code, got.stdout)
	}
}

func TestRunRepeatsWithTheSameInput(t *testing.T) {
	t.Parallel()
	machine := mockperf.Machine{CPU: "zen4"}
	cmd := runOn(t, machine, "-m", "ipc", "--repeat", "3", "--format", "json", "--", "cat")
	cmd.Stdin = testenv.Must(os.Open(testenv.WriteFile(t, "input", "<input>")))(t)
	got := measure(t, cmd)
	var runs []string
	for _, row := range measuredRows(t, got) {
		runs = append(runs, row.Labels["run"])
	}
	if !slices.Equal(runs, []string{"1", "2", "3"}) || got.stderr != "<input><input><input>" {
		t.Errorf("the runs are %q, and standard error has %q", runs, got.stderr)
	}
	text := measure(t, runOn(t, machine, "-m", "ipc", "--repeat", "3", "--", "true")).stdout
	if !strings.Contains(text, "1.50 ±0.0%") || !strings.Contains(text, "median of 3 runs") {
		t.Errorf("got\n%s", text)
	}
}

func TestTheProgramKeepsItsArgumentsAndEnvironment(t *testing.T) {
	t.Parallel()
	const script = `printf '<%s>' "$@" "$LC_ALL"; cat; echo '1;;cycles;1000000000;100.00;;' >&2`
	program := []string{"sh", "-c", script, "sh", "a\tb", "it's", "$HOME", "", "*", "--help"}
	args := append(strings.Fields("-m ipc --format json"), program...)
	cmd := runOn(t, mockperf.Machine{Perf: "6.1", CPU: "skylakex"}, args...)
	cmd.Env = append(cmd.Env, "LC_ALL=POSIX")
	cmd.Stdin = strings.NewReader("piped")
	got := measure(t, cmd)
	ipc := measuredRows(t, got)[0].Metrics["ipc"]
	if !strings.HasPrefix(got.stderr, "<a\tb><it's><$HOME><><*><--help><POSIX>piped") || ipc.Value != 1.5 {
		t.Errorf("got %+v, and %q", ipc, got.stderr)
	}
}

func TestRunSaysWhyItFails(t *testing.T) {
	t.Parallel()
	plain := mockperf.Machine{Perf: "6.12", CPU: "zen4"} // this perf exits with 0 when a signal kills the program
	unprivileged := mockperf.Machine{CPU: "skylakex", User: true}
	virtual := mockperf.Machine{CPU: "skylakex", VM: true}
	for _, c := range []struct {
		machine mockperf.Machine
		flags   string
		script  string
		code    int
		want    string
	}{
		{machine: plain, script: "exit 3", code: 1, want: "exit status 3"},
		{machine: plain, script: "kill -SEGV $$", code: 1, want: "segmentation fault"},
		{machine: plain, flags: "--interval 20", script: "exit 3", code: 1, want: "exit status 3"},
		{machine: plain, flags: "-m ipc --fail-if branch_miss_pct>0.5", code: 1, want: "branch_miss_pct = 1"},
		{machine: plain, flags: "-m icp", script: "echo ran", code: 2, want: `did you mean "ipc"`},
		{machine: plain, flags: "--fail-if ipc", script: "echo ran", code: 2, want: "must be a condition"},
		{machine: plain, flags: "-c itanium2", script: "echo ran", code: 2, want: "pfmon"},
		{machine: plain, flags: "--drill --repeat 2", script: "echo ran", code: 2, want: "--drill"},
		{machine: plain, flags: "--save a -o a", script: "echo ran", code: 2, want: "a file of its own"},
		{machine: plain, flags: "--by cpu", script: "echo ran", code: 2, want: `no label "cpu"`},
		{machine: plain, flags: "--repeat 3", script: "mkdir once", code: 1, want: "run 2 did not finish"},
		{machine: plain, flags: "--format csv", script: "exit 3", code: 1, want: "only a part of its work"},
		{machine: plain, flags: "-c zen5 -m ipc --format csv", code: 0, want: "ipc: catalog zen5 is not for the"},
		{machine: unprivileged, flags: "--all-cpus", script: "echo ran", code: 2, want: "perf_event_paranoid"},
		{machine: virtual, flags: "-m ipc", script: "echo ran", code: 1, want: "hardware counters"},
		{machine: virtual, code: 0, want: "--tool cachegrind"},
	} {
		got := measure(t, runOn(t, c.machine, append(strings.Fields(c.flags), "--", "sh", "-c", c.script)...))
		if got.code != c.code || !strings.Contains(got.stderr, c.want) || strings.HasPrefix(got.stdout, "ran") {
			t.Errorf("%s -- %s: exit %d, with\n%s%s", c.flags, c.script, got.code, got.stdout, got.stderr)
		}
	}
}

func TestRunNamesWhatIsNotInstalled(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for command, want := range map[string]string{
		"run -- no-such-program":            "cannot run no-such-program",
		"run -- /bin/sh":                    "Install the package linux-perf",
		"run --tool callgrind -- /bin/sh":   "install the package valgrind",
		"run --tool callgrind -- /dev/null": "permission denied",
	} {
		var stderr strings.Builder
		cmd := exec.Command(testenv.Must(os.Executable())(t), strings.Fields(command)...)
		cmd.Args[0] = "metricc"
		cmd.Stderr = &stderr
		_ = cmd.Run() // the exit code is checked
		if cmd.ProcessState.ExitCode() != 2 || !strings.Contains(stderr.String(), want) {
			t.Errorf("%s: exit %d, with %s", command, cmd.ProcessState.ExitCode(), &stderr)
		}
	}
}

func TestRunDoesNotStartTheProgramIfPerfRefuses(t *testing.T) {
	testenv.Need(t, "echo")
	t.Parallel()
	perf := testenv.WriteFile(t, "perf", "#!/bin/sh\necho 'Access denied' >&2; exit 255\n")
	if err := os.Chmod(perf, 0o700); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("metricc", "run", "-c", "generic", "--", "echo", "ran")
	cmd.Env = append(os.Environ(), "PATH="+filepath.Dir(perf)+":"+os.Getenv("PATH"))
	got := measure(t, cmd)
	if got.code != 2 || got.stdout != "" || !strings.Contains(got.stderr, "Access denied") {
		t.Errorf("got %+v", got)
	}
}

func TestASignalEndsTheProgramAndTheCountsAreReported(t *testing.T) {
	t.Parallel()
	const script = `trap 'echo caught >&2; exit 9' INT TERM; echo started >&2; while :; do sleep 0.02; done`
	for _, c := range []struct {
		signal  syscall.Signal
		toGroup bool
	}{
		{signal: syscall.SIGINT}, {signal: syscall.SIGINT, toGroup: true}, {signal: syscall.SIGTERM},
	} {
		flags := strings.Fields("-m ipc --repeat 5 --save saved -o out.csv -- sh -c")
		cmd := runOn(t, mockperf.Machine{CPU: "zen4"}, append(flags, script)...)
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		stderr := bufio.NewReader(testenv.Must(cmd.StderrPipe())(t))
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		testenv.Must(stderr.ReadString('\n'))(t)
		target := cmd.Process.Pid
		if c.toGroup {
			target = -target
		}
		if err := syscall.Kill(target, c.signal); err != nil {
			t.Fatal(err)
		}
		rest := string(testenv.Must(io.ReadAll(stderr))(t))
		_ = cmd.Wait() // the exit code is checked
		report := string(testenv.Must(os.ReadFile(filepath.Join(cmd.Dir, "out.csv")))(t))
		files := filesIn(t, cmd.Dir)
		isCaughtOnce := strings.Count(rest, "caught") == 1 && strings.Contains(rest, "sh was interrupted")
		if cmd.ProcessState.ExitCode() != 130 || !isCaughtOnce || report != "ipc\n1.5\n" || len(files) != 2 {
			t.Errorf("%+v: exit %d, with %q, the report %q and %v", c, cmd.ProcessState.ExitCode(), rest, report, files)
		}
	}
}

func TestAClosedOutputEndsTheProgramAndKeepsTheCounts(t *testing.T) {
	t.Parallel()
	cmd := runOn(t, mockperf.Machine{CPU: "zen4"}, strings.Fields("-m ipc --interval 20 --save f -- sleep 600")...)
	stdout := testenv.Must(cmd.StdoutPipe())(t)
	err := errors.Join(cmd.Start(), stdout.Close(), cmd.Wait())
	if err != nil || !slices.Equal(filesIn(t, cmd.Dir), []string{"f"}) {
		t.Errorf("got %v, and the files %v", err, filesIn(t, cmd.Dir))
	}
}

func TestAProfileOfAScriptIsALowerBound(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "valgrind")
	args := append(strings.Fields("run --tool cachegrind --total -m Ir --fail-if Ir>1e9 -- sh -c"), "/bin/true\n:")
	got := measure(t, exec.Command("metricc", args...))
	if got.code != 1 || !strings.Contains(got.stderr, "started other processes") {
		t.Errorf("got %+v", got)
	}
}

func TestIntervalsArriveWhileTheProgramRuns(t *testing.T) {
	t.Parallel()
	// The program ends only when its input does, and that is closed after a row has come.
	cmd := runOn(t, mockperf.Machine{CPU: "icelakex"}, strings.Fields("-m ipc --interval 50 --format csv -- cat")...)
	stdin := testenv.Must(cmd.StdinPipe())(t)
	stdout := bufio.NewReader(testenv.Must(cmd.StdoutPipe())(t))
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	header := testenv.Must(stdout.ReadString('\n'))(t)
	row := testenv.Must(stdout.ReadString('\n'))(t)
	closeErr := stdin.Close()
	_, copyErr := io.Copy(io.Discard, stdout)
	if err := errors.Join(closeErr, copyErr, cmd.Wait()); err != nil {
		t.Fatal(err)
	}
	if header != "time,ipc\n" || !strings.HasSuffix(row, ",1.5\n") {
		t.Errorf("got %q and %q", header, row)
	}
}

func TestSavedCountsGiveTheSameValuesAnywhere(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	parent := filepath.Join(folder, "base.toml")
	child := filepath.Join(folder, "team", "mine.toml")
	const head = "format = 1\nversion = \"1.0.0\"\n"
	const mine = "name = \"mine\"\nextends = \"../base.toml\"\n[metric.m]\nexpr = \"2 * ipc\"\n"
	err := errors.Join(
		os.Mkdir(filepath.Dir(child), 0o700),
		os.WriteFile(parent, []byte(head+"name = \"base\"\nextends = \"common\"\n"), 0o600),
		os.WriteFile(child, []byte(head+mine), 0o600),
	)
	if err != nil {
		t.Fatal(err)
	}
	machine := mockperf.Machine{CPU: "skylakex", SMT: true, Env: []string{"MOCK_RUNNING=50"}}
	runs := map[string]measured{}
	for _, flags := range []string{
		"", "--all-cpus --level 1", "--drill", "--repeat 2 -m ipc -e own=3*cpi", "--interval 20 -m ipc",
		"-m m --base host -c " + child,
	} {
		saved := filepath.Join(t.TempDir(), "saved")
		args := append(strings.Fields(flags), "--save", saved, "--format", "json", "--", "sleep", "0.05")
		runs[saved] = measure(t, runOn(t, machine, args...))
	}
	if err := os.RemoveAll(folder); err != nil {
		t.Fatal(err)
	}
	for saved, ran := range runs {
		want := measuredRows(t, ran)
		got := measuredRows(t, measure(t, exec.Command("metricc", "eval", "--format", "json", saved)))
		difference := cmp.Diff(want, got)
		if difference != "" || len(want) == 0 {
			t.Errorf("%d rows differ:\n%s", len(want), difference)
		}
	}
}

func TestRunOnThisMachine(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "perf")
	got := measure(t, exec.Command("metricc", "run", "--format", "json", "--", "sleep", "0.3"))
	if strings.Contains(got.stderr, "perf could not count") && os.Getenv("METRICC_NEED_TOOLS") == "" {
		t.Skip("needs permission to use perf")
	}
	row := measuredRows(t, got)[0]
	busy := row.Metrics["cpus_utilized"].Value
	if row.Metrics["duration_time"].Value < 0.3 || busy <= 0 || busy > 0.3 {
		t.Errorf("a sleeping program got %+v", row.Metrics)
	}
}

func TestRunUnderValgrind(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "valgrind", "cc")
	const text = "void step(void) {}\nint main(void) { for (int i = 0; i < 1000; i++) step(); }"
	source := testenv.WriteFile(t, "spin.c", text)
	program := filepath.Join(t.TempDir(), "spin")
	testenv.Output(t, exec.Command("cc", "-O0", "-o", program, source))
	for _, tool := range []string{"cachegrind", "callgrind"} {
		flags := "--tool " + tool + " --by function -m instructions,branch_misses,l1i_misses --format json"
		cmd := exec.Command("metricc", slices.Concat([]string{"run"}, strings.Fields(flags), []string{program})...)
		cmd.Dir = t.TempDir()
		cmd.Env = append(os.Environ(), "TMPDIR="+cmd.Dir)
		rows := measuredRows(t, measure(t, cmd))
		at := slices.IndexFunc(rows, func(row measuredRow) bool { return row.Labels["function"] == "step" })
		if at < 0 || filesIn(t, cmd.Dir) != nil {
			t.Fatalf("%s: step is row %d, and the folder has %v", tool, at, filesIn(t, cmd.Dir))
		}
		// It has no branches, so each of its 1000 calls takes the same few instructions.
		instructions := int(rows[at].Metrics["instructions"].Value)
		if instructions == 0 || instructions%1000 != 0 || instructions > 10_000 {
			t.Errorf("%s: step has %d instructions", tool, instructions)
		}
	}
}
