package series

import "math"

// A Point is one row of a series.
type Point struct {
	Series int
	Time   float64   // NaN if it has none
	Values []float64 // of the same metrics in every point; NaN where there is none
}

// Thin chooses at most limit points, so that the peaks survive. It cuts the time into equal
// stretches, as many as the limit allows. In each, a series keeps the points with the lowest and the
// highest value of each metric, and one that has no value. Only if a single stretch is
// still too much does it choose more than limit.
func Thin(points []Point, limit int) (chosen []bool) {
	times := Span{Low: math.NaN(), High: math.NaN()}
	seriesCount := 1
	for _, point := range points {
		times = times.Union(Span{Low: point.Time, High: point.Time})
		seriesCount = max(seriesCount, point.Series+1)
	}
	stretches := max(1, limit/seriesCount/2)
	for {
		chosen, count := extremes(points, times, stretches)
		if count <= limit || stretches == 1 {
			return chosen
		}
		// The count is about in proportion to the stretches. Aiming a little low saves passes.
		const aim = 0.9
		stretches = max(1, int(aim*float64(stretches)*float64(limit)/float64(count)))
	}
}

// An extent holds the indexes of the points that stand for one metric in one stretch.
type extent struct{ lowest, highest, absent int }

const noPoint = -1

func extremes(points []Point, times Span, stretches int) (chosen []bool, count int) {
	type place struct{ series, stretch int }
	extents := map[place][]extent{}
	for i, point := range points {
		at := place{series: point.Series, stretch: stretchOf(point.Time, times, stretches)}
		known := extents[at]
		if known == nil {
			for range point.Values {
				known = append(known, extent{lowest: noPoint, highest: noPoint, absent: noPoint})
			}
			extents[at] = known
		}
		for metric := range point.Values {
			known[metric].take(points, i, metric)
		}
	}
	chosen = make([]bool, len(points))
	for _, known := range extents {
		for _, e := range known {
			for _, i := range []int{e.lowest, e.highest, e.absent} {
				if i != noPoint && !chosen[i] {
					chosen[i] = true
					count++
				}
			}
		}
	}
	return chosen, count
}

// take keeps the first of equal low values and the last of equal high ones, so that a flat series keeps its ends.
func (e *extent) take(points []Point, index, metric int) {
	v := points[index].Values[metric]
	if math.IsNaN(v) {
		e.absent = index
		return
	}
	if e.lowest == noPoint || v < points[e.lowest].Values[metric] {
		e.lowest = index
	}
	if e.highest == noPoint || v >= points[e.highest].Values[metric] {
		e.highest = index
	}
}

// stretchOf gives the points that have no time a stretch of their own.
func stretchOf(time float64, times Span, stretches int) int {
	if math.IsNaN(time) {
		return stretches
	}
	share := (time - times.Low) / (times.High - times.Low)
	if math.IsNaN(share) { // all the times are equal
		return 0
	}
	return min(int(share*float64(stretches)), stretches-1)
}
