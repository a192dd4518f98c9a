package importer_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/host"
	"example.com/metricc.git/internal/importer"
	"example.com/metricc.git/internal/measure"
	"example.com/metricc.git/internal/testenv"
)

const (
	zen4Info    = "processor : 0\nvendor_id : AuthenticAMD\ncpu family : 25\nmodel : 17\nstepping : 1\n"
	zen5Info    = "processor : 0\nvendor_id : AuthenticAMD\ncpu family : 26\nmodel : 2\nstepping : 1\n"
	xeonInfo    = "processor : 0\nvendor_id : GenuineIntel\ncpu family : 6\nmodel : 143\nstepping : 8\n"
	icelakeInfo = "processor : 0\nvendor_id : GenuineIntel\ncpu family : 6\nmodel : 106\nstepping : 6\n"
	n2Info      = "processor : 0\nCPU implementer : 0x41\nCPU variant : 0x0\nCPU part : 0xd49\nCPU revision : 0\n"
	v2Info      = "processor : 0\nCPU implementer : 0x41\nCPU variant : 0x0\nCPU part : 0xd4f\nCPU revision : 0\n"

	amdSource = `[{"EventName": "ex_ret_instr", "EventCode": "0xc0", "UMask": "0x00"},
{"MetricName": "work", "MetricExpr": "2 * ex_ret_instr"}]`
	intelSource = `{"Metrics": [{"MetricName": "work", "Formula": "2 * a",
"Events": [{"Name": "INST_RETIRED.ANY", "Alias": "a"}]}]}`
)

func armSource(part, revision string) string {
	return `{"product_configuration": {"implementer": "0x41", "part_num": "` + part + `", "major_revision": "0",
"minor_revision": "` + revision + `"}, "events": {"A": {"code": "0x8"}}, "metrics": {"work": {"formula": "2 * A"}}}`
}

func hostWith(t *testing.T, cpuinfo string) *host.Host {
	t.Helper()
	proc := fstest.MapFS{"cpuinfo": {Data: []byte(cpuinfo)}}
	h := testenv.Must(host.ReadFS(proc, fstest.MapFS{}))(t)
	h.CorePMUs = []string{"cpu"}
	return h
}

// importedAs imports a source from a file with this relative path.
func importedAs(t *testing.T, kind, path, source string) (*catalog.Catalog, string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), path)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	cat, result := imported(t, kind, path)
	return cat, result.TOML
}

func TestImportNamesItsProcessors(t *testing.T) {
	for _, c := range []struct{ kind, path, source, fits, other string }{
		{kind: "perf", path: "amdzen5/m.json", source: amdSource, fits: zen5Info, other: zen4Info},
		{kind: "perf", path: "copy/m.json", source: amdSource, fits: zen4Info, other: xeonInfo},
		{kind: "intel", path: "sapphirerapids_metrics.json", source: intelSource, fits: xeonInfo, other: icelakeInfo},
		{kind: "intel", path: "m.json", source: intelSource, fits: icelakeInfo, other: zen4Info},
		{kind: "arm", path: "v2.json", source: armSource("0xd4f", "0"), fits: v2Info, other: n2Info},
		{kind: "arm", path: "n2.json", source: armSource("0xd49", "2"), fits: n2Info, other: v2Info},
	} {
		cat, _ := importedAs(t, c.kind, c.path, c.source)
		if hostWith(t, c.fits).Contradicts(cat) {
			t.Errorf("%s is not for its own processor", c.path)
		}
		if !hostWith(t, c.other).Contradicts(cat) {
			t.Errorf("%s passes on another processor", c.path)
		}
	}
	cat, _ := importedAs(t, "arm", "n2.json", armSource("0xd49", "3"))
	if !hostWith(t, n2Info).Contradicts(cat) {
		t.Error("the formulas for r0p3 pass on r0p0")
	}
}

func TestFilesOfTwoProcessorsGetARemark(t *testing.T) {
	metrics := testenv.WriteFile(t, "sapphirerapidshbm_metrics.json", intelSource)
	for name, wantsRemark := range map[string]bool{"icelakex_core.json": true, "sapphirerapids_core.json": false} {
		events := testenv.WriteFile(t, name, `{"Events": [{"EventName": "A.B", "EventCode": "0x01", "UMask": "0x02"}]}`)
		result := testenv.Must(importer.Import("intel", []string{metrics, events}, ""))(t)
		remarks := strings.Join(result.Remarks, "\n")
		if strings.Contains(remarks, "different processors") != wantsRemark {
			t.Errorf("with %s, the remarks are %q", name, remarks)
		}
	}
}

func remarksOn(t *testing.T, h *host.Host, cat *catalog.Catalog, metric string) string {
	t.Helper()
	request := measure.Request{Catalog: cat, Host: h, Options: catalog.Options{Metrics: []string{metric}}}
	return strings.Join(testenv.Must(measure.Count(request))(t).Remarks, "\n")
}

func TestEncodingsForAnUnknownModelGetARemark(t *testing.T) {
	const vendorLine = `cpus = [{ vendor = "AuthenticAMD" }]`
	const modelLine = `cpus = [{ vendor = "AuthenticAMD", family = 25, model = "0x11" }]`
	_, text := importedAs(t, "perf", "copy/m.json", amdSource)
	zen4 := hostWith(t, zen4Info)
	for line, wantsRemark := range map[string]bool{"": true, vendorLine: true, modelLine: false} {
		cat := testenv.Must(load(strings.Replace(text, vendorLine, line, 1)))(t)
		got := remarksOn(t, zen4, cat, "work")
		if wantsRemark && !strings.Contains(got, modelLine) || !wantsRemark && got != "" {
			t.Errorf("with %q, the remarks are %q", line, got)
		}
	}
}

func TestKindOfCoreWithNothingToCountGetsARemark(t *testing.T) {
	cat, _ := importedAs(t, "perf", "m.json", `[
{"MetricName": "large", "MetricExpr": "INST_RETIRED.ANY + A.B", "Unit": "cpu_core"},
{"MetricName": "small", "MetricExpr": "INST_RETIRED.ANY + C.D", "Unit": "cpu_atom"}]`)
	got := remarksOn(t, nil, cat, "large")
	if !strings.Contains(got, "nothing is counted on cpu_atom") || strings.Contains(got, "cpu_core") {
		t.Errorf("the remarks are %q, want one on cpu_atom", got)
	}
}
