package record

import (
	"slices"

	"example.com/metricc.git/internal/profile"
)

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
	recordOf := ProfileRecorder(p)
	var records []Record
	for labels, cost := range rows {
		records = append(records, recordOf(labels, cost))
		if err := CheckSize(len(records), len(p.Events)); err != nil {
			return nil, err
		}
	}
	total := recordOf(nil, p.Total())
	switch {
	case records != nil:
	case request.Callers != "":
		ctx.Warn("the profile records no call to %s from another function", request.Callers)
	case request.Callees != "":
		ctx.Warn("the profile records no call from %s to another function", request.Callees)
	default: // a profile without costs has one record of zeros
		records = []Record{total}
	}
	source := Whole(records)
	if records == nil {
		source.Shapes = []Record{total}
	}
	source.Total = &total
	source.Profile = true
	source.Model = p
	source.GroupBy = p.Labels
	return source, nil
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
