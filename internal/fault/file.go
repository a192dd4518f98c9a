package fault

import (
	"strings"
	"sync"
)

// A File is the text of one file of a catalog, or of one formula.
type File struct {
	Path    string
	Text    string
	Builtin bool
	// Given says that the caller gave the text, so that Path is only a name for messages.
	Given bool
	// IsFormula says that Text is one bare formula, not TOML.
	IsFormula bool
	// lineStarts returns the offset of each line. Only a fault needs them, so they are found on first use.
	lineStarts func() []int
}

const byteOrderMark = "\uFEFF"

// NewFile returns a file of this text, without any byte order mark.
func NewFile(path, text string) *File {
	f := &File{Path: path, Text: strings.TrimPrefix(text, byteOrderMark)}
	f.lineStarts = sync.OnceValue(func() []int {
		starts := []int{0}
		end := 0
		for line := range strings.Lines(f.Text) {
			end += len(line)
			if strings.HasSuffix(line, "\n") {
				starts = append(starts, end)
			}
		}
		return starts
	})
	return f
}

// At returns the position of a byte of the text.
func (f *File) At(offset int) Pos { return Pos{File: f, Offset: offset} }

// A Pos is a byte offset in a file.
type Pos struct {
	File   *File
	Offset int
}
