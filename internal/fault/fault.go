// Package fault collects the errors and warnings about a catalog, each with its code and its place in a file.
package fault

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"
	"unicode/utf8"

	"example.com/metricc.git/internal/failure"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/syntax"
)

// A Code names a kind of fault. Codes never change their meaning.
type Code = string

// The errors.
const (
	Syntax         Code = "syntax"
	Limit          Code = "limit"
	Format         Code = "format"
	Extends        Code = "extends"
	UnknownKey     Code = "unknown-key"
	MissingKey     Code = "missing-key"
	BadValue       Code = "bad-value"
	UnknownName    Code = "unknown-name"
	Duplicate      Code = "duplicate-name"
	AliasCollision Code = "alias-collision"
	BadOverride    Code = "bad-override"
	Type           Code = "type"
	Cycle          Code = "cycle"
	BadParent      Code = "bad-parent"
	Example        Code = "example-failed"
	Version        Code = "version-bump"
)

// The warnings, which a definition can allow.
const (
	Shadow        Code = "shadowing"
	UnusedEvent   Code = "unused-event"
	UnusedBinding Code = "unused-binding"
	Unreachable   Code = "unreachable-alternative"
	UnitMismatch  Code = "unit-mismatch"
	UnitScale     Code = "unit-scale"
	UnknownUnit   Code = "unknown-unit"
)

// Warnings lists the codes that are warnings.
func Warnings() []Code {
	return []Code{
		Shadow,
		UnusedEvent,
		UnusedBinding,
		Unreachable,
		UnitMismatch,
		UnitScale,
		UnknownUnit,
	}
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

// A List collects faults. The zero value is ready.
type List struct {
	Faults []Fault
	Errors int // how many of Faults are not warnings
	// IsPastLimit says that a limit caused one of the errors, even if its code is not Limit.
	IsPastLimit bool
}

// Full reports whether further errors would be dropped.
func (l *List) Full() bool { return l.Errors > maxFaults }

// Add records a fault. The code decides whether it is an error or a warning.
func (l *List) Add(pos Pos, code Code, format string, args ...any) {
	warning := slices.Contains(Warnings(), code)
	if !warning {
		if l.Full() {
			return
		}
		l.Errors++
		if l.Full() {
			code = Limit
			format = "more than %d errors; the rest are not shown"
			args = []any{maxFaults}
		}
	}
	starts := pos.File.lineStarts()
	line := sort.SearchInts(starts, pos.Offset+1) // the number of lines that start at or before pos
	lineStart := starts[line-1]
	text := pos.File.Text[lineStart:]
	offset := pos.Offset - lineStart
	l.Faults = append(l.Faults, Fault{
		File:    pos.File.Path,
		Line:    line,
		Column:  utf8.RuneCountInString(text[:offset]) + 1,
		Warning: warning,
		Code:    code,
		Message: phrase.Clip(fmt.Sprintf(format, args...), maxMessage),
		Excerpt: syntax.Caret(text, offset),
	})
}

// NoteCause sets IsPastLimit if err, the error behind a fault, comes from a limit.
func (l *List) NoteCause(err error) {
	if errors.Is(err, failure.ErrLimit) {
		l.IsPastLimit = true
	}
}

// Sorted returns the faults by file, line and column, without repeats. The files
// are in the order in which their first faults were added.
func (l *List) Sorted() []Fault {
	rank := map[string]int{}
	for _, f := range l.Faults {
		if rank[f.File] == 0 {
			rank[f.File] = len(rank) + 1
		}
	}
	sorted := slices.Clone(l.Faults)
	slices.SortStableFunc(sorted, func(a, b Fault) int {
		return cmp.Or(rank[a.File]-rank[b.File], a.Line-b.Line, a.Column-b.Column)
	})
	return slices.Compact(sorted)
}
