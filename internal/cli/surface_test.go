package cli_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/cli"
	"example.com/metricc.git/internal/testenv"
)

// What a program can rely on may only grow. -update adds lines, and never removes one.
func TestTheSurfaceOnlyGrows(t *testing.T) {
	const path = "testdata/surface.txt"
	now := slices.Concat(goSurface(t), flagSurface(), jsonSurface(t), catalogSurface(t))
	slices.Sort(now)
	now = slices.Compact(now)
	promised := strings.Split(strings.TrimSpace(readFile(t, path)), "\n")
	for _, line := range promised {
		_, kept := slices.BinarySearch(now, line)
		if !kept && line != "" {
			t.Errorf("this was promised, and is gone: %s", line)
		}
	}
	if !t.Failed() {
		checkGenerated(t, path, strings.Join(now, "\n")+"\n")
	}
}

func flagSurface() (lines []string) {
	for _, verb := range cli.NewRoot().Commands() {
		lines = append(lines, "verb "+verb.Name())
		verb.Flags().VisitAll(func(f *pflag.Flag) {
			lines = append(lines, fmt.Sprintf("flag %s --%s %s", verb.Name(), f.Name, f.Value.Type()))
			if f.Shorthand != "" {
				lines = append(lines, fmt.Sprintf("flag %s -%s is --%s", verb.Name(), f.Shorthand, f.Name))
			}
		})
	}
	return lines
}

// jsonPaths returns the path and the type of each number, string and boolean in a decoded value.
func jsonPaths(path string, value any) (lines []string) {
	switch v := value.(type) {
	case map[string]any:
		for key, member := range v {
			if strings.HasSuffix(path, ".metrics") || strings.HasSuffix(path, ".labels") {
				key = "*"
			}
			lines = append(lines, jsonPaths(path+"."+key, member)...)
		}
	case []any:
		for _, element := range v {
			lines = append(lines, jsonPaths(path+"[]", element)...)
		}
	case nil:
	default:
		lines = []string{fmt.Sprintf("json %s %T", path, v)}
	}
	return lines
}

func jsonSurface(t *testing.T) (lines []string) {
	const frozen = "../../catalog/testdata/format1/"
	perf := testenv.WriteFile(t, "perf.csv", "9,,cycles,1.00%,9,50.00\n9,,instructions,1.00%,9,50.00\n")
	runs := testenv.WriteFile(t, "runs.csv", "run,host,cycles,instructions\n1,a,1,2\n2,a,2,2\n")
	for _, args := range [][]string{
		{"eval", "-c", "ivybridge", ivybridge},
		{"eval", perf},
		{"eval", runs},
		{"eval", "-c", "itanium2", "--counts", "L1I_FILLS=1,ISB_BUNPAIRS_IN=99,IA64_INST_RETIRED=1"},
		{"diff", "-c", "ivybridge", ivybridge, ivybridge},
		{"diff", perf, perf},
		{"diff", runs, runs},
		{"check", frozen + "parent.toml", "--against", frozen + "child.toml"},
		{"events", "-c", "ivybridge", ivybridge},
		{"list"},
		{"list", "metrics"},
		{"list", "events", "-c", "zen4"},
		{"list", "params", "-c", "ivybridge"},
	} {
		stdout, stderr, _ := run("", append(args, "--format", "json")...)
		if stdout == "" {
			t.Fatalf("%s: %s", args, stderr)
		}
		for line := range strings.Lines(stdout) {
			var value any
			if err := json.Unmarshal([]byte(line), &value); err != nil {
				t.Fatalf("%s: %v", args, err)
			}
			lines = append(lines, jsonPaths(args[0]+" ", value)...)
		}
	}
	return lines
}

func catalogSurface(t *testing.T) (lines []string) {
	for _, name := range catalog.BuiltinNames() {
		cat := testenv.Must(catalog.Builtin(name))(t)
		for _, m := range slices.Concat(cat.Metrics(), cat.Counters()) {
			if !m.Unbound || name == "common" {
				lines = append(lines, strings.TrimSpace(fmt.Sprintf("catalog %s %s %s", name, m.Name, m.Unit)))
			}
		}
		for _, p := range cat.Params() {
			lines = append(lines, fmt.Sprintf("catalog %s param %s", name, p.Name))
		}
		for _, g := range cat.Groups() {
			lines = append(lines, fmt.Sprintf("catalog %s group %s", name, g.Name))
		}
		for _, e := range cat.Events() {
			lines = append(lines, fmt.Sprintf("catalog %s event %s", name, e.Name))
		}
	}
	return lines
}
