package sheet

import (
	"cmp"
	"slices"

	"example.com/metricc.git/internal/analysis"
)

// How many metrics a table shows if the user chose none.
const (
	maxTableMetrics  = 8
	minRankedMetrics = 4 // if fewer have a rank, others fill the table
)

// Headline returns the metrics that a table shows, as indexes in the header.
// It is all of them if they are few, or if the user chose them.
func (l Layout) Headline() []int {
	h := l.Header
	var all, ranked, rest []int
	for i, metric := range h.Metrics {
		all = append(all, i)
		isShare := h.Profile && metric.Name == analysis.ShareMetric
		if metric.Headline > 0 || metric.Name == h.SortedBy || isShare {
			ranked = append(ranked, i)
		} else {
			rest = append(rest, i)
		}
	}
	if h.Selected || len(all) <= maxTableMetrics {
		return all
	}
	slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(l.rank(a), l.rank(b)) })
	if len(ranked) < minRankedMetrics {
		ranked = append(ranked, rest...)
	}
	return ranked[:min(len(ranked), maxTableMetrics)]
}

// rank puts the metric that orders the rows first, then the share, then the catalog's headline, which counts from 1.
func (l Layout) rank(index int) int {
	const (
		sortedByRank = -2
		shareRank    = -1
	)
	metric := &l.Header.Metrics[index]
	switch metric.Name {
	case l.Header.SortedBy:
		return sortedByRank
	case analysis.ShareMetric:
		return shareRank
	}
	return metric.Headline
}
