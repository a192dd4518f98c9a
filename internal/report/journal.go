package report

import (
	"cmp"
	"io"

	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/report/page"
)

// WithJournal returns options for one job, which was started with these flags. An HTML page is read
// away from the terminal, so it gets the flags, and a copy of all that is passed to the new Remark.
func (o Options) WithJournal(flags []string) Options {
	if o.Format != HTML {
		return o
	}
	journal := &page.Journal{Flags: flags}
	passOn := o.remark
	o.journal = journal
	o.Remark = func(remark string) {
		journal.Remark(remark)
		passOn(remark)
	}
	return o
}

// NoteFailures puts on an HTML page why the gates of a comparison failed. It does not pass them to Remark.
func (o Options) NoteFailures(failures []string) {
	if o.journal == nil {
		return
	}
	for _, failure := range failures {
		o.journal.Remark(failure)
	}
}

// Write gives produce a sink that writes to out. An HTML page is written only
// when produce returns, so that it also has the remarks that follow the last row.
func Write(out io.Writer, opts Options, produce func(analysis.Sink) error) error {
	if opts.Format.hasStacks() {
		return writeStacks(out, opts, produce)
	}
	if opts.Format != HTML {
		return produce(New(out, opts))
	}
	held := &heldSink{Sink: New(out, opts)}
	err := produce(held)
	if held.footer == nil {
		return err
	}
	endErr := held.Sink.End(*held.footer)
	return cmp.Or(endErr, err)
}

// A heldSink keeps the footer, and leaves the sink open.
type heldSink struct {
	analysis.Sink
	footer *analysis.Footer
}

func (s *heldSink) End(footer analysis.Footer) error {
	s.footer = &footer
	return nil
}
