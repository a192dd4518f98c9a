package catalog

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"example.com/metricc.git/internal/bind"
	"example.com/metricc.git/internal/graph"
	"example.com/metricc.git/internal/machine"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/syntax"
)

// likelyWrap is where a count is more plausibly a negative difference of two
// 64-bit readings than a measurement: at 5 GHz it takes 58 years.
const likelyWrap = 1 << 63

// A reporter holds what is the same in every report of a program. An ordinary
// row costs one run of code and a copy of plain; only a row with something
// to explain is traced through the graph.
type reporter struct {
	*Program
	// code computes the outputs, the thresholds, the values that have a range,
	// the sides of the invariants and what the tracer watches, in that order.
	code    *machine.Machine
	plain   []Result
	flagged []int // the outputs that have a threshold
	ranged  []rangedBinding
	reached []*bind.Binding
	live    []graph.ID
	read    []int // the columns that outputs use
	tracer
}

type rangedBinding struct {
	*bind.Binding
	low, high float64
	note      Note
}

// scratch is the memory that a Report reuses.
type scratch struct {
	computed, values, coverage, slopes []float64
	notes                              []Note

	row, fault uint64 // so far
	visits     []visit
	causes     [][]*site // by output
	room       [3]graph.ID

	outside []byte
	marks   map[string][]rangeMark // by outside
	marksOf *reporter
}

func newReporter(p *Program) *reporter {
	r := &reporter{Program: p, reached: p.binder.Reach(p.outputs...)}
	g, roots := &p.binder.Graph, p.roots()
	r.live = g.Live(roots)
	for _, id := range r.live {
		if n := g.Nodes[id]; n.Op == graph.Input {
			r.read = append(r.read, int(n.Index))
		}
	}
	for i, output := range p.outputs {
		r.plain = append(r.plain, r.plainResult(output))
		if threshold := p.thresholds[i]; threshold != nil {
			r.flagged, roots = append(r.flagged, i), append(roots, threshold.Node)
		}
	}
	for _, binding := range r.reached {
		if binding.Def.Range != nil && !binding.Never {
			r.ranged, roots = append(r.ranged, newRanged(binding)), append(roots, binding.Node)
		}
	}
	for _, invariant := range p.invariants {
		roots = append(roots, invariant.left, invariant.right)
	}
	r.tracer = newTracer(p.binder, r.live, p.outputs)
	r.code = machine.Compile(g, append(roots, r.watched...), len(p.binder.Columns.Names))
	return r
}

func (r *reporter) plainResult(output *bind.Binding) Result {
	result := Result{Status: OK, Coverage: 1, Notes: slices.Clip(publicNotes(r.binder.NotesOf(output.Value)))}
	switch {
	case output.Never:
		result.Status = Missing
	case output.Bound == model.Lower:
		result.Bound = LowerBound
	case output.Bound == model.Upper:
		result.Bound = UpperBound
	}
	return result
}

func publicNotes(notes []bind.Note) []Note {
	var public []Note
	for _, note := range notes {
		public = append(public, Note(note))
	}
	return public
}

func newRanged(binding *bind.Binding) rangedBinding {
	low, high := binding.Def.Range[0], binding.Def.Range[1]
	message := binding.Def.Name + " is out of range: it should be "
	size := 1.0
	switch {
	case math.IsInf(high, 1):
		message += "at least " + syntax.FormatNumber(low)
	case math.IsInf(low, -1):
		message += "at most " + syntax.FormatNumber(high)
	default:
		message += fmt.Sprintf("from %s to %s", syntax.FormatNumber(low), syntax.FormatNumber(high))
		size = high - low
	}
	rounding := 1e-12 * size // 100 - (a + b + c) may miss 0 by this much
	return rangedBinding{binding, low - rounding, high + rounding, Note{"out-of-range", message}}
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
	if n := len(in.Counts); in.Coverage != nil && len(in.Coverage) != n || in.StdErr != nil && len(in.StdErr) != n {
		panic("metricc: a Reading's Coverage and StdErr must be nil or as long as its Counts")
	}
	if dst.scratch == nil {
		dst.scratch = &scratch{}
	}
	r, s := p.reporter(), dst.scratch
	s.computed = r.code.Eval(s.computed[:0], in.Counts)
	s.notes = s.notes[:0]
	dst.Results = append(dst.Results[:0], r.plain...)

	unusual := in.Coverage != nil || in.StdErr != nil || len(in.Notes) > 0
	for i, v := range s.computed[:len(dst.Results)] {
		if dst.Results[i].Value = v; math.IsNaN(v) && !p.outputs[i].Never {
			unusual = true
		}
	}
	for _, column := range r.read {
		if count := in.Counts[column]; count < 0 || count >= likelyWrap {
			unusual = true
		}
	}
	rest := s.computed[len(dst.Results):]
	for k, i := range r.flagged {
		dst.Results[i].Flagged = rest[k] == 1 && !math.IsNaN(dst.Results[i].Value)
	}
	if rest = rest[len(r.flagged):]; unusual {
		r.diagnose(dst, in, rest[len(rest)-len(r.watched):])
	}
	r.checkRanges(dst, rest[:len(r.ranged)])
	r.checkInvariants(dst, rest[len(r.ranged):])
}

// checkRanges marks each value that is outside its range, and all that rests on one.
func (r *reporter) checkRanges(dst *Report, values []float64) {
	s := dst.scratch
	s.outside = s.outside[:0]
	for k, v := range values {
		if ranged := &r.ranged[k]; v < ranged.low || v > ranged.high {
			s.outside = binary.LittleEndian.AppendUint32(s.outside, uint32(k))
		}
	}
	if len(s.outside) == 0 {
		return
	}
	// A series tends to have the same few values out of range.
	const remembered = 256
	if s.marksOf != r || len(s.marks) == remembered {
		s.marksOf, s.marks = r, map[string][]rangeMark{}
	}
	marks, known := s.marks[string(s.outside)]
	if !known {
		marks = r.spreadRanges(s.outside)
		s.marks[string(s.outside)] = marks
	}
	for _, mark := range marks {
		result, plain := &dst.Results[mark.output], r.plain[mark.output].Notes
		switch {
		case result.Status != OK:
		case len(result.Notes) == len(plain):
			result.Notes = mark.notes
		default:
			start := len(s.notes)
			s.notes = append(append(s.notes, result.Notes...), mark.notes[len(plain):]...)
			result.Notes = slices.Clip(s.notes[start:])
		}
	}
}

// A rangeMark is an output's plain notes, and then one for each value behind it that is out of range.
type rangeMark struct {
	output int
	notes  []Note
}

// spreadRanges takes the places in r.ranged, as four bytes each.
func (r *reporter) spreadRanges(places []byte) []rangeMark {
	var arena bind.Arena
	outside := make([]bind.Set, len(r.binder.Bindings))
	for place := range slices.Chunk(places, 4) {
		k := int(binary.LittleEndian.Uint32(place))
		outside[r.ranged[k].Index] = arena.Of(k)
	}
	for _, binding := range r.reached {
		if binding.Formula != nil {
			for _, used := range binding.Formula.Uses {
				outside[binding.Index] = arena.Union(outside[binding.Index], outside[used.Index])
			}
		}
	}
	var marks []rangeMark
	for i, output := range r.outputs {
		notes := r.plain[i].Notes
		for _, k := range outside[output.Index] {
			notes = append(notes, r.ranged[k].note)
		}
		if len(outside[output.Index]) > 0 {
			marks = append(marks, rangeMark{i, slices.Clip(notes)})
		}
	}
	return marks
}

func (r *reporter) checkInvariants(dst *Report, sides []float64) {
	dst.Violations = dst.Violations[:0]
	for k, invariant := range r.invariants {
		left, right := sides[2*k], sides[2*k+1]
		slack := (invariant.Tolerance + 1e-12) * max(math.Abs(left), math.Abs(right))
		if left-right > slack && invariant.Relation != ">=" || right-left > slack && invariant.Relation != "<=" {
			dst.Violations = append(dst.Violations, Violation{invariant.Name, invariant.Description, invariant.Relation, left, right})
		}
	}
}

func cleared[T any](buffer []T, n int) []T {
	buffer = slices.Grow(buffer[:0], n)[:n]
	clear(buffer)
	return buffer
}
