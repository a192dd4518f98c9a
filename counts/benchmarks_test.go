package counts_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/testenv"
)

// In these cases, a time is a whole number of seconds or a half, so that each total is exact.

const (
	goHeader = "goos: linux\ngoarch: amd64\npkg: p\ncpu: X\n"
	goLine   = "BenchmarkA-4 \t 4\t 500000000 ns/op\n"
	goCounts = "benchmark=A-4 run=1 operations:4 duration_time:2"
	noCounts = " operations:NaN!missing-event duration_time:NaN!missing-event"
)

var goCases = []readCase{
	{goLine, goCounts},
	{"prose first\n" + goHeader + goLine + "PASS\nok  \tp\t0.1s\n", "pkg=p " + goCounts},
	{goLine + "BenchmarkA-4 2 0 ns/op 16 B/op 3 allocs/op",
		goCounts + "; benchmark=A-4 run=2 operations:2 duration_time:0 allocated_bytes:32 allocations:6"},
	{"BenchmarkA 2 3 cycles/op 4 passes/op 5 MB/s 50 hit-% 2 ipc 7 branch-misses/op\n",
		"benchmark=A run=1 operations:2 cycles:6 passes:8 passes_per_op:4 bytes_per_second:5000000 hit_pct:50 " +
			"ipc_counter:2 branch-misses:14 branch_misses_per_op:7"},
	{"BenchmarkA 2 1 time/op 1 operations/op\n",
		"benchmark=A run=1 operations:2 time:2 time_per_op_counter:1 operations_per_op:1"},

	// The benchmark's own output.
	{"BenchmarkA-4 \twarming up\nstill\n 4\t 500000000 ns/op\n" + "BenchmarkB 1 0 ns/op\n",
		goCounts + "; benchmark=B run=1 operations:1 duration_time:0"},
	{goHeader + "BenchmarkB 1 0 ns/op\nhiBenchmarkA-4 \thi    4\t 500000000 ns/op\n",
		"pkg=p benchmark=B run=1 operations:1 duration_time:0; pkg=p " + goCounts},
	{"Benchmarking the rest\t5\n# BenchmarkOld 1 5 ns/op\n" + goLine, goCounts},

	// Logs.
	{"2026-01-02T03:04:05.1Z pkg: p\n2026-01-02T03:04:15.22Z " + goLine, "pkg=p " + goCounts},
	{"job\tRun Benchmark\t9 pkg: p\njob\tRun Benchmark\t10 \x1b[32m" + goLine, "pkg=p " + goCounts},
	{`{"Action":"output","Package":"p","Output":"BenchmarkA-4 \t"}` + "\n" +
		`{"Action":"output","Package":"q","Output":"? q\n"}` + "\n" +
		`{"Action":"output","Package":"p","Output":" 4\t 500000000 ns/op\n"}` + "\n", goCounts},

	// Keys that tell results apart.
	{"commit: a\nnote: x\n" + goLine + "commit: b\n" + goLine,
		"benchmark=A-4 commit=a run=1 operations:4 duration_time:2; " +
			"benchmark=A-4 commit=b run=1 operations:4 duration_time:2"},

	// Failures.
	{goLine + "--- FAIL: BenchmarkB/x\n    why\n--- FAIL: BenchmarkB\nFAIL\n",
		goCounts + "; benchmark=B/x-4 run=1" + noCounts},
	{goHeader + goLine + "ok  \tp\t1s\n--- FAIL: BenchmarkB\nFAIL\nFAIL\tq\t0.1s\n",
		"pkg=p " + goCounts + "; pkg=q benchmark=B-4 run=1" + noCounts},
	{goLine + "FAIL\tq [build failed]\n", goCounts + "; pkg=q run=1" + noCounts},
	{goLine + "BenchmarkB-4 \t 0\t NaN ns/op\npanic: boom\n",
		goCounts + "; benchmark=B-4 run=1" + noCounts + "; run=1" + noCounts},
	{goLine + "BenchmarkB-4 \t 0\t NaN ns/op\n--- SKIP: BenchmarkC\nPASS\n", goCounts},

	// Cut off.
	{goLine + "BenchmarkA-4 \t 4\t 50", goCounts + "; benchmark=A-4 run=2" + noCounts},
	{goLine + "BenchmarkA-4 \t 4\t 50 ns/o", goCounts + "; benchmark=A-4 run=2" + noCounts},
	{goLine + "BenchmarkA-4 \t 4\t 50 ns/op 16 B", goCounts + "; benchmark=A-4 run=2" + noCounts},

	// Counts below the output of a measured program, and a table with such a name.
	{goLine + "100,,cycles,5,100.00,,\n200,,instructions,5,100.00,,\n", "cycles:100 instructions:200"},
	{"name,cycles\nBenchmarkA 1 2 ns/op,5\n", "name=BenchmarkA 1 2 ns/op cycles:5"},
}

func gbenchJSON(rows ...string) string {
	return "{\n\"context\": {},\n\"benchmarks\": [\n" + strings.Join(rows, ",\n") + "\n]}\n"
}

func gbenchRow(name, more string) string {
	return `{"name": "` + name + `", "iterations": 4, "real_time": 500, "cpu_time": 250, "time_unit": "ms"` + more + "}"
}

const (
	gbenchHeader = "name,iterations,real_time,cpu_time,time_unit,bytes_per_second,items_per_second," +
		"label,error_occurred,error_message\n"
	gbenchCounts = " operations:4 duration_time:2 cpu_time:1"
	gbenchFirst  = "benchmark=A run=1" + gbenchCounts
)

func gbenchLines(names ...string) string {
	lines := gbenchHeader
	for _, name := range names {
		lines += `"` + name + `",4,500,250,ms,,,,,` + "\n"
	}
	return lines
}

var gbenchCases = []readCase{
	{gbenchJSON(gbenchRow("A", "")), gbenchFirst},
	{"text\n" + strings.Repeat(gbenchJSON(gbenchRow("A", "")), 2), gbenchFirst + "; benchmark=A run=2" + gbenchCounts},
	{gbenchJSON(gbenchRow("A", `, "CYCLES": 3, "rows": 5, "FLOPS": 6, "x": NaN, "iterations": 9, "label": "NaN"`)),
		gbenchFirst + " cycles:12 rows:5 FLOPS_counter:6 x:NaN!missing-event iterations:9"},
	{gbenchJSON(gbenchRow("A", `, "branches": 3, "allocs_per_iter": 2`)),
		gbenchFirst + " branches:12!assumed branches_per_op:3!assumed allocations:8"},
	{gbenchJSON(gbenchRow("A", ""), gbenchRow("A_mean", ""), gbenchRow("A_stddev", "")), gbenchFirst},
	{gbenchJSON(gbenchRow("A", ""), gbenchRow("B_p", `, "run_type": "aggregate", "run_name": "B"`)),
		gbenchFirst + "; benchmark=B run=1" + noCounts},
	{gbenchJSON(gbenchRow("A", `, "error_occurred": true`), gbenchRow("B", `, "skipped": true`)),
		"benchmark=A run=1" + noCounts},
	{gbenchJSON(gbenchRow("A_mean", `, "run_type": "aggregate"`)), "f: there are only aggregates"},
	{strings.TrimSuffix(gbenchJSON(gbenchRow("A", "")), "]}\n"),
		"f:4: not valid JSON: Google Benchmark's output is cut"},
	{gbenchJSON(gbenchRow("A", ""), "oops"), "f:5: not valid JSON"},
	{gbenchJSON(gbenchRow("A", ""), `{"name": "B", "iterations": "x"}`), "f:5: the value is a JSON string"},
	{strings.Replace(gbenchJSON(gbenchRow("A", "")), "ms", "days", 1), `f:4: the benchmark "A" has the time unit`},

	{"Run on (2 X 1 MHz CPU s)\n" + gbenchLines("A", "A_mean", "A_stddev", "A_max") + "hello, you\n", gbenchFirst},
	{gbenchLines("A", "A_mean"), gbenchFirst + "; benchmark=A_mean run=1" + gbenchCounts},
	{gbenchLines("A") + `"A_BigO",,1,1,N,,,,,` + "\n" + `"S",,,,,,,,false,"no"` + "\n" + `"B",,,,,,,,true,"no"`,
		gbenchFirst + "; benchmark=B run=1" + noCounts},
	{gbenchHeader + "\"A\",4,500,250,ms,,,\"two\nlines\",,\n", gbenchFirst},
	{strings.ReplaceAll(gbenchHeader, ",", ";") + "A;4;0,5;0,25;s;;;;;\n", gbenchFirst},
	{strings.ReplaceAll(strings.ToUpper(gbenchHeader)+"A,4,500,250,ms,,,,,\n", ",", ", "), gbenchFirst},
	{gbenchHeader + `"A",4,50`, "f:2: the input is cut off"},
	{gbenchHeader + `"A",4,x,250,ms,,,,,` + "\n", `f:2: real_time of "A": "x" is not a number`},
	{gbenchHeader + `"A",4,"344,428",250,ms,,,,,` + "\n", `f:2: real_time of "A": "344,428" is ambiguous`},
	{gbenchHeader + `"A",4,banan,250,ms,,,,,` + "\n", `f:2: real_time of "A": "banan" is not a number`},
}

func TestGoogleBenchmarksNaNIsAbsentUnderADecimalComma(t *testing.T) {
	const want = "benchmark=A run=1 operations:4 duration_time:2 cpu_time:NaN!missing-event"
	for _, cell := range []string{"nan", "-nan", "inf"} {
		input := strings.ReplaceAll(gbenchHeader, ",", ";") + "A;4;0,5;" + cell + ";s;;;;;\n"
		samples, _, err := readAll(strings.NewReader(input), counts.Options{Decimal: ','})
		got := describe(samples)
		if err != nil || got != want {
			t.Errorf("%s: got %s, %v", cell, got, err)
		}
	}
}

func jmhResult(members, unit, data string) string {
	return `{"benchmark": "a", ` + members + `"primaryMetric": {"scoreUnit": "` + unit + `", ` + data + "}}"
}

const jmhCounts = " per_op_divisor:1 duration_time:"

var jmhCases = []readCase{
	{"[" + jmhResult(`"params": {"n": "1", "run": "x"}, `, "ms/op", `"rawData": [[500], [250]]`) + "]",
		"benchmark=a n=1 param_run=x run=1" + jmhCounts + "0.5; " +
			"benchmark=a n=1 param_run=x run=2" + jmhCounts + "0.25"},
	{"[" + jmhResult(`"threads": 4, `, "ops/min", `"rawData": [[120, "NaN", 0]]`) + "]",
		"benchmark=a threads=4 run=1" + jmhCounts + "2; benchmark=a threads=4 run=2" + noCounts +
			"; benchmark=a threads=4 run=3" + noCounts},
	{"[" + jmhResult(`"mode": "sample", `, "s/op", `"rawDataHistogram": [[[[1, 3], [5, 1]]]]`) + "," +
		jmhResult(`"mode": "ss", `, "s/op", `"score": 3, "rawData": []`) + "]",
		"benchmark=a mode=sample run=1" + jmhCounts + "2; benchmark=a mode=ss run=1" + jmhCounts + "3"},
	{"[" + jmhResult(`"secondaryMetrics": {"·gc.alloc.rate.norm": {"scoreUnit": "B/op", "rawData": [[8]]}, `+
		`"cycles": {"score": 7, "scoreUnit": "#/op", "rawData": [[]]}, "gc.time": {"score": 9, "rawData": [[]]}, `+
		`"hits": {"scoreUnit": "ops/ms", "rawData": [[2]]}}, `, "s/op", `"rawData": [[1]]`) + "]",
		"benchmark=a run=1" + jmhCounts + "1 cycles:7!approximate hits:2000 allocated_bytes:8"},
	{"[\n" + jmhResult("", "frames", `"rawData": [[1]]`) + "]", `f:2: the score of "a" is in "frames"`},
	{"[\n" + jmhResult("", "s/op", `"rawData": [[1]]`), "f:2: not valid JSON: JMH's output is cut off"},
}

var hyperfineCases = []readCase{
	{`{"results": [{"command": "a b", "user": 1, "system": 2, "times": [4], "parameters": {"n": "5"}}]}`,
		"benchmark=a b n=5 run=1 operations:1 duration_time:4 cpu_time:3"},
	{`{"results": [{"command": "a", "user": 1, "system": 0, "times": [0, 2, 3], "exit_codes": [0, 1, null]}]}`,
		"benchmark=a run=1 operations:1 duration_time:0!approximate cpu_time:1!approximate; " +
			"benchmark=a run=2" + noCounts + "; benchmark=a run=3" + noCounts},
	{`{"results": [{"command": "a", "times": [1, 2], "exit_codes": [0]}]}`, `f:1: the command "a" has 2 times and 1`},
	{`{"results": [{"command": "a", "times": [1, "x"]}]}`, `f:1: "\"x\"" is not a number`},
}

func TestGoBenchmarks(t *testing.T)    { expect(t, goCases) }
func TestGoogleBenchmark(t *testing.T) { expect(t, gbenchCases) }
func TestJMH(t *testing.T)             { expect(t, jmhCases) }
func TestHyperfine(t *testing.T)       { expect(t, hyperfineCases) }

func FuzzGoBenchmarks(f *testing.F)    { fuzzFormat(f, counts.GoBench, goCases) }
func FuzzGoogleBenchmark(f *testing.F) { fuzzFormat(f, counts.GBench, gbenchCases) }
func FuzzJMH(f *testing.F)             { fuzzFormat(f, counts.JMH, jmhCases) }
func FuzzHyperfine(f *testing.F)       { fuzzFormat(f, counts.Hyperfine, hyperfineCases) }

func factsOf(t *testing.T, input string) record.Facts {
	t.Helper()
	_, reader, err := readAll(strings.NewReader(input), counts.Options{})
	return record.FactsOf(testenv.Must(reader, err)(t))
}

func TestEachBenchmarkWithoutAResultIsListedOnce(t *testing.T) {
	input := goLine + strings.Repeat("BenchmarkB-4 \t--- FAIL: BenchmarkB-4\n    b.go:1: no disk\n", 2) +
		"BenchmarkC\n    c.go:2: no GPU\n--- SKIP: BenchmarkC\nFAIL\n"
	var got []string
	for _, each := range factsOf(t, input).Suite.Unmeasured {
		got = append(got, fmt.Sprint(each.Skipped, " ", each.Message))
	}
	want := []string{"false benchmark B-4 failed: b.go:1: no disk", "true benchmark C-4 was skipped: c.go:2: no GPU"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestReadersGiveTheSetup(t *testing.T) {
	const profile = "desc: I1 cache: 1 B\ndesc: D1 cache:\ndesc: LL cache:  2 B\nevents: Ir I1mr DLmr\n" +
		"event: Far = Ir + 9 DLmr\nfn=f\n1 1 1 1\n"
	probes := []string{"operations", "allocations", "duration_time", "Ir", "I1mr", "DLmr", "Far"}
	const hardware = " duration_time Ir I1mr DLmr Far"
	const machine = "number of CPUs=2:" + hardware + "; CPU caches=L1 Data 48 KiB:" + hardware
	for input, want := range map[string]string{
		"goarch: arm64\ncpu: X  1\n" + goLine: "CPU=X 1:" + hardware + "; architecture=arm64: allocations" + hardware,

		profile: "simulated I1 cache=1 B: I1mr DLmr Far; simulated LL cache=2 B: DLmr Far",

		"Run on (2 X 9 MHz CPU s)\n  L1 Data 48 KiB (x2)\n" + gbenchLines("A"): machine,
		strings.Replace(gbenchJSON(gbenchRow("A", "")), "{}",
			`{"num_cpus": 2, "mhz_per_cpu": 8, "caches": [{"type": "Data", "level": 1, "size": 49152}]}`, 1): machine,

		"CPU name:,X,\nTABLE,Group 1 Raw,G,1\nEvent,Counter,Core 0\nA,PMC0,1\n":                 "CPU=X:" + hardware,
		`{"cpu_info": "X", "threads": {"0": {"regions": {"0": {"name": "r", "cycles": "1"}}}}}`: "CPU=X:" + hardware,
	} {
		var settings []string
		for _, setting := range factsOf(t, input).Setup {
			affected := slices.DeleteFunc(slices.Clone(probes), func(e string) bool { return !setting.Affects(e) })
			settings = append(settings, setting.Name+"="+setting.Value+": "+strings.Join(affected, " "))
		}
		got := strings.Join(settings, "; ")
		if got != want {
			t.Errorf("%q:\ngot  %s\nwant %s", input, got, want)
		}
	}
}

func addSamples(t *testing.T, samples []*counts.Sample, by ...string) []*counts.Sample {
	t.Helper()
	sum := counts.NewSum(&counts.SumOptions{By: by, Catalog: generic()})
	for _, sample := range samples {
		if err := sum.Add(sample); err != nil {
			t.Fatal(err)
		}
	}
	return slices.Collect(sum.Samples())
}

// The rate is (1 s × 10 + 3 s × 20) / 4 s, and the passes are (2 × 1 + 3 × 6) / 5.
func TestASumAveragesTheOwnCountersOfBenchmarks(t *testing.T) {
	samples := read(t, "BenchmarkA 2 500000000 ns/op 10 items/s 1 passes/op 3 depth\n"+
		"BenchmarkA 3 1000000000 ns/op 20 items/s 6 passes/op 5 depth\n", counts.Options{})
	const want = "operations:5 duration_time:4 items_per_s:17.5 passes:20 passes_per_op:4 depth:4"
	byRun := addSamples(t, samples, "run")
	for _, parts := range [][]*counts.Sample{samples, byRun} {
		got := describe(addSamples(t, parts))
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestBenchmarksPastALimitAreRefused(t *testing.T) {
	var unlike strings.Builder
	for i := range 1001 {
		fmt.Fprintf(&unlike, "BenchmarkA 1 1 ns/op 1 u%d\n", i)
	}
	for name, input := range map[string]string{
		"a long line":   goLine + "BenchmarkA" + strings.Repeat("x", 70_000) + " 1 1 ns/op\n",
		"many values":   "BenchmarkA 1" + strings.Repeat(" 1 u/op", 1001) + "\n",
		"many counters": gbenchJSON(gbenchRow("A", strings.Repeat(`, "c": 1`, 1001))),
		"many configs":  strings.Repeat("k: a\n"+goLine+"k: b\n"+goLine, 50_001),
		"many sets":     unlike.String(),
		"many failures": goLine + strings.Repeat("--- FAIL: BenchmarkB\n", 10_001),
	} {
		_, _, err := readAll(strings.NewReader(input), counts.Options{})
		if !errors.Is(err, counts.ErrLimit) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAnAmbiguousTimeOfGoogleBenchmarkNamesTheFlag(t *testing.T) {
	const synthetic = "name;iterations;real_time;cpu_time;time_unit;bytes_per_second;items_per_second;" +
		"label;error_occurred;error_message\nA;1000;344,428;344;ns;;;;;\n"
	_, _, err := readAll(strings.NewReader(synthetic), counts.Options{})
	if err == nil || !strings.Contains(err.Error(), "--decimal") {
		t.Errorf("got %v, want an error that names --decimal", err)
	}

	samples := read(t, synthetic, counts.Options{Decimal: ','})
	seconds := count(samples[0], "duration_time")
	if math.Abs(seconds-344.428e-6) > 1e-15 {
		t.Errorf("1,000 iterations of 344.428 ns took %v s", seconds)
	}
}
