package catalog_test

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/testenv"
)

// loadFamily loads child.toml from files that are given by name, without their headers.
func loadFamily(bodies map[string]string) (*catalog.Catalog, error) {
	files := fstest.MapFS{}
	for name, body := range bodies {
		files[name+".toml"] = &fstest.MapFile{Data: []byte(header + body)}
	}
	return catalog.Load(files, "child.toml")
}

const sharedRoot = `headline = ["base"]
pmu.counters = "0-3"
group.g.title = "G"
unit.page.equals = "4096 byte"
event.e = {}
counter.c = {}
param.p.default = 1
metric.base.expr = "p * e"
metric.bound.expr = "c"
invariant.i = { left = "e", right = "e" }
`

// A parentsCase has two parents that extend sharedRoot, and their child.
type parentsCase struct {
	name, one, two, child string
	want                  map[string]float64 // for e = 10
	fault                 string
}

var parentsCases = []parentsCase{
	{
		name: "one overrides and binds what the other inherits",
		one:  "param.p = { default = 2, override = true }\nbind.c = '3 * e'",
		two:  "metric.m.expr = 'base + c'",
		want: map[string]float64{"base": 20, "m": 50},
	},
	{
		name: "one shadows what the other uses",
		one:  "param.p.default = 5", two: "metric.m.expr = 'p * e'", child: "metric.n.expr = 'p * e'",
		want: map[string]float64{"m": 10, "n": 50},
	},
	{name: "siblings do not see each other", one: "const.k.value = 1", two: "metric.m.expr = 'k'", fault: `name "k"`},
	{name: "metrics", one: "metric.m.expr = '1'", two: "metric.m.expr = '2'", fault: "metric m differently, in expr"},
	{
		name: "the same but for spacing", one: "metric.m.expr = 'e+1'", two: "metric.m.expr = ['(e + 1)']",
		want: map[string]float64{"m": 11},
	},
	{
		name: "twins take a later override", child: "param.q = { default = 7, override = true }",
		one: "param.q.default = 1\nmetric.a.expr = 'q * e'", two: "param.q.default = 1\nmetric.b.expr = 'q + e'",
		want: map[string]float64{"a": 70, "b": 17},
	},
	{
		name: "the child overrides both", child: "const.k = { value = 3, override = true }",
		one: "const.k.value = 1\nmetric.a.expr = 'k * e'", two: "const.k.value = 2\nmetric.b.expr = 'k + e'",
		want: map[string]float64{"a": 30, "b": 13},
	},
	{
		name: "the child shadows both", child: "const.k.value = 3\nmetric.n.expr = 'k * e'",
		one: "const.k.value = 1\nmetric.a.expr = 'k * e'", two: "const.k.value = 2\nmetric.b.expr = 'k + e'",
		want: map[string]float64{"a": 10, "b": 12, "n": 30},
	},
	{
		name: "the same text with other meanings", child: "const.k.value = 3",
		one: "const.k.value = 1\nmetric.m.expr = 'k'", two: "const.k.value = 2\nmetric.m.expr = 'k'",
		fault: "k means something else",
	},
	{
		name: "an override leaves a key open", child: "metric.m = { title = 'M', override = true }",
		one: "metric.m.expr = '1'", two: "metric.m.expr = '2'", fault: "give it expr",
	},
	{
		name: "two overrides", fault: "param p differently, in default",
		one: "param.p = { default = 2, override = true }", two: "param.p = { default = 3, override = true }",
	},
	{
		name: "a shadow settles no overrides", child: "param.p.default = 4", fault: "param p differently",
		one: "param.p = { default = 2, override = true }", two: "param.p = { default = 3, override = true }",
	},
	{
		name: "an override and a shadow", fault: "param p differently",
		one: "param.p = { default = 2, override = true }", two: "param.p.default = 3",
	},
	{name: "two bindings", one: "bind.c = 'e'", two: "bind.c = '2 * e'", fault: "counter c differently"},
	{name: "the same binding", one: "bind.c = 'e'", two: "bind.c.expr = 'e'", want: map[string]float64{"bound": 10}},
	{
		name: "the child binds", one: "bind.c = 'e'", two: "bind.c = '2 * e'",
		child: "bind.c = { expr = '3 * e', override = true }", want: map[string]float64{"bound": 30},
	},
	{
		name: "the child binds twin counters", child: "bind.d = 'e'", want: map[string]float64{"a": 10, "b": 20},
		one: "counter.d = {}\nmetric.a.expr = 'd'", two: "counter.d = {}\nmetric.b.expr = '2 * d'",
	},
	{name: "two kinds", one: "const.k.value = 1", two: "param.k.default = 1", fault: "const k"},
	{name: "an event and a metric", one: "event.k = {}", two: "metric.k.expr = '1'", fault: "event k"},
	{name: "an event that hides a metric", one: "event.base = {}", two: "metric.base.expr = '1'", fault: "event base"},
	{name: "one alias", one: "event.a.aliases = ['x']", two: "event.b.aliases = ['X']", fault: `"x" is a name of`},
	{
		name: "the child assigns the alias", one: "event.a.aliases = ['x']", two: "event.b.aliases = ['x']",
		child: "event.b = { aliases = ['x'], override = true }",
	},
	{name: "headlines", one: "headline = ['e']", two: "headline = ['bound']", fault: "headline differently"},
	{name: "settled headlines", one: "headline = ['e']", two: "headline = ['bound']", child: "headline = ['e']"},
	{name: "counters", one: "pmu.counters = '0-5'", two: "pmu.counters = '0-7'", fault: "pmu.counters differently"},
	{name: "other keys of the PMU", one: "pmu.counters = '0-5'", two: "pmu.spell = 'terms'"},
	{name: "resources", one: "pmu.resource.r.slots = 2", two: "pmu.resource.r = {}", fault: "pmu.resource.r"},
	{name: "groups", one: "group.g.title = 'A'", two: "group.g.title = 'B'", fault: "group.g.title differently"},
	{name: "errata", one: "erratum.x.max_counters = 1", two: "erratum.x = {}", fault: "erratum.x differently"},
	{name: "units", one: "unit.u.equals = '2'", two: "unit.u.equals = '3'", fault: "unit.u differently"},
	{name: "equal units", one: "unit.u.equals = '4 KiB'", two: "unit.u.equals = '4096 byte'"},
	{
		name: "settled units", one: "unit.u.equals = '2'", two: "unit.u.equals = '3'",
		child: "unit.u = { equals = '4', override = true }",
	},
	{
		name: "invariants", fault: "invariant.j differently",
		one: "invariant.j = { left = 'e', right = '1' }", two: "invariant.j = { left = 'e', right = '2' }",
	},
}

func TestTwoParentsInEitherOrder(t *testing.T) {
	for _, c := range parentsCases {
		for _, list := range []string{"['one.toml', 'two.toml']", "['two.toml', 'root.toml', 'one.toml']"} {
			t.Run(c.name+list, func(t *testing.T) { c.run(t, list) })
		}
	}
}

func (c parentsCase) run(t *testing.T, list string) {
	cat, err := loadFamily(map[string]string{
		"root":  sharedRoot,
		"one":   "extends = 'root.toml'\n" + c.one,
		"two":   "extends = 'root.toml'\n" + c.two,
		"child": "extends = " + list + "\n" + c.child,
	})
	if c.fault != "" {
		message := fmt.Sprint(err)
		namesBoth := strings.Contains(message, "one.toml") && strings.Contains(message, "two.toml")
		if !strings.Contains(message, c.fault) || strings.Contains(message, "extends:") && !namesBoth {
			t.Errorf("got %v, want %q", err, c.fault)
		}
		return
	}
	if err != nil {
		t.Fatal(err)
	}
	results := evaluate(t, cat, map[string]float64{"e": 10}, nil)
	for name, want := range c.want {
		if results[name].Value != want {
			t.Errorf("%s is %v, want %v", name, results[name].Value, want)
		}
	}
}

// A parent that adds nothing must leave each built-in as it is when it is the only parent.
func TestASecondParentTakesNothingAway(t *testing.T) {
	for _, name := range catalog.BuiltinNames() {
		alone := load(t, header+fmt.Sprintf("extends = %q", name))
		for _, list := range []string{"[%q, 'team.toml']", "['team.toml', %q]"} {
			bodies := map[string]string{"team": "extends = 'common'", "child": fmt.Sprintf("extends = "+list, name)}
			both := testenv.Must(loadFamily(bodies))(t)
			changes := both.Check(&catalog.CheckOptions{Against: alone}).Changes
			few := &catalog.Options{Metrics: []string{"ipc", "branch_miss_pct"}}
			wantPlan, _ := alone.Plan(few)
			gotPlan, _ := both.Plan(few)
			isAlike := reflect.DeepEqual(alone.Groups(), both.Groups()) && maps.Equal(eventsOf(alone), eventsOf(both))
			if len(changes) > 0 || !isAlike || fmt.Sprint(wantPlan) != fmt.Sprint(gotPlan) {
				t.Errorf("%s: %v; alike: %t\nplan %v, want %v", name, changes, isAlike, gotPlan, wantPlan)
			}
		}
	}
}

// eventsOf returns the PMU that counts each event.
func eventsOf(cat *catalog.Catalog) map[string]string {
	pmus := map[string]string{}
	for _, event := range model.Of(cat).All(model.Event) {
		pmus[event.Name] = event.PMU
	}
	return pmus
}

func TestOnlyTheSettledEncodingMatches(t *testing.T) {
	cat := testenv.Must(loadFamily(map[string]string{
		"one":   "event.e.encoding = 'event=1'",
		"two":   "event.e.encoding = 'event=2'",
		"child": "extends = ['one.toml', 'two.toml']\nevent.e = { encoding = 'event=3', override = true }",
	}))(t)
	for column, want := range map[string]string{"cpu/event=1/": "", "cpu/event=2/": "", "cpu/event=3/": "e"} {
		got, _ := cat.Resolve(column)
		if got != want {
			t.Errorf("%s is %q, want %q", column, got, want)
		}
	}
}

func TestRebaseAndFilesWithSeveralParents(t *testing.T) {
	cat := testenv.Must(loadFamily(map[string]string{
		"lib/units": "unit.request = {}",
		"lib/team":  "extends = ['common', 'units.toml']\nmetric.m.expr = 'cycles / branches'",
		"child":     "extends = ['zen4', 'lib/team.toml', './lib/units.toml']",
	}))(t)
	rebased := testenv.Must(cat.Rebase("neoverse-n1"))(t)
	for _, c := range []*catalog.Catalog{cat, rebased} {
		if !slices.Equal(c.Files(), []string{"lib/units.toml", "lib/team.toml", "child.toml"}) {
			t.Errorf("the files are %v", c.Files())
		}
	}
	_, knowsZen := rebased.Resolve("ex_ret_brn")
	got := evaluate(t, rebased, map[string]float64{"CPU_CYCLES": 900, "BR_RETIRED": 200}, nil)["m"].Value
	if knowsZen || got != 4.5 {
		t.Errorf("knows an event of zen4: %t; m is %v, want 4.5", knowsZen, got)
	}
}

// ladder returns rows of files, each of which extends every file of the row below.
func ladder(rows, width int) map[string]string {
	bodies := map[string]string{}
	extends := ""
	for row := range rows {
		var names []string
		for i := range width {
			name := fmt.Sprintf("f%d_%d", row, i)
			bodies[name] = extends + "metric.same = { expr = '1', allow = ['shadowing'] }"
			names = append(names, "'"+name+".toml'")
		}
		extends = "extends = [" + strings.Join(names, ", ") + "]\n"
	}
	bodies["child"] = extends
	return bodies
}

func TestLimitsOnParents(t *testing.T) {
	cat := testenv.Must(loadFamily(ladder(15, 4)))(t) // 4^15 paths lead to the lowest row
	if len(cat.Files()) != 61 {
		t.Errorf("got %d files, want 61", len(cat.Files()))
	}
	testenv.Must(loadFamily(ladder(1, 63)))(t)

	// The short way to the chain is read first, so the long way meets a file that is already loaded.
	roundabout := ladder(15, 1)
	roundabout["middle"] = roundabout["child"]
	roundabout["child"] = "extends = ['f14_0.toml', 'middle.toml']"
	cases := []struct {
		bodies map[string]string
		want   string
	}{
		{ladder(16, 2), "limit of 16"},
		{roundabout, "limit of 16"},
		{ladder(1, 64), "limit of 64"},
		{map[string]string{"child": "extends = ['common', 'a.toml']", "a": "extends = ['child.toml']"}, "in a cycle"},
		{map[string]string{"child": "extends = []"}, "is empty"},
		{map[string]string{"child": "extends = ['common', 4]"}, "must be a string"},
		{map[string]string{"child": "extends = ['zen3', 'skylakex']"}, "differently"},
	}
	for _, c := range cases {
		_, err := loadFamily(c.bodies)
		if !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestAChildChangesAUnitOnlyWithOverride(t *testing.T) {
	bodies := map[string]string{"root": "unit.page.equals = '4096 byte'\nevent.e.unit = 'page'"}
	const child = "extends = 'root.toml'\nmetric.m = { expr = '16 * e', unit = 'KiB' }\nunit.page.equals = '16 KiB'\n"
	bodies["child"] = child
	_, err := loadFamily(bodies)
	if !strings.Contains(fmt.Sprint(err), "root.toml defines it as 4096 byte") {
		t.Errorf("got %v", err)
	}
	bodies["child"] = child + "unit.page.override = true"
	warnings := testenv.Must(loadFamily(bodies))(t).Check(nil).Diagnostics
	if len(warnings) > 0 {
		t.Error(warnings)
	}
}

func FuzzSeveralParents(f *testing.F) {
	for _, c := range parentsCases {
		f.Add(c.one, c.two, c.child)
	}
	f.Fuzz(func(t *testing.T, one, two, child string) {
		bodies := map[string]string{
			"root": sharedRoot,
			"one":  "extends = 'root.toml'\n" + one,
			"two":  "extends = 'root.toml'\n" + two,
		}
		bodies["child"] = "extends = ['one.toml', 'two.toml']\n" + child
		_, forwards := loadFamily(bodies)
		bodies["child"] = "extends = ['two.toml', 'one.toml']\n" + child
		_, backwards := loadFamily(bodies)
		if (forwards == nil) != (backwards == nil) {
			t.Errorf("one order gives %v, and the other %v", forwards, backwards)
		}
	})
}

func TestAChildMayRewordAndRebindOneCounter(t *testing.T) {
	parent := header + "[event.a]\n[counter.done]\n[bind]\ndone = 'a'\n[metric.user]\nexpr = '10 * done'\n"
	loadChild := func(binding string) (*catalog.Catalog, error) {
		child := header + "extends = 'parent.toml'\n[counter.done]\noverride = true\nmeaning = 'New.'\n" +
			"[bind]\ndone = " + binding
		files := fstest.MapFS{"parent.toml": {Data: []byte(parent)}, "t.toml": {Data: []byte(child)}}
		return catalog.Load(files, "t.toml")
	}
	cat := testenv.Must(loadChild("{ expr = '2 * a', override = true }"))(t)
	got := evaluate(t, cat, map[string]float64{"a": 1}, nil)["user"]
	if got.Value != 20 {
		t.Errorf("got %v, want 20", got.Value)
	}
	_, err := loadChild("'2 * a'")
	if err == nil || !strings.Contains(err.Error(), "set override = true here too") {
		t.Errorf("without override, got %v", err)
	}
}
