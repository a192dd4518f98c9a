package report

import (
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
	return &benchBuffer{sink: s, unshown: newUnshownFinder(s.header)}
}

type benchBuffer struct {
	sink    *benchSink
	runs    []benchlines.Run
	unshown unshownFinder
	data    []byte
}

func (b *benchBuffer) Add(row *analysis.Row) {
	b.runs = append(b.runs, benchlines.RunOf(row))
	b.unshown.find(row)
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
	b.unshown.moveTo(&sink.programSink)
	return err
}
