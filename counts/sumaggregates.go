package counts

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/bind"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/note"
	"example.com/metricc.git/internal/syntax"
)

// This file works out aggregates, such as max_of(cycles), over the instances of a total. The
// instances are its places, each of which is summed as a group of its own, or else its samples.
// A sample is evaluated when it is added, so the memory grows with the places alone.

// An operand is an event or a counter that formulas take aggregates of.
type operand struct {
	name string
	ops  []syntax.Op
}

// An aggregator evaluates the operands for each instance.
type aggregator struct {
	catalog  *catalog.Catalog
	params   map[string]float64
	operands []operand
	programs map[string][]*catalog.Program // by list of events, and then by operand; nil where it is unknown
	reports  []catalog.Report              // by operand
	places   int                           // in all groups
	key      []byte
}

// newAggregator returns nil if no formula has an aggregate.
func newAggregator(opts *SumOptions) *aggregator {
	if opts.Catalog == nil {
		return nil
	}
	calls := slices.Clone(model.Of(opts.Catalog).Aggregates)
	for _, formula := range opts.Formulas {
		root, fault := syntax.Parse(formula.Expr)
		if fault == nil { // compiling it reports the fault
			calls = slices.AppendSeq(calls, root.Aggregates())
		}
	}
	if len(calls) == 0 {
		return nil
	}
	a := &aggregator{catalog: opts.Catalog, params: maps.Clone(opts.Params), programs: map[string][]*catalog.Program{}}
	for _, call := range calls {
		a.addCall(call.Op, call.Args[0].Name)
	}
	a.reports = make([]catalog.Report, len(a.operands))
	return a
}

func (a *aggregator) addCall(op syntax.Op, name string) {
	at := slices.IndexFunc(a.operands, func(o operand) bool { return o.name == name })
	switch {
	case at < 0:
		a.operands = append(a.operands, operand{name: name, ops: []syntax.Op{op}})
	case !slices.Contains(a.operands[at].ops, op):
		a.operands[at].ops = append(a.operands[at].ops, op)
	}
}

// programsFor returns a program for each operand.
func (a *aggregator) programsFor(events []string) []*catalog.Program {
	key := list.Key(events)
	if known, ok := a.programs[key]; ok {
		return known
	}
	programs := make([]*catalog.Program, len(a.operands))
	for i, o := range a.operands {
		// Where this fails, the events do not give the operand, or compiling for the total fails too and says why.
		programs[i], _ = a.catalog.Compile(events, &catalog.Options{Metrics: []string{o.name}, Params: a.params})
	}
	a.programs[key] = programs
	return programs
}

// evaluate adds one instance to the spread of each operand.
func (a *aggregator) evaluate(spreads []spread, programs []*catalog.Program, reading catalog.Reading) {
	for i, program := range programs {
		if program == nil {
			spreads[i].lacking++
			continue
		}
		program.ReportInto(&a.reports[i], reading)
		spreads[i].add(&a.reports[i].Results[0])
	}
}

// instances are the parts of one group.
type instances struct {
	places   map[string]*group // by the key of their labels, which is "" for the samples that have no place
	ofSample []spread          // by operand, over the samples that have no place
}

func (g *group) ensureInstances() *instances {
	rare := g.ensureRare()
	if rare.instances == nil {
		rare.instances = &instances{places: map[string]*group{}}
	}
	return rare.instances
}

func (in *instances) merge(from *instances, gauges []gauge) {
	for key, place := range from.places {
		if in.places[key] == nil {
			in.places[key] = &group{}
		}
		in.places[key].merge(place, gauges)
	}
	in.ofSample = list.Widened(in.ofSample, len(from.ofSample))
	for i := range from.ofSample {
		in.ofSample[i].merge(&from.ofSample[i])
	}
}

// addInstance adds a sample to its place in a group. id is as for group.add.
func (s *Sum) addInstance(g *group, sample *Sample, id uint64) error {
	a := s.aggregator
	in := g.ensureInstances()
	a.key = s.layout.appendPlace(a.key[:0], sample.Labels)
	if len(a.key) == 0 {
		if s.schema.programs == nil {
			s.schema.programs = a.programsFor(s.schema.events)
		}
		in.ofSample = list.Widened(in.ofSample, len(a.operands))
		a.evaluate(in.ofSample, s.schema.programs, withoutEmptyLists(sample.Reading))
	}
	place := in.places[string(a.key)]
	if place == nil {
		a.places++
		// Each place is held as a sum is, so it counts against the same limits.
		if err := record.CheckSize(len(s.groups)+a.places, len(s.events)); err != nil {
			return err
		}
		place = &group{}
		in.places[string(a.key)] = place
	}
	return s.addTo(place, sample, id)
}

// withoutEmptyLists makes nil of the empty lists that a Sum accepts, and a program does not.
func withoutEmptyLists(r catalog.Reading) catalog.Reading {
	if len(r.Coverage) == 0 {
		r.Coverage = nil
	}
	if len(r.StdErr) == 0 {
		r.StdErr = nil
	}
	if len(r.Samples) == 0 {
		r.Samples = nil
	}
	if len(r.Gaps) == 0 {
		r.Gaps = nil
	}
	return r
}

// spreadsOf returns the spread of each operand over the instances of a group, and what those are called.
func (s *Sum) spreadsOf(in *instances) ([]spread, string) {
	a := s.aggregator
	if len(in.places) == 1 && in.places[""] != nil {
		return in.ofSample, "samples"
	}
	spreads := make([]spread, len(a.operands))
	for _, key := range slices.Sorted(maps.Keys(in.places)) {
		events, totals := s.totalsOf(in.places[key], nil)
		reading := readingOf(totals)
		reading.IsTotal = s.isTotal(in.places[key])
		one := make([]spread, len(a.operands))
		a.evaluate(one, a.programsFor(events), reading)
		for i := range one {
			// The samples that have no place, such as those for the whole machine, count as
			// one instance if they have a value. If they have none, that is not a gap.
			if key != "" || one[i].count > 0 {
				spreads[i].merge(&one[i])
			}
		}
	}
	return spreads, "places"
}

// aggregatesOf returns the names and the values of the columns that hold a group's aggregates.
func (s *Sum) aggregatesOf(g *group, events []string) (names []string, totals []columnTotal) {
	spreads, noun := s.spreadsOf(g.rare.instances)
	for i, program := range s.aggregator.programsFor(events) {
		if program == nil {
			continue
		}
		binder, outputs := bind.Of(program)
		if outputs[0].Never {
			continue
		}
		o := s.aggregator.operands[i]
		for _, op := range o.ops {
			name := binder.AggregateColumn(op, outputs[0])
			if !slices.Contains(names, name) { // two spellings of one event share it
				names = append(names, name)
				totals = append(totals, s.aggregateOf(op, o.name, &spreads[i], noun))
			}
		}
	}
	return names, totals
}

// aggregateOf finishes one aggregate. noun is what the instances are called.
func (s *Sum) aggregateOf(op syntax.Op, name string, sp *spread, noun string) columnTotal {
	t := columnTotal{count: math.NaN(), coverage: 1}
	if sp.count == 0 {
		t.addNote(note.MissingEvent, fmt.Sprintf("none of the total's %s has a value of %s", noun, name))
		return t
	}
	bound := model.Exact
	if op == syntax.CountOf {
		t.count = float64(sp.count)
	} else {
		l := sp.levelFor(op)
		t.count = l.mean()
		t.stdErr = l.stdErr()
		t.coverage = sp.coverage
		t.notes = slices.Clone(sp.notes)
		bound = sp.gapBound
		if len(s.schemas) > 1 { // the instances may then use another formula than the total does
			bound = bind.Join(bound, sp.ownBound)
		}
	}
	// The runs of a mean are meant to have different events.
	if sp.lacking > 0 && !s.opts.Mean {
		bound = bind.Join(bound, boundWithoutSome(op))
		t.addNote(note.Partial, fmt.Sprintf("partial: %s has no value in %d of the total's %d %s",
			name, sp.lacking, sp.lacking+sp.count, noun))
	}
	for _, reason := range s.cutOff {
		bound = bind.Join(bound, boundWithoutSome(op))
		t.addNote(note.Partial, reason)
	}
	t.gap = bind.AggregateGap(bound)
	return t
}

// boundWithoutSome returns what an aggregate is if some instances are absent.
func boundWithoutSome(op syntax.Op) model.Bound {
	switch op {
	case syntax.MaxOf, syntax.CountOf:
		return model.Lower
	case syntax.MinOf:
		return model.Upper
	}
	return model.Approximate
}
