package source

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/profile"
)

// keptOpen is how many inputs keep their reader from the start. A reader holds the head of its input, or all
// of it. So that memory does not grow with the number of files, the reader of any further file is dropped
// once it has told what the file has, and another is made when the file's turn comes.
const keptOpen = 8

// A file is one input, with what its reader knows at the start.
type file struct {
	name      string
	format    counts.Format
	described counts.Description
	labels    []string
	events    [][]string
	headers   []string
	unknown   []string
	facts     record.Facts

	profile *profile.Opened[counts.Sample] // nil unless it is one

	reader *counts.Reader // nil if it was dropped, or has been taken
	input  io.Reader      // to make a reader from, if it was dropped
	opts   *counts.Options

	warned    int               // how many of the reader's warnings have been passed on
	respelled map[string]string // its labels that an earlier file has in another letter case
	original  map[string]string // the reverse of respelled
}

// openFile reads the start of an input. earlier are the files before it.
func openFile(input io.Reader, opts *counts.Options, earlier []*file) (*file, error) {
	start := input
	canReadAgain := false
	if len(earlier) >= keptOpen {
		start, canReadAgain = previewOf(input)
	}
	reader, err := counts.NewReader(start, opts)
	if err != nil {
		return nil, err
	}
	f := describeFile(opts.Name, reader)
	if !canReadAgain || f.profile != nil { // the model of a profile is kept in any case
		f.reader = reader
		return f, nil
	}
	f.input = input
	f.opts = opts
	f.detachFromReader(earlier[len(earlier)-1])
	return f, nil
}

// previewOf returns a reader of the input that does not move its position.
// If the input cannot seek, it returns the input itself and false.
func previewOf(input io.Reader) (preview io.Reader, ok bool) {
	seekable, ok := input.(interface {
		io.ReaderAt
		io.Seeker
	})
	if !ok {
		return input, false
	}
	start, err := seekable.Seek(0, io.SeekCurrent)
	if err != nil { // it is a pipe or a terminal
		return input, false
	}
	return io.NewSectionReader(seekable, start, math.MaxInt64-start), true
}

func describeFile(name string, reader *counts.Reader) *file {
	return &file{
		name:      name,
		format:    reader.Format(),
		described: reader.Describe(),
		labels:    reader.Labels(),
		events:    reader.Events(),
		headers:   reader.Headers(),
		unknown:   reader.Unknown(),
		facts:     record.FactsOf(reader),
		profile:   profile.Of(reader),
	}
}

// detachFromReader replaces the names, which may be parts of the reader's text and would keep all of it in memory.
func (f *file) detachFromReader(previous *file) {
	f.labels = detached(f.labels, previous.labels)
	f.headers = detached(f.headers, previous.headers)
	f.unknown = detached(f.unknown, previous.unknown)
	for i, events := range f.events {
		var previousEvents []string
		if i < len(previous.events) {
			previousEvents = previous.events[i]
		}
		f.events[i] = detached(events, previousEvents)
	}
}

// detached returns a copy of the names. If the previous file has the same ones, it shares those instead.
func detached(names, previous []string) []string {
	if names != nil && slices.Equal(names, previous) {
		return previous
	}
	copied := slices.Clone(names)
	for i := range copied {
		copied[i] = strings.Clone(copied[i])
	}
	return copied
}

// takeReader returns the reader of the file's samples, and keeps no hold on it. It can be called once.
func (f *file) takeReader() (*counts.Reader, error) {
	if f.reader != nil {
		reader := f.reader
		f.reader = nil
		return reader, nil
	}
	reader, err := counts.NewReader(f.input, f.opts)
	if err != nil {
		return nil, err
	}
	if !slices.Equal(reader.Labels(), f.labels) || !slices.EqualFunc(reader.Events(), f.events, slices.Equal) {
		return nil, fmt.Errorf("%s: the file changed while the inputs before it were read", f.name)
	}
	return reader, nil
}
