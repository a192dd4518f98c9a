package selection

import (
	"cmp"
	"math"

	"example.com/metricc.git/catalog"
)

// CompareHeadlines puts the headline metrics first, in the catalog's order of importance. All others are equal.
func CompareHeadlines(a, b catalog.Metric) int {
	return cmp.Compare(cmp.Or(a.Headline, math.MaxInt), cmp.Or(b.Headline, math.MaxInt))
}
