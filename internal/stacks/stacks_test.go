package stacks_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/pprof/profile"

	metricc "example.com/metricc.git"
	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/testenv"
)

// In calls, shared has 90 instructions: 60 for left and 30 for right. CEst adds 10 cycles for a missed branch.
const calls = `# callgrind format
events: Ir Bcm
fl=prog.c
fn=main
1 5
cfn=left
calls=1 2
1 67 2
cfn=right
calls=1 3
1 30 1
fn=left
2 7
cfn=shared
calls=1 4
2 60 2
fn=right
cfn=shared
calls=1 4
3 30 1
fn=shared
4 90 3
totals: 102 3
`

// In sampled, leaf has 3 ms and 4 faults, and main has 1 ms of its own.
const sampled = `prog 7/7 2000000 cpu-clock:
	1000 leaf (/prog)
	2000 main (/prog)

prog 8/8 1000000 cpu-clock:
	1000 leaf (/prog)
	2000 main (/prog)

prog 7/7 1000000 cpu-clock:
	2000 main (/prog)

prog 7/7 4 page-faults:
	1000 leaf (/prog)
	2000 main (/prog)

`

func write(format metricc.Format, opts metricc.Options, inputs ...string) (output, remarks string, err error) {
	var named []metricc.Input
	for _, input := range inputs {
		named = append(named, metricc.Input{Name: "input", Reader: strings.NewReader(input)})
	}
	var out strings.Builder
	opts.Output.Format = format
	opts.Output.Remark = func(remark string) { remarks += remark + "\n" }
	_, err = metricc.Eval(&out, named, &opts)
	return out.String(), remarks, err
}

func metrics(names ...string) metricc.Options {
	return metricc.Options{Select: catalog.Options{Metrics: names}}
}

func formula(expr string) metricc.Options {
	return metricc.Options{Select: catalog.Options{Formulas: []catalog.Formula{{Name: "x", Expr: expr}}}}
}

func TestFolded(t *testing.T) {
	const hybrid = "p 1/1 5 cpu-clock: 10 f (/p)\n" +
		"p 1/1 7 cpu_core/cycles/: 10 f (/p)\np 1/1 9 cpu_atom/cycles/: 10 f (/p)\n"
	for name, c := range map[string]struct {
		inputs       []string
		opts         metricc.Options
		want, remark string
	}{
		"time is in nanoseconds, and threads are joined": {
			inputs: []string{sampled},
			opts:   metrics("cpu-clock"),
			want:   "main 1000000\nmain;leaf 3000000\n",
			remark: "cpu-clock in nanoseconds",
		},
		"a stack without cost is left out": {
			inputs: []string{sampled},
			opts:   metrics("page-faults"),
			want:   "main;leaf 4\n",
		},
		"arcs share out the cost": {
			inputs: []string{calls},
			opts:   formula("Ir + 10 * Bcm"),
			want:   "main 5\nmain;left 7\nmain;left;shared 80\nmain;right;shared 40\n",
			remark: "estimates",
		},
		"inputs are added": {
			inputs: []string{"a;b 1\n", "a;b 2\na 4\n"},
			want:   "a 4\na;b 3\n",
			remark: "2 profiles",
		},
		"small values get a smaller unit": {
			inputs: []string{"a;b 0.25\na 0.5\n"},
			want:   "a 500\na;b 250\n",
			remark: "1e-3",
		},
		"rounding keeps the total": {
			inputs: []string{"a;b 1000.4\na;c 1000.4\na;d 1000.2\n"},
			want:   "a;b 1000\na;c 1001\na;d 1000\n",
		},
		"names stay text": {
			inputs: []string{"# callgrind format\nevents: Ir\nfn=a;b\x1b\n1 2\nfn=#c\n1 3\ntotals: 5\n"},
			want:   "\\x23c 3\na:b\\x1b 2\n",
			remark: "semicolon",
		},
		"lines": {
			inputs: []string{"# callgrind format\nevents: Ir\nfl=p.c\nfn=f\n1 2\n2 3\ntotals: 5\n"},
			opts:   metricc.Options{By: []string{"line"}},
			want:   "f (p.c:1) 2\nf (p.c:2) 3\n",
		},
		"a cut profile is said to be so": {inputs: []string{"a;b 1\na;c"}, want: "a;b 1\n", remark: "cut off"},
		"kinds of core stay apart": {
			inputs: []string{hybrid},
			opts:   metrics("cycles"),
			want:   "cycles[cpu_atom];f 9\ncycles[cpu_core];f 7\n",
		},
		"kinds of core share their time": {inputs: []string{hybrid}, opts: metrics("cpu-clock"), want: "f 5\n"},
	} {
		got, remarks, err := write(metricc.Folded, c.opts, c.inputs...)
		if err != nil || got != c.want || !strings.Contains(remarks, c.remark) {
			t.Errorf("%s: got %v,\n%s%s\nwant %q and\n%s", name, err, got, remarks, c.remark, c.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, opts := range map[string]metricc.Options{
		"x does not add up over stacks": formula("Ir / (Bcm + 1) + 1"),
		"x does not add up":             formula("Ir * Bcm"),
		"room for one metric":           metrics("Ir", "Bcm"),
		"lacks":                         metrics("ipc"),
		"negative":                      formula("-Ir"),
		"64-bit":                        formula("Ir * 1e20"),
		"drop --inclusive and --top":    {Inclusive: true, Top: 3},
		"drop --where":                  {Where: []string{"function=main"}},
		"drop --fail-if":                {FailIf: []string{"Ir > 0"}},
		"drop --by file":                {By: []string{"file"}},
	} {
		got, _, err := write(metricc.Folded, opts, calls)
		if err == nil || got != "" || !strings.Contains(err.Error(), want) {
			t.Errorf("got %q and %v, want an error with %q", got, err, want)
		}
	}
	_, _, err := write(metricc.Folded, metricc.Options{}, "cycles,instructions\n1,2\n")
	if err == nil || !strings.Contains(err.Error(), "needs profiles") {
		t.Errorf("a table: %v", err)
	}
	got, _, err := write(metricc.Pprof, metricc.Options{Output: metricc.Output{Width: 80}}, calls)
	if err == nil || got != "" {
		t.Errorf("a terminal got %q and %v", got, err)
	}
}

// costs returns one metric of each function, as our own readers find it.
func costs(t *testing.T, input, metric string, inclusive bool) map[string]float64 {
	t.Helper()
	opts := metrics(metric)
	opts.By = []string{"function"}
	opts.Inclusive = inclusive
	output, _, err := write(metricc.JSON, opts, input)
	if err != nil {
		t.Fatal(err)
	}
	byFunction := map[string]float64{}
	for line := range strings.Lines(output) {
		var row struct {
			Labels  map[string]string
			Metrics map[string]struct{ Value float64 }
		}
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			t.Fatal(err)
		}
		if row.Metrics[metric].Value != 0 {
			byFunction[row.Labels["function"]] = row.Metrics[metric].Value
		}
	}
	return byFunction
}

func fixture(t *testing.T, name string) string {
	t.Helper()
	return string(testenv.Must(os.ReadFile(filepath.Join(testenv.Root(t), "counts/testdata", name)))(t))
}

func TestOurReadersFindTheSameCosts(t *testing.T) {
	for _, c := range []struct {
		input, metric, readAs string
		format                metricc.Format
		inclusive             bool
	}{
		{input: "valgrind/cg-nocompress.callgrind", metric: "CEst", format: metricc.Pprof, readAs: "CEst"},
		{input: "valgrind/cg-work.callgrind", metric: "CEst", format: metricc.Folded, readAs: "samples"},
		{input: "profiles/go-cpu.pb.gz", metric: "cpu", format: metricc.Pprof, readAs: "cpu"},
		{input: "profiles/go-cpu.pb.gz", metric: "cpu", format: metricc.Pprof, readAs: "cpu", inclusive: true},
		{input: "profiles/go-cpu.pb.gz", metric: "samples", format: metricc.Folded, readAs: "samples", inclusive: true},
		{input: "profiles/go-heap.pb.gz", metric: "alloc_space", format: metricc.Pprof, readAs: "alloc_space"},
	} {
		input := fixture(t, c.input)
		written, _, err := write(c.format, metrics(c.metric), input)
		if err != nil {
			t.Fatal(err)
		}
		want := costs(t, input, c.metric, c.inclusive)
		diff := cmp.Diff(want, costs(t, written, c.readAs, c.inclusive))
		if diff != "" || len(want) < 2 {
			t.Errorf("%+v: %s", c, diff)
		}
	}
}

func TestPprofHasUnitsAndInlinedFrames(t *testing.T) {
	const inlined = "p 7/7 5 cpu-clock:\n\t1000 small (inlined)\n\t1000 leaf (/prog)\n\t2000 main (/prog)\n\n"
	written, _, err := write(metricc.Pprof, metrics("cpu-clock", "page-faults"), inlined+sampled)
	if err != nil {
		t.Fatal(err)
	}
	p := testenv.Must(profile.Parse(bytes.NewBufferString(written)))(t)
	var got []string
	for _, sampleType := range p.SampleType {
		got = append(got, sampleType.Type+"/"+sampleType.Unit)
	}
	for _, line := range p.Sample[0].Location[0].Line {
		got = append(got, line.Function.Name)
	}
	got = append(got, p.DefaultSampleType)
	want := []string{"cpu-clock/nanoseconds", "page-faults/count", "small", "leaf", "cpu-clock"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestGoToolPprofFindsTheSameCosts(t *testing.T) {
	testenv.Need(t, "go")
	for input, rows := range map[string][]string{
		sampled: {`of 4ms total`, `^ *3ms .* 3ms .* leaf$`, `^ *1ms .* 4ms .* main$`},
		calls:   {`of 102\D`, `^ *90\D.* 90\D.* shared$`, `^ *7\D.* 67\D.* left$`, `^ *5\D.* 102\D.* main$`},
	} {
		opts := metrics("cpu-clock")
		if input == calls {
			opts = metrics("Ir", "Bcm")
		}
		written, _, err := write(metricc.Pprof, opts, input)
		if err != nil {
			t.Fatal(err)
		}
		got := testenv.Output(t, exec.Command("go", "tool", "pprof", "-top", testenv.WriteFile(t, "p.pb.gz", written)))
		for _, row := range rows {
			if !regexp.MustCompile("(?m)" + row).MatchString(got) {
				t.Errorf("%s is not in\n%s", row, got)
			}
		}
	}
}
