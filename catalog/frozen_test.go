package catalog_test

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/syntax"
	"example.com/metricc.git/internal/testenv"
)

func frozen(t *testing.T, name string) *catalog.Catalog {
	t.Helper()
	return testenv.Must(catalog.LoadFile("testdata/format1/" + name))(t)
}

func frozenPaths(t *testing.T) []string {
	return testenv.Must(filepath.Glob("testdata/format1/*.toml"))(t)
}

// internal/cli has the totals and the differences of these catalogs.
func TestLaterKeysOfFormat1KeepTheirValues(t *testing.T) {
	isError := func(d catalog.Diagnostic) bool { return !d.Warning }
	for name, examples := range map[string]int{"fleet.toml": 2, "arm.toml": 1} {
		result := frozen(t, name).Check(nil)
		if result.Examples != examples || slices.ContainsFunc(result.Diagnostics, isError) {
			t.Errorf("%s: %+v", name, result)
		}
	}
	got := evaluate(t, frozen(t, "fleet.toml"), map[string]float64{"accepted": 30}, nil)["target_pct"]
	if got.Value != 100*2*30/50 || codes(got) != "approximate out-of-range" {
		t.Fatalf("%+v", got)
	}
	reasons := got.Notes[0].Message + got.Notes[1].Message
	if !strings.Contains(reasons, "were dropped") || !strings.Contains(reasons, "out of date") {
		t.Errorf("the notes lack the catalog's reasons: %+v", got.Notes)
	}
}

func TestLaterKeysOfFormat1KeepTheirPlans(t *testing.T) {
	cat := frozen(t, "fleet.toml")
	metrics := []string{"three_counters", "four_counters", "five_counters", "past_the_erratum"}
	plan := testenv.Must(cat.Plan(&catalog.Options{Metrics: metrics}))(t)
	if diff := cmp.Diff([]string{"five_counters", "past_the_erratum"}, plan.Split); diff != "" {
		t.Error(diff)
	}
	energy := model.Of(cat).Lookup("power/energy-ram/")
	if !energy.HostOnly || energy.PMU != "power" {
		t.Errorf("%+v", energy)
	}
	hybrid := model.Of(cat).PMU
	cores := []model.Core{{Name: "cpu_core"}, {Name: "cpu_atom", Counters: []string{"0", "1"}}}
	if diff := cmp.Diff(cores, hybrid.Cores); diff != "" {
		t.Error(diff)
	}
	if hybrid.Style != model.ByTerms || !slices.Equal(hybrid.PrivilegedTerms, []string{"any"}) {
		t.Errorf("%+v", hybrid)
	}
	if kind := model.Of(cat).Lookup("ticks").PMU; kind != "" {
		t.Errorf("both kinds of core have ticks, but it belongs to %s", kind)
	}
	arm := model.Of(frozen(t, "arm.toml")).PMU
	if arm.Style != model.ByCode || !arm.Ungrouped {
		t.Errorf("%+v", arm)
	}
}

func TestLaterKeysOfFormat1KeepTheirHosts(t *testing.T) {
	fleet := model.Of(frozen(t, "fleet.toml"))
	for _, fact := range strings.Fields("smt whole_cores cpus cores dies sockets threads_per_core cores_per_socket") {
		params := fleet.ParamsFor(model.Fact(fact))
		if !slices.Equal(params, []string{fact}) {
			t.Errorf("%s sets %q", fact, params)
		}
	}
	arm := model.Of(frozen(t, "arm.toml"))
	for _, c := range []struct {
		cpu               model.CPU
		fleet, early, arm bool
	}{
		{cpu: model.CPU{Vendor: "GenuineIntel", Family: 6, Model: 0x97}, fleet: true, early: true},
		{cpu: model.CPU{Vendor: "GenuineIntel", Family: 6, Model: 0xba, Stepping: 2}, fleet: true},
		{cpu: model.CPU{Vendor: "GenuineIntel", Family: 6, Model: 0xba, Stepping: 3}},
		{cpu: model.CPU{Vendor: "GenuineIntel", Family: 6, Model: 0x98, Stepping: 1}},
		{cpu: model.CPU{Vendor: "GenuineIntel", Family: 15, Model: 0x97, Stepping: 1}},
		{cpu: model.CPU{Vendor: "AuthenticAMD", Family: 25}, fleet: true},
		{cpu: model.CPU{Implementer: 0x41, Part: 0xd49, Revision: 2}, arm: true},
		{cpu: model.CPU{Implementer: 0x41, Part: 0xd49, Revision: 3}},
		{cpu: model.CPU{Implementer: 0x41, Part: 0xd49, Variant: 1}},
		{cpu: model.CPU{Implementer: 0x41, Part: 0xd4f}},
	} {
		got := []bool{fleet.CPUs.Has(c.cpu), fleet.Lookup("early").CPUs.Has(c.cpu), arm.CPUs.Has(c.cpu)}
		if !slices.Equal(got, []bool{c.fleet, c.early, c.arm}) {
			t.Errorf("got %v, want %+v", got, c)
		}
	}
}

// A schemaNode is a part of the JSON Schema, with the keywords that lead to further keys.
type schemaNode struct {
	Ref        string                 `json:"$ref"`
	Defs       map[string]*schemaNode `json:"$defs"`
	Properties map[string]*schemaNode
	Others     *schemaNode `json:"additionalProperties"`
	Items      *schemaNode
	AnyOf      []*schemaNode
}

// UnmarshalJSON reads the schema false as one that has no keys.
func (n *schemaNode) UnmarshalJSON(text []byte) error {
	if string(text) == "false" {
		return nil
	}
	type plain schemaNode
	return json.Unmarshal(text, (*plain)(n))
}

// A keyUse records which keys of a schema some documents use. A key is told by its node.
type keyUse struct {
	defs map[string]*schemaNode
	used map[*schemaNode]bool
}

func (u keyUse) add(node *schemaNode, value any) {
	if node == nil {
		return
	}
	u.used[node] = true
	u.add(u.defs[strings.TrimPrefix(node.Ref, "#/$defs/")], value)
	for _, choice := range node.AnyOf {
		u.add(choice, value)
	}
	switch v := value.(type) {
	case map[string]any:
		for key, member := range v {
			u.add(node.Properties[key], member)
			u.add(node.Others, member)
		}
	case []any:
		for _, element := range v {
			u.add(node.Items, element)
		}
	}
}

func TestFrozenCatalogsUseEveryKey(t *testing.T) {
	schema := &schemaNode{}
	if err := json.Unmarshal(testenv.Must(os.ReadFile("catalog.schema.json"))(t), schema); err != nil {
		t.Fatal(err)
	}
	use := keyUse{defs: schema.Defs, used: map[*schemaNode]bool{}}
	for _, path := range frozenPaths(t) {
		use.add(schema, asJSON(t, string(testenv.Must(os.ReadFile(path))(t))))
	}
	schema.Defs["the top level"] = schema
	for name, table := range schema.Defs {
		for key, node := range table.Properties {
			if !use.used[node] {
				t.Errorf("no catalog in testdata/format1 uses the key %s of %s; add a file that does", key, name)
			}
		}
	}
}

func TestFrozenCatalogsUseEveryFunction(t *testing.T) {
	var formulas []string
	for _, name := range frozenPaths(t) {
		for _, metric := range frozen(t, filepath.Base(name)).Metrics() {
			formulas = append(formulas, metric.Formulas...)
		}
	}
	for op := range syntax.Op(math.MaxUint8) {
		if !op.IsFunction() {
			continue
		}
		call := regexp.MustCompile(`\b` + op.String() + `\(`)
		if !slices.ContainsFunc(formulas, call.MatchString) {
			t.Errorf("no metric in testdata/format1 calls %s; add a file that does", op)
		}
	}
}
