package page

import (
	"slices"
	"strings"

	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/number"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/report/series"
)

// A timeline describes the series of a result. The tables have the series and the time of each row.
type timeline struct {
	Label     string       `json:"label"`
	Scale     series.Scale `json:"scale"`
	Series    []*oneSeries `json:"series"`
	Together  []*oneSeries `json:"together,omitempty"` // the series in the table of moments
	IsThinned bool         `json:"isThinned,omitempty"`
}

type oneSeries struct {
	Name  string `json:"name"`
	Rows  int    `json:"rows"`  // in the input
	Total int    `json:"total"` // its row in the table of series, or -1
}

// A placer gives records their series and their time.
type placer struct {
	timeLabels   []string // the moment, and then the date if there is one
	seriesLabels []string
	clock        series.Clock
	series       []*oneSeries
	byKey        map[string]int
}

func newPlacer(header *analysis.Header) *placer {
	return &placer{timeLabels: header.TimeLabels(), seriesLabels: header.SeriesLabels(), byKey: map[string]int{}}
}

func (p *placer) seriesKey(labels []label.Label) string {
	return list.Key(valuesOf(labels, p.seriesLabels))
}

func valuesOf(labels []label.Label, names []string) []string {
	values := make([]string, len(names))
	for i, name := range names {
		values[i] = label.Value(labels, name)
	}
	return values
}

func (p *placer) place(r *record) {
	key := p.seriesKey(r.labels)
	index, known := p.byKey[key]
	if !known {
		index = len(p.series)
		p.byKey[key] = index
		p.series = append(p.series, &oneSeries{Name: p.seriesName(r.labels), Total: -1})
	}
	p.series[index].Rows++
	r.series = index

	moment := label.Value(r.labels, p.timeLabels[0])
	date := ""
	if len(p.timeLabels) > 1 {
		date = label.Value(r.labels, p.timeLabels[1])
	}
	r.time = p.clock.Read(date, moment)
}

// seriesName puts the name of the label before a value that is only a number, as in "cpu 3".
func (p *placer) seriesName(labels []label.Label) string {
	var words []string
	for _, name := range p.seriesLabels {
		value := label.Value(labels, name)
		if number.Digits(value) && value != "" {
			words = append(words, name)
		}
		if value != "" {
			words = append(words, value)
		}
	}
	return phrase.Printable(strings.Join(words, " "))
}

// placeInOrder is for times that cannot be read. It numbers them from 1, in the order in which they first come.
func (p *placer) placeInOrder(records []*record) {
	steps := map[string]float64{}
	for _, r := range records {
		key := list.Key(valuesOf(r.labels, p.timeLabels))
		if _, ok := steps[key]; !ok {
			steps[key] = float64(len(steps) + 1)
		}
		r.time = steps[key]
	}
}

// addTimes gives a table the series and the time of each record. It trims the zeros off the label of the time.
func addTimes(t *table, records []*record, timeLabel string) {
	for _, column := range t.Labels {
		if column.Name != timeLabel {
			continue
		}
		for i, time := range column.Values {
			column.Values[i] = withoutTrailingZeros(time)
		}
	}
	t.Series = columnOf(records, func(r *record) int { return r.series })
	t.Times = columnOf(records, func(r *record) float64 { return r.time })
}

// withoutTrailingZeros turns 2.500 into 2.5, and 2.000 into 2. It leaves what is no plain decimal number.
func withoutTrailingZeros(time string) string {
	whole, fraction, hasPoint := strings.Cut(time, ".")
	if !hasPoint || whole == "" || !number.Digits(whole) || !number.Digits(fraction) {
		return time
	}
	return strings.TrimSuffix(strings.TrimRight(time, "0"), ".")
}

// addTimeline adds the series of the result, with the totals of each and of all together.
func (w *Writer) addTimeline(d *data) error {
	rows := w.rows.records
	line := &timeline{
		Label:     phrase.Printable(w.header.Moment),
		Scale:     w.placer.clock.Scale,
		Series:    w.placer.series,
		IsThinned: w.rows.isThinned,
	}
	if !hasTimes(rows) {
		line.Scale = series.Order
		w.placer.placeInOrder(rows)
	}
	addTimes(d.Tables[rowsTable], rows, line.Label)
	d.Timeline = line
	if d.IsCutByTop || w.breakdown == nil || len(line.Series) < 2 {
		return nil
	}
	if err := w.addSeriesTotals(d); err != nil {
		return err
	}
	return w.addMomentTotals(d)
}

func (w *Writer) addSeriesTotals(d *data) error {
	var totals []*record
	err := w.breakdown.EachSeries(func(row *analysis.Row) {
		if index, ok := w.placer.byKey[w.placer.seriesKey(row.Labels)]; ok {
			w.placer.series[index].Total = len(totals)
			totals = append(totals, w.glossary.newRecord(row, maxProgramsWithTotals))
		}
	})
	if err != nil {
		return err
	}
	k := newKeeper(len(w.header.Metrics), w.rows.main, maxSideNumbers)
	for _, total := range totals {
		k.add(total)
	}
	k.fit()
	d.Tables[seriesTable] = tableOf(k.records, w.placer.seriesLabels, k.metrics)
	return nil
}

// addMomentTotals adds nothing unless the series mostly share their times. Otherwise each
// total would be of other series, and a line through them would mislead.
func (w *Writer) addMomentTotals(d *data) error {
	together := newPlacer(w.header)
	k := newSeriesKeeper(len(w.header.Metrics), w.rows.main, maxNumbers/2) // there are at least two series
	err := w.breakdown.EachMoment(func(row *analysis.Row) {
		r := w.glossary.newRecord(row, maxProgramsWithTotals)
		together.place(r)
		k.add(r)
	})
	if err != nil {
		return err
	}
	const leastSeriesAtAMoment = 1.5
	if k.seen == 0 || float64(w.rows.seen) < leastSeriesAtAMoment*float64(k.seen) {
		return nil
	}
	k.fit()
	if d.Timeline.Scale == series.Order {
		together.placeInOrder(slices.Concat(w.rows.records, k.records))
	}
	moments := tableOf(k.records, w.header.Labels, k.metrics)
	addTimes(moments, k.records, d.Timeline.Label)
	d.Tables[momentsTable] = moments
	d.Timeline.Together = together.series
	return nil
}
