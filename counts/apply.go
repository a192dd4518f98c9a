package counts

import (
	"math"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/input/record"
)

// An arena holds the memory of a batch's samples.
type arena struct {
	values []float64
	labels []Label
}

func (a *arena) floats(n int) []float64 {
	start := len(a.values)
	a.values = slices.Grow(a.values, n)[:start+n]
	return a.values[start : start+n : start+n]
}

// apply appends the samples of one record.
func (p *plan) apply(samples []Sample, r *record.Record, a *arena) []Sample {
	for _, part := range p.parts {
		samples = append(samples, Sample{r.Labels, part.events, r.Reading, period{p.names, r.Period}, r.Nested, r.Tabular})
		s := &samples[len(samples)-1]
		if len(part.labels) > 0 {
			start := len(a.labels)
			a.labels = append(append(a.labels, r.Labels...), part.labels...)
			s.Labels = slices.Clip(a.labels[start:])
		}
		if !p.same {
			s.Reading = part.read(&r.Reading, a)
		}
	}
	return samples
}

func (p *part) read(raw *catalog.Reading, a *arena) catalog.Reading {
	out := catalog.Reading{Counts: a.floats(len(p.columns))}
	if raw.Coverage != nil {
		out.Coverage = a.floats(len(p.columns))
	}
	if raw.StdErr != nil {
		out.StdErr = a.floats(len(p.columns))
	}
	for i, boxes := range p.columns {
		count, coverage, stdErr, counted := 0.0, 1.0, 0.0, 0
		for _, box := range boxes {
			from, copies := bestCopy(raw, box.copies)
			if copies > 1 {
				out.Notes = append(out.Notes, catalog.ColumnNote{Column: i, Code: "duplicate", Message: p.events[i] + " was counted more than once; the copy with the best coverage is used"})
			}
			for _, note := range raw.Notes {
				if note.Column == from.index && (copies > 0 || len(boxes) == 1) {
					note.Column = i
					out.Notes = append(out.Notes, note)
				}
			}
			if copies == 0 {
				continue
			}
			count, counted = count+from.scale.Apply(raw.Counts[from.index]), counted+1
			if raw.Coverage != nil {
				coverage = min(coverage, raw.Coverage[from.index])
			}
			if raw.StdErr != nil {
				stdErr = math.Hypot(stdErr, from.scale.Apply(raw.StdErr[from.index]))
			}
		}
		if counted == 0 {
			count = math.NaN()
		} else if counted < len(boxes) {
			out.Notes = append(out.Notes, catalog.ColumnNote{Column: i, Code: "partial", Message: "partial: some boxes have no count of " + p.events[i]})
		}
		if out.Counts[i] = count; out.Coverage != nil {
			out.Coverage[i] = coverage
		}
		if out.StdErr != nil {
			out.StdErr[i] = stdErr
		}
	}
	return out
}

// bestCopy returns the first of the copies that ran the longest, and how many have a count.
func bestCopy(raw *catalog.Reading, copies []source) (best source, counted int) {
	best = copies[0]
	for _, c := range copies {
		if math.IsNaN(raw.Counts[c.index]) {
			continue
		}
		if counted++; counted == 1 || raw.Coverage != nil && raw.Coverage[c.index] > raw.Coverage[best.index] {
			best = c
		}
	}
	return best, counted
}
