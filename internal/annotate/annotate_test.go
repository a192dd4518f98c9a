package annotate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/annotate"
	"example.com/metricc.git/internal/report"
	"example.com/metricc.git/internal/selection"
	"example.com/metricc.git/internal/testenv"
)

func only(metric string) selection.Request {
	return selection.Request{Options: catalog.Options{Metrics: []string{metric}}}
}

func run(spec annotate.Spec, path string) (a *analysis.Annotation, remarks string, err error) {
	spec.Source.Paths = []string{path}
	spec.Source.Remark = func(remark string) { remarks += remark + "\n" }
	a, _, err = annotate.Run(spec)
	return a, remarks, err
}

// listing annotates the body of a Callgrind profile for people. Each line of the result has single spaces.
func listing(t *testing.T, spec annotate.Spec, body string) (lines []string, remarks string) {
	t.Helper()
	spec.Brief = true
	spec.Select = only("Ir")
	a, remarks, err := run(spec, testenv.WriteFile(t, "callgrind.out", "events: Ir\n"+body))
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := report.WriteAnnotation(&out, report.Options{Format: report.Text}, a); err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(out.String()) {
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	const headings = 2
	return lines[headings:], remarks
}

// inFolderWith makes the working folder one with files of numbered lines, such as "p.c-1".
func inFolderWith(t *testing.T, lines int, paths ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, path := range paths {
		var text strings.Builder
		for number := range lines {
			fmt.Fprintf(&text, "%s-%d\n", path, number+1)
		}
		put(t, path, text.String())
	}
}

func put(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestAFunctionWithInlinedAndUnplacedCode(t *testing.T) {
	inFolderWith(t, 30, "p.c", "p.h")
	const body = "fl=p.c\nfn=f\n5 100\n20 200\n0 50\nfi=p.h\n1 400\nfe=p.c\nfn=g\n21 250\ntotals: 1000\n"
	got, remarks := listing(t, annotate.Spec{Function: "f", Context: 1}, body)
	want := []string{
		"750 75.0 f",
		"-- p.c",
		"4 p.c-4", "100 10.0 5 p.c-5", "6 p.c-6",
		"⋮",
		"19 p.c-19", "200 20.0 20 p.c-20", // the next line is g's
		"-- inlined from p.h",
		"400 40.0 1 p.h-1", "2 p.h-2",
		"50 5.0 (no source line)",
	}
	diff := cmp.Diff(want, got)
	if diff != "" || !strings.Contains(remarks, "build with -g") {
		t.Error(diff, remarks)
	}
}

func TestALongLineIsCutBetweenCharacters(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, "p.c", strings.Repeat("€", 200))
	got, _ := listing(t, annotate.Spec{}, "fl=p.c\nfn=f\n1 10\ntotals: 10\n")
	want := "10 100.0 1 " + strings.Repeat("€", 166) + "…" // 500 bytes hold 166 characters of 3 bytes
	if !slices.Contains(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestWithoutAFunctionOnlyWhatMattersIsShown(t *testing.T) {
	inFolderWith(t, 30, "p.c")
	const body = "fl=p.c\nfn=small\n1 9\nfn=second\n2 191\nfn=first\n10 790\n20 4\n22 6\ntotals: 1000\n"
	got, _ := listing(t, annotate.Spec{Top: annotate.Leading}, body)
	want := []string{
		"800 80.0 first", "-- p.c", "790 79.0 10 p.c-10", "10 1.0 ⋮ (2 more lines of little cost)",
		"",
		"191 19.1 second", "-- p.c", "191 19.1 2 p.c-2",
		"",
		"1 more function left out; name one, or give --top.",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestFindingAndReadingTheSource(t *testing.T) {
	inFolderWith(t, 2, "src/lib/a.c", "src/a.c", "a.c")
	put(t, "odd.c", "\xef\xbb\xbf1\r\n\tred\x1b[31m\xff\r\n")
	put(t, "wide.c", "\xff\xfe1\x00\n\x00w\x00\n\x00")
	put(t, "long.c", "\n"+strings.Repeat("x", 9999))
	put(t, "short.c", "1\n")
	put(t, "binary.c", "\x00\n\n")
	put(t, "huge.c", "")
	if err := os.Truncate("huge.c", 1<<30); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		path, text, remark string
		spec               annotate.Spec
	}{
		{path: "a.c", text: "a.c-2", spec: annotate.Spec{ProfiledAt: time.Now().Add(time.Hour)}},
		{path: "a.c", text: "a.c-2", remark: "newer", spec: annotate.Spec{ProfiledAt: time.Now().Add(-time.Hour)}},
		{path: "/build/lib/a.c", text: "src/lib/a.c-2", spec: annotate.Spec{Folders: []string{"src"}}},
		{path: "a.c", text: "src/a.c-2", spec: annotate.Spec{Folders: []string{"src"}}},
		{path: "odd.c", text: `red\x1b[31m` + "\uFFFD"},
		{path: "wide.c", text: "w"},
		{path: "long.c", text: strings.Repeat("x", 500) + "…"},
		{path: "absent.c", remark: "source not found: absent.c"},
		{path: "short.c", remark: "shorter"},
		{path: "binary.c", remark: "not text"},
		{path: "huge.c", remark: "larger than"},
		{path: "src", remark: "not a regular file"},
	} {
		got, remarks := listing(t, c.spec, "fl="+c.path+"\nfn=f\n2 7\ntotals: 7\n")
		isRemarkRight := strings.Contains(remarks, c.remark) && (c.remark != "" || remarks == "")
		if !slices.Contains(got, strings.TrimSpace("7 100.0 2 "+c.text)) || !isRemarkRight {
			t.Errorf("%+v: got %q and %q", c, got, remarks)
		}
	}
}

func TestSampledProfiles(t *testing.T) {
	const sample = "p 1/1 1000 cpu-clock: 10 f (/p)\n"
	const withLine = sample + "  p.c:3\n"
	for _, c := range []struct{ profile, function, want string }{
		{profile: strings.Repeat(withLine, 9), want: "fewer than 10 samples fell in f"},
		{profile: sample, want: "srcline"},
		{profile: withLine, function: "main", want: "--inclusive"},
		{profile: "cycles,instructions\n1,2\n", want: "needs profiles"},
	} {
		_, remarks, err := run(annotate.Spec{Function: c.function}, testenv.WriteFile(t, "p.txt", c.profile))
		if !strings.Contains(fmt.Sprint(remarks, err), c.want) {
			t.Errorf("%+v: got %q and %v", c, remarks, err)
		}
	}
	_, remarks, err := run(annotate.Spec{}, testenv.WriteFile(t, "p.txt", strings.Repeat(withLine, 10)))
	if err != nil || strings.Contains(remarks, "fewer") {
		t.Errorf("10 samples: got %q and %v", remarks, err)
	}
}
