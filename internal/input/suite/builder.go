package suite

import (
	"errors"
	"io"
	"math"
	"slices"
	"strconv"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/note"
)

// batchSize is how many runs a batch has.
const batchSize = 1024

// A Builder turns results into records. It keeps little more than the
// counts of each run, and makes the records only when their batch is read.
type Builder struct {
	ctx   *record.Context
	suite record.Suite

	batches    []*batch
	size       Size
	unmeasured []unmeasuredRun  // in order
	labels     [][]record.Label // of each benchmark, from Finish on

	lists    [][]string     // of events, each once, so that records share them
	listOf   map[string]int // indexes lists by their keys
	lastList int
	last     record.Record // memory for the next record

	reported map[string]bool // the benchmarks in suite.Unmeasured, by outcome and key
	meanings map[string]record.Meaning
	isOwn    map[string]bool // the names in suite.OwnCounters
}

// A batch is some consecutive runs.
type batch struct {
	runs   []run
	counts []float64               // of all its runs, one after another
	notes  map[int][]note.OnColumn // by the index in runs
}

type run struct {
	benchmark int32 // in Builder.labels
	list      int32 // in Builder.lists
	number    int32 // its label run, from Finish on
}

// An unmeasuredRun waits for the labels of its benchmark, which the message about it needs.
type unmeasuredRun struct {
	benchmark int
	result    Result
	notes     []note.OnColumn // of its record, still without their message; nil if it was skipped
}

// NewBuilder returns a builder without results.
func NewBuilder(ctx *record.Context) *Builder {
	return &Builder{
		ctx:      ctx,
		suite:    record.Suite{Averages: map[string]string{}},
		listOf:   map[string]int{},
		reported: map[string]bool{},
		meanings: map[string]record.Meaning{},
		isOwn:    map[string]bool{},
	}
}

// Build returns the source of results that have their labels already. It uses up the results.
func Build(ctx *record.Context, results []Result, setup []record.Setting) (*record.Source, error) {
	b := NewBuilder(ctx)
	labels := make([][]record.Label, len(results))
	for i := range results {
		if err := b.Add(i, &results[i]); err != nil {
			return nil, err
		}
		labels[i] = results[i].Labels
		results[i] = Result{} // so that its values can be freed
	}
	return b.Finish(labels, setup)
}

// Add adds a run, and fails if that goes past a limit. benchmark is the index of
// its labels in what Finish will get. The caller may then reuse the result's values.
func (b *Builder) Add(benchmark int, result *Result) error {
	switch result.Outcome {
	case Measured:
		b.keep(benchmark, b.measured(result))
	case Skipped:
		b.unmeasured = append(b.unmeasured, unmeasuredRun{benchmark: benchmark, result: *result})
	case Failed, Lost:
		r := withoutCounts()
		b.keep(benchmark, r)
		b.unmeasured = append(b.unmeasured, unmeasuredRun{benchmark: benchmark, result: *result, notes: r.Notes})
	}
	if len(b.lists) > maxEventLists {
		return overLimit(maxEventLists, "different sets of counters")
	}
	return b.size.Add(len(result.Values))
}

// withoutCounts returns the record of a run that failed. No gate can be decided on it.
func withoutCounts() record.Record {
	r := record.Record{Events: []string{eventname.Operations, eventname.WallTime}}
	for column := range r.Events {
		r.Counts = append(r.Counts, math.NaN())
		r.Notes = append(r.Notes, note.OnColumn{Column: column, Code: note.MissingEvent})
	}
	return r
}

// keep copies the events and the counts of a record, and shares its notes.
func (b *Builder) keep(benchmark int, r record.Record) {
	if b.batches == nil || len(b.batches[len(b.batches)-1].runs) == batchSize {
		b.batches = append(b.batches, &batch{notes: map[int][]note.OnColumn{}})
	}
	last := b.batches[len(b.batches)-1]
	if r.Notes != nil {
		last.notes[len(last.runs)] = r.Notes
	}
	last.runs = append(last.runs, run{benchmark: int32(benchmark), list: int32(b.indexOf(r.Events))})
	last.counts = append(last.counts, r.Counts...)
}

// indexOf returns where a list of events is in b.lists, and adds it if it is new.
func (b *Builder) indexOf(events []string) int {
	if b.lists != nil && slices.Equal(b.lists[b.lastList], events) {
		return b.lastList
	}
	key := list.Key(events)
	index, isKnown := b.listOf[key]
	if !isKnown {
		index = len(b.lists)
		b.listOf[key] = index
		b.lists = append(b.lists, slices.Clip(slices.Clone(events)))
	}
	b.lastList = index
	return index
}

// Finish returns the source of the runs, and warns of each benchmark that has a run without values.
// labels has those of each benchmark, apart from run. Two that have equal labels are one benchmark.
func (b *Builder) Finish(labels [][]record.Label, setup []record.Setting) (*record.Source, error) {
	if b.size.results == 0 {
		return nil, errors.New("there are no results of benchmarks")
	}
	b.labels = labels
	for _, each := range b.unmeasured {
		each.result.Labels = labels[each.benchmark]
		message := b.reportUnmeasured(string(label.AppendKey(nil, each.result.Labels)), &each.result)
		for i := range each.notes {
			each.notes[i].Message = message
		}
	}
	b.numberRuns()
	suite := b.suite // a copy, so that the facts do not keep the builder in memory
	source := &record.Source{
		Shapes: b.shapes(),
		Next:   b.next,
		Roles:  label.Roles{},
		Facts:  record.Facts{Setup: setup, Suite: &suite},
	}
	for _, shape := range source.Shapes {
		for _, l := range shape.Labels {
			source.Roles[l.Name] = label.Stage // benchmarks run one after another, even if a param is named cpu or time
		}
	}
	delete(source.Roles, label.Run)
	if len(source.Roles) > maxValues {
		return nil, overLimit(maxValues, "names of labels")
	}
	return source, nil
}

// numberRuns counts the runs of each set of labels from 1.
func (b *Builder) numberRuns() {
	counters := make([]*int32, len(b.labels)) // of each benchmark
	byKey := map[string]*int32{}
	for i, labels := range b.labels {
		key := string(label.AppendKey(nil, labels))
		if byKey[key] == nil {
			byKey[key] = new(int32)
		}
		counters[i] = byKey[key]
	}
	for _, each := range b.batches {
		for i := range each.runs {
			r := &each.runs[i]
			*counters[r.benchmark]++
			r.number = *counters[r.benchmark]
			b.suite.HasRepeats = b.suite.HasRepeats || r.number > 1
		}
	}
}

// shapes returns a record without counts for each combination of a list of events and names of labels.
func (b *Builder) shapes() []record.Record {
	type shape struct {
		list  int32
		names string
	}
	var shapes []record.Record
	seen := map[shape]bool{}
	var names []string
	for _, each := range b.batches {
		for _, r := range each.runs {
			names = names[:0]
			for _, l := range b.labels[r.benchmark] {
				names = append(names, l.Name)
			}
			key := shape{list: r.list, names: list.Key(names)}
			if !seen[key] {
				seen[key] = true
				shapes = append(shapes, b.recordOf(r))
			}
		}
	}
	return shapes
}

// recordOf returns the record of a run, without its counts and notes.
func (b *Builder) recordOf(r run) record.Record {
	number := record.Label{Name: label.Run, Value: strconv.Itoa(int(r.number))}
	return record.Record{Labels: slices.Concat(b.labels[r.benchmark], []record.Label{number}), Events: b.lists[r.list]}
}

// next makes the records of the next batch, and frees that.
func (b *Builder) next(out *record.Batch) error {
	if len(b.batches) == 0 {
		return io.EOF
	}
	first := b.batches[0]
	b.batches[0] = nil
	b.batches = b.batches[1:]
	out.Records = make([]record.Record, len(first.runs))
	counts := first.counts
	for i, each := range first.runs {
		r := b.recordOf(each)
		r.Counts = slices.Clip(counts[:len(r.Events)])
		r.Notes = first.notes[i]
		counts = counts[len(r.Events):]
		out.Records[i] = r
	}
	return nil
}
