package counts

import (
	"math"

	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/profile"
)

// profileHandle keeps the name of the embedded field unexported.
type profileHandle = profile.Handle[Sample]

// openProfile lets the packages of this module reach the model of the input, if it is a profile.
func (r *Reader) openProfile() {
	if r.source.Model == nil {
		return
	}
	recordOf := record.ProfileRecorder(r.source.Model)
	plan := r.plans.of(r.source.Total.Events)
	samplesOf := func(labels []Label, cost profile.Cost) []Sample {
		row := recordOf(labels, cost)
		samples := plan.apply(nil, &row, &arena{})
		plan.countSamples(samples, &row)
		for i := range samples {
			r.addSavedNotes(&samples[i])
		}
		return samples
	}
	r.profileHandle = profile.NewHandle(&profile.Opened[Sample]{Profile: r.source.Model, Samples: samplesOf})
}

// countSamples sets Reading.Samples in what the plan made of a record, if that is from a sampled profile.
func (p *plan) countSamples(samples []Sample, r *record.Record) {
	if r.Samples == nil {
		return
	}
	for i, part := range p.parts {
		behind := make([]float64, len(part.events))
		for column := range behind {
			behind[column] = part.samplesBehind(column, r)
		}
		samples[i].Samples = behind
	}
}

// samplesBehind returns the number of a profile's samples that a column of the part rests on, or NaN.
func (p *part) samplesBehind(column int, r *record.Record) float64 {
	if column >= len(p.columns) { // it belongs to a group of events, and a profile shows none
		return math.NaN()
	}
	sum := 0.0
	for _, box := range p.columns[column] {
		from, _ := bestCopy(r, box.copies)
		sum += r.Samples[from.index]
	}
	return sum
}
