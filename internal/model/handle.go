package model

import "example.com/metricc.git/internal/fault"

// A Handle lets the packages of this module reach the definitions behind a catalog.Catalog, which
// embeds one. It has no exported field or method, so it adds nothing to the public API.
type Handle struct{ loaded *Catalog }

// NewHandle returns the handle of a catalog.
func NewHandle(c *Catalog) Handle { return Handle{loaded: c} }

func (h Handle) handle() Handle { return h }

// A Holder is a type that embeds a [Handle].
type Holder interface{ handle() Handle }

// Of returns the definitions behind a *catalog.Catalog.
func Of(holder Holder) *Catalog { return holder.handle().loaded }

// A Rebaser loads a catalog again on another base. catalog.Catalog embeds one, and C is a pointer to that.
//
// C is a type parameter and not a [Holder] to keep programs small: once a *catalog.Catalog
// is put in an interface, the linker keeps all its methods, with the exports and the checks.
type Rebaser[C any] func(base *fault.File) (C, error)

func (r Rebaser[C]) rebaseOn(base *fault.File) (C, error) { return r(base) }

// Rebase returns a *catalog.Catalog with base in place of the built-in that it builds on.
// base is one too, and must itself extend a built-in or nothing.
func Rebase[C interface{ rebaseOn(*fault.File) (C, error) }](cat C, base Holder) (C, error) {
	files := Of(base).Files
	return cat.rebaseOn(files[len(files)-1])
}
