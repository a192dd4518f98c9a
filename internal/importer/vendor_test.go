package importer_test

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/testenv"
)

var vendorFiles = map[string][]string{
	"intel":  {"perfmon/*/metrics/*_metrics.json"},
	"perf":   {"perfmon/*/metrics/perf/*.json", "linux-perf/x86/*", "linux-perf/powerpc/*", "linux-perf/arm64/arm/*", "linux-perf/arm64/sbsa.json"},
	"arm":    {"arm-telemetry/neoverse*.json"},
	"likwid": {"likwid/*/*.txt"},
}

func sameName(vendors string, m *catalog.Metric) bool {
	letters := strings.NewReplacer("_", "", ";", "", ".", "", "-", "", "%", "").Replace
	return m.Title != "" && strings.HasPrefix(vendors, m.Title) || strings.HasPrefix(letters(strings.TrimPrefix(m.Name, "m_")), letters(vendors))
}

func TestVendorDefinitionsAgreeWithPython(t *testing.T) {
	testenv.Need(t, "python3")
	// The name of a version manager's shim would cost more than the work.
	python := strings.TrimSpace(testenv.Output(t, exec.Command("python3", "-c", "import sys; print(sys.executable)")))
	for kind, patterns := range vendorFiles {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			converted, skipped, compared := 0, 0, 0
			for _, pattern := range patterns {
				for _, path := range testenv.Must(filepath.Glob(filepath.Join(testenv.Shared(t, "vendor"), pattern)))(t) {
					cat, result := imported(t, kind, path)
					converted, skipped = converted+result.Converted, skipped+len(result.Skipped)
					compared += compareWithPython(t, cat, path, testenv.Output(t, exec.Command(python, "-S", "testdata/evaluate.py", kind, path)))
				}
			}
			if t.Logf("converted %d of %d, and compared %d", converted, converted+skipped, compared); 100*converted < 99*(converted+skipped) || 100*compared < 95*converted {
				t.Fail()
			}
		})
	}
}

func compareWithPython(t *testing.T, cat *catalog.Catalog, path, output string) (compared int) {
	var want struct {
		Counts, Params map[string]float64
		Results        []struct {
			Name    string
			Value   *float64
			Flagged bool
		}
	}
	if err := json.Unmarshal([]byte(output), &want); err != nil {
		t.Fatal(err)
	}
	params, metrics := cat.Params(), cat.Metrics()
	maps.DeleteFunc(want.Params, func(name string, _ float64) bool {
		return !slices.ContainsFunc(params, func(p catalog.Param) bool { return p.Name == name })
	})
	maps.DeleteFunc(want.Counts, func(name string, _ float64) bool { _, ok := cat.Resolve(name); return !ok })
	results := evaluate(t, cat, want.Counts, want.Params)
	for _, w := range want.Results {
		if w.Value == nil {
			continue
		}
		// A name that two definitions have gets a suffix.
		if compared++; !slices.ContainsFunc(metrics, func(m catalog.Metric) bool {
			return sameName(w.Name, &m) && testenv.Near(results[m.Name].Value, *w.Value, 1e-9) && results[m.Name].Flagged == w.Flagged
		}) {
			t.Errorf("%s: %s is %+v; Python gives %v, flagged %t", path, w.Name, results[w.Name], *w.Value, w.Flagged)
		}
	}
	return compared
}

// The built-ins are written apart from the importers, so each checks the other.
func TestBuiltinsAgreeWithTheVendors(t *testing.T) {
	intel := map[string]string{"ipc": "Info_Thread_IPC", "cpi": "cpi", "l1d_load_mpki": "Info_Memory_L1MPKI", "l2_load_mpki": "Info_Memory_L2MPKI", "llc_load_mpki": "Info_Memory_L3MPKI"}
	for _, c := range []struct {
		builtin, kind, path, smt string
		names                    map[string]string // beyond those that differ only in case and tma_
		least                    int
	}{
		{"ivybridge", "perf", "linux-perf/x86/ivybridge", "SMT_on", map[string]string{"ipc": "tma_info_thread_ipc", "l2_load_mpki": "tma_info_memory_l2mpki"}, 38},
		{"skylakex", "intel", "perfmon/SKX/metrics/skylakex_metrics.json", "HYPERTHREADING_ON", intel, 19},
		{"icelakex", "intel", "perfmon/ICX/metrics/icelakex_metrics.json", "", intel, 17},
		{"sapphirerapids", "intel", "perfmon/SPR/metrics/sapphirerapids_metrics.json", "", intel, 17},
		{"sapphirerapids", "perf", "linux-perf/x86/sapphirerapids", "", nil, 12},
		{"zen4", "perf", "linux-perf/x86/amdzen4", "", map[string]string{
			"tma_fetch_latency": "frontend_bound_latency", "tma_fetch_bandwidth": "frontend_bound_bandwidth", "tma_branch_mispredicts": "bad_speculation_mispredicts",
			"tma_machine_clears": "bad_speculation_pipeline_restarts", "tma_memory_bound": "backend_bound_memory", "tma_core_bound": "backend_bound_cpu",
			"tma_light_operations": "retiring_fastpath", "tma_heavy_operations": "retiring_microcode", "branch_miss_pct": "branch_misprediction_ratio",
		}, 13},
		{"neoverse-v2", "arm", "arm-telemetry/neoverse-v2.json", "", map[string]string{"llc_load_mpki": "ll_cache_read_mpki", "l1i_mpki": "l1i_cache_mpki"}, 7},
	} {
		ours := testenv.Must(catalog.Builtin(c.builtin))(t)
		theirs, _ := imported(t, c.kind, testenv.Shared(t, "vendor/"+c.path))
		random := rand.New(rand.NewPCG(7, 8))
		for round := range 10 {
			counts, ourParams, theirParams := map[string]float64{}, map[string]float64{}, map[string]float64{}
			byOurName := map[string]float64{}
			for _, event := range theirs.Events() {
				name, ok := ours.Resolve(event.Name)
				if !ok || byOurName[name] == 0 {
					byOurName[name] = 1e6 * (1 + 9*random.Float64())
				}
				counts[event.Name] = byOurName[name]
			}
			if c.smt != "" {
				ourParams["smt"], theirParams[c.smt] = float64(round%2), float64(round%2)
			}
			known := maps.Clone(counts)
			maps.DeleteFunc(known, func(name string, _ float64) bool { _, ok := ours.Resolve(name); return !ok })
			got, want := evaluate(t, ours, known, ourParams), map[string]catalog.Result{}
			for name, result := range evaluate(t, theirs, counts, theirParams) {
				want[strings.ToLower(name)] = result
			}
			compared := 0
			for name, result := range got {
				for _, other := range slices.Compact([]string{name, strings.TrimPrefix(name, "tma_"), strings.ToLower(c.names[name])}) {
					// Upstream's x87 node is a count, and the floating-point node adds it.
					if w := want[other]; w.Status == catalog.OK && result.Status == catalog.OK && name != "tma_x87_use" && name != "tma_fp_arith" {
						if compared++; !testenv.Near(result.Value, w.Value, 1e-9) {
							t.Errorf("%s, round %d: %s = %v; the vendor's %s = %v", c.builtin, round, name, result.Value, other, w.Value)
						}
					}
				}
			}
			if compared < c.least {
				t.Errorf("%s: compared %d metrics, want %d", c.builtin, compared, c.least)
			}
		}
	}
}

// BenchmarkLoadSapphireRapids reports the time to load and compile the whole imported catalog, over the time to decode its JSON.
func BenchmarkLoadSapphireRapids(b *testing.B) {
	path := testenv.Shared(b, "vendor/perfmon/SPR/metrics/sapphirerapids_metrics.json")
	data := testenv.Must(os.ReadFile(path))(b)
	cat, result := imported(b, "intel", path)
	var events []string
	for _, event := range cat.Events() {
		events = append(events, event.Name)
	}
	var decoding float64
	b.Run("json", func(b *testing.B) {
		for b.Loop() {
			if err := json.Unmarshal(data, &map[string]any{}); err != nil {
				b.Fatal(err)
			}
		}
		decoding = b.Elapsed().Seconds() / float64(b.N)
	})
	b.Run("catalog", func(b *testing.B) {
		for b.Loop() {
			testenv.Must(testenv.Must(load(result.TOML))(b).Compile(events, nil))(b)
		}
		b.ReportMetric(b.Elapsed().Seconds()/float64(b.N)/decoding, "x-json")
	})
}
