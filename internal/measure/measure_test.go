package measure_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/metricc.git/internal/measure"
	"example.com/metricc.git/internal/testenv"
)

const small = "../testenv/testdata/small.toml"

func specFor(path string, metrics ...string) measure.Spec {
	var spec measure.Spec
	spec.Source.Catalog.Name = path
	spec.Source.Remark = func(string) {}
	spec.Select.Metrics = metrics
	return spec
}

func plan(t *testing.T, spec measure.Spec) *measure.Result {
	t.Helper()
	result, ok, err := measure.Plan(spec)
	if !ok || err != nil {
		t.Fatalf("ok is %t, with the error %v", ok, err)
	}
	return result
}

// The catalog has three counters. One is left for the NMI watchdog, and each of these metrics takes the other two.
func TestPerfCommands(t *testing.T) {
	const perf = "perf stat -x, -o counts.csv "
	for perGroup, want := range map[bool][]string{
		false: {perf + "-e '{loads,stores}' -e '{ticks,work}' -- ./your-program"},
		true:  {perf + "-e '{loads,stores}' -- ./your-program", perf + "--append -e '{ticks,work}' -- ./your-program"},
	} {
		spec := specFor(small, "rate", "accesses")
		spec.PerGroup = perGroup
		diff := cmp.Diff(want, plan(t, spec).Commands)
		if diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}

func TestTheWorkloadIsQuotedForAShell(t *testing.T) {
	spec := specFor(small, "rate")
	spec.Workload = []string{"./run", "--n=3", "", "a b", "it's", "$HOME"}
	got := plan(t, spec).Text(0)
	if !strings.HasSuffix(got, ` -- ./run --n=3 '' 'a b' 'it'\''s' '$HOME'`+"\n") {
		t.Errorf("got %s", got)
	}
}

func TestANamedMetricThatCannotBePlannedFails(t *testing.T) {
	const text = "format = 1\nname = 'a'\nversion = '1.0.0'\n[event.e]\n[event.old]\ninput_only = true\n" +
		"[metric.fine]\nexpr = 'e'\n[metric.lost]\nexpr = 'old'\n"
	spec := specFor(testenv.WriteFile(t, "a.toml", text), "fine", "lost")
	said := ""
	spec.Source.Remark = func(text string) { said += text }
	result, ok, err := measure.Plan(spec)
	if ok || err != nil || !slices.Equal(result.Metrics, []string{"fine"}) || !strings.Contains(said, "plan lost") {
		t.Errorf("got %+v, %t and %v, with the remarks %q", result, ok, err, said)
	}
}

// At first, d gives two metrics for one event. The events a, b and c give three, but that is one for each event.
func TestTheSurveyPicksTheMostMetricsForEachEvent(t *testing.T) {
	const text = `format = 1
name = "survey"
version = "1.0.0"
event = { given = {}, a = {}, b = {}, c = {}, d = {} }
[metric]
has = { expr = "2 * given" }
sum = { expr = "a + b + c" }
product = { expr = "a * b * c" }
mixed = { expr = "a * b + c" }
twice = { expr = "2 * d" }
ratio = { expr = "d / given" }
all = { expr = "a + b + c + d" }
`
	spec := specFor(testenv.WriteFile(t, "survey.toml", text))
	spec.Source.Counts = []string{"given=1"}
	result := plan(t, spec)
	want := []measure.Unlock{
		{Events: []string{"d"}, Metrics: []string{"twice", "ratio"}},
		{Events: []string{"a", "b", "c"}, Metrics: []string{"sum", "product", "mixed", "all"}},
	}
	diff := cmp.Diff(want, result.Unlock)
	if diff != "" || !slices.Equal(result.Available, []string{"has"}) {
		t.Errorf("%q are available; further events (-want +got):\n%s", result.Available, diff)
	}
}
