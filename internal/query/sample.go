package query

import (
	"fmt"
	"slices"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/catalogs"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/source"
)

// open loads the catalog, and reads the sample if there is one. Its rows matter only to a sum in SQL.
func (e *exporter) open() error {
	reading := e.spec.Source
	reading.Columns = catalogs.NamesUsed(&e.spec.Select)
	if err := reading.CheckTimingFlags(); err != nil {
		return err
	}
	if e.spec.Prometheus != nil { // series have labels that no file has
		reading.By = nil
		reading.Concurrent = nil
		reading.Sequential = nil
	}
	if e.spec.SQL != nil && reading.Sums() && reading.IsGiven() {
		return e.readSample(reading)
	}
	var err error
	e.catalog, e.sample, err = source.Peek(reading)
	return err
}

// readSample opens the sample, and remarks on the rows that SQL would sum otherwise than eval does.
func (e *exporter) readSample(reading source.Spec) error {
	// What a reader says of the rows, such as that it leaves some out, is not true of the query.
	isPastHeader := false
	reading.Remark = func(text string) {
		if !isPastHeader {
			e.spec.Source.Remark(text)
		}
	}
	sample, err := source.Open(reading)
	if err != nil {
		return err
	}
	defer sample.Close()
	e.sample = sample
	e.catalog = sample.Catalog()
	if sample.TableColumns() != nil {
		isPastHeader = true
		e.remarkOnRows()
	}
	return nil
}

func (e *exporter) remarkOnRows() {
	remark := e.spec.Source.Remark
	sum := e.sample.NewSum(e.sample.KeptLabels())
	var candidates []*counts.Sample // rows that may be summaries, which is sure only at the end
	err := e.sample.Each(func(row *counts.Sample) error {
		_, certain := row.IsSummary()
		if !certain || isSummary(row) {
			candidates = append(candidates, row.Clone())
		}
		return sum.Add(row)
	})
	if err != nil { // the query needs only the header
		remark(fmt.Sprintf("the sample was not checked for gaps and summary rows: %v", err))
		return
	}
	name := e.sample.Names()[0]
	summary := slices.IndexFunc(candidates, isSummary)
	if summary >= 0 {
		remark(fmt.Sprintf("%s has summary rows, such as %s; the query sums every row, so leave those out of the table",
			name, label.Describe(candidates[summary].Labels)))
	}
	events := eventsWithGaps(sum)
	if events != nil {
		remark(fmt.Sprintf("%s has gaps in %s; the query passes over NULL, and cannot mark such a sum as a lower bound",
			name, phrase.List(events)))
	}
}

func isSummary(row *counts.Sample) bool {
	verdict, _ := row.IsSummary()
	return verdict
}

func eventsWithGaps(sum *counts.Sum) []string {
	var events []string
	for total := range sum.Samples() {
		for column, gap := range total.Gaps {
			if gap != 0 && !slices.Contains(events, total.Events[column]) {
				events = append(events, total.Events[column])
			}
		}
	}
	return events
}
