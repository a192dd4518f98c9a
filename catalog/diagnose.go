package catalog

import (
	"math"
	"slices"

	"example.com/metricc.git/internal/bind"
	"example.com/metricc.git/internal/graph"
)

// causeNotes holds, by node, the words for what can go wrong there, so that a
// row need not make any.
type causeNotes struct {
	noValue        [][]Note
	wrap, negative []Note
}

func newCauseNotes(b *bind.Binder, live []graph.ID) causeNotes {
	nodes := len(b.Graph.Nodes)
	c := causeNotes{make([][]Note, nodes), make([]Note, nodes), make([]Note, nodes)}
	for _, id := range live {
		switch n := b.Graph.Nodes[id]; n.Op {
		case graph.Input:
			name := b.Columns.Names[n.Index]
			c.noValue[id] = []Note{{"missing-event", "the sample has no count of " + name}}
			c.wrap[id] = Note{"wrap", name + " is near 2^64, so the counter has probably wrapped around"}
			c.negative[id] = Note{"negative", "a count is negative, as in a difference of two runs"}
		case graph.Absent:
			c.noValue[id] = publicNotes(b.LackNotes(b.Absences[n.Index]))
		case graph.Div:
			c.noValue[id] = []Note{Note(b.ZeroDivisorNote(id))}
		}
	}
	return c
}

// diagnose finds the nodes where something is amiss in this row, and carries
// them, with the coverage, to the outputs that they reach.
func (r *reporter) diagnose(dst *Report, in Reading) {
	s, g := dst.scratch, &r.binder.Graph
	s.values, s.sets = cleared(s.values, len(g.Nodes)), cleared(s.sets, len(g.Nodes))
	g.Values(s.values, r.live, in.Counts)
	if in.Coverage != nil {
		s.coverage = cleared(s.coverage, len(g.Nodes))
	}
	var room [3]graph.ID
	for _, id := range r.live {
		n := &g.Nodes[id]
		amiss, coverage := math.IsNaN(s.values[id]), 1.0
		var causes bind.Set
		for _, arg := range n.Deciders(s.values, &room) {
			if len(s.sets[arg]) > 0 {
				amiss, causes = amiss && !math.IsNaN(s.values[arg]), s.arena.Union(causes, s.sets[arg])
			}
			if in.Coverage != nil {
				coverage = min(coverage, s.coverage[arg])
			}
		}
		if n.Op == graph.Input {
			column := int(n.Index)
			amiss = amiss || s.values[id] < 0 || s.values[id] >= likelyWrap ||
				slices.ContainsFunc(in.Notes, func(note ColumnNote) bool { return note.Column == column })
			if in.Coverage != nil && in.Coverage[column] < 1 {
				coverage = in.Coverage[column]
			}
		}
		if s.sets[id] = causes; amiss {
			s.sets[id] = s.arena.Union(causes, s.arena.Of(int(id)))
		}
		if in.Coverage != nil {
			s.coverage[id] = coverage
		}
	}
	for i, output := range r.outputs {
		if in.Coverage != nil {
			dst.Results[i].Coverage = s.coverage[output.Node]
		}
		if causes := s.sets[output.Node]; len(causes) > 0 && !output.Never {
			r.annotate(&dst.Results[i], causes, s, in)
		}
	}
	if in.StdErr != nil {
		r.spread(dst, in.StdErr)
	}
}

func (r *reporter) annotate(result *Result, causes bind.Set, s *scratch, in Reading) {
	start := len(s.notes)
	if math.IsNaN(result.Value) {
		result.Status, result.Bound = Undefined, ""
	} else {
		s.notes = append(s.notes, result.Notes...)
	}
	add := func(notes ...Note) {
		for _, note := range notes {
			if !slices.Contains(s.notes[start:], note) {
				s.notes = append(s.notes, note)
			}
		}
	}
	for _, id := range causes {
		n, v := &r.binder.Graph.Nodes[id], s.values[id]
		explained := false
		for _, note := range in.Notes {
			if n.Op == graph.Input && note.Column == int(n.Index) {
				add(Note{note.Code, note.Message})
				if explained = explained || note.Code == "missing-event"; note.Code == "partial" {
					result.Bound = ""
				}
			}
		}
		switch {
		case n.Op <= graph.Absent && math.IsNaN(v):
			if result.Status = Missing; !explained {
				add(r.causes.noValue[id]...)
			}
		case n.Op == graph.Div && s.values[n.Args[1]] == 0:
			add(r.causes.noValue[id]...)
		case math.IsNaN(v):
			add(Note{"overflow", "a step of the formula is too large for a 64-bit float"})
		case v >= likelyWrap:
			add(r.causes.wrap[id])
		case v < 0:
			add(r.causes.negative[id])
			result.Bound = "" // bounds take counts to be positive
		}
	}
	result.Notes = slices.Clip(s.notes[start:])
}

// spread carries standard errors to first order. It goes input by input, so
// that one that a formula uses twice is not taken for two independent ones.
func (r *reporter) spread(dst *Report, stdErr []float64) {
	s := dst.scratch
	s.slopes = cleared(s.slopes, len(s.values))
	for _, column := range r.read {
		if stdErr[column] == 0 || !graph.Finite(stdErr[column]) {
			continue
		}
		r.binder.Graph.Slopes(s.slopes, s.values, r.live, column)
		for i, output := range r.outputs {
			if effect := s.slopes[output.Node] * stdErr[column]; dst.Results[i].Status == OK && graph.Finite(effect) {
				dst.Results[i].StdErr = math.Hypot(dst.Results[i].StdErr, effect)
			}
		}
	}
}
