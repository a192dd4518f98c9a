package catalog_test

import (
	"encoding/csv"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/testenv"
)

func builtin(t testing.TB, name string) *catalog.Catalog {
	return testenv.Must(catalog.Builtin(name))(t)
}

// evaluate reports one sample, by the names of the metrics.
func evaluate(
	t testing.TB, cat *catalog.Catalog, counts map[string]float64, opts *catalog.Options,
) map[string]catalog.Result {
	t.Helper()
	var columns []string
	var reading catalog.Reading
	for name, count := range counts {
		columns = append(columns, name)
		reading.Counts = append(reading.Counts, count)
	}
	program := testenv.Must(cat.Compile(columns, opts))(t)
	report := program.Report(reading)
	results := map[string]catalog.Result{}
	for i, metric := range program.Metrics() {
		results[metric.Name] = report.Results[i]
	}
	return results
}

func codes(result catalog.Result) string {
	var codes []string
	for _, note := range result.Notes {
		codes = append(codes, note.Code)
	}
	return strings.Join(slices.Compact(codes), " ")
}

func readTable(t testing.TB, path string, separator rune) (header []string, rows []map[string]string) {
	reader := csv.NewReader(strings.NewReader(string(testenv.Must(os.ReadFile(path))(t))))
	reader.Comma = separator
	reader.LazyQuotes = true
	records := testenv.Must(reader.ReadAll())(t)
	header = records[0]
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, cell := range record {
			row[header[i]] = cell
		}
		rows = append(rows, row)
	}
	return header, rows
}

func TestBuiltinsAreCleanAndComplete(t *testing.T) {
	for _, name := range catalog.BuiltinNames() {
		// As a file, it also goes through the strict TOML decoder.
		for _, cat := range []*catalog.Catalog{builtin(t, name), testenv.Must(catalog.LoadFile(name + ".toml"))(t)} {
			result := cat.Check(&catalog.CheckOptions{Against: builtin(t, name)})
			if len(result.Diagnostics)+len(result.Uncovered)+len(result.Changes) > 0 || result.Examples == 0 {
				t.Errorf("%s: %+v", name, result)
			}
			for _, m := range cat.Metrics() {
				if m.Title == "" || m.Unit == "" || m.Description == "" || m.Source == "" || m.Groups == nil {
					t.Errorf("%s: %s lacks a title, a unit, a description, a source or a group", name, m.Name)
				}
			}
		}
	}
}

func TestTheFilesThatBuiltinsShareAreCleanAndPrivate(t *testing.T) {
	paths := testenv.Must(filepath.Glob("shared/*.toml"))(t)
	if len(paths) == 0 {
		t.Fatal("found no shared file")
	}
	for _, path := range paths {
		result := testenv.Must(catalog.LoadFile(path))(t).Check(nil)
		if len(result.Diagnostics)+len(result.Uncovered) > 0 || result.Examples == 0 {
			t.Errorf("%s: %+v", path, result)
		}
	}
	for _, name := range []string{"zen", "shared/zen"} {
		_, byName := catalog.Builtin(name)
		_, asParent := loadText(header + "extends = ['zen4', '" + name + "']")
		if !errors.Is(byName, catalog.ErrUnknownName) || asParent == nil {
			t.Errorf("%s: Builtin gives %v, and extends gives %v", name, byName, asParent)
		}
	}
}

// The table has synthetic counts, with the values and flags that toplev's model gives for them.
func TestIvyBridgeMatchesToplev(t *testing.T) {
	cat := builtin(t, "ivybridge")
	header, rows := readTable(t, "testdata/ivb-tma.csv", ',')
	dividesByZero := []string{"Branch_Mispredicts", "Machine_Clears", "L3_Bound", "DRAM_Bound"}
	compared := 0
	for _, row := range rows {
		number := func(column string) float64 { return testenv.Must(strconv.ParseFloat(row[column], 64))(t) }
		counts := map[string]float64{}
		for _, event := range header[2:78] {
			counts[event] = number(event)
		}
		opts := &catalog.Options{Groups: []string{"topdown"}, Params: map[string]float64{"smt": number("smt")}}
		results := evaluate(t, cat, counts, opts)
		for _, column := range header {
			node, ok := strings.CutPrefix(column, "tma51:")
			// There toplev takes a count for a fraction.
			if !ok || node == "FP_Arith" && row["scenario"] == "microcode_x87" {
				continue
			}
			got := results["tma_"+strings.ToLower(node)]
			// toplev puts 0 for 0/0, and builds on that.
			if slices.Contains(dividesByZero, node) && row["scenario"] == "edge_zero_denominators" {
				if got.Status != catalog.Undefined {
					t.Errorf("%s: %s is %+v, want undefined", row["scenario"], node, got)
				}
				continue
			}
			compared++
			flagged := row["flag51:"+node] == "1"
			if !testenv.Near(got.Value/100, number(column), 1e-9) || got.Flagged != flagged {
				t.Errorf("%s, smt %s: %s = %v%%, flagged %t; toplev has %s, flagged %t",
					row["scenario"], row["smt"], node, got.Value, got.Flagged, row[column], flagged)
			}
		}
	}
	const want = 20*29 - 2 - 8 // rows times nodes, less the two exceptions above
	if compared != want {
		t.Errorf("compared %d values, want %d", compared, want)
	}
}

func TestIvyBridgeDataCache(t *testing.T) {
	cat := builtin(t, "ivybridge")
	header, _ := readTable(t, "testdata/ivb-tma.csv", ',')
	counts := map[string]float64{}
	for _, event := range header[2:60] {
		if _, ok := cat.Resolve(event); !ok {
			t.Errorf("%s does not resolve", event)
		}
		counts[event] = 10
	}
	counts["INST_RETIRED.ANY"] = 1000
	// L3 hits, the two kinds of snoop hit, and L3 misses.
	got := evaluate(t, cat, counts, nil)["l2_load_mpki"]
	if got.Value != 40 || got.Bound != catalog.LowerBound {
		t.Errorf("from the 58 events: %+v", got)
	}
	counts["MEM_LOAD_UOPS_RETIRED.L2_MISS"] = 45
	got = evaluate(t, cat, counts, nil)["l2_load_mpki"]
	if got.Value != 45 || got.Bound != "" || got.Notes != nil {
		t.Errorf("with the better event: %+v", got)
	}
	smt := evaluate(t, cat, counts, &catalog.Options{Params: map[string]float64{"smt": 1}})
	isApproximate := strings.Contains(codes(smt["tma_retiring"]), "approximate")
	if codes(smt["l2_load_mpki"]) != "erratum" || codes(smt["ipc"]) != "" || !isApproximate {
		t.Errorf("with SMT: %+v, %+v, %+v", smt["l2_load_mpki"], smt["ipc"], smt["tma_retiring"])
	}
}

func TestIvyBridgeSpellings(t *testing.T) {
	cat := builtin(t, "ivybridge")
	for _, spelling := range []string{
		"r01c2", "r5301c2", "cpu/event=0xc2,umask=0x1/", "uops_retired.all", "UOPS_RETIRED_ALL", "uops retired all",
	} {
		got, _ := cat.Resolve(spelling)
		if got != "UOPS_RETIRED.ALL" {
			t.Errorf("%s resolves to %q", spelling, got)
		}
	}
	if got, ok := cat.Resolve("cpu/event=0xc2,umask=0x1,cmask=7/"); ok {
		t.Errorf("a cmask makes another event, but it resolves to %s", got)
	}
	_, rows := readTable(t, testenv.Shared(t, "reference/ivybridge-events.tsv"), '\t')
	for _, row := range rows[:58] {
		want, ok := cat.Resolve(row["vtune_name"])
		for _, column := range []string{"intel_name", "perf_name", "perf_terms", "perf_raw", "likwid_name"} {
			got, _ := cat.Resolve(strings.Replace(row[column], ":PMC0", "", 1))
			isName := row[column] != "" && !strings.Contains(row[column], " ")
			if !ok || isName && got != want {
				t.Errorf("%s: its %s %q resolves to %q", want, column, row[column], got)
			}
		}
	}
}

func TestCycleEstimate(t *testing.T) {
	cat := builtin(t, "kcachegrind")
	modern := map[string]float64{
		"Ir": 2, "I1mr": 1, "D1mr": 1, "D1mw": 0, "ILmr": 1, "DLmr": 1, "DLmw": 0, "Bcm": 0, "Bim": 0, "Ge": 0,
	}
	for _, c := range []struct {
		counts map[string]float64
		want   float64
		notes  string
	}{
		{modern, 222, ""},
		{map[string]float64{"Ir": 12, "L1m": 1, "LLm": 1}, 122, "partial"},
		{map[string]float64{"Ir": 5, "L1m": 1, "I2mr": 1, "D2mr": 0, "D2mw": 0, "Bm": 0, "Ge": 0}, 115, ""},
		{map[string]float64{"Ir": 5, "I2mr": 3, "ILmr": 2}, 505, "partial"}, // as KCachegrind gives
		{map[string]float64{"Dr": 1}, math.NaN(), "missing-event"},
	} {
		got := evaluate(t, cat, c.counts, nil)["CEst"]
		if !testenv.Near(got.Value, c.want, 0) || codes(got) != c.notes {
			t.Errorf("%v: got %+v, want %v with notes %q", c.counts, got, c.want, c.notes)
		}
	}
}
