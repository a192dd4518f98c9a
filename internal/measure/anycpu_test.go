package measure

import (
	"strings"
	"testing"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/testenv"
)

func TestAdviceOnEncodingsWithoutCPUs(t *testing.T) {
	const head = "format = 1\nname = \"own\"\nversion = \"1.0.0\"\n"
	const body = "[pmu]\nspell = \"terms\"\n[event.a]\nencoding = \"event=0x3c\"\n[metric.twice]\nexpr = \"2 * a\"\n"
	for cpus, want := range map[string]bool{"": true, "cpus = [{ vendor = \"GenuineIntel\" }]\n": false} {
		cat := testenv.Must(catalog.LoadFile(testenv.WriteFile(t, "own.toml", head+cpus+body)))(t)
		request := Request{Catalog: cat}
		counting := testenv.Must(Count(request))(t)
		advice := strings.Join(advise(counting, &request, false), "\n")
		if strings.Contains(advice, "names no processor") != want {
			t.Errorf("with %q, the advice is %q", cpus, advice)
		}
	}
}

// Each kind of core has its own counters, so one group on each is not multiplexed.
func TestTheSummaryOfAPlan(t *testing.T) {
	cat := testenv.Must(catalog.Builtin("alderlake"))(t)
	for metric, want := range map[string]string{
		"ipc":           "2 events in 2 groups give 1 metric",
		"duration_time": "1 event gives 1 metric",
	} {
		request := Request{Catalog: cat, Options: catalog.Options{Metrics: []string{metric}}}
		got := summarize(testenv.Must(Count(request))(t), false)
		if got != want {
			t.Errorf("%s: got %q, want %q", metric, got, want)
		}
	}
}
