// Package outfile writes the file that -o names, so that a failure leaves the old one as it was.
//
// The output goes to a temporary file in the same folder, which is then renamed.
// A device or a pipe cannot be replaced, so it is written directly.
package outfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"example.com/metricc.git/internal/phrase/hint"
)

// A File is output that is not yet in its place. Discard may be called on any goroutine, at any time.
type File struct {
	file    *os.File
	path    string
	direct  bool // file is path itself
	written bool
}

// Create starts the output for path.
func Create(path string) (*File, error) {
	info, err := os.Stat(path)
	exists := err == nil
	if exists && (!info.Mode().IsRegular() || namesOpenStream(path)) {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return nil, err
		}
		return &File{file: file, path: path, direct: true}, nil
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	// os.CreateTemp would leave a file that only its owner can read.
	temporary := filepath.Join(filepath.Dir(path), fmt.Sprintf(".metricc-%x.tmp", rand.Uint64()))
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, cannotWrite(path, err)
	}
	if exists {
		_ = file.Chmod(info.Mode().Perm()) // some file systems have no modes
	}
	return &File{file: file, path: path}, nil
}

// namesOpenStream reports whether path is such as /dev/stdout, which may lead to a file that the shell has opened.
func namesOpenStream(path string) bool {
	return strings.HasPrefix(path, "/dev/std") || strings.HasPrefix(path, "/dev/fd/")
}

// Device returns the open file if it is written directly, as a terminal is, and otherwise nil.
func (f *File) Device() *os.File {
	if !f.direct {
		return nil
	}
	return f.file
}

func (f *File) Write(p []byte) (int, error) {
	n, err := f.file.Write(p)
	f.written = f.written || n > 0
	if err != nil {
		return n, cannotWrite(f.path, err)
	}
	return n, nil
}

// IsEmpty reports whether committing would replace the old file with nothing.
func (f *File) IsEmpty() bool { return !f.written && !f.direct }

// Commit puts the output in the place of the old file, in one step.
func (f *File) Commit() error {
	if err := f.file.Close(); err != nil {
		return cannotWrite(f.path, err)
	}
	if f.direct {
		return nil
	}
	return os.Rename(f.file.Name(), f.path)
}

// Discard drops the output, unless it has been committed.
func (f *File) Discard() {
	// After Commit both calls fail, and there is nothing to drop.
	_ = f.file.Close()
	if !f.direct {
		_ = os.Remove(f.file.Name())
	}
}

// cannotWrite names the user's file in place of the temporary one.
func cannotWrite(path string, err error) error {
	err = fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
	folder := filepath.Dir(path)
	if errors.Is(err, fs.ErrNotExist) {
		return hint.With(err, hint.Shell("to make the folder", "mkdir", "-p", "--", folder))
	}
	return hint.With(err, hint.Shell("to look at the folder", "ls", "-ld", "--", folder))
}

// Exists reports whether path is a file that output would replace.
func Exists(path string) bool {
	target, err := os.Stat(path)
	return err == nil && target.Mode().IsRegular()
}
