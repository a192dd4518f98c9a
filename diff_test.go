package metricc_test

import (
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	metricc "example.com/metricc.git"
	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/testenv"
)

// namedRows returns a table whose rows have the name and a number, and the cycles that cyclesOf gives for that.
func namedRows(rows int, name string, cyclesOf func(row int) int) metricc.Input {
	var text strings.Builder
	text.WriteString("name,cycles,instructions\n")
	for row := range rows {
		fmt.Fprintf(&text, "%s%d,%d,1000\n", name, row, cyclesOf(row))
	}
	return metricc.Input{Name: "rows.csv", Reader: strings.NewReader(text.String())}
}

func steady(int) int { return 1000 }

func TestMarkdownFitsInACommentAndSaysWhatItLeftOut(t *testing.T) {
	const maxComment = 65_536
	for _, c := range []struct {
		name        string
		rows, worse int
		leftOut     string
	}{
		{name: "plain", rows: 5000, worse: 5000, leftOut: "more rows"},
		{name: "plain", rows: 5000, worse: 10, leftOut: "unchanged rows"},
		{name: strings.Repeat("<&é|", 20_000), rows: 100, worse: 100, leftOut: "more rows"},
	} {
		grown := func(row int) int {
			if row < c.worse {
				return 2000 + row
			}
			return 1000
		}
		opts := &metricc.Options{
			FailIf: []string{"new.cpi > old.cpi"},
			Output: metricc.Output{Format: metricc.Markdown},
		}
		before := namedRows(c.rows, c.name, steady)
		after := namedRows(c.rows, c.name, grown)
		var out strings.Builder
		if err := testenv.Must(metricc.Diff(before, after, opts))(t).Write(&out); err != nil {
			t.Fatal(err)
		}
		text := out.String()
		remark := regexp.MustCompile(`([\d,]+) ` + c.leftOut + ` left out`).FindStringSubmatch(text)
		if len(text) > maxComment || len(text) < maxComment/2 || remark == nil {
			t.Fatalf("%d of %d worse: %d bytes, with the remark %q", c.worse, c.rows, len(text), remark)
		}
		leftOut := testenv.Must(strconv.Atoi(strings.ReplaceAll(remark[1], ",", "")))(t)
		shown := strings.Count(text, " | ipc | ")
		hasWorst := strings.Contains(text, fmt.Sprint(c.worse-1, " | ipc | "))
		if shown+leftOut != c.rows || !hasWorst {
			t.Errorf("of %d rows, %d are shown and %d left out; the worst: %t", c.rows, shown, leftOut, hasWorst)
		}
	}
}

func TestAComparisonKeepsLittleMoreThanItsCounts(t *testing.T) {
	const (
		rows        = 20_000
		bytesPerRow = 700 // one change alone takes 300, and a row has four
	)
	liveBytes := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	start := liveBytes()
	comparison := testenv.Must(metricc.Diff(namedRows(rows, "r", steady), namedRows(rows, "r", steady), nil))(t)
	kept := liveBytes() - start
	if kept > rows*bytesPerRow || !comparison.OK {
		t.Errorf("it keeps %d bytes a row, and OK is %t", kept/rows, comparison.OK)
	}
	runtime.KeepAlive(comparison)
}

func TestTooManyValuesAreRefused(t *testing.T) {
	const rows = 2001 // of 1,000 metrics each
	opts := &metricc.Options{}
	for i := range 1000 {
		opts.Select.Formulas = append(opts.Select.Formulas, catalog.Formula{Name: fmt.Sprint("m", i), Expr: "cycles"})
	}
	_, err := metricc.Diff(namedRows(rows, "r", steady), namedRows(rows, "r", steady), opts)
	if !errors.Is(err, counts.ErrLimit) {
		t.Errorf("got %v", err)
	}
}
