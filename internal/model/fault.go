package model

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"

	"example.com/metricc.git/internal/failure"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/syntax"
	"example.com/metricc.git/internal/tomldoc"
)

// A Code names a kind of fault. Codes never change their meaning.
type Code = string

// The errors.
const (
	CodeSyntax         Code = "syntax"
	CodeLimit          Code = "limit"
	CodeFormat         Code = "format"
	CodeExtends        Code = "extends"
	CodeUnknownKey     Code = "unknown-key"
	CodeMissingKey     Code = "missing-key"
	CodeBadValue       Code = "bad-value"
	CodeUnknownName    Code = "unknown-name"
	CodeDuplicate      Code = "duplicate-name"
	CodeAliasCollision Code = "alias-collision"
	CodeBadOverride    Code = "bad-override"
	CodeType           Code = "type"
	CodeCycle          Code = "cycle"
	CodeBadParent      Code = "bad-parent"
	CodeExample        Code = "example-failed"
	CodeVersion        Code = "version-bump"
)

// The warnings, which a definition can allow.
const (
	CodeShadow        Code = "shadowing"
	CodeUnusedEvent   Code = "unused-event"
	CodeUnusedBinding Code = "unused-binding"
	CodeUnreachable   Code = "unreachable-alternative"
	CodeUnitMismatch  Code = "unit-mismatch"
	CodeUnitScale     Code = "unit-scale"
	CodeUnknownUnit   Code = "unknown-unit"
)

// Warnings lists the codes that are warnings.
func Warnings() []Code {
	return []Code{
		CodeShadow,
		CodeUnusedEvent,
		CodeUnusedBinding,
		CodeUnreachable,
		CodeUnitMismatch,
		CodeUnitScale,
		CodeUnknownUnit,
	}
}

// A File is the text of one layer.
type File struct {
	Path    string
	Text    string
	Builtin bool
	// Given says that the caller gave the text, so that Path is only a name for messages.
	Given bool
	// formula says that Text is one bare formula, not TOML.
	formula bool
	// lineStarts returns the offset of each line. Only a fault needs them, so they are found on first use.
	lineStarts func() []int
}

const byteOrderMark = "\uFEFF"

func newFile(path, text string) *File {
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

func (f *File) at(offset int) Pos { return Pos{File: f, Offset: offset} }

// A Pos is a byte offset in a file.
type Pos struct {
	File   *File
	Offset int
}

// At returns the position in the file of a byte of the formula.
func (f *Formula) At(index int) Pos {
	file := f.Pos.File
	if file.formula {
		return file.at(index)
	}
	return file.at(tomldoc.Offset(file.Text, f.Pos.Offset, index))
}

// A Fault is an error or a warning. Its fields are those of catalog.Diagnostic.
type Fault struct {
	File    string
	Line    int
	Column  int
	Warning bool
	Code    string
	Message string
	Excerpt string
}

// maxFaults bounds the work spent on a file that is not a catalog at all.
const maxFaults = 500

// maxMessage is the most bytes of a message, which may quote the file.
const maxMessage = 600

// Faults collects faults. The zero value is ready.
type Faults struct {
	List   []Fault
	Errors int // how many of List are not warnings
	// IsPastLimit says that a limit caused one of the errors, even if its code is not CodeLimit.
	IsPastLimit bool
}

// Full reports whether further errors would be dropped.
func (fs *Faults) Full() bool { return fs.Errors > maxFaults }

// Add records a fault. The code decides whether it is an error or a warning.
func (fs *Faults) Add(pos Pos, code Code, format string, args ...any) {
	warning := slices.Contains(Warnings(), code)
	if !warning {
		if fs.Full() {
			return
		}
		fs.Errors++
		if fs.Full() {
			code = CodeLimit
			format = "more than %d errors; the rest are not shown"
			args = []any{maxFaults}
		}
	}
	starts := pos.File.lineStarts()
	line := sort.SearchInts(starts, pos.Offset+1) // the number of lines that start at or before pos
	lineStart := starts[line-1]
	text := pos.File.Text[lineStart:]
	offset := pos.Offset - lineStart
	fs.List = append(fs.List, Fault{
		File:    pos.File.Path,
		Line:    line,
		Column:  utf8.RuneCountInString(text[:offset]) + 1,
		Warning: warning,
		Code:    code,
		Message: phrase.Clip(fmt.Sprintf(format, args...), maxMessage),
		Excerpt: syntax.Caret(text, offset),
	})
}

// noteCause records what a caller may ask about the error behind a fault.
func (fs *Faults) noteCause(err error) {
	if errors.Is(err, failure.ErrLimit) {
		fs.IsPastLimit = true
	}
}

// Sorted returns the faults by file, line and column, without repeats. The files
// are in the order in which their first faults were added.
func (fs *Faults) Sorted() []Fault {
	rank := map[string]int{}
	for _, f := range fs.List {
		if rank[f.File] == 0 {
			rank[f.File] = len(rank) + 1
		}
	}
	sorted := slices.Clone(fs.List)
	slices.SortStableFunc(sorted, func(a, b Fault) int {
		return cmp.Or(rank[a.File]-rank[b.File], a.Line-b.Line, a.Column-b.Column)
	})
	return slices.Compact(sorted)
}
