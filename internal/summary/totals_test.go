package summary

import (
	"math"
	"math/rand/v2"
	"testing"

	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/label"
)

// The whole numbers from 1 to n have the variance n(n+1)/12, wherever they start.
func TestRunningTotalsKeepTheSpreadOfLargeCounts(t *testing.T) {
	const n, start = 1000, 1e12
	var records []record.Record
	for i := 1; i <= n; i++ {
		records = append(records, record.Record{Counts: []float64{start + float64(i), math.NaN()}})
	}
	records = append(records, record.Record{Counts: []float64{1, 1}})
	claimants := make([]*claimant, len(records))
	claimants[n] = &claimant{}
	got := totalsOfUnclaimed(records, claimants)

	for s, want := range map[statistic]float64{
		total:     n*start + n*(n+1)/2,
		minimum:   start + 1,
		maximum:   start + n,
		variance:  n * (n + 1) / 12.0,
		deviation: math.Sqrt(n * (n + 1) / 12.0),
		rowCount:  n,
	} {
		if !got[0].gives(s, want) || got[0].gives(s, 1.01*want) {
			t.Errorf("statistic %d of %+v is not %v", s, got[0], want)
		}
	}
	if got[1].count != 0 {
		t.Errorf("the empty column has %d values", got[1].count)
	}
}

func TestATallyIsTheSameOnEveryCPU(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		fast := newTally()
		portable := newTally()
		for range random.IntN(10) {
			counts := make([]float64, 6+random.IntN(5))
			for i := range counts {
				counts[i] = math.Sqrt(random.NormFloat64()+1) - 1 // some are NaN
			}
			fast.addRow(counts)
			portable.addRowPortable(counts)
		}
		if *fast != *portable {
			t.Fatalf("got %v, and from the portable code %v", fast, portable)
		}
	}
}

func TestANumberAtTheEndHidesNoWord(t *testing.T) {
	for value, want := range map[string]bool{
		"p50": true, "sort_P99": true, "(p95)": true, "Total for cpu12": true, "cpu12 total": true,
		"cpu12": false, "10.5": false, "step50": false, "total1": false,
	} {
		claims := strongestClaimant([]label.Label{{Name: "name", Value: value}}) != nil
		if claims != want {
			t.Errorf("%q claims: %v", value, claims)
		}
	}
}
