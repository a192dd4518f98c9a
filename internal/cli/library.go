package cli

import (
	"errors"
	"io"
	"os"
	"strings"

	"example.com/metricc.git/internal/phrase/hint"

	metricc "example.com/metricc.git"
	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/source"
)

// openInputs holds the inputs of eval or diff, each wrapped to show its progress.
type openInputs struct {
	inputs []metricc.Input
	files  []*os.File
}

func (a *app) open(spec *source.Spec) (*openInputs, error) {
	in := &openInputs{}
	if spec.Counts != nil {
		return in, in.addCounts(spec)
	}
	paths := spec.Paths
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	for _, path := range paths {
		name, reader, err := in.openPath(path, spec.Stdin)
		if err != nil {
			in.close()
			return nil, err
		}
		in.inputs = append(in.inputs, metricc.Input{Name: name, Reader: a.console.Watch(reader, source.SizeOf(reader))})
	}
	return in, nil
}

func (in *openInputs) addCounts(spec *source.Spec) error {
	if err := spec.Check(); err != nil {
		return err
	}
	table, err := source.CountsTable(spec.Counts)
	spec.Format = string(counts.CSV)
	in.inputs = []metricc.Input{{Name: "--counts", Reader: strings.NewReader(table)}}
	return err
}

func (in *openInputs) openPath(path string, stdin io.Reader) (name string, reader io.Reader, err error) {
	if path == "-" {
		if stdin == nil {
			measure := hint.Shell("to measure a program, such as ls", "metricc", "run", "--", "ls")
			return "", nil, hint.With(source.ErrNoInput, measure)
		}
		return "stdin", stdin, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return "", nil, err
	}
	in.files = append(in.files, file)
	return path, file, nil
}

func (in *openInputs) close() {
	for _, file := range in.files {
		_ = file.Close() // it was only read
	}
}

// libraryOptions returns the flags of eval or diff as the library takes them, apart from the output.
func (f *reportFlags) libraryOptions(r request) (*metricc.Options, error) {
	opts := &metricc.Options{
		Select:      r.opts,
		ParamLabels: r.paramLabels,
		Level:       f.catalog.level,
		InputFormat: counts.Format(r.source.Format),
		Encoding:    r.source.Encoding,
		Inclusive:   r.source.Inclusive,
		Callers:     r.source.Callers,
		Callees:     r.source.Callees,
		Delta:       r.source.Delta,
		Where:       r.source.Where,
		By:          r.source.By,
		Total:       r.source.Total,
		Merge:       r.source.Merge,
		Concurrent:  r.source.Concurrent,
		Sequential:  r.source.Sequential,
		Sort:        f.order.Sort,
		Ascending:   f.order.Ascending,
		Top:         f.order.Top,
		FailIf:      f.failIf,
	}
	if f.topGiven() && f.order.Top == 0 {
		opts.Top = metricc.AllRows
	}
	marks := []rune(r.source.Decimal)
	if len(marks) > 1 {
		return nil, errors.New("--decimal is . or ,")
	}
	if len(marks) == 1 {
		opts.Decimal = marks[0]
	}
	if !r.source.Catalog.IsMade() {
		return opts, nil
	}
	var err error
	opts.Catalog, err = r.source.Catalog.Load()
	return opts, err
}

func (o output) forLibrary() metricc.Output {
	return metricc.Output{Format: metricc.Format(o.Format), Width: o.Width, Color: o.Color, Remark: o.Remark}
}

// withLibraryCall parses the flags of eval or diff, and gives call the open inputs, the options and the output.
func (a *app) withLibraryCall(f *reportFlags, paths []string, call libraryCall) error {
	r, err := a.parseReport(f, paths)
	if err != nil {
		return err
	}
	in, err := a.open(&r.source)
	if err != nil {
		return err
	}
	defer in.close()
	opts, err := f.libraryOptions(r)
	if err != nil {
		return err
	}
	return a.write(&f.output, func(out output) error {
		opts.Output = out.forLibrary()
		hint.Attach(opts, a.typed)
		return call(out, in.inputs, opts)
	})
}

type libraryCall func(w io.Writer, inputs []metricc.Input, opts *metricc.Options) error
