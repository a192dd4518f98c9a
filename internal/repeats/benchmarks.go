package repeats

import (
	"fmt"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/list"
)

// BenchmarkMedians is [Medians] for a suite, whose benchmarks may have many runs, and unequal
// numbers of them. It keeps only the values of most runs, so the rows that next gets have no Bases.
func BenchmarkMedians(next analysis.Sink) analysis.Sink {
	return &suiteSink{next: next, byKey: map[string]*benchmark{}}
}

type suiteSink struct {
	next       analysis.Sink
	benchmarks []*benchmark // in the order in which they first come
	byKey      map[string]*benchmark
}

// A benchmark is the runs that have one set of labels.
type benchmark struct {
	whole  []*analysis.Row // the first run, and each that differs from it in more than its values
	values []float64       // of the other runs, one after another
}

func (s *suiteSink) Begin(header *analysis.Header) error {
	joined := *header
	joined.Labels = list.Without(header.Labels, []string{label.Run})
	return s.next.Begin(&joined)
}

func (s *suiteSink) NewBuffer() analysis.Buffer { return &suiteBuffer{sink: s} }

type suiteBuffer struct {
	sink *suiteSink
	rows []*analysis.Row
}

func (b *suiteBuffer) Add(row *analysis.Row) { b.rows = append(b.rows, row.Clone()) }

func (b *suiteBuffer) Flush() error {
	for _, row := range b.rows {
		b.sink.add(row)
	}
	b.rows = nil
	return nil
}

func (s *suiteSink) add(row *analysis.Row) {
	key := dropRun(row)
	b := s.byKey[key]
	if b == nil {
		b = &benchmark{}
		s.byKey[key] = b
		s.benchmarks = append(s.benchmarks, b)
	}
	isLikeFirst := b.whole != nil && slices.EqualFunc(b.whole[0].Results, row.Results, differOnlyInValue)
	if !isLikeFirst || len(row.Violations) > 0 {
		b.whole = append(b.whole, row)
		return
	}
	for _, result := range row.Results {
		b.values = append(b.values, result.Value)
	}
}

func differOnlyInValue(a, b catalog.Result) bool {
	return a.Status == b.Status && a.Bound == b.Bound && a.Incomplete == b.Incomplete && a.Flagged == b.Flagged &&
		a.Coverage == b.Coverage && a.StdErr == b.StdErr && slices.Equal(a.Notes, b.Notes)
}

// runs returns a row for each run.
func (b *benchmark) runs() []*analysis.Row {
	runs := b.whole
	first := runs[0].Results
	for values := range slices.Chunk(b.values, len(first)) {
		results := slices.Clone(first)
		for i, value := range values {
			results[i].Value = value
		}
		runs = append(runs, &analysis.Row{Results: results})
	}
	return runs
}

func (s *suiteSink) End(footer analysis.Footer) error {
	s.byKey = nil
	buffer := s.next.NewBuffer()
	var runCounts []int
	for i, b := range s.benchmarks {
		s.benchmarks[i] = nil // so that its runs can be freed
		runs := b.runs()
		runCounts = append(runCounts, len(runs))
		buffer.Add(joinBenchmark(runs))
		if err := buffer.Flush(); err != nil {
			return err
		}
	}
	if runCounts != nil && slices.Max(runCounts) > 1 {
		footer.Remarks = append(footer.Remarks, describeMedians(runCounts))
	}
	return s.next.End(footer)
}

func joinBenchmark(runs []*analysis.Row) *analysis.Row {
	row := medianRow(runs)
	row.Unbound = slices.Clone(row.Unbound)
	for i, result := range row.Results {
		if result.Status == catalog.OK {
			row.Unbound[i] = false // a later run had what the first lacks
		}
	}
	for _, run := range runs[1:] {
		row.Violations = append(row.Violations, run.Violations...)
	}
	return row
}

// describeMedians explains the values, given how many runs each benchmark has.
func describeMedians(runCounts []int) string {
	fewest := slices.Min(runCounts)
	most := slices.Max(runCounts)
	runs := fmt.Sprintf("%d runs", most)
	if fewest < most {
		runs = fmt.Sprintf("%d to %d runs", fewest, most)
	}
	return "Each value is the median of " + runs + ", " + spreadLegend + " --format csv has each run."
}
