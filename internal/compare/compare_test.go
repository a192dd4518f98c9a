package compare_test

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/compare"
	"example.com/metricc.git/internal/note"
	"example.com/metricc.git/internal/order"
	"example.com/metricc.git/internal/source"
	"example.com/metricc.git/internal/testenv"
)

// run compares two inputs in one metric, and returns the remarks too.
func run(t *testing.T, spec compare.Spec, metric, before, after string) (*compare.Outcome, string) {
	t.Helper()
	spec.Old = testenv.WriteFile(t, "old", before)
	spec.New = testenv.WriteFile(t, "new", after)
	spec.Select.Metrics = []string{metric}
	spec.Source.Catalog.Name = "../testenv/testdata/small.toml"
	remarks := ""
	spec.Source.Remark = func(text string) { remarks += text + "\n" }
	outcome := testenv.Must(compare.Run(spec))(t)
	return outcome, remarks
}

func changeIn(t *testing.T, metric, before, after string) analysis.Change {
	t.Helper()
	outcome, _ := run(t, compare.Spec{}, metric, before, after)
	return outcome.Comparison.Pairs.At(0).Changes[0]
}

func oneRun(ticks, work int) string { return fmt.Sprintf("ticks,work,misses\n%d,%d,0\n", ticks, work) }

// runsOf returns a run for each cost.
func runsOf(costs ...int) string {
	text := "run,ticks,misses\n"
	for i, cost := range costs {
		text += fmt.Sprintf("%d,%d,0\n", i+1, cost)
	}
	return text
}

func TestPercentAndVerdict(t *testing.T) {
	for _, c := range []struct {
		metric, before, after string
		percent               float64
		verdict               analysis.Verdict
	}{
		{"rate", oneRun(100, 200), oneRun(100, 250), 25, analysis.Better},
		{"rate", oneRun(100, 200), oneRun(100, 150), -25, analysis.Worse},
		{"rate", oneRun(100, 200), oneRun(50, 100), 0, analysis.Same},
		{"cost", oneRun(100, 1), oneRun(110, 1), 10, analysis.Worse},
		{"cost", oneRun(100, 1), oneRun(90, 1), -10, analysis.Better},
		{"cost", oneRun(0, 1), oneRun(90, 1), math.NaN(), analysis.Worse},
		{"gain", oneRun(100, 60), oneRun(100, 70), 25, analysis.Changed}, // from -40 up to -30
		{"rate", oneRun(0, 1), oneRun(1, 1), math.NaN(), ""},
	} {
		got := changeIn(t, c.metric, c.before, c.after)
		if !testenv.Near(got.Percent, c.percent, 1e-12) || got.Verdict != c.verdict || got.Tested() {
			t.Errorf("%+v: got %v%%, %q and p = %v", c, got.Percent, got.Verdict, got.P)
		}
	}
}

func TestASideIsTheMedianOfItsRuns(t *testing.T) {
	for _, c := range []struct {
		costs          []int
		median, spread float64
	}{
		{costs: []int{100}, median: 100, spread: math.NaN()},
		{costs: []int{190, 100, 90}, median: 100, spread: 90},
		{costs: []int{110, 40, 100}, median: 100, spread: 60},
		{costs: []int{110, 80, 130, 90}, median: 100, spread: 30},
	} {
		got := changeIn(t, "cost", runsOf(c.costs...), runsOf(1)).Old
		if got.Value != c.median || got.Runs != len(c.costs) || !testenv.Near(got.Spread, c.spread, 1e-12) {
			t.Errorf("%+v: got %v ±%v%% of %d runs", c, got.Value, got.Spread, got.Runs)
		}
	}
}

// The exact two-sided p of Mann and Whitney is twice the share of the C(m+n, m) rankings whose U is as small.
func TestRunsAreComparedByTheirRanks(t *testing.T) {
	for _, c := range []struct {
		before, after string
		p             float64
		verdict       analysis.Verdict
		fewRuns       bool
	}{
		{before: runsOf(1, 2, 3, 4), after: runsOf(5, 6, 7, 8), p: 2.0 / 70, verdict: analysis.Worse},
		{before: runsOf(1, 2, 3, 5), after: runsOf(4, 6, 7, 8), p: 4.0 / 70, verdict: analysis.Noise},
		{before: runsOf(1, 2, 3), after: runsOf(4, 5, 6), p: 2.0 / 20, verdict: analysis.Noise, fewRuns: true},
		{before: runsOf(1), after: runsOf(2, 3, 4, 5, 6, 7), p: 2.0 / 7, verdict: analysis.Noise, fewRuns: true},
		{before: runsOf(5, 5), after: runsOf(4, 4), p: math.NaN(), verdict: analysis.Better},
	} {
		got := changeIn(t, "cost", c.before, c.after)
		fewRuns := note.Has(got.Notes, note.FewRuns)
		if !testenv.Near(got.P, c.p, 1e-12) || got.Verdict != c.verdict || fewRuns != c.fewRuns {
			t.Errorf("%+v: got p = %v, %q and %v", c, got.P, got.Verdict, got.Notes)
		}
	}
}

// pairsText gives the values of the labels, the presence and both values of each pair.
func pairsText(outcome *compare.Outcome) string {
	var pairs []string
	for pair := range outcome.Comparison.Pairs.All() {
		name := ""
		for _, l := range pair.Labels {
			name += l.Value
		}
		change := pair.Changes[0]
		pairs = append(pairs, fmt.Sprintf("%s %s %v>%v", name, pair.Presence, change.Old.Value, change.New.Value))
	}
	return strings.Join(pairs, ", ")
}

func TestPairsAreMatchedByTheirLabelsInAnyOrder(t *testing.T) {
	const before = "host,name,ticks,work\na,x,1,2\na,y,1,4\nb,x,1,7\n"
	const after = "Name,host,work,ticks\ny,b,9,1\ny,a,8,1\nx,a,3,1\n"
	outcome, _ := run(t, compare.Spec{}, "rate", before, after)
	got := pairsText(outcome)
	const want = "ay both 4>8, ax both 2>3, bx removed 7>NaN, yb added NaN>9"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestCountsAreOrderedByAmountAndRatiosByPercent(t *testing.T) {
	const before = "name,ticks,work\nsmall,1,10\nlarge,1,1000\n"
	const after = "name,ticks,work\nsmall,1,20\nlarge,1,900\n"
	for metric, want := range map[string]string{"work": "large both 1000>900", "rate": "small both 10>20"} {
		outcome, _ := run(t, compare.Spec{Order: order.Spec{Top: 1}}, metric, before, after)
		if pairsText(outcome) != want || outcome.Comparison.Footer.LeftOut != 1 {
			t.Errorf("%s: got %s and %+v, want %s", metric, pairsText(outcome), outcome.Comparison.Footer, want)
		}
	}
}

const (
	oldProfile = "events: ticks\nfn=kept\n1 50\nfn=gone\n1 30\nfn=grown\n1 20\n"
	newProfile = "events: ticks\nfn=kept\n1 50\nfn=fresh\n1 5\nfn=grown\n1 40\n"
)

func TestAFunctionThatAProfileLacksCostNothing(t *testing.T) {
	outcome, _ := run(t, compare.Spec{HideUnchanged: true}, "ticks", oldProfile, newProfile)
	const want = "gone removed 30>0, grown both 20>40, fresh added 0>5"
	if pairsText(outcome) != want {
		t.Errorf("got  %s\nwant %s", pairsText(outcome), want)
	}
	total := outcome.Comparison.Total.Changes[0]
	if total.Old.Value != 100 || total.New.Value != 95 {
		t.Errorf("the total goes from %v to %v", total.Old.Value, total.New.Value)
	}
}

func TestGates(t *testing.T) {
	const slower = "new.ticks > 1.1 * old.ticks"
	for _, c := range []struct {
		name, condition, before, after string
		by                             []string
		passes                         bool
	}{
		{name: "within the limit", condition: slower, before: runsOf(100), after: runsOf(109), passes: true},
		{name: "past the limit", condition: slower, before: runsOf(100), after: runsOf(111)},
		{name: "more than noise", condition: slower, before: runsOf(1, 2, 3, 4), after: runsOf(5, 6, 7, 8)},
		{name: "noise", condition: slower, before: runsOf(1, 3, 5, 7), after: runsOf(2, 4, 6, 8), passes: true},
		{name: "too few runs to know", condition: slower, before: runsOf(1, 3), after: runsOf(2, 4)},
		{name: "p", condition: "p.ticks < 0.02", before: runsOf(1, 2, 3, 4), after: runsOf(5, 6, 7, 8), passes: true},
		{name: "no p", condition: "p.ticks < 0.02", before: runsOf(1), after: runsOf(2)},
		{name: "the total of a profile", condition: slower, before: oldProfile, after: newProfile, passes: true},
		{name: "its functions", condition: slower, before: oldProfile, after: newProfile, by: []string{"function"}},
		{
			name: "different terms", condition: "new.accesses > old.accesses",
			before: "ticks,loads,stores\n1,5,5\n", after: "ticks,loads\n1,6\n",
		},
	} {
		spec := compare.Spec{FailIf: []string{c.condition}, Source: source.Spec{By: c.by}}
		outcome, remarks := run(t, spec, "ticks", c.before, c.after)
		passed := outcome.Failures == nil
		if passed != c.passes {
			t.Errorf("%s: passed is %t: %s%s", c.name, passed, remarks, outcome.Failures)
		}
	}
}

func TestAMetricWithoutValuesIsRemarked(t *testing.T) {
	outcome, remarks := run(t, compare.Spec{}, "rate", oneRun(1, 1), oneRun(0, 1))
	if outcome.HasValues || !strings.Contains(remarks, "rate") {
		t.Errorf("HasValues is %t, with the remarks %q", outcome.HasValues, remarks)
	}
}

func TestFoldersNameTheFirstUnknownParamEachTime(t *testing.T) {
	folder := filepath.Dir(testenv.WriteFile(t, "a.csv", oneRun(1, 1)))
	spec := compare.Spec{Old: folder, New: folder}
	spec.Source.Catalog.Name = "../testenv/testdata/small.toml"
	spec.Source.Remark = func(string) {}
	spec.Select.Params = map[string]float64{"dd": 1, "cc": 1, "bb": 1, "aa": 1}
	for range 20 { // the order of a map varies
		_, err := compare.Run(spec)
		if err == nil || !strings.Contains(err.Error(), `"aa"`) {
			t.Fatalf("got %v", err)
		}
	}
}

// The exact p-value is twice the chance that the two low values both go to the side of four runs.
// Of the C(12, 4) = 495 ways to pick that side, C(10, 2) = 45 have both, so p = 90/495.
func TestARoughPValueIsLabelled(t *testing.T) {
	steady := runsOf(12, 12, 12, 12, 12, 12, 12, 12)
	lower := runsOf(10, 11, 12, 12)
	fall := changeIn(t, "cost", steady, lower)
	if !fall.Significant || len(fall.Notes) != 1 || !strings.Contains(fall.Notes[0].Message, "gives p=0.182") {
		t.Errorf("the fall has p=%v and the notes %v", fall.P, fall.Notes)
	}
	rise := changeIn(t, "cost", lower, steady)
	if !testenv.Near(rise.P, 90.0/495, 1e-12) || rise.Notes != nil {
		t.Errorf("the rise has p=%v and the notes %v", rise.P, rise.Notes)
	}
}
