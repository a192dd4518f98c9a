package importer_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/importer"
	"example.com/metricc.git/internal/testenv"
)

func load(text string) (*catalog.Catalog, error) {
	return catalog.Load(fstest.MapFS{"i.toml": {Data: []byte(text)}}, "i.toml")
}

// imported converts definitions, and requires that the result passes a strict check.
func imported(t testing.TB, kind string, paths ...string) (*catalog.Catalog, *importer.Result) {
	t.Helper()
	result := testenv.Must(importer.Import(kind, paths, ""))(t)
	cat := testenv.Must(load(result.TOML))(t)
	if diagnostics := cat.Check(nil).Diagnostics; diagnostics != nil {
		t.Errorf("%s: %v", paths, diagnostics)
	}
	return cat, result
}

func evaluate(t testing.TB, cat *catalog.Catalog, counts, params map[string]float64) map[string]catalog.Result {
	t.Helper()
	var columns []string
	var reading catalog.Reading
	for name, count := range counts {
		columns, reading.Counts = append(columns, name), append(reading.Counts, count)
	}
	program := testenv.Must(cat.Compile(columns, &catalog.Options{Params: params}))(t)
	results, report := map[string]catalog.Result{}, program.Report(reading)
	for i, metric := range program.Metrics() {
		results[metric.Name] = report.Results[i]
	}
	return results
}

// The definitions in testdata are made up, in each vendor's format.
func TestDialects(t *testing.T) {
	type values = map[string]float64
	for _, c := range []struct {
		kind, path           string
		counts, params, want values
		flagged, skipped     string
	}{
		{
			"intel", "intel", values{"cycles": 1000, "ref-cycles": 500, "r1a1": 100, "cpu/stalls.any,cmask=2/k": 30, "duration_time": 10, "UNC_X:one_unit": 4},
			values{"SYSTEM_TSC_FREQ": 2e9},
			values{"Stalled": 10, "Deep": 3, "hertz": 4, "Ticks": 4, "Costly": 650, "per_unit": 25, "Dead": 100},
			"Deep Stalled", "Broken: the formula uses z",
		},
		{
			"perf", "arch/vendor/chip", values{"cycles": 200, "cpu/stalls,cmask=0x1/": 50, "topdown-fe-bound": 20, "cpu_core/ops/": 6, "cpu_atom/ops/": 8, "hv_24x7/PM_X/": 3},
			values{"slots": 4, "cpuid_0x1": 0, "source_count_cycles": 2},
			values{"front": 10, "deep": 25, "twice_front": 0.2, "standard": 50, "ratio": math.NaN(), "choice": 1, "a_b_c": 100, "ops": 6, "ops_atom": 8, "chips": 12},
			"deep front", "modulo: the language has no operator %|after_modulo: it uses modulo|there: it uses loop|loop: it refers to itself",
		},
		{"arm", "arm.json", values{"cycles": 100, "r3d": 200}, nil, values{"stalled": 50, "stalled_share": 200}, "", "shifted: the language has no operator <<"},
		{
			"likwid", "likwid", values{"CYCLES": 8, "READS": 1e6, "READS [MBOX1]": 5, "STALLS:EDGEDETECT": 2, "duration_time": 2}, values{"inverseClock": 0.5},
			values{"Runtime_RDTSC": 2, "Runtime_unhalted": 4, "Bandwidth": 32, "Second_channel": 5, "Stall_count": 2, "Stall_count_OTHER": 8},
			"", "MEM.txt:15: Spaced (PMC0 +: the line is not|MEM.txt:16: Lacking: the formula uses PMC3",
		},
	} {
		cat, result := imported(t, c.kind, "testdata/"+c.path)
		results := evaluate(t, cat, c.counts, c.params)
		for name, want := range c.want {
			if got, ok := results[name]; !ok || !testenv.Near(got.Value, want, 1e-12) || got.Flagged != strings.Contains(" "+c.flagged+" ", " "+name+" ") {
				t.Errorf("%s: %s is %+v, want %v", c.kind, name, got, want)
			}
		}
		reasons := strings.Split(c.skipped, "|")
		for i, reason := range reasons {
			if len(result.Skipped) != len(reasons) || !strings.Contains(result.Skipped[i], reason) {
				t.Errorf("%s: skipped %q, want %q", c.kind, result.Skipped, reason)
			}
		}
		for _, m := range cat.Metrics() {
			if want := map[string]string{"Deep": "Stalled", "deep": "front", "stalled_share": "stalled"}[m.Name]; m.Parent != want {
				t.Errorf("%s: the parent of %s is %q, want %q", c.kind, m.Name, m.Parent, want)
			}
		}
		if !strings.Contains(result.TOML, "# Licence: ") || !strings.Contains(result.TOML, "# Not converted: ") {
			t.Errorf("%s: the header lacks the licence or what was left out", c.kind)
		}
	}
}

func TestPerfsClocksAndNamedEvents(t *testing.T) {
	cat, _ := imported(t, "perf", testenv.WriteFile(t, "m.json", `[
{"MetricName": "busy", "MetricExpr": "software@task\\-clock\\,name\\=task\\-clock@ / (1e9 * duration_time)"},
{"MetricName": "each_ns", "MetricExpr": "cpu@event\\=0x1\\,name\\=mine@ / cpu\\-clock"}]`))
	got := evaluate(t, cat, map[string]float64{"task-clock": 3, "cpu-clock": 0.5, "duration_time": 2, "mine": 1e9}, nil)
	if got["busy"].Value != 1.5 || got["each_ns"].Value != 2 {
		t.Errorf("got %+v, want 1.5 and 2", got)
	}
}

func TestBadAndForeignFiles(t *testing.T) {
	for _, c := range [][3]string{
		{"intel", "testdata/arm.json", "try import arm"}, {"arm", "testdata/intel/metrics.json", "try import intel"}, {"perf", "testdata/intel/metrics.json", "try import intel"},
		{"intel", "testdata/arch/vendor/chip/metrics.json", "try import perf"}, {"likwid", "testdata/arm.json", "try import arm"}, {"intel", "testdata/intel/events.json", `has "Metrics"`},
		{"perf", testenv.WriteFile(t, "x.json", "[\n{"), "x.json:2: not valid JSON"}, {"perf", testenv.WriteFile(t, "x.json", "[{}]"), "is not a file of Linux perf's"},
		{"papi", "testdata", "unknown kind"},
	} {
		if _, err := importer.Import(c[0], c[1:2], ""); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("import %s %s: got %v, want %q", c[0], c[1], err, c[2])
		}
	}
}

func TestBytesThatAreNotUTF8(t *testing.T) {
	group := "SHORT Caf\xe9\nEVENTSET\nPMC0 A\nPMC1 B\xe9\nMETRICS\nGr\xf6\xdfe PMC0*2\nOther PMC1\n\xff0\n"
	cat, result := imported(t, "likwid", testenv.WriteFile(t, "G.txt", group))
	if got := evaluate(t, cat, map[string]float64{"A": 3}, nil); len(got) != 1 || got["Gr_e"].Value != 6 {
		t.Errorf("got %+v, want Gr_e = 6 alone", got)
	}
	if len(result.Skipped) != 2 || !strings.Contains(strings.Join(result.Skipped, "\n"), "cannot name an event") {
		t.Errorf("skipped %q, want the metric over the unreadable event, and the last line", result.Skipped)
	}
}

// Whatever is imported must load.
func fuzzKind(f *testing.F, kind, seed string) {
	f.Add(testenv.Must(os.ReadFile(filepath.Join("testdata", seed)))(f))
	path := filepath.Join(f.TempDir(), "a", "b", "input")
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		if result, err := importer.Import(kind, []string{path}, ""); err == nil {
			if _, err := load(result.TOML); err != nil && !strings.Contains(err.Error(), "limit") {
				t.Errorf("%v\n%s", err, result.TOML)
			}
		}
	})
}

func FuzzIntel(f *testing.F)  { fuzzKind(f, "intel", "intel/metrics.json") }
func FuzzPerf(f *testing.F)   { fuzzKind(f, "perf", "arch/vendor/chip/metrics.json") }
func FuzzArm(f *testing.F)    { fuzzKind(f, "arm", "arm.json") }
func FuzzLikwid(f *testing.F) { fuzzKind(f, "likwid", "likwid/MEM.txt") }
