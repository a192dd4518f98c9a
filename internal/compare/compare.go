// Package compare says how the metrics of two inputs differ, and whether that is more than noise.
//
// Two folders are first paired file by file. Package side sums each file to one sample
// for each set of labels and each run. Samples with equal labels are matched, and package
// verdict compares the runs of a match. The gates are judged on the matches, or on the
// totals of two profiles.
//
// Only the counts stay in memory. One pass over the matches gives the summary and the
// order, and a match is compared once more when a format draws it.
package compare

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/compare/side"
	"example.com/metricc.git/internal/failure"
	"example.com/metricc.git/internal/gate"
	"example.com/metricc.git/internal/order"
	"example.com/metricc.git/internal/phrase/flaglist"
	"example.com/metricc.git/internal/phrase/hint"
	"example.com/metricc.git/internal/selection"
	"example.com/metricc.git/internal/source"
)

// maxValues is the most that rows times metrics may come to.
const maxValues = 2_000_000

// A Spec says what to compare. Remarks go to Source.Remark.
type Spec struct {
	Old, New             string      // paths of two files or two folders, or the names of the readers
	OldReader, NewReader io.Reader   // may be nil
	Source               source.Spec // how to read each of them; its Paths are ignored
	Select               selection.Request
	Order                order.Spec
	FailIf               []string // conditions over old.NAME, new.NAME and p.NAME

	Tolerance                float64 // a change of fewer percent than this is noise
	AllowAdded, AllowRemoved bool    // the gates pass over the rows that only the new side has, or only the old

	WorstFirst    bool // order by standing and not by the size of the change, unless Order says otherwise
	HideUnchanged bool // fold the unchanged rows, and leave out the parts of a profile whose cost did not change
	KeepBases     bool // give each pair the counts behind it
}

// Flags returns the flags that ask for what the spec does, apart from the catalog and the output.
func (s *Spec) Flags() flaglist.List {
	flags := slices.Concat(s.Select.Flags(), s.Source.Flags(), s.Order.Flags())
	flags.Add("--fail-if", s.FailIf...)
	flags.AddIf(fmt.Sprint("--tolerance ", s.Tolerance), s.Tolerance > 0)
	flags.AddIf("--allow added", s.AllowAdded)
	flags.AddIf("--allow removed", s.AllowRemoved)
	return flags
}

// An Outcome is a comparison, and what it means for the exit code.
type Outcome struct {
	Comparison *analysis.Comparison // nil if two files give no metric
	Failures   []string             // why the gates failed, for the first few rows; nil if they passed
	HasValues  bool                 // if not, a remark has said what is absent
}

// A comparer is one comparison while it is being made.
type comparer struct {
	spec     Spec
	isFolder bool
	files    []*filePair
	header   *analysis.Header
	summary  analysis.Summary

	samplesOld, samplesNew int
	values                 int  // rows times metrics
	hasUnreadable          bool // a file of the folders could not be compared
}

// Run reads both inputs and compares them.
func Run(spec Spec) (*Outcome, error) {
	if spec.Tolerance < 0 || math.IsNaN(spec.Tolerance) || math.IsInf(spec.Tolerance, 0) {
		return nil, errors.New("the tolerance must be a number of percent, 0 or more")
	}
	if err := gate.Check(spec.FailIf); err != nil { // even if there is no file to judge
		return nil, err
	}
	c := &comparer{spec: spec}
	if err := c.read(); err != nil {
		return nil, err
	}
	if c.files == nil && !c.isFolder { // a remark has said why the two files give nothing to compare
		return &Outcome{}, nil
	}
	c.header = c.joinHeaders()
	return c.compareAll()
}

func (c *comparer) remark(text string) { c.spec.Source.Remark(text) }

// advise makes a remark, with the command to try next.
func (c *comparer) advise(text string, next hint.Step) {
	c.remark(c.spec.Source.Command.Advise(text, next))
}

// read reads the two files, or the two folders.
func (c *comparer) read() error {
	var err error
	c.isFolder, err = areFolders(&c.spec)
	if err != nil {
		return err
	}
	if c.isFolder {
		return c.readFolders()
	}
	return c.readFiles()
}

// readFiles reads two single inputs. If they give nothing to compare, it says why and adds no file.
func (c *comparer) readFiles() error {
	f := &filePair{spec: c.spec}
	var err error
	f.old, err = side.Read(c.spec.Old, c.spec.OldReader, f.reading(nil))
	if err != nil {
		return err
	}
	f.new, err = side.Read(c.spec.New, c.spec.NewReader, f.reading(f.old))
	if err != nil {
		return err
	}
	if err := f.checkAlike(); err != nil {
		return err
	}
	if c.spec.Source.Where != nil && f.isEmpty() {
		c.remark(f.old.Inputs.NoSamples())
		return nil
	}
	if err := f.prepare(); err != nil {
		return f.old.Inputs.WithSteps(err)
	}
	if len(f.selection.Shown) == 0 {
		c.advise(f.nothingComputable(), f.selection.WhatToCount)
		return nil
	}
	return c.add(f)
}

// add matches the samples of a prepared pair of files, and keeps it unless that goes past a limit.
func (c *comparer) add(f *filePair) error {
	f.matchRuns()
	if err := f.matchTotals(); err != nil {
		return err
	}
	c.files = append(c.files, f)
	c.summary.Problems = append(c.summary.Problems, f.findFailures()...)
	for _, m := range f.matches {
		c.samplesOld += len(m.old)
		c.samplesNew += len(m.new)
	}
	c.values += len(f.matches) * f.askedMetrics
	switch {
	case c.samplesOld > side.MaxSamples:
		return side.TooManySamples(c.spec.Old)
	case c.samplesNew > side.MaxSamples:
		return side.TooManySamples(c.spec.New)
	case c.values > maxValues:
		return tooManyValues(c.values)
	}
	return nil
}

func tooManyValues(values int) error {
	return failure.Errorf(failure.ErrLimit, "the rows times their metrics make %d values, "+
		"which is more than the limit of %d values to compare; choose fewer with -m or --by", values, maxValues)
}
