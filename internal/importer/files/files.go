// Package files reads the files of an import, within limits on their size. If a file is not
// what a reader expects, the error says so, and names the kind of import that seems to fit.
package files

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"example.com/metricc.git/internal/input/text"
)

const (
	mebibyte     = 1 << 20
	maxTotalSize = 256 * mebibyte
)

// MaxFileSize is the limit on one file or stream, in bytes.
const MaxFileSize = 32 * mebibyte

// The kinds of definitions.
const (
	Arm    = "arm"
	Intel  = "intel"
	Likwid = "likwid"
	Perf   = "perf"
)

// A File is the content of a file or a stream, as UTF-8.
type File struct {
	Path     string // of a stream, the words for it in a message
	Data     []byte
	IsStream bool
	InFolder bool // it was found in a folder, and not named by the user
}

// Name returns the last part of the path.
func (f File) Name() string { return filepath.Base(f.Path) }

// Stem returns the name of a file or folder without its extension. For "." it gives the working folder's name.
func Stem(path string) string {
	absolute, err := filepath.Abs(path)
	if err == nil {
		path = absolute
	}
	return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
}

// A Search says which files of a folder to read.
type Search struct {
	Extension string
	Recursive bool
}

// enters reports whether the search goes into a subfolder.
// Intel's perfmon keeps a second copy of its metrics, in perf's format, in one named perf.
func (s Search) enters(subfolder string) bool {
	return s.Recursive && subfolder != "perf"
}

func (s Search) matches(path string) bool {
	return strings.EqualFold(filepath.Ext(path), s.Extension)
}

// A fileCollector reads files up to maxTotalSize.
type fileCollector struct {
	search    Search
	files     []File
	totalSize int
}

// Read reads the named files, and those that the search finds in the named folders.
// A folder without any such file is an error.
func Read(paths []string, search Search) ([]File, error) {
	c := &fileCollector{search: search}
	for _, path := range paths {
		if err := c.addAll(path); err != nil {
			return nil, err
		}
	}
	return c.files, nil
}

func (c *fileCollector) addAll(root string) error {
	info, err := os.Stat(root)
	if err == nil && info.IsDir() {
		root += string(filepath.Separator) // so that WalkDir follows a symbolic link
	}
	before := len(c.files)
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		inFolder := path != root
		switch {
		case err != nil:
			return err
		case entry.IsDir() && inFolder && !c.search.enters(entry.Name()):
			return filepath.SkipDir
		case entry.IsDir():
			return nil
		case inFolder && !c.search.matches(path):
			return nil
		}
		return c.add(path, inFolder)
	})
	if err != nil {
		return err
	}
	if len(c.files) == before {
		return fmt.Errorf("%s has no %s file; name the folder of one processor", root, c.search.Extension)
	}
	return nil
}

func (c *fileCollector) add(path string, inFolder bool) error {
	data, err := readFile(path)
	if err != nil {
		return err
	}
	c.totalSize += len(data)
	if c.totalSize > maxTotalSize {
		return fmt.Errorf("the files are larger than the limit of %d MiB in all", maxTotalSize/mebibyte)
	}
	c.files = append(c.files, File{Path: path, Data: data, InFolder: inFolder})
	return nil
}

func readFile(path string) ([]byte, error) {
	source, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer source.Close() //nolint:errcheck // it is only read
	return readAll(source, path)
}

// FromStream reads a stream to its end. name stands for it in messages.
func FromStream(source io.Reader, name string) (File, error) {
	data, err := readAll(source, name)
	return File{Path: name, Data: data, IsStream: true}, err
}

func readAll(source io.Reader, path string) ([]byte, error) {
	decoded, err := text.Open(source, "")
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return text.ReadAll(decoded, MaxFileSize, path)
}

// A Type is what a reader expects a file to be.
type Type struct {
	Kind        string
	Description string // completes "x.json is not …"
}

// Decode reads a JSON file. If the file has another shape than T, the error says what it should have been.
func Decode[T any](f File, want Type) (T, error) {
	var value T
	err := json.Unmarshal(f.Data, &value)
	if invalid, ok := errors.AsType[*json.SyntaxError](err); ok {
		return value, fmt.Errorf("%s:%d: not valid JSON: %w", f.Path, text.LineAt(f.Data, int(invalid.Offset)), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field == "" || f.otherKind(want) != "" {
			return value, f.IsNot(want)
		}
		return value, fmt.Errorf("%s:%d: %s is a JSON %s, so this is not %s",
			f.Path, text.LineAt(f.Data, int(mismatch.Offset)), mismatch.Field, mismatch.Value, want.Description)
	}
	return value, err
}

// Contains reports whether the file has the text anywhere.
func (f File) Contains(text string) bool {
	return bytes.Contains(f.Data, []byte(text))
}

// apparentKind returns the kind of definitions that the file seems to have, or "".
func (f File) apparentKind() string {
	switch {
	case f.Contains(`"MetricExpr"`):
		return Perf
	case f.Contains(`"Formula"`):
		return Intel
	case f.Contains(`"product_configuration"`):
		return Arm
	case f.Contains("EVENTSET"):
		return Likwid
	}
	return ""
}

// otherKind returns the file's apparent kind if that is not the wanted one, and otherwise "".
func (f File) otherKind(want Type) string {
	kind := f.apparentKind()
	if kind == want.Kind {
		return ""
	}
	return kind
}

// IsNot returns the error for a file of the wrong type. It suggests another kind of import if one seems to fit.
func (f File) IsNot(want Type) error {
	kind := f.otherKind(want)
	if kind != "" {
		return fmt.Errorf("%s is not %s; try import %s", f.Path, want.Description, kind)
	}
	return fmt.Errorf("%s is not %s", f.Path, want.Description)
}
