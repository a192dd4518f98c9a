// Package metricc does for a Go program what the command does: it evaluates
// inputs, compares two of them, judges conditions, and writes results in any format.
//
// [Eval] and [Diff] take whole inputs, and are what `metricc eval` and `metricc diff`
// call. [Gate] and [Writer] take the reports of a program that you evaluate yourself.
//
// A program that only computes metrics needs only package catalog, which is much smaller.
// docs/library.md shows how the packages fit together.
package metricc

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/catalogs"
	"example.com/metricc.git/internal/hotspot"
	"example.com/metricc.git/internal/job"
	"example.com/metricc.git/internal/order"
	"example.com/metricc.git/internal/phrase/hint"
	"example.com/metricc.git/internal/report"
	"example.com/metricc.git/internal/selection"
	"example.com/metricc.git/internal/source"
)

// An Input is counts in any format that package counts reads.
type Input struct {
	Name   string    // for messages, and for the label input
	Reader io.Reader // if nil, Name is the path of a file
}

// A Format is a way to write results. docs/results.md describes them.
type Format string

// The formats.
const (
	Text     Format = "text"
	CSV      Format = "csv"
	JSON     Format = "json"
	Markdown Format = "markdown"
	HTML     Format = "html"

	// These have the call stacks of a profile, and are only for [Eval].
	Folded   Format = "folded"
	Pprof    Format = "pprof"
	Benchfmt Format = "benchfmt" // Go's benchmark format, for benchstat
)

// An Output says how to write results. The zero value writes plain text, and drops the remarks.
type Output struct {
	Format Format // Text if ""
	Width  int    // of the terminal in columns, or 0 if the writer is no terminal
	Color  bool
	// Remark takes each message that the command writes to standard error: why a gate failed, what was
	// amiss in an input, and the caveats for which the format has no place. It is called one at a time.
	// [Diff] puts the gates' failures in Comparison.Failures instead.
	Remark func(message string)
}

// options accepts the formats that have rows, and any further ones.
func (o *Output) options(further ...string) (report.Options, error) {
	format := string(cmp.Or(o.Format, Text))
	known := slices.Concat(report.Formats(), further)
	if !slices.Contains(known, format) {
		return report.Options{}, fmt.Errorf("unknown format %q; there are %s", format, strings.Join(known, ", "))
	}
	opts := report.Options{Format: report.Format(format), Width: o.Width, Color: o.Color, Remark: o.Remark}
	if opts.Remark == nil {
		opts.Remark = func(string) {}
	}
	return opts, nil
}

// AllRows is the value of Options.Top that keeps every row.
const AllRows = -1

// Options are the flags of `metricc eval` and `metricc diff`, which docs/command.md describes. The zero value works.
type Options struct {
	// Catalog is -c. If it is nil, the input decides: generic, kcachegrind for Valgrind, or what was saved with it.
	Catalog *catalog.Catalog
	// Select is -m, -g, -e and -p.
	Select catalog.Options
	// ParamLabels is -p NAME=@LABEL. It has, for each param, the label that gives its value in each sample.
	ParamLabels map[string]string
	Level       int

	InputFormat counts.Format // --input
	Encoding    string
	Decimal     rune
	Inclusive   bool
	Delta       bool
	// Callers or Callees names a function of a profile, as --callers and --callees do.
	Callers, Callees string

	Where                  []string // such as "host~^web"
	By                     []string
	Total                  bool
	Merge                  bool
	Concurrent, Sequential []string

	Sort      string
	Ascending bool
	// Top is how many rows to keep. 0 keeps all, except that a profile as Text or Markdown keeps 20. See [AllRows].
	Top int

	FailIf []string // conditions, such as "ipc < 1" or "new.cpi > 1.02 * old.cpi"

	// Tolerance is --tolerance: a change of fewer percent than this is Noise. Only [Diff] uses it.
	Tolerance float64
	// AllowAdded and AllowRemoved are --allow: FailIf passes over the rows that only the new input
	// has, or only the old one. Only [Diff] uses them.
	AllowAdded, AllowRemoved bool

	Output Output

	commandHandle //nolint:unused // package hint reaches it through a promoted method
}

// The alias keeps the name of the embedded field out of the public API.
type commandHandle = hint.Handle //nolint:unused // it names the embedded field

func (o *Options) source(inputs []Input, output report.Options) (source.Spec, error) {
	spec := source.Spec{
		Catalog:     catalogs.Loaded(o.Catalog),
		Format:      string(o.InputFormat),
		Encoding:    o.Encoding,
		Decimal:     o.decimal(),
		Inclusive:   o.Inclusive,
		Callers:     o.Callers,
		Callees:     o.Callees,
		Delta:       o.Delta,
		Where:       o.Where,
		ParamLabels: slices.Sorted(maps.Values(o.ParamLabels)),
		By:          o.By,
		Total:       o.Total,
		Merge:       o.Merge,
		Concurrent:  o.Concurrent,
		Sequential:  o.Sequential,
		Remark:      output.Remark,
		Command:     hint.Attached(o),
	}
	for _, input := range inputs {
		spec.Paths = append(spec.Paths, input.Name)
		spec.Readers = append(spec.Readers, input.Reader)
	}
	switch {
	case len(inputs) == 0:
		return spec, errors.New("there is no input")
	case o.Total && len(o.By) > 0:
		return spec, errors.New("give Total or By, not both")
	case o.Top < AllRows:
		return spec, errors.New("the option Top must be AllRows, 0 or more")
	case o.Level < 0:
		return spec, errors.New("the option Level must not be negative")
	}
	return spec, nil
}

func (o *Options) request() selection.Request {
	return selection.Request{Options: o.Select, ParamLabels: o.ParamLabels, Decimal: o.decimal(), Level: o.Level}
}

func (o *Options) decimal() string {
	if o.Decimal == 0 {
		return ""
	}
	return string(o.Decimal)
}

func (o *Options) order(format report.Format) order.Spec {
	spec := order.Spec{Sort: o.Sort, Ascending: o.Ascending, Top: max(o.Top, 0)}
	if o.Top == 0 && format.IsBrief() {
		spec.ProfileTop = hotspot.BriefRows
	}
	return spec
}

// Eval computes the metrics of the inputs and writes them to w, each row as soon as the format allows.
//
// ok is false where the command exits with 1: a condition of FailIf was true or could not be decided, or
// a metric that was asked for has no value. A remark has then said why. opts may be nil.
func Eval(w io.Writer, inputs []Input, opts *Options) (ok bool, err error) {
	opts = cmp.Or(opts, &Options{})
	output, err := opts.Output.options(report.StackFormats()...)
	if err != nil {
		return false, err
	}
	reading, err := opts.source(inputs, output)
	if err != nil {
		return false, err
	}
	spec := job.Spec{
		Source:      reading,
		Select:      opts.request(),
		Order:       opts.order(output.Format),
		FailIf:      opts.FailIf,
		AlwaysShare: output.Format.ForPeople(),
		JoinsRuns:   output.Format.IsBrief(),
		WithTotals:  output.Format.DrawsTotals(),
		WithCalls:   output.Format.DrawsCalls(),
	}
	output = output.WithJournal(spec.Flags())
	spec.Source.Remark = output.Remark
	err = report.Write(w, output, func(sink analysis.Sink) error {
		ok, err = job.Run(spec, sink)
		return err
	})
	return ok && err == nil, err
}
