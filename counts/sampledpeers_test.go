package counts_test

import (
	"io"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/testenv"
)

// This file compares costs with those that the recording tools themselves report.

// costsOf returns the costs that are not 0, by function. scale converts them into the peer's unit.
func costsOf(t *testing.T, input io.Reader, opts counts.Options, event string, scale float64) map[string]float64 {
	t.Helper()
	samples, _, err := readAll(input, opts)
	costs := map[string]float64{}
	for _, s := range testenv.Must(samples, err)(t) {
		if count(s, event) != 0 {
			costs[s.Label("function")] += math.Round(count(s, event) * scale)
		}
	}
	return costs
}

func open(t *testing.T, path string) *os.File {
	t.Helper()
	file := testenv.Must(os.Open(path))(t)
	t.Cleanup(func() { _ = file.Close() })
	return file
}

// reported returns the costs that are not 0 in a peer's report. The pattern has the groups cost and function.
func reported(t *testing.T, report, pattern string) map[string]float64 {
	t.Helper()
	rows := regexp.MustCompile("(?m)" + pattern)
	costs := map[string]float64{}
	for _, match := range rows.FindAllStringSubmatch(report, -1) {
		cost := testenv.Must(strconv.ParseFloat(strings.ReplaceAll(match[rows.SubexpIndex("cost")], ",", ""), 64))(t)
		function := match[rows.SubexpIndex("function")]
		if regexp.MustCompile(`^(0x)?[0-9a-f]{16}$`).MatchString(function) {
			function = "[unknown]"
		}
		if cost != 0 {
			costs[function] += cost
		}
	}
	if len(costs) == 0 {
		t.Fatalf("found no costs in %s", report)
	}
	return costs
}

func expectEqual(t *testing.T, what string, want, got map[string]float64, opts ...cmp.Option) {
	t.Helper()
	diff := cmp.Diff(want, got, opts...)
	if diff != "" {
		t.Errorf("%s: %s", what, diff)
	}
}

const (
	nanoseconds  = 1e9
	perfSelf     = `^ +(?P<cost>\d+) +\[.\] (?P<function>.*?) *$`
	perfChildren = `^ +(?P<cost>[\d.]+)% +[\d.]+% +(?:\d+ +)?\[.\] (?P<function>.*?)(?: \(inlined\))? *$`
)

// expectChildren compares inclusive costs with the percentages of perf report --children.
// That has a row for each unknown address, so those are left out.
func expectChildren(t *testing.T, report string, input io.Reader, total float64) {
	t.Helper()
	shares := costsOf(t, input, counts.Options{Inclusive: true}, "cpu-clock", nanoseconds)
	for function := range shares {
		shares[function] *= 100 / total
	}
	isUnknown := func(function string, _ float64) bool { return function == "[unknown]" }
	expectEqual(t, "inclusive", reported(t, report, perfChildren), shares,
		cmpopts.EquateApprox(0, 0.0101), cmpopts.IgnoreMapEntries(isUnknown))
}

func totalCost(costs map[string]float64) float64 {
	sum := 0.0
	for _, cost := range costs {
		sum += cost
	}
	return sum
}

func TestPerfScriptAgreesWithSavedPerfReports(t *testing.T) {
	for _, name := range []string{"stacks", "stacks-new", "names", "inline"} {
		path := filepath.Join(testenv.Shared(t, "samples/own/profiles"), name)
		want := reported(t, fileText(t, path+".self.txt"), `^ +(?P<cost>\d+) +\d+ +\[.\] (?P<function>.*)$`)
		expectEqual(t, name, want, costsOf(t, open(t, path+".perf.txt"), counts.Options{}, "cpu-clock", nanoseconds))
		expectChildren(t, fileText(t, path+".children.txt"), open(t, path+".perf.txt"), totalCost(want))
	}
}

// recordCalls returns the path of a fresh recording, with stacks.
func recordCalls(t *testing.T) string {
	t.Helper()
	testenv.Need(t, "perf", "gcc")
	dir := t.TempDir()
	program := filepath.Join(dir, "calls")
	path := filepath.Join(dir, "my run.data")
	testenv.Output(t, exec.Command("gcc", "-O0", "-g", "-fno-omit-frame-pointer",
		"-o", program, "testdata/profiles/calls.c"))
	record := exec.Command("perf", "record", "-q", "-N", "-e", "cpu-clock:u", "-F", "2000", "-g",
		"-o", path, program, "1000000")
	output, err := record.CombinedOutput()
	if err != nil {
		t.Skipf("perf cannot record here: %v: %s", err, output)
	}
	return path
}

func TestPerfDataAgreesWithPerfReport(t *testing.T) {
	path := recordCalls(t)
	report := func(args ...string) string {
		common := []string{"report", "-i", path, "--stdio", "-g", "none", "--no-inline"}
		return testenv.Output(t, exec.Command("perf", append(common, args...)...))
	}
	want := reported(t, report("--no-children", "-F", "period,sym"), perfSelf)
	script := testenv.Output(t, exec.Command("perf", "script", "--no-inline", "-i", path))
	for name, input := range map[string]io.Reader{
		"a file":         open(t, path),
		"a gzipped pipe": strings.NewReader(gzipped(fileText(t, path))),
		"a gzipped file": open(t, testenv.WriteFile(t, "perf.data.gz", gzipped(fileText(t, path)))),
		"its text":       strings.NewReader(script),
	} {
		expectEqual(t, name, want, costsOf(t, input, counts.Options{}, "cpu-clock", nanoseconds))
	}
	expectChildren(t, report("--children", "-s", "sym"), open(t, path), totalCost(want))

	// All of leaf is on line 8.
	lines := read(t, fileText(t, path), counts.Options{By: []string{"function", "line"}})
	for _, s := range lines {
		if s.Label("function") == "leaf" && (s.Label("line") != "8" || filepath.Base(s.Label("file")) != "calls.c") {
			t.Errorf("leaf has the labels %v", s.Labels)
		}
	}
}

func TestUnreadablePerfData(t *testing.T) {
	whole := fileText(t, recordCalls(t))
	middle := len(whole) / 4
	expectError := func(input, want string) {
		t.Helper()
		_, _, err := readAll(strings.NewReader(input), counts.Options{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	expectError(whole[:20], "cut off in its header")
	expectError(whole[:middle], "the perf.data file is cut off")
	expectError(whole[:middle]+strings.Repeat("\x00", 1000)+whole[middle+1000:], "perf script cannot read the file")
	t.Setenv("PATH", t.TempDir())
	expectError(whole, "needs the program perf")
}

func TestPprofAgreesWithGoToolPprof(t *testing.T) {
	testenv.Need(t, "go")
	const number = `[\d.]+(?:ns|B)? +\S+%`
	const cost = `(?P<cost>\d+)(?:ns|B)? +\S+%`
	const function = ` +(?P<function>\S+)(?: \(.*inline\))?$`
	for _, c := range []struct {
		file, event, unit string
		scale             float64
	}{
		{file: "go-cpu.pb.gz", event: "cpu", unit: "ns", scale: nanoseconds},
		{file: "go-heap.pb.gz", event: "alloc_space", unit: "B", scale: 1},
	} {
		path := filepath.Join("testdata/profiles", c.file)
		top := testenv.Output(t, exec.Command("go", "tool", "pprof", "-symbolize=none", "-nodefraction=0", "-top",
			"-sample_index="+c.event, "-unit="+c.unit, path))
		expectEqual(t, c.file, reported(t, top, `^ *`+cost+` +\S+% +`+number+function),
			costsOf(t, open(t, path), counts.Options{}, c.event, c.scale))
		expectEqual(t, c.file+", inclusive", reported(t, top, `^ *`+number+` +\S+% +`+cost+function),
			costsOf(t, open(t, path), counts.Options{Inclusive: true}, c.event, c.scale))
	}
}

// Only the program's own functions are compared, and none in a cycle. callgrind_annotate counts
// recursive calls again, and gives code that was inlined from another file a second row.
func TestCallsAgreeWithCallgrindAnnotate(t *testing.T) {
	testenv.Need(t, "callgrind_annotate")
	const path = "testdata/valgrind/cg-work.callgrind"
	const function = `\S*seed\.c:(?P<function>\w+)(?: |$)`
	annotate := func(option string) string {
		return testenv.Output(t, exec.Command("callgrind_annotate",
			"--threshold=100", "--auto=no", "--show=Ir", "--show-percs=no", option, path))
	}
	want := reported(t, annotate("--inclusive=yes"), `^ *(?P<cost>[\d,]+) +`+function)
	got := costsOf(t, open(t, path), counts.Options{Inclusive: true}, "Ir", 1)
	maps.DeleteFunc(got, func(function string, _ float64) bool { return want[function] == 0 })
	expectEqual(t, "inclusive", want, got)
	if len(want) < 7 {
		t.Errorf("only %v were compared", want)
	}

	for block := range strings.SplitSeq(annotate("--tree=calling"), "\n\n") {
		if regexp.MustCompile(`\* +\S+:work\b`).MatchString(block) {
			want = reported(t, block, `^ *(?P<cost>[\d,]+) +> +\S+:(?P<function>\w+) `)
		}
	}
	expectEqual(t, "callees", want, costsOf(t, open(t, path), counts.Options{Callees: "work"}, "Ir", 1))
}
