package catalog

import (
	"math"
	"slices"

	"example.com/metricc.git/internal/bind"
	"example.com/metricc.git/internal/graph"
	"example.com/metricc.git/internal/machine"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/note"
)

// roundingError is the relative error that the steps of a formula may add up to.
// For example, 100 - (a + b + c) may miss 0 by this share of 100.
const roundingError = 1e-12

// A reporter holds what is the same in every report of a program. An ordinary
// row costs one run of code and a copy of plain; only a row with something
// to explain is traced through the graph.
type reporter struct {
	*Program
	tracer

	// code computes the outputs, and after them all else that a report looks at.
	// A slot is an index into its results.
	code         *machine.Machine
	rangedSlots  span // the values of ranged
	watchedSlots span // the values of tracer.watched

	plain           []Result // what each output gives in an ordinary row, but for its value
	flags           []flagCheck
	ranged          []rangeCheck
	invariantChecks []invariantCheck

	reached []*bind.Binding // all that the outputs rest on, each after those that it uses
	live    []graph.ID      // the nodes that the outputs need
	read    []int           // the columns that the outputs need
}

// A span is consecutive slots.
type span struct{ start, end int }

func (s span) of(computed []float64) []float64 { return computed[s.start:s.end] }

// A slotList collects the nodes that a reporter's code computes.
type slotList []graph.ID

// add returns the slot that will hold the value of the node.
func (l *slotList) add(id graph.ID) int {
	*l = append(*l, id)
	return len(*l) - 1
}

// addAll returns the slots that will hold the values of the nodes.
func (l *slotList) addAll(ids []graph.ID) span {
	start := len(*l)
	*l = append(*l, ids...)
	return span{start: start, end: len(*l)}
}

// A flagCheck says which slot holds the threshold condition of an output.
type flagCheck struct{ output, slot int }

// scratch is the memory that a Report reuses.
type scratch struct {
	computed []float64 // by slot
	notes    []Note    // holds the notes of the results that have more than their plain ones

	values   []float64                   // by node; only the watched ones are set, unless there are standard errors
	coverage []float64                   // by node
	slopes   []float64                   // by node
	supports []support                   // by node
	deciders [graph.MaxOperands]graph.ID // the buffer for Node.Deciders

	trace  traceState
	ranges rangeCache
	gaps   gapCache
}

func newReporter(p *Program) *reporter {
	g := &p.binder.Graph
	r := &reporter{Program: p, reached: p.binder.Reach(p.outputs...), live: g.Live(p.roots())}
	r.tracer = newTracer(p.binder, r.live, p.outputs)
	for _, id := range r.live {
		n := &g.Nodes[id]
		if n.Op == graph.Input {
			r.read = append(r.read, int(n.Index))
		}
	}
	for _, output := range p.outputs {
		r.plain = append(r.plain, r.plainResult(output))
	}

	slots := slotList(p.roots())
	for i, threshold := range p.thresholds {
		if threshold != nil {
			r.flags = append(r.flags, flagCheck{output: i, slot: slots.add(threshold.Node)})
		}
	}
	var rangedNodes []graph.ID
	for _, binding := range r.reached {
		if binding.Def.Range != nil && !binding.Never {
			r.ranged = append(r.ranged, newRangeCheck(binding))
			rangedNodes = append(rangedNodes, binding.Node)
		}
	}
	r.rangedSlots = slots.addAll(rangedNodes)
	for _, invariant := range p.invariants {
		r.invariantChecks = append(r.invariantChecks, newInvariantCheck(invariant, &slots))
	}
	r.watchedSlots = slots.addAll(r.watched)
	r.code = machine.Compile(g, slots, len(p.binder.Columns.Names))
	return r
}

// plainResult returns the status, bound and notes that an output has in an ordinary row.
func (r *reporter) plainResult(output *bind.Binding) Result {
	result := Result{Status: OK, Coverage: 1, Notes: publicNotes(r.binder.NotesOf(output.Value))}
	if output.Never {
		result.Status = Missing
	} else {
		result.Bound = publicBound(output.Bound)
	}
	return result
}

func publicBound(bound model.Bound) Bound {
	switch bound {
	case model.Lower:
		return LowerBound
	case model.Upper:
		return UpperBound
	}
	return ""
}

// publicNotes converts notes. The result has no spare capacity, so it can be shared and appended to.
func publicNotes(notes []note.Note) []Note {
	var public []Note
	for _, n := range notes {
		public = append(public, Note(n))
	}
	return slices.Clip(public)
}

// Report evaluates one sample, and says of each value how far it can be
// trusted, or why there is none. It panics if a slice of the reading has the
// wrong length.
func (p *Program) Report(in Reading) *Report {
	report := &Report{}
	p.ReportInto(report, in)
	report.scratch = nil
	return report
}

// ReportInto is [Program.Report] for a loop: it reuses the memory of dst, so it
// soon stops allocating, and all that dst held before, notes too, is overwritten.
func (p *Program) ReportInto(dst *Report, in Reading) {
	if !nilOrAsLong(in.Coverage, in.Counts) || !nilOrAsLong(in.StdErr, in.Counts) || !nilOrAsLong(in.Gaps, in.Counts) {
		panic("metricc: a Reading's Coverage, StdErr and Gaps must be nil or as long as its Counts")
	}
	if !nilOrAsLong(in.Samples, in.Counts) {
		panic("metricc: a Reading's Samples must be nil or as long as its Counts")
	}
	if dst.scratch == nil {
		dst.scratch = &scratch{}
	}
	if in.IsTotal {
		p = p.forTotals()
	}
	r := p.reporter()
	s := dst.scratch
	s.computed = r.code.Eval(s.computed[:0], in.Counts)
	s.notes = s.notes[:0]
	dst.Results = append(dst.Results[:0], r.plain...)

	lostValue := r.setValues(dst.Results, s.computed)
	r.setFlags(dst.Results, s.computed)
	r.findBrokenRanges(s)
	var incomplete []gapMark
	if in.Gaps != nil {
		incomplete = r.applyGaps(dst, in.Gaps)
	}
	hasCaveats := in.Coverage != nil || in.StdErr != nil || len(in.Notes) > 0
	if lostValue || hasCaveats || r.hasImplausibleCount(in.Counts) {
		r.diagnose(dst, &in)
	}
	r.markRanges(dst)
	noteUnknownDirections(dst, incomplete) // last, since the steps above may take a bound away
	r.checkGroups(dst, in.Coverage)
	r.checkInvariants(dst)
	if in.Samples != nil {
		r.dropWeakRatios(dst, in.Samples)
		dst.Violations = dst.Violations[:0] // events are sampled apart, so chance alone breaks invariants
	}
}

func nilOrAsLong[T float64 | uint64](values []T, counts []float64) bool {
	return values == nil || len(values) == len(counts)
}

// withNotes returns notes and then more, in memory that lasts until the next row.
func (s *scratch) withNotes(notes []Note, more ...Note) []Note {
	start := len(s.notes)
	s.notes = append(s.notes, notes...)
	s.notes = append(s.notes, more...)
	return slices.Clip(s.notes[start:])
}

// setValues reports whether an output that can have a value has none in this row.
func (r *reporter) setValues(results []Result, computed []float64) (lostValue bool) {
	for i, value := range computed[:len(results)] {
		results[i].Value = value
		if math.IsNaN(value) && !r.outputs[i].Never {
			lostValue = true
		}
	}
	return lostValue
}

func (r *reporter) setFlags(results []Result, computed []float64) {
	for _, flag := range r.flags {
		result := &results[flag.output]
		result.Flagged = computed[flag.slot] == 1 && !math.IsNaN(result.Value)
	}
}

// hasImplausibleCount reports whether a count that the outputs need is negative or has wrapped around.
func (r *reporter) hasImplausibleCount(counts []float64) bool {
	for _, column := range r.read {
		count := counts[column]
		if count < 0 || count >= likelyWrap {
			return true
		}
	}
	return false
}
