package annotate_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/metricc.git/internal/annotate"
	"example.com/metricc.git/internal/testenv"
)

// lineCosts returns the first metric of each line of one file, over all functions.
func lineCosts(t *testing.T, spec annotate.Spec, profile, file string) map[int64]float64 {
	t.Helper()
	a, _, err := run(spec, profile)
	if err != nil {
		t.Fatal(err)
	}
	costs := map[int64]float64{}
	for _, function := range a.Functions {
		for _, annotated := range function.Files {
			for _, line := range annotated.Lines {
				if filepath.Base(annotated.Path) == file && line.Rows != nil {
					costs[line.Number] += line.Rows[0].Results[0].Value
				}
			}
		}
	}
	return costs
}

// numberedSource makes a source file whose lines are "@1", "@2" and so on, in the working folder.
func numberedSource(t *testing.T, name string) {
	t.Helper()
	t.Chdir(t.TempDir())
	var text strings.Builder
	for number := range 100 {
		fmt.Fprintf(&text, "@%d\n", number+1)
	}
	put(t, name, text.String())
}

// costsIn reads the lines of a listing that match a pattern, whose groups are a cost and a line.
func costsIn(t *testing.T, listing, pattern string) map[int64]float64 {
	t.Helper()
	costs := map[int64]float64{}
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(listing, -1) {
		cost := testenv.Must(strconv.ParseFloat(strings.ReplaceAll(match[1], ",", ""), 64))(t)
		if cost != 0 {
			costs[testenv.Must(strconv.ParseInt(match[2], 10, 64))(t)] += cost
		}
	}
	if len(costs) < 2 {
		t.Fatalf("too few costs in\n%s", listing)
	}
	return costs
}

func TestLinesEqualThoseOfCallgrindAnnotate(t *testing.T) {
	testenv.Need(t, "callgrind_annotate")
	folder := filepath.Join(testenv.Root(t), "counts/testdata/valgrind")
	numberedSource(t, "seed.c")
	for _, name := range []string{"cg-work.callgrind", "cg-nocompress.callgrind", "cg-instr-jumps.callgrind"} {
		text := string(testenv.Must(os.ReadFile(filepath.Join(folder, name)))(t))
		put(t, name, strings.ReplaceAll(text, "/src/seed.c", "seed.c"))
		peer := exec.Command("callgrind_annotate", "--auto=no", "--show=Ir", "--show-percs=no", name, "seed.c")
		want := costsIn(t, testenv.Output(t, peer), `(?m)^ *([\d,]+) +@(\d+)$`)
		if diff := cmp.Diff(want, lineCosts(t, annotate.Spec{Select: only("Ir")}, name, "seed.c")); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestLinesEqualThoseOfPprof(t *testing.T) {
	testenv.Need(t, "go")
	profile := filepath.Join(testenv.Root(t), "counts/testdata/profiles/go-cpu.pb.gz")
	numberedSource(t, "gowork.go")
	listing := testenv.Output(t, exec.Command("go", "tool", "pprof", "-unit=ms", "-list", `^main\.`, profile))
	for pattern, inclusive := range map[string]bool{
		`(?m)^ *(\d+)ms +\S+ +\d+:@(\d+)$`: false,
		`(?m)^ *\S+ +(\d+)ms +\d+:@(\d+)$`: true,
	} {
		spec := annotate.Spec{Select: only("cpu")}
		spec.Source.Inclusive = inclusive
		got := lineCosts(t, spec, profile, "gowork.go")
		for line := range got {
			got[line] *= 1000
		}
		if diff := cmp.Diff(costsIn(t, listing, pattern), got, cmpopts.EquateApprox(1e-12, 0)); diff != "" {
			t.Errorf("inclusive %v: %s", inclusive, diff)
		}
	}
}
