package compare_test

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/compare"
	"example.com/metricc.git/internal/testenv"
)

// A perf writes what perf stat -r prints for a simulated program.
type perf struct {
	runs       int
	lastRun    bool // it prints the last run's counts, as 6.1 does
	separated  bool // -x
	defaultSet bool // it counts task-clock too, and so prints rates
}

func (p perf) String() string {
	return fmt.Sprintf("last run %-5v  -x %-5v  default set %-5v  -r %-2d",
		p.lastRun, p.separated, p.defaultSet, p.runs)
}

// A series is the counts of one event over the runs.
type series struct{ last, mean, stdErr float64 }

// draw makes counts whose mean has about the given relative standard error.
func (p perf) draw(random *rand.Rand, center, relativeError float64) series {
	n := float64(p.runs)
	var last, sum, squares float64
	for range p.runs {
		last = center * (1 + relativeError*math.Sqrt(n)*random.NormFloat64())
		sum += last
		squares += (last - center) * (last - center)
	}
	mean := sum / n
	variance := (squares - n*(mean-center)*(mean-center)) / (n - 1)
	return series{last: last, mean: mean, stdErr: math.Sqrt(variance / n)}
}

func (p perf) shown(s series) float64 {
	if p.lastRun {
		return s.last
	}
	return s.mean
}

// output simulates the runs of a program whose cost is scale times the usual. The events vary independently,
// which is the worst case, as the clock then says nothing of how far the other counts are from their means.
// In every version a metric divides the printed count by a mean, and -x has the run time of the last run.
func (p perf) output(random *rand.Rand, scale, relativeError float64) string {
	clock := p.draw(random, 1000*scale, relativeError) // milliseconds
	cycles := p.draw(random, 3e9*scale, relativeError)
	instructions := p.draw(random, 4e9, relativeError/2)

	var out strings.Builder
	row := func(s series, unit, event, metric, label string) {
		count := fmt.Sprintf("%.0f", p.shown(s))
		if unit != "" {
			count = fmt.Sprintf("%.2f", p.shown(s))
		}
		percent := 100 * s.stdErr / p.shown(s)
		switch {
		case p.separated:
			fmt.Fprintf(&out, "%s,%s,%s,%.2f%%,%.0f,100.00,%s,%s\n",
				count, unit, event, percent, clock.last*1e6, metric, label)
		case metric == "":
			fmt.Fprintf(&out, "%18s %-4s %-32s %36s( +-%6.2f%% )\n", count, unit, event, "", percent)
		default:
			fmt.Fprintf(&out, "%18s %-4s %-32s # %8s %-24s ( +-%6.2f%% )\n", count, unit, event, metric, label, percent)
		}
	}
	if p.defaultSet {
		row(clock, "msec", "task-clock", fmt.Sprintf("%.3f", p.shown(clock)/clock.mean), "CPUs utilized")
		row(cycles, "", "cycles", fmt.Sprintf("%.3f", p.shown(cycles)/clock.mean/1e6), "GHz")
	} else {
		row(cycles, "", "cycles", "", "")
	}
	row(instructions, "", "instructions", fmt.Sprintf("%.2f", p.shown(instructions)/cycles.mean), "insn per cycle")
	if p.defaultSet {
		branches := p.draw(random, 8e8, relativeError/2)
		row(branches, "", "branches", fmt.Sprintf("%.3f", p.shown(branches)/clock.mean/1e3), "M/sec")
	}
	if p.separated {
		return out.String()
	}
	return fmt.Sprintf("\n Performance counter stats for 'x' (%d runs):\n\n%s\n %.5f +- %.5f seconds time elapsed\n",
		p.runs, out.String(), clock.mean/1e3, clock.stdErr/1e3)
}

// A filePair is two files to compare, which are written again for each comparison.
type filePair struct{ old, new string }

func newFilePair(t *testing.T) filePair {
	t.Helper()
	return filePair{old: testenv.WriteFile(t, "old", ""), new: testenv.WriteFile(t, "new", "")}
}

// changes compares two outputs of perf.
func (f filePair) changes(t *testing.T, before, after string, metrics ...string) []analysis.Change {
	t.Helper()
	err := errors.Join(os.WriteFile(f.old, []byte(before), 0o600), os.WriteFile(f.new, []byte(after), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	spec := compare.Spec{Old: f.old, New: f.new}
	spec.Source.Format = "perf" // recognition would take half of a simulation's time
	spec.Select.Metrics = metrics
	spec.Source.Catalog.Name = "testdata/repeats.toml"
	spec.Source.Remark = func(string) {}
	return testenv.Must(compare.Run(spec))(t).Comparison.Pairs.At(0).Changes
}

// alarms returns, in percent, how often a change in the cycles and one in the CPU time is significant.
func (p perf) alarms(t *testing.T, trials int, scale, relativeError float64) (cycles, clock float64) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, uint64(p.runs)))
	files := newFilePair(t)
	metrics := []string{"cost"}
	if p.defaultSet {
		metrics = append(metrics, "seconds")
	}
	for range trials {
		before := p.output(random, 1, relativeError)
		after := p.output(random, scale, relativeError)
		changes := files.changes(t, before, after, metrics...)
		if changes[0].Significant {
			cycles += 100 / float64(trials)
		}
		if p.defaultSet && changes[1].Significant {
			clock += 100 / float64(trials)
		}
	}
	return cycles, clock
}

func everyPerf(runs int) []perf {
	var all []perf
	for _, lastRun := range []bool{false, true} {
		for _, separated := range []bool{false, true} {
			for _, defaultSet := range []bool{true, false} {
				all = append(all, perf{runs: runs, lastRun: lastRun, separated: separated, defaultSet: defaultSet})
			}
		}
	}
	return all
}

var trials = flag.Int("trials", 200, "comparisons for each kind of perf output in the simulations")

func TestFalseAlarmsStayNearFivePercent(t *testing.T) {
	const most = 8
	for _, runs := range []int{3, 5, 10} {
		for _, p := range everyPerf(runs) {
			cycles, clock := p.alarms(t, *trials, 1, 0.01)
			t.Logf("%v: %.1f%% in cycles, %.1f%% in CPU time", p, cycles, clock)
			if cycles > most || clock > most {
				t.Errorf("%v: over %d%% of the comparisons are false alarms", p, most)
			}
		}
	}
}

func TestClearRegressionsAreFound(t *testing.T) {
	const least = 90
	for _, c := range []struct {
		runs                 int
		scale, relativeError float64
	}{
		{runs: 3, scale: 1.3, relativeError: 0.01},
		{runs: 10, scale: 1.1, relativeError: 0.005},
	} {
		for _, p := range everyPerf(c.runs) {
			found, _ := p.alarms(t, *trials/2, c.scale, c.relativeError)
			t.Logf("%v: %.1f%% found", p, found)
			if found < least {
				t.Errorf("%v: under %d%% of the regressions are found", p, least)
			}
		}
	}
}

// The values of t are those of a table of Student's distribution.
func TestPValuesAreStudents(t *testing.T) {
	elapsed := func(runs string, seconds, stdErr float64) string {
		return fmt.Sprintf("Performance counter stats for 'x'%s:\n1 cycles\n%f +- %f seconds time elapsed\n",
			runs, seconds, stdErr)
	}
	separated := func(cycles float64) string { return fmt.Sprintf("%f,,cycles,%f%%,9,100.00,,\n", cycles, 100/cycles) }
	for _, c := range []struct {
		name, metric, before, after string
		p                           float64
	}{
		{
			name: "4 degrees of freedom", metric: "elapsed", p: 0.05,
			before: elapsed(" (3 runs)", 100, 1), after: elapsed(" (3 runs)", 100+2.776*math.Sqrt2, 1),
		},
		{
			name: "18 degrees of freedom", metric: "elapsed", p: 0.01,
			before: elapsed(" (10 runs)", 100, 1), after: elapsed(" (10 runs)", 100-2.878*math.Sqrt2, 1),
		},
		{
			name: "one side does not vary, so 4 degrees", metric: "elapsed", p: 0.10,
			before: elapsed(" (5 runs)", 100, 0), after: elapsed(" (5 runs)", 102.132, 1),
		},
		{
			name: "perhaps the last of an unknown number of runs", metric: "cost", p: 0.05,
			before: separated(100), after: separated(100 + 2.776*math.Sqrt2*math.Sqrt(6)),
		},
	} {
		got := newFilePair(t).changes(t, c.before, c.after, c.metric)[0].P
		if !(math.Abs(got-c.p) < 1e-4) {
			t.Errorf("%s: p = %v, want %v", c.name, got, c.p)
		}
	}

	// A single run that is two of its own standard deviations from the mean of nine is no evidence.
	single := newFilePair(t).changes(t, elapsed("", 106, 0), elapsed(" (9 runs)", 100, 1), "elapsed")[0]
	if single.Verdict != analysis.Noise {
		t.Errorf("one run against nine: got %q with p = %v", single.Verdict, single.P)
	}
}
