package catalog

import (
	"fmt"
	"slices"

	"example.com/metricc.git/internal/failure"
	"example.com/metricc.git/internal/fault"
	"example.com/metricc.git/internal/model"
)

// The kinds of error, for [errors.Is]. A catalog file that does not exist matches [io/fs.ErrNotExist].
// One whose parent does not exist is a fault in that file, and so is an [*Error] that does not.
var (
	// ErrUnknownName matches an [*UnknownNameError], and an [*Error] with a diagnostic of the code "unknown-name".
	ErrUnknownName = failure.ErrUnknownName
	// ErrBadParam matches the error for a value in [Options].Params that its param cannot have.
	ErrBadParam = failure.ErrBadParam
	// ErrLimit matches the error for a catalog or a formula that is past a limit in docs/limits.md.
	// It is the same value as ErrLimit in the packages counts and expr.
	ErrLimit = failure.ErrLimit
)

// An UnknownNameError says that the caller asked for something that does not exist.
type UnknownNameError struct {
	Kind    string // "metric", "group", "param" or "built-in"
	Name    string // as the caller spelled it
	Message string // for people, with the name that was probably meant; the wording may change
}

// The values of UnknownNameError.Kind.
const (
	kindMetric  = "metric"
	kindGroup   = "group"
	kindParam   = "param"
	kindBuiltin = "built-in"
)

// Error returns the message.
func (e *UnknownNameError) Error() string { return e.Message }

// Is reports whether target is [ErrUnknownName].
func (e *UnknownNameError) Is(target error) bool { return target == ErrUnknownName }

// unknownName returns the error for a name that a catalog lacks. detail ends
// the message, and starts with its own space or punctuation.
func unknownName(cat *model.Catalog, kind, name, detail string) error {
	message := fmt.Sprintf("catalog %s has no %s %q%s", cat.Name, kind, name, detail)
	return &UnknownNameError{Kind: kind, Name: name, Message: message}
}

// builtinFile returns the text of a built-in that the caller named.
func builtinFile(loader model.Loader, name string) (*fault.File, error) {
	file, err := loader.Builtin(name)
	if err != nil && !slices.Contains(loader.BuiltinNames(), name) {
		return nil, &UnknownNameError{Kind: kindBuiltin, Name: name, Message: err.Error()}
	}
	return file, err
}

func newError(faults *fault.List) error {
	return &Error{Diagnostics: diagnostics(faults), isPastLimit: faults.IsPastLimit}
}

// Is reports whether one of the faults is of the kind [ErrUnknownName] or [ErrLimit].
func (e *Error) Is(target error) bool {
	switch target {
	case ErrUnknownName:
		return e.hasCode(fault.UnknownName)
	case ErrLimit:
		return e.isPastLimit || e.hasCode(fault.Limit)
	}
	return false
}

func (e *Error) hasCode(code fault.Code) bool {
	return slices.ContainsFunc(e.Diagnostics, func(d Diagnostic) bool { return d.Code == code })
}
