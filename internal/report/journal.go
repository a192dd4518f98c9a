package report

import (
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
