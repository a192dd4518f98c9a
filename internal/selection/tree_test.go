package selection_test

import (
	"slices"
	"strings"
	"testing"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/phrase/hint"
	"example.com/metricc.git/internal/selection"
	"example.com/metricc.git/internal/testenv"
)

func TestALevelKeepsHeadlineRatesAndPerfsNames(t *testing.T) {
	for _, c := range []struct {
		catalog, metric string
		isKept          bool
	}{
		{catalog: "neoverse-v2", metric: "llc_load_mpki", isKept: true}, // a node of level 4
		{catalog: "neoverse-v2", metric: "l2_cache_mpki"},
		{catalog: "alderlake", metric: "tma_fetch_latency", isKept: true},
		{catalog: "alderlake", metric: "tma_ifetch_latency", isKept: true}, // perf's level 2 has this name
		{catalog: "alderlake", metric: "tma_dram_bound"},
	} {
		cat := testenv.Must(catalog.Builtin(c.catalog))(t)
		testenv.Must(cat.Compile(nil, &catalog.Options{Metrics: []string{c.metric}}))(t) // the name exists
		request := selection.Request{Default: []string{"llc_load_mpki", "l2_cache_mpki", "tma_dram_bound"}, Level: 2}
		opts := testenv.Must(request.Expand(cat))(t)
		if slices.Contains(opts.Metrics, c.metric) != c.isKept {
			t.Errorf("%s: level 2 has %v; want %s in it: %t", c.catalog, opts.Metrics, c.metric, c.isKept)
		}
	}
}

func TestAParamIsOfferedOnlyIfItGivesAMetric(t *testing.T) {
	cat := testenv.Must(catalog.Parse("t.toml", []byte(`
format = 1
name = "t"
version = "1.0.0"
param.wide.default = true
event = {a = {}, b = {}, c = {}, d = {}}
bind.x = "wide ? a : b"
metric.branch.expr = "x / c"
metric.partly.expr = "wide ? a : optional(d) + c"
metric.never.expr = "wide ? a : d"
`)))(t)
	for events, want := range map[string]string{
		"b c": "-p wide=false gives 2 more metrics",
		"c":   "-p wide=false gives 1 more metric",
		"b":   "see `metricc events`.",
	} {
		s := testenv.Must(selection.New(cat, &catalog.Options{}, [][]string{strings.Fields(events)}))(t)
		got := s.LackingRemark(hint.Command{})
		if !strings.Contains(got, want) {
			t.Errorf("with %s: got %q, want %q in it", events, got, want)
		}
	}
}
