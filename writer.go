package metricc

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/report"
)

// A Writer writes the reports of one program in any format. It is not safe for concurrent use.
//
// CSV and JSON write each row at once. So do Text and Markdown if the samples
// have the label time. Otherwise rows may be held back until Close.
type Writer struct {
	header     *analysis.Header
	sink       analysis.Sink
	buffer     analysis.Buffer // nil until the first row
	row        analysis.Row
	violations *analysis.CaveatFinder
	remarks    *analysis.CaveatLog
	closed     bool
}

// NewWriter returns a writer for a program that was compiled from cat.
// It fails for an unknown format, and for Folded and Pprof, which need call stacks.
func NewWriter(w io.Writer, cat *catalog.Catalog, program *catalog.Program, output Output) (*Writer, error) {
	opts, err := output.options()
	if err != nil {
		return nil, err
	}
	metrics := program.Metrics()
	return &Writer{
		header: &analysis.Header{
			Catalog:  cat.Name(),
			Version:  cat.Version(),
			Metrics:  metrics,
			Groups:   cat.Groups(),
			Selected: true,
		},
		sink:       report.New(w, opts),
		row:        analysis.Row{Unbound: make([]bool, len(metrics))},
		violations: analysis.NewCaveatFinder(metrics),
		remarks:    analysis.NewCaveatLog(opts.Remark),
	}, nil
}

// Write writes one sample's labels and report, and keeps no part of either. The report must be of the writer's program.
//
// The labels of the first sample become the columns. A later sample may have them in any order, or lack some.
// If it has any other label, Write fails and writes nothing.
func (w *Writer) Write(labels []counts.Label, report *catalog.Report) error {
	if w.closed {
		return errors.New("the writer is closed")
	}
	if len(report.Results) != len(w.header.Metrics) {
		return fmt.Errorf("the report has %d results for %d metrics", len(report.Results), len(w.header.Metrics))
	}
	if err := w.begin(labels); err != nil {
		return err
	}
	for _, l := range labels {
		if !slices.Contains(w.header.Labels, l.Name) {
			return fmt.Errorf("the label %q has no column, because the first sample lacked it", l.Name)
		}
	}
	w.row.Labels = labels
	w.row.Results = report.Results
	w.row.Violations = report.Violations
	w.buffer.Add(&w.row)
	w.violations.FindViolations(&w.row)
	w.remarks.Say(w.violations.Take())
	return w.buffer.Flush()
}

// begin writes the header, if that has not been done.
func (w *Writer) begin(labels []counts.Label) error {
	if w.buffer != nil {
		return nil
	}
	w.header.Labels = nil
	for _, l := range labels {
		w.header.Labels = append(w.header.Labels, l.Name)
		if label.RoleOf(l.Name) == label.Moment {
			w.header.Moment = l.Name
		}
	}
	if err := w.sink.Begin(w.header); err != nil {
		return err
	}
	w.buffer = w.sink.NewBuffer()
	return nil
}

// Close writes what was held back, and the footnotes. It does not close the underlying writer.
// After it, Write fails and Close does nothing.
func (w *Writer) Close() error {
	if w.closed {
		return nil
	}
	w.closed = true
	if err := w.begin(nil); err != nil {
		return err
	}
	return w.sink.End(analysis.Footer{})
}
