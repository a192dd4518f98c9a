package stackfile

import (
	"fmt"
	"io"
	"slices"

	"github.com/google/pprof/profile"

	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/phrase"
)

// WritePprof writes a gzipped pprof profile with a sample type for each column. The first is the one
// that pprof shows by default. The caveats become the comments of the profile.
func WritePprof(out io.Writer, stacks *analysis.Stacks) error {
	b := &pprofBuilder{
		frames:    stacks.Frames,
		functions: map[pprofFunction]*profile.Function{},
		mappings:  map[string]*profile.Mapping{},
		plain:     make([]*profile.Location, len(stacks.Frames)),
		inlined:   map[string]*profile.Location{},
	}
	var columns []weights
	for i := range stacks.Columns {
		w, err := weightsOf(stacks, i)
		if err != nil {
			return err
		}
		columns = append(columns, w)
		sampleType := &profile.ValueType{Type: columnName(stacks, i), Unit: w.unit}
		b.profile.SampleType = append(b.profile.SampleType, sampleType)
	}
	b.profile.DefaultSampleType = b.profile.SampleType[0].Type
	for _, caveat := range stacks.Caveats {
		b.profile.Comments = append(b.profile.Comments, phrase.Printable(caveat))
	}
	for i, stack := range stacks.Stacks {
		var values []int64
		for _, w := range columns {
			values = append(values, w.values[i])
		}
		if slices.ContainsFunc(values, func(value int64) bool { return value != 0 }) {
			b.profile.Sample = append(b.profile.Sample, &profile.Sample{Location: b.locationsOf(stack), Value: values})
		}
	}
	return b.profile.Write(out)
}

// A pprofBuilder gives each function, object and location of a profile one entry.
type pprofBuilder struct {
	profile   profile.Profile
	frames    []analysis.StackFrame
	functions map[pprofFunction]*profile.Function
	mappings  map[string]*profile.Mapping  // by object
	plain     []*profile.Location          // of each frame, once it is used
	inlined   map[string]*profile.Location // by the indexes of a host and of what was inlined into it
}

type pprofFunction struct{ name, file string }

// locationsOf returns the locations of a stack from its leaf to its root.
func (b *pprofBuilder) locationsOf(stack analysis.Stack) []*profile.Location {
	var locations []*profile.Location
	callers := stack.Frames
	if stack.Inlined > 0 {
		host := max(len(callers)-stack.Inlined-1, 0)
		key := fmt.Sprint(callers[host:])
		if b.inlined[key] == nil {
			b.inlined[key] = b.newLocation(callers[host:]...)
		}
		locations = append(locations, b.inlined[key])
		callers = callers[:host]
	}
	for _, frame := range slices.Backward(callers) {
		if b.plain[frame] == nil {
			b.plain[frame] = b.newLocation(frame)
		}
		locations = append(locations, b.plain[frame])
	}
	return locations
}

// newLocation takes a frame, and then those that were inlined into it.
func (b *pprofBuilder) newLocation(frames ...int) *profile.Location {
	location := &profile.Location{
		ID:      uint64(len(b.profile.Location) + 1),
		Mapping: b.mappingOf(b.frames[frames[0]].Object),
	}
	for _, index := range slices.Backward(frames) {
		frame := b.frames[index]
		location.Line = append(location.Line, profile.Line{Function: b.functionOf(frame), Line: frame.Line})
	}
	b.profile.Location = append(b.profile.Location, location)
	return location
}

// functionOf leaves out the system name, since pprof would otherwise shorten a C++ name.
func (b *pprofBuilder) functionOf(frame analysis.StackFrame) *profile.Function {
	key := pprofFunction{name: frame.Function, file: frame.File}
	if b.functions[key] == nil {
		b.functions[key] = &profile.Function{
			ID:       uint64(len(b.profile.Function) + 1),
			Name:     phrase.Printable(frame.Function),
			Filename: phrase.Printable(frame.File),
		}
		b.profile.Function = append(b.profile.Function, b.functions[key])
	}
	return b.functions[key]
}

// mappingOf marks each object as symbolized, so that pprof does not look for its file.
func (b *pprofBuilder) mappingOf(object string) *profile.Mapping {
	if b.mappings[object] == nil {
		b.mappings[object] = &profile.Mapping{
			ID:              uint64(len(b.profile.Mapping) + 1),
			File:            phrase.Printable(object),
			HasFunctions:    true,
			HasFilenames:    true,
			HasLineNumbers:  true,
			HasInlineFrames: true,
		}
		b.profile.Mapping = append(b.profile.Mapping, b.mappings[object])
	}
	return b.mappings[object]
}
