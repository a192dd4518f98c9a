package catalog_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/testenv"
)

func childOf(t *testing.T, parent, tables string) *catalog.Catalog {
	t.Helper()
	text := fmt.Sprintf("format = 1\nname = 'own'\nversion = '1.0.0'\nextends = '%s'\n%s", parent, tables)
	return testenv.Must(catalog.Load(fstest.MapFS{"own.toml": {Data: []byte(text)}}, "own.toml"))(t)
}

// addedNames returns one name of each sort that a built-in has gained, and all of those in common.
func addedNames(t *testing.T, parent string) []*model.Def {
	loaded := model.Of(builtin(t, parent))
	var added []*model.Def
	seen := map[string]bool{}
	for _, def := range loaded.Defs {
		sort := fmt.Sprint(def.Kind, def.Hidden, len(def.Alternatives) > 0, def.Parent != nil)
		if loaded.IsAdded(def) && (parent == "common" || !seen[sort]) {
			seen[sort] = true
			added = append(added, def)
		}
	}
	return added
}

// Each way to define NAME gives it the value 7, in a unit that no built-in has.
func TestAnAddedNameKeepsTheUsersMeaning(t *testing.T) {
	const unit = "kuop"
	const inUnit = "unit = '" + unit + "'\n"
	ways := []struct{ tables, column, unit string }{
		{tables: "[event.NAME]\n" + inUnit, column: "NAME", unit: unit},
		{tables: "[event.NAME]\naliases = ['seven']\n" + inUnit, column: "seven", unit: unit},
		{tables: "[counter.NAME]\n" + inUnit, column: "NAME", unit: unit},
		{tables: "[counter.NAME]\n" + inUnit + "[event.E]\n[bind]\nNAME = 'E'\n", column: "E", unit: unit},
		{tables: "[metric.NAME]\nexpr = 'E'\n" + inUnit + "[event.E]\n", column: "E", unit: unit},
		{tables: "[param.NAME]\ndefault = 7\n" + inUnit, column: "unused", unit: unit},
		{tables: "[const.NAME]\nvalue = 7\n" + inUnit, column: "unused", unit: unit},
	}
	for _, parent := range []string{"common", "generic", "zen4", "skylakex", "neoverse-v2"} {
		for _, def := range addedNames(t, parent) {
			for _, way := range ways {
				tables := strings.ReplaceAll(way.tables+"[metric.twice]\nexpr = '2 * NAME'\n", "NAME", def.Name)
				counts := map[string]float64{strings.ReplaceAll(way.column, "NAME", def.Name): 7, "duration_time": 1}
				cat := childOf(t, parent, tables)
				opts := &catalog.Options{Metrics: []string{def.Name, "twice"}, Groups: []string{"memory"}}
				got := evaluate(t, cat, counts, opts)
				gotUnit := testenv.Must(cat.Compile(nil, opts))(t).Metrics()[0].Unit
				if got[def.Name].Value != 7 || got["twice"].Value != 14 || gotUnit != way.unit {
					t.Errorf("over %s:\n%sgives %+v in %q", parent, tables, got, gotUnit)
				}
				for _, name := range []string{"memory_bandwidth", "memory_read_bandwidth"} {
					if name != def.Name && got[name].Status != catalog.Missing {
						t.Errorf("over %s:\n%sgives the built-in's %s the value %v", parent, tables, name, got[name])
					}
				}
			}
		}
	}
}

func TestABindingOfAnAddedMetricIsTheUsersCounter(t *testing.T) {
	cat := childOf(t, "common", "[event.E]\n[bind]\nfrontend_stall_pct = 'E'\n")
	opts := &catalog.Options{Metrics: []string{"frontend_stall_pct"}}
	got := evaluate(t, cat, map[string]float64{"E": 700}, opts)["frontend_stall_pct"]
	unit := testenv.Must(cat.Compile(nil, opts))(t).Metrics()[0].Unit
	if got.Value != 700 || got.Notes != nil || unit != "" {
		t.Errorf("got %+v in %q, want 700 with neither the built-in's unit nor its range", got, unit)
	}
}

func TestTheUsersBindingWinsOverOneThatABuiltinGained(t *testing.T) {
	cat := childOf(t, "zen4", "[event.A]\n[event.M]\n[bind]\nllc_references = 'A'\nllc_misses = 'M'\n")
	got := evaluate(t, cat, map[string]float64{"A": 50, "M": 10}, nil)["llc_miss_pct"]
	if got.Value != 20 || got.Notes != nil {
		t.Errorf("got %+v, want 20", got)
	}
	// So it does where the file also overrides other keys of the counter.
	reworded := "[counter.llc_misses]\noverride = true\nmeaning = 'Mine.'\n"
	cat = childOf(t, "zen4", reworded+"[event.A]\n[event.M]\n[bind]\nllc_references = 'A'\nllc_misses = 'M'\n")
	got = evaluate(t, cat, map[string]float64{"A": 50, "M": 10}, nil)["llc_miss_pct"]
	if got.Value != 20 || got.Notes != nil {
		t.Errorf("with a new meaning, got %+v, want 20", got)
	}
	// zen4 always bound cycles, so this binding only shadows it.
	cat = childOf(t, "zen4", "[event.C]\n[bind]\ncycles = 'C'\n")
	got = evaluate(t, cat, map[string]float64{"C": 1, "ls_not_halted_cyc": 10, "ex_ret_instr": 20}, nil)["ipc"]
	if got.Value != 2 {
		t.Errorf("got %+v, want 2", got)
	}
}

func TestOtherSpellingsOfAnAddedName(t *testing.T) {
	for _, c := range []struct{ tables, column, selected string }{
		{tables: "[counter.Memory_Bytes]\n", column: "memory_bytes", selected: "Memory_Bytes"},
		{tables: "[event.BW]\naliases = ['memory_bandwidth']\n", column: "BW", selected: "memory_bandwidth"},
		{tables: "[event.B]\naliases = ['memory_bytes']\n", column: "B", selected: "memory_bytes"},
	} {
		opts := &catalog.Options{Formulas: []catalog.Formula{{Name: "x", Expr: "2 * " + c.selected}}}
		got := evaluate(t, childOf(t, "common", c.tables), map[string]float64{c.column: 7}, opts)["x"]
		if got.Value != 14 {
			t.Errorf("%sgives %+v, want 14", c.tables, got)
		}
	}
}

func TestAColumnWithAnAddedNameCanBeSelected(t *testing.T) {
	generic := builtin(t, "generic")
	for _, def := range slices.Concat(addedNames(t, "common"), addedNames(t, "generic")) {
		opts := &catalog.Options{
			Metrics:  []string{def.Name},
			Formulas: []catalog.Formula{{Name: "twice", Expr: "2 * " + def.Name}},
		}
		got := evaluate(t, generic, map[string]float64{def.Name: 7}, opts)
		if got[def.Name].Value != 7 || got["twice"].Value != 14 {
			t.Errorf("the column %s gives %+v", def.Name, got)
		}
		opts.Formulas = []catalog.Formula{{Name: def.Name, Expr: "cycles / 2"}}
		got = evaluate(t, generic, map[string]float64{"cycles": 14}, opts)
		if got[def.Name].Value != 7 {
			t.Errorf("the formula %s gives %+v", def.Name, got)
		}
	}
	// A released metric is still computed, whatever columns there are.
	counts := map[string]float64{"ipc": 7, "cycles": 10, "instructions": 20}
	got := evaluate(t, generic, counts, &catalog.Options{Metrics: []string{"ipc"}})["ipc"]
	if got.Value != 2 {
		t.Errorf("ipc is %+v, want 2", got)
	}
}
