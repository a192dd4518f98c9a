package counts_test

import (
	"slices"
	"strings"
	"testing"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/testenv"
)

// A last line without a line end comes in a batch of its own.
func TestALineEndDoesNotDecideWhetherABlankRowIsATotal(t *testing.T) {
	for table, want := range map[string]float64{
		"name,ticks\na,1\nb,2\n,3":             3,
		"name,comment,ticks\na,,1\nb,,2\nc,,3": 6,
	} {
		for _, end := range []string{"", "\n"} {
			reader := testenv.Must(counts.NewReader(strings.NewReader(table+end), nil))(t)
			sum := counts.NewSum(nil)
			for sample, err := reader.Read(); err == nil; sample, err = reader.Read() {
				if err := sum.Add(sample); err != nil {
					t.Fatal(err)
				}
			}
			got := slices.Collect(sum.Samples())[0].Counts[0]
			if got != want {
				t.Errorf("%q sums to %v, want %v", table+end, got, want)
			}
		}
	}
}
