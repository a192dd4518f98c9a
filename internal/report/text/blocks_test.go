package text

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/label"
)

func TestAListKeepsEverySampleAtAnyWidth(t *testing.T) {
	const metrics = 9
	kinds := []string{"cpu_core", "cpu_atom", "cpu_lowpower"}
	var rows []*analysis.Row
	for i, kind := range kinds {
		rows = append(rows, row(label.PMU, kind, slices.Repeat([]float64{float64(i + 1)}, metrics)))
	}
	for width := 24; width <= 60; width++ {
		got := draw(t, headerOf(label.PMU, metrics), width, rows)
		requireFit(t, got, width)
		for i, kind := range kinds {
			value := fmt.Sprintf(" %d.00", i+1)
			if strings.Count(got, kind) != 1 || strings.Count(got, value) != metrics {
				t.Fatalf("at %d columns, want %s once, with all its values:\n%s", width, kind, got)
			}
		}
	}
	// The names of the metrics and two kinds take 27 columns, and the third takes 14 more.
	got := draw(t, headerOf(label.PMU, metrics), 35, rows)
	requireMatch(t, got, `^ +cpu_core +cpu_atom\n(metric. +1.00 +2.00\n){9}\n +cpu_lowpower\n(metric. +3.00\n){9}$`)
}
