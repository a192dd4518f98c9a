package selection

import (
	"slices"

	"example.com/metricc.git/internal/catalogs"
	"example.com/metricc.git/internal/source"
)

// Open opens the inputs that the request is for. They are read for the names that it uses, and for spec.Columns.
// It then completes the request, so that saved counts give what they gave when they
// were measured, unless the user asks for something else. The caller must close the inputs.
func (r *Request) Open(spec source.Spec) (*source.Inputs, error) {
	spec.Columns = slices.Concat(catalogs.NamesUsed(&r.Options), spec.Columns)
	spec.Formulas = r.Formulas
	spec.Params = r.Params
	inputs, err := source.Open(spec)
	if err != nil {
		return nil, err
	}
	r.Params, err = inputs.Params(r.Params)
	if err != nil {
		inputs.Close()
		return nil, err
	}
	if inputs.UsesSavedCatalog() && len(inputs.Names()) == 1 {
		r.Default = inputs.Saved().Options.Metrics
		r.DefaultFormulas = inputs.Saved().Options.Formulas
	}
	return inputs, nil
}
