package counts

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"example.com/metricc.git/internal/delta"
	"example.com/metricc.git/internal/elapsed"
	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/note"
	"example.com/metricc.git/internal/number"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/summary"
)

// A differ turns the cumulative records of one table into differences, for Options.Delta.
//
// It works on records, before they become samples. So each uncore unit and each copy of
// an event wraps on its own, and a unit in a header is applied to the exact difference.
type differ struct {
	counters    []*delta.Counter // of each of the table's events; nil for a level, which passes through
	events      []string         // the table's, and then elapsed time if addsElapsed
	timeLabel   int              // indexes a record's labels, or is noLabel
	dateLabel   int              // likewise
	labels      []string
	addsElapsed bool
	decimal     byte

	series  map[string]*series // by the labels apart from time and date
	key     []byte
	decoded record.Batch // the cumulative records
	hasRows bool         // there has been a difference
	err     error        // to return once the records before it have been

	rows           int // so far
	watches        []*labelWatch
	familyKey      []byte
	plainStep      elapsed.Span // the last step that skipped no other
	plainStepOrder int          // that of the row that ended it
}

// A series holds the last record that had some labels.
type series struct {
	*record.ExactRow
	moment  delta.Moment
	date    string
	order   int  // among the records, from 1
	hasStep bool // it is not the first of its series
}

// A step is what the sample of a difference needs, apart from its record.
type step struct {
	claim *summary.Claim
	span  *stepSpan
}

// startDelta makes the reader give differences. It must come before learnShapes.
func (r *Reader) startDelta() error {
	if err := r.checkCumulative(); err != nil {
		return err
	}
	d := &differ{timeLabel: noLabel, dateLabel: noLabel, decimal: r.source.Decimal, series: map[string]*series{}}
	r.differ = d
	if len(r.source.Shapes) == 0 {
		return nil
	}
	shape := r.source.Shapes[0] // all the records of a table have the same labels and events
	d.counters = r.countersOf(shape.Events)
	d.timeLabel = label.IndexOfMoment(shape.Labels)
	for _, l := range shape.Labels {
		d.labels = append(d.labels, l.Name)
	}
	d.dateLabel = slices.IndexFunc(d.labels, func(name string) bool { return strings.EqualFold(name, label.Date) })
	d.startWatches(r.source.Numeric)
	d.addsElapsed = d.timeLabel != noLabel && !slices.ContainsFunc(shape.Events, r.isElapsed)
	d.events = shape.Events
	if d.addsElapsed {
		d.events = slices.Concat(shape.Events, []string{eventname.WallTime})
	}
	r.source.Shapes = []record.Record{{Labels: shape.Labels, Events: d.events}}
	return nil
}

// checkCumulative refuses the output of a measuring tool, since all of them start each count at 0.
func (r *Reader) checkCumulative() error {
	const refusal = "--delta is for a table of cumulative readings, and "
	isSeries := len(r.source.Shapes) > 0 && label.IndexOfMoment(r.source.Shapes[0].Labels) != noLabel
	switch {
	case r.source.UserNamed:
		return nil
	case r.source.Profile:
		return errors.New(refusal + "this is a profile, which has the costs of the parts of one run")
	case isSeries:
		return fmt.Errorf(refusal+"the intervals of %s are differences already", r.format)
	}
	return fmt.Errorf(refusal+"%s counts each run from 0; to compare two runs, use diff without --delta", r.format)
}

func (r *Reader) countersOf(columns []string) []*delta.Counter {
	counters := make([]*delta.Counter, len(columns))
	examined := r.names.examine(columns)
	for i, column := range examined {
		var isLevel bool
		var width int
		if r.names.catalog != nil {
			isLevel, width = model.Of(r.names.catalog).Cumulation(column.Event)
		}
		if !isLevel {
			scale := column.from.scale
			counters[i] = delta.NewScaledCounter(column.Event, width, scale.Times, scale.Over)
		}
	}
	return counters
}

// addedEvent reports whether the event is one that the reader made up, and is not in the input.
func (r *Reader) addedEvent(event string) bool {
	return r.differ != nil && r.differ.addsElapsed && event == eventname.WallTime
}

// readDifferences is ReadBatch for cumulative input. A difference needs the
// rows before it, so it decodes the batch too, and leaves little for Decode.
func (r *Reader) readDifferences(b *Batch) error {
	d := r.differ
	b.raw.Records = b.raw.Records[:0]
	b.raw.Counts = b.raw.Counts[:0]
	b.raw.Labels = b.raw.Labels[:0]
	b.steps = b.steps[:0]
	for len(b.raw.Records) == 0 && d.err == nil {
		d.err = r.subtractBatch(b)
	}
	if len(b.raw.Records) > 0 {
		d.hasRows = true
		return nil
	}
	r.summaries.End()
	if errors.Is(d.err, io.EOF) {
		if err := r.judgeSeries(); err != nil {
			d.err = err
		}
	}
	return locate(r.name, d.err)
}

func (r *Reader) whyNoDifferences() string {
	if len(r.differ.series) == 1 {
		return "there is only one sample, and a difference needs two"
	}
	others := slices.DeleteFunc(slices.Clone(r.labels), func(name string) bool {
		return strings.EqualFold(name, label.Time) || label.KeepsApart(name)
	})
	return fmt.Sprintf("there are no differences, since no two samples agree in %s; only the label %s may differ",
		phrase.List(others), label.Time)
}

// subtractBatch reads the next piece of input, and appends its differences to b.
func (r *Reader) subtractBatch(b *Batch) error {
	d := r.differ
	in := &d.decoded
	if err := r.source.Next(in); err != nil {
		return err
	}
	ticket := r.summaries.Announce(in)
	var badRow error
	if in.Decode != nil {
		badRow = in.Decode(in)
	}
	// The readings show a summary row best: after a reset or a wrap, its differences are no longer the others' sum.
	claims := r.summaries.Add(ticket, in.Records)
	for i := range in.Records {
		var claim *summary.Claim
		if claims != nil {
			claim = claims[i]
		}
		if err := d.subtract(b, &in.Records[i], claim); err != nil {
			return err
		}
	}
	return badRow
}

// subtract appends a record's difference to out, unless it is the first of its series.
func (d *differ) subtract(out *Batch, in *record.Record, claim *summary.Claim) error {
	moment, err := d.momentOf(in)
	if err != nil {
		return err
	}
	d.rows++
	now := series{ExactRow: in.Exact, moment: moment, order: d.rows}
	if d.dateLabel != noLabel {
		now.date = in.Labels[d.dateLabel].Value
	}
	d.key = d.appendKey(d.key[:0], in.Labels, nil)
	before := d.series[string(d.key)]
	for _, w := range d.watches {
		d.watch(w, in.Labels, before, &now)
	}
	if before == nil {
		return d.begin(now)
	}
	if err := checkDate(before, &now); err != nil {
		return err
	}
	if err := d.checkOrder(in, before, moment); err != nil {
		return err
	}
	result := d.newRecord(&out.raw, in)
	d.setCounts(&result, in, before.Readings)
	taken := step{claim: claim}
	if d.addsElapsed {
		setElapsed(&result, before.moment, moment)
	}
	if d.timeLabel != noLabel {
		span := elapsed.Span{Start: before.moment.Reading, End: moment.Reading}
		d.noteSkip(&result, span, before, &now)
		taken.span = &stepSpan{Span: span, isElapsed: d.addsElapsed}
	}
	out.raw.Records = append(out.raw.Records, result)
	out.steps = append(out.steps, taken)
	now.hasStep = true
	*before = now
	return nil
}

// checkDate refuses a series whose date changes, since nothing shows whether its counters and its time start anew.
func checkDate(before, now *series) error {
	if now.date == before.date {
		return nil
	}
	return record.Errorf(now.Line, "the date %s is not that of line %d, and --delta would lose the step between them; "+
		"move the date into the column time, as in 2026-03-01T12:00:00Z, "+
		"or rename date to run if the counters start anew each day", record.Excerpt(now.date), before.Line)
}

// begin starts the series of d.key.
func (d *differ) begin(first series) error {
	if err := record.CheckSize(len(d.series)+1, len(d.counters)); err != nil {
		return record.Errorf(first.Line, "%w", err)
	}
	d.series[string(d.key)] = &first
	return nil
}

func (d *differ) momentOf(in *record.Record) (delta.Moment, error) {
	if d.timeLabel == noLabel {
		return delta.Moment{}, nil
	}
	text := in.Labels[d.timeLabel].Value
	moment, err := delta.ParseMoment(text, d.decimal)
	switch {
	case errors.Is(err, number.ErrSyntax):
		return moment, record.Errorf(in.Exact.Line, "the time %s is neither seconds nor RFC 3339, "+
			"such as 2026-03-01T12:00:00Z, so --delta cannot tell its order", record.Excerpt(text))
	case err != nil:
		return moment, record.Errorf(in.Exact.Line, "the time %s %v", record.Excerpt(text), err)
	}
	return moment, nil
}

// checkOrder refuses a record that is not later than the one before, as its counters would seem to wrap.
func (d *differ) checkOrder(in *record.Record, before *series, now delta.Moment) error {
	if d.timeLabel == noLabel {
		return nil
	}
	var fault string
	order := now.Compare(before.moment.Reading)
	switch {
	case now.Clock != before.moment.Clock:
		fault = "the time %s is of another kind than that of line %d; write all the times in one way"
	case order < 0:
		fault = "the time %s is before that of line %d, which has the same labels; sort the rows by time"
	case order == 0:
		fault = "the time %s is also that of line %d, which has the same labels; " +
			"remove one row, or add a column that tells them apart"
	default:
		return nil
	}
	return record.Errorf(in.Exact.Line, fault, record.Excerpt(in.Labels[d.timeLabel].Value), before.Line)
}

// newRecord returns a record with the labels and the notes of in, in the memory of out. Its counts are not set.
func (d *differ) newRecord(out *record.Batch, in *record.Record) record.Record {
	firstLabel := len(out.Labels)
	out.Labels = append(out.Labels, in.Labels...)
	firstCount := len(out.Counts)
	out.Counts = slices.Grow(out.Counts, len(d.events))[:firstCount+len(d.events)]
	return record.Record{
		Labels: slices.Clip(out.Labels[firstLabel:]),
		Events: d.events,
		Counts: slices.Clip(out.Counts[firstCount:]),
		Notes:  slices.Clip(in.Notes),
	}
}

func (d *differ) setCounts(result, in *record.Record, before []delta.Reading) {
	isCutOff := slices.ContainsFunc(in.Notes, func(n note.OnColumn) bool { return n.Code == note.Partial })
	for column, counter := range d.counters {
		now := in.Exact.Readings[column]
		switch {
		case counter == nil:
			result.Counts[column] = in.Counts[column]
		case isCutOff && now.Compare(before[column]) < 0: // it has lost digits, and has not wrapped
			result.Counts[column] = math.NaN()
		default:
			count, why := counter.Difference(before[column], now)
			result.Counts[column] = count
			if why != nil {
				addNote(result, column, why.Code, why.Message)
			}
			mayLackDigits := slices.Contains(in.Exact.Unended, column) && now.Compare(before[column]) < 0
			if mayLackDigits && !math.IsNaN(count) {
				addNote(result, column, note.Assumed, d.events[column]+" is assumed to have wrapped in the last line; "+
					"that has no line end, so the reading may be cut off instead")
			}
		}
	}
}

// setElapsed sets the last count to the step in time.
func setElapsed(result *record.Record, before, now delta.Moment) {
	column := len(result.Counts) - 1
	result.Counts[column] = now.Minus(before.Reading).Float()
	if now.Clock == delta.InTicks {
		result.Counts[column] = math.NaN()
		addNote(result, column, note.MissingEvent,
			"there is no elapsed time, since the times are too large to be seconds; give seconds or RFC 3339")
	}
	if now.Clock == delta.Unzoned {
		addNote(result, column, note.Assumed,
			"the times have no offset from UTC, so elapsed time assumes that the clocks were not changed")
	}
}

func addNote(r *record.Record, column int, code, message string) {
	r.Notes = append(r.Notes, note.OnColumn{Column: column, Code: code, Message: message})
}
