package page

import (
	"fmt"
	"math"
	"slices"

	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/report/series"
)

// How much one table of a page holds. Beyond it a page is slow to open, and too large to send.
const (
	maxRows        = 100_000
	maxPairs       = 10_000    // of a comparison, in which each takes the memory of several rows
	maxNumbers     = 4_000_000 // values and counts
	maxSideNumbers = 1_000_000 // for each further table, and for each side of a comparison
)

// A keeper holds the records of one table within its limits. When they have too many numbers, it
// first drops their counts and all but the main metrics. If that is not enough, it thins a series so
// that its peaks survive, and leaves out the last rows of anything else.
type keeper struct {
	isSeries   bool
	main       []int // the metrics that a slim record keeps
	maxRows    int
	maxNumbers int

	records   []*record
	metrics   []int // that the records have
	numbers   int   // in the records, as long as they are whole
	seen      int   // how many records were offered
	isSlim    bool  // the records have only the main metrics
	isThinned bool
	leftOut   int // the rows that were cut off the end
}

func newKeeper(metrics int, main []int, mostNumbers int) *keeper {
	return &keeper{main: main, maxRows: maxRows, maxNumbers: mostNumbers, metrics: indexes(metrics)}
}

func newSeriesKeeper(metrics int, main []int, mostNumbers int) *keeper {
	k := newKeeper(metrics, main, mostNumbers)
	k.isSeries = true
	return k
}

// room is how many records the table may have.
func (k *keeper) room() int {
	if !k.isSlim {
		return k.maxRows
	}
	numbersInRecord := max(1, len(k.main))
	return max(1, min(k.maxRows, k.maxNumbers/numbersInRecord))
}

func (k *keeper) add(r *record) {
	r.ordinal = k.seen
	k.seen++
	isFull := k.leftOut > 0 || !k.isSeries && len(k.records) >= k.room()
	if isFull {
		k.leftOut++
		return
	}
	k.records = append(k.records, r)
	if k.isSlim {
		r.keepOnly(k.main)
	} else {
		k.numbers += r.size()
	}
	// The rows that thinning leaves cannot be added up, so their counts would be of little use.
	if !k.isSlim && (k.numbers > k.maxNumbers || len(k.records) > k.maxRows) {
		k.slim()
	}
	if len(k.records) >= 2*k.room() { // thinning reads every record, so it waits until it can halve them
		k.fit()
	}
}

func (k *keeper) slim() {
	if k.isSlim {
		return
	}
	for _, r := range k.records {
		r.keepOnly(k.main)
	}
	k.metrics = k.main
	k.isSlim = true
}

// fit brings the records down to the room that there is. Call it after the last one.
func (k *keeper) fit() {
	if k.isSeries && len(k.records) > k.room() {
		k.thin()
	}
	if len(k.records) > k.room() { // not a series, or more series than there is room for
		k.leftOut += len(k.records) - k.room()
		k.records = k.records[:k.room()]
	}
}

func (k *keeper) thin() {
	areTimed := hasTimes(k.records)
	points := make([]series.Point, len(k.records))
	for i, r := range k.records {
		points[i] = series.Point{Series: r.series, Time: r.time, Values: r.values}
		if !areTimed {
			points[i].Time = float64(r.ordinal)
		}
	}
	var kept []*record
	for i, isChosen := range series.Thin(points, k.room()) {
		if isChosen {
			kept = append(kept, k.records[i])
		}
	}
	k.records = slices.Clip(kept)
	k.isThinned = true
}

// remarks says what the table lacks.
func (k *keeper) remarks() []string {
	var remarks []string
	if k.isSlim {
		remarks = append(remarks, "The input is too large for a page, so its rows have only the main metrics, "+
			"and no counts. The totals have all. Choose other metrics with -m, or fewer rows with --where.")
	}
	if k.isThinned {
		remarks = append(remarks, fmt.Sprintf("The series are thinned from %s to %s. In each stretch of time, "+
			"each keeps the rows with its highest and its lowest values. The totals are of all the rows.",
			phrase.Count(k.seen-k.leftOut, "row"), phrase.Count(len(k.records), "row")))
	}
	if k.leftOut > 0 {
		remarks = append(remarks, fmt.Sprintf("A page has no room for the last %s; --format csv has all.",
			phrase.Count(k.leftOut, "row")))
	}
	return remarks
}

// hasTimes reports whether most of the records have a time. A few, such as a row of totals, may lack one.
func hasTimes(records []*record) bool {
	timed := 0
	for _, r := range records {
		if !math.IsNaN(r.time) {
			timed++
		}
	}
	return 2*timed > len(records)
}

// indexes returns 0 to n-1.
func indexes(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}
