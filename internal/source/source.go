// Package source opens the inputs of a job and delivers their samples.
//
// It chooses the catalog, gives the labels of several files one spelling, adds the
// label input, and sums if asked to. Files are decoded on all cores, but their
// samples are delivered in order, so no result depends on the number of cores.
// What it knows of an input is what the reader declares, never the format.
package source

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/catalogs"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/phrase/flaglist"
	"example.com/metricc.git/internal/phrase/hint"
	"example.com/metricc.git/internal/profile"
)

// ErrNoInput means that standard input was wanted, and is a terminal.
var ErrNoInput = errors.New("no input: name a file, pipe one in, or give --counts")

// A Spec says what to read, and how.
type Spec struct {
	Paths     []string    // "-" is Stdin, and so is an empty list
	Readers   []io.Reader // nil, or for each path what to read in place of its file, which may be nil too
	Stdin     io.Reader   // nil if there is none to read
	StdinName string      // what to call it; "stdin" if empty
	Counts    []string    // lists of EVENT=N, in place of files

	Catalog  catalogs.Choice
	Format   string   // "" to recognise it
	Encoding string   // "" for UTF-8
	Decimal  string   // "." or ",", for a CSV whose numbers are ambiguous
	Columns  []string // names that are counts, even if the catalog does not know them
	Delta    bool     // the counts are cumulative, so take their differences

	Where       []string // conditions on labels, which a sample must all meet
	ParamLabels []string // that params are taken from

	// Formulas and Params are those that the sums will be evaluated with, for aggregates such as max_of.
	Formulas []catalog.Formula
	Params   map[string]float64

	By        []string // sum by these labels
	Total     bool     // sum everything
	Merge     bool     // join runs that counted different events
	Inclusive bool     // add to each function of a profile the cost of what it calls

	Callers, Callees string        // as in counts.Options
	ProfileNeeds     profile.Needs // what will be asked of [Inputs.Profiles]

	// Concurrent and Sequential name labels whose samples ran side by side, and one after another.
	Concurrent, Sequential []string

	// Compares says that the inputs are one side of a comparison.
	Compares bool
	// Like is other inputs whose spelling of labels these take over. It may be nil.
	Like *Inputs
	// Watch may wrap each input to follow its progress. It may be nil.
	Watch func(input io.Reader, size int64) io.Reader
	// Remark takes what the user should know, but does not stop the job.
	Remark func(string)
	// Command is what the user typed, from which remarks make the command to try next. It may be the zero value.
	Command hint.Command
}

// Flags returns the flags that say how to read, filter and sum. They name neither the inputs nor the catalog.
func (s *Spec) Flags() flaglist.List {
	var flags flaglist.List
	flags.Add("--input", s.Format)
	flags.Add("--encoding", s.Encoding)
	flags.Add("--decimal", s.Decimal)
	flags.AddIf("--inclusive", s.Inclusive)
	flags.Add("--callers", s.Callers)
	flags.Add("--callees", s.Callees)
	flags.AddIf("--delta", s.Delta)
	flags.Add("--where", s.Where...)
	flags.AddJoined("--by", s.By)
	flags.AddIf("--total", s.Total)
	flags.AddIf("--merge", s.Merge)
	flags.AddJoined("--concurrent", s.Concurrent)
	flags.AddJoined("--sequential", s.Sequential)
	return flags
}

// Sums reports whether the samples are to be summed.
func (s *Spec) Sums() bool { return s.Total || s.Merge || len(s.By) > 0 }

// IsGiven reports whether files or counts were named.
func (s *Spec) IsGiven() bool { return len(s.Paths) > 0 || s.Counts != nil }

// Check refuses settings that contradict each other.
func (s *Spec) Check() error {
	switch {
	case s.Overlaps() && (s.Total || s.Merge):
		err := errors.New("inclusive costs overlap, so they cannot be summed; drop " + s.overlappingFlag())
		return hint.With(err, hint.Drop(s.overlappingFlag()))
	case s.Counts != nil && len(s.Paths) > 0:
		return hint.With(errors.New("give --counts or files, not both"), hint.Drop("--counts"))
	case s.Delta && s.Counts != nil:
		return hint.With(errors.New("--delta needs two samples or more, and --counts gives one"), hint.Drop("--delta"))
	case len([]rune(s.Decimal)) > 1:
		return errors.New("--decimal is . or ,")
	}
	return s.CheckTimingFlags()
}

// CheckTimingFlags refuses a label that is said to be both concurrent and sequential. [Spec.Check] calls it too.
func (s *Spec) CheckTimingFlags() error {
	for _, name := range s.Concurrent {
		if list.ContainsFold(s.Sequential, name) {
			return fmt.Errorf("the label %q cannot be both --concurrent and --sequential", name)
		}
	}
	return nil
}

// Inputs are the open files of one job, with the catalog that goes with them.
type Inputs struct {
	spec       Spec
	catalog    *catalog.Catalog
	files      []*file
	closers    []io.Closer
	spellings  map[string]string // of the labels so far, by their lower case
	filters    []filter
	namesFiles bool        // each sample gets the label input
	alsoTo     *counts.Sum // see TotalOfParts; may be nil
}

// Open opens the inputs, reads their headers, and remarks on names that the catalog does not know.
func Open(spec Spec) (*Inputs, error) {
	if err := spec.Check(); err != nil {
		return nil, err
	}
	spec.By = slices.Clone(spec.By)
	in := &Inputs{spec: spec, spellings: map[string]string{}, namesFiles: len(spec.Paths) > 1}
	if spec.Like != nil {
		in.spellings = spec.Like.spellings
	}
	if err := in.open(); err != nil {
		in.Close()
		return nil, err
	}
	in.remarkUnknown()
	in.remarkSeries()
	return in, nil
}

// Peek is for a job whose input is optional, and only a sample. It returns the catalog,
// and the inputs, closed again, if the spec names any.
func Peek(spec Spec) (*catalog.Catalog, *Inputs, error) {
	if !spec.IsGiven() {
		cat, err := spec.Catalog.Load()
		return cat, nil, err
	}
	in, err := Open(spec)
	if err != nil {
		return nil, nil, err
	}
	in.Close()
	return in.catalog, in, nil
}

func (in *Inputs) open() error {
	var err error
	in.filters, err = parseFilters(in.spec.Where)
	if err != nil {
		return err
	}
	in.catalog, err = in.spec.Catalog.Load()
	if err != nil {
		return err
	}
	if err := in.openFiles(); err != nil {
		return err
	}
	ownCatalog := in.files[0].described.Catalog
	if in.spec.Catalog.Name == "" && ownCatalog != "" {
		in.catalog, err = in.spec.Catalog.LoadOr(ownCatalog)
		if err != nil {
			return err
		}
	}
	if err := in.takeSavedCatalog(); err != nil {
		return err
	}
	if err := in.resolveBy(); err != nil {
		return err
	}
	if err := in.resolveFilters(); err != nil {
		return err
	}
	if err := in.resolveParamLabels(); err != nil {
		return err
	}
	return in.checkTiming()
}

func (in *Inputs) openFiles() error {
	if in.spec.Counts != nil {
		table, err := CountsTable(in.spec.Counts)
		if err != nil {
			return err
		}
		return in.add("--counts", strings.NewReader(table), counts.CSV)
	}
	paths := in.spec.Paths
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	for i, path := range paths {
		err := in.openPath(i, path)
		if errors.Is(err, counts.ErrEmpty) && len(paths) > 1 {
			in.spec.Remark(err.Error())
		} else if err != nil {
			return err
		}
	}
	if len(in.files) == 0 {
		return errors.New("all the inputs are empty")
	}
	return nil
}

func (in *Inputs) openPath(index int, path string) error {
	format := counts.Format(strings.ToLower(in.spec.Format))
	if in.spec.Readers != nil && in.spec.Readers[index] != nil {
		return in.add(path, in.spec.Readers[index], format)
	}
	if path == "-" {
		if in.spec.Stdin == nil {
			return ErrNoInput
		}
		return in.add(cmp.Or(in.spec.StdinName, "stdin"), in.spec.Stdin, format)
	}
	opened, err := os.Open(path)
	if err != nil {
		return err
	}
	in.closers = append(in.closers, opened)
	return in.add(path, opened, format)
}

func (in *Inputs) add(name string, input io.Reader, format counts.Format) error {
	if in.spec.Watch != nil {
		input = in.spec.Watch(input, SizeOf(input))
	}
	opts := &counts.Options{
		Name:      name,
		Format:    format,
		Encoding:  in.spec.Encoding,
		Catalog:   in.catalog,
		Events:    in.spec.Columns,
		By:        slices.Clone(in.readerLabels()),
		Inclusive: in.spec.Inclusive,
		Callers:   in.spec.Callers,
		Callees:   in.spec.Callees,
		Delta:     in.spec.Delta,
	}
	record.SetPurpose(opts, record.Purpose{ProfileNeeds: in.spec.ProfileNeeds, Compares: in.spec.Compares})
	if in.spec.Decimal != "" {
		opts.Decimal = []rune(in.spec.Decimal)[0]
	}
	f, err := openFile(input, opts, in.files)
	if err != nil {
		return err
	}
	in.respell(f)
	in.files = append(in.files, f)
	return nil
}

// SizeOf returns 0 unless the input is a file.
func SizeOf(input io.Reader) int64 {
	opened, ok := input.(*os.File)
	if !ok {
		return 0
	}
	info, err := opened.Stat()
	if err != nil {
		return 0
	}
	return info.Size()
}

// Close closes the files. What their headers said stays known.
func (in *Inputs) Close() {
	for _, closer := range in.closers {
		_ = closer.Close() // it was only read
	}
}

// Catalog returns the catalog that the user chose, or else the one that suits the first input.
func (in *Inputs) Catalog() *catalog.Catalog { return in.catalog }

// WithSteps adds to the error for a name that the catalog lacks what to do about it. It changes no other error.
func (in *Inputs) WithSteps(err error) error { return catalogs.WithSteps(err, in.catalog) }

// Names returns the name of each input that is not empty.
func (in *Inputs) Names() []string {
	var names []string
	for _, f := range in.files {
		names = append(names, f.name)
	}
	return names
}

// IsProfile reports whether every input is a profile.
func (in *Inputs) IsProfile() bool {
	for _, f := range in.files {
		if f.described.Kind != counts.Profile {
			return false
		}
	}
	return true
}

// IsUserNamed reports whether a person or a script, and not a measuring tool, laid out the first input.
func (in *Inputs) IsUserNamed() bool { return in.files[0].facts.UserNamed }

// EventLists returns each list of events that is known before any sample is read.
func (in *Inputs) EventLists() [][]string {
	var lists [][]string
	for _, f := range in.files {
		lists = append(lists, f.events...)
	}
	return lists
}

// TableColumns returns the names that the columns of counts would have if the first input
// were loaded into a database. It is nil if there would be no column for each event.
func (in *Inputs) TableColumns() []string {
	first := in.files[0]
	headers := first.headers
	lists := first.events
	switch {
	case headers != nil && in.IsUserNamed():
		return headers
	case headers == nil && len(lists) == 1:
		return list.OrEmpty(lists[0]) // not nil, even if no event is known
	}
	return nil
}

// Headers returns the headers of the first input's columns of counts, or nil if it is no such table.
func (in *Inputs) Headers() []string { return in.files[0].headers }

// remarkSeries says what Spec.Delta does with several files.
//
// A series never goes on into the next file, since nothing shows whether that is the
// next part of one log or the log of another machine.
func (in *Inputs) remarkSeries() {
	if in.spec.Delta && len(in.files) > 1 {
		in.spec.Remark("--delta starts anew in each file, so no step from one file to the next is counted; " +
			"if the files are parts of one series, join them with cat")
	}
}

// remarkWarnings passes on those of a reader's warnings that are new.
func (in *Inputs) remarkWarnings(f *file, warnings []string) {
	for ; f.warned < len(warnings); f.warned++ {
		in.spec.Remark(f.name + ": " + warnings[f.warned])
	}
}
