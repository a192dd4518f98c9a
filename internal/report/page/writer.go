package page

import (
	"io"
	"slices"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/phrase"
)

// A Writer gathers the rows of one result, and writes the page when it is closed.
type Writer struct {
	out      io.Writer
	header   *analysis.Header
	journal  *Journal
	glossary *glossary
	rows     *keeper
	first    []*analysis.Row // for the text report

	placer    *placer             // nil unless the rows are a series
	breakdown *analysis.Breakdown // may be nil
}

// NewWriter returns a writer of a page. The journal may be nil.
func NewWriter(out io.Writer, header *analysis.Header, journal *Journal) *Writer {
	w := &Writer{out: out, header: header, journal: journal, glossary: newGlossary(header)}
	if header.Moment == "" {
		w.rows = newKeeper(len(header.Metrics), w.glossary.mainMetrics(), maxNumbers)
		return w
	}
	w.rows = newSeriesKeeper(len(header.Metrics), w.glossary.mainMetrics(), maxNumbers)
	w.placer = newPlacer(header)
	w.breakdown = analysis.NewBreakdown(header)
	return w
}

// Write takes the next rows, with their bases. They must not change afterwards.
func (w *Writer) Write(rows []*analysis.Row) error {
	for _, row := range rows {
		if len(w.first) < plainRows {
			w.first = append(w.first, row)
		}
		r := w.glossary.newRecord(row, maxPrograms)
		w.glossary.tally(r)
		if len(row.Bases) == 1 {
			w.noteSample(r, row.Bases[0].Sample)
		}
		if w.placer != nil {
			w.placer.place(r)
		}
		w.rows.add(r)
	}
	return nil
}

// noteSample keeps what tells whether sums leave the record out, and adds its counts to the breakdown.
func (w *Writer) noteSample(r *record, sample *counts.Sample) {
	isSummary, certain := sample.IsSummary()
	if isSummary || !certain {
		r.maybeSummary = sample
	} else if w.header.Totaller != nil {
		r.isNested = w.header.Totaller.IsNested(sample)
	}
	if w.breakdown != nil {
		w.breakdown.Add(sample)
	}
}

// Close writes the page.
func (w *Writer) Close(footer analysis.Footer) error {
	w.rows.fit()
	d := newData(w.header, w.journal, w.glossary)
	d.Remarks = slices.Concat(topRemarks(footer), footer.Remarks, w.rows.remarks())
	d.IsCutByTop = footer.LeftOut > 0
	d.IsCutByRoom = w.rows.leftOut > 0
	d.Tables[rowsTable] = tableOf(w.rows.records, w.header.Labels, w.rows.metrics)
	d.Tables[totalsTable] = w.totals(footer.Totals)
	if w.placer != nil {
		if err := w.addTimeline(d); err != nil {
			return err
		}
	}
	if w.header.Calls != nil {
		if err := w.addCalls(d, w.header.Calls()); err != nil {
			return err
		}
	}
	plain, err := w.plainReport(footer)
	if err != nil {
		return err
	}
	return write(w.out, d, plain)
}

func (w *Writer) totals(rows []*analysis.Row) *table {
	var totals []*record
	var labels []string
	for _, row := range rows {
		total := w.glossary.newRecord(row, maxProgramsWithTotals)
		w.glossary.tallyTotal(total)
		totals = append(totals, total)
		labels = list.Distinct(append(labels, labelNames(row.Labels)...))
	}
	return tableOf(totals, labels, indexes(len(w.header.Metrics)))
}

func labelNames(labels []label.Label) []string {
	var names []string
	for _, l := range labels {
		names = append(names, l.Name)
	}
	return names
}

func topRemarks(footer analysis.Footer) []string {
	if footer.LeftOut == 0 {
		return nil
	}
	return []string{phrase.Count(footer.LeftOut, "more row") + " left out by --top."}
}
