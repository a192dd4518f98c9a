package catalog_test

import (
	"math"
	"testing"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/note"
	"example.com/metricc.git/internal/testenv"
)

func TestARatioNeedsTenSamplesOnEachSide(t *testing.T) {
	cat := testenv.Must(catalog.Builtin("generic"))(t)
	columns := []string{"many", "ten", "nine", "one", "none", "exact"}
	reading := catalog.Reading{
		Counts:  []float64{5000, 1000, 900, 100, 0, 50},
		Samples: []float64{50, 10, 9, 1, 0, math.NaN()},
	}
	for formula, isTooFew := range map[string]bool{
		"many / ten":                      false,
		"many / nine":                     true,
		"nine / many":                     true,
		"1000 * none / many":              true,
		"many / none":                     true,
		"(nine + one) / many":             false,
		"(one + none) / many":             true,
		"100 - nine / many":               true,
		"exact / nine":                    true,
		"nine / exact":                    false,
		"100 * one / 7":                   false,
		"many * one / ten":                true,
		"many > 0 ? ten / many : one/ten": false,
		"many < 0 ? ten / many : one/ten": true,
	} {
		opts := &catalog.Options{Formulas: []catalog.Formula{{Name: "x", Expr: formula}}}
		result := testenv.Must(cat.Compile(columns, opts))(t).Report(reading).Results[0]
		hasNote := note.Has(result.Notes, catalog.NoteFewSamples)
		if hasNote != isTooFew || math.IsNaN(result.Value) != isTooFew || (result.Status != catalog.OK) != isTooFew {
			t.Errorf("%s: %+v", formula, result)
		}
	}
}
