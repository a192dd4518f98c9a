package bind

// A Handle lets the packages of this module reach the bindings behind a catalog.Program, which
// embeds one. It has no exported field or method, so it adds nothing to the public API.
type Handle struct {
	binder  *Binder
	outputs []*Binding
}

// NewHandle returns the handle of a program with these outputs.
func NewHandle(binder *Binder, outputs []*Binding) Handle {
	return Handle{binder: binder, outputs: outputs}
}

func (h Handle) bindings() Handle { return h }

// A Program is a type that embeds a [Handle].
type Program interface{ bindings() Handle }

// Of returns the binder of a *catalog.Program, and its outputs. The caller must not change them.
func Of(program Program) (*Binder, []*Binding) {
	h := program.bindings()
	return h.binder, h.outputs
}
