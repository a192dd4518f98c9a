package metricc_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	metricc "example.com/metricc.git"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/testenv"
)

// A statRow is what benchstat says of one benchmark in one unit, if both sides have it.
type statRow struct {
	old, new float64 // the medians
	p        string  // with three decimals
}

// A statKey names a row by its benchmark and our metric.
type statKey struct{ benchmark, metric string }

// benchstat is the path of the real program, at the version in go.mod.
type benchstat string

func buildBenchstat(t *testing.T) benchstat {
	testenv.Need(t, "go")
	program := filepath.Join(t.TempDir(), "benchstat.exe")
	testenv.Output(t, exec.Command("go", "build", "-o", program, "golang.org/x/perf/cmd/benchstat"))
	return benchstat(program)
}

func (b benchstat) compare(t *testing.T, args ...string) map[statKey]statRow {
	t.Helper()
	metrics := map[string]string{"sec/op": "time_per_op", "B/op": "bytes_per_op", "passes/op": "passes_per_op"}
	cmd := exec.Command(string(b), append([]string{"-format", "csv"}, args...)...)
	reader := csv.NewReader(bytes.NewReader(testenv.Must(cmd.Output())(t)))
	reader.FieldsPerRecord = -1
	rows := map[statKey]statRow{}
	metric := ""
	for _, cells := range testenv.Must(reader.ReadAll())(t) {
		const width = 7 // the name, a median and an interval for each side, the change and the test
		switch {
		case len(cells) < width:
		case cells[2] == "CI":
			metric = metrics[cells[1]]
		case metric != "" && strings.HasPrefix(cells[6], "p="):
			rows[statKey{benchmark: cells[0], metric: metric}] = statRow{
				old: testenv.Must(strconv.ParseFloat(cells[1], 64))(t),
				new: testenv.Must(strconv.ParseFloat(cells[3], 64))(t),
				p:   strings.TrimPrefix(strings.Fields(cells[6])[0], "p="),
			}
		}
	}
	return rows
}

// randomSuite returns benchmarks with 4 to 60 runs, so both the exact and the approximate
// test are used. Many values tie, and each run has its own number of iterations.
func randomSuite(t *testing.T, seed uint64) string {
	random := rand.New(rand.NewPCG(seed, 0))
	var text strings.Builder
	for benchmark := range 60 {
		levels := 3 + 20*(benchmark%4)
		shift := random.IntN(levels)
		for range 4 + random.IntN(1+benchmark*benchmark/62) {
			time := 0.3733 + 0.0001*float64(shift+random.IntN(levels))
			fmt.Fprintf(&text, "BenchmarkB%d-8\t%d\t%.4f ns/op\t%d B/op\t0.%d passes/op\n",
				benchmark, 1+random.IntN(1e9), time, random.IntN(levels), 1+random.IntN(9))
		}
	}
	return testenv.WriteFile(t, "suite.txt", text.String())
}

func diffOf(t *testing.T, oldPath, newPath string, format metricc.Format) *metricc.Comparison {
	t.Helper()
	opts := &metricc.Options{Output: metricc.Output{Format: format}}
	return testenv.Must(metricc.Diff(metricc.Input{Name: oldPath}, metricc.Input{Name: newPath}, opts))(t)
}

func expectEqualStatistics(t *testing.T, comparison *metricc.Comparison, want map[statKey]statRow) {
	t.Helper()
	isNear := func(a, b float64) bool { return math.Abs(a-b) <= 1e-13*math.Abs(b) }
	checked := 0
	for change := range comparison.Changes() {
		key := statKey{benchmark: label.Value(change.Labels, label.Benchmark), metric: change.Metric}
		row, isCompared := want[key]
		if !isCompared {
			continue
		}
		checked++
		if !isNear(change.Old.Value, row.old) || !isNear(change.New.Value, row.new) {
			t.Errorf("%v: the medians are %v and %v, and benchstat has %+v",
				key, change.Old.Value, change.New.Value, row)
		}
		// If no run differs from its fellows, we make no test. With many ties, benchstat's p can exceed 1.
		wantP := min(testenv.Must(strconv.ParseFloat(row.p, 64))(t), 1)
		isUntested := math.IsNaN(change.P) && change.Verdict != metricc.Noise
		if !isUntested && fmt.Sprintf("%.3f", change.P) != fmt.Sprintf("%.3f", wantP) {
			t.Errorf("%v: p is %v, and benchstat has %s", key, change.P, row.p)
		}
	}
	if checked == 0 || checked != len(want) {
		t.Errorf("%d of benchstat's %d rows were compared", checked, len(want))
	}
}

func TestMediansAndPValuesEqualBenchstats(t *testing.T) {
	program := buildBenchstat(t)
	oldPath := randomSuite(t, 1)
	newPath := randomSuite(t, 2)
	comparison := diffOf(t, oldPath, newPath, metricc.Benchfmt)

	t.Run("on the same files", func(t *testing.T) {
		expectEqualStatistics(t, comparison, program.compare(t, oldPath, newPath))
	})
	t.Run("on what eval writes", func(t *testing.T) {
		rewritten := func(path string) string {
			var out strings.Builder
			opts := &metricc.Options{Output: metricc.Output{Format: metricc.Benchfmt}}
			testenv.Must(metricc.Eval(&out, []metricc.Input{{Name: path}}, opts))(t)
			return testenv.WriteFile(t, "out.txt", out.String())
		}
		expectEqualStatistics(t, comparison, program.compare(t, rewritten(oldPath), rewritten(newPath)))
	})
	t.Run("on what diff writes", func(t *testing.T) {
		var out strings.Builder
		if err := comparison.Write(&out); err != nil {
			t.Fatal(err)
		}
		both := testenv.WriteFile(t, "both.txt", out.String())
		expectEqualStatistics(t, comparison, program.compare(t, "-col", "side", both))
	})
	for folder, names := range map[string][2]string{
		"own":    {"old/go.txt", "new/go.txt"},
		"public": {"benchstat-old.txt", "benchstat-new.txt"},
	} {
		t.Run("on the "+folder+" samples", func(t *testing.T) {
			dir := testenv.Shared(t, "samples/"+folder+"/suites")
			before := filepath.Join(dir, names[0])
			after := filepath.Join(dir, names[1])
			expectEqualStatistics(t, diffOf(t, before, after, metricc.Text), program.compare(t, before, after))
		})
	}
}
