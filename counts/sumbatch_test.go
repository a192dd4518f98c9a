package counts_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/testenv"
)

// randomTable has names that are short, long, empty, and alike at both ends, and a row of totals.
func randomTable(random *rand.Rand, header string) string {
	var text strings.Builder
	text.WriteString(header + ",duration_time,a,b,c,d,e\n")
	odd := []string{"", "-3", "0.1", "9007199254740993"}
	for range 7000 {
		name := strings.Repeat("x", random.IntN(11)) + strings.Repeat("y", random.IntN(2)) +
			strings.Repeat("x", random.IntN(11))
		fmt.Fprintf(&text, "%s,%d", name, random.IntN(3))
		for range 6 {
			cell := fmt.Sprint(random.IntN(1000))
			if random.IntN(50) == 0 {
				cell = odd[random.IntN(len(odd))]
			}
			text.WriteString("," + cell)
		}
		text.WriteString("\n")
	}
	return text.String() + "Total,0,1,2,3,4,5,6\n"
}

func describeSums(sum *counts.Sum) []string {
	var sums []string
	for sample := range sum.Samples() {
		sums = append(sums, fmt.Sprint(sample.Labels, sample.Events, sample.Reading))
	}
	return sums
}

func TestAddingABatchIsAddingEachSample(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 12))
	tables := []string{randomTable(random, "name,cpu"), randomTable(random, "kind,Name"), randomTable(random, "kind,k")}
	for _, by := range [][]string{nil, {"name"}, {"name", "cpu"}, {"name", "kind"}, {"cpu", "kind"}} {
		batchwise := counts.NewSum(&counts.SumOptions{By: by})
		oneByOne := counts.NewSum(&counts.SumOptions{By: by})
		for _, table := range tables {
			opts := &counts.Options{By: by}
			reader := testenv.Must(counts.NewReader(strings.NewReader(table), opts))(t)
			var batch counts.Batch
			for reader.ReadBatch(&batch) == nil {
				samples := testenv.Must(batch.Decode())(t)
				if err := record.AddAll(batchwise, samples); err != nil {
					t.Fatal(err)
				}
				for i := range samples {
					if err := oneByOne.Add(&samples[i]); err != nil {
						t.Fatal(err)
					}
				}
			}
		}
		got := describeSums(batchwise)
		want := describeSums(oneByOne)
		if len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("by %q: %d sums differ from the %d that Add gives", by, len(got), len(want))
		}
	}
}
