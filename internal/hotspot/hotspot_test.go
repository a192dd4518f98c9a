package hotspot_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/hotspot"
	"example.com/metricc.git/internal/selection"
	"example.com/metricc.git/internal/testenv"
)

func newSelection(t *testing.T, metrics []string, lists ...[]string) *selection.Selection {
	t.Helper()
	cat := testenv.Must(catalog.LoadFile("../testenv/testdata/small.toml"))(t)
	s := testenv.Must(selection.New(cat, &catalog.Options{Metrics: metrics}, lists))(t)
	if err := hotspot.ShowOwnEvents(s); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestCost(t *testing.T) {
	for _, c := range []struct{ metrics, events, want string }{
		{events: "ticks work misses", want: "cost"},
		{events: "ticks work misses", metrics: "rate", want: "cost"},
		{events: "ticks work misses", metrics: "rate misses cost", want: "misses"},
		{events: "ticks work", metrics: "cost work", want: "work"},
		{events: "Calls Bytes", want: "Calls"},
	} {
		s := newSelection(t, strings.Fields(c.metrics), strings.Fields(c.events))
		got := testenv.Must(hotspot.Cost(s))(t)
		if got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestOwnEventsAreThoseThatEveryProfileHas(t *testing.T) {
	s := newSelection(t, nil, []string{"ticks", "Calls", "Bytes"}, []string{"ticks", "Bytes"})
	if !slices.Equal(s.Computed(), []string{"Bytes"}) {
		t.Errorf("got %q", s.Computed())
	}
}

func TestShare(t *testing.T) {
	events := []string{"ticks", "misses"}
	part := []float64{10, 4} // costs 50
	for _, c := range []struct {
		total []float64
		want  float64
	}{
		{total: []float64{150, 5}, want: 25},
		{total: []float64{0, 0}, want: math.NaN()},
	} {
		s := newSelection(t, []string{"cost"}, events)
		total := &counts.Sample{Events: events, Reading: catalog.Reading{Counts: c.total}}
		share := hotspot.Share{Cost: "cost", Totals: []*counts.Sample{total}, Show: true}
		if err := hotspot.AddShare(s, share); err != nil {
			t.Fatal(err)
		}
		sample := &counts.Sample{Events: events, Reading: catalog.Reading{Counts: part}}
		got := testenv.Must(s.Result(analysis.ShareMetric, sample))(t).Value
		if !testenv.Near(got, c.want, 0) || s.Shown[1].Title != "Share of all cost" {
			t.Errorf("%+v: got %v as %q", c, got, s.Shown[1].Title)
		}
	}
}
