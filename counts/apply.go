package counts

import (
	"hash/fnv"
	"math"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/note"
)

// An arena holds the memory of a batch's samples, so that the next batch can reuse it.
type arena struct {
	values []float64
	labels []Label
	notes  []catalog.ColumnNote
}

func (a *arena) reset() {
	a.values = a.values[:0]
	a.labels = a.labels[:0]
	a.notes = a.notes[:0]
}

// floats returns room for n values. It is not cleared.
func (a *arena) floats(n int) []float64 {
	start := len(a.values)
	a.values = slices.Grow(a.values, n)[:start+n]
	return slices.Clip(a.values[start:])
}

func (a *arena) joinLabels(first, second []Label) []Label {
	start := len(a.labels)
	a.labels = append(a.labels, first...)
	a.labels = append(a.labels, second...)
	return slices.Clip(a.labels[start:])
}

// convertNotes returns a reader's notes as the public type, or nil if there are none.
func (a *arena) convertNotes(notes []note.OnColumn) []catalog.ColumnNote {
	if len(notes) == 0 {
		return nil
	}
	start := len(a.notes)
	for _, n := range notes {
		a.notes = append(a.notes, catalog.ColumnNote(n))
	}
	return slices.Clip(a.notes[start:])
}

// apply appends the samples of one record, one for each part of the plan.
func (p *plan) apply(samples []Sample, r *record.Record, a *arena) []Sample {
	for _, part := range p.parts {
		samples = append(samples, Sample{}) // filling it in place spares a copy
		s := &samples[len(samples)-1]
		s.Labels = r.Labels
		s.Events = part.events
		s.Runs = r.Runs
		s.nestedBy = r.NestedBy
		s.inOrder = r.Period > 0
		if len(part.labels) > 0 {
			s.Labels = a.joinLabels(r.Labels, part.labels)
		}
		if p.same {
			s.Counts = r.Counts
			s.Coverage = r.Coverage
			s.StdErr = r.StdErr
			s.Notes = a.convertNotes(r.Notes)
		} else {
			s.Reading = part.read(r, a)
		}
		if len(s.Notes) > 0 {
			s.markGaps()
		}
	}
	return samples
}

// read works out the part's counts from a record.
func (p *part) read(r *record.Record, a *arena) catalog.Reading {
	out := catalog.Reading{Counts: a.floats(len(p.events))}
	if r.Coverage != nil {
		out.Coverage = a.floats(len(p.events))
	}
	if r.StdErr != nil {
		out.StdErr = a.floats(len(p.events))
	}
	for i := range p.columns {
		p.readColumn(&out, i, r)
	}
	for i := range p.groups {
		p.groups[i].read(&out, r)
	}
	if p.rivals != nil {
		p.qualifyClocks(&out, r)
	}
	return out
}

// readColumn fills column i of out with the sum over the event's boxes. The
// coverage is the lowest of theirs, and their errors are taken to be independent.
func (p *part) readColumn(out *catalog.Reading, i int, r *record.Record) {
	addNote := func(code, message string) {
		out.Notes = append(out.Notes, catalog.ColumnNote{Column: i, Code: code, Message: message})
	}
	boxes := p.columns[i]
	sum := record.Exact(0)
	countedBoxes := 0
	for _, box := range boxes {
		from, copies := bestCopy(r, box.copies)
		if copies > 1 {
			addNote(note.Duplicate, p.events[i]+" was counted more than once; the copy with the best coverage is used")
		}
		// Why one of several boxes has no count is no reason for the sum to have none.
		keepsNotes := copies > 0 || len(boxes) == 1
		for _, n := range r.Notes {
			if keepsNotes && n.Column == from.index {
				addNote(n.Code, n.Message)
			}
		}
		if copies == 0 {
			continue
		}
		if from.allScopes {
			addNote(note.Approximate, p.events[i]+" was counted in all scopes, and not only in the scope "+p.scope)
		}
		if from.hidden {
			addNote(note.Approximate, eventname.HiddenByScopeMessage(p.events[i]))
		}
		countedBoxes++
		sum.Count += from.scale.Apply(r.Counts[from.index])
		if r.Coverage != nil {
			sum.Coverage = min(sum.Coverage, r.Coverage[from.index])
		}
		if r.StdErr != nil {
			sum.StdErr = math.Hypot(sum.StdErr, from.scale.Apply(r.StdErr[from.index]))
		}
	}
	switch {
	case countedBoxes == 0:
		sum.Count = math.NaN()
	case countedBoxes < len(boxes):
		addNote(note.Partial, "partial: some uncore units have no count of "+p.events[i]+", so its sum lacks them")
	}

	out.Counts[i] = sum.Count
	if out.Coverage != nil {
		out.Coverage[i] = sum.Coverage
	}
	if out.StdErr != nil {
		out.StdErr[i] = sum.StdErr
	}
}

// bestCopy returns the first of the copies with the highest coverage, and how many copies have a count.
func bestCopy(r *record.Record, copies []source) (best source, counted int) {
	best = copies[0]
	for _, c := range copies {
		if math.IsNaN(r.Counts[c.index]) {
			continue
		}
		counted++
		ranLonger := r.Coverage != nil && r.Coverage[c.index] > r.Coverage[best.index]
		if counted == 1 || ranLonger {
			best = c
		}
	}
	return best, counted
}

// markGaps gives a gap to each count that a reader noted as partial, as it does when the input
// is cut off. Counts with the same note lack the same part.
func (s *Sample) markGaps() {
	for _, n := range s.Notes {
		if n.Code == note.Partial {
			hash := fnv.New64a()
			hash.Write([]byte(n.Message))
			s.Gaps = list.Widened(s.Gaps, len(s.Counts))
			s.Gaps[n.Column] += hash.Sum64()
		}
	}
}
