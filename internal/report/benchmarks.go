package report

import (
	"io"

	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/report/benchlines"
)

// A benchSink writes Go's benchmark format. Like CSV, that has no place for caveats.
// A line depends on those before it, so the buffers only keep their runs until they are flushed.
type benchSink struct {
	programSink
	encoder *benchlines.Encoder
}

func (s *benchSink) Begin(header *analysis.Header) error {
	s.start(header)
	s.encoder = benchlines.NewEncoder(header)
	_, err := s.out.Write(s.encoder.AppendHeader(nil))
	return err
}

func (s *benchSink) NewBuffer() analysis.Buffer {
	return &benchBuffer{sink: s, caveats: analysis.NewCaveatFinder(s.header.Metrics), gapBounds: gapBounds{}}
}

type benchBuffer struct {
	sink      *benchSink
	runs      []benchlines.Run
	caveats   *analysis.CaveatFinder
	gapBounds gapBounds
	doubts    doubtLog
	data      []byte
}

func (b *benchBuffer) Add(row *analysis.Row) {
	b.runs = append(b.runs, benchlines.RunOf(row))
	b.caveats.FindNotes(row)
	for i := range row.Results {
		b.gapBounds.find(i, &row.Results[i])
	}
	b.doubts.find(b.sink.header, row)
}

func (b *benchBuffer) Flush() error {
	if len(b.runs) == 0 {
		return nil
	}
	sink := b.sink
	b.data = b.data[:0]
	for _, run := range b.runs {
		b.data = sink.encoder.AppendRun(b.data, run)
	}
	b.runs = b.runs[:0]
	_, err := sink.out.Write(b.data)
	sink.caveats.Say(b.caveats.Take())
	sink.coverage = min(sink.coverage, b.caveats.Coverage())
	b.gapBounds.moveTo(sink.gapBounds)
	b.doubts.moveTo(&sink.doubts)
	return err
}

func newBenchSink(out io.Writer, opts Options) *benchSink {
	return &benchSink{programSink: programSink{out: out, opts: opts}}
}
