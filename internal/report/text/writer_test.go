package text

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/wrap"
)

// row has one label, and a result for each value. Each result has the notes.
func row(name, value string, values []float64, notes ...string) *analysis.Row {
	r := &analysis.Row{Labels: []label.Label{{Name: name, Value: value}}}
	for _, v := range values {
		result := catalog.Result{Status: catalog.OK, Value: v, Coverage: 1}
		if math.IsNaN(v) {
			result.Status = catalog.Missing
		}
		for _, message := range notes {
			result.Notes = append(result.Notes, catalog.Note{Message: message})
		}
		r.Results = append(r.Results, result)
	}
	return r
}

func headerOf(labelName string, metrics int) *analysis.Header {
	header := &analysis.Header{Labels: []string{labelName}, Selected: true}
	for i := range metrics {
		header.Metrics = append(header.Metrics, catalog.Metric{Name: fmt.Sprint("metric", i)})
	}
	return header
}

func draw(t *testing.T, header *analysis.Header, width int, parts ...[]*analysis.Row) string {
	t.Helper()
	var out strings.Builder
	w := NewWriter(&out, header, Terminal{Width: width})
	for _, part := range parts {
		if err := w.Write(part); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(analysis.Footer{}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func requireMatch(t *testing.T, text, pattern string) {
	t.Helper()
	if !regexp.MustCompile(pattern).MatchString(text) {
		t.Errorf("no match for %s in\n%s", pattern, text)
	}
}

func requireFit(t *testing.T, text string, width int) {
	t.Helper()
	for line := range strings.SplitSeq(text, "\n") {
		if wrap.Width(line) > width {
			t.Fatalf("a line is wider than %d:\n%s", width, text)
		}
	}
}

func TestAFootnoteOfAWholeColumnIsInItsHead(t *testing.T) {
	rows := []*analysis.Row{
		row("host", "a", []float64{1}, "all"),
		row("host", "b", []float64{2}, "all", "one"),
		row("host", "c", []float64{math.NaN()}, "absent"),
	}
	got := draw(t, headerOf("host", 1), 0, rows)
	requireMatch(t, got, `^host +metric0 \[1\]\na +1.00\nb +2.00 \[2\]\nc +– +\[3\]\n`)
}

func TestAStreamGetsANewHeadWhenAFootnoteEnds(t *testing.T) {
	header := headerOf(label.Time, 1)
	header.Moment = label.Time
	at := func(time string, notes ...string) []*analysis.Row {
		return []*analysis.Row{row(label.Time, time, []float64{5}, notes...)}
	}
	got := draw(t, header, 0, at("1", "doubt"), at("2", "doubt"), at("3"), at("4", "doubt"))
	requireMatch(t, got, `^time +metric0 \[1\]\n1 +5.00\n2 +5.00\n\ntime +metric0\n3 +5.00\n4 +5.00 \[1\]\n`)
}

func TestAListMarksTheHeadOfASampleOrOfAMetric(t *testing.T) {
	values := make([]float64, 9)
	rows := []*analysis.Row{row("host", "a", values, "of a"), row("host", "b", values)}
	for _, r := range rows {
		r.Results[1].Notes = append(r.Results[1].Notes, catalog.Note{Message: "of metric1"})
	}
	got := draw(t, headerOf("host", len(values)), 0, rows)
	requireMatch(t, got, `^ +a \[1\] +b\nmetric0 +0 +0\nmetric1 \[2\] +0 +0\n`)
}

func TestWhatNoKindOfCoreHasComesFirst(t *testing.T) {
	absent := math.NaN()
	rows := []*analysis.Row{
		row(label.PMU, "cpu_core", []float64{7, 1, 1, 1, 1, 1, 1, 1, 1}),
		row(label.PMU, "cpu_atom", []float64{7, 2, 2, 2, 2, 2, 2, 2, 2}),
		row(label.PMU, "", []float64{7, absent, absent, absent, absent, absent, absent, absent, absent}),
	}
	got := draw(t, headerOf(label.PMU, 9), 0, rows)
	requireMatch(t, got, `^Overall\n  metric0 +7.00\n\n +cpu_core +cpu_atom\nmetric1 +1.00 +2.00\n`)
}

func TestATableFitsAnyWidth(t *testing.T) {
	const metrics = 6
	header := headerOf(label.Function, metrics)
	header.Profile = true
	stretch := strings.Repeat("漢字e\u0301::allocator", 20)
	var rows []*analysis.Row
	for i := range 12 {
		values := []float64{1e9 / float64(i+1), 2, 3, 4, 5, 6}
		rows = append(rows, row(label.Function, fmt.Sprint(stretch, i, stretch), values, "a note on "+stretch))
	}
	for width := 24; width <= 200; width++ {
		got := draw(t, header, width, rows)
		requireFit(t, got, width)
		for i := range metrics {
			requireMatch(t, got, fmt.Sprintf(`metric%d`, i)) // in the head or in the remark
		}
		names := map[string]bool{}
		for _, line := range strings.Split(got, "\n")[1 : 1+len(rows)] {
			names[line[strings.LastIndex(line, "  "):]] = true
		}
		if len(names) != len(rows) {
			t.Fatalf("some rows look alike:\n%s", got)
		}
	}
	requireMatch(t, draw(t, header, 0, rows), stretch+"11"+stretch)
}

func TestAStreamStillFitsWhenItsCellsGrow(t *testing.T) {
	const width = 33 // the time and three headings, with their gaps, take 31
	header := headerOf(label.Time, 3)
	header.Moment = label.Time
	first := []*analysis.Row{row(label.Time, "1", []float64{1, 1, 1})}
	second := []*analysis.Row{row(label.Time, "2", []float64{1, 1, 1}, "doubt")}
	got := draw(t, header, width, first, second)
	requireFit(t, got, width)
	requireMatch(t, got, `^time +metric0 +metric1 +metric2\n.*\n\ntime +metric0 +metric1\n`)
	requireMatch(t, got, `No room for metric2 \[1\]`)
}

func TestALabelGivesWayOnlyIfTheRowsDoNotNeedIt(t *testing.T) {
	for second, wantsPkg := range map[string]bool{"Parse": false, "Sort": true, "": true} {
		header := headerOf(label.Benchmark, 3)
		header.Labels = append(header.Labels, label.Pkg)
		var rows []*analysis.Row
		for i, name := range []string{"Sort", second} {
			r := row(label.Benchmark, name, []float64{1, 2, 3})
			r.Labels = append(r.Labels, label.Label{Name: label.Pkg, Value: fmt.Sprint("text", i)})
			rows = append(rows, r)
		}
		got := draw(t, header, 40, rows) // it takes 43 with the package, and 36 without
		if strings.Contains(got, "text1") != wantsPkg {
			t.Errorf("beside %q:\n%s", second, got)
		}
	}
}
