package cli

import (
	"cmp"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
)

// An input is one open file.
type input struct {
	*counts.Reader
	name      string
	warned    int
	respelled map[string]string // its labels that an earlier file has in another letter case
}

// inputs are the files of one command, with the catalog that goes with them.
type inputs struct {
	*app
	*inputFlags
	files    []*input
	catalog  *catalog.Catalog
	labelled bool // each sample gets the label input
	progress progress
	closers  []io.Closer
	stop     func() // the progress line
}

// open opens the files, or standard input if there are none. extra names columns that are counts.
func (a *app) open(paths []string, cf *catalogFlags, f *inputFlags, extra []string) (_ *inputs, err error) {
	in := &inputs{app: a, inputFlags: f, labelled: len(paths) > 1}
	in.stop = a.showProgress(&in.progress)
	defer func() {
		if err != nil {
			in.close()
		}
	}()
	f.by = trimmed(f.by)
	switch {
	case f.inclusive && (f.total || f.merge):
		return nil, errors.New("inclusive costs overlap, so they cannot be summed; drop --inclusive")
	case f.counts != nil && len(paths) > 0:
		return nil, errors.New("give --counts or files, not both")
	case len([]rune(f.decimal)) > 1:
		return nil, errors.New("--decimal is . or ,")
	case len(paths) == 0:
		paths = []string{"-"}
	}
	if in.catalog, err = cf.load(defaultCatalog); err != nil {
		return nil, err
	}
	opts := counts.Options{Format: counts.Format(strings.ToLower(f.format)), Encoding: f.encoding, Catalog: in.catalog, Events: extra, By: f.by, Inclusive: f.inclusive}
	for _, mark := range f.decimal {
		opts.Decimal = mark
	}
	for _, path := range paths {
		if err := in.openFile(path, opts); errors.Is(err, counts.ErrEmpty) && len(paths) > 1 {
			a.remark("%v", err)
		} else if err != nil {
			return nil, err
		}
	}
	if len(in.files) == 0 {
		return nil, errors.New("all the inputs are empty")
	}
	if cf.name == "" && in.files[0].Format() == counts.Callgrind {
		in.catalog, err = cf.load(profileCatalog)
	}
	return in, cmp.Or(err, in.checkBy())
}

func (in *inputs) openFile(path string, opts counts.Options) error {
	source := in.stdin
	switch opts.Name = path; {
	case in.counts != nil:
		table, err := countsTable(strings.Join(in.counts, ","))
		if err != nil {
			return err
		}
		source, opts.Name, opts.Format = strings.NewReader(table), "--counts", counts.CSV
	case path == "-":
		if opts.Name = "stdin"; isTerminal(source) {
			return errors.New("no input: name a file, pipe one in, or give --counts")
		}
	default:
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		source, in.closers = file, append(in.closers, file)
	}
	if file, ok := source.(*os.File); ok {
		if info, err := file.Stat(); err == nil {
			in.progress.size.Add(info.Size())
		}
	}
	reader, err := counts.NewReader(countingReader{source, &in.progress}, &opts)
	if err == nil {
		file := &input{Reader: reader, name: opts.Name, respelled: map[string]string{}}
		in.respell(file)
		in.files = append(in.files, file)
	}
	return err
}

func isTerminal(r io.Reader) bool {
	file, ok := r.(*os.File)
	return ok && terminalWidth(file) > 0
}

func (in *inputs) close() {
	in.stop()
	for _, file := range in.closers {
		_ = file.Close() // it was only read
	}
}

func (in *inputs) names() []string {
	var names []string
	for _, file := range in.files {
		names = append(names, file.name)
	}
	return names
}

func (in *inputs) isProfile() bool {
	return !slices.ContainsFunc(in.files, func(file *input) bool { return file.Total() == nil })
}

// eventLists returns each list of events that is known before any sample is read.
func (in *inputs) eventLists() [][]string {
	var lists [][]string
	for _, file := range in.files {
		lists = append(lists, file.Events()...)
	}
	return lists
}

func distinct(names []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(names, func(name string) bool {
		repeated := seen[name]
		seen[name] = true
		return repeated
	})
}

// remarkWarnings passes on those of a reader's warnings that are new.
func (in *inputs) remarkWarnings(file *input, warnings []string) {
	for ; file.warned < len(warnings); file.warned++ {
		in.remark("%s: %s", file.name, warnings[file.warned])
	}
}
