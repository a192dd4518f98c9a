package report

import (
	"io"
	"slices"

	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/report/text"
)

// WriteAnnotation writes annotated source. CSV and JSON have a row for each line that has a cost, and any
// other format is written as text.
func WriteAnnotation(out io.Writer, opts Options, a *analysis.Annotation) error {
	if opts.Format.ForPeople() {
		return text.WriteAnnotation(out, a, opts.terminal())
	}
	sink := New(out, opts)
	if err := sink.Begin(a.Header); err != nil {
		return err
	}
	buffer := sink.NewBuffer()
	for _, function := range a.Functions {
		for _, row := range slices.Concat(function.LineRows(), function.Unplaced) {
			buffer.Add(row)
		}
		if err := buffer.Flush(); err != nil {
			return err
		}
	}
	for _, remark := range a.Remarks {
		opts.remark(remark)
	}
	return sink.End(analysis.Footer{})
}
