package sheet

import (
	"math"
	"strings"
	"testing"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/label"
)

func measured(value, stdErr float64) catalog.Result {
	return catalog.Result{Status: catalog.OK, Value: value, StdErr: stdErr, Coverage: 1}
}

func TestTheValuesOfAColumnShareAScale(t *testing.T) {
	for _, c := range []struct {
		unit   string
		values []float64
		want   string
	}{
		{unit: "cycle", values: []float64{1_240_000_000}, want: "1.24 G"},
		{unit: "cycle", values: []float64{999_999}, want: "999,999"},
		{unit: "cycle", values: []float64{999_900_000}, want: "1.00 G"},
		{unit: "cycle", values: []float64{1.24e9, 8.5e8, 0, 2e9, 700}, want: "1,240 M|850 M|0|2,000 M|700"},
		{unit: "cycle", values: []float64{5e6, 7352, 700}, want: "5,000,000|7,352|700"},
		{unit: "cycle", values: []float64{-5e8, 7352, 7000}, want: "-500 M|7,352|7,000"},
		{unit: "cycle", values: []float64{1.24e9, 8.5e8, 2e9}, want: "1.24 G|850 M|2.00 G"},
		{unit: "cycle", values: []float64{8e6, 4e6, 888_348}, want: "8,000,000|4,000,000|888,348"},
		{unit: "second", values: []float64{3e-6, 2e-6, 2.41e-7, 9.999e-7}, want: "3 µs|2 µs|241 ns|1 µs"},
		{unit: "byte", values: []float64{4000, 2000, 160}, want: "4 kB|2 kB|160 B"},
		{unit: "second", values: []float64{0.0031}, want: "3.1 ms"},
		{unit: "second", values: []float64{2, 0.25, 0.0031, 0, math.NaN()}, want: "2,000 ms|250 ms|3.1 ms|0 ms|–"},
		{unit: "second", values: []float64{3.73e-10}, want: "0.373 ns"},
		{unit: "byte/second", values: []float64{1.5e9}, want: "1.5 GB"},
		{unit: "Mbyte/second", values: []float64{2e6}, want: "2,000,000"},
	} {
		metric := &catalog.Metric{Unit: c.unit, Additive: true}
		s := &Sheet{}
		s.scales.Share(metric, c.values)
		var shown []string
		for _, v := range c.values {
			cell := s.rowCell(metric, &analysis.Row{Results: []catalog.Result{measured(v, 0)}}, 0)
			shown = append(shown, cell.Shown())
		}
		got := strings.Join(shown, "|")
		if got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestANegligibleShareHasNoDigits(t *testing.T) {
	metric := &catalog.Metric{Name: analysis.ShareMetric, Unit: "%"}
	for share, want := range map[float64]string{7.45e-6: "< 0.01", 0.009: "< 0.01", 0.01: "0.01", 0: "0.0"} {
		cell := new(Sheet).rowCell(metric, &analysis.Row{Results: []catalog.Result{measured(share, 0)}}, 0)
		if cell.Shown() != want {
			t.Errorf("%v: got %s", share, cell.Shown())
		}
	}
}

func TestTheSmallerSideOfAChangeLooksSmaller(t *testing.T) {
	for _, c := range []struct {
		unit, want    string
		before, after float64
	}{
		{unit: "second", before: 2e-6, after: 2.41e-7, want: "2 µs|241 ns"},
		{unit: "cycle", before: 4_328_787, after: 199_893, want: "4,328,787|199,893"},
	} {
		change := &analysis.Change{Verdict: analysis.Better, P: math.NaN()}
		change.Old.Result = measured(c.before, 0)
		change.New.Result = measured(c.after, 0)
		cells := new(Sheet).showChange(&catalog.Metric{Unit: c.unit}, change, analysis.Both).cells()
		got := cells[0].Shown() + "|" + cells[1].Shown()
		if got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestAStandardErrorSetsTheDigits(t *testing.T) {
	for _, c := range []struct {
		unit          string
		value, stdErr float64
		want          string
	}{
		{value: 1.234567, stdErr: 0.00012, want: "1.23457 ± 0.00012"},
		{value: 123.4, stdErr: 25.2, want: "123 ± 25"},
		{value: 123_456, stdErr: 12_345, want: "123,000 ± 12,000"},
		{value: 0.03, stdErr: 12, want: "0.03 ± 12.00"},
		{unit: "second", value: 0.1104, stdErr: 0.0149, want: "110 ms ± 15 ms"},
	} {
		row := &analysis.Row{Results: []catalog.Result{measured(c.value, c.stdErr)}}
		cell := new(Sheet).rowCell(&catalog.Metric{Unit: c.unit}, row, 0)
		got := cell.Shown() + " " + cell.Marks()
		if got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestValuesThatAreCalledDifferentLookDifferent(t *testing.T) {
	for verdict, want := range map[analysis.Verdict]string{
		analysis.Worse: "1.2400 G|1.2403 G",
		analysis.Noise: "1.24 G|1.24 G",
	} {
		change := &analysis.Change{Verdict: verdict, P: math.NaN()}
		change.Old.Result = measured(1_240_000_000, 0)
		change.New.Result = measured(1_240_300_000, 0)
		cells := new(Sheet).showChange(&catalog.Metric{Unit: "cycle"}, change, analysis.Both).cells()
		got := cells[0].Shown() + "|" + cells[1].Shown()
		if got != want {
			t.Errorf("%s: got %s", verdict, got)
		}
	}
}

func TestTimesKeepTheDigitsThatTellThemApart(t *testing.T) {
	for times, want := range map[string]string{
		"1.001062341 2.002188310":             "1.0 2.0",
		"0.250123456 0.500234567":             "0.25 0.50",
		"1.001062341 2.002188310 2.013000000": "1.001 2.002 2.013",
		"0.125 7 2026-03-01T12:00:00.1234Z":   "0.125 7 2026-03-01T12:00:00.1234Z",
		"5.000000001 5.000000002":             "5.000000001 5.000000002",
	} {
		var rows []*analysis.Row
		for time := range strings.FieldsSeq(times) {
			rows = append(rows, &analysis.Row{Labels: []label.Label{{Name: label.Time, Value: time}}})
		}
		var m moments
		m.see(&analysis.Header{Moment: label.Time}, rows)
		var shown []string
		for time := range strings.FieldsSeq(times) {
			shown = append(shown, m.round(time))
		}
		got := strings.Join(shown, " ")
		if got != want {
			t.Errorf("%s: got %s", times, got)
		}
	}
}
