package counts

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/elapsed"
	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/model"
)

// SumOptions adjust a [Sum]. The zero value gives one total. Names of labels match in any letter case.
type SumOptions struct {
	// By names the labels that keep samples apart. The labels scope and pmu always do.
	By []string
	// Catalog, if not nil, finds two names for one event, and says which events are gauges.
	Catalog *catalog.Catalog
	// Mean averages each event over the samples that have it, instead of
	// adding. It joins runs of one workload that counted different events.
	Mean bool

	// Concurrent names labels whose samples ran side by side, and Sequential labels
	// whose samples ran one after another. They overrule a label's [Role], and matter
	// only to elapsed time. The name input stands for the readers that the samples came from.
	Concurrent, Sequential []string

	// Formulas and Params are those that the totals will be compiled with. They matter only to
	// aggregates such as max_of(cycles), which the sum works out if it has a Catalog: those in
	// the catalog's formulas, and those in Formulas. Any other aggregate of a total is missing.
	Formulas []catalog.Formula
	Params   map[string]float64
}

// A Sum adds up samples, so that a metric over the result is a ratio of sums.
//
// Whole numbers are added exactly, and rounded once. An event that only some
// samples have is noted "partial", and has a gap that makes it a lower bound.
//
// Elapsed time adds over runs and readers. Within one of those, samples that have
// a time count each time once. Others add within each place, such as a CPU, and
// the place that took longest counts. If that adds time over a label whose role is
// not known, the sum is noted "assumed".
//
// A gauge of the Catalog is not summed, but takes the mean, the largest, the smallest or
// the last of its values. For aggregates such as max_of, a total has further columns after
// its events, which [catalog.Catalog.Compile] recognises. docs/totals.md has the rules of both.
// A benchmark's own counters, such as its rates, take their mean too.
//
// The summary rows of a table are left out (see [Sample.IsSummary]), as are PAPI's
// nested regions unless By has region. A Sum is not safe for concurrent use.
type Sum struct {
	batchAdder
	groupCounter
	opts  SumOptions
	names names

	events  []string
	columns map[string]int // by resolved name
	wall    int            // the column of elapsed time, or noColumn
	schemas map[string]*schema
	schema  *schema      // of the last sample
	layout  *labelLayout // of the last sample

	groups  []*group
	byKey   map[string]*group
	cache   *groupCache // nil until a long batch needs it
	key     []byte
	samples uint64 // so far
	inputs  map[*origin]int
	cutOff  []string // the note of each profile that is cut off
	places  int      // that the clocks hold
	times   int

	interiors map[string]*elapsed.Interiors // of the steps in a sum by time, by its other labels

	gauges     []gauge
	slots      map[int]int    // in gauges, by column
	hasGauges  bool           // the catalog or a benchmark has some
	needsTimes bool           // one of them has the rule "last"
	runs       map[string]int // the appearance of each run, if needsTimes
	aggregator *aggregator    // nil unless a formula has an aggregate
	hasTotals  bool           // some of the samples were totals themselves
	isJoined   bool           // a reader has added up the functions of a profile, so the instances are not known
}

const noColumn = -1

// A schema maps one list of events to the columns of a Sum.
type schema struct {
	events  []string // a copy
	shared  []string // a reader's own list of them, which never changes
	columns []int
	width   int  // the columns of the Sum, up to the last of these
	direct  bool // they are the first columns, in order
	wall    int  // among events, or noColumn

	gauges   []gaugeColumn
	programs []*catalog.Program // of the aggregator, once they are needed
}

// NewSum returns an empty sum. opts may be nil.
func NewSum(opts *SumOptions) *Sum {
	own := *cmp.Or(opts, &SumOptions{})
	own.By = slices.Concat(own.By, []string{label.PMU, label.Scope})
	own.Concurrent = slices.Clone(own.Concurrent)
	own.Sequential = slices.Clone(own.Sequential)
	known := names{catalog: own.Catalog}
	s := &Sum{
		opts:       own,
		names:      known,
		columns:    map[string]int{},
		wall:       noColumn,
		schemas:    map[string]*schema{},
		byKey:      map[string]*group{},
		inputs:     map[*origin]int{},
		slots:      map[int]int{},
		runs:       map[string]int{},
		hasGauges:  known.gaugeRules() != nil,
		needsTimes: slices.Contains(known.gaugeRules(), model.GaugeLast),
		aggregator: newAggregator(&own),
	}
	s.batchAdder = s.addAll
	s.groupCounter = func() int { return len(s.groups) }
	return s
}

// Add adds a sample, and keeps no part of it. It fails if the sample's slices do
// not fit its events, or past the limits on distinct labels in docs/limits.md.
func (s *Sum) Add(sample *Sample) error {
	if err := sample.checkLengths(); err != nil {
		return err
	}
	if sample.nestedBy != "" && !list.ContainsFold(s.opts.By, sample.nestedBy) {
		return nil
	}
	s.follow(sample)
	g, err := s.groupOf(sample)
	if err != nil {
		return err
	}
	return s.addToGroup(g, sample)
}

// addToGroup is the rest of Add, once s follows the sample and has found its group.
func (s *Sum) addToGroup(g *group, sample *Sample) error {
	if sample.span != nil {
		s.addStep(g, sample)
	}
	if sample.claim != nil {
		g = g.rowsOf(sample.claim)
	}
	s.samples++
	id := scramble(s.samples)
	if s.aggregator != nil {
		if err := s.addInstance(g, sample, id); err != nil {
			return err
		}
	}
	return s.addTo(g, sample, id)
}

func (s *Sum) addTo(g *group, sample *Sample, id uint64) error {
	g.add(sample, s.schema, id)
	if s.hasGauges {
		if err := s.addLevels(g, sample); err != nil {
			return err
		}
	}
	if sample.IsTotal {
		s.hasTotals = true
	}
	return s.addElapsed(g, sample)
}

func (s *Sample) checkLengths() error {
	events := len(s.Events)
	fits := func(length int) bool { return length == 0 || length == events }
	if len(s.Counts) != events {
		return fmt.Errorf("the sample has %d counts for %d events", len(s.Counts), events)
	}
	if !fits(len(s.Coverage)) || !fits(len(s.StdErr)) || !fits(len(s.Gaps)) {
		return fmt.Errorf("the sample's Coverage, StdErr and Gaps must be nil or have its %d events each", events)
	}
	if !fits(len(s.Samples)) {
		return fmt.Errorf("the sample's Samples must be nil or have its %d events", events)
	}
	for _, n := range s.Notes {
		if n.Column < 0 || n.Column >= events {
			return fmt.Errorf("the sample has a note on column %d, but %d events", n.Column, events)
		}
	}
	return nil
}

// follow makes s.schema and s.layout those of the sample.
func (s *Sum) follow(sample *Sample) {
	if s.layout == nil || !s.layout.fits(sample) {
		s.layout = s.newLayout(sample)
	}
	// A caller may write other names into the slice that it passed before, so only a reader's is known by its address.
	isReaders := sample.origin != nil
	if isReaders && s.schema != nil && s.schema.shared != nil && list.Same(s.schema.shared, sample.Events) {
		return
	}
	if s.schema == nil || !slices.Equal(s.schema.events, sample.Events) {
		s.schema = s.schemaOf(sample)
	}
	if isReaders {
		s.schema.shared = sample.Events
	}
}

func (s *Sum) schemaOf(sample *Sample) *schema {
	events := sample.Events
	key := list.Key(events)
	if known := s.schemas[key]; known != nil {
		return known
	}
	sc := &schema{events: slices.Clone(events), direct: true, wall: noColumn}
	taken := map[string]bool{}
	for i, event := range events {
		name, _ := s.names.resolve(event)
		for taken[name] { // two columns of one sample are not added together
			name += "\x00"
		}
		taken[name] = true
		column, known := s.columns[name]
		if !known {
			column = len(s.events)
			s.columns[name] = column
			s.events = append(s.events, event)
		}
		if name == eventname.WallTime {
			s.wall = column
			sc.wall = i
		}
		s.addGauge(sc, sample, i, column)
		sc.columns = append(sc.columns, column)
		sc.width = max(sc.width, column+1)
		sc.direct = sc.direct && column == i
	}
	s.schemas[key] = sc
	return sc
}

// lookUp returns the group of a sample, or nil if it has none yet. It leaves the group's key in s.key.
func (s *Sum) lookUp(sample *Sample) *group {
	s.key = s.layout.appendKey(s.key[:0], sample.Labels)
	return s.byKey[string(s.key)]
}

func (s *Sum) groupOf(sample *Sample) (*group, error) {
	known := s.lookUp(sample)
	if known != nil {
		return known, nil
	}
	if err := record.CheckSize(len(s.groups)+1, len(s.events)); err != nil {
		return nil, err
	}
	g := &group{labels: s.layout.keptOf(sample.Labels)}
	s.byKey[string(s.key)] = g
	s.groups = append(s.groups, g)
	return g, nil
}

// Samples yields the sums, in the order in which their labels first came. The caller may keep them.
// Call it when the readers have ended, since only then is it sure which rows are summaries.
func (s *Sum) Samples() iter.Seq[*Sample] {
	return func(yield func(*Sample) bool) {
		var events []string
		scratch := make([]columnTotal, len(s.events))
		for _, g := range s.groups {
			data := g.withoutSummaries(s.gauges)
			if len(data.tallies) == 0 {
				continue
			}
			sample := s.sampleOf(data, scratch)
			if slices.Equal(events, sample.Events) {
				sample.Events = events
			}
			events = sample.Events
			if !yield(sample) {
				return
			}
		}
	}
}
