package cli_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"example.com/metricc.git/internal/testenv"
	"example.com/metricc.git/internal/testenv/mockperf"
)

// jsonPaths returns the path and the type of each number, string and boolean in a decoded value.
func jsonPaths(path string, value any) (lines []string) {
	switch v := value.(type) {
	case map[string]any:
		for key, member := range v {
			if hasFreeKeys(path) {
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

// hasFreeKeys reports whether the keys of the object at a path are names from a catalog or an input.
func hasFreeKeys(path string) bool {
	isLast := func(field string) bool { return strings.HasSuffix(path, "."+field) }
	return isLast("metrics") || isLast("labels") || isLast("params")
}

// fieldsOf returns the lines of the surface for what a verb has printed.
func fieldsOf(t *testing.T, verb, output string) (lines []string) {
	t.Helper()
	for line := range strings.Lines(output) {
		var value any
		if err := json.Unmarshal([]byte(line), &value); err != nil {
			t.Fatalf("%s: %v", verb, err)
		}
		lines = append(lines, jsonPaths(verb+" ", value)...)
	}
	return lines
}

// jsonSurface runs commands that print every field between them. It needs no other program.
func jsonSurface(t *testing.T) (lines []string) {
	folder := t.TempDir()
	inputs := testenv.Must(txtar.ParseFile("testdata/surface.txtar"))(t)
	if err := txtar.Write(inputs, folder); err != nil {
		t.Fatal(err)
	}
	file := func(name string) string { return filepath.Join(folder, name) }
	t.Setenv("PROC_PATH", file("proc"))
	t.Setenv("SYSFS_PATH", file("sys"))
	for _, args := range [][]string{
		{"eval", "-c", "ivybridge", ivybridge},
		{"eval", file("perf.csv")},
		{"eval", file("runs.csv")},
		{"eval", "-c", "itanium2", file("broken.csv")},
		{"diff", "-c", "ivybridge", ivybridge, ivybridge},
		{"diff", file("perf.csv"), file("perf.csv")},
		{"diff", file("runs.csv"), file("runs.csv")},
		{"diff", "-c", "itanium2", file("broken.csv"), file("broken.csv")},
		{"annotate", "-c", file("lines.toml"), "-m", "Ir,cost", file("lines.callgrind")},
		{"annotate", file("lines.script")},
		{"check", frozenCatalogs + "parent.toml", "--against", frozenCatalogs + "child.toml"},
		{"events", "-c", "ivybridge", ivybridge},
		{"list"},
		{"list", "metrics"},
		{"list", "counters", "-c", "zen4"},
		{"list", "events", "-c", "zen4"},
		{"list", "events", "-c", file("lines.toml")},
		{"list", "params", "-c", "ivybridge"},
		{"list", "groups"},
		{"list", "host"},
	} {
		stdout, stderr, _ := run("", append(args, "--format", "json")...)
		if stdout == "" {
			t.Fatalf("%s: %s", args, stderr)
		}
		verb := args[0]
		if slices.Equal(args, []string{"list", "host"}) {
			verb = "list host"
		}
		lines = append(lines, fieldsOf(t, verb, stdout)...)
	}
	return lines
}

// The surface has no lines of run, since that needs perf. So its fields must be those of eval.
func TestRunPrintsTheFieldsOfEval(t *testing.T) {
	machine := mockperf.Machine{CPU: "ivybridge"}
	cmd := machine.Command(t, "metricc", "run", "--repeat", "2", "--format", "json", "--", "true")
	fields := fieldsOf(t, "eval", testenv.Output(t, cmd))
	if !slices.Contains(fields, "json eval .metrics.*.value float64") {
		t.Fatalf("run printed no value: %s", fields)
	}
	promised := strings.Split(readFile(t, surfacePath), "\n")
	for _, line := range fields {
		if !slices.Contains(promised, line) {
			t.Errorf("run prints a field that the surface lacks: %s", line)
		}
	}
}

// A field that no command of jsonSurface prints would be in no promise, and could be lost unseen.
func TestTheSurfaceHasEveryJSONKeyOfTheSource(t *testing.T) {
	// These read JSON, or write it into the HTML page and into saved counts.
	notPrinted := []string{"analysis", "importer", "input", "release", "report/page", "saved", "testenv"}
	key := regexp.MustCompile("`json:\"(\\w+)|[`,{]\"(\\w+)\":") // in a tag, or in text that an encoder appends
	surface := readFile(t, surfacePath)
	err := fs.WalkDir(os.DirFS(".."), ".", func(name string, _ fs.DirEntry, err error) error {
		if slices.Contains(notPrinted, name) {
			return fs.SkipDir
		}
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		for _, match := range key.FindAllStringSubmatch(readFile(t, "../"+name), -1) {
			field := match[1] + match[2]
			isListed := regexp.MustCompile(`(?m)^json .*\.` + field + `[ .\[]`).MatchString(surface)
			if !isListed {
				t.Errorf("internal/%s has the JSON field %s; add a command that prints it to jsonSurface", name, field)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
