package catalog_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/testenv"
)

func diagnose(t testing.TB, text string) []catalog.Diagnostic {
	cat, err := loadText(text)
	if faults, ok := errors.AsType[*catalog.Error](err); ok {
		return faults.Diagnostics
	}
	return testenv.Must(cat, err)(t).Check(nil).Diagnostics
}

const units = "extends = \"common\"\n[metric.m]\n"

// The header takes lines 1 to 3.
var faulty = []struct{ body, want, message string }{
	{"[metric.m\n", "4:10 syntax", ""},
	{"x = " + strings.Repeat("{a=", 10_000), "4:51 limit", "16 levels"},
	{"extends = \"comon\"", "4:11 extends", `did you mean "common"`},
	{"extends = \"t.toml\"", "4:11 extends", "cycle"},
	{"extends = \"/etc/passwd\"", "4:11 extends", "no built-in"},
	{
		"[metric.m]\nexpr = \"1\"\nEXPR = \"2\"\ntitel = \"x\"",
		"6:1 unknown-key, 7:1 unknown-key", `did you mean "title"`,
	},
	{"[metric.l1d.mpki]\nexpr = \"1\"", "4:13 unknown-key", "needs quotes"},
	{"metric = 3", "4:10 bad-value", "a table"},
	{"[metric.m]\nunit = \"%\"", "4:9 missing-key", "expr"},
	{"[const.k]\nvalue = nan", "5:9 bad-value", "finite"},
	{
		"[event.cycles]\n[metric.m]\nexpr = \"\"\"\n1 + \\\n   cylces +\n  \\u0032 * x\"\"\"",
		"8:4 unknown-name, 9:12 unknown-name", `did you mean "cycles"`,
	},
	{"[metric.a]\nexpr = \"b\"\n[metric.b]\nexpr = \"a\"", "7:9 cycle", "a -> b -> a"},
	{"[metric.m]\nexpr = \"1 > 2\"\nthreshold = \"m\"", "5:9 type, 6:14 type", ""},
	{"[event.a]\naliases = [\"x\"]\n[event.b]\naliases = [\"x\"]", "7:12 alias-collision", "event a"},
	{"[event.a]\n[metric.a]\nexpr = \"1\"", "5:9 duplicate-name", ""},
	{"[metric.m]\nexpr = \"1\"\nparent = \"n\"", "6:10 bad-parent", ""},
	{"[metric.m]\nexpr = \"1\"\noverride = true", "6:1 bad-override", ""},
	{
		"[event.a]\n[metric.m]\nexpr = \"2 * a\"\n[example.x]\ncounts = { a = 2 }\nwant = { m = 5 }",
		"9:10 example-failed", "got 4, want 5",
	},
	{"[event.a]", "4:8 unused-event", ""},
	{"[event.a]\nallow = [\"unused-event\"]", "", ""},
	{"extends = \"common\"\n[bind]\ncylces = \"1\"", "6:1 unused-binding", `did you mean "cycles"`},
	{"[event.a]\n[event.b]\n[metric.m]\nexpr = [\"a\", \"a + b\"]", "7:14 unreachable-alternative", ""},
	{"extends = \"common\"\n[metric.ipc]\nexpr = \"1\"", "5:9 shadowing", "override"},
	{
		units + "expr = \"cycles / instructions\"\nunit = \"instruction/cycle\"",
		"6:9 unit-mismatch", "cycle/instruction",
	},
	{units + "expr = \"cycles + instructions\"\nunit = \"cycle\"", "6:16 unit-mismatch", ""},
	{units + "expr = \"branch_misses / branches\"\nunit = \"%\"", "6:9 unit-scale", "100"},
	{units + "expr = \"100 * branches / instructions\"\nunit = \"1/kinstruction\"", "6:9 unit-scale", "10"},
	{units + "expr = \"cycles\"\nunit = \"cycles\"", "7:8 unknown-unit", `did you mean "cycle"`},
	{units + "expr = \"cycles + instructions\"", "", ""},
	// The x87 node as perf and toplev have it: a count, called a percentage.
	{
		"extends = \"ivybridge\"\n[metric.x87]\nunit = \"%\"\n" +
			"expr = \"100 * UOPS_RETIRED.RETIRE_SLOTS * FP_COMP_OPS_EXE.X87 / UOPS_EXECUTED.THREAD\"",
		"7:9 unit-mismatch", "uop",
	},
}

func TestDiagnostics(t *testing.T) {
	for _, c := range faulty {
		var places, messages []string
		for _, d := range diagnose(t, header+c.body) {
			places = append(places, fmt.Sprintf("%d:%d %s", d.Line, d.Column, d.Code))
			messages = append(messages, d.Message)
		}
		got := strings.Join(places, ", ")
		if got != c.want || !strings.Contains(strings.Join(messages, "\n"), c.message) {
			t.Errorf("%.200q:\ngot  %s %q\nwant %s with %q", c.body, got, messages, c.want, c.message)
		}
	}
	for text, want := range map[string]string{"format = 2": "upgrade", "\ufeff" + header + "x = 1": "t.toml:4:1: "} {
		_, err := loadText(text)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestOverrideReplacesAndReuseShadows(t *testing.T) {
	parent := header + "[event.a]\n[metric.base]\nexpr = \"a\"\n[metric.user]\nexpr = \"10 * base\"\n"
	for extra, want := range map[string]float64{"override = true": 20, "": 10} {
		child := header + "extends = \"p/parent.toml\"\n[metric.base]\nexpr = \"2 * a\"\n" + extra
		files := fstest.MapFS{"p/parent.toml": {Data: []byte(parent)}, "t.toml": {Data: []byte(child)}}
		got := evaluate(t, testenv.Must(catalog.Load(files, "t.toml"))(t), map[string]float64{"a": 1}, nil)
		if got["base"].Value != 2 || got["user"].Value != want {
			t.Errorf("with %q: base %v, user %v; want 2, %v", extra, got["base"].Value, got["user"].Value, want)
		}
	}
}

func TestACatalogReadsOnlyCatalogs(t *testing.T) {
	secret := testenv.WriteFile(t, "secret.txt", "password")
	child := testenv.WriteFile(t, "t.toml", header+"extends = \"link.toml\"")
	if err := os.Symlink(secret, filepath.Join(filepath.Dir(child), "link.toml")); err != nil {
		t.Skipf("needs symbolic links: %v", err)
	}
	_, err := catalog.LoadFile(child)
	if err == nil || !strings.Contains(err.Error(), "not a regular .toml file") {
		t.Errorf("got %v", err)
	}
}

func TestVersionMustSayWhatChanged(t *testing.T) {
	const body = "[event.a]\n[metric.m]\nexpr = \"a\"\nunit = \"1\"\ntitle = \"M\"\n"
	old := load(t, header+body)
	for _, c := range []struct{ from, to, level string }{
		{"metric.m", "metric.n", "major"},
		{`"1"`, `"cycle"`, "major"},
		{`"a"`, `"2 * a"`, "minor"},
		{"[event.a]", "[const.k]\nvalue = 1\n[event.a]", "minor"},
		{`"M"`, `"N"`, "patch"},
	} {
		passes := map[string]bool{}
		for _, version := range []string{"1.0.1", "1.1.0", "2.0.0"} {
			changed := strings.Replace(header, "1.0.0", version, 1) + strings.Replace(body, c.from, c.to, 1)
			result := load(t, changed).Check(&catalog.CheckOptions{Against: old})
			passes[version] = result.Diagnostics == nil
			if len(result.Changes) == 0 || result.Changes[0].Level != c.level {
				t.Errorf("%s to %s: changes %v, want a %s one first", c.from, c.to, result.Changes, c.level)
			}
		}
		want := map[string]bool{"1.0.1": c.level == "patch", "1.1.0": c.level != "major", "2.0.0": true}
		if diff := cmp.Diff(want, passes); diff != "" {
			t.Errorf("%s to %s: %s", c.from, c.to, diff)
		}
	}
}

func TestAgainstSeesHowThingsAreCountedAndSet(t *testing.T) {
	const body = "param.p.type = 'bool'\nevent.a.aliases = ['b']\nmetric.m.expr = 'p ? a : 0'\n" +
		"metric.m.range = [0, 1]\nerratum.E.description = 'it miscounts'\n"
	old := load(t, header+body)
	for line, want := range map[string]catalog.Change{
		"cpus.vendor = 'V'":            {Level: "minor", Message: "cpus changed"},
		"param.p.cpus.vendor = 'V'":    {Level: "minor", Message: "param p: cpus changed"},
		"param.p.host = 'smt'":         {Level: "minor", Message: "param p: host changed from none to smt"},
		"event.a.alias_approx.b = 'x'": {Level: "minor", Message: "event a: alias_approx changed from none to b"},
		"event.a.pmu = 'power'":        {Level: "minor", Message: "event a: pmu changed from none to power"},
		"event.a.extra_counters = 1":   {Level: "minor", Message: "event a: extra_counters changed from 0 to 1"},
		"event.a.host_only = true":     {Level: "minor", Message: "event a: host_only changed from false to true"},
		"event.a.input_only = true":    {Level: "patch", Message: "event a: input_only changed from false to true"},
		"event.a.spelling = 'c'":       {Level: "patch", Message: "event a: spelling changed from none to c"},
		"event.a.errata = ['E']":       {Level: "patch", Message: "event a: errata changed from none to E"},
		"metric.m.range_hint = 'x'":    {Level: "patch", Message: "metric m: wording changed"},
	} {
		got := load(t, header+body+line).Check(&catalog.CheckOptions{Against: old}).Changes
		if !slices.Equal(got, []catalog.Change{want}) {
			t.Errorf("%s: got %v, want %v", line, got, want)
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(meanings)
	for _, c := range faulty {
		if len(c.body) < 1000 {
			f.Add(header + c.body)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		cat, err := loadText(text)
		if err != nil {
			return
		}
		cat.Check(&catalog.CheckOptions{Against: cat})
		plan := testenv.Must(cat.Plan(nil))(t)
		program := testenv.Must(cat.Compile(plan.Events, nil))(t)
		counts := make([]float64, len(plan.Events))
		for i, result := range program.Report(catalog.Reading{Counts: counts}).Results {
			if result.Status != catalog.OK && len(result.Notes) == 0 {
				t.Errorf("%s has no value and no reason", program.Metrics()[i].Name)
			}
		}
	})
}
