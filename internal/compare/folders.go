package compare

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/compare/side"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/phrase/hint"
	"example.com/metricc.git/internal/source"
)

// areFolders fails if only one of the inputs is a folder.
func areFolders(spec *Spec) (bool, error) {
	oldIsFolder := spec.OldReader == nil && IsFolder(spec.Old)
	newIsFolder := spec.NewReader == nil && IsFolder(spec.New)
	if oldIsFolder != newIsFolder {
		err := fmt.Errorf("only one of %s and %s is a folder; give two files or two folders", spec.Old, spec.New)
		return false, hint.With(err, hint.Shell("to see what is there", "ls", "--", spec.Old, spec.New))
	}
	return oldIsFolder, nil
}

// IsFolder reports whether a path leads to a folder.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// ListFolder returns the relative names, with slashes, of all that is in a folder at any depth and is not hidden.
func ListFolder(folder string) (map[string]bool, error) {
	names := map[string]bool{}
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		isHidden := name != "." && strings.HasPrefix(filepath.Base(name), ".")
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", folder, err)
		case isHidden && entry.IsDir():
			return fs.SkipDir
		case !isHidden && !entry.IsDir():
			names[name] = true
		}
		return nil
	})
	return names, err
}

// A folderReader reads the files of two folders, a pair at a time.
type folderReader struct {
	*comparer
	oldNames, newNames map[string]bool
	fileSpec           Spec // for each pair of files
	names              nameChecker
}

func (c *comparer) readFolders() error {
	r := &folderReader{comparer: c, fileSpec: c.spec}
	var err error
	r.oldNames, err = r.list(c.spec.Old)
	if err != nil {
		return err
	}
	r.newNames, err = r.list(c.spec.New)
	if err != nil {
		return err
	}
	keeps, err := r.takeInputLabel()
	if err != nil {
		return err
	}
	r.fileSpec.Source.Remark = onceEach(c.remark)
	all := maps.Clone(r.oldNames)
	maps.Copy(all, r.newNames)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if !keeps(name) {
			continue
		}
		if err := r.readPair(name); err != nil {
			return err
		}
	}
	if c.summary.Skipped != nil {
		c.remark("skipped, since no counts were found there: " + phrase.Printable(phrase.List(c.summary.Skipped)))
	}
	c.assignGates()
	return r.names.unknownToAll()
}

func (r *folderReader) list(folder string) (map[string]bool, error) {
	names, err := ListFolder(folder)
	if err == nil && len(names) == 0 {
		r.addProblem("the folder " + folder + " is empty")
	}
	return names, err
}

// takeInputLabel removes the label input from --where and --by, since no single
// file has it. It returns a test of whether --where keeps the file of a name.
func (r *folderReader) takeInputLabel() (keeps func(name string) bool, err error) {
	reading := &r.fileSpec.Source
	keeps, reading.Where, err = source.CutInputFilters(reading.Where)
	spelling, found := list.FindFold(reading.By, label.Input)
	if found {
		reading.By = list.Without(reading.By, []string{spelling})
		reading.Total = len(reading.By) == 0
	}
	return keeps, err
}

// onceEach drops repeated remarks, since each file would make the same ones.
func onceEach(remark func(string)) func(string) {
	said := map[string]bool{}
	return func(text string) {
		if !said[text] {
			said[text] = true
			remark(text)
		}
	}
}

// addProblem records why a part of the folders cannot be compared.
func (r *folderReader) addProblem(sentence string) {
	r.hasUnreadable = true
	r.summary.Problems = append(r.summary.Problems, sentence)
	r.remark(phrase.Printable(sentence))
}

// An attempt is the outcome of reading one side. It is all zero if the folder has no such file.
type attempt struct {
	side  *side.Side
	fault error // in the file, and not in the user's flags
}

var errNotRegular = errors.New("this is not a regular file")

func (r *folderReader) readPair(name string) error {
	f := &filePair{spec: r.fileSpec, name: name}
	f.spec.Old = filepath.Join(r.spec.Old, filepath.FromSlash(name))
	f.spec.New = filepath.Join(r.spec.New, filepath.FromSlash(name))
	var before, after attempt
	var err error
	if r.oldNames[name] {
		before, err = tryToRead(f.spec.Old, f.reading(nil))
		if err != nil {
			return err
		}
	}
	if r.newNames[name] {
		after, err = tryToRead(f.spec.New, f.reading(before.side))
		if err != nil {
			return err
		}
	}
	if hasNoCounts(name, before, after) {
		r.setAside(name, before, after)
		return nil
	}
	r.setSides(f, before, after)
	if f.old == nil { // neither side could be read
		return nil
	}
	return r.preparePair(f)
}

// setSides gives a pair of files its sides, and records their faults. If only one is usable, the other is made empty.
func (r *folderReader) setSides(f *filePair, before, after attempt) {
	f.old = before.side
	f.new = after.side
	if f.old != nil && f.new != nil {
		after.fault = f.checkAlike()
	}
	for _, fault := range []error{before.fault, after.fault} {
		if fault != nil {
			f.isFailed = true
			r.addProblem(fault.Error())
		}
	}
	switch {
	case f.old == nil && f.new == nil:
		return
	case f.old == nil:
		f.old = f.new.AbsentTwin()
	case f.new == nil || after.fault != nil:
		f.new = f.old.AbsentTwin()
	}
}

// tryToRead fails only where the other files could not be compared either.
func tryToRead(path string, spec source.Spec) (attempt, error) {
	info, err := os.Stat(path)
	if err != nil {
		return attempt{fault: err}, nil //nolint:nilerr // a broken link is a fault of this file alone
	}
	if !info.Mode().IsRegular() { // a pipe would block, and a link to a folder may lead in a circle
		return attempt{fault: fmt.Errorf("%s: %w", path, errNotRegular)}, nil
	}
	s, err := side.Read(path, nil, spec)
	switch {
	case err == nil:
		return attempt{side: s}, nil
	case errors.Is(err, counts.ErrLimit):
		return attempt{}, err
	case isFaultOfFile(err, path):
		return attempt{fault: err}, nil
	}
	return attempt{}, fmt.Errorf("%s: %w", path, err)
}

// isFaultOfFile reports whether an error is in the content of the file at path, or came from opening it.
func isFaultOfFile(err error, path string) bool {
	var inContent *counts.Error
	if errors.As(err, &inContent) {
		return true
	}
	var inOpening *fs.PathError
	return errors.As(err, &inOpening) && inOpening.Path == path
}

func (r *folderReader) preparePair(f *filePair) error {
	if f.spec.Source.Where != nil && f.isEmpty() {
		return nil
	}
	if err := r.names.narrow(f); err != nil {
		return err
	}
	if err := f.prepare(); err != nil {
		return fmt.Errorf("%s: %w", f.name, err)
	}
	if len(f.selection.Shown) == 0 {
		r.addProblem(f.name + ": " + f.nothingComputable())
		return nil
	}
	return r.add(f)
}
