// Package perfdata reads the binary file of perf record, by running perf script on it.
//
// Only perf can find the symbols, since that takes the programs themselves. It is asked for
// fixed fields, and for stacks and source lines only if they are wanted, as they are slow.
// Its output is parsed as it comes. Meanwhile the file is searched for what
// perf script does not show: whether it is whole, and how many samples were lost.
package perfdata

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"example.com/metricc.git/internal/input/format"
	"example.com/metricc.git/internal/input/perfscript"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/input/text"
	"example.com/metricc.git/internal/label"
)

// The first bytes of the file, from a little-endian and from a big-endian machine.
const (
	magic        = "PERFILE2"
	swappedMagic = "2ELIFREP"
)

// Judge matches a file that starts with perf's magic bytes.
func Judge(head format.Head, _ *record.Context) format.Match {
	if !hasMagic(head.Bytes) {
		return format.Match{}
	}
	return format.Match{Confidence: format.Certain, Open: read, HasCalls: true}
}

func hasMagic(start []byte) bool {
	return bytes.HasPrefix(start, []byte(magic)) || bytes.HasPrefix(start, []byte(swappedMagic))
}

var errNoPerf = errors.New("reading a perf.data file needs the program perf, which is not on PATH; " +
	"install it, or run perf script where the file was recorded and give its output")

var errInFolder = errors.New("this is only the head of a folder from perf record --threads, whose other files " +
	"have the samples; give the output of perf script --header --input FOLDER")

// IsFolder reports whether path is a recording that is a folder, as perf record --threads writes.
func IsFolder(path string) bool {
	head := filepath.Join(path, "data")
	info, err := os.Stat(head)
	if err != nil || !info.Mode().IsRegular() { // opening a pipe would wait for a writer
		return false
	}
	file, ok := openRecording(head)
	if !ok {
		return false
	}
	defer file.Close() //nolint:errcheck // it is only read
	data, err := findData(file)
	return err == nil && data.isInFolder
}

func read(input *text.Reader, ctx *record.Context) (*record.Source, error) {
	if _, err := exec.LookPath("perf"); err != nil {
		return nil, errNoPerf
	}
	movesCalls := needsCallSites(ctx.ProfileRequest())
	path := ctx.Path
	if movesCalls {
		path = "" // the user's own file must stay as it is
	}
	file, err := asFile(input, path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // nothing in it is needed any more
	data, err := findData(file)
	if err != nil {
		return nil, err
	}
	parser := perfscript.NewParser(ctx)
	if movesCalls {
		parser.HasCallSites, err = data.moveToCalls(file)
		if err != nil {
			return nil, fmt.Errorf("cannot make a copy for perf to read: %w", err)
		}
	}
	surveyed := make(chan survey, 1)
	go func() { surveyed <- data.survey() }()

	err = runScript(file, ctx.ProfileRequest(), parser)
	found := <-surveyed
	if err != nil {
		return nil, err
	}
	parser.Lost = max(parser.Lost, found.lost)
	if found.isCutOff {
		parser.CutOff = "the profile is cut off: it ends inside a record"
	}
	model, err := parser.Finish()
	if errors.Is(err, perfscript.ErrNoSamples) && data.isInFolder {
		return nil, errInFolder
	}
	if err != nil {
		return nil, err
	}
	if !slices.Contains(model.Labels, label.Line) { // perf would give them, if it were asked
		model.Labels = append(model.Labels, label.File, label.Line)
	}
	return record.OfProfile(model, ctx)
}

// asFile returns the input as a file, since perf cannot read an ordinary recording from a pipe.
// Unless that is the file at path, it is a copy.
func asFile(input io.Reader, path string) (*os.File, error) {
	if file, ok := openRecording(path); ok {
		return file, nil
	}
	file, err := CreateUnnamed()
	if err != nil {
		return nil, fmt.Errorf("cannot make a copy for perf to read: %w", err)
	}
	if _, err := io.Copy(file, input); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// CreateUnnamed returns a temporary file for a recording. It has no name, and so cannot be left behind.
func CreateUnnamed() (*os.File, error) {
	file, err := os.CreateTemp("", "metricc-*.perf.data")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// openRecording opens the file at path, unless there is none or it is gzipped.
func openRecording(path string) (*os.File, bool) {
	file, err := os.Open(path)
	if err != nil {
		return nil, false
	}
	start := make([]byte, len(magic))
	_, err = file.ReadAt(start, 0)
	if err != nil || !hasMagic(start) {
		_ = file.Close() // it was only read
		return nil, false
	}
	return file, true
}
