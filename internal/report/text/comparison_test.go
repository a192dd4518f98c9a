package text

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/label"
)

// doubled is a pair whose only metric goes from the value to twice as much.
func doubled(function string, value float64) *analysis.Pair {
	change := analysis.Change{Percent: 100, P: math.NaN(), Verdict: analysis.Changed}
	change.Old.Result = catalog.Result{Status: catalog.OK, Value: value, Coverage: 1}
	change.New.Result = catalog.Result{Status: catalog.OK, Value: 2 * value, Coverage: 1}
	return &analysis.Pair{
		Labels:   []label.Label{{Name: label.Function, Value: function}},
		Presence: analysis.Both,
		Changes:  []analysis.Change{change},
		Leading:  []int{0},
	}
}

func TestAComparisonInPartsHasEveryRowAndItsTotal(t *testing.T) {
	const pairs = 2500 // enough for three parts
	comparison := &analysis.Comparison{
		Header: headerOf(label.Function, 1),
		Pairs:  analysis.NewPairs(pairs, func(i int) *analysis.Pair { return doubled(fmt.Sprint("part", i), 1) }),
		Total:  doubled("", pairs),
	}
	var out strings.Builder
	if err := WriteComparison(&out, comparison, Terminal{}); err != nil {
		t.Fatal(err)
	}
	rows := strings.Count(out.String(), "\npart")
	if rows != pairs {
		t.Errorf("got %d rows, want %d", rows, pairs)
	}
	requireMatch(t, out.String(), `\npart2499 .*\n\(total\) +metric0 +2,500 +5,000 +\+100\.0%`)
}
