package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/label"
)

// drawCoverages shows a row for each coverage.
func drawCoverages(t *testing.T, format Format, coverages ...float64) *capture {
	header := &analysis.Header{Labels: []string{label.CPU}, Metrics: []catalog.Metric{{Name: "m"}}, Selected: true}
	var rows []*analysis.Row
	for i, coverage := range coverages {
		result := exact(float64(i + 1))
		result.Coverage = coverage
		rows = append(rows, rowOf(label.CPU, strconv.Itoa(i), result))
	}
	c := &capture{}
	draw(t, New(&c.out, c.options(format)), header, rows, analysis.Footer{})
	return c
}

func TestAValueHasTheFootnoteOfItsOwnCoverage(t *testing.T) {
	for _, format := range []Format{Text, Markdown, HTML} {
		drawCoverages(t, format, 0.1, 0.9, 0.88).expect(t, []string{"as little as 10%", "88% to 90%"})
	}
	drawCoverages(t, Text, 0.1, 0.9, 0.88).expect(t, []string{"1.00 [1]", "2.00 [2]", "3.00 [2]"})
}

func TestALongSeriesHasFewFootnotesOnCoverage(t *testing.T) {
	var coverages []float64
	for i := range 1000 {
		coverages = append(coverages, float64(i)/1000)
	}
	footnotes := strings.Count(drawCoverages(t, Text, coverages...).out.String(), "multiplexed")
	if footnotes < 2 || footnotes > 10 {
		t.Errorf("there are %d footnotes", footnotes)
	}
}

func TestAFlaggedValueKeepsItsStandardError(t *testing.T) {
	header := &analysis.Header{Metrics: []catalog.Metric{{Name: "m", Threshold: "m > 1"}}, Selected: true}
	result := exact(2)
	result.Flagged = true
	result.StdErr = 0.25
	row := &analysis.Row{Results: []catalog.Result{result}, Unbound: []bool{false}}
	for _, format := range []Format{Text, Markdown, HTML} {
		var c capture
		draw(t, New(&c.out, c.options(format)), header, []*analysis.Row{row}, analysis.Footer{})
		c.expect(t, []string{"± 0.25", "flagged, as"})
	}
}

func incomplete(bound catalog.Bound) catalog.Result {
	result := exact(1)
	result.Incomplete = true
	result.Bound = bound
	return result
}

const gapRemark = "%s bound in one or more rows, since a part of the counts is absent"

func TestCSVSaysWhichBoundAGapMakes(t *testing.T) {
	header := &analysis.Header{
		Labels:  []string{label.CPU},
		Metrics: []catalog.Metric{{Name: "a"}, {Name: "b"}, {Name: "c"}},
	}
	rows := []*analysis.Row{
		rowOf(label.CPU, "0", exact(1), incomplete(catalog.LowerBound), incomplete("")),
		rowOf(label.CPU, "1", incomplete(catalog.LowerBound), incomplete(catalog.UpperBound), exact(1)),
	}
	var c capture
	draw(t, New(&c.out, c.options(CSV)), header, rows, analysis.Footer{})
	want := []string{fmt.Sprintf(gapRemark, "a and b: a lower"), fmt.Sprintf(gapRemark, "b: an upper")}
	if !slices.Equal(c.remarks, want) {
		t.Errorf("got %q, want %q", c.remarks, want)
	}
}

func TestCSVSaysWhichSideOfAComparisonHasAGap(t *testing.T) {
	change := analysis.Change{
		Old: analysis.Side{Result: exact(1), Runs: 1},
		New: analysis.Side{Result: incomplete(catalog.LowerBound), Runs: 1},
	}
	comparison := &analysis.Comparison{
		Header: &analysis.Header{Metrics: []catalog.Metric{{Name: "a"}}},
		Pairs:  onePair(&analysis.Pair{Presence: analysis.Both, Changes: []analysis.Change{change}}),
	}
	var c capture
	check(t, WriteComparison(&c.out, c.options(CSV), comparison))
	want := []string{fmt.Sprintf(gapRemark, "a: new: a lower")}
	if !slices.Equal(c.remarks, want) {
		t.Errorf("got %q, want %q", c.remarks, want)
	}
}
