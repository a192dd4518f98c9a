// Package syntax turns formula text into a tree, checks its types and prints it.
//
// expr-lang does the parsing, but it never sees a name or a number. A scan first
// reads those itself, and masks each with underscores of the same length. That
// keeps positions exact, and keeps expr-lang's keywords, comments and integer
// limits out of our language. Its tree is then lowered (converted) to ours, and
// any construct that we do not list is an error. The formulas of the built-in catalogs
// need no checks, and go through the faster [TrustedParser].
package syntax

import (
	"fmt"
	"iter"

	"example.com/metricc.git/internal/failure"
)

// Op says what a Node does.
type Op uint8

// The operations of the language.
const (
	Number Op = iota
	Bool
	Name
	Weight // 10 L1m: Args are a Number and a Name
	Neg
	Add
	Sub
	Mul
	Div
	Less
	LessEq
	Greater
	GreaterEq
	Equal
	NotEqual
	And
	Or
	Not
	Cond // Args are the condition and the two branches
	Min
	Max
	Abs
	Sqrt
	Pow
	Log
	Log2
	Log10
	Exp
	Floor
	Ceil
	Round
	Optional
	MaxOf // the aggregates: Args is a Name
	MinOf
	MeanOf
	CountOf
)

// A Node is one operation of a formula.
type Node struct {
	Op    Op
	Pos   int     // byte offset of the operator, name or number
	Value float64 // of a Number; 1 or 0 for a Bool
	Name  string  // of a Name, without backquotes
	Args  []*Node // the operands, in source order
}

// An Error is a fault at a byte offset of a formula.
type Error struct {
	Pos     int
	Message string
	Kind    error // from package failure, or nil
}

func (e *Error) Error() string { return e.Message }

// Unwrap returns the kind of the fault.
func (e *Error) Unwrap() error { return e.Kind }

// limitError returns the fault of a formula that is too large.
func limitError(format string, args ...any) *Error {
	return &Error{Message: fmt.Sprintf(format, args...), Kind: failure.ErrLimit}
}

func errorAt(pos int, format string, args ...any) *Error {
	return &Error{Pos: pos, Message: fmt.Sprintf(format, args...)}
}

// Names yields the Name nodes below n, in source order.
func (n *Node) Names() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.eachName(yield) }
}

func (n *Node) eachName(yield func(*Node) bool) bool {
	if n.Op == Name {
		return yield(n)
	}
	for _, arg := range n.Args {
		if !arg.eachName(yield) {
			return false
		}
	}
	return true
}

// IsComparison reports whether op compares two numbers.
func (op Op) IsComparison() bool { return op >= Less && op <= NotEqual }

var spelling = [...]string{
	Weight: "*", Neg: "-", Add: "+", Sub: "-", Mul: "*", Div: "/",
	Less: "<", LessEq: "<=", Greater: ">", GreaterEq: ">=", Equal: "==", NotEqual: "!=",
	And: "and", Or: "or", Not: "not", Cond: "?",
}

// String returns the operator or function as a formula spells it.
func (op Op) String() string {
	if f, ok := functionOf(op); ok {
		return f.name
	}
	return spelling[op]
}
