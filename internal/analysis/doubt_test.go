package analysis

import (
	"math"
	"testing"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/note"
)

func TestDiagnose(t *testing.T) {
	const memory, dram, cache = 0, 1, 2
	noValue := catalog.Result{Value: math.NaN(), Status: catalog.Missing}
	// Memory is 80%, of which DRAM has 38% and the cache 36%, unless a case changes that.
	for _, c := range []struct {
		name    string
		change  func(row *Row)
		lacking []catalog.Metric
		want    string
	}{
		{name: "exact values", change: func(*Row) {}},
		{name: "the winner is a lower bound", change: func(r *Row) { r.Results[dram].Bound = catalog.LowerBound }},
		{name: "a rival is an upper bound", change: func(r *Row) { r.Results[cache].Bound = catalog.UpperBound }},
		{
			name:   "the winner is an upper bound",
			change: func(r *Row) { r.Results[dram].Bound = catalog.UpperBound },
			want:   "dram is only an upper bound, so cache may be larger",
		},
		{
			name:   "a gap is higher on the path",
			change: func(r *Row) { r.Results[memory].Incomplete = true },
			want:   "memory may be off either way (a part of the counts is absent), so it may be much smaller",
		},
		{
			name:   "a rival is a lower bound",
			change: func(r *Row) { r.Results[cache].Bound = catalog.LowerBound },
			want:   "cache is only a lower bound, and may be larger than dram",
		},
		{
			name:   "a rival has no value",
			change: func(r *Row) { r.Results[cache] = noValue },
			want:   "cache has no value, and may be larger than dram",
		},
		{
			name: "a rival without a value has no room",
			change: func(r *Row) {
				r.Results[cache] = noValue
				r.Results[dram].Value = 41
			},
		},
		{
			name:    "the input cannot give a rival",
			change:  func(*Row) {},
			lacking: []catalog.Metric{{Name: "stores", Parent: "memory"}},
			want:    "stores was not measured, and may be larger than dram",
		},
		{name: "the lead is more than 5% of one estimate", change: func(r *Row) { r.Results[dram].Coverage = 0.5 }},
		{
			name: "the lead is less than 5% of both",
			change: func(r *Row) {
				r.Results[dram].Coverage = 0.5
				r.Results[cache].Notes = []catalog.Note{{Code: note.Approximate}}
			},
			want: "cache is an estimate, and may be larger than dram",
		},
		{
			name:   "the lead is within two standard errors",
			change: func(r *Row) { r.Results[dram].StdErr = 1.1 },
			want:   "dram has a standard error, and cache is close to it",
		},
		{
			name:   "an invariant is broken",
			change: func(r *Row) { r.Violations = []catalog.Violation{{Name: "fits"}} },
			want:   "the counts break the invariant fits",
		},
		{
			name:   "no root has a value",
			change: func(r *Row) { r.Results[memory] = noValue },
			want:   "memory has no value",
		},
	} {
		h := &Header{Lacking: c.lacking, Metrics: []catalog.Metric{
			{Name: "memory", Unit: "%"},
			{Name: "dram", Unit: "%", Parent: "memory"},
			{Name: "cache", Unit: "%", Parent: "memory"},
		}}
		row := &Row{}
		for _, value := range []float64{80, 38, 36} {
			result := catalog.Result{Value: value, Status: catalog.OK, Coverage: 1, Flagged: true}
			row.Results = append(row.Results, result)
		}
		c.change(row)
		got := h.Diagnose(h.Sections()[0], row).Doubt
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestEveryOperationHasAName(t *testing.T) {
	for op, name := range operationNames {
		if name == "" {
			t.Errorf("operation %d needs a name here, and its meaning in the page's formulas.js", op)
		}
	}
}
