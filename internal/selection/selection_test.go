package selection_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/phrase/hint"
	"example.com/metricc.git/internal/selection"
	"example.com/metricc.git/internal/testenv"
)

func newSelection(t *testing.T, opts catalog.Options, lists ...[]string) *selection.Selection {
	t.Helper()
	cat := testenv.Must(catalog.LoadFile("../testenv/testdata/small.toml"))(t)
	return testenv.Must(selection.New(cat, &opts, lists))(t)
}

func namesOf(metrics []catalog.Metric) string {
	var names []string
	for _, metric := range metrics {
		names = append(names, metric.Name)
	}
	return strings.Join(names, " ")
}

var ticksAndWork = []string{"ticks", "work"}

func TestWhatIsShown(t *testing.T) {
	for _, c := range []struct {
		opts                    catalog.Options
		shown, lacking, leading string
	}{
		{shown: "gain rate accesses", lacking: "cost miss_pct stall", leading: "rate"},
		{opts: catalog.Options{Groups: []string{"speed"}}, shown: "gain rate", lacking: "cost", leading: "gain"},
		{opts: catalog.Options{Metrics: []string{"cost", "rate"}}, shown: "cost rate", leading: "cost"},
	} {
		s := newSelection(t, c.opts, ticksAndWork, []string{"loads"})
		leading := s.Leading(func(*catalog.Metric) bool { return true })
		if namesOf(s.Shown) != c.shown || namesOf(s.Lacking) != c.lacking || leading != c.leading {
			t.Errorf("%+v: shows %q, lacks %q, and %s leads", c, namesOf(s.Shown), namesOf(s.Lacking), leading)
		}
	}
}

func TestEveryListOfEventsGivesResultsInOneOrder(t *testing.T) {
	reversed := []string{"work", "ticks"}
	loads := []string{"loads"}
	s := newSelection(t, catalog.Options{}, ticksAndWork, reversed, loads)
	needed := testenv.Must(s.Need("ticks"))(t)
	evaluator := s.NewEvaluator()
	for _, c := range []struct {
		events []string
		counts []float64
		want   string
	}{
		{ticksAndWork, []float64{2, 8}, "[6 4 NaN] [false false true] 2"},
		{reversed, []float64{2, 8}, "[-6 0.25 NaN] [false false true] 8"},
		{loads, []float64{7}, "[NaN NaN 7] [true true false] NaN"},
	} {
		sample := &counts.Sample{Events: c.events, Reading: catalog.Reading{Counts: c.counts}}
		row := testenv.Must(evaluator.Evaluate(sample))(t)
		var values []float64
		for _, result := range row.Results {
			values = append(values, result.Value)
		}
		got := fmt.Sprint(values, row.Unbound, evaluator.Results()[needed].Value)
		if got != c.want {
			t.Errorf("%s: got %s, want %s", c.events, got, c.want)
		}
	}
}

func TestNeedFindsAShownMetric(t *testing.T) {
	s := newSelection(t, catalog.Options{}, ticksAndWork)
	index := testenv.Must(s.Need("rate"))(t)
	if index != 1 || len(s.Computed()) != 2 {
		t.Errorf("got index %d of %q", index, s.Computed())
	}
}

func TestAMetricIsShownInTheGroupThatWasAskedFor(t *testing.T) {
	s := newSelection(t, catalog.Options{Groups: []string{"cache"}}, []string{"ticks", "misses"})
	cost := s.Header().Metrics[0]
	if cost.Name != "cost" || cost.Groups[0] != "cache" {
		t.Errorf("%s is in %q", cost.Name, cost.Groups)
	}
}

func TestWhatIsLackingIsNamed(t *testing.T) {
	speed := catalog.Options{Groups: []string{"speed"}}
	stall := newSelection(t, catalog.Options{Metrics: []string{"stall"}}, []string{"misses"})
	for _, c := range []struct{ got, want string }{
		{newSelection(t, speed, ticksAndWork).LackingRemark(hint.Command{}), "cost needs misses"},
		{newSelection(t, catalog.Options{}, ticksAndWork).LackingRemark(hint.Command{}), "4 more metrics"},
		{newSelection(t, speed, []string{"misses"}).NothingComputable(), "the nearest, cost, lacks ticks"},
		{stall.Lacks(stall.Shown[0]), "a value for -p penalty"},
	} {
		if !strings.Contains(c.got, c.want) {
			t.Errorf("got %q, want %q in it", c.got, c.want)
		}
	}
}
