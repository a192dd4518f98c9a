package counts_test

import (
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"example.com/metricc.git/counts"
	input "example.com/metricc.git/internal/input/text"
	"example.com/metricc.git/internal/testenv"
)

const banner = " Performance counter stats for 'x':\n\n"

// All counts here are synthetic.
var perfCases = []readCase{
	{
		"12 apples\n" +
			banner +
			" 1.234 cycles # 1,0 GHz (50,00%)\n 2,50 msec task-clock\n\n 0,5 seconds time elapsed\n7 pears\n",
		"cycles:1234@0.5 task-clock:0.0025 duration_time:0.5",
	},
	{"6 500 299 cycles [21,50%]\n 2109,500000 task-clock (msec)\n", "cycles:6500299@0.215 task-clock:2.1095"},
	{
		banner +
			" 1,000 instructions # 1.0 insn per cycle\n # 0.5 stalled cycles per insn ( +- 2.00% ) (75.00%)\n" +
			" TopdownL1 # 9.0 % tma_retiring (10.00%)\n" + footer,
		"instructions:1000@0.75±20!maybe-last-run duration_time:2",
	},
	{" 10 cycles (20.00%)\n 30 cpu-cycles (60.00%)\n 20 cycles (40.00%)\n", "cycles:30@0.6!duplicate"},
	{
		" 1 cpu_core/cycles/u\n 2 cpu_atom/cycles:u/\n 3 cpu_core/cycles:k/\n 4 page-faults\n",
		"pmu=cpu_core scope=u cycles:1; pmu=cpu_atom scope=u cycles:2; pmu=cpu_core scope=k cycles:3; page-faults:4",
	},
	{
		" 5 cpu_core/cycles:pp/\n <not counted> cpu_atom/cycles/ (0.00%)\n <not supported> branches\n",
		"pmu=cpu_core cycles:5; pmu=cpu_atom cycles:NaN!missing-event",
	},
	{
		"S0 2 1.50 MiB uncore_imc_0/cas_count_read/\nS0 2 2.00 MiB uncore_imc_1/cas_count_read/\n" + footer,
		"socket=S0 uncore_imc/cas_count_read/:3.5 duration_time:2",
	},
	{" 7 cycles /web\n 8 cycles /db\n", "cgroup=/web cycles:7; cgroup=/db cycles:8"},
	{
		"# time counts unit events\n 1.000000000 5 cycles\n 1.500000000 6 cycles\n" +
			banner +
			" 11 cycles\n 1.5 seconds time elapsed\n",
		"time=1.000000000 cycles:5 duration_time:1; time=1.500000000 cycles:6 duration_time:0.5",
	},
	{
		banner + " 1 cycles\n 1.0 seconds time elapsed\n" + banner + " 2 instructions\n",
		"run=1 cycles:1 duration_time:1; run=2 instructions:2!partial",
	},
	{
		"S0,2,103,50,msec,task-clock,0,40%,9,50,00,2,CPUs utilized\n",
		"socket=S0 task-clock:0.1035@0.5±0.000414!maybe-last-run",
	},
	{
		"4,,cpu/event=0xc2,umask=0x2/u,grp,9,100.00,,\n,,,,,1.0,%  tma_retiring\n,9,100.00,,,,TopdownL1\n",
		"cgroup=grp scope=u cpu/event=0xc2,umask=0x2/:4",
	},
	{"a, 1-77,3,,cycles,9,100.00,,\n", "thread=a, 1-77 cycles:3"},
	{
		"0,25/msec/task-clock/9/100,00/0/CPUs utilized\n7//cpu/cycles//9/100,00/2/K/sec\n",
		"task-clock:0.00025 cpu/cycles/:7",
	},
	{"7::cycles:u:9:100.00::\n", "scope=u cycles:7"},
	// As a spreadsheet saves them again.
	{
		"# started on Mon,,,\n,,,\n2,msec,task-clock,9,100,0.5,CPUs utilized\n1.25E+11,,cycles,1.00E+11,50.5,,\n",
		"task-clock:0.002 cycles:125000000000@0.505",
	},
	{"3000,,instructions,1000,100,1.55,insn per cycle\n", "instructions:3000"},
	{"7,,cycles,9,49.99,,\n8,,instructions,9,50,1.14,insn per cycle\n", "cycles:7@0.4999 instructions:8@0.5"},
	{
		"1,25;CPU0;31;;cycles;250;100;;\n2;CPU0;32;;cycles;250;100;;\n",
		"time=1.25 cpu=CPU0 cycles:31 duration_time:1.25; time=2 cpu=CPU0 cycles:32 duration_time:0.75",
	},
	{"7,,cycles,42,123456,100.00,,\n", "cgroup=42 cycles:7"},
	{"7<><>cycles<>9<>100.00<><>\n", "cycles:7"},
	{" 0.250000000 ;CPU0 ;31 ; ;cycles ;250 ;100,00 ; ;\n", "time=0.250000000 cpu=CPU0 cycles:31 duration_time:0.25"},
	{
		"5 odd-words\n 1.000000000 5 cycles\n3 more-words\n 1.000000000 6 instructions\n",
		"time=1.000000000 cycles:5 instructions:6 duration_time:1",
	},
	{"<not supported>,,cycles,0,100.00,,\n", ""},
	{"2500000,,task-clock,9,100.00,,\n", "task-clock:0.0025"},
	{"1.500000000,CPU1,3,cpu-migrations\n", "time=1.500000000 cpu=CPU1 cpu-migrations:3 duration_time:1.5"},
	{"0.500000000,S0,4,8,,instructions\n", "time=0.500000000 socket=S0 instructions:8 duration_time:0.5"},
	{"123,cycles,cgroup1\n", "cgroup=cgroup1 cycles:123"},
	{
		`{"thread" : "a "b"-1", "counter-value" : "8,500000", "unit" : "msec", "event" : "task-clock", ` +
			`"pcnt-running" : 50,00, "metric-value" : "nan"}` +
			"\n" +
			`{"metric-value" : "1"}`,
		`thread=a "b"-1 task-clock:0.0085@0.5`,
	},
	{
		"5 2.52\n  2214 ITLB_MISSES_FETCH\n 4 MEM_LOAD_RETIRED:L1D_MISS\n",
		"ITLB_MISSES_FETCH:2214 MEM_LOAD_RETIRED:L1D_MISS:4",
	},
	{banner + " 1 cycles\n 12x4 instructions\n", `f:4: "12x4 instructions" is not a count`},
	{"1,,cycles,9,100.00,,\nabc,,instructions,9,100.00,,\n", "f:2: "},
	{"1,,cycles,9,100.00,,\n,,instructions,9,100.00,,\n", "f:2: "},
	{"1,,cycles,9,100.00,,\n2,,instr", "f:2: "},
	{
		`{"counter-value" : "1", "event" : "cycles"}` + "\n" + `{"counter-value" : "1", "event" : "instr`,
		"f:2: the input is cut off",
	},
	{
		banner + " insn per cycle\n 1.50\n\n 1.0 seconds time elapsed\n",
		"f:4: found no counts as perf stat writes them; --metric-only",
	},
	{" insn per cycle,branch-misses of all branches,\n1.50,2.10,\n", "f: found no counts"},
}

func TestPerf(t *testing.T) { expect(t, perfCases) }

var printedRate = regexp.MustCompile(
	`page-faults[^:].*?(\d+[.,]\d{3,6})"?[,; \t]+(?:"metric-unit" : ")?([KM]?)/sec`)

var prefixScales = map[string]float64{"": 1, "K": 1e3, "M": 1e6}

// checkRates compares page faults a second with the rates that perf printed in the same text.
func checkRates(t *testing.T, name, text string) (compared int) {
	type estimate struct{ rate, tolerance float64 }
	var estimates []estimate
	for _, s := range read(t, text, counts.Options{}) {
		rate := count(s, "page-faults") / count(s, "task-clock")
		if !math.IsNaN(rate) {
			// perf prints the clock to 10 µs.
			estimates = append(estimates, estimate{rate: rate, tolerance: rate * (6e-6/count(s, "task-clock") + 1e-4)})
		}
	}
	for i, match := range printedRate.FindAllStringSubmatch(text, len(estimates)) {
		scale := prefixScales[match[2]]
		printed := scale * testenv.Must(strconv.ParseFloat(strings.Replace(match[1], ",", ".", 1), 64))(t)
		compared++
		if math.Abs(estimates[i].rate-printed) > estimates[i].tolerance+scale*0.0005 {
			t.Errorf("%s: sample %d has %v faults a second; perf printed %v", name, i, estimates[i].rate, printed)
		}
	}
	return compared
}

func TestRecordedPerfOutput(t *testing.T) {
	compared := 0
	for _, path := range glob(t, "testdata/perf/*-*") {
		text := fileText(t, path)
		switch {
		case strings.Contains(path, "metric-only"):
			_, _, err := readAll(strings.NewReader(text), counts.Options{})
			if err == nil || !strings.Contains(err.Error(), "--metric-only") {
				t.Errorf("%s: got %v", path, err)
			}
		// With -r, this perf prints the last run's counts beside the mean's rates.
		// With -x, and a decimal comma, it cuts the rates off.
		case strings.Contains(path, "repeat"), strings.Contains(path, "csv-de_DE"), strings.Contains(path, "csv-group"):
			read(t, text, counts.Options{})
		default:
			compared += checkRates(t, path, text)
		}
	}
	if compared < 50 {
		t.Errorf("compared only %d rates", compared)
	}
	for name, want := range map[string]float64{
		"csv-interval-summary.csv":      58,
		"csv-interval-nocsvsummary.csv": 55,
		"text-de_DE.txt":                2131,
		"csv-de_DE-comma.csv":           2131,
		"csv-de_DE-comma-repeat.csv":    2133,
		"csv-event-commas.csv":          2107,
		"csv-repeat-lastrun.csv":        3284,
		"csv-percpu.csv":                61,
	} {
		samples := read(t, fileText(t, "testdata/perf/"+name), counts.Options{})
		got := count(summed(t, samples, nil)[0], "page-faults")
		if got != want {
			t.Errorf("%s: %v page faults, want %v", name, got, want)
		}
	}
}

func TestRealPerf(t *testing.T) {
	testenv.Need(t, "perf")
	output, err := exec.Command("perf", "stat", "-e", "task-clock", "true").CombinedOutput()
	if err != nil {
		t.Skipf("needs perf to be allowed to count: %s", output)
	}
	for _, flags := range []string{"", "-x,", "-x;", "-j", "-I 20"} {
		path := filepath.Join(t.TempDir(), "counts")
		args := append([]string{"stat", "-o", path, "-e", "task-clock,page-faults"}, strings.Fields(flags)...)
		cmd := exec.Command("perf", append(args, "dd", "if=/dev/zero", "of=/dev/null", "bs=8M", "count=4")...)
		cmd.Env = append(os.Environ(), "LC_ALL=C")
		testenv.Output(t, cmd)
		// Without privileges, perf adds :u to each event.
		text := strings.ReplaceAll(fileText(t, path), ":u", "")
		if checkRates(t, flags, text) == 0 {
			t.Errorf("perf stat %s printed no rate to compare:\n%s", flags, text)
		}
	}
}

// A slowReader pauses before it ends, for longer than perf does within an interval.
type slowReader struct{}

func (slowReader) Read([]byte) (int, error) {
	time.Sleep(input.Pause * 3)
	return 0, io.EOF
}

func TestASlowReadDoesNotSplitAnInterval(t *testing.T) {
	const cycles, instructions = ".000000000,1,,cycles,9,100.00,,\n", ".000000000,2,,instructions,9,100.00,,\n"
	before := strings.NewReader("1" + cycles + "1" + instructions + "2" + cycles)
	after := strings.NewReader("2" + instructions)
	samples, _, err := readAll(io.MultiReader(before, slowReader{}, after), counts.Options{})
	if len(samples) != 2 || err != nil {
		t.Errorf("got %s, %v", describe(samples), err)
	}
}

// The writer sends an interval only after the one before has been read, so waiting for more input would hang.
func TestIntervalsComeAsTheyArrive(t *testing.T) {
	pipe, w := io.Pipe()
	taken := make(chan bool)
	go func() {
		for second := 1; second <= 3; second++ {
			const interval = "%d.000000000,%[1]d,,cycles,9,100.00,,\n%[1]d.000000000,7,,instructions,9,100.00,,\n"
			_, _ = fmt.Fprintf(w, interval, second)
			<-taken
		}
		_ = w.Close()
	}()
	r := testenv.Must(counts.NewReader(pipe, nil))(t)
	for second := 1; second <= 3; second++ {
		want := fmt.Sprintf("time=%d.000000000 cycles:%[1]d instructions:7 duration_time:1", second)
		got := describe([]*counts.Sample{testenv.Must(r.Read())(t)})
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		taken <- true
	}
}
