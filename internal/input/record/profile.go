package record

import (
	"io"
	"slices"

	"example.com/metricc.git/internal/profile"
)

const rowsPerBatch = 256

// ProfileRequest returns what the caller asks of a profile.
func (c *Context) ProfileRequest() *profile.Request {
	return &profile.Request{
		By:        c.By,
		Inclusive: c.Inclusive,
		Callers:   c.Callers,
		Callees:   c.Callees,
		Needs:     c.ProfileNeeds,
	}
}

// OfProfile returns the source of the rows that the caller asks of a profile, which has been read for that request.
func OfProfile(p *profile.Profile, ctx *Context) (*Source, error) {
	request := ctx.ProfileRequest()
	rows, err := p.Rows(request)
	if err != nil {
		return nil, err
	}
	if err := CheckSize(rows.Len(), len(p.Events)); err != nil {
		return nil, err
	}
	recordOf := ProfileRecorder(p)
	total := recordOf(nil, p.Total())
	source := &Source{Shapes: []Record{total}, Next: batchesOf(rows, recordOf)}
	switch {
	case rows.Len() > 0:
		source.Shapes[0] = recordOf(rows.At(0))
	case request.Callers != "":
		ctx.Warn("the profile records no call to %s from another function", request.Callers)
	case request.Callees != "":
		ctx.Warn("the profile records no call from %s to another function", request.Callees)
	default: // a profile without costs has one record of zeros
		source = Whole([]Record{total})
	}
	source.Total = &total
	source.Profile = true
	source.Model = p
	source.GroupBy = p.Labels
	return source, nil
}

// batchesOf returns a function for Source.Next. It makes the records as they are needed, to save memory.
func batchesOf(rows profile.Rows, recordOf func([]Label, profile.Cost) Record) func(*Batch) error {
	next := 0
	return func(b *Batch) error {
		if next == rows.Len() {
			return io.EOF
		}
		b.Records = make([]Record, min(rowsPerBatch, rows.Len()-next))
		for i := range b.Records {
			b.Records[i] = recordOf(rows.At(next))
			next++
		}
		return nil
	}
}

// ProfileRecorder returns a function that makes a record from a cost of the profile. All share one list of events.
func ProfileRecorder(p *profile.Profile) func(labels []Label, cost profile.Cost) Record {
	var events []string
	for _, event := range p.Events {
		events = append(events, event.Name)
	}
	return func(labels []Label, cost profile.Cost) Record {
		reading := p.Read(cost)
		return Record{
			Labels:  labels,
			Events:  events,
			Counts:  reading.Counts,
			StdErr:  reading.StdErr,
			Samples: reading.Samples,
			Notes:   slices.Clip(p.Notes),
		}
	}
}
