package report

import (
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/note"
)

// A capture collects all that a user sees.
type capture struct {
	out     strings.Builder
	remarks []string
}

func (c *capture) options(format Format) Options {
	return Options{Format: format, Remark: func(remark string) { c.remarks = append(c.remarks, remark) }}
}

func (c *capture) expect(t *testing.T, wanted []string) {
	t.Helper()
	seen := c.out.String() + strings.Join(c.remarks, "\n")
	for _, want := range wanted {
		if !strings.Contains(seen, want) {
			t.Errorf("%q is in neither the output nor the remarks:\n%s", want, seen)
		}
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// draw sends each row through a buffer of its own.
func draw(t *testing.T, sink analysis.Sink, header *analysis.Header, rows []*analysis.Row, footer analysis.Footer) {
	t.Helper()
	check(t, sink.Begin(header))
	for _, row := range rows {
		buffer := sink.NewBuffer()
		buffer.Add(row)
		check(t, buffer.Flush())
	}
	check(t, sink.End(footer))
}

func exact(value float64) catalog.Result {
	return catalog.Result{Value: value, Status: catalog.OK, Coverage: 1}
}

func rowOf(labelName, labelValue string, results ...catalog.Result) *analysis.Row {
	return &analysis.Row{
		Labels:  []label.Label{{Name: labelName, Value: labelValue}},
		Results: results,
		Unbound: make([]bool, len(results)),
	}
}

const (
	erratumMessage = "the counter overcounts"
	boundMessage   = "partial: a term is absent"
	lackingRemark  = "The input lacks branches."
)

// doubtfulResults returns a header, and results that have a note, a bound and a low coverage.
func doubtfulResults() (*analysis.Header, []catalog.Result) {
	header := &analysis.Header{
		Labels:   []string{label.CPU},
		Metrics:  []catalog.Metric{{Name: "noted"}, {Name: "bounded"}, {Name: "scaled"}},
		Selected: true,
	}
	noted := exact(1.5)
	noted.Notes = []catalog.Note{{Code: note.Erratum, Message: erratumMessage}}
	bounded := exact(2.5)
	bounded.Bound = catalog.LowerBound
	bounded.Notes = []catalog.Note{{Code: note.Partial, Message: boundMessage}}
	scaled := exact(3.5)
	scaled.Coverage = 0.25
	return header, []catalog.Result{noted, bounded, scaled}
}

// signsOfDoubt returns what must show of doubtfulResults, of 7 rows left out and of lackingRemark.
func signsOfDoubt(format Format) []string {
	signs := []string{erratumMessage, boundMessage, "7 more rows left out", lackingRemark}
	switch format {
	case JSON:
		return append(signs, `bound":"lower"`, `"coverage":0.25`)
	case CSV, Benchfmt: // each tells of a bound by the note that comes with it
		return append(signs, "bounded: "+boundMessage, "as little as 25%")
	default:
		return append(signs, "≥ 2.50", "as little as 25%")
	}
}

func TestNoFormatLosesACaveat(t *testing.T) {
	header, results := doubtfulResults()
	rows := []*analysis.Row{rowOf(label.CPU, "0", results...)}
	footer := analysis.Footer{LeftOut: 7, Remarks: []string{lackingRemark}}
	for _, name := range Formats() {
		t.Run(name, func(t *testing.T) {
			var c capture
			draw(t, New(&c.out, c.options(Format(name))), header, rows, footer)
			c.expect(t, signsOfDoubt(Format(name)))
		})
	}
}

// pairOf compares results with themselves.
func pairOf(labels []label.Label, results []catalog.Result) *analysis.Pair {
	pair := &analysis.Pair{Labels: labels, Presence: analysis.Both}
	for _, result := range results {
		side := analysis.Side{Result: result, Runs: 1, Spread: math.NaN()}
		change := analysis.Change{Old: side, New: side, P: math.NaN(), Verdict: analysis.Same}
		pair.Leading = append(pair.Leading, len(pair.Changes))
		pair.Changes = append(pair.Changes, change)
	}
	return pair
}

func caveatsOf(header *analysis.Header, pair *analysis.Pair) []*analysis.Caveat {
	row := &analysis.Row{}
	for _, change := range pair.Changes {
		row.Results = append(row.Results, catalog.Result{Notes: change.AllNotes()})
	}
	finder := analysis.NewCaveatFinder(header.Metrics)
	finder.FindNotes(row)
	return finder.Take()
}

func TestNoFormatLosesACaveatOfAComparison(t *testing.T) {
	header, results := doubtfulResults()
	pair := pairOf([]label.Label{{Name: label.CPU, Value: "0"}}, results)
	pair.Changes[2].Notes = []catalog.Note{{Code: note.DifferentFormula, Message: "the formulas differ"}}
	comparison := &analysis.Comparison{
		Header:  header,
		Pairs:   onePair(pair),
		Footer:  analysis.Footer{LeftOut: 7, Remarks: []string{lackingRemark}},
		Caveats: caveatsOf(header, pair),
	}
	for _, name := range Formats() {
		t.Run(name, func(t *testing.T) {
			var c capture
			format := Format(name)
			check(t, WriteComparison(&c.out, c.options(format), comparison))
			c.expect(t, signsOfDoubt(format))
			if !slices.Contains(c.remarks, "scaled: the formulas differ") {
				t.Errorf("no warning of different formulas in %q", c.remarks)
			}
			if slices.Contains(c.remarks, "noted: "+erratumMessage) != (format == CSV || format == Benchfmt) {
				t.Errorf("only CSV and benchfmt should remark on an ordinary note, but the remarks are %q", c.remarks)
			}
		})
	}
}

func TestOnlyPeopleSeeTheTotalOfAComparison(t *testing.T) {
	comparison := &analysis.Comparison{
		Header: &analysis.Header{Labels: []string{label.Function}, Metrics: []catalog.Metric{{Name: "m"}}},
		Pairs:  onePair(pairOf([]label.Label{{Name: label.Function, Value: "f"}}, []catalog.Result{exact(1)})),
		Total:  pairOf(nil, []catalog.Result{exact(2)}),
	}
	for _, name := range Formats() {
		var c capture
		check(t, WriteComparison(&c.out, c.options(Format(name)), comparison))
		if strings.Contains(c.out.String(), "(total)") != Format(name).ForPeople() {
			t.Errorf("as %s:\n%s", name, &c.out)
		}
	}
}

func TestCSVSaysEachCaveatOnce(t *testing.T) {
	header, results := doubtfulResults()
	header.Selected = false
	rows := []*analysis.Row{rowOf(label.CPU, "0", results...), rowOf(label.CPU, "1", results...)}
	var c capture
	draw(t, New(&c.out, c.options(CSV)), header, rows, analysis.Footer{Remarks: []string{lackingRemark}})
	want := []string{"noted: " + erratumMessage, "bounded: " + boundMessage, analysis.CoverageNote(0.25)}
	if !slices.Equal(c.remarks, want) {
		t.Errorf("got %q, want %q", c.remarks, want)
	}
}

func TestALateLabelIsRemarkedOnceIfItHasNoPlace(t *testing.T) {
	header := &analysis.Header{Labels: []string{label.CPU}, Metrics: []catalog.Metric{{Name: "m"}}}
	late := rowOf(label.Cgroup, "a", exact(1))
	rows := []*analysis.Row{rowOf(label.CPU, "0", exact(1)), late, late}
	for _, name := range Formats() {
		var c capture
		draw(t, New(&c.out, c.options(Format(name))), header, rows, analysis.Footer{})
		want := []string{"the label cgroup came after the table began, so it has no column; --format json has it"}
		if Format(name) == JSON || Format(name) == Benchfmt {
			want = nil
		}
		if !slices.Equal(c.remarks, want) {
			t.Errorf("as %s the remarks are %q", name, c.remarks)
		}
	}
}

type writeCounter struct{ writes int }

func (w *writeCounter) Write(data []byte) (int, error) {
	w.writes++
	return len(data), nil
}

func TestAnEmptyFlushWritesNothing(t *testing.T) {
	header := &analysis.Header{Labels: []string{label.Time}, Moment: label.Time, Metrics: []catalog.Metric{{Name: "m"}}}
	for _, name := range Formats() {
		var out writeCounter
		sink := New(&out, Options{Format: Format(name)})
		check(t, sink.Begin(header))
		buffer := sink.NewBuffer()
		buffer.Add(rowOf(label.Time, "1", exact(1)))
		check(t, buffer.Flush())
		before := out.writes
		check(t, buffer.Flush())
		if out.writes != before {
			t.Errorf("as %s it wrote again", name)
		}
	}
}

func TestCSVAndJSONDoNotAllocate(t *testing.T) {
	header, results := doubtfulResults()
	row := rowOf(label.CPU, "0", results...)
	for _, format := range []Format{CSV, JSON} {
		sink := New(io.Discard, Options{Format: format})
		check(t, sink.Begin(header))
		buffer := sink.NewBuffer()
		allocations := testing.AllocsPerRun(100, func() {
			buffer.Add(row)
			check(t, buffer.Flush())
		})
		if allocations > 0 {
			t.Errorf("%s allocates %v times a row", format, allocations)
		}
	}
}

func TestASeriesHasSparklinesAndColourOnlyOnATerminal(t *testing.T) {
	header := &analysis.Header{Labels: []string{"tick"}, Moment: "tick", Metrics: []catalog.Metric{{Name: "m"}}}
	for _, width := range []int{0, 80} {
		isTerminal := width > 0
		var out strings.Builder
		sink := New(&out, Options{Format: Text, Width: width, Color: isTerminal})
		check(t, sink.Begin(header))
		buffer := sink.NewBuffer()
		for i, v := range []float64{0, 1, math.NaN(), 7, 4} {
			buffer.Add(rowOf("tick", strconv.Itoa(i), exact(v)))
			check(t, buffer.Flush())
			if strings.Count(out.String(), "\n") != i+2 {
				t.Fatalf("row %d was held back:\n%s", i, &out)
			}
		}
		check(t, sink.End(analysis.Footer{}))
		hasSparkline := strings.Contains(out.String(), "▁▂·█▅  0 to 7.00")
		hasColour := strings.Contains(out.String(), "\x1b[")
		if hasSparkline != isTerminal || hasColour != isTerminal {
			t.Errorf("with a width of %d:\n%s", width, &out)
		}
	}
}

func onePair(pair *analysis.Pair) analysis.Pairs {
	return analysis.NewPairs(1, func(int) *analysis.Pair { return pair })
}
