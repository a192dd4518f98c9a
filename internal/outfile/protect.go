package outfile

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/metricc.git/internal/catalogs"
	"example.com/metricc.git/internal/phrase/hint"
)

// Inputs are all that a verb reads, none of which -o may replace.
type Inputs struct {
	Paths    []string
	Catalogs []string  // with the files that they extend
	Stdin    io.Reader // may be nil
}

// ProtectFrom fails if the output file that a flag names is one of those that are read.
func (in Inputs) ProtectFrom(flag, output string) error {
	if !Exists(output) {
		return nil
	}
	paths := slices.Clone(in.Paths)
	for _, name := range in.Catalogs {
		paths = append(paths, catalogs.Files(name)...)
	}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err == nil && replaces(output, info) {
			err := fmt.Errorf("%s %s would replace an input, %s", flag, output, path)
			return hint.With(err, elsewhere(flag, output))
		}
	}
	if file, ok := in.Stdin.(*os.File); ok {
		info, err := file.Stat()
		if err == nil && replaces(output, info) {
			err := fmt.Errorf("%s %s would replace the file that standard input comes from", flag, output)
			return hint.With(err, elsewhere(flag, output))
		}
	}
	return nil
}

// replaces reports whether writing to path would destroy the input.
func replaces(path string, input fs.FileInfo) bool {
	target, err := os.Stat(path)
	return err == nil && target.Mode().IsRegular() && os.SameFile(input, target)
}

// elsewhere is the step of writing to a file of a similar name that does not exist yet.
func elsewhere(flag, output string) hint.Step {
	extension := filepath.Ext(output)
	stem := strings.TrimSuffix(output, extension) + "-out"
	for Exists(stem + extension) {
		stem += "-out"
	}
	return hint.Set("try", flag, stem+extension)
}
