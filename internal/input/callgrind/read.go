package callgrind

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/input/text"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/note"
	"example.com/metricc.git/internal/profile"
)

// read reads a whole profile. Its records are functions, unless ctx.By asks for other labels of a site.
func read(input *text.Reader, ctx *record.Context) (*record.Source, error) {
	request := ctx.ProfileRequest()
	if request.Overlaps() && !request.Grain().IsFunctions() {
		return nil, errors.New("inclusive costs overlap, so they can only be shown by function")
	}
	p := newParser(ctx)
	err := input.Each(func(line []byte) error {
		err := p.parseLine(line)
		if input.Unended && p.events != nil {
			p.check.endWithoutNewline(string(line), err == nil)
			return nil
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	switch {
	case p.events == nil:
		return nil, errors.New(`the profile has no "events:" line; it may be cut off in its header`)
	case p.inCall:
		return nil, record.Errorf(input.Line, `the profile is cut off after a "calls=" line`)
	}
	p.check.endInput()
	model, err := p.finish()
	if err != nil {
		return nil, err
	}
	source, err := record.OfProfile(model, ctx)
	if err != nil {
		return nil, err
	}
	source.Catalog = "kcachegrind"
	source.Facts.Setup = p.caches.setup(model.Events)
	return source, nil
}

// finish returns the profile, with the events that it defines by formulas.
func (p *parser) finish() (*profile.Profile, error) {
	derived, err := p.derive()
	if err != nil {
		return nil, err
	}
	p.graph.Finish()
	model := &profile.Profile{
		Names:      p.texts,
		Costs:      p.graph,
		Labels:     []string{label.Function, label.File, label.Object, label.Line, label.Part, label.Thread},
		HasHomes:   true,
		HasObjects: p.objects.isUsed, // Cachegrind names none
	}
	for column, event := range p.events {
		model.Events = append(model.Events, profile.Event{Name: event})
		if !p.inEveryPart(column) {
			markPartial(model, column, "only some parts of the profile have "+event)
		}
	}
	for _, d := range derived {
		column := len(model.Events)
		model.Events = append(model.Events, profile.Event{Name: d.name, Weights: d.weights})
		if d.lacks != nil {
			markPartial(model, column, fmt.Sprintf("the profile's formula for %s uses %s, which it did not record; "+
				"0 is used instead", d.name, strings.Join(d.lacks, ", ")))
		}
	}
	if p.check.problem != "" {
		model.Notes = append(model.Notes, p.CutOff(p.check.problem, len(model.Events))...)
	}
	return model, nil
}

func markPartial(model *profile.Profile, column int, why string) {
	model.Notes = append(model.Notes, note.OnColumn{Column: column, Code: note.Partial, Message: "partial: " + why})
}

// inEveryPart reports whether all parts of the profile recorded an event.
func (p *parser) inEveryPart(column int) bool {
	for _, listed := range p.listings {
		if !slices.Contains(listed, column) {
			return false
		}
	}
	return true
}
