package counts

import (
	"errors"
	"io"
	"strconv"

	"example.com/metricc.git/internal/failure"
	"example.com/metricc.git/internal/input"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/phrase/hint"
)

// ErrEmpty is the cause of the [*Error] for an input that has nothing in it.
var ErrEmpty = input.ErrEmpty

// The other kinds of error, for [errors.Is].
var (
	// ErrFormat matches the error for an input that is in none of the [Formats], or not in the
	// one that [Options] names. A fault further on in an input of a known format does not match.
	ErrFormat = failure.ErrFormat
	// ErrLimit matches the error for an input or a [Sum] that is past a limit in docs/limits.md.
	// It is the same value as catalog.ErrLimit.
	ErrLimit = failure.ErrLimit
)

// An Error is a fault in the input.
type Error struct {
	File    string // Options.Name
	Line    int    // from 1; 0 if the fault is in no one line
	Column  int    // the cell of a table's row, from 1; or 0
	Message string

	cause error
}

// Error returns "file:line:column: message", without the parts that are not known.
func (e *Error) Error() string {
	place := e.File
	for _, n := range []int{e.Line, e.Column} {
		if n > 0 {
			place += ":" + strconv.Itoa(n)
		}
	}
	return place + ": " + e.Message
}

// Unwrap returns the cause, such as [ErrLimit] or the error of the underlying reader, or nil.
func (e *Error) Unwrap() error { return e.cause }

// locate turns a fault in the named input into an [*Error].
func locate(name string, err error) error {
	if err == nil || err == io.EOF { //nolint:errorlint // only the plain end of input is no fault
		return err
	}
	if fault, ok := errors.AsType[*record.Error](err); ok {
		located := &Error{File: name, Line: fault.Line, Column: fault.Column, Message: fault.Message}
		switch {
		case errors.Is(fault, ErrLimit):
			located.cause = ErrLimit
		case hint.StepsOf(fault.Cause) != nil:
			located.cause = fault.Cause
		}
		return located
	}
	return &Error{File: name, Message: err.Error(), cause: err}
}
