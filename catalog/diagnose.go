package catalog

import (
	"math"
	"slices"

	"example.com/metricc.git/internal/bind"
	"example.com/metricc.git/internal/graph"
)

// A tracer finds which outputs a fault in a row reaches. It goes forward from
// the fault, so a row with one gap costs little more than a row with none.
type tracer struct {
	nodes   []tracedNode
	sites   []site
	watched []graph.ID // the divisors and the conditions, whose values it needs
}

type tracedNode struct {
	users    []graph.ID
	outputs  []int
	branches bool // its value may not depend on all its operands
}

// A site is a node where something can go wrong, with the words for that.
type site struct {
	id      graph.ID
	op      graph.Op
	column  int      // of an input
	divisor graph.ID // of a division
	noValue []Note
	wrap    Note
}

// A visit counts the faults of this row that have reached a node.
type visit struct {
	row, fault uint64
	count      int
}

func newTracer(b *bind.Binder, live []graph.ID, outputs []*bind.Binding) tracer {
	t := tracer{nodes: make([]tracedNode, len(b.Graph.Nodes))}
	for i, output := range outputs {
		if !output.Never {
			t.nodes[output.Node].outputs = append(t.nodes[output.Node].outputs, i)
		}
	}
	for _, id := range live {
		n := &b.Graph.Nodes[id]
		for _, arg := range n.Operands() {
			t.nodes[arg].users = append(t.nodes[arg].users, id)
		}
		s := site{id: id, op: n.Op, column: int(n.Index), divisor: n.Args[1]}
		switch divisor, constant := b.Graph.Known(n.Args[1]); n.Op {
		case graph.Input:
			name := b.Columns.Names[n.Index]
			s.noValue = []Note{{"missing-event", "the sample has no count of " + name}}
			s.wrap = Note{"wrap", name + " is near 2^64, so the counter has probably wrapped around"}
		case graph.Absent:
			s.noValue = publicNotes(b.LackNotes(b.Absences[n.Index]))
		case graph.Div:
			if !constant || divisor == 0 {
				s.noValue, t.watched = []Note{Note(b.ZeroDivisorNote(id))}, append(t.watched, s.divisor)
			}
		case graph.Select:
			t.nodes[id].branches, t.watched = true, append(t.watched, n.Args[0])
		case graph.And, graph.Or:
			t.nodes[id].branches, t.watched = true, append(t.watched, n.Args[:2]...)
		}
		if s.noValue != nil {
			t.sites = append(t.sites, s)
		}
	}
	slices.Sort(t.watched)
	t.watched = slices.Compact(t.watched)
	return t
}

// diagnose gives the results their notes, coverage and errors for this row.
func (r *reporter) diagnose(dst *Report, in Reading, watched []float64) {
	s := dst.scratch
	if nodes := len(r.nodes); len(s.values) != nodes || len(s.causes) != len(r.outputs) {
		s.values, s.visits, s.causes = make([]float64, nodes), make([]visit, nodes), make([][]*site, len(r.outputs))
	}
	for k, id := range r.watched {
		s.values[id] = watched[k]
	}
	s.row++
	for k := range r.sites {
		if at := &r.sites[k]; at.isAmiss(&in, s.values) {
			s.fault++
			r.trace(s, at, at.id)
		}
	}
	for i, causes := range s.causes {
		if result := &dst.Results[i]; len(causes) > 0 || math.IsNaN(result.Value) && !r.outputs[i].Never {
			annotate(result, causes, s, &in)
			s.causes[i] = causes[:0]
		}
	}
	if in.Coverage != nil {
		r.cover(dst, in.Coverage)
	}
	if in.StdErr != nil {
		r.spread(dst, in)
	}
}

func (at *site) isAmiss(in *Reading, values []float64) bool {
	switch at.op {
	case graph.Div:
		return values[at.divisor] == 0
	case graph.Absent:
		return true
	}
	count := in.Counts[at.column]
	return !(count >= 0 && count < likelyWrap) ||
		len(in.Notes) > 0 && slices.ContainsFunc(in.Notes, func(note ColumnNote) bool { return note.Column == at.column })
}

func (r *reporter) trace(s *scratch, from *site, id graph.ID) {
	v := &s.visits[id]
	if v.row != s.row {
		*v = visit{row: s.row}
	}
	if v.fault == s.fault || v.count == bind.MaxSet {
		return
	}
	v.fault, v.count = s.fault, v.count+1
	for _, output := range r.nodes[id].outputs {
		s.causes[output] = append(s.causes[output], from)
	}
	for _, user := range r.nodes[id].users {
		if !r.nodes[user].branches || slices.Contains(r.binder.Graph.Nodes[user].Deciders(s.values, &s.room), id) {
			r.trace(s, from, user)
		}
	}
}

func annotate(result *Result, causes []*site, s *scratch, in *Reading) {
	start := len(s.notes)
	if math.IsNaN(result.Value) {
		result.Status, result.Bound = Undefined, ""
	} else {
		s.notes = append(s.notes, result.Notes...)
	}
	explained := result.Status == OK
	for _, at := range causes {
		if at.op != graph.Input {
			if explained = true; at.op == graph.Absent {
				result.Status = Missing
			}
			s.note(start, at.noValue...)
			continue
		}
		hasReason := false
		for _, note := range in.Notes {
			if note.Column == at.column {
				s.note(start, Note{note.Code, note.Message})
				if hasReason = hasReason || note.Code == "missing-event"; note.Code == "partial" {
					result.Bound = ""
				}
			}
		}
		switch count := in.Counts[at.column]; {
		case !graph.Finite(count):
			if result.Status, explained = Missing, true; !hasReason {
				s.notes = append(s.notes, at.noValue[0])
			}
		case count >= likelyWrap:
			s.notes = append(s.notes, at.wrap)
		case count < 0:
			s.note(start, Note{"negative", "a count is negative, as in a difference of two runs"})
			result.Bound = "" // bounds take counts to be positive
		}
	}
	if !explained {
		s.notes = slices.Insert(s.notes, start, Note{"overflow", "a step of the formula is too large for a 64-bit float"})
	}
	result.Notes = slices.Clip(s.notes[start:])
}

// note adds the notes that are not among those from start on.
func (s *scratch) note(start int, notes ...Note) {
	for _, note := range notes {
		if !slices.Contains(s.notes[start:], note) {
			s.notes = append(s.notes, note)
		}
	}
}

// cover gives each result the lowest coverage of the inputs that decided it.
func (r *reporter) cover(dst *Report, coverage []float64) {
	s := dst.scratch
	s.coverage = cleared(s.coverage, len(r.nodes))
	for _, id := range r.live {
		n, lowest := &r.binder.Graph.Nodes[id], 1.0
		for _, arg := range n.Deciders(s.values, &s.room) {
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

// spread carries standard errors to first order. It goes input by input, so
// that one that a formula uses twice is not taken for two independent ones.
func (r *reporter) spread(dst *Report, in Reading) {
	s := dst.scratch
	s.slopes = cleared(s.slopes, len(s.values))
	r.binder.Graph.Values(s.values, r.live, in.Counts)
	for _, column := range r.read {
		if in.StdErr[column] == 0 || !graph.Finite(in.StdErr[column]) {
			continue
		}
		r.binder.Graph.Slopes(s.slopes, s.values, r.live, column)
		for i, output := range r.outputs {
			if effect := s.slopes[output.Node] * in.StdErr[column]; dst.Results[i].Status == OK && graph.Finite(effect) {
				dst.Results[i].StdErr = math.Hypot(dst.Results[i].StdErr, effect)
			}
		}
	}
}
