package report

import (
	"io"

	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/report/page"
	"example.com/metricc.git/internal/report/text"
)

// A rowWriter is a format for people. It may keep the rows that it is given.
type rowWriter interface {
	Write(rows []*analysis.Row) error
	Close(footer analysis.Footer) error
}

// A peopleSink writes text, Markdown or HTML. Their layout depends on many rows, so its buffers only copy them.
type peopleSink struct {
	out        io.Writer
	opts       Options
	header     *analysis.Header
	writer     rowWriter
	lateLabels lateLabelLog
}

func (s *peopleSink) Begin(header *analysis.Header) error {
	s.header = header
	switch s.opts.Format {
	case HTML:
		s.writer = page.NewWriter(s.out, header, s.opts.journal)
	case Markdown:
		s.writer = text.NewMarkdownWriter(s.out, header)
	default:
		s.writer = text.NewWriter(s.out, header, s.opts.terminal())
	}
	return nil
}

func (s *peopleSink) NewBuffer() analysis.Buffer {
	return &rowBuffer{sink: s, lateLabels: lateLabelFinder{columns: s.header.Labels}}
}

func (s *peopleSink) End(footer analysis.Footer) error {
	footer.Remarks = phrase.EachPrintable(footer.Remarks) // they may quote names from the input
	return s.writer.Close(footer)
}

type rowBuffer struct {
	sink       *peopleSink
	lateLabels lateLabelFinder
	rows       []*analysis.Row
}

func (b *rowBuffer) Add(row *analysis.Row) {
	if b.sink.opts.Format.ShowsFormulas() {
		b.rows = append(b.rows, row.CloneWithBases())
	} else {
		b.rows = append(b.rows, row.Clone())
	}
	b.lateLabels.find(row.Labels)
}

func (b *rowBuffer) Flush() error {
	if len(b.rows) == 0 {
		return nil
	}
	b.sink.lateLabels.say(b.sink.opts, b.lateLabels.found)
	rows := b.rows
	b.rows = nil
	return b.sink.writer.Write(rows)
}
