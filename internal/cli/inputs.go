package cli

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
	"example.com/metricc.git/internal/bind"
	"example.com/metricc.git/internal/spell"
)

// An input is one open file.
type input struct {
	*counts.Reader
	name   string
	warned int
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
		in.files = append(in.files, &input{Reader: reader, name: opts.Name})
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

// labels returns the names of the labels that the samples have before they are summed.
func (in *inputs) labels() []string {
	var labels []string
	if in.labelled {
		labels = append(labels, "input")
	}
	for _, file := range in.files {
		labels = append(labels, file.Labels()...)
	}
	return distinct(labels)
}

// checkBy gives the labels of --by the input's spelling.
func (in *inputs) checkBy() error {
	labels := in.labels()
	for i, name := range in.by {
		at := slices.Index(labels, name)
		if at < 0 {
			at = slices.IndexFunc(labels, func(label string) bool { return strings.EqualFold(label, name) })
		}
		switch {
		case at >= 0:
			in.by[i] = labels[at]
		case name == "input":
			in.labelled = true
		case in.isProfile():
			return fmt.Errorf("--by: a profile has no label %s; it has function, file, object, line, part and thread", quoted(name))
		default:
			return fmt.Errorf("--by: the input has no label %s%s; it has %s", quoted(name), spell.Hint(name, slices.Values(labels)), cmp.Or(bind.List(labels), "none"))
		}
	}
	if in.isProfile() && slices.Contains(in.by, "line") && !slices.Contains(in.by, "file") {
		in.by = append([]string{"file"}, in.by...)
	}
	return nil
}

// keptLabels returns the labels that the results have.
func (in *inputs) keptLabels() []string {
	labels := in.labels()
	if !in.sums() {
		return labels
	}
	kept := slices.Clone(in.by)
	for _, label := range labels {
		alike := in.merge && len(in.by) == 0 && !in.total && label != "run" && label != "input"
		if (alike || strings.EqualFold(label, "scope") || strings.EqualFold(label, "pmu")) && !slices.Contains(kept, label) {
			kept = append(kept, label)
		}
	}
	return kept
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
