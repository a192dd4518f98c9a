package cli_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/cli"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/testenv"
)

const surfacePath = "testdata/surface.txt"

// What a program can rely on may only grow. -update adds lines, and never removes one.
func TestTheSurfaceOnlyGrows(t *testing.T) {
	now := slices.Concat(goSurface(t), flagSurface(), jsonSurface(t), catalogSurface(t))
	slices.Sort(now)
	now = slices.Compact(now)
	promised := strings.Split(strings.TrimSpace(readFile(t, surfacePath)), "\n")
	for _, line := range promised {
		_, kept := slices.BinarySearch(now, line)
		if !kept && line != "" {
			t.Errorf("this was promised, and is gone: %s", line)
		}
	}
	if !t.Failed() {
		checkGenerated(t, surfacePath, strings.Join(now, "\n")+"\n")
	}
}

// flagSurface leaves out the hidden flags, which are there only to be refused.
func flagSurface() (lines []string) {
	for _, verb := range cli.NewRoot().Commands() {
		lines = append(lines, "verb "+verb.Name())
		verb.Flags().VisitAll(func(f *pflag.Flag) {
			if f.Hidden {
				return
			}
			lines = append(lines, fmt.Sprintf("flag %s --%s %s", verb.Name(), f.Name, f.Value.Type()))
			if f.Shorthand != "" {
				lines = append(lines, fmt.Sprintf("flag %s -%s is --%s", verb.Name(), f.Shorthand, f.Name))
			}
			for _, value := range fixedValues(verb, f.Name) {
				lines = append(lines, fmt.Sprintf("flag %s --%s takes %s", verb.Name(), f.Name, value))
			}
		})
	}
	return lines
}

// fixedValues returns the words that the shell completes for a flag, unless they are names from the catalogs.
func fixedValues(verb *cobra.Command, flag string) []string {
	fromCatalogs := []string{"catalog", "base", "metrics", "group", "param", "sort"}
	complete, ok := verb.GetFlagCompletionFunc(flag)
	if !ok || slices.Contains(fromCatalogs, flag) {
		return nil
	}
	words, _ := complete(verb, nil, "")
	return words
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
		// No listing shows these, but the formulas of a user's catalog can name them.
		definitions := model.Of(cat)
		for _, def := range slices.Concat(definitions.All(model.Const), definitions.All(model.Metric)) {
			if def.Kind == model.Const || def.Hidden {
				lines = append(lines, fmt.Sprintf("catalog %s hidden %s", name, def.Name))
			}
		}
	}
	return lines
}
