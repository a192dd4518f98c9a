// Package testenv helps tests that need more than a plain clone, and makes random formulas.
package testenv

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Root returns the top of the repository.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatal("found no go.mod above the working folder")
	return ""
}

// Shared returns a path in the folder of third-party files beside the repository, or skips the test.
func Shared(t testing.TB, path string) string {
	t.Helper()
	full := filepath.Join(Root(t), "..", "shared", path)
	if _, err := os.Stat(full); err != nil {
		t.Skipf("needs ../shared/%s, which is not part of the repository", path)
	}
	return full
}

// Need skips the test unless the programs are on PATH. Where METRICC_NEED_TOOLS is set, as in CI, it fails instead.
func Need(t testing.TB, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("METRICC_NEED_TOOLS") != "" {
			t.Fatal(err)
		} else if err != nil {
			t.Skipf("needs the program %s", program)
		}
	}
}

// Output runs a command, and fails the test if it fails.
func Output(t testing.TB, cmd *exec.Cmd) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%.200s: %v\n%.3000s%.3000s", cmd, err, &stderr, out)
	}
	return string(out)
}

// Must returns a function that passes on a value, and fails the test on an error: Must(f())(t).
func Must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// WriteFile writes a file in a temporary folder, and returns its path.
func WriteFile(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// Near reports whether got is within tolerance × max(1, |want|) of want. NaN is near only NaN.
func Near(got, want, tolerance float64) bool {
	return math.IsNaN(got) && math.IsNaN(want) || math.Abs(got-want) <= tolerance*max(1, math.Abs(want))
}

// Formula returns a random formula over names, which both our language and expr-lang read alike.
func Formula(random *rand.Rand, names []string, depth int) string {
	if depth <= 0 || random.IntN(8) == 0 {
		if random.IntN(4) == 0 {
			return []string{"0.0", "1.0", "2.0", "0.5", "100.0"}[random.IntN(5)]
		}
		return names[random.IntN(len(names))]
	}
	forms := []string{
		"(%[1]s + %[2]s)", "(%[1]s - %[2]s)", "(%[1]s * %[2]s)", "(%[1]s / %[2]s)", "(%[1]s * %[2]s / %[3]s)", "(%[1]s + %[2]s + %[3]s)", "(%[1]s * %[2]s + %[3]s)",
		"((%[1]s + %[2]s) * 4.0 / %[3]s)", "((%[1]s - %[2]s) * 4.0 / %[3]s)", "min(%[1]s, %[2]s)", "max(%[1]s, %[2]s)", "abs(%[1]s)", "(-%[1]s)", "(%[4]s ? %[1]s : %[2]s)",
	}
	operand := func() string { return Formula(random, names, depth-1-random.IntN(2)) }
	return fmt.Sprintf(forms[random.IntN(len(forms))], operand(), operand(), operand(), condition(random, names, depth-1))
}

func condition(random *rand.Rand, names []string, depth int) string {
	if depth > 0 && random.IntN(2) == 0 {
		form := []string{"(%[1]s and %[2]s)", "(%[1]s or %[2]s)", "(not %[1]s)"}[random.IntN(3)]
		return fmt.Sprintf(form, condition(random, names, depth-1), condition(random, names, depth-1))
	}
	return fmt.Sprintf("(%s %s %s)", Formula(random, names, depth-1), []string{"<", "<=", ">", ">=", "==", "!="}[random.IntN(6)], Formula(random, names, depth-1))
}

// RandomCatalog returns a catalog with the events a to e, and metrics m0, m1… over them and over each other.
func RandomCatalog(random *rand.Rand, metrics int) (text string, events []string) {
	events = []string{"a", "b", "c", "d", "e"}
	text = "format = 1\nname = \"random\"\nversion = \"1.0.0\"\n[event.a]\n[event.b]\n[event.c]\n[event.d]\n[event.e]\n"
	names := events
	for i := range metrics {
		text += fmt.Sprintf("[metric.m%d]\nexpr = %q\n", i, Formula(random, names, 3))
		if i < 3 {
			names = append(names, fmt.Sprint("m", i))
		}
	}
	return text, events
}
