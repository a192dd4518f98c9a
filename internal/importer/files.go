package importer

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
	maxFileSize  = 32 << 20
	maxTotalSize = 256 << 20
)

type file struct {
	path     string
	data     []byte
	inFolder bool // found there, rather than named
}

func (f file) name() string { return filepath.Base(f.path) }

func stem(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
}

// readFiles reads the named files, and those in the named folders that have the ending.
func readFiles(paths []string, ending string, recurse bool) ([]file, error) {
	var files []file
	total := 0
	for _, root := range paths {
		before := len(files)
		if info, err := os.Stat(root); err == nil && info.IsDir() {
			root += string(filepath.Separator) // which follows a link
		}
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.IsDir() && path != root && (!recurse || entry.Name() == "perf"):
				return filepath.SkipDir
			case entry.IsDir() || path != root && !strings.EqualFold(filepath.Ext(path), ending):
				return nil
			}
			data, err := readFile(path)
			if total += len(data); total > maxTotalSize {
				return fmt.Errorf("the files are larger than the limit of %d MiB in all", maxTotalSize>>20)
			}
			files = append(files, file{path, data, path != root})
			return err
		})
		if err != nil {
			return nil, err
		}
		if len(files) == before {
			return nil, fmt.Errorf("%s has no %s file; name the folder of one processor", root, ending)
		}
	}
	return files, nil
}

func readFile(path string) ([]byte, error) {
	source, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer source.Close() //nolint:errcheck // it is only read
	decoded, err := text.Open(source, "")
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	data, err := io.ReadAll(io.LimitReader(decoded, maxFileSize+1))
	if len(data) > maxFileSize {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", path, maxFileSize>>20)
	}
	return data, err
}

// decode reads JSON. what names the kind of file that it should be.
func decode[T any](f file, what string) (T, error) {
	var value T
	err := json.Unmarshal(f.data, &value)
	line := func(offset int64) int { return 1 + bytes.Count(f.data[:min(int(offset), len(f.data))], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return value, fmt.Errorf("%s:%d: not valid JSON: %w", f.path, line(syntax.Offset), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field == "" || f.kind() != "" && !strings.Contains(strings.ToLower(what), " "+f.kind()+"'s") {
			return value, f.foreign(what)
		}
		return value, fmt.Errorf("%s:%d: %s is a JSON %s, so this is not %s", f.path, line(mismatch.Offset), mismatch.Field, mismatch.Value, what)
	}
	return value, err
}

// kind returns the kind of definitions that the file seems to have, or "".
func (f file) kind() string {
	for _, sign := range [][2]string{{`"MetricExpr"`, "perf"}, {`"Formula"`, "intel"}, {`"product_configuration"`, "arm"}, {"EVENTSET", "likwid"}} {
		if bytes.Contains(f.data, []byte(sign[0])) {
			return sign[1]
		}
	}
	return ""
}

// foreign says that a file is not of the kind asked for.
func (f file) foreign(what string) error {
	if kind := f.kind(); kind != "" && !strings.Contains(strings.ToLower(what), " "+kind+"'s") {
		return fmt.Errorf("%s is not %s; try import %s", f.path, what, kind)
	}
	return fmt.Errorf("%s is not %s", f.path, what)
}
