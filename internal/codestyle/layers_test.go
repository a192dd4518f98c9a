package codestyle

import (
	"go/token"
	"path"
	"slices"
	"strings"
	"testing"
)

const module = "example.com/metricc.git"

// A layer is some packages, with their subpackages. They may import each other, and the layers that are named.
type layer struct {
	name      string
	packages  string
	mayImport string
}

// layers is the table in docs/architecture.md.
var layers = []layer{
	{
		name:     "vocabulary",
		packages: "note label eventname copies unit number delta spell phrase wrap list failure prefetch",
	},
	{
		name:      "compiler",
		packages:  "syntax tomldoc fault model lint bind graph machine screen plan perfevent export codegen",
		mayImport: "vocabulary",
	},
	{name: "readers", packages: "input profile summary elapsed", mayImport: "vocabulary"},
	{name: "library", packages: "expr catalog counts saved", mayImport: "vocabulary compiler readers"},
	{name: "importer", packages: "importer", mayImport: "vocabulary compiler readers library"},
	{name: "result", packages: "analysis", mayImport: "vocabulary compiler library"},
	{
		name: "application",
		packages: "host run launch repeats catalogs source selection hotspot order gate job compare " +
			"measure query explain check listing annotate stacks",
		mayImport: "vocabulary compiler readers library importer result",
	},
	{name: "drawing", packages: "report", mayImport: "vocabulary library result"},
	{name: "outer", packages: ".", mayImport: "vocabulary library result application drawing"},
	{
		name:      "command",
		packages:  "cmd cli console outfile",
		mayImport: "vocabulary importer library result application drawing outer",
	},
	{
		name:      "development",
		packages:  "testenv codestyle release bench examples",
		mayImport: "vocabulary compiler library outer command",
	},
}

// layerOf returns the layer of a package's folder, or nil.
func layerOf(folder string) *layer {
	top, _, _ := strings.Cut(strings.TrimPrefix(folder, "internal/"), "/")
	for i := range layers {
		if slices.Contains(strings.Fields(layers[i].packages), top) {
			return &layers[i]
		}
	}
	return nil
}

func TestEachLayerImportsOnlyThoseBelowIt(t *testing.T) {
	for name, file := range goFiles(t, token.NewFileSet()) {
		own := layerOf(path.Dir(name))
		if own == nil {
			t.Errorf("%s is in no layer", name)
		}
		if own == nil || strings.HasSuffix(name, "_test.go") {
			continue
		}
		for _, spec := range file.Imports {
			folder, isOurs := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module)
			folder = path.Join(".", folder)
			other := layerOf(folder)
			if !isOurs || other == nil || other == own {
				continue
			}
			if !slices.Contains(strings.Fields(own.mayImport), other.name) {
				t.Errorf("%s imports %s, but the layer %s may not use %s", name, folder, own.name, other.name)
			}
		}
	}
}
