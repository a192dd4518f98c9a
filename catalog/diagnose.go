package catalog

import (
	"math"
	"slices"

	"example.com/metricc.git/internal/graph"
	"example.com/metricc.git/internal/note"
)

// The notes that name no column.
var (
	negativeNote = Note{Code: note.Negative, Message: "a count is negative, as in a difference of two runs"}
	overflowNote = Note{Code: note.Overflow, Message: "a step of the formula is too large for a 64-bit float"}
)

// diagnose gives the results their notes, coverage and standard errors for this row.
func (r *reporter) diagnose(dst *Report, in *Reading) {
	s := dst.scratch
	r.prepare(s)
	r.findCauses(s, in)
	for i, causes := range s.trace.causes {
		result := &dst.Results[i]
		lostValue := math.IsNaN(result.Value) && !r.outputs[i].Never
		if lostValue || len(causes) > 0 {
			annotate(result, r.outputs[i].Node, causes, s, in)
			s.trace.causes[i] = causes[:0] // for the next row
		}
	}
	if in.Coverage != nil {
		r.setCoverage(dst, in.Coverage)
	}
	if in.StdErr != nil {
		r.setStdErrs(dst, in)
	}
}

// prepare sizes the scratch memory for this program, and fills in the values of the watched nodes.
func (r *reporter) prepare(s *scratch) {
	if len(s.values) != len(r.nodes) || len(s.trace.causes) != len(r.outputs) {
		s.values = make([]float64, len(r.nodes))
		s.trace.visits = make([]visit, len(r.nodes))
		s.trace.causes = make([][]*site, len(r.outputs))
	}
	watched := r.watchedSlots.of(s.computed)
	for i, id := range r.watched {
		s.values[id] = watched[i]
	}
}

// An annotation is one result whose notes are being built, at the end of scratch.notes.
type annotation struct {
	result    *Result
	node      graph.ID // of its value
	scratch   *scratch
	start     int  // of its notes
	explained bool // it has a value, or a note says why it has none
}

// annotate sets the status, the bound and the notes of a result from the faults that reach it.
func annotate(result *Result, node graph.ID, causes []*site, s *scratch, in *Reading) {
	a := annotation{result: result, node: node, scratch: s, start: len(s.notes)}
	if math.IsNaN(result.Value) {
		// The plain notes are caveats on a value, so they go with it.
		result.Status = Undefined
		result.Bound = ""
	} else {
		s.notes = append(s.notes, result.Notes...)
		a.explained = true
	}
	for _, cause := range causes {
		if cause.op == graph.Input {
			a.addInputFault(cause, in)
			continue
		}
		if cause.op == graph.Absent {
			result.Status = Missing
		}
		a.explained = true
		for _, reason := range cause.noValue {
			a.addOnce(reason)
		}
	}
	// Overflow is the one way to lose a value that has no site.
	if !a.explained {
		s.notes = slices.Insert(s.notes, a.start, overflowNote)
	}
	result.Notes = slices.Clip(s.notes[a.start:])
}

// addInputFault adds the reading's notes on a column, and then what is wrong with its count.
func (a *annotation) addInputFault(input *site, in *Reading) {
	hasReason := false // the reading says why the count is absent
	hasOverflowed := false
	for _, n := range in.Notes {
		if n.Column != input.column {
			continue
		}
		a.addOnce(Note{Code: n.Code, Message: n.Message})
		switch n.Code {
		case note.MissingEvent, note.Reset, note.OutOfRange:
			hasReason = true
		case note.Overflow:
			hasOverflowed = true
		case note.Partial:
			if !in.hasGap(input.column) {
				a.result.Bound = "" // the note does not say in which direction the count is wrong
			}
		}
	}
	count := in.Counts[input.column]
	switch {
	case !graph.Finite(count) && hasOverflowed:
		a.explained = true
	case !graph.Finite(count):
		a.result.Status = Missing
		a.explained = true
		if !hasReason {
			a.add(input.noValue[0])
		}
	case count >= likelyWrap:
		a.add(input.wrap)
	case count < 0:
		if !input.isLevel {
			a.addOnce(negativeNote)
		}
		// The bound of a formula takes its counts to be positive, but that of a level itself holds for either sign.
		isTheLevelItself := input.isLevel && input.id == a.node
		if !isTheLevelItself {
			a.result.Bound = ""
		}
	}
}

func (a *annotation) add(n Note) { a.scratch.notes = append(a.scratch.notes, n) }

// addOnce adds a note unless the result has it already.
func (a *annotation) addOnce(n Note) {
	if !slices.Contains(a.scratch.notes[a.start:], n) {
		a.add(n)
	}
}

// setCoverage gives each result the lowest coverage of the inputs that decided it.
func (r *reporter) setCoverage(dst *Report, coverage []float64) {
	s := dst.scratch
	s.coverage = zeroed(s.coverage, len(r.nodes))
	for _, id := range r.live {
		n := &r.graph.Nodes[id]
		lowest := 1.0
		for _, arg := range n.Deciders(s.values, &s.deciders) {
			lowest = min(lowest, s.coverage[arg])
		}
		if n.Op == graph.Input && coverage[n.Index] < 1 {
			lowest = coverage[n.Index]
		}
		s.coverage[id] = lowest
	}
	for i, output := range r.outputs {
		dst.Results[i].Coverage = s.coverage[output.Node]
	}
}

// setStdErrs propagates standard errors to first order. Each input's error is
// multiplied by the result's slope in that input, and these effects are added
// in quadrature. It goes input by input, so that one that a formula uses twice
// is not taken for two independent ones.
func (r *reporter) setStdErrs(dst *Report, in *Reading) {
	s := dst.scratch
	s.slopes = zeroed(s.slopes, len(r.nodes))
	r.graph.Values(s.values, r.live, in.Counts)
	for _, column := range r.read {
		stdErr := in.StdErr[column]
		if stdErr == 0 || !graph.Finite(stdErr) {
			continue
		}
		r.graph.Slopes(s.slopes, s.values, r.live, column)
		for i, output := range r.outputs {
			result := &dst.Results[i]
			effect := s.slopes[output.Node] * stdErr
			if result.Status == OK {
				result.StdErr = math.Hypot(result.StdErr, effect)
			}
		}
	}
	for i := range dst.Results {
		// An infinite slope, as that of sqrt at 0, leaves the error unknown.
		// The other effects alone would be too small.
		if !graph.Finite(dst.Results[i].StdErr) {
			dst.Results[i].StdErr = 0
		}
	}
}

// zeroed returns n zeros, in the memory of buffer if it has room.
func zeroed(buffer []float64, n int) []float64 {
	buffer = slices.Grow(buffer[:0], n)[:n]
	clear(buffer)
	return buffer
}
