package report

import (
	"io"

	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/report/encode"
)

// A programSink writes CSV or JSON. Its buffers do the encoding, so that many rows are encoded at once.
type programSink struct {
	out    io.Writer
	opts   Options
	header *analysis.Header
	doubts doubtLog

	// JSON has a place for notes, coverage and any label, so only CSV and Go's benchmark format use these.
	caveats    *analysis.CaveatLog
	coverage   float64 // the lowest so far
	gapBounds  gapBounds
	lateLabels lateLabelLog
}

func (s *programSink) start(header *analysis.Header) {
	s.header = header
	s.caveats = analysis.NewCaveatLog(s.opts.remark)
	s.coverage = 1
	s.gapBounds = gapBounds{}
}

func (s *programSink) Begin(header *analysis.Header) error {
	s.start(header)
	if s.opts.Format == JSON {
		return nil
	}
	_, err := s.out.Write(s.newCSVEncoder().AppendHeader(nil))
	return err
}

func (s *programSink) newCSVEncoder() *encode.CSV {
	return encode.NewCSV(s.header, s.opts.isTerminal())
}

func (s *programSink) NewBuffer() analysis.Buffer {
	if s.opts.Format == JSON {
		return &jsonBuffer{sink: s, encoder: encode.NewJSON(s.header)}
	}
	return &csvBuffer{
		sink:       s,
		encoder:    s.newCSVEncoder(),
		unshown:    newUnshownFinder(s.header),
		lateLabels: lateLabelFinder{columns: s.header.Labels},
	}
}

func (s *programSink) End(footer analysis.Footer) error {
	s.gapBounds.say(s.opts, s.header.Metrics, "")
	s.doubts.say(s.opts)
	remarkFooter(s.opts, s.header, footer, s.coverage)
	return nil
}

// remarkFooter says what the formats for people print under their table.
// coverage is the lowest that the output does not show, or 1.
func remarkFooter(opts Options, header *analysis.Header, footer analysis.Footer, coverage float64) {
	if footer.LeftOut > 0 {
		opts.remark(phrase.Count(footer.LeftOut, "more row") + " left out")
	}
	if coverage < 1 {
		opts.remark(analysis.CoverageNote(coverage))
	}
	// A user who chose no metrics is not told of those that the input cannot give.
	if header.Selected {
		for _, remark := range footer.Remarks {
			opts.remark(remark)
		}
	}
}

// withRoom doubles a buffer that is nearly full. The small steps of append would leave several times as much garbage.
func withRoom(data []byte) []byte {
	if cap(data)-len(data) >= len(data)/16 {
		return data
	}
	return append(make([]byte, 0, 2*cap(data)), data...)
}

type jsonBuffer struct {
	sink    *programSink
	encoder *encode.JSON
	doubts  doubtLog
	data    []byte
}

func (b *jsonBuffer) Add(row *analysis.Row) {
	b.data = b.encoder.AppendRow(withRoom(b.data), row)
	b.doubts.find(b.sink.header, row)
}

func (b *jsonBuffer) Flush() error {
	if len(b.data) == 0 {
		return nil
	}
	b.doubts.moveTo(&b.sink.doubts)
	_, err := b.sink.out.Write(b.data)
	b.data = b.data[:0]
	return err
}

type csvBuffer struct {
	sink       *programSink
	encoder    *encode.CSV
	unshown    unshownFinder
	lateLabels lateLabelFinder
	data       []byte
}

func (b *csvBuffer) Add(row *analysis.Row) {
	b.data = b.encoder.AppendRow(withRoom(b.data), row)
	b.unshown.find(row)
	b.lateLabels.find(row.Labels)
}

func (b *csvBuffer) AddValues(labels []label.Label, values []float64) {
	b.data = b.encoder.AppendValues(withRoom(b.data), labels, values)
	b.lateLabels.find(labels)
	b.unshown.doubts.skip()
}

func (b *csvBuffer) Flush() error {
	if len(b.data) == 0 {
		return nil
	}
	sink := b.sink
	sink.lateLabels.say(sink.opts, b.lateLabels.found)
	_, err := sink.out.Write(b.data)
	b.data = b.data[:0]
	b.unshown.moveTo(sink)
	return err
}
