package counts_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	pprof "github.com/google/pprof/profile"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/testenv"
)

// sampleLine is a sample without a stack, as perf script prints it.
func sampleLine(period int, event, frame string) string {
	return fmt.Sprintf("%16s %5d %12.6f: %10d %s: %16x %s\n", "app", 100, 10.5, period, event, 0x401000, frame)
}

// stackLines is a sample with a stack. Each frame starts with its address.
func stackLines(period int, frames ...string) string {
	text := fmt.Sprintf("app %5d %12.6f: %10d cycles: \n", 100, 10.5, period)
	for _, frame := range frames {
		address, rest, _ := strings.Cut(frame, " ")
		text += fmt.Sprintf("\t%16s %s\n", address, rest)
	}
	return text + "\n"
}

const (
	eventHeader = "# event : name = %s, , size = 112, { sample_period, sample_freq } = 500, %s\n"
	noPeriod    = "app   100    10.500000: cycles:            401000 f (/a)\n"
)

var (
	oneSample = sampleLine(3, "cycles", "f+0x1 (/a)")
	oneStack  = stackLines(3, "10 f+0x1 (/a)", "20 main+0x2 (/a)")
)

var perfScriptCases = []readCase{
	{oneSample + sampleLine(4, "cycles", "f+0x2 (/a)"), "function=f object=/a cycles:7±5"},
	{sampleLine(2_000_000, "cpu-clock:u", "f (/a)"), "function=f object=/a scope=u cpu-clock:0.002±0.002"},
	{
		oneSample + sampleLine(5, "instructions", "g (/a)"),
		"function=f object=/a cycles:3±3 instructions:0; function=g object=/a cycles:0 instructions:5±5",
	},
	{
		sampleLine(3, "cpu_core/cycles/", "f (/a)") + sampleLine(4, "cpu_atom/cycles/", "f (/a)"),
		"function=f object=/a pmu=cpu_core cycles:3±3; function=f object=/a pmu=cpu_atom cycles:4±4",
	},
	{oneStack + strings.TrimSpace(oneStack), "function=f object=/a cycles:6±4.24"},
	{strings.ReplaceAll(oneStack, "\t", "    "), "function=f object=/a cycles:3±3"},
	{"[ perf record: 1 ]\n" + strings.ReplaceAll(oneStack, "\n", "\r\n"), "function=f object=/a cycles:3±3"},
	{oneStack + stackLines(4), "function=f object=/a cycles:3±3; function=[unknown] object= cycles:4±4"},

	// Symbols and objects.
	{
		sampleLine(3, "cycles", "g<void (*)(int)>(A, B)+0xf (/x (deleted))"),
		"function=g<void (*)(int)>(A, B) object=/x (deleted) cycles:3±3",
	},
	{"         3 cycles:            401000 f(int)\n", "function=f(int) cycles:3±3"},
	{sampleLine(3, "cycles", "[unknown] (/lib.so)"), "function=[unknown] object=/lib.so cycles:3±3"},
	{stackLines(3, "10 in (inlined)", "10 host (/a)", "20 main (/a)"), "function=host object=/a cycles:3±3"},
	{stackLines(3, "10 alias (inlined)", "20 main (/a)"), "function=alias object= cycles:3±3"},
	{stackLines(3, "10 in\n  a.c:3 (inlined)", "10 host (/a)\n  a.c:9"), "function=host object=/a cycles:3±3"},
	{oneSample + sampleLine(3, "cycles", "[unknown] ([stack])     5622b37fd1a9 f (/a)"), "f:2: the frame"},

	// Periods.
	{noPeriod + noPeriod, "function=f object=/a samples:2±1.41"},
	{"worker 1   100 cycles:            401000 f (/a)\n", "function=f object=/a samples:1±1"},
	{"worker 1        100 cycles:            401000 f (/a)\n", "function=f object=/a cycles:100±100"},
	{fmt.Sprintf(eventHeader, "cycles", "disabled = 1") + noPeriod, "function=f object=/a cycles:500±500"},
	{fmt.Sprintf(eventHeader, "cycles", "disabled = 1, freq = 1") + noPeriod, "function=f object=/a samples:1±1"},
	{oneSample + noPeriod, "f:2: some samples of cycles have a period, and some have none"},
	{
		fmt.Sprintf(eventHeader+eventHeader+eventHeader, "cycles", "", "major-faults", "", "dummy:HG", "") + oneSample,
		"function=f object=/a cycles:3±3 major-faults:0",
	},
	{
		fmt.Sprintf(eventHeader+eventHeader, "cycles", "", "cycles", "") + oneSample + oneSample,
		"function=f object=/a cycles:3±2.12!duplicate",
	},

	// Input that is not whole.
	{oneSample + "app 100 PERF_RECORD_LOST lost 5\n", "function=f object=/a cycles:3±3!partial"},
	{oneSample + "Warning:\nProcessed 7 samples and lost 84.33%!\n", "function=f object=/a cycles:3±3!partial"},
	{oneSample + "app 100 PERF_RECORD_COMM exec: app:100/100\n", "function=f object=/a cycles:3±3"},
	{oneSample + oneSample[:70], "function=f object=/a cycles:3±3!partial"},
	{oneStack + oneStack[:20], "function=f object=/a cycles:3±3!partial"},
	{oneStack + oneStack[:len(oneStack)-12], "function=f object=/a cycles:3±3!partial"},
	{oneStack + strings.TrimSuffix(stackLines(3), "\n"), "function=f object=/a cycles:3±3!partial"},
	{oneStack + oneStack + "rubbish\n" + oneStack, `f:9: "rubbish" is not a sample`},
}

var foldedCases = []readCase{
	{"main;f 9\nmain;g;f 7\nmain 4", "function=f samples:16±4; function=main samples:4±2"},
	{"# a comment\r\n\r\nmain;f(A, B) [clone .1] 4\r\n", "function=f(A, B) [clone .1] samples:4±2"},
	{"main;f 1.5\nmain;g 4\n", "function=f samples:1.5; function=g samples:4"},
	{"main;f 4\nmain;g", "function=f samples:4±2!partial"},
	{"a;b 1\na;c 1\na;d 1\na;e NaN\n", `f:4: "a;e NaN" is not a folded stack`},
	{"main;f 4 5\nmain;g 6 7\n", "f: each stack has two counts"},
}

func TestPerfScript(t *testing.T) { expect(t, perfScriptCases) }

func TestFolded(t *testing.T) { expect(t, foldedCases) }

func TestCountsThatResembleProfilesKeepTheirFormat(t *testing.T) {
	perfStat := " Performance counter stats for 'x':\n\n   1,000      cycles\n\n   1.0 seconds time elapsed\n"
	for input, want := range map[string]counts.Format{
		"host;cycles\nweb;1 234\n":                counts.CSV,
		"cycles;host\n100;web 1\n200;web 2\n":     counts.CSV,
		"\n\nhost,cycles\nH1,5\n":                 counts.CSV,
		"main;f 1\nmain;g 2\nmain 3\n" + perfStat: counts.Perf,
		oneStack + oneStack + perfStat:            counts.Perf,
	} {
		_, r, err := readAll(strings.NewReader(input), counts.Options{})
		if err != nil || r.Format() != want {
			t.Errorf("%q is not read as %s: %v", input, want, err)
		}
	}
}

func TestThreadsAndLinesOfPerfScript(t *testing.T) {
	input := "pool: 2 [gc] 12028 [001]   419.739645:          5 cycles: \n\t              10 f (/a)\n  /src/a.c:8\n\n" +
		"io worker 1 12/13          7 cycles: \n\t              10 in\n  /src/in.h:3 (inlined)\n" +
		"\t              10 f (/a)\n  /src/a.c:9\n\n" +
		"io worker 1 12/13          2 cycles: \n\t              30 g (/a)\n  a[30]\n\n"
	for by, want := range map[string]string{
		"thread": "thread=pool: 2 [gc]-12028 cycles:5±5; thread=io worker 1-13 cycles:9±7.28",
		"line":   "file=/src/a.c line=8 cycles:5±5; file=/src/in.h line=3 cycles:7±7; file= line=0 cycles:2±2",
	} {
		got := describe(read(t, input, counts.Options{By: []string{by}}))
		if got != want {
			t.Errorf("by %s:\ngot  %s\nwant %s", by, got, want)
		}
	}
}

func TestWarningsOfASampledProfileGiveTheRemedy(t *testing.T) {
	input := strings.Repeat(oneSample, 3) + sampleLine(3, "cycles", "[unknown] (/lib.so)") +
		"app 100 PERF_RECORD_LOST lost 12\n"
	_, r, err := readAll(strings.NewReader(input), counts.Options{})
	warnings := strings.Join(testenv.Must(r, err)(t).Warnings(), "\n")
	wanted := []string{"lost 12 of the samples (75%)", "perf record -m", "25% of", "/lib.so", "debug symbols"}
	for _, want := range wanted {
		if !strings.Contains(warnings, want) {
			t.Errorf("%q lacks %q", warnings, want)
		}
	}
}

func TestFunctionsOfOneNameGetAWarning(t *testing.T) {
	first := stackLines(3, "1126 f+0x26 (/a)")
	for name, c := range map[string]struct {
		rest  string
		warns bool
	}{
		"another start":          {rest: stackLines(3, "1226 f+0x6 (/a)"), warns: true},
		"the same start":         {rest: stackLines(3, "2105 f+0x1005 (/a)")},
		"loaded at another page": {rest: stackLines(3, "55e1a63fb110 f+0x10 (/a)")},
		"another object":         {rest: stackLines(3, "1226 f+0x6 (/b)")},
		"no offset":              {rest: stackLines(3, "1226 f (/a)")},
		"compiled twice":         {rest: stackLines(3, "10 j+0x0 (/1.map)") + stackLines(3, "90 j+0x0 (/1.map)")},
		"under 1% of the samples": {
			rest: stackLines(3, "1226 f+0x6 (/a)") + strings.Repeat(stackLines(3, "10 g+0x0 (/a)"), 200),
		},
	} {
		_, r, err := readAll(strings.NewReader(first+c.rest), counts.Options{})
		warnings := strings.Join(testenv.Must(r, err)(t).Warnings(), "\n")
		if strings.Contains(warnings, "counted as one") != c.warns {
			t.Errorf("%s: got %q", name, warnings)
		}
	}
}

func TestInclusiveCostsNeedStacks(t *testing.T) {
	_, _, err := readAll(strings.NewReader(oneSample), counts.Options{Inclusive: true})
	if err == nil || !strings.Contains(err.Error(), "perf record -g") {
		t.Errorf("got %v", err)
	}
}

func TestASumOfSamplesRestsOnThemAll(t *testing.T) {
	var input string
	for _, function := range []string{"f (/a)", "g (/a)"} {
		input += strings.Repeat(sampleLine(2000, "cycles", function)+sampleLine(3000, "instructions", function), 5)
	}
	samples := read(t, input, counts.Options{})
	program := testenv.Must(generic().Compile(samples[0].Events, &catalog.Options{Metrics: []string{"ipc"}}))(t)
	ofOne := program.Report(samples[0].Reading).Results[0]
	if !math.IsNaN(ofOne.Value) || ofOne.Notes[0].Code != catalog.NoteFewSamples {
		t.Errorf("5 samples of each event give %+v", ofOne)
	}
	ofBoth := program.Report(summed(t, samples, nil)[0].Reading).Results[0]
	if ofBoth.Value != 1.5 || !testenv.Near(ofBoth.StdErr, 1.5*math.Sqrt(0.1+0.1), 1e-12) {
		t.Errorf("10 samples of each event give %+v", ofBoth)
	}
}

// smallPprof has two samples of f, inlined into main, and one that has no symbol.
func smallPprof(types ...*pprof.ValueType) string {
	main := &pprof.Function{ID: 1, Name: "main", Filename: "m.c"}
	f := &pprof.Function{ID: 2, Name: "f", Filename: "f.h"}
	named := &pprof.Location{ID: 1, Line: []pprof.Line{{Function: f, Line: 3}, {Function: main, Line: 9}}}
	bare := &pprof.Location{ID: 2, Address: 0x10}
	p := &pprof.Profile{
		SampleType: types,
		Function:   []*pprof.Function{main, f},
		Location:   []*pprof.Location{named, bare},
		Sample: []*pprof.Sample{
			{Location: []*pprof.Location{named}, Value: []int64{4, 8000}},
			{Location: []*pprof.Location{bare, named}, Value: []int64{1, 2000}},
		},
	}
	var out bytes.Buffer
	_ = p.WriteUncompressed(&out) // a buffer cannot fail
	return out.String()
}

var (
	timePprof = smallPprof(
		&pprof.ValueType{Type: "samples", Unit: "count"}, &pprof.ValueType{Type: "wall", Unit: "microseconds"})
	heapPprof = smallPprof(
		&pprof.ValueType{Type: "objects", Unit: "count"}, &pprof.ValueType{Type: "space", Unit: "bytes"})
)

var pprofCases = []readCase{
	{
		timePprof,
		"function=f file=f.h wall:0.008±0.004 samples:4±2; function=[unknown] file= wall:0.002±0.002 samples:1±1",
	},
	{gzipped(heapPprof), "function=f file=f.h space:8000 objects:4; function=[unknown] file= space:2000 objects:1"},
	{timePprof + timePprof, "f: the pprof profile is cut off or corrupt"},
}

func TestPprof(t *testing.T) { expect(t, pprofCases) }

func TestACutPprofIsNeverTakenForWhole(t *testing.T) {
	whole := describe(read(t, timePprof, counts.Options{}))
	for end := range len(timePprof) {
		samples, _, err := readAll(strings.NewReader(timePprof[:end]), counts.Options{})
		if err == nil && describe(samples) != whole {
			t.Errorf("the first %d bytes give %s", end, describe(samples))
		}
	}
}

func TestLimitsOfSampledProfiles(t *testing.T) {
	var manyEvents strings.Builder
	for i := range 1001 {
		manyEvents.WriteString(sampleLine(1, fmt.Sprint("e", i), "f (/a)"))
	}
	for name, input := range map[string]string{
		"a deep folded stack": strings.Repeat("f;", 100_000) + "g 1\n",
		"a deep perf stack":   stackLines(1) + strings.Repeat("\t10 f (/a)\n", 100_001),
		"many events":         manyEvents.String(),
	} {
		_, _, err := readAll(strings.NewReader(input), counts.Options{Inclusive: true})
		if !errors.Is(err, counts.ErrLimit) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// fuzzProfile also checks that no self cost is lost when stacks are kept.
func fuzzProfile(f *testing.F, format counts.Format, cases []readCase) {
	for _, c := range cases {
		f.Add(c.input)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.HasPrefix(text, "PERFILE2") {
			return
		}
		var totals [][]float64
		for _, opts := range []counts.Options{{}, {Inclusive: true}, {By: []string{"line", "thread"}}, {Callers: "f"}} {
			opts.Format = format
			_, r, err := readAll(strings.NewReader(text), opts)
			_, located := errors.AsType[*counts.Error](err)
			if err != nil && !located {
				t.Errorf("%v is no *counts.Error", err)
			}
			if err == nil && r.Total() != nil {
				totals = append(totals, r.Total().Samples)
			}
		}
		for _, total := range totals {
			isNear := func(a, b float64) bool { return testenv.Near(a, b, 1e-9) }
			if !slices.EqualFunc(totals[0], total, isNear) {
				t.Errorf("the number of samples depends on the options: %s", cmp.Diff(totals[0], total))
			}
		}
		_, _, _ = readAll(strings.NewReader(text), counts.Options{}) // recognition must not panic either
	})
}

func FuzzPerfScript(f *testing.F) { fuzzProfile(f, counts.PerfScript, perfScriptCases) }
func FuzzFolded(f *testing.F)     { fuzzProfile(f, counts.Folded, foldedCases) }
func FuzzPprof(f *testing.F)      { fuzzProfile(f, counts.Pprof, pprofCases) }
