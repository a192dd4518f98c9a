package pprof

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	proto "github.com/google/pprof/profile"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/input/text"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/profile"
)

// maxSize is the limit on a profile once it is unpacked. The decoder holds all of it, in ten times the memory or more.
const maxSize = 128 << 20

func read(input *text.Reader, ctx *record.Context) (*record.Source, error) {
	file, err := decode(input)
	if err != nil {
		return nil, err
	}
	c := newConverter(file, ctx.ProfileRequest())
	for _, sample := range file.Sample {
		if err := c.add(sample); err != nil {
			return nil, err
		}
	}
	if slices.ContainsFunc(file.Sample, (*proto.Sample).DiffBaseSample) {
		ctx.Warn("this is the difference of two profiles, from pprof -diff_base, so each cost is a change, and " +
			"the largest decreases are last; metricc diff OLD NEW compares the two profiles themselves")
	}
	c.symbols.Report(ctx.Warn, "add the symbols with pprof -proto -output NEW PROGRAM PROFILE")
	return record.OfProfile(c.finish(), ctx)
}

func decode(input io.Reader) (*proto.Profile, error) {
	data, err := text.ReadAll(input, maxSize, "the profile")
	if err != nil {
		return nil, err
	}
	file, err := parse(data)
	switch {
	case err != nil:
		return nil, fmt.Errorf("the pprof profile is cut off or corrupt: %w", err)
	case len(file.SampleType) > profile.MaxEvents:
		return nil, profile.ErrTooManyEvents
	}
	return file, nil
}

func parse(data []byte) (*proto.Profile, error) {
	file, err := proto.ParseUncompressed(data)
	if err != nil {
		return nil, err
	}
	if err := file.CheckValid(); err != nil {
		return nil, err
	}
	if len(file.SampleType) == 0 {
		return nil, errors.New("it has no types of sample")
	}
	return file, file.RemoveUninteresting() // as pprof does, with the frames that the file itself says to drop
}

// A converter turns the samples of a file into stacks.
type converter struct {
	file    *proto.Profile
	model   *profile.Profile
	stacks  *profile.StackSet
	symbols profile.SymbolCheck

	order      []int                                // the index of each event among a sample's values
	countIndex int                                  // the index of the value that counts samples, or -1
	homes      map[string]string                    // see homesOf
	frames     map[*proto.Location][]profile.SiteID // the leaf first
	keepsCalls bool
	hasThreads bool
	sample     profile.Sample // memory for one
}

func newConverter(file *proto.Profile, request *profile.Request) *converter {
	c := &converter{
		file:       file,
		model:      &profile.Profile{Names: &profile.Names{}},
		stacks:     profile.NewStackSet(request),
		order:      eventOrder(file),
		homes:      homesOf(file.Function),
		frames:     map[*proto.Location][]profile.SiteID{},
		keepsCalls: request.KeepsCalls(),
	}
	c.countIndex = slices.IndexFunc(file.SampleType, func(t *proto.ValueType) bool {
		return t.Type == profile.SamplesEvent && t.Unit == "count"
	})
	return c
}

// eventOrder puts first the type that pprof shows, so that it ranks the rows. That is the last, unless the file says.
func eventOrder(file *proto.Profile) []int {
	isDefault := func(t *proto.ValueType) bool { return t.Type == file.DefaultSampleType }
	shown := slices.IndexFunc(file.SampleType, isDefault)
	if shown < 0 {
		shown = len(file.SampleType) - 1
	}
	order := []int{shown}
	for i := range file.SampleType {
		if i != shown {
			order = append(order, i)
		}
	}
	return order
}

// homesOf returns the source file of each name of a function, or "" if it has several.
// Some profilers list a function once for each file that it has lines from, and pprof goes by the name alone.
func homesOf(functions []*proto.Function) map[string]string {
	homes := map[string]string{}
	for _, f := range functions {
		home, isListed := homes[nameOf(f)]
		if isListed && home != f.Filename {
			homes[nameOf(f)] = ""
		} else {
			homes[nameOf(f)] = f.Filename
		}
	}
	return homes
}

func nameOf(f *proto.Function) string { return cmp.Or(f.Name, f.SystemName, profile.Unknown) }

func (c *converter) intern(text string) profile.Name { return c.model.Names.Intern([]byte(text)) }

func (c *converter) add(sample *proto.Sample) error {
	locations := sample.Location
	if len(locations) == 0 {
		locations = []*proto.Location{noLocation}
	}
	if err := c.fillFrames(locations); err != nil {
		return err
	}
	s := &c.sample
	samples := 1.0 // if the file does not count them, each of its records weighs the same in the check of symbols
	if c.countIndex >= 0 {
		samples = float64(sample.Value[c.countIndex])
	}
	s.Cost = s.Cost[:0]
	for _, index := range c.order {
		s.Cost = append(s.Cost, profile.TallyOf(float64(sample.Value[index]), samples))
	}
	s.Thread = c.intern(threadOf(sample))
	c.hasThreads = c.hasThreads || s.Thread != 0
	leaf := locations[0]
	c.symbols.Add(math.Abs(samples), len(leaf.Line) > 0, objectOf(leaf))
	return c.stacks.Add(s)
}

// fillFrames gives c.sample the frames at some locations, or only the leaf if calls are not kept.
func (c *converter) fillFrames(locations []*proto.Location) error {
	s := &c.sample
	s.Frames = s.Frames[:0]
	for _, location := range locations {
		frames, err := c.framesOf(location)
		if err != nil {
			return err
		}
		if !c.keepsCalls {
			s.Frames = append(s.Frames, frames[0])
			return nil
		}
		s.Frames = append(s.Frames, frames...)
		if len(s.Frames) > profile.MaxDepth {
			return profile.ErrTooDeep
		}
	}
	return nil
}

// noLocation stands in for the stack of a sample that has none. It is never changed.
var noLocation = &proto.Location{}

// threadOf reads the labels that profilers commonly name a thread by. The format has no field for it.
func threadOf(sample *proto.Sample) string {
	for _, key := range []string{"thread", "thread_name", "thread name", "tid", "thread_id", "thread id"} {
		switch {
		case len(sample.Label[key]) > 0:
			return sample.Label[key][0]
		case len(sample.NumLabel[key]) > 0:
			return strconv.FormatInt(sample.NumLabel[key][0], 10)
		}
	}
	return ""
}

func objectOf(location *proto.Location) string {
	if location.Mapping == nil {
		return ""
	}
	return location.Mapping.File
}

// framesOf returns a frame for each function at a location. An inlined one comes first, and so has the self cost.
func (c *converter) framesOf(location *proto.Location) ([]profile.SiteID, error) {
	if frames, ok := c.frames[location]; ok {
		return frames, nil
	}
	lines := location.Line
	if len(lines) == 0 {
		lines = []proto.Line{{Function: &proto.Function{}}}
	}
	var frames []profile.SiteID
	for _, line := range lines {
		name := nameOf(line.Function)
		site := profile.Site{
			Function: c.intern(name),
			Home:     c.intern(c.homes[name]),
			Object:   c.intern(objectOf(location)),
			File:     c.intern(line.Function.Filename),
			Line:     line.Line,
		}
		c.model.HasHomes = c.model.HasHomes || site.File != 0
		c.model.HasObjects = c.model.HasObjects || site.Object != 0
		id, err := c.stacks.Site(site)
		if err != nil {
			return nil, err
		}
		frames = append(frames, id)
	}
	c.frames[location] = frames
	return frames, nil
}

func (c *converter) finish() *profile.Profile {
	model := c.model
	model.Costs = c.stacks
	for _, index := range c.order {
		event := eventOf(c.file.SampleType[index])
		event.CountsSamples = c.countIndex >= 0
		model.Events = append(model.Events, event)
	}
	model.Labels = []string{label.Function}
	if model.HasHomes {
		model.Labels = append(model.Labels, label.File, label.Line)
	}
	if model.HasObjects {
		model.Labels = append(model.Labels, label.Object)
	}
	if c.hasThreads {
		model.Labels = append(model.Labels, label.Thread)
	}
	return model
}

// eventOf converts a time into seconds, and a size into bytes.
func eventOf(t *proto.ValueType) profile.Event {
	event := profile.Event{Name: t.Type, Unit: t.Unit}
	unit, isKnown := eventname.ParseUnit(t.Unit)
	switch {
	case t.Unit == "count":
		event.Unit = ""
	case isKnown && (unit.Quantity == eventname.Seconds || unit.Quantity == eventname.Bytes):
		event.Unit = string(unit.Quantity)
		event.PerUnit = unit.Scale.Over / unit.Scale.Times
	}
	return event
}
