package counts

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/input"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/profile"
	"example.com/metricc.git/internal/saved"
	"example.com/metricc.git/internal/summary"
)

// Options adjust a [Reader]. The zero value works.
type Options struct {
	Name     string // of the input, for errors
	Format   Format // "" to recognise it
	Encoding string // such as "windows-1252"; "" for UTF-8, or UTF-16 with a byte order mark
	Decimal  rune   // '.' or ',' for a CSV whose numbers are ambiguous

	// Catalog tells events from labels in a CSV, and finds two names for one
	// event. Without it, every column of numbers is an event unless it has a
	// name such as time or cpu.
	Catalog *catalog.Catalog
	// Events names further columns of a CSV that hold counts.
	Events []string

	// By names the labels that the samples will be summed by. A profile has a
	// sample for each function, unless By asks for function, file, object,
	// line, part or thread.
	By []string
	// Inclusive adds to each function of a profile the cost of what it calls.
	// Such samples overlap, and must not be summed.
	Inclusive bool
	// Callers or Callees names a function of a profile. There is then a sample for each of its direct
	// callers or callees, with the cost that passes between the two. Such samples may overlap too.
	Callers, Callees string

	// Delta says that the input is a table of cumulative readings. Each sample becomes its
	// difference from the one before that has the same labels apart from time, as with
	// [catalog.Delta], and the first gives none. If the table has no duration_time, the
	// step in time is added as that event. The output of a measuring tool is refused, and so
	// is a series that is cut into pieces by a date, or by a column of numbers that Catalog lacks.
	Delta bool

	purposeHandle //nolint:unused // record.PurposeOf reaches it
}

// A Reader reads samples from one input, plain or gzipped. It is not safe for concurrent use.
type Reader struct {
	profileHandle
	factsHandle
	name       string
	format     Format
	source     *record.Source
	names      *names
	plans      *plans
	origin     *origin
	summaries  *summary.Finder
	saved      *Saved  // or nil
	differ     *differ // nil without Options.Delta
	savedNotes []saved.Note
	savedSetup []record.Setting
	warnings   []string

	// What is known at the start.
	labels   []string
	hasLabel map[string]bool
	events   [][]string

	// The state of Read.
	batch  Batch
	unread []Sample
	err    error
}

// NewReader recognises the format of r and reads as much as it needs to know
// the events: a header, a first interval, or the whole of a profile. Faults in
// the input, here and later, are of type [*Error]. opts may be nil.
func NewReader(r io.Reader, opts *Options) (*Reader, error) {
	opts = cmp.Or(opts, &Options{})
	if opts.Decimal != 0 && opts.Decimal != '.' && opts.Decimal != ',' {
		return nil, fmt.Errorf("the decimal mark must be a dot or a comma, not %q", opts.Decimal)
	}
	known := &names{catalog: opts.Catalog, extra: opts.Events}
	reader := &Reader{
		name:     cmp.Or(opts.Name, "input"),
		names:    known,
		plans:    &plans{names: known},
		hasLabel: map[string]bool{},
	}
	if err := reader.open(r, opts); err != nil {
		return nil, locate(reader.name, err)
	}
	reader.origin = newOrigin(reader.source, opts.By)
	reader.summaries = summary.NewFinder(reader.neverAdds, reader.source.FirstRows)
	reader.source.FirstRows = nil // so that they can be freed
	if opts.Delta {
		if err := reader.startDelta(); err != nil {
			return nil, locate(reader.name, err)
		}
	}
	reader.learnShapes()
	reader.openProfile()
	reader.gatherFacts()
	return reader, nil
}

// neverAdds reports whether a column is elapsed time or a gauge, whose total is not the sum of its rows.
func (r *Reader) neverAdds(column string) bool {
	return r.isElapsed(column) || r.names.gaugeOf(column) != ""
}

func (r *Reader) isElapsed(column string) bool {
	event, _ := r.names.resolve(eventname.Split(column).Event)
	return event == eventname.WallTime
}

// learnShapes collects the labels and the lists of events that the source knows at the start.
func (r *Reader) learnShapes() {
	var last *plan
	for i := range r.source.Shapes {
		shape := &r.source.Shapes[i]
		r.addLabels(shape.Labels)
		if last != nil && list.Same(last.raw, shape.Events) {
			continue
		}
		last = r.plans.of(shape.Events)
		for _, part := range last.parts {
			r.addLabels(part.labels)
			r.addEvents(part.events)
		}
	}
	r.source.Shapes = nil // so that records can be freed once they have been read
}

func (r *Reader) addEvents(events []string) {
	isListed := slices.ContainsFunc(r.events, func(other []string) bool { return list.Same(other, events) })
	if !isListed {
		r.events = append(r.events, events)
	}
}

func (r *Reader) open(source io.Reader, opts *Options) error {
	purpose := record.PurposeOf(opts)
	ctx := &record.Context{
		Warn:       r.warn,
		By:         opts.By,
		Inclusive:  opts.Inclusive,
		Decimal:    byte(opts.Decimal),
		Cumulative: opts.Delta,
		Request:    record.Request{Names: opts.Events, Compares: purpose.Compares},

		Callers:      opts.Callers,
		Callees:      opts.Callees,
		ProfileNeeds: purpose.ProfileNeeds,
	}
	if opts.Catalog != nil {
		ctx.Known = r.names.showsLayout
		ctx.MeaningOf = r.names.meaningOf
		ctx.UnitOf = r.names.unitFinder()
		ctx.IsNewCounter = r.names.isNewCounter
	}
	ctx.OnSaved = func(line []byte) error {
		err := r.loadSaved(line)
		if r.saved != nil {
			ctx.Known = r.names.known
		}
		return err
	}
	opened, format, err := input.Open(source, input.Options{Format: string(opts.Format), Encoding: opts.Encoding}, ctx)
	if err != nil {
		return err
	}
	r.source = opened
	r.plans.source = opened
	r.format = Format(format)
	return nil
}

func (r *Reader) addLabels(labels []Label) {
	for _, label := range labels {
		if !r.hasLabel[label.Name] {
			r.labels = append(r.labels, label.Name)
			r.hasLabel[label.Name] = true
		}
	}
}

func (r *Reader) warn(format string, args ...any) {
	const most = 100
	message := fmt.Sprintf(format, args...)
	if len(r.warnings) < most && !slices.Contains(r.warnings, message) {
		r.warnings = append(r.warnings, message)
	}
}

// Format returns the format of the input. To learn what its samples are, use [Reader.Describe].
func (r *Reader) Format() Format { return r.format }

// Labels returns the names of the labels that are known at the start.
func (r *Reader) Labels() []string { return slices.Clone(r.labels) }

// Events returns each list of events that is known at the start. There are
// several if, say, two kinds of core were counted. Only a series of intervals
// that goes on with another run can bring more.
func (r *Reader) Events() [][]string { return slices.Clone(r.events) }

// Headers returns the headers of the columns of counts, as the file spells
// them, if the input is a table with a column for each event. Otherwise it is nil.
func (r *Reader) Headers() []string { return slices.Clone(r.source.Headers) }

// Unknown returns the events, and a CSV's other columns of numbers, that Options.Catalog does not know.
// It leaves out the counters that benchmarks define for themselves.
func (r *Reader) Unknown() []string {
	unknown := slices.Clone(r.source.Numeric)
	if r.isOfSuite() {
		return unknown
	}
	seen := map[string]bool{}
	for _, event := range slices.Concat(r.events...) {
		if !seen[event] && !r.names.known(event) && !r.addedEvent(event) {
			unknown = append(unknown, event)
			seen[event] = true
		}
	}
	return unknown
}

// Warnings returns what was amiss in the input so far but did not stop it from being read.
// Once the input has ended and all its batches are decoded, they also name its summary rows.
func (r *Reader) Warnings() []string { return slices.Concat(r.warnings, r.summaries.Remarks()) }

// Total returns the cost of the whole program if the input is a profile, and otherwise nil.
// If its events have several privilege levels or kinds of core, the total is that of the first.
func (r *Reader) Total() *Sample {
	opened := profile.Of(r)
	if opened == nil {
		return nil
	}
	samples := opened.Samples(nil, opened.Total())
	samples[0].IsTotal = true
	return &samples[0]
}

// Read returns the next sample, or io.EOF. The sample is valid until the next call.
func (r *Reader) Read() (*Sample, error) {
	for len(r.unread) == 0 {
		if r.err != nil {
			return nil, r.err
		}
		r.err = r.ReadBatch(&r.batch)
		if r.err == nil {
			r.unread, r.err = r.batch.Decode()
		}
	}
	sample := &r.unread[0]
	r.unread = r.unread[1:]
	return sample, nil
}

// A Batch is a piece of input that can be decoded apart from the rest, on any
// goroutine. The zero value is ready for [Reader.ReadBatch], which reuses its memory.
type Batch struct {
	raw     record.Batch
	reader  *Reader
	ticket  summary.Ticket
	steps   []step // of each record, under Options.Delta
	plan    *plan
	samples []Sample
	arena   arena
}

// ReadBatch reads the next piece of input into b, or returns io.EOF. It takes
// what a pipe has sent so far rather than wait. Do not mix it with [Reader.Read].
func (r *Reader) ReadBatch(b *Batch) error {
	if r.differ != nil {
		if b.reader != r {
			*b = Batch{reader: r}
		}
		return r.readDifferences(b)
	}
	// Only a decoder writes records into the batch's own memory. Other records are their source's.
	if b.reader != r || b.raw.Decode == nil {
		b.reader = r
		b.plan = nil
		b.steps = nil
		b.raw.Decode = nil
		b.raw.Records = nil
	}
	err := r.source.Next(&b.raw)
	if err != nil {
		r.summaries.End()
		return locate(r.name, err)
	}
	b.ticket = r.summaries.Announce(&b.raw)
	return nil
}

// Decode returns the samples, which are valid until b is read into again. With
// an error, it returns those before the fault.
func (b *Batch) Decode() ([]Sample, error) {
	if b.reader == nil {
		return nil, nil
	}
	var err error
	if b.raw.Decode != nil {
		err = locate(b.reader.name, b.raw.Decode(&b.raw))
	}
	b.samples = slices.Grow(b.samples[:0], len(b.raw.Records))
	b.arena.reset()
	var claims []*summary.Claim
	if b.reader.differ == nil {
		claims = b.reader.summaries.Add(b.ticket, b.raw.Records)
		b.ticket = summary.Ticket{}
	}
	for i := range b.raw.Records {
		r := &b.raw.Records[i]
		if b.plan == nil || !list.Same(b.plan.raw, r.Events) {
			b.plan = b.reader.plans.of(r.Events)
		}
		first := len(b.samples)
		b.samples = b.plan.apply(b.samples, r, &b.arena)
		b.plan.countSamples(b.samples[first:], r)
		for k := first; k < len(b.samples); k++ {
			b.samples[k].origin = b.reader.origin
			b.reader.addSavedNotes(&b.samples[k])
			if claims != nil {
				b.samples[k].claim = claims[i]
			}
			if b.steps != nil {
				b.samples[k].claim = b.steps[i].claim
				b.samples[k].span = b.steps[i].span
			}
		}
	}
	return b.samples, err
}
