package query

import (
	"cmp"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/bind"
	"example.com/metricc.git/internal/codegen"
	"example.com/metricc.git/internal/model"
)

// CodeOptions name the things in a generated Go file or C header.
type CodeOptions = codegen.Options

// forCode returns the program in the form that package codegen prints.
func (e *exporter) forCode(program *catalog.Program) *codegen.Program {
	binder, outputs := bind.Of(program)
	return &codegen.Program{Catalog: e.catalog.Name() + " " + e.catalog.Version(), Binder: binder, Outputs: outputs}
}

// inCatalogOrder sorts a plan's events, so that their order in generated code does not depend on their groups.
func (e *exporter) inCatalogOrder(events []string) []string {
	position := map[string]int{}
	for i, event := range model.Of(e.catalog).All(model.Event) {
		position[event.Name] = i
	}
	byPosition := func(a, b string) int { return cmp.Compare(position[a], position[b]) }
	return slices.SortedStableFunc(slices.Values(events), byPosition)
}
