package annotate

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/metricc.git/internal/phrase"
)

const (
	maxSourceSize = 32 << 20
	// maxLineLength, in bytes, keeps a line of generated code from filling the screen.
	maxLineLength = 500
	// maxTails is how many of the last parts of a path are tried under each folder.
	maxTails = 32
)

// A sourceFile is what is needed of one source file.
type sourceFile struct {
	path     string         // as the profile has it
	hot      []int64        // the lines that are to be shown
	hasCost  map[int64]bool // the lines at which any function has a cost
	lastCost int64          // the last of those

	found  string           // where it is, or ""
	text   map[int64]string // of the hot lines and those around them; nil if the file could not be read
	doubts []string         // a few words each
}

func (s *sourceFile) noteCosts(lines iter.Seq[int64]) {
	for number := range lines {
		s.hasCost[number] = true
		s.lastCost = max(s.lastCost, number)
	}
}

func (s *sourceFile) doubt() string { return strings.Join(s.doubts, "; ") }

// readAll reads the files, and remarks on what is wrong with them.
func (a *annotator) readAll(sources []*sourceFile) {
	var absent []string
	for _, s := range sources {
		found, info := a.find(s.path)
		if info == nil {
			s.doubts = append(s.doubts, "source not found")
			absent = append(absent, s.path)
			continue
		}
		s.found = found
		a.read(s, found, info)
	}
	if absent != nil {
		a.Source.Remark("source not found: " + phrase.List(absent) + "; --source DIR says where to look")
	}
}

// find returns the first candidate for a path that exists, or a nil info if none does.
func (a *annotator) find(path string) (string, os.FileInfo) {
	var candidates []string
	for _, folder := range a.Folders {
		candidates = append(candidates, tailsUnder(folder, path)...)
	}
	candidates = append(candidates, path)
	candidates = append(candidates, tailsUnder(".", path)...)
	for _, candidate := range candidates {
		info, err := os.Stat(candidate)
		if err == nil {
			return candidate, info
		}
	}
	return "", nil
}

// tailsUnder returns where a file may be if its tree was moved to a folder: under
// the whole path, then under ever shorter ends of it, and at last under its name alone.
func tailsUnder(folder, path string) []string {
	isSeparator := func(r rune) bool { return r == '/' || r == '\\' }
	parts := strings.FieldsFunc(filepath.Clean(path), isSeparator)
	parts = parts[max(len(parts)-maxTails, 0):]
	var tails []string
	for start := range parts {
		if !slices.Contains(parts[start:], "..") {
			tails = append(tails, filepath.Join(folder, filepath.Join(parts[start:]...)))
		}
	}
	return tails
}

// read takes the text of a file that was found for s.
func (a *annotator) read(s *sourceFile, found string, info os.FileInfo) {
	content, err := readText(found, info)
	if err != nil {
		s.doubts = append(s.doubts, "source not read")
		a.Source.Remark(fmt.Sprintf("the source %s is not shown: %v", found, err))
		return
	}
	if filepath.Clean(found) != filepath.Clean(s.path) {
		s.doubts = append(s.doubts, "read from "+found)
	}
	length := s.keepLines(content, int64(a.Context))
	if !a.ProfiledAt.IsZero() && info.ModTime().After(a.ProfiledAt) {
		s.doubts = append(s.doubts, "newer than the profile")
		a.Source.Remark(found + " is newer than the profile, so the costs may stand beside the wrong lines")
	}
	if s.lastCost > length {
		s.doubts = append(s.doubts, "shorter than the profile says")
		a.Source.Remark(fmt.Sprintf("%s is shorter than the profile says: it has %s, and there is a cost at line %d, "+
			"so it is not the source that was profiled", found, phrase.Count(int(length), "line"), s.lastCost))
	}
}

// readText opens only a regular file that has a size, and reads no more than that. Opening
// a device or a pipe may block or have effects, and so may reading a file of /proc.
func readText(path string, info os.FileInfo) (string, error) {
	switch {
	case !info.Mode().IsRegular():
		return "", errors.New("it is not a regular file")
	case info.Size() > maxSourceSize:
		return "", fmt.Errorf("it is larger than %d MiB", maxSourceSize>>20)
	case info.Size() == 0:
		return "", errors.New("it is empty")
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }() // it was only read
	decoder := unicode.BOMOverride(encoding.Nop.NewDecoder())
	content, err := io.ReadAll(transform.NewReader(io.LimitReader(file, info.Size()), decoder))
	if err == nil && slices.Contains(content, 0) {
		return "", errors.New("it is not text")
	}
	return string(content), err
}

// keepLines keeps the text of the lines within context of a hot one, and returns how many lines there are.
func (s *sourceFile) keepLines(content string, context int64) int64 {
	s.text = map[int64]string{}
	ahead := slices.Sorted(slices.Values(s.hot))
	var number int64
	for line := range strings.Lines(content) {
		number++
		for len(ahead) > 0 && number-ahead[0] > context {
			ahead = ahead[1:]
		}
		if len(ahead) > 0 && ahead[0]-number <= context {
			s.text[number] = shortened(strings.TrimRight(line, "\r\n"))
		}
	}
	return number
}

// shortened returns a copy of a line as valid UTF-8.
func shortened(line string) string {
	if len(line) > maxLineLength {
		end := maxLineLength
		for end > maxLineLength-utf8.UTFMax && !utf8.RuneStart(line[end]) { // keep the last character whole
			end--
		}
		line = line[:end] + "…"
	}
	return strings.Clone(strings.ToValidUTF8(line, "\uFFFD"))
}
