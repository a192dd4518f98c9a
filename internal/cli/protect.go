package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/metricc.git/internal/catalogs"
	"example.com/metricc.git/internal/outfile"
	"example.com/metricc.git/internal/phrase/hint"
)

// readFiles is all that a verb reads, none of which -o may replace.
type readFiles struct {
	paths    []string
	catalogs []string  // with the files that they extend
	stdin    io.Reader // may be nil
}

// protectFrom fails if the output file that a flag names is one of those that are read.
func (r readFiles) protectFrom(flag, output string) error {
	if !outfile.Exists(output) {
		return nil
	}
	paths := slices.Clone(r.paths)
	for _, name := range r.catalogs {
		paths = append(paths, catalogs.Files(name)...)
	}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err == nil && outfile.Replaces(output, info) {
			err := fmt.Errorf("%s %s would replace an input, %s", flag, output, path)
			return hint.With(err, elsewhere(flag, output))
		}
	}
	if file, ok := r.stdin.(*os.File); ok {
		info, err := file.Stat()
		if err == nil && outfile.Replaces(output, info) {
			err := fmt.Errorf("%s %s would replace the file that standard input comes from", flag, output)
			return hint.With(err, elsewhere(flag, output))
		}
	}
	return nil
}

// elsewhere is the step of writing to a file of a similar name that does not exist yet.
func elsewhere(flag, output string) hint.Step {
	extension := filepath.Ext(output)
	stem := strings.TrimSuffix(output, extension) + "-out"
	for outfile.Exists(stem + extension) {
		stem += "-out"
	}
	return hint.Set("try", flag, stem+extension)
}
