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
	// Name stands for the input in messages. Where there are several inputs, it is the value of the label input.
	Name string
	// Reader is read, and is not closed. If it is nil, Name is the path of a file. For standard input, give os.Stdin.
	Reader io.Reader
}

// A Format is a way to write results. docs/output.md describes them.
type Format string

// The formats.
const (
	Text     Format = "text"
	CSV      Format = "csv"
	JSON     Format = "json" // one object on each line
	Markdown Format = "markdown"
	HTML     Format = "html"
	Benchfmt Format = "benchfmt" // Go's benchmark format, for benchstat

	// These have the call stacks of a profile, and are only for [Eval].
	Folded Format = "folded"
	Pprof  Format = "pprof"
)

// An Output says how to write results. The zero value writes plain text, and drops the remarks.
type Output struct {
	Format Format // Text if ""
	Width  int    // of the terminal in columns, or 0 if the writer is no terminal
	Color  bool   // Text may have ANSI escape codes
	// Remark takes each message that the command writes to standard error: why a gate failed, what was amiss in an
	// input, and the caveats for which the format has no place. Calls may come from any goroutine, but never two
	// at once. [Diff] puts the gates' failures in Comparison.Failures instead.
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

// AllRows is the value of Options.Top that keeps every row, as --top 0 does.
const AllRows = -1

// Options are the flags of `metricc eval` and `metricc diff`, which docs/reference/flags.md describes. Errors and
// remarks name an option by its flag. The zero value works, and neither [Eval] nor [Diff] changes the options.
type Options struct {
	// Catalog is -c. If it is nil, the input decides: generic, kcachegrind for Valgrind, or what was saved with it.
	Catalog *catalog.Catalog
	// Select is -m, -g, -e and -p.
	Select catalog.Options
	// ParamLabels is -p NAME=@LABEL. It has, for each param, the label that gives its value in each sample.
	ParamLabels map[string]string
	// Level, if not 0, selects the top-down tree down to this depth, and no deeper.
	Level int

	// These say how to read the inputs, as do the fields of [counts.Options].
	InputFormat counts.Format // --input; "" to recognise it
	Encoding    string        // such as "windows-1252"; "" for UTF-8, or UTF-16 with a byte order mark
	Decimal     rune          // '.' or ',' for a CSV whose numbers are ambiguous
	Inclusive   bool          // add to each function of a profile the cost of what it calls
	Delta       bool          // the counts are running totals
	// Callers or Callees names a function of a profile. The rows are then its direct callers or callees.
	Callers, Callees string

	// Where keeps only the samples that meet every condition, before any sum. A condition
	// is LABEL=VALUE, LABEL!=VALUE, LABEL~REGEX or LABEL!~REGEX.
	Where []string
	// By sums the samples that agree in these labels, and Total sums them all. Set at most one of the two.
	By    []string
	Total bool
	// Merge joins runs that counted different events, and takes the mean of each event.
	Merge bool
	// Concurrent and Sequential say how a sum treats elapsed time, as in [counts.SumOptions].
	Concurrent, Sequential []string

	// Sort names the metric that orders the rows, in [Diff] by its change. The largest is first, unless Ascending.
	Sort      string
	Ascending bool
	// Top is how many rows to keep, or [AllRows]. 0 is the command's default, which depends on the format: Text and
	// Markdown keep 20 rows of a profile, and a comparison for people to read may leave out unchanged rows.
	// FailIf judges every row, also those that are not kept.
	Top int

	// FailIf has conditions that mean failure, such as "ipc < 1", or in [Diff] "new.cpi > 1.02 * old.cpi".
	// One that cannot be decided for a row fails too.
	FailIf []string

	// Tolerance is a percentage. A change that is smaller has the verdict [Noise]. Only [Diff] uses it.
	Tolerance float64
	// AllowAdded and AllowRemoved are --allow: FailIf passes over the rows that only the new input
	// has, or only the old one. Only [Diff] uses them.
	AllowAdded, AllowRemoved bool

	// Output says how to write the results, and takes the remarks.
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
// a metric that was asked for has no value. A remark has then said why. ok is also false with an
// error, and w may then have a part of the results. opts may be nil.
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
