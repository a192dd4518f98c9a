// Package report writes an analysed result, comparison or annotation in the format that the user chose.
// It computes no metric and reaches no verdict. Its subpackages do the drawing:
//
//   - encode writes CSV and JSON, a row at a time and on any goroutine.
//   - benchlines writes Go's benchmark format.
//   - stackfile writes the call stacks of a profile, as folded stacks or for pprof.
//   - sheet lays rows out as tables with footnotes, which text draws as plain text or Markdown.
//   - notation rounds the numbers of those tables, in scales such as ms or G.
//   - page writes HTML: the result as JSON, with a script that draws it.
//   - series reads times and thins long series, for text and page.
//
// This package chooses among them, and sees that no caveat is lost: what a
// format has no place for goes to [Options.Remark].
package report

import (
	"cmp"
	"io"

	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/report/page"
	"example.com/metricc.git/internal/report/text"
)

// A Format is a form of output, by the name that --format takes.
type Format string

// The formats.
const (
	Text     Format = "text"
	CSV      Format = "csv"
	JSON     Format = "json"
	Markdown Format = "markdown"
	HTML     Format = "html"
	Benchfmt Format = "benchfmt" // Go's benchmark format
)

// Formats returns the names of the formats for rows, the default first. See also [StackFormats].
func Formats() []string {
	return []string{string(Text), string(CSV), string(JSON), string(Markdown), string(HTML), string(Benchfmt)}
}

// ForPeople reports whether the format is laid out to be read, with rounded numbers and footnotes.
func (f Format) ForPeople() bool { return f == Text || f == Markdown || f == HTML }

// hasOnlyValues reports whether the format has no place for notes, bounds and coverage.
func (f Format) hasOnlyValues() bool { return f == CSV || f == Benchfmt }

// IsBrief reports whether a profile is cut to its top rows by default.
func (f Format) IsBrief() bool { return f == Text || f == Markdown }

// DrawsTotals reports whether the format wants [analysis.Footer.Totals] for its pictures.
func (f Format) DrawsTotals() bool { return f == HTML }

// DrawsCalls reports whether the format wants [analysis.Header.Calls].
func (f Format) DrawsCalls() bool { return f == HTML }

// ShowsFormulas reports whether the format wants [analysis.Row.Bases] and [analysis.Pair.Bases].
func (f Format) ShowsFormulas() bool { return f == HTML }

// Options say how to draw. The zero value draws plain text.
type Options struct {
	Format Format
	Width  int // of the terminal in columns, or 0 if the output is not a terminal
	Color  bool
	// Remark takes each caveat that the format has no place for, as a sentence for
	// standard error. It is never called by two goroutines at once. If nil, they are dropped.
	Remark func(string)

	journal *page.Journal // see [Options.WithJournal]; may be nil
}

func (o Options) isTerminal() bool { return o.Width > 0 }

func (o Options) terminal() text.Terminal { return text.Terminal{Width: o.Width, Color: o.Color} }

func (o Options) remark(sentence string) {
	if o.Remark != nil {
		o.Remark(sentence)
	}
}

// New returns a sink that writes one result to out.
func New(out io.Writer, opts Options) analysis.Sink {
	switch opts.Format {
	case CSV, JSON:
		return &programSink{out: out, opts: opts}
	case Benchfmt:
		return &benchSink{programSink: programSink{out: out, opts: opts}}
	}
	return &peopleSink{out: out, opts: opts}
}

// Write gives produce a sink that writes to out. An HTML page is written only
// when produce returns, so that it also has the remarks that follow the last row.
func Write(out io.Writer, opts Options, produce func(analysis.Sink) error) error {
	if opts.Format.hasStacks() {
		return writeStacks(out, opts, produce)
	}
	if opts.Format != HTML {
		return produce(New(out, opts))
	}
	held := &heldSink{Sink: New(out, opts)}
	err := produce(held)
	if held.footer == nil {
		return err
	}
	endErr := held.Sink.End(*held.footer)
	return cmp.Or(endErr, err)
}

// A heldSink keeps the footer, and leaves the sink open.
type heldSink struct {
	analysis.Sink
	footer *analysis.Footer
}

func (s *heldSink) End(footer analysis.Footer) error {
	s.footer = &footer
	return nil
}

// WriteComparison writes a comparison to out. It does not change the comparison.
func WriteComparison(out io.Writer, opts Options, c *analysis.Comparison) error {
	remarkCaveats(opts, c.Caveats)
	switch opts.Format {
	case CSV, JSON, Benchfmt:
		return encodeComparison(out, opts, c)
	case HTML:
		return page.WriteComparison(out, withPrintableRemarks(c), opts.journal)
	case Markdown:
		return text.WriteMarkdownComparison(out, withPrintableRemarks(c))
	default:
		return text.WriteComparison(out, withPrintableRemarks(c), opts.terminal())
	}
}

// WriteListing writes rows of a name, a detail and a description as plain text.
// If a narrow terminal may drop the details, spareDetails names them for the remark that says so. Otherwise it is "".
func WriteListing(out io.Writer, opts Options, rows [][]string, spareDetails string) error {
	return text.WriteListing(out, rows, spareDetails, opts.terminal())
}
