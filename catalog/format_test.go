package catalog_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/fault"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/testenv"
)

// A later lint may warn about a frozen file, but it must load whole and give the same results.
func TestFormat1StaysReadable(t *testing.T) {
	cat := testenv.Must(catalog.LoadFile("testdata/format1/child.toml"))(t)
	result := cat.Check(nil)
	isError := func(d catalog.Diagnostic) bool { return !d.Warning }
	if result.Examples != 2 || slices.ContainsFunc(result.Diagnostics, isError) {
		t.Errorf("%+v", result)
	}
	want := catalog.Metric{
		Name: "miss_pct", Formulas: []string{"100 * misses / work"}, Groups: []string{"cache"}, Parent: "rate",
		Threshold: "miss_pct > 5 and not (rate >= 3 or smt)", Advice: "Miss less.",
	}
	if diff := cmp.Diff(want, cat.Metrics()[3]); diff != "" {
		t.Error(diff)
	}
	counts := map[string]float64{"WORK.ALL": 10, "some-misses": 30}
	got := evaluate(t, cat, counts, &catalog.Options{Params: map[string]float64{"smt": 1}})["miss_pct"]
	if got.Value != 300 || got.Bound != catalog.LowerBound || codes(got) != "erratum approximate out-of-range" {
		t.Errorf("%+v", got)
	}
	plan := testenv.Must(cat.Plan(nil))(t)
	if diff := cmp.Diff([][]string{{"ticks", "some-misses", "WORK.ALL"}}, plan.Groups); diff != "" {
		t.Error(diff)
	}
}

// asJSON returns the document that the schema sees in the text of a catalog.
func asJSON(t *testing.T, text string) any {
	t.Helper()
	var document map[string]any
	testenv.Must(toml.Decode(strings.ReplaceAll(text, "inf]", "1e300]"), &document))(t) // JSON has no infinity
	encoded := testenv.Must(json.Marshal(document))(t)
	return testenv.Must(jsonschema.UnmarshalJSON(bytes.NewReader(encoded)))(t)
}

func TestSchemaAgreesWithTheLoader(t *testing.T) {
	type table struct{ Properties map[string]json.RawMessage }
	var tables struct {
		table
		Defs map[string]table `json:"$defs"`
	}
	text := testenv.Must(os.ReadFile("catalog.schema.json"))(t)
	if err := json.Unmarshal(text, &tables); err != nil {
		t.Fatal(err)
	}
	tables.Defs[""] = tables.table
	for name, table := range tables.Defs {
		inLoader := slices.Sorted(slices.Values(model.Keys(name)))
		inSchema := slices.Sorted(maps.Keys(table.Properties))
		if diff := cmp.Diff(inLoader, inSchema); diff != "" {
			t.Errorf("table %q: %s", name, diff)
		}
	}
	for _, code := range fault.Warnings() {
		if !strings.Contains(string(text), `"`+code+`"`) {
			t.Errorf("allow lacks %s", code)
		}
	}

	schema := testenv.Must(jsonschema.NewCompiler().Compile("catalog.schema.json"))(t)
	validate := func(text string) error { return schema.Validate(asJSON(t, text)) }
	builtins := testenv.Must(filepath.Glob("*.toml"))(t)
	shared := testenv.Must(filepath.Glob("shared/*.toml"))(t)
	for _, path := range slices.Concat(builtins, shared, frozenPaths(t)) {
		if err := validate(string(testenv.Must(os.ReadFile(path))(t))); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
	for _, body := range []string{
		"colour = 1",
		"metric = 3",
		"[metric.m]\nexpr = 1",
		"[metric.m]\nexpr = '1'\nbetter = 'up'",
		"[event.e]\nallow = ['cycle']",
		"[example.x]",
	} {
		_, loaderErr := loadText(header + body)
		schemaErr := validate(header + body)
		if loaderErr == nil || schemaErr == nil {
			t.Errorf("%q: the loader says %v, and the schema %v", body, loaderErr, schemaErr)
		}
	}
}
